"""Who meets whom, on what motion, before which jury."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from rebut.case.claims import Side
from rebut.options.base import Options
from rebut.studies.tournament.file import Entries


class Fixture(BaseModel):
    """One debate. Models appear as roles of the tournament's cast, such as "model-3"."""

    matchup: int
    motion: int
    sides: dict[Side, str]
    jury: int  # How many of the tournament's jurors had entered when it was scheduled.


class Schedule(Options):
    """A tournament's stored options. Fixtures are only ever appended, so their order is Elo's order."""

    identity: str
    motions: list[str]
    match: dict[str, Any]
    jurors: list[str] = []
    fixtures: list[Fixture] = []

    def extend(self, debaters: Sequence[str], entries: Entries) -> None:
        """Add the matchups that are missing from a round robin. Each takes the next motion."""
        met = {fixture.matchup: frozenset(fixture.sides.values()) for fixture in self.fixtures}
        meetings = {pair: list(met.values()).count(pair) for pair in set(met.values())}
        matchup = len(met)
        for cycle in range(entries.motions_per_matchup):
            for a, b in _round_robin(len(debaters)):
                pair = (debaters[a], debaters[b]) if (a + b + cycle) % 2 else (debaters[b], debaters[a])
                if meetings.get(frozenset(pair), 0) > cycle:
                    continue
                # The cycle moves the motion on, or a pair would keep it whenever the motions divide the matchups.
                shift = cycle if _pairs(len(debaters)) % len(self.motions) == 0 else 0
                motion = (matchup + shift) % len(self.motions)
                for first, second in [pair, pair[::-1]] if entries.swap_sides else [pair]:
                    sides: dict[Side, str] = {"for": first, "against": second}
                    self.fixtures.append(Fixture(matchup=matchup, motion=motion, sides=sides, jury=len(self.jurors)))
                matchup += 1


def _pairs(players: int) -> int:
    return players * (players - 1) // 2


def _round_robin(players: int) -> list[tuple[int, int]]:
    """List every pair once, in rounds in which nobody plays twice, so that a tournament stopped early is still even."""
    pairs = [(a, b) for b in range(players) for a in range(b)]
    return sorted(pairs, key=lambda pair: sum(pair) % players)
