"""The result of `panel` as a view of the case: the ruling, who agrees and disagrees on what, and each brief."""

from collections import Counter
from collections.abc import Iterable, Iterator

from rebut.case.case import Case
from rebut.case.entries import Framed
from rebut.case.question import Question
from rebut.case.rulings import Judgement
from rebut.engine.spec import Spec
from rebut.formats.decide.panel.types import UNDECIDED, Attributed, Brief, Escalation, Expert, Panel, Synthesis
from rebut.formats.decide.view import decision
from rebut.record.blocks import Block, Claims, Heading, Items, Text
from rebut.text import counted, shorten


def panel_view(case: Case, spec: Spec) -> Panel:
    """Return the decision, with the briefs and the synthesis that it came from."""
    decided = decision(case, spec)
    question = case.question if case.last(Framed) else None
    experts = [expert for seated in case.reported("experts", list[Expert]) for expert in seated]
    briefs = [
        brief.model_copy(update={"claims": [claim for claim in case.claims if claim.author == brief.expert]})
        for brief in case.reported("brief", Brief)
    ]
    panel = Panel(
        **dict(decided),
        experts=experts,
        briefs=briefs,
        absent=[expert.id for expert in experts if briefs and all(brief.expert != expert.id for brief in briefs)],
        split=is_split(briefs),
    )
    if not (syntheses := case.reported("synthesis", Synthesis)):
        return panel

    panel = panel.model_copy(update=dict(syntheses[-1]))
    if question and decided.verdict:
        winner = decided.chosen_id or UNDECIDED
        supporters = [brief.expert for brief in briefs if brief.stance == winner]
        panel.recommendation = Attributed(
            text=decided.answer or decided.summary, experts=supporters, claims=decided.cited()
        )
    lead = decided.memo
    if len(case.all(Judgement)) == 1 and not decided.out_of_date:
        panel.escalation = next(iter(case.reported("escalation", Escalation)), None)
    if panel.escalation:
        pointer = Text(label="The full debate", text=f"It is stored as run {panel.escalation.id}.")
        lead = [*case.reported("escalation_memo", list[Block])[-1], pointer, Heading(text="The panel, which split")]
        panel.stability = None
    panel.summary, panel.memo = _summary(panel, question), _joined(lead, list(_blocks(panel, question)))
    return panel


def is_split(briefs: Iterable[Brief]) -> bool:
    return len({brief.stance for brief in briefs} - {UNDECIDED, None}) > 1


def _joined(lead: list[Block], own: list[Block]) -> list[Block]:
    """Put the panel's own sections at the start of the ruling's appendix, or else after the lead."""
    is_escalated = bool(lead) and isinstance(lead[-1], Heading)
    starts = [number for number, block in enumerate(lead, 1) if isinstance(block, Heading) and block.appendix]
    position = starts[0] if starts and not is_escalated else len(lead)
    return [*lead[:position], *own, *lead[position:]]


def brief_blocks(brief: Brief, question: Question | None) -> list[Block]:
    figure = "" if brief.confidence is None else f"{brief.confidence:g} of 100. "
    labelled = {"Blind spots": " ".join(brief.blind_spots), "Confidence": figure + brief.confidence_reason}
    return [
        Text(label=_stances(question).get(brief.stance, "Position"), text=brief.position),
        *([Claims(claims=brief.claims)] if brief.claims else []),
        *(Text(label=label, text=text) for label, text in labelled.items() if text),
    ]


def _stances(question: Question | None) -> dict[str | None, str]:
    return {**{option: question.name(option) for option in question.ids}, UNDECIDED: "Undecided"} if question else {}


def _summary(panel: Panel, question: Question | None) -> str:
    if panel.escalation:
        return f"{panel.escalation.summary} The panel split, and a full debate decided."
    if question is None:
        if panel.recommendation:
            return shorten(panel.recommendation.text, 300)
        return f"{counted(len(panel.briefs), 'brief')}."
    stances = Counter(brief.stance for brief in panel.briefs)
    tally = [
        f"{stances[stance]} {stance if question.yes_or_no or stance == UNDECIDED else f'for {name}'}"
        for stance, name in _stances(question).items()
        if stances[stance]
    ]
    return f"{panel.summary} Experts: {', '.join(tally)}." if tally else panel.summary


def _blocks(panel: Panel, question: Question | None) -> Iterator[Block]:
    titles = {expert.id: expert.title for expert in panel.experts}
    stale = {claim.id for claim in panel.claims if claim.stale}

    def told(point: Attributed) -> str:
        credits = [", ".join(titles[expert] for expert in point.experts), ", ".join(point.claims)]
        if stale.intersection(point.claims):
            credits.append("rests on evidence that was struck or has changed")
        return f"{point.text} ({'; '.join(filter(None, credits))})" if any(credits) else point.text

    if panel.recommendation:
        yield Text(label="Recommendation", text=told(panel.recommendation))
    for role in panel.absent:
        yield Text(label="Missing", text=f"The {titles[role]} gave no usable brief, and that view is not represented.")
    sections = {
        "Where the experts agree": list(map(told, panel.agreement)),
        "Where they disagree": list(map(told, panel.disagreement)),
        "What nobody covered": panel.not_covered,
    }
    for title, items in sections.items():
        if items:
            yield from (Heading(text=title), Items(items=items))
    for brief in panel.briefs:
        yield from (Heading(text=f"Brief: {brief.title}"), *brief_blocks(brief, question))
