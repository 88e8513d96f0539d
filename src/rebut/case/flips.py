"""What would flip a decision: the inputs that are nearest to changing its answer, and the values at which they would.

One input moves at a time, in every calculation that has it. `reversals` says what counts as a change of answer.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from pydantic import BaseModel, Field

from rebut.case.arithmetic import NoValue
from rebut.case.calculations import Input, evaluator
from rebut.case.claims import Claim, Evidence
from rebut.case.question import Question
from rebut.case.reversals import Reversal, RuledFigure, reversals_of
from rebut.case.rulings import Grounds
from rebut.case.shared_inputs import input_identity, quotations_for
from rebut.case.units import decimal, written

MOST_FLIPS = 5
# The multiples of an input that are tried, each way from its value. A break-even is then sought between two of them.
_RISES = [Decimal(factor) for factor in ("1", "1.02", "1.05", "1.1", "1.2", "1.35", "1.5", "2", "3", "5", "10")]
_FALLS = [Decimal(factor) for factor in ("1", ".98", ".95", ".9", ".8", ".65", ".5", ".3", ".1", ".01", "0")]
_HALVINGS = 40


class Flip(BaseModel):
    """An input, and the value beyond which the answer would not stand as it is."""

    label: str
    value: float
    break_even: float
    unit: str
    value_text: str
    break_even_text: str
    change: float = Field(description="From the value to the break-even, as a share of the value. Below 0 for a fall.")
    source: str = Field(description="Where the value comes from, in words.")
    evidence: list[Evidence]
    kind: Literal["requirement", "gap"] = Field(description="A gap is one in money, between two options.")
    option: str | None = Field(description="The option that would fail, come back or draw level.")
    effect: str = Field(description="What happens beyond the break-even.")
    claims: list[str] = Field(description="The claims whose calculations have this input.")


@dataclass(frozen=True)
class _Use:
    """An input as one calculation has it."""

    figure: RuledFigure
    input: Input

    @property
    def evidence(self) -> list[Evidence]:
        return quotations_for(self.input, self.figure.claim.evidence)


def flip_points(question: Question, verdict: str, grounds: Grounds, claims: Sequence[Claim]) -> list[Flip]:
    """List the inputs that are nearest to changing the answer, the nearest first."""
    reversals = reversals_of(question, verdict, grounds, claims)
    figures = {figure.claim.id: figure for reversal in reversals for figure in reversal.figures}
    uses: defaultdict[Hashable, list[_Use]] = defaultdict(list)
    for figure in figures.values():
        for given in figure.calculation.inputs:
            uses[input_identity(given, figure.claim.evidence, figure.option)].append(_Use(figure, given))
    results = {claim_id: decimal(figure.calculation.result) for claim_id, figure in figures.items()}
    movable = [shared for shared in uses.values() if all(map(_can_move, shared))]
    flips = [flip for shared in movable if (flip := _nearest_flip(shared, reversals, results))]
    labels = Counter(shared[0].input.words for shared in uses.values())
    for flip in flips:
        options = {figures[claim_id].option for claim_id in flip.claims}
        if labels[flip.label] > 1 and len(options) == 1 and (option := options.pop()) in question.ids:
            flip.label += f" ({question.option(str(option)).text})"
    return sorted(flips, key=lambda flip: abs(flip.change))[:MOST_FLIPS]


def _can_move(use: _Use) -> bool:
    given, calculation = use.input, use.figure.calculation
    if not given.cites:
        return not given.is_small_count  # That is a term of the question.
    if given.query or given.break_even is not None:
        return given.value != 0
    # A figure in a table that is also summed cannot move alone.
    summed = [_Use(use.figure, other) for other in calculation.inputs if other.query]
    tables = {row.source for other in summed for row in other.evidence}
    return given.value != 0 and not any(quotation.source in tables for quotation in use.evidence)


def _nearest_flip(uses: Sequence[_Use], reversals: Sequence[Reversal], results: dict[str, Decimal]) -> Flip | None:
    moved = {use.figure.claim.id: use.figure.calculation for use in uses}
    evaluators = {claim_id: evaluator(calculation) for claim_id, calculation in moved.items()}
    names = {(use.figure.claim.id, use.input.name) for use in uses}

    def reversal_at(factor: Decimal) -> Reversal | None:
        now = dict(results)
        for claim_id, calculation in moved.items():
            values = {
                given.name: decimal(given.value) * (factor if (claim_id, given.name) in names else 1)
                for given in calculation.inputs
            }
            now[claim_id] = evaluators[claim_id](values)[1]
        return next((reversal for reversal in reversals if reversal.has_happened(now)), None)

    crossings = [crossing for path in (_RISES, _FALLS) if (crossing := _first_crossing(path, reversal_at))]
    return _flip(uses, *min(crossings, key=lambda crossing: abs(crossing[0] - 1))) if crossings else None


def _first_crossing(
    path: Sequence[Decimal], reversal_at: Callable[[Decimal], Reversal | None]
) -> tuple[Decimal, Reversal] | None:
    """Follow some multiples of an input until the answer turns, and then find the exact multiple by halving."""
    try:
        near, far, reversal = next((*step, reached) for step in pairwise(path) if (reached := reversal_at(step[1])))
        for _ in range(_HALVINGS):
            middle = (near + far) / 2
            if found := reversal_at(middle):
                far, reversal = middle, found
            else:
                near = middle
    except (NoValue, StopIteration):
        return None
    return far, reversal


def _flip(uses: Sequence[_Use], factor: Decimal, reversal: Reversal) -> Flip:
    use = next((use for use in uses if use.figure.option == reversal.option), uses[0])
    given, evidence = use.input, use.evidence
    break_even = float(f"{decimal(given.value) * factor:.9g}")
    if not evidence:
        source = "the user's words"
    elif given.query:
        source = evidence[0].path or evidence[0].source
    else:
        source = f"{evidence[0].path or evidence[0].source}, {evidence[0].location}"
    return Flip(
        label=given.words,
        value=given.value,
        break_even=break_even,
        unit=given.unit,
        value_text=written(given.value, given.unit, apart_from=break_even),
        break_even_text=written(break_even, given.unit, apart_from=given.value),
        change=round(float(factor - 1), 9),
        source=source,
        evidence=evidence,
        kind=reversal.kind,
        option=reversal.option,
        effect=reversal.effect,
        claims=list(dict.fromkeys(use.figure.claim.id for use in uses)),
    )
