"""Who meets whom, on what motion, before which jury."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from rebut.case.claims import Side
from rebut.options.base import Options
from rebut.studies.holdings import Holdings
from rebut.studies.questions import Question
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
    particulars: dict[int, Question] = {}  # Of each motion that has an answer, options, context or documents.
    holdings: Holdings = Holdings()
    match: dict[str, Any]
    jurors: list[str] = []
    fixtures: list[Fixture] = []

    def question(self, motion: int) -> Question:
        return self.particulars.get(motion) or Question(id="", text=self.motions[motion])

    def extend(self, debaters: Sequence[str], entries: Entries) -> None:
        """Add the matchups that are missing from a round robin. A pair repeats no motion until it has had them all."""
        matchups = {fixture.matchup: fixture for fixture in self.fixtures}
        debated: defaultdict[frozenset[str], Counter[int]] = defaultdict(Counter)
        for fixture in matchups.values():
            debated[frozenset(fixture.sides.values())][fixture.motion] += 1
        matchup, motions = len(matchups), len(self.motions)
        for cycle in range(entries.meetings):
            for one, other in _round_robin(len(debaters)):
                pair = (debaters[one], debaters[other])
                if (one + other + cycle) % 2 == 0:  # Each speaks for the motion first about as often as the rest.
                    pair = (debaters[other], debaters[one])
                times = debated[frozenset(pair)]
                if times.total() > cycle:
                    continue
                # With every motion in use, all pairs take one together. With fewer, they spread over as many as can be.
                motion = (cycle if entries.meetings >= motions else matchup) % motions
                while times[motion] > cycle // motions:
                    motion = (motion + 1) % motions
                times[motion] += 1
                for first, second in [pair, pair[::-1]] if entries.swap_sides else [pair]:
                    sides: dict[Side, str] = {"for": first, "against": second}
                    self.fixtures.append(Fixture(matchup=matchup, motion=motion, sides=sides, jury=len(self.jurors)))
                matchup += 1


def _round_robin(players: int) -> list[tuple[int, int]]:
    """List every pair once, in rounds in which nobody plays twice, so that a tournament stopped early is still even."""
    pairs = [(one, other) for other in range(players) for one in range(other)]
    return sorted(pairs, key=lambda pair: sum(pair) % players)
