"""What a visitor who votes on a debate is shown of it, and how often such visitors agree with the juries."""

from collections.abc import Callable, Sequence

from pydantic import BaseModel, Field

from rebut.case.claims import SIDES, Side
from rebut.engine.blinding import blinder
from rebut.formats.match.motion import frame
from rebut.formats.match.types import quotations_for_jury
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
    quotations: list[str] = Field(description="The sources' own words behind its claims, as the jurors saw them.")


class Hearing(BaseModel):
    """A match's speeches so far, with no model's name, none of the jury's votes, and no right answer."""

    motion: str
    sides: dict[Side, str] = Field(description="What a vote for each side is called.")
    status: RunStatus
    in_tournament: bool
    speeches: list[Heard]
    retries: int = Field(default=0, description="How often a model's server has failed a call that is sent again.")


class Agreement(BaseModel):
    """Final votes are compared with the jury's final votes, and changes of vote with its swing. Ties are left out."""

    ballots: int = Field(description="Visitors' ballots with both votes.")
    debates: int
    final: Figure = Field(description="Of final votes for a side, the share for the side with more jurors at the end.")
    moved: Figure = Field(description="Of votes that changed, the share that moved towards the jury's winner.")


def hearing(store: Store, run: StoredRun) -> Hearing:
    status = reading.summary(store, run).status  # First, so that a finished debate has all of its speeches.

    def subject() -> list[str]:
        texts = [document.text for file in files_of(store, run) for document in file.documents]
        return [run.question, run.spec["context"], *texts]

    blind = blinder(run.spec["cast"].values(), subject)
    turns = [event for event in reading.stored_events(store, run.id) if isinstance(event, Turn)]
    speeches = [speech for turn in turns if (speech := _blind_speech(turn, blind))]
    sides = side_names(run.question, run.spec["options"].get("options", []))
    return Hearing(motion=run.question, sides=sides, status=status, in_tournament=bool(run.study), speeches=speeches)


def _blind_speech(turn: Turn, blind: Callable[[str], str]) -> Heard | None:
    said = turn.blocks[0]
    if not isinstance(said, Text):  # A vote is a table.
        return None
    claims = [claim for block in turn.blocks if isinstance(block, Claims) for claim in block.claims]
    return Heard(
        phase=turn.phase,
        speaker=turn.speaker if turn.side else "From the audience",
        side=turn.side,
        text=blind(said.text),
        doubts=[blind(f"{claim.text} ({claim.status})") for claim in claims if claim.failed],
        quotations=list(dict.fromkeys(cited.quote for claim in claims for cited in quotations_for_jury(claim))),
    )


def side_names(motion: str, options: Sequence[str]) -> dict[Side, str]:
    framed = frame(motion, options)
    return {side: framed.name(side) for side in SIDES}


def agreement(ballots: Sequence[Cast]) -> Agreement:
    final, moved = [], []
    for ballot in ballots:
        before, after = _LEAN[ballot.before], _LEAN[ballot.after]
        majority = ballot.sides["for"]["final"] - ballot.sides["against"]["final"] if ballot.sides else 0
        if after and majority:
            final.append(after * majority > 0)
        if after != before and ballot.winner in SIDES:
            moved.append((after - before) * _LEAN[ballot.winner] > 0)
    debates = len({ballot.run_id for ballot in ballots})
    return Agreement(ballots=len(ballots), debates=debates, final=proportion(final), moved=proportion(moved))
