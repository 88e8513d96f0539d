"""The result of `check`."""

from pydantic import BaseModel, Field

from rebut.case.claims import Evidence
from rebut.clerk.meaning.reader import Label, Quotation
from rebut.record.results import Outcome, Result


class Checked(BaseModel):
    id: str | int
    claim: str
    label: Label
    evidence: list[Quotation]
    reason: str = Field(default="", description="Why the label is unknown.")
    nearest: list[Evidence] = Field(default=[], description="If it is unknown, what came nearest to settling it.")


class Checks(Outcome):
    claims: list[Checked] = []


class CheckResult(Checks, Result):
    """The result of `check`."""
