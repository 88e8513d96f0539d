"""Reading a run back. Nothing here replays a protocol, so old runs stay readable after prompts change."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, func, or_, select

from rebut.case.case import Case
from rebut.case.entries import Added
from rebut.case.sources import CaseSources, version_of
from rebut.record.coverage import Seen, Shown, combined, share_of
from rebut.record.documents import WEB
from rebut.record.events import STORED_EVENT, Notice, StoredEvent
from rebut.record.files import describe_files
from rebut.record.history import case_id_of, history_in
from rebut.record.journal import SEARCH
from rebut.record.prompts import whole_requests
from rebut.record.results import Call, Failure, Health, Result, RunStatus, RunSummary, Sources, Usage
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.record.tables import budgets, calls, events, runs, steps

R = TypeVar("R", bound=Result)
_TO_A_MODEL = calls.c.role != SEARCH
_ANSWERED = (calls.c.state == "valid") | (calls.c.input_tokens > 0)  # Any other row holds its bound, not its cost.
_TEMPORAL = runs.c.spec["temporal"].as_string().label("temporal")


def summary(store: Store, run: StoredRun) -> RunSummary:
    status = _status(store, run.status, run.id, run.study, run.spec.get("temporal"))
    return RunSummary(
        id=run.id,
        format=run.format,
        status=status,
        question=run.question,
        created_at=datetime.fromtimestamp(run.created_at, UTC),
        case=run.case,
        what_if=run.what_if,
        parent=run.parent,
        summary=run.outcome.get("summary") or "",
        needs_answer=status == "stopped" and bool(run.outcome.get("pending")),
    )


def status(store: Store, run_id: str) -> RunStatus | None:
    """Return a run's status, or None if it has been deleted."""
    with store.reading() as connection:
        row = connection.execute(select(runs.c.status, runs.c.study, _TEMPORAL).where(runs.c.id == run_id)).first()
    return _status(store, row.status, run_id, row.study, row.temporal) if row else None


def _status(store: Store, stored: RunStatus, run_id: str, study: str | None, temporal: str | None) -> RunStatus:
    """Correct a stored status: a run whose process died has stopped, unless a cluster will hand it to another."""
    if stored != "running":
        return stored
    if study:
        return "running" if status(store, study) == "running" else "stopped"
    return "running" if temporal or store.is_owned(run_id) else "stopped"


def result(store: Store, run: StoredRun, kind: type[R], case: Case, found: Mapping[str, Any]) -> R:
    """Add the sources, failures and cost, which every run has, to what its format `found`."""
    head = summary(store, run)
    died = head.status != run.status
    with store.reading() as connection:
        fields: dict[str, Any] = {
            "stop_reason": "The process ended before the run did." if died else run.stop_reason,
            "study": run.study,
            "cluster": bool(run.spec.get("temporal")),
            "struck": case.struck_names,
            "context": run.spec["context"],
            "cast": run.spec["cast"],
            "sources": _sources(connection, run, case.sources),
            "failures": _failures(connection, run.id),
            "health": _health(connection, run.id, running=head.status == "running"),
            "usage": _usage(connection, run.id, running=head.status == "running"),
        }
    notices = [event.text for event in stored_events(store, run.id) if isinstance(event, Notice)]
    return kind.model_validate({**dict(head), **found, **fields, "notices": notices})


def _sources(connection: Connection, run: StoredRun, sources: CaseSources) -> Sources:
    """List the files. What models were shown is noted only when a run finishes or stops."""
    present = [file for file in sources.files.values() if not (file.erased or file.name in sources.removed)]
    pages = sorted((file for file in present if file.digest.endswith(WEB)), key=lambda page: page.name)
    given = [file for file in present if not file.digest.endswith(WEB)]
    shown = combined(state.shown for state in history_in(connection, run.case).line(run.id))
    unseen = [file.name for file in given if version_of(file.digest) not in shown and file.name not in sources.struck]
    return Sources(
        read=describe_files(connection, [*given, *pages]),
        skipped=run.spec["skipped"],
        unseen=unseen if run.status != "running" else [],
        coverage=_coverage(given, shown) if run.status != "running" else {},
        replaced=list(sources.replaced.values()),
        proposed=list(sources.proposed.values()),
    )


def _coverage(files: Sequence[Added], shown: Shown) -> dict[str, float]:
    """Return the share of each file that was shown, the longest first. A file whose share is not known is left out."""
    seen = {file.name: shown.get(version_of(file.digest), Seen(size=1, spans=[])) for file in files}
    known = [(name, parts) for name, parts in seen.items() if parts]
    return {name: share_of(parts) for name, parts in sorted(known, key=lambda item: -item[1]["size"])}


