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
    """An option or criterion that the question does not have is left out."""
    options = {each.id.casefold(): each.id for each in question.options}
    criteria = {each.id.casefold(): each.id for each in question.criteria}
    claim = Claim(
        text=point.claim,
        reasoning=point.argument,
        option=options.get((point.option or "").casefold()),
        criterion=criteria.get((point.criterion or "").casefold()),
        **fields,
    )
    return Draft(claim, point.cites, point.calculation)
