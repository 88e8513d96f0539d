"""The routes by which a visitor hears a match blind, and votes before and after."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import Field

from rebut.blocking import in_thread
from rebut.case.claims import Side
from rebut.errors import InputError
from rebut.options.base import Phrase
from rebut.record import ballots
from rebut.record.ballots import Stance, VisitorBallot
from rebut.record.runs import StoredRun
from rebut.runner.inputs import MAX_QUESTION, checked_question
from rebut.server.context import Run, Server
from rebut.server.pages import arena
from rebut.server.pages.arena import Agreement, Hearing
from rebut.server.schemas import Body
from rebut.text import storable

router = APIRouter()

_OFFERED = 500


class Vote(Body):
    stance: Stance


class Sides(Body):
    motion: str = Field(max_length=MAX_QUESTION)
    options: list[Phrase] = Field(default=[], max_length=2)


def _match(run: Run) -> StoredRun:
    if run.format != "match":
        raise InputError(f"Run {run.id} is a {run.format} run, and visitors vote only on a match.")
    return run


Match = Annotated[StoredRun, Depends(_match)]


@router.get("/hearings")
def hearings(server: Server) -> list[str]:
    """List the ids of the newest finished matches."""
    return ballots.finished_matches(server.store, _OFFERED)


@router.post("/sides")
def sides(asked: Sides) -> dict[Side, str]:
    """Name each side of a motion for a ballot: For and Against, or its two options. Nothing is stored."""
    return arena.side_names(checked_question(asked.motion), asked.options)


@router.get("/runs/{run_id}/hearing")
async def hearing(server: Server, match: Match) -> Hearing:
    """Read a match's speeches so far, without the models' names."""
    heard = await in_thread(lambda: arena.hearing(server.store, match))
    heard.retries = server.feeds.retries(match.id)
    return heard


@router.post("/runs/{run_id}/ballots", status_code=201)
def vote_before(server: Server, match: Match, vote: Vote) -> VisitorBallot:
    """Open a ballot with the visitor's first vote. It counts once it has their second."""
    return ballots.vote_before(server.store, match.id, vote.stance)


@router.post("/runs/{run_id}/ballots/{ballot_id}")
def vote_after(server: Server, match: Match, ballot_id: str, vote: Vote) -> VisitorBallot:
    """Cast the second vote, which is final."""
    if match.status != "complete":
        raise InputError("The debate is not over yet.")
    return ballots.vote_after(server.store, match.id, storable(ballot_id), vote.stance)


@router.get("/agreement")
def agreement(server: Server) -> Agreement:
    """Measure how often visitors and juries agree, in all matches."""
    return arena.agreement(ballots.cast_in(server.store))