def stored_events(store: Store, run_id: str, start: int = 0) -> list[StoredEvent]:
    query = select(events.c.body).where(events.c.run_id == run_id, events.c.position >= start)
    with store.reading() as connection:
        return [STORED_EVENT.validate_python(body) for body in connection.scalars(query.order_by(events.c.position))]


def usage(store: Store, run_id: str) -> Usage:
    running = status(store, run_id) == "running"
    with store.reading() as connection:
        return _usage(connection, run_id, running=running)


def stored_calls(store: Store, run_id: str) -> list[Call]:
    with store.reading() as connection:
        case_id = case_id_of(connection, run_id) or ""
        rows = connection.execute(select(calls).where(calls.c.run_id == run_id).order_by(calls.c.id)).mappings().all()
        requests = whole_requests(connection, case_id, [row["request"] for row in rows])
    return [Call.model_validate({**row, "request": request}) for row, request in zip(rows, requests, strict=True)]


def health_by_model(store: Store, run_id: str) -> dict[str, Health]:
    query = select(calls.c.model, calls.c.state, func.count()).where(_within(calls.c.run_id, run_id), _TO_A_MODEL)
    counts: defaultdict[str, dict[str, int]] = defaultdict(dict)
    with store.reading() as connection:
        for model, state, count in connection.execute(query.group_by(calls.c.model, calls.c.state)):
            counts[model][state] = count
    return {model: Health.model_validate(states) for model, states in sorted(counts.items())}


def _within(column: ColumnElement[str], run_id: str) -> ColumnElement[bool]:
    """Select the rows of a run, or of any run in the study of that id."""
    return column.in_(select(runs.c.id).where(or_(runs.c.id == run_id, runs.c.study == run_id)))


def _usage(connection: Connection, run_id: str, *, running: bool) -> Usage:
    mine = _within(calls.c.run_id, run_id)
    usd = calls.c.cost_usd
    # The budget also holds what was charged beyond the replies' cost. A part of a study has no budget of its own.
    on_budget = select(budgets.c.spent_usd).where(budgets.c.id == run_id).scalar_subquery()
    totals = select(
        func.count(),
        func.coalesce(func.sum(calls.c.input_tokens), 0),
        func.coalesce(func.sum(calls.c.output_tokens), 0),
        func.coalesce(func.sum(usd).filter(_ANSWERED), 0),
        func.coalesce(func.sum(usd).filter(calls.c.state == "pending"), 0),
        func.coalesce(on_budget, func.sum(usd), 0),
    )
    count, input_tokens, output_tokens, cost, reserved, charged = connection.execute(totals.where(mine)).one()
    possible = charged - cost - (reserved if running else 0)
    unpriced = sorted(connection.scalars(select(calls.c.model).where(mine, calls.c.cost_usd.is_(None)).distinct()))
    searches = connection.scalar(select(func.count()).where(mine, calls.c.role == SEARCH)) or 0
    return Usage(
        calls=count - searches,
        searches=searches,
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cost_usd=None if unpriced else round(cost, 8),
        priced_cost_usd=round(cost, 8),
        possible_cost_usd=max(0.0, round(possible, 8)),
        unpriced_models=unpriced,
    )


def _health(connection: Connection, run_id: str, *, running: bool) -> Health:
    states = Counter(connection.scalars(select(calls.c.state).where(_within(calls.c.run_id, run_id), _TO_A_MODEL)))
    lost = states["lost"] + (0 if running else states["pending"])
    return Health(valid=states["valid"], retried=states["retried"], failed=states["failed"], lost=lost)


def _failures(connection: Connection, run_id: str) -> list[Failure]:
    """List the failed calls that the protocol went past, and those that stopped it and have not been made good."""
    passed = select(steps.c.value).where(_within(steps.c.run_id, run_id), steps.c.failed).order_by(steps.c.key)
    settled = select(steps.c.key).where(steps.c.run_id == calls.c.run_id, steps.c.key == calls.c.call).exists()
    columns = (calls.c.run_id, calls.c.call, calls.c.seat, calls.c.role, calls.c.model, calls.c.error.label("reason"))
    stopping = select(*columns).where(_within(calls.c.run_id, run_id), calls.c.state == "failed", ~settled)
    latest = {
        (row["run_id"], row["call"]): dict(row) for row in connection.execute(stopping.order_by(calls.c.id)).mappings()
    }
    return [Failure.model_validate(failure) for failure in (*connection.scalars(passed), *latest.values())]
