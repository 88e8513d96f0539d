"""The memo: the recommendation, who agrees and disagrees on what, and then each brief."""

from collections.abc import Iterator, Sequence

from rebut.case.question import Question
from rebut.clerk.arguing import headline
from rebut.clerk.framing import framing_blocks
from rebut.formats.panel.types import UNDECIDED, Attributed, Brief, Panel
from rebut.record.blocks import Block, Claims, Heading, Items, Text
from rebut.text import counted, shorten

_WHOSE = "the panel's"


def with_memo(panel: Panel, question: Question | None, label: str | None, debate: Sequence[Block] = ()) -> Panel:
    """`debate` is the memo of an escalation, which then comes first."""
    memo = list(_blocks(panel, question))
    if panel.escalation:
        pointer = Text(label="The full debate", text=f"It is stored as run {panel.escalation.id}.")
        memo = [*debate, pointer, Heading(text="The panel, which split"), *memo]
    return panel.model_copy(update={"summary": _summary(panel, question, label), "memo": memo})


def brief_blocks(brief: Brief, question: Question | None) -> list[Block]:
    figure = "" if brief.confidence is None else f"{brief.confidence:g} of 100. "
    labelled = {"Blind spots": " ".join(brief.blind_spots), "Confidence": figure + brief.confidence_reason}
    return [
        Text(label=_stances(question).get(brief.stance, "Position"), text=brief.position),
        *([Claims(claims=brief.claims)] if brief.claims else []),
        *(Text(label=label, text=text) for label, text in labelled.items() if text),
    ]


def _stances(question: Question | None) -> dict[str | None, str]:
    return {**{each: question.name(each) for each in question.ids}, UNDECIDED: "Undecided"} if question else {}


def _summary(panel: Panel, question: Question | None, label: str | None) -> str:
    if panel.escalation:
        return f"{panel.escalation.summary} The panel split, and a full debate decided."
    if question is None:
        return (
            shorten(panel.recommendation.text, 300)
            if panel.recommendation
            else f"{counted(len(panel.briefs), 'brief')}."
        )
    stances = [brief.stance for brief in panel.briefs]
    names = {
        key: key if question.yes_or_no or key == UNDECIDED else f"for {e}" for key, e in _stances(question).items()
    }
    count = ", ".join(f"{stances.count(key)} {name}" for key, name in names.items() if key in stances) or "no stance"
    sourced = panel.verdict == "insufficient_evidence" or any(claim.evidence for claim in panel.claims)
    return f"{headline(label, question, sourced=sourced, by=_WHOSE)} Experts: {count}."


def _blocks(panel: Panel, question: Question | None) -> Iterator[Block]:
    titles = {each.id: each.title for each in panel.experts}

    def told(point: Attributed) -> str:
        credits = (", ".join(titles[each] for each in point.experts), ", ".join(point.claims))
        return f"{point.text} ({'; '.join(filter(None, credits))})"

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
        yield from (Heading(text=title), Items(items=items)) if items else ()
    for brief in panel.briefs:
        yield from (Heading(text=f"Brief: {brief.title}"), *brief_blocks(brief, question))
    if question and question.criteria:
        yield from (Heading(text="The question, as it was framed"), *framing_blocks(question))
