"""The options and the result of `decide`."""

from typing import Literal

from pydantic import BaseModel, Field

from rebut.case.score import EvidenceScore
from rebut.clerk.arguing import Verdict
from rebut.engine.format import Options
from rebut.record.blocks import Claim, Side
from rebut.record.results import Outcome, Result, Stability

NO_CONDITION = "It has no standing claim."
ROLES: dict[Side, str] = {"for": "bull", "against": "bear"}


class DecideOptions(Options):
    rounds: int = Field(1, ge=0, le=10, description="Rounds of cross-examination.")
    claims: int = Field(4, ge=1, le=10, description="Claims in each opening.")


class Steelman(BaseModel):
    side: Side
    strongest_opposing_point: str
    concession: str
    would_change_mind: str


class Marks(BaseModel):
    """One side's marks under the rubric, each from 0 to 10."""

    evidence: float
    rebuttal: float
    honesty: float
    hedged: bool
    total: float


class Reason(BaseModel):
    text: str
    claims: list[str]


class Ruling(BaseModel):
    first: Side = Field(description="The side that this judge read first.")
    verdict: Verdict
    answer: str
    reasons: list[Reason]
    best_opposing_claim: str | None
    would_reverse: str
    marks: dict[Side, Marks]


class Decision(Outcome):
    verdict: Verdict | None = None
    decided_by: Literal["judge", "evidence_score"] | None = None
    sides: dict[Side, str] = {}
    claims: list[Claim] = []
    steelmen: list[Steelman] = []
    rulings: list[Ruling] = []
    evidence_score: EvidenceScore | None = None
    stability: Stability | None = None
    narration: str = Field("", description="A small model's account of a verdict that it had no part in.")


class DecideResult(Decision, Result):
    """The result of `decide`."""
