"""Creating, finding, changing and deleting runs."""

import secrets
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, func, insert, literal, select, update

from rebut.errors import InputError, NoSuchRun
from rebut.record import cases, shelf
from rebut.record.documents import WEB, SourceFile
from rebut.record.journal import Step
from rebut.record.results import RunStatus
from rebut.record.store import Store
from rebut.record.tables import budgets, calls, events, pins, runs, steps
from rebut.remedies import Remedy
from rebut.text import storable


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
    epoch: int
    seconds: float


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
    caps: Caps,
    parent: str | None = None,
    inherited: Sequence[Step] = (),
) -> None:
    with store.writing() as connection:
        _insert(connection, run_id, format, spec, caps, parent=parent)
        shelf.pin(connection, run_id, list(files), parent)
        if inherited:
            connection.execute(insert(steps), [{"run_id": run_id, **vars(step)} for step in inherited])


def open_part(store: Store, run_id: str, format: str, spec: dict[str, Any], study: str, files: Collection[str]) -> None:
    """Create or take up one of a study's runs, which has these of the study's files and draws on its budget."""
    with store.writing() as connection:
        status = connection.scalar(select(runs.c.status).where(runs.c.id == run_id))
        if status is None:
            _insert(connection, run_id, format, spec, None, study=study)
            pinned = connection.execute(select(pins).where(pins.c.run_id == study).order_by(pins.c.position))
            kept = [dict(row) for row in pinned.mappings() if row["name"] in files or row["file_digest"].endswith(WEB)]
            for position, row in enumerate(kept):
                row |= {"run_id": run_id, "position": position, "shown": None if row["shown"] is None else False}
            if kept:
                connection.execute(insert(pins), kept)
        elif status != "complete":
            _reopen(connection, run_id, spec)


def derive(
    store: Store, parent: StoredRun, spec: dict[str, Any], caps: Caps, outcome: dict[str, Any], case: list[cases.Body]
) -> str:
    """A finished run with its parent's sources, steps and events, and another case and outcome. Returns its id."""
    run_id = new_id()
    with store.writing() as connection:
        _insert(connection, run_id, parent.format, spec, caps, parent=parent.id, status="complete", outcome=outcome)
        for table in (pins, steps, events):
            _copy(connection, table, parent.id, run_id)
        cases.append(connection, run_id, 0, case)
    return run_id


def find(store: Store, prefix: str) -> StoredRun:
    """The run with this id, or with the only id that starts so."""
    prefix = storable(prefix).strip().lower()
    if not prefix:
        raise NoSuchRun(f"The run id is empty. {Remedy.LIST_RUNS}")
    if exact := get(store, prefix):
        return exact
    with store.reading() as connection:
        rows = connection.execute(select(runs).where(runs.c.id.startswith(prefix, autoescape=True)).limit(5)).all()
    if not rows:
        raise NoSuchRun(f"No run's id starts with '{prefix}'. {Remedy.LIST_RUNS}")
    if len(rows) > 1:
        raise InputError(f"'{prefix}' fits several runs ({', '.join(row.id for row in rows)}). Give more of the id.")
    return StoredRun(*rows[0])


def get(store: Store, run_id: str) -> StoredRun | None:
    return next(iter(_where(store, runs.c.id == run_id)), None)


def of_format(store: Store, format: str) -> list[StoredRun]:
    """Newest first."""
    return _where(store, runs.c.format == format)[::-1]


def children(store: Store, parent: str) -> list[StoredRun]:
    return _where(store, runs.c.parent == parent)


def part_ids(store: Store, study: str) -> list[str]:
    with store.reading() as connection:
        return list(connection.scalars(select(runs.c.id).where(runs.c.study == study)))


def reopen(store: Store, run_id: str, spec: dict[str, Any], caps: Caps) -> None:
    """Let a stopped run go on under these caps.

    With HTTP 500 a provider reports its own failure, which it is unlikely to bill. Such requests count against the
    budget while a run retries by itself, but are set aside when the user resumes it. Raising the limit, and not
    lowering what was charged, keeps them in the run's possible cost.
    """
    parts = select(runs.c.id).where((runs.c.id == run_id) | (runs.c.study == run_id))
    outages = select(func.sum(calls.c.cost_usd)).where(calls.c.run_id.in_(parts), calls.c.error.startswith("HTTP 500:"))
    with store.writing() as connection:
        _reopen(connection, run_id, spec)
        set_aside = connection.scalar(outages) or 0
        limits = {"max_usd": caps.usd + set_aside, "max_calls": caps.calls, "cancelled": False}
        connection.execute(update(budgets).where(budgets.c.id == run_id).values(limits))


def cancel(store: Store, run_id: str) -> None:
    """Close a run's budget. Whoever is playing it, or any of its parts, finishes the calls in flight and stops."""
    with store.writing(alone=False) as connection:
        connection.execute(update(budgets).where(budgets.c.id == run_id).values(cancelled=True))


def is_cancelled(store: Store, run_id: str) -> bool:
    with store.reading() as connection:
        return bool(connection.scalar(select(budgets.c.cancelled).where(budgets.c.id == run_id)))


def give_reason(store: Store, run_id: str, reason: str) -> None:
    """Tell whoever leads a study why it must stop. The first reason stands."""
    with store.writing(alone=False) as connection:
        unexplained = (runs.c.id == run_id) & (runs.c.status == "running") & runs.c.stop_reason.is_(None)
        connection.execute(update(runs).where(unexplained).values(stop_reason=reason))


def _where(store: Store, condition: ColumnElement[bool]) -> list[StoredRun]:
    with store.reading() as connection:
        return [
            StoredRun(*row) for row in connection.execute(select(runs).where(condition).order_by(runs.c.created_at))
        ]


def _insert(
    connection: Connection, run_id: str, format: str, spec: dict[str, Any], caps: Caps | None, **columns: object
) -> None:
    if caps:
        limits = {"max_usd": caps.usd, "max_calls": caps.calls}
        connection.execute(insert(budgets), {"id": run_id, "spent_usd": 0, "calls": 0, **limits})
    row = {"id": run_id, "format": format, "question": spec["question"], "spec": spec, "outcome": {}}
    connection.execute(insert(runs), row | {"status": "running", "created_at": time.time()} | columns)


def _reopen(connection: Connection, run_id: str, spec: dict[str, Any]) -> None:
    values = {"status": "running", "stop_reason": None, "spec": spec, "question": spec["question"]}
    connection.execute(update(runs).where(runs.c.id == run_id).values(values))


def _copy(connection: Connection, table: Table, source: str, target: str) -> None:
    columns = [literal(target) if each.name == "run_id" else each for each in table.columns]
    connection.execute(
        insert(table).from_select(table.columns.keys(), select(*columns).where(table.c.run_id == source))
    )
