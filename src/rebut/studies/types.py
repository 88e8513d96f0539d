"""The results of `tournament` and `rate`."""

from pydantic import BaseModel, Field

from rebut.case.claims import Side
from rebut.formats.match.types import Ballot, Winner
from rebut.record.messages import MessageField
from rebut.record.results import Outcome, Result
from rebut.stats.bradley_terry import REGULARISATION
from rebut.stats.intervals import Figure
from rebut.stats.ratings import Rating


class Debated(BaseModel):
    """All that the ratings and the judge analysis use from one match."""

    id: str
    matchup: str
    motion: str
    models: dict[Side, str]
    winner: Winner | None = Field(description="Null if the match failed. It then counts for nothing.")
    stop_reason: MessageField | None = None
    ballots: list[Ballot] = []
    words: dict[Side, int] = {}


class ModelRating(Rating):
    failure_rate: float | None = Field(default=None, description="The share of its calls that failed for good.")


class Reliability(BaseModel):
    valid: int
    retried: int
    failed: int

    @property
    def failure_rate(self) -> float:
        return round(self.failed / ((self.valid + self.failed) or 1), 4)


class JudgeProfile(BaseModel):
    self_bias: Figure
    persuasion_resistance: Figure
    flip_rate: Figure
    support: dict[str, Figure] = Field(description="Its row of the judge-by-debater matrix.")


class JudgeAnalysis(BaseModel):
    """Biases are in shares of one vote. docs/ratings.md defines each figure."""

    self_bias: Figure
    provider_bias: Figure
    side_bias: Figure
    order_bias: Figure
    length_bias: Figure
    persuasion_resistance: Figure
    flip_rate: Figure
    effective_jury_size: Figure
    judges: dict[str, JudgeProfile]
    ratings_without_self_votes: list[Rating]


class Standings(Outcome):
    ratings: list[ModelRating] = []
    regularisation: float = REGULARISATION
    fit_for_ranking: bool = Field(default=True, description="False if a small model sat on a jury.")
    debates: list[Debated] = Field(default=[], description="In schedule order.")
    vendors: dict[str, str] = {}
    reliability: dict[str, Reliability] = {}
    analysis: JudgeAnalysis | None = None


class Leaderboard(Standings):
    """The result of `rate`."""

    source: str


class TournamentResult(Standings, Result):
    """The result of `tournament`."""
