"""Pairwise results, and the Elo ratings that follow from their order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

START = 1500.0
K = 32


@dataclass(frozen=True, slots=True)
class Game:
    left: str
    right: str
    score: float  # The left player's: 1 for a win, 0.5 for a tie, 0 for a loss.
    matchup: str  # Games that share one are not independent, so they are resampled together.


def elo_steps(games: Iterable[Game]) -> Iterator[dict[str, float]]:
    """Yield the two players' ratings after each game, kept to one decimal so that a reader can follow them by hand."""
    ratings: dict[str, float] = {}
    for game in games:
        left, right = ratings.get(game.left, START), ratings.get(game.right, START)
        change = K * (game.score - 1 / (1 + 10 ** ((right - left) / 400)))
        step = {game.left: round(left + change, 1), game.right: round(right - change, 1)}
        ratings |= step
        yield step


def elo(games: Iterable[Game]) -> dict[str, float]:
    return {name: rating for step in elo_steps(games) for name, rating in step.items()}
