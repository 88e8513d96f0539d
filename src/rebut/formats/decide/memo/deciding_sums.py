"""The memo's part on figures: the sums that decide, and the chart of what would flip the answer."""

import math
from collections.abc import Sequence

from rebut.case.calculations import against_limit, margin
from rebut.case.flips import Flip
from rebut.case.question import Question
from rebut.case.reversals import RuledFigure, RulingFigures
from rebut.formats.decide.memo.support import Supports
from rebut.formats.decide.types import Decision
from rebut.record.blocks import Block, Table, Text
from rebut.text import capitalised


def deciding_sums(decision: Decision, question: Question, supports: Supports) -> list[Text]:
    """State the ruling's sums: first the winner's thinnest margin, then the misses that rule options out."""
    winner = decision.chosen_id or ""
    ruling = RulingFigures(question, winner, decision, decision.claims)
    tested = [figure for option in question.ids for figure in ruling.against_limits(option)]
    tested.sort(key=_distance_from_limit)
    own = [figure for figure in tested if figure.option == winner]
    misses = [figure for figure in tested if not figure.calculation.met]
    cited = sorted(ruling.figures(decision.cited(), None), key=_distance_from_limit)
    distinct: dict[object, RuledFigure] = {}
    for figure in (*own[:1], *misses, *own[1:], *cited):
        distinct.setdefault((figure.calculation.result, figure.calculation.unit), figure)
    return [_stated(figure, question, supports) for figure in distinct.values()]


def flip_chart(flips: Sequence[Flip], supports: Supports) -> list[Block]:
    if not flips:
        return []
    sources = [supports.of_input(flip) for flip in flips]
    effects = ["The same" if n and flip.effect == flips[n - 1].effect else flip.effect for n, flip in enumerate(flips)]
    longest = max(abs(flip.change) for flip in flips) or 1
    table = Table(
        columns=["Input", "Now", "Break-even", "Beyond that", "Change"],
        rows=[
            [capitalised(flip.label), flip.value_text, flip.break_even_text, effect, _change(flip.change)]
            for flip, effect in zip(flips, effects, strict=True)
        ],
        evidence=[[[], source.evidence] for source in sources],
        workings=[[[], source.workings] for source in sources],
        bars=[round(abs(flip.change) / longest, 3) for flip in flips],
    )
    return [table]


def _stated(figure: RuledFigure, question: Question, supports: Supports) -> Text:
    calculation, label = figure.calculation, capitalised(figure.calculation.label or "Result")
    if figure.option in question.ids and not question.yes_or_no:
        option = question.option(figure.option).text
        label = label if option.casefold() in label.casefold() else f"{label} ({option})"
    text = f"{calculation.figure}. {against_limit(calculation)}".strip()
    return supports.of("", [figure.claim.id]).under(text, label)


def _distance_from_limit(figure: RuledFigure) -> float:
    """Return how far a result is from its limit, as a share of that limit. Infinite if it has none."""
    requirement = figure.calculation.requirement
    return float(margin(figure.calculation)) / (abs(requirement.limit) or 1) if requirement else math.inf


def _change(share: float) -> str:
    size = abs(share)
    if size < 0.0005:
        return "Under 0.1%"
    return f"{'−' if share < 0 else '+'}{size:.{1 if size < 0.1 else 0}%}"
