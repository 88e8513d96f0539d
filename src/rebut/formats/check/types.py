"""The options and the result of `check`."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from rebut.case.claims import Evidence
from rebut.clerk.meaning.reader import Label, Quotation
from rebut.engine.flags import NO_FLAG
from rebut.engine.format import Options
from rebut.readers.masking import masked
from rebut.record.results import Outcome, Result

MAX_CLAIMS = 100_000


class Given(Options):
    id: str | int
    claim: Annotated[str, AfterValidator(masked)]


class CheckOptions(Options):
    # With none, the question is the claim.
    claims: Annotated[list[Given], NO_FLAG] = Field(default=[], max_length=MAX_CLAIMS)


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
