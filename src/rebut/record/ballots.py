"""Visitors' ballots in the Arena. They are kept apart from a match's own record, and change nothing in it."""

import secrets
import time
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import insert, or_, select, update

from rebut.errors import InputError
from rebut.record.store import Store
from rebut.record.tables import runs, visitor_ballots

Stance = Literal["for", "against", "undecided"]


class VisitorBallot(BaseModel):
    id: str = Field(description="Known only to the visitor, who needs it for their second vote.")
    before: Stance
    after: Stance | None = None


class Cast(NamedTuple):
    """A ballot with both of its votes, and the jury's result in that debate."""

    run_id: str
    before: Stance
    after: Stance
    winner: str | None
    sides: dict[str, dict[str, float]] | None  # Of the tally.


def vote_before(store: Store, run_id: str, stance: Stance) -> VisitorBallot:
    ballot = VisitorBallot(id=secrets.token_hex(12), before=stance)
    with store.writing() as connection:
        connection.execute(insert(visitor_ballots), {**dict(ballot), "run_id": run_id, "at": time.time()})
    return ballot


def vote_after(store: Store, run_id: str, ballot_id: str, stance: Stance) -> VisitorBallot:
    """Record a visitor's second vote, which is final.

    Sending it again, as after a lost reply, returns the one that stands.
    """
    own = (visitor_ballots.c.run_id == run_id) & (visitor_ballots.c.id == ballot_id)
    with store.writing() as connection:
        connection.execute(update(visitor_ballots).where(own, visitor_ballots.c.after.is_(None)).values(after=stance))
        row = connection.execute(select(visitor_ballots).where(own)).mappings().first()
    if row is None:
        raise InputError("This debate has no such ballot.")
    return VisitorBallot.model_validate(dict(row))


def cast_in(store: Store, run_id: str | None = None) -> list[Cast]:
    """List the finished ballots of a match, of a tournament's matches, or of all matches."""
    votes = visitor_ballots.c
    query = select(
        votes.run_id, votes.before, votes.after, runs.c.outcome["winner"], runs.c.outcome["tally", "sides"]
    ).join(runs)
    within = [or_(runs.c.id == run_id, runs.c.study == run_id)] if run_id else []
    with store.reading() as connection:
        return [Cast(*row) for row in connection.execute(query.where(votes.after.is_not(None), *within))]


def finished_matches(store: Store, most: int) -> list[str]:
    """List the ids of the newest finished matches, those of tournaments included."""
    query = select(runs.c.id).where(runs.c.format == "match", runs.c.status == "complete")
    with store.reading() as connection:
        return list(connection.scalars(query.order_by(runs.c.created_at.desc()).limit(most)))
