"""Bradley-Terry strengths with 95% intervals, on Elo's scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rebut.errors import InputError
from rebut.stats.games import START, Game

Floats = NDArray[np.float64]

REGULARISATION = 0.2  # The precision of a normal prior on log strength: a standard deviation of about 390 points.
MAX_PLAYERS = 500
_POINTS = 400 / math.log(10)  # Rating points in one unit of log strength.
_NO_PRIOR = 1e-9  # Enough to keep the equations solvable.
_CELLS = 10_000  # Resamples are fitted together, in stacks of about this many numbers.


@dataclass(frozen=True)
class Strength:
    rating: float
    low: float
    high: float


def bradley_terry(games: Sequence[Game], regularisation: float = REGULARISATION, seed: int = 0) -> dict[str, Strength]:
    """Rate the players, with intervals whose ends are the wider of a bootstrap's and the fitted model's own.

    The bootstrap allows for games that are not independent. The model's error covers what the bootstrap cannot
    see, since resampling an unbeaten player's games only ever finds it unbeaten.
    """
    table = _WinTable(games)
    if len(table.names) > MAX_PLAYERS:
        raise InputError(f"There are more than {MAX_PLAYERS} models to rate. Rate fewer at a time.")
    wins = table.wins(np.ones(table.matchups))
    if not regularisation and not _is_connected(wins > 0):
        raise InputError("Some models never lost or never won against the rest. Leave regularisation on.")
    prior = max(regularisation, _NO_PRIOR)
    (best,), (curvature,) = _fit(wins[None], prior, np.zeros(len(wins)))
    centring = np.eye(len(wins)) - 1 / len(wins)
    error = 1.96 * np.sqrt(np.diag(centring @ np.linalg.inv(curvature) @ centring))

    random = np.random.default_rng(seed)
    resamples = 1_000 if len(wins) <= 100 else 200
    stack = max(1, _CELLS // wins.size)
    fits = [
        _fit(np.stack([table.resampled(random) for _ in range(min(stack, left))]), prior, best)[0]
        for left in range(resamples, 0, -stack)
    ]
    low, high = np.percentile(np.concatenate(fits), [2.5, 97.5], axis=0)
    ends = START + _POINTS * np.stack([best, np.minimum(low, best - error), np.maximum(high, best + error)], axis=1)
    return {name: Strength(*map(float, row)) for name, row in zip(table.names, ends, strict=True)}


def all_compared(games: Sequence[Game]) -> bool:
    """Say whether a chain of games links every player to every other."""
    table = _WinTable(games)
    wins = table.wins(np.ones(table.matchups))
    return _is_connected(wins + wins.T > 0)


def _is_connected(edges: NDArray[np.bool_]) -> bool:
    """Say whether a path of edges leads from every player to every other."""
    reach = edges | np.eye(len(edges), dtype=bool)
    for _ in range(len(edges).bit_length()):
        reach = reach.astype(float) @ reach.astype(float) > 0
    return bool(reach.all())


class _WinTable:
    def __init__(self, games: Sequence[Game]) -> None:
        self.names = sorted({name for game in games for name in (game.left, game.right)})
        player = {name: index for index, name in enumerate(self.names)}
        matchup = {name: index for index, name in enumerate(dict.fromkeys(game.matchup for game in games))}
        self.matchups = len(matchup)
        self._cell = np.array([player[game.left] * len(player) + player[game.right] for game in games])
        self._matchup = np.array([matchup[game.matchup] for game in games])
        self._score = np.array([game.score for game in games])

    def wins(self, times: NDArray[np.float64] | NDArray[np.int64]) -> Floats:
        """Count how often each player beat each other player, weighting every matchup by its entry in `times`."""
        size, weight = len(self.names), times[self._matchup]
        won, lost = (np.bincount(self._cell, weight * scores, size * size) for scores in (self._score, 1 - self._score))
        return np.asarray(won.reshape(size, size) + lost.reshape(size, size).T, dtype=np.float64)

    def resampled(self, random: np.random.Generator) -> Floats:
        """Count the wins in a bootstrap sample of the matchups."""
        return self.wins(np.bincount(random.integers(self.matchups, size=self.matchups), minlength=self.matchups))


def _fit(wins: Floats, prior: float, start: Floats) -> tuple[Floats, Floats]:
    """Fit a stack of win tables by Newton's method. Return log strengths with mean zero, and the curvature."""
    played, strength = wins + wins.transpose(0, 2, 1), np.tile(start, (len(wins), 1))
    players = np.arange(len(start))
    for _ in range(100):
        expected = 1 / (1 + np.exp(strength[:, None, :] - strength[:, :, None]))
        spread = played * expected * (1 - expected)
        curvature = 1 / len(start) - spread  # The constant pins the mean, which games alone leave free.
        curvature[:, players, players] += spread.sum(axis=2) + prior
        slope = (wins - played * expected).sum(axis=2) - prior * strength
        step = np.linalg.solve(curvature, slope[:, :, None])[:, :, 0]
        longest = np.abs(step).max(axis=1, keepdims=True)
        strength += step / np.maximum(1, longest)
        if longest.max() < 1e-6:
            break
    return strength - strength.mean(axis=1, keepdims=True), curvature
