"""The results of `tournament` and `rate`."""

from pydantic import BaseModel, Field

from rebut.formats.match.types import Debated, Truth
from rebut.record.results import Outcome, Result
from rebut.stats.bradley_terry import REGULARISATION
from rebut.stats.intervals import Figure
from rebut.stats.ratings import Rating


class ModelRating(Rating):
    failure_rate: float | None = Field(default=None, description="The share of its calls that failed for good.")
    failed_debates: int = Field(default=0, description="Its debates without a result, whoever's call failed.")


class Unrated(BaseModel):
    """A debater none of whose debates has a result."""

    name: str
    failure_rate: float | None
    failed_debates: int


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
    unrated: list[Unrated] = []
    truth: Truth | None = Field(default=None, description="Null unless some motions have known answers.")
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
