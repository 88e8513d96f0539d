"""The options and the result of `check`."""

from pydantic import BaseModel, Field

from rebut.clerk.bearing import Label, Quotation
from rebut.engine.format import Options
from rebut.record.results import Outcome, Result


class Given(Options):
    id: str | int
    claim: str


class CheckOptions(Options):
    claims: list[Given] = Field(default=[], max_length=100_000)  # With none, the question is the claim.


class Checked(BaseModel):
    id: str | int
    claim: str
    label: Label
    evidence: list[Quotation]


class Checks(Outcome):
    claims: list[Checked] = []


class CheckResult(Checks, Result):
    """The result of `check`."""
