"""The result of `match`."""

from typing import Literal

from pydantic import BaseModel, Field

from rebut.case.claims import Claim, Side
from rebut.record.results import Outcome, Result

Stance = Literal["for", "against", "undecided"]
Stage = Literal["initial", "final"]
Winner = Literal["for", "against", "tie"]
SpeechKind = Literal["opening", "rebuttal", "question", "answer", "audience_question", "audience_answer", "closing"]


class Speech(BaseModel):
    phase: str
    kind: SpeechKind
    side: Side | None = Field(description="Null for a juror's question.")
    text: str
    claims: list[Claim] = []


class Ballot(BaseModel):
    """An invalid ballot has no stance and no confidence."""

    juror: str
    model: str
    persona: str
    reads_first: Side
    stage: Stage
    valid: bool
    stance: Stance | None = None
    confidence: float | None = None
    reason: str = ""


class SideTally(BaseModel):
    """Shares are percentages of the jurors who cast two valid ballots."""

    initial: float
    final: float
    swing: float
    persuasion: float = Field(description="The summed confidence of this side's voters after, minus before.")


class Tally(BaseModel):
    winner: Winner | None = Field(description="Null without a quorum.")
    decided_by: Literal["swing", "persuasion"] | None
    jurors: int
    counted: int
    sides: dict[Side, SideTally]


class Match(Outcome):
    winner: Winner | None = None
    tally: Tally | None = None
    fit_for_ranking: bool = Field(default=True, description="False if a small model sat on the jury.")
    ballots: list[Ballot] = []
    speeches: list[Speech] = []


class MatchResult(Match, Result):
    """The result of `match`."""
