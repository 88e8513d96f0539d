"""Creating, finding and changing runs."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, func, insert, select, update

from rebut.case.case import Case
from rebut.case.entries import Entry
from rebut.errors import InputError, NoSuchRun
from rebut.record.cases import read_case, write_entries
from rebut.record.documents import SourceFile
from rebut.record.files import keep_files, load_files
from rebut.record.history import ASIDES, Link, State, add_state, case_id_of, find_case, history_of
from rebut.record.journal import Step
from rebut.record.results import RunStatus
from rebut.record.store import Store
from rebut.record.tables import budgets, calls, runs, states, steps
from rebut.remedies import Message, Remedy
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
    case: str
    link: Link
    what_if: bool
    viewed_at: str | None = None  # The latest state of its case, if it was found by the case's id.

    @property
    def address(self) -> str:
        """Return the id that finds this run again in the same way: its case's, if it was found by that."""
        return self.case if self.viewed_at else self.id


NO_ANSWER = ("plan", "check", "match")  # Formats that settle no question of a case.

# The columns of `StoredRun`.
RUN_COLUMNS = [*runs.c, states.c.case_id.label("case"), states.c.link, states.c.what_if]
RUNS_WITH_STATES = runs.join(states, states.c.run_id == runs.c.id)


@dataclass(frozen=True)
class Caps:
    usd: float
    calls: int


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class NewRun:
    """What is stored before a run is played. A part of a study draws on the study's budget, and has no caps."""

    state: State
    format: str
    spec: dict[str, Any]
    entries: Sequence[Entry]
    files: Sequence[SourceFile]
    caps: Caps | None = None
    parent: str | None = None
    study: str | None = None
    steps: Sequence[Step] = ()


def create(store: Store, run: NewRun) -> None:
    run_id = run.state.run_id
    row = {"id": run_id, "format": run.format, "question": run.spec["question"], "spec": run.spec, "outcome": {}}
    row |= {"status": "running", "created_at": run.state.created_at, "parent": run.parent, "study": run.study}
    with store.writing() as connection:
        if run.study and connection.scalar(select(runs.c.id).where(runs.c.id == run_id)):
            return  # Another worker of the cluster has just begun this part.
        if run.state.base and not case_id_of(connection, run.state.base):
            raise NoSuchRun(f"Run {run.state.base}, which this one starts from, has just been deleted.")
        if run.caps:
            limits = {"max_usd": run.caps.usd, "max_calls": run.caps.calls}
            connection.execute(insert(budgets), {"id": run_id, "spent_usd": 0, "calls": 0, **limits})
        connection.execute(insert(runs), row)
        add_state(connection, run.state)
        write_entries(connection, run_id, dict(enumerate(run.entries)))
        keep_files(connection, run.files)
        if run.steps:
            connection.execute(insert(steps), [{"run_id": run_id, **vars(step)} for step in run.steps])


def find(store: Store, prefix: str) -> StoredRun:
    """Return the run with this id, or with the only id that starts so. A case's id gives its current answer."""
    prefix = storable(prefix).strip().lower()
    if not prefix:
        raise NoSuchRun(Message("The run id is empty. ", Remedy.LIST_RUNS))
    if exact := get(store, prefix):
        return exact
    with store.reading() as connection:
        ids = connection.scalars(select(runs.c.id).where(runs.c.id.startswith(prefix, autoescape=True)).limit(5)).all()
    if len(ids) > 1:
        raise InputError(f"'{prefix}' fits several runs ({', '.join(ids)}). Give more of the id.")
    if ids and (found := get(store, ids[0])):
        return found
    if (case_id := find_case(store, prefix)) and (answers := answers_of(store, case_id)):
        return answers[0]
    raise NoSuchRun(Message(f"No run's id starts with '{prefix}'. ", Remedy.LIST_RUNS))


def answers_of(store: Store, case_id: str) -> list[StoredRun]:
    """Return the runs that lead to a case's latest state, the newest answer first.

    If none of the case's runs has finished, its newest run stands for it.
    """
    history, stored = history_of(store, case_id), {run.id: run for run in of_case(store, case_id)}
    on_line = [stored[state.run_id] for state in reversed(history.line(history.latest)) if state.run_id in stored]
    candidates = on_line or list(stored.values())[::-1]
    candidates.sort(key=lambda run: (run.link in ASIDES, run.format in NO_ANSWER))
    return [replace(run, viewed_at=history.latest or run.id) for run in candidates]


def get(store: Store, run_id: str) -> StoredRun | None:
    found = _where(store, runs.c.id == run_id)
    return found[0] if found else None


def of_format(store: Store, format: str) -> list[StoredRun]:
    """Return the runs of one format, newest first."""
    return _where(store, runs.c.format == format)[::-1]


def of_case(store: Store, case_id: str) -> list[StoredRun]:
    """Return a case's runs, oldest first."""
    return _where(store, states.c.case_id == case_id)


def part_ids(store: Store, study: str) -> list[str]:
    with store.reading() as connection:
        return list(connection.scalars(select(runs.c.id).where(runs.c.study == study)))


def take_up(store: Store, run_id: str, spec: dict[str, Any], caps: Caps | None) -> None:
    """Let a stopped run go on, with this spec and under these caps.

    With HTTP 500 a provider reports its own failure, which it is unlikely to bill. Such requests count against the
    budget while a run retries by itself, but are set aside when the user resumes it. Raising the limit, and not
    lowering what was charged, keeps them in the run's possible cost.
    """
    parts = select(runs.c.id).where((runs.c.id == run_id) | (runs.c.study == run_id))
    outages = select(func.sum(calls.c.cost_usd)).where(calls.c.run_id.in_(parts), calls.c.error.startswith("HTTP 500:"))
    values = {"status": "running", "stop_reason": None, "spec": spec, "question": spec["question"]}
    with store.writing() as connection:
        connection.execute(update(runs).where(runs.c.id == run_id).values(values))
        if caps:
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
    query = select(*RUN_COLUMNS).select_from(RUNS_WITH_STATES).where(condition).order_by(runs.c.created_at)
    with store.reading() as connection:
        return [StoredRun(*row) for row in connection.execute(query)]


def case_of(store: Store, run: StoredRun) -> Case:
    """Return the case as the run left it or, if the run was found by its case's id, as it now stands."""
    history = history_of(store, run.case)
    if run.viewed_at and run.viewed_at != run.id:
        return read_case(store, history, run.viewed_at).about(history.states[run.id].inquiry)
    return read_case(store, history, run.id)


def files_of(store: Store, run: StoredRun) -> list[SourceFile]:
    """Return the files of a run's case, each in the version that the run had. Erased ones are left out."""
    return load_files(store, [file for file in case_of(store, run).sources.files.values() if not file.erased])
