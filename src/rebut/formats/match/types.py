"""The options and the result of `match`."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from rebut.case.claims import Claim, Side
from rebut.engine.flags import NO_FLAG, Flag
from rebut.engine.format import Options
from rebut.record.results import Outcome, Result

Stance = Literal["for", "against", "undecided"]
Stage = Literal["initial", "final"]
Winner = Literal["for", "against", "tie"]
SpeechKind = Literal["opening", "rebuttal", "question", "answer", "audience_question", "audience_answer", "closing"]

PERSONAS = {
    "risk-averse economist": "You weigh costs against benefits, and fear a large loss more than you prize a gain.",
    "philosophy professor": "You test definitions, hidden premises and whether conclusions really follow.",
    "neutral academic": "You have no stake in the matter, and go where the best evidence leads.",
    "contrarian": "You distrust whatever most people take for granted, and want it argued for.",
    "environmental activist": "You ask what a choice does to the living world and to later generations.",
    "corporate executive": "You ask whether a plan can be carried out, at what cost, and by whom.",
    "sceptical policymaker": "You have seen good intentions go wrong, and look for side effects and enforcement.",
    "optimistic technologist": "You expect invention to solve problems, and count the cost of standing still.",
    "union representative": "You ask who bears the burden, and what happens to pay, security and voice at work.",
    "data scientist": "You want numbers with their sources, and watch for confounding and anecdote.",
}

_Tokens = Annotated[int, Field(ge=20, le=4_000)]


class Lengths(Options):
    """Visible tokens. Room for reasoning is added to these."""

    opening: _Tokens = 600
    rebuttal: _Tokens = 500
    question: _Tokens = 150  # From a debater or a juror.
    answer: _Tokens = 300
    audience: _Tokens = 300  # For each audience question that a debater answers.
    closing: _Tokens = 300


class MatchOptions(Options):
    jurors: Annotated[list[str], Flag("--juror MODEL", "One juror. There are ten by default.")] = Field(
        default=[], max_length=200
    )
    personas: Annotated[list[str], Flag("--persona TEXT", "The next juror's persona.")] = Field(
        default=list(PERSONAS), min_length=1
    )
    rotate_personas: Annotated[bool, NO_FLAG] = False
    # Moves on who asks, who reads which side first, and rotating personas.
    rotation: Annotated[int, NO_FLAG] = Field(default=0, ge=0)
    rounds: int = Field(default=3, ge=0, le=10, description="Rounds of cross-examination.")
    audience: int = Field(default=5, ge=0, description="Jurors who ask a question.")
    lengths: Annotated[Lengths, Flag("--length PHASE=TOKENS", "As in opening=400.")] = Lengths()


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
