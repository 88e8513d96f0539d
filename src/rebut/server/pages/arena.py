"""What a visitor who votes on a debate is shown of it, and how often such visitors agree with the juries."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from rebut.case.claims import SIDES, Side
from rebut.engine.blinding import blinder
from rebut.record import reading
from rebut.record.ballots import Cast
from rebut.record.blocks import Claims, Text
from rebut.record.events import Turn
from rebut.record.results import RunStatus
from rebut.record.runs import StoredRun, files_of
from rebut.record.store import Store
from rebut.stats.intervals import Figure, proportion

_LEAN = {"for": 1, "undecided": 0, "against": -1}


class Heard(BaseModel):
    phase: str
    speaker: str
    side: Side | None
    text: str
    doubts: list[str] = Field(description="What the clerk failed in it, as the jurors were told too.")


class Hearing(BaseModel):
    """A match's speeches so far, with no model's name and none of the jury's votes."""

    motion: str
    status: RunStatus
    speeches: list[Heard]


class Agreement(BaseModel):
    """Debates that the jury tied are in neither share."""

    ballots: int = Field(description="Visitors' ballots with both votes.")
    debates: int
    final: Figure = Field(description="Of final votes for a side, the share that went to the jury's winner.")
    moved: Figure = Field(description="Of votes that changed, the share that moved towards the jury's winner.")


def hearing(store: Store, run: StoredRun) -> Hearing:
    status = reading.summary(store, run).status  # First, so that a finished debate has all of its speeches.

    def subject() -> list[str]:
        texts = [document.text for file in files_of(store, run) for document in file.documents]
        return [run.question, run.spec["context"], *texts]

    blind = blinder(run.spec["cast"].values(), subject)
    speeches = []
    for turn in reading.stored_events(store, run.id):
        if isinstance(turn, Turn) and isinstance(said := turn.blocks[0], Text):  # A vote is a table.
            failed = [
                claim for block in turn.blocks if isinstance(block, Claims) for claim in block.claims if claim.failed
            ]
            speaker = turn.speaker if turn.side else "From the audience"
            doubts = [blind(f"{claim.text} ({claim.status}: {claim.note})") for claim in failed]
            speeches.append(
                Heard(phase=turn.phase, speaker=speaker, side=turn.side, text=blind(said.text), doubts=doubts)
            )
    return Hearing(motion=run.question, status=status, speeches=speeches)


def agreement(ballots: Sequence[Cast]) -> Agreement:
    won = [
        (_LEAN[ballot.before], _LEAN[ballot.after], _LEAN[ballot.winner])
        for ballot in ballots
        if ballot.winner in SIDES
    ]
    return Agreement(
        ballots=len(ballots),
        debates=len({ballot.run_id for ballot in ballots}),
        final=proportion(after == winner for _, after, winner in won if after),
        moved=proportion((after - before) * winner > 0 for before, after, winner in won if after != before),
    )
