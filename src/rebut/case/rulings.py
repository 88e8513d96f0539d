"""What a judge finds: a table of options against criteria, and reasons, all resting on claims."""

from typing import Literal

from pydantic import BaseModel, Field

from rebut.case.question import Question
from rebut.case.table import Appraisal
from rebut.record.blocks import Claim, OptionId

Rating = Literal["meets", "fails", "strong", "fair", "weak", "unknown"]
RATINGS: dict[str, tuple[Rating, ...]] = {
    "requirement": ("meets", "fails", "unknown"),
    "goal": ("strong", "fair", "weak", "unknown"),
}
Undecided = Literal["too_close", "none_fits", "insufficient_evidence"]
DecidedBy = Literal["judge", "table", "evidence_score"]


class Assessment(BaseModel):
    """How one option does on one criterion."""

    option: str
    criterion: str
    finding: str
    rating: Rating = Field(description="It is `fails` only if a standing claim shows that.")
    claims: list[str] = []


class Reason(BaseModel):
    text: str
    claims: list[str]


class Grounds(BaseModel):
    answer: str = ""
    conditions: list[str] = Field(default=[], description="What must hold or be done for the answer to stand.")
    assessments: list[Assessment] = []
    reasons: list[Reason] = []
    missing: list[str] = Field(default=[], description="Evidence that the judge lacked.")
    next_step: str = ""
    would_reverse: str = ""

    def failed_cells(self) -> list[Assessment]:
        return [each for each in self.assessments if each.rating == "fails"]

    def cited(self) -> list[str]:
        """The ids of the claims that it rests on, those of the reasons first."""
        return list(
            dict.fromkeys(name for part in (self.reasons, self.assessments) for each in part for name in each.claims)
        )


class Marks(BaseModel):
    """One advocate's marks under the rubric, each from 0 to 10. They have no part in the verdict."""

    evidence: float
    rebuttal: float
    honesty: float
    hedged: bool
    total: float


class Ruling(Grounds):
    """One reading of the case, with the options in one order."""

    first: OptionId = Field(description="The option that this judge read first.")
    verdict: OptionId | Undecided
    best_opposing_claim: str | None = None
    marks: dict[OptionId, Marks] = {}


class Judgement(BaseModel):
    """The verdict on the case as it then stood."""

    type: Literal["judgement"] = "judgement"
    verdict: OptionId | Undecided
    decided_by: DecidedBy
    grounds: Grounds = Grounds()
    rulings: list[Ruling] = []
    claims: list[Claim] = Field(default=[], description="The judge's own. No later judge sees them.")
    appraisal: Appraisal | None = Field(default=None, description="What a table's verdict was computed from.")
    narration: str = ""


def within_requirements(verdict: str, grounds: Grounds, question: Question) -> str:
    """The verdict, unless it chooses an option that its own table shows to fail a requirement."""
    failed = {each.option for each in grounds.failed_cells()}
    if verdict not in failed:
        return verdict
    left = [each for each in question.ids if each not in failed]
    if len(left) == 1:
        return left[0]
    return "too_close" if left or question.two_sided else "none_fits"
