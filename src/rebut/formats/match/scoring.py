"""From ballots to a winner."""

import math
from collections.abc import Sequence

from rebut.case.claims import SIDES, Side
from rebut.formats.match.types import Ballot, SideTally, Tally


def quorum(jurors: int) -> int:
    return max(1, math.ceil(2 * jurors / 3))


def counted(ballots: Sequence[Ballot]) -> list[tuple[Ballot, Ballot]]:
    """Pair the initial and final ballots of each juror who cast two valid ones."""
    final = {ballot.juror: ballot for ballot in ballots if ballot.valid and ballot.stage == "final"}
    return [
        (ballot, final[ballot.juror])
        for ballot in ballots
        if ballot.valid and ballot.stage == "initial" and ballot.juror in final
    ]


def tally(ballots: Sequence[Ballot]) -> Tally:
    """Count the ballots. The side whose share grew most wins. After equal swings, the gain in confidence decides."""
    jurors, pairs = len({ballot.juror for ballot in ballots}), counted(ballots)
    sides = {side: _side_tally(side, pairs) for side in SIDES}
    result = Tally(winner=None, decided_by=None, jurors=jurors, counted=len(pairs), sides=sides)
    if len(pairs) >= quorum(jurors):
        swing = sides["for"].swing - sides["against"].swing
        lead = swing or sides["for"].persuasion - sides["against"].persuasion
        if lead:
            result.winner = "for" if lead > 0 else "against"
            result.decided_by = "swing" if swing else "persuasion"
        else:
            result.winner = "tie"
    return result


def _side_tally(side: Side, pairs: Sequence[tuple[Ballot, Ballot]]) -> SideTally:
    before = [initial.confidence or 0 for initial, _ in pairs if initial.stance == side]
    after = [final.confidence or 0 for _, final in pairs if final.stance == side]
    one_vote = 100 / (len(pairs) or 1)
    return SideTally(
        initial=round(len(before) * one_vote, 6),
        final=round(len(after) * one_vote, 6),
        swing=round((len(after) - len(before)) * one_vote, 6),  # From whole votes, so that equal swings are equal.
        persuasion=round(sum(after) - sum(before), 6),
    )
