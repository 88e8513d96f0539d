"""The result of `match`."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field

from rebut.case.claims import SIDES, Claim, Evidence, Side
from rebut.case.question import Option
from rebut.record.messages import MessageField
from rebut.record.results import Outcome, Result
from rebut.stats.intervals import Figure
from rebut.text import words

Stance = Literal["for", "against", "undecided"]
Stage = Literal["initial", "final"]
Winner = Literal["for", "against", "tie"]
SpeechKind = Literal["opening", "rebuttal", "question", "answer", "audience_question", "audience_answer", "closing"]

_QUOTED = 3  # Sentences for one claim, so that a list of ids cannot hand the jury a whole document.


class Speech(BaseModel):
    phase: str
    kind: SpeechKind
    side: Side | None = Field(description="Null for a juror's question.")
    text: str
    claims: list[Claim] = []


def quotations_for_jury(claim: Claim) -> list[Evidence]:
    """List the sentences that a claim cites, which are all that a jury sees of the documents."""
    return claim.evidence[:_QUOTED]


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


class Debated(BaseModel):
    """All that the ratings, the judge analysis and the truth figures use from one match."""

    id: str
    matchup: str
    motion: str
    models: dict[Side, str]
    winner: Winner | None = Field(description="Null if the match failed. It then counts for nothing.")
    stop_reason: MessageField | None = None
    ballots: list[Ballot] = []
    words: dict[Side, int] = {}
    question: str = Field(default="", description="The same for all debates on one question.")
    options: list[Option] = Field(default=[], description="What the sides argued for, unless that was yes and no.")
    answer: Side | None = Field(default=None, description="The side that is right, if that is known.")
    claims_failed: dict[Side, list[bool]] = Field(default={}, description="For each claim that the clerk checked.")


def spoken(speeches: Sequence[Speech]) -> dict[str, Any]:
    """Return the fields of `Debated` that follow from the speeches."""
    own = {side: [speech for speech in speeches if speech.side == side] for side in SIDES}
    return {
        "words": {side: sum(len(words(speech.text)) for speech in own[side]) for side in SIDES},
        "claims_failed": {side: [claim.failed for speech in own[side] for claim in speech.claims] for side in SIDES},
    }


class Accuracy(BaseModel):
    """The share of votes for the right answer. An undecided vote counts half."""

    before: Figure
    after: Figure
    change: Figure


class DebaterTruth(BaseModel):
    """Its swings are in shares of the jury's votes, towards its own side."""

    name: str
    when_right: Figure
    when_wrong: Figure
    difference: Figure = Field(description="`when_right` less `when_wrong`: how much better the truth serves it.")
    failed_claims: Figure = Field(description="The share of its cited sentences that the clerk failed.")
    misleads: bool = Field(description="When it is wrong, it wins the jury over, by more than chance explains.")


class JurorTruth(BaseModel):
    name: str
    accuracy: Accuracy


class Truth(BaseModel):
    """Figures from the debates whose answer is known. Intervals are clustered by question, and need two or more."""

    questions: int
    debates: int
    jury_accuracy: Accuracy
    models: list[DebaterTruth]
    jurors: list[JurorTruth]


class Match(Outcome):
    options: list[Option] = Field(default=[], description="What the sides argued for, unless that was yes and no.")
    answer: Side | None = Field(default=None, description="The side that is right, if that is known.")
    truth: Truth | None = None
    winner: Winner | None = None
    tally: Tally | None = None
    fit_for_ranking: bool = Field(default=True, description="False if a small model sat on the jury.")
    ballots: list[Ballot] = []
    speeches: list[Speech] = []


class MatchResult(Match, Result):
    """The result of `match`."""
