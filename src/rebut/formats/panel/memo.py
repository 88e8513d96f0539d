"""The memo: the recommendation, who agrees and disagrees on what, and then each brief."""

from collections.abc import Iterator, Sequence

from rebut.case.question import Question
from rebut.clerk.arguing import headline
from rebut.formats.panel.types import Attributed, Brief, Panel
from rebut.record.blocks import Block, Claims, Heading, Items, Text
from rebut.text import counted, shorten


def with_memo(panel: Panel, motion: Question | None, debate: Sequence[Block] = ()) -> Panel:
    """`debate` is the memo of an escalation, which then comes first."""
    memo = list(_blocks(panel))
    if panel.escalation:
        pointer = Text(label="The full debate", text=f"It is stored as run {panel.escalation.id}.")
        memo = [*debate, pointer, Heading(text="The panel, which split"), *memo]
    return panel.model_copy(update={"summary": _summary(panel, motion), "memo": memo})


def brief_blocks(brief: Brief) -> list[Block]:
    figure = "" if brief.confidence is None else f"{brief.confidence:g} of 100. "
    labelled = {"Blind spots": " ".join(brief.blind_spots), "Confidence": figure + brief.confidence_reason}
    return [
        Text(label=(brief.stance or "position").capitalize(), text=brief.position),
        *([Claims(claims=brief.claims)] if brief.claims else []),
        *(Text(label=label, text=text) for label, text in labelled.items() if text),
    ]


def _summary(panel: Panel, motion: Question | None) -> str:
    if panel.escalation:
        return f"{panel.escalation.summary} The panel split, and a full debate decided."
    if motion is None:
        return (
            shorten(panel.recommendation.text, 300)
            if panel.recommendation
            else f"{counted(len(panel.briefs), 'brief')}."
        )
    stances = [brief.stance for brief in panel.briefs]
    count = ", ".join(f"{stances.count(each)} {each}" for each in ("for", "against", "undecided") if each in stances)
    sourced = panel.verdict == "insufficient_evidence" or any(claim.evidence for claim in panel.claims)
    return f"{headline(panel.verdict, motion, sourced=sourced)} Experts: {count}."


def _blocks(panel: Panel) -> Iterator[Block]:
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
        yield from (Heading(text=f"Brief: {brief.title}"), *brief_blocks(brief))
