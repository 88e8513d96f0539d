"""What a judge finds: a table of options against criteria, and reasons, all resting on claims."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from rebut.case.claims import OptionId
from rebut.case.question import Criterion, Option, Question

Rating = Literal["meets", "fails", "strong", "fair", "weak", "unknown"]
RATINGS: dict[str, tuple[Rating, ...]] = {
    "requirement": ("meets", "fails", "unknown"),
    "goal": ("strong", "fair", "weak", "unknown"),
}
Undecided = Literal["too_close", "none_fits", "insufficient_evidence"]
DecidedBy = Literal["judge", "model", "table", "evidence_score", "nobody"]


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


class Conflict(BaseModel):
    """Supported claims that seemed to give one quantity different values, and what the judge made of that."""

    claims: list[str]
    accepted: str | None = Field(description="The claim that is right. Null if they measure different things.")
    text: str

    @property
    def set_aside(self) -> list[str]:
        return [claim for claim in self.claims if self.accepted not in (None, claim)]


class Grounds(BaseModel):
    answer: str = ""
    conditions: list[str] = Field(default=[], description="What must hold or be done for the answer to stand.")
    assessments: list[Assessment] = []
    reasons: list[Reason] = []
    missing: list[str] = Field(default=[], description="Evidence that the judge lacked.")
    next_step: str = ""
    would_reverse: str = ""
    conflicts: list[Conflict] = []

    def set_aside(self) -> set[str]:
        """Return the ids of the claims whose figures the judge rejected in favour of another's."""
        return {claim for conflict in self.conflicts for claim in conflict.set_aside}

    def failed_cells(self) -> list[Assessment]:
        return [cell for cell in self.assessments if cell.rating == "fails"]

    def cited(self) -> list[str]:
        """List the ids of the claims that the grounds rest on, those of the reasons first."""
        return list(
            dict.fromkeys(name for part in (self.reasons, self.assessments) for item in part for name in item.claims)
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


class Weight(BaseModel):
    """What one claim means for one option."""

    claim: str
    option: str
    criterion: str | None = Field(description="Null if it bears on none of the goals that were named.")
    weight: float = Field(description="Above 0 if it speaks for the option, and below 0 if against it.")
    corrected_by: str | None = Field(default=None, description="A claim that withdraws this one, while it stands.")


class Unweighed(BaseModel):
    """Something that could decide the question, and that the embedded models cannot weigh."""

    kind: Literal["table", "figures", "notes", "cause", "measure"] = Field(
        description="`figures` are in prose, and `notes` were too many. The last two are what the question asks for."
    )
    sources: list[str] = []
    options: list[str] = Field(default=[], description="The two that `figures` set against each other.")
    sentences: list[str] = Field(default=[], description="The ids of the sentences that give those figures.")


class Judgement(BaseModel):
    """The verdict on the case as it then stood."""

    type: Literal["judgement"] = "judgement"
    verdict: OptionId | Undecided
    decided_by: DecidedBy
    grounds: Grounds = Grounds()
    rulings: list[Ruling] = []
    weights: list[Weight] = Field(default=[], description="What code added up, where no model ruled.")
    unweighed: list[Unweighed] = Field(default=[], description="What it could not add up.")
    copies: list[list[str]] = Field(default=[], description="The cited sources that are copies of each other.")


def within_requirements(verdict: str, grounds: Grounds, question: Question) -> str:
    """Return the verdict, unless it chooses an option that its own table shows to fail a requirement."""
    failed = {cell.option for cell in grounds.failed_cells()}
    if verdict not in failed:
        return verdict
    left = [option for option in question.ids if option not in failed]
    if len(left) == 1:
        return left[0]
    return "too_close" if left or question.two_sided else "none_fits"


class Answered(BaseModel):
    """A verdict as results give it. With two options it is "for" or "against", and with more it is "chosen"."""

    options: list[Option] = []
    criteria: list[Criterion] = []
    verdict: Literal["for", "against", "chosen"] | Undecided | None = None
    choice: str | None = Field(default=None, description="The text of the option that won.")


def answered(question: Question, verdict: str | None) -> dict[str, Any]:
    """Return the fields of `Answered`, where `verdict` is an option's id or a reason for choosing none."""
    winner = question.option(verdict) if verdict and verdict in question.ids else None
    return {
        "options": question.options,
        "criteria": question.criteria,
        "verdict": "chosen" if winner and not question.two_sided else verdict,
        "choice": winner.text if winner else None,
    }
