"""The result of `check`."""

from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from rebut.case.calculations import Calculation
from rebut.case.claims import PERSON, Claim, Evidence, Status
from rebut.clerk.meaning.reader import Label, Quotation
from rebut.record.results import Outcome, Result

Problem = Literal["quotation", "withdrawn", "figure", "sum", "contradicted"]

PROBLEMS: dict[Problem, str] = {  # The worst first.
    "quotation": "Quotation not in the sources",
    "withdrawn": "Withdrawn figure",
    "figure": "Wrong figure or date",
    "sum": "Wrong sum",
    "contradicted": "Contradicted",
}
_STATUSES: dict[Label, Status] = {"supported": "supported", "refuted": "contradicted"}


class Checked(BaseModel):
    id: str | int
    claim: str
    label: Label
    evidence: list[Quotation]
    reason: str = Field(default="", description="Why the label is unknown or, in a draft, what is wrong.")
    nearest: list[Evidence] = Field(default=[], description="If it is unknown, what came nearest to settling it.")
    location: str = Field(default="", description="Where it stands in the draft.")
    start: int | None = Field(default=None, description="Its offset in the draft's text.")
    end: int | None = None
    problem: Problem | None = Field(default=None, description="Set if a draft's statement is refuted.")
    calculation: Calculation | None = Field(default=None, description="A draft's sum, as code worked it out.")

    @property
    def verdict(self) -> str:
        """Name what was found of a draft's statement, for a reader."""
        if self.problem:
            return PROBLEMS[self.problem]
        return "Confirmed" if self.label == "supported" else "Not confirmed"

    def as_claim(self, claim_id: str) -> Claim:
        """Return it as the case keeps it."""
        status = _STATUSES.get(self.label, "unsupported")
        return Claim(id=claim_id, side=None, author=PERSON, text=self.claim, status=status, evidence=[*self.evidence])


class AuditedDraft(BaseModel):
    name: str
    is_word: bool = Field(description="Whether its copy with comments is a Word file, and not HTML.")


class Checks(Outcome):
    claims: list[Checked] = Field(default=[], description="Those of a draft come worst first.")
    draft: AuditedDraft | None = None
    omissions: list[Claim] = Field(default=[], description="Checked facts that tell against a draft's conclusion.")


class CheckResult(Checks, Result):
    """The result of `check`."""

    @model_validator(mode="after")
    def _count_searched_files_as_seen(self) -> Self:
        """Call no file unseen in an audit that called no model, since code searched them all."""
        if self.draft and not self.usage.calls:
            self.sources.unseen = []
        return self
