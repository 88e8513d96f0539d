"""Creating, finding, changing and deleting runs."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, insert, or_, select, update

from rebut.errors import InputError
from rebut.record import shelf
from rebut.record.documents import SourceFile
from rebut.record.journal import Step
from rebut.record.results import RunStatus
from rebut.record.store import Store
from rebut.record.tables import budgets, calls, runs, steps


@dataclass(frozen=True)
class StoredRun:
    id: str
    format: str
    question: str
    status: RunStatus
    stop_reason: str | None
    created_at: float
    parent: str | None
    study: str | None
    spec: dict[str, Any]
    outcome: dict[str, Any]


@dataclass(frozen=True)
class Caps:
    usd: float
    calls: int


def new_id() -> str:
    return secrets.token_hex(6)


def create(
    store: Store,
    run_id: str,
    format: str,
    spec: dict[str, Any],
    files: Sequence[SourceFile],
    budget: Caps | str,
    parent: str | None = None,
    inherited: Sequence[Step] = (),
) -> None:
    """Store a new run. `budget` is its own caps, or the id of the study whose budget it shares."""
    row = {"id": run_id, "format": format, "question": spec["question"], "spec": spec, "outcome": {}}
    row |= {"status": "running", "created_at": time.time(), "parent": parent}
    with store.writing() as connection:
        if isinstance(budget, Caps):
            caps = {"max_usd": budget.usd, "max_calls": budget.calls}
            connection.execute(insert(budgets), {"id": run_id, "spent_usd": 0, "calls": 0, **caps})
        else:
            row["study"] = budget
        connection.execute(insert(runs), row)
        shelf.pin(connection, run_id, list(files))
        if inherited:
            connection.execute(insert(steps), [{"run_id": run_id, **vars(step)} for step in inherited])


def find(store: Store, prefix: str) -> StoredRun:
    """The run with this id, or with the only id that starts so."""
    prefix = prefix.strip().lower()
    if not prefix:
        raise InputError("The run id is empty. `rebut runs` lists the ids.")
    with store.reading() as connection:
        rows = connection.execute(select(runs).where(runs.c.id.startswith(prefix, autoescape=True)).limit(5)).all()
    if not rows:
        raise InputError(f"No run's id starts with '{prefix}'. `rebut runs` lists the ids.")
    if len(rows) > 1:
        raise InputError(f"'{prefix}' fits several runs ({', '.join(row.id for row in rows)}). Give more of the id.")
    return StoredRun(*rows[0])


def get(store: Store, run_id: str) -> StoredRun | None:
    with store.reading() as connection:
        row = connection.execute(select(runs).where(runs.c.id == run_id)).first()
    return StoredRun(*row) if row else None


def listing(store: Store, study: str | None = None) -> list[StoredRun]:
    """The runs of a study, or those of none; newest first."""
    query = select(runs).where(runs.c.study == study).order_by(runs.c.created_at.desc())
    with store.reading() as connection:
        return [StoredRun(*row) for row in connection.execute(query)]


def change(store: Store, run_id: str, **columns: object) -> None:
    with store.writing() as connection:
        connection.execute(update(runs).where(runs.c.id == run_id).values(**columns))


def reopen(store: Store, run_id: str, spec: dict[str, Any], caps: Caps) -> None:
    """Take up a stopped run. Requests that were in flight stay charged at their upper bound."""
    with store.writing() as connection:
        connection.execute(
            update(runs)
            .where(runs.c.id == run_id)
            .values(status="running", stop_reason=None, spec=spec, question=spec["question"])
        )
        connection.execute(update(budgets).where(budgets.c.id == run_id).values(max_usd=caps.usd, max_calls=caps.calls))
        connection.execute(
            update(calls).where(calls.c.run_id == run_id, calls.c.state == "pending").values(state="lost")
        )


def remove(store: Store, run_id: str) -> None:
    """Delete a run, the runs of its study, and any source text that no other run pins."""
    with store.writing() as connection:
        connection.execute(delete(runs).where(or_(runs.c.id == run_id, runs.c.study == run_id)))
        connection.execute(delete(budgets).where(budgets.c.id == run_id))
        shelf.drop_unpinned(connection)
