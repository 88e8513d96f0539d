"""A point as an advocate or the judge makes it, before the clerk has seen it."""

from typing import Any

from pydantic import Field

from rebut.case.claims import Claim
from rebut.case.question import Question
from rebut.clerk.arguing import Point
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.checks.sums import Sum


class ArguedPoint(Point):
    option: str | None = Field(default=None, description="The id of the option that the fact is about.")
    criterion: str | None = Field(default=None, description="The id of the requirement or goal that it bears on.")
    calculation: Sum | None = None


def as_draft(point: ArguedPoint, question: Question, **fields: Any) -> Draft:
    """Turn a point into a draft claim. An option or criterion that the question does not have is left out."""
    options = {option.id.casefold(): option.id for option in question.options}
    criteria = {criterion.id.casefold(): criterion.id for criterion in question.criteria}
    claim = Claim(
        text=point.claim,
        reasoning=point.argument,
        option=options.get((point.option or "").casefold()),
        criterion=criteria.get((point.criterion or "").casefold()),
        **fields,
    )
    return Draft(claim, point.cites, point.calculation)
