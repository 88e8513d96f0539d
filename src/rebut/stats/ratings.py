"""The leaderboard: each player's ratings, rank and record."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pydantic import BaseModel, Field

from rebut.stats.bradley_terry import REGULARISATION, bradley_terry
from rebut.stats.games import Game, elo


class Rating(BaseModel):
    name: str
    rank: int = Field(description="1 plus the number of players whose whole interval is above this one's.")
    rating: float = Field(description="Bradley-Terry.")
    low: float
    high: float
    elo: float
    games: int
    wins: int
    losses: int
    ties: int
    debates_to_separate: int | None = Field(
        default=None,
        description="About how many more games this player and the next would each need for their intervals to "
        "part: 0 if they have, and null if the ratings are equal or there is no next.",
    )


def rate_games(games: Sequence[Game], regularisation: float = REGULARISATION, seed: int = 0) -> list[Rating]:
    """Rate the players and list them best first. Elo follows the order of the games."""
    if not games:
        return []
    strengths, elos = bradley_terry(games, regularisation, seed), elo(games)
    record = Counter(outcome for game in games for outcome in ((game.left, game.score), (game.right, 1 - game.score)))
    ratings = [
        Rating(
            name=name,
            rank=1 + sum(other.low > own.high for other in strengths.values()),
            rating=round(own.rating, 2),
            low=round(own.low, 2),
            high=round(own.high, 2),
            elo=elos[name],
            games=record[name, 1] + record[name, 0] + record[name, 0.5],
            wins=record[name, 1],
            losses=record[name, 0],
            ties=record[name, 0.5],
        )
        for name, own in strengths.items()
    ]
    ratings.sort(key=lambda rating: (-rating.rating, rating.name))
    for above, below in pairwise(ratings):
        above.debates_to_separate = _games_to_separate(above, below)
    return ratings


def _games_to_separate(above: Rating, below: Rating) -> int | None:
    """Estimate how many more games would separate two players' intervals, if their ratings stayed put.

    Intervals narrow with the square root of the games played.
    """
    gap = above.rating - below.rating
    if gap < 0.1:
        return None
    overlap = (above.rating - above.low + below.high - below.rating) / gap
    return max(0, math.ceil((overlap**2 - 1) * (above.games + below.games) / 2))
