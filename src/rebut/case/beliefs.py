"""A belief graph as a reader sees it."""

from typing import Literal

from pydantic import BaseModel, Field

from rebut.case.claims import Evidence, OptionId
from rebut.case.ledger import EvidenceKind

Tier = Literal["established", "contested", "weak"]


class Belief(BaseModel):
    id: str
    text: str
    side: OptionId | None
    against: OptionId | None = Field(default=None, description="Among more than two options, the one that it harms.")
    kind: EvidenceKind
    confidence: float = Field(description="direction times amount.")
    tier: Tier
    direction: float = Field(description="The share of the evidence that supports it, from 0 to 1.")
    amount: float = Field(description="How much evidence there is either way, from 0 towards 1.")
    support: float
    opposition: float
    independent_sources: int
    sources: list[str]
    evidence: list[Evidence]
    observations: list[str] = Field(description="The ledger's ids of the statements fused into it.")


class Contradiction(BaseModel):
    beliefs: tuple[str, str]
    texts: tuple[str, str]
    status: Literal["confirmed", "possible"]


class Gap(BaseModel):
    id: str
    text: str
    side: OptionId | None
    status: Literal["open", "resolved"]
    resolved_by: list[str] = Field(description="Ids of the beliefs that answer it.")


class Channels(BaseModel):
    """Readiness to decide, from 0 to 1. It says nothing of whether the answer is right."""

    score: float = 0
    decision_resolution: float = 0
    knowledge_certainty: float = 0
    coherence: float = 1
    coverage: float = 0


class Clarity(Channels):
    sides: dict[OptionId, Channels] = {}


class Move(BaseModel):
    action: Literal["gather_evidence", "clarify_contradiction", "test_belief", "compare_readings"]
    subject: str = Field(description="The question or statements to look into.")
    value: float = Field(description="Expected information gain, where an untried gap is 1.")


class Snapshot(BaseModel):
    goals: list[str] = []
    beliefs: list[Belief] = []
    contradictions: list[Contradiction] = []
    gaps: list[Gap] = []
    clarity: Clarity = Clarity()
    moves: list[Move] = []
