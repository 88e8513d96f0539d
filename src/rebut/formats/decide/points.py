"""A point as an advocate or the judge makes it, before the clerk has seen it."""

from typing import Any

from pydantic import Field

from rebut.case.claims import Claim
from rebut.case.question import Question
from rebut.clerk.arguing import Point
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.checks.sums import Sum
from rebut.clerk.numbers.match import missing_figures
from rebut.engine.templates import Prompts
from rebut.text import overlap

prompts = Prompts("rebut.formats.decide", "rebut.clerk")

POINT_TOKENS = 380  # The room for one point in a reply.
_SAME_CLAIM = 0.8  # The share of words in common at which a claim only repeats an earlier one.


class ArguedPoint(Point):
    option: str | None = Field(default=None, description="The id of the option that the fact is about.")
    criterion: str | None = Field(default=None, description="The id of the requirement or goal that it bears on.")
    calculation: Sum | None = None


def as_draft(point: ArguedPoint, question: Question | None, **fields: Any) -> Draft:
    """Turn a point into a draft claim. An option or criterion that the question does not have is left out."""
    options = {option.id.casefold(): option.id for option in (question.options if question else [])}
    criteria = {criterion.id.casefold(): criterion.id for criterion in (question.criteria if question else [])}
    claim = Claim(
        text=point.claim,
        reasoning=point.argument,
        option=options.get((point.option or "").casefold()),
        criterion=criteria.get((point.criterion or "").casefold()),
        **fields,
    )
    return Draft(claim, point.cites, point.calculation)


def repeats(claim: Claim, earlier: Claim) -> bool:
    """Tell whether a claim only repeats a standing one. Using an opening point as an attack is not a repeat."""
    same_use = (claim.attacks is None) == (earlier.attacks is None) or claim.defends is not None
    alike = overlap(claim.text, earlier.text) >= _SAME_CLAIM and not missing_figures(claim.text, earlier.text)
    return same_use and alike and earlier.stands
