"""One run's writes: its events, its requests with their charge on the budget, and the steps that replay reads."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from rebut.case.case import Case
from rebut.case.entries import Entry
from rebut.errors import Superseded
from rebut.record import events
from rebut.record.cases import drop_entries, stored_entries, write_entries
from rebut.record.documents import SourceFile
from rebut.record.files import keep_files
from rebut.record.history import case_id_of, finish
from rebut.record.messages import CODED
from rebut.record.prompts import keep_pieces, split_request
from rebut.record.results import CallState, Outcome
from rebut.record.store import Store
from rebut.record.tables import budgets, calls, runs, steps
from rebut.record.tables import events as events_table
from rebut.text import digest

SEARCH = "search"  # The role of a web search. It is charged to the budget, but is not counted as a call.

_RESERVE = (
    update(budgets)
    .where(budgets.c.id == bindparam("budget"), ~budgets.c.cancelled)
    .where(budgets.c.calls + bindparam("count") <= budgets.c.max_calls)
    .where(budgets.c.spent_usd + bindparam("usd") <= budgets.c.max_usd)
    .values(calls=budgets.c.calls + bindparam("count"), spent_usd=budgets.c.spent_usd + bindparam("usd"))
)
_CORRECT = (
    update(budgets).where(budgets.c.id == bindparam("budget")).values(spent_usd=budgets.c.spent_usd + bindparam("usd"))
)
_EPOCH = select(runs.c.epoch).where(runs.c.id == bindparam("run")).with_for_update(read=True)
_BEGIN = insert(calls).returning(calls.c.id)
_STEP = insert(steps)
_FINISH = update(calls).where(calls.c.id == bindparam("row"))


@dataclass(frozen=True)
class Step:
    """A finished piece of work. If `failed`, the protocol went on without it and `value` is the failure."""

    key: str
    role: str
    digest: str
    value: Any
    failed: bool = False


@dataclass(frozen=True)
class Reservation:
    row: int
    usd: float | None


@dataclass
class Ending:
    """What came of a request."""

    state: CallState = "valid"
    reply: str = ""
    reasoning: str = ""
    error: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None
    charge_usd: float | None = None  # What the budget keeps. It is more than the cost where that is in doubt.


@dataclass(frozen=True)
class Balance:
    max_usd: float
    max_calls: int
    spent_usd: float
    calls: int
    cancelled: bool


class Journal:
    """One run's writer. Opening it takes the run over, so what it reads at the start stays true.

    Requests that the last owner had in flight are lost, and stay charged at their upper bound.
    """

    def __init__(self, store: Store, run_id: str, budget_id: str) -> None:
        self.store = store
        self.run_id = run_id
        self.budget_id = budget_id
        self._timed_to = time.monotonic()
        self._this_run = update(runs).where(runs.c.id == run_id)
        with store.writing(alone=False) as connection:
            self._epoch = connection.scalar(self._this_run.values(epoch=runs.c.epoch + 1).returning(runs.c.epoch))
            in_flight = (calls.c.run_id == run_id) & (calls.c.state == "pending")
            connection.execute(update(calls).where(in_flight).values(state="lost"))
        self._pieces: set[str] = set()  # Of prompts, which this process has stored.
        self.steps = {step.key: step for step in stored_steps(store, run_id)}
        with store.reading() as connection:
            self._case_id = case_id_of(connection, run_id) or ""
            self._entries = stored_entries(connection, run_id)
            self._events = set(connection.scalars(select(events_table.c.digest).where(events_table.c.run_id == run_id)))

    def add_event(self, event: events.StoredEvent) -> None:
        """Store an event, unless it is there already, as it is during replay."""
        name = digest(event.model_dump(mode="json"))
        if name in self._events:
            return
        body = event.model_dump(mode="json", context=CODED)
        row = {"run_id": self.run_id, "position": len(self._events), "digest": name, "body": body}
        with self._writing() as connection:
            connection.execute(insert(events_table), row | {"version": events.VERSION, "at": time.time()})
        self._events.add(name)

    def add_entries(self, start: int, new: Sequence[Entry]) -> None:
        """Store entries from this position on. Replay enters the same ones again, and those are passed over."""
        differing = (
            position
            for position, entry in enumerate(new, start)
            if self._entries.get(position) != entry.model_dump(mode="json")
        )
        if (first := next(differing, None)) is None:
            return
        # From here the replay parts from what was stored, so all that came later is void.
        void = [position for position in self._entries if position >= first]
        with self._writing() as connection:
            drop_entries(connection, self.run_id, void)
            write_entries(connection, self.run_id, dict(enumerate(new[first - start :], first)))
        for position in void:
            del self._entries[position]

    def keep_page(self, page: SourceFile) -> None:
        with self._writing(alone=True) as connection:
            keep_files(connection, [page])

    def add_steps(self, new: Collection[Step]) -> None:
        with self._writing() as connection:
            for step in new:
                self._insert(connection, step)

    def forget(self, key: str) -> None:
        with self._writing() as connection:
            connection.execute(delete(steps).where(steps.c.run_id == self.run_id, steps.c.key == key))
        del self.steps[key]

    def reserve(self, call: dict[str, Any], usd: float | None) -> Reservation | None:
        """Charge a request's upper bound and record it as pending. None if the caps leave no room for it."""
        request, pieces = split_request(call["request"])
        with self._writing() as connection:
            charge = {"budget": self.budget_id, "usd": usd or 0, "count": int(call["role"] != SEARCH)}
            if not connection.execute(_RESERVE, charge).rowcount:
                return None
            keep_pieces(connection, self._case_id, {name: pieces[name] for name in pieces.keys() - self._pieces})
            row = call | {"run_id": self.run_id, "state": "pending", "cost_usd": usd, "started_at": time.time()}
            reservation = Reservation(connection.execute(_BEGIN, row | {"request": request}).scalar_one(), usd)
        self._pieces.update(pieces)
        return reservation

    def settle(self, reservation: Reservation, ending: Ending, step: Step | None = None) -> None:
        """Store a request's ending, its true cost and its value in one transaction, so that a crash splits none."""
        columns = asdict(ending)
        correction = max(columns.pop("charge_usd") or 0, ending.cost_usd or 0) - (reservation.usd or 0)
        with self._writing() as connection:
            connection.execute(_FINISH, columns | {"row": reservation.row, "finished_at": time.time()})
            if correction:
                connection.execute(_CORRECT, {"budget": self.budget_id, "usd": correction})
            if step:
                self._insert(connection, step)

    def balance(self) -> Balance:
        with self.store.reading() as connection:
            row = connection.execute(select(budgets).where(budgets.c.id == self.budget_id)).one()
        return Balance(row.max_usd, row.max_calls, row.spent_usd, row.calls, row.cancelled)

    def awaits_settlement(self, within: float) -> bool:
        """Say whether a request that began in the last `within` seconds still holds a reservation on this budget."""
        playing = select(runs.c.id).where(runs.c.study == self.budget_id, runs.c.status == "running")
        held = select(calls.c.id).where(calls.c.run_id.in_(playing), calls.c.state == "pending")
        with self.store.reading() as connection:
            return connection.scalar(held.where(calls.c.started_at > time.time() - within).limit(1)) is not None

    def keep(self, outcome: Outcome) -> None:
        """Store what the user gets if the run stops here."""
        with self._writing() as connection:
            connection.execute(
                self._this_run.values(outcome=outcome.model_dump(mode="json", context=CODED), **self._lap())
            )

    def complete(self, outcome: Outcome, case: Case) -> None:
        """Store the outcome, and go on from this state of the case, in one transaction."""
        ending = {"status": "complete", "stop_reason": None, "outcome": outcome.model_dump(mode="json", context=CODED)}
        with self._writing() as connection:
            connection.execute(self._this_run.values(**ending, **self._lap()))
            left_over = [position for position in self._entries if position >= len(case.own_entries)]
            drop_entries(connection, self.run_id, left_over)
            finish(connection, self.run_id, adds=case.adds_evidence)

    def stop(self, reason: str) -> None:
        with self._writing() as connection:
            unfinished = self._this_run.where(runs.c.status != "complete")
            connection.execute(unfinished.values(status="stopped", stop_reason=reason, **self._lap()))

    def _lap(self) -> dict[str, Any]:
        """Return the update that adds the time since the last one to the run's seconds."""
        since, self._timed_to = self._timed_to, time.monotonic()
        return {"seconds": runs.c.seconds + (self._timed_to - since)}

    @contextmanager
    def _writing(self, *, alone: bool = False) -> Iterator[Connection]:
        with self.store.writing(alone=alone) as connection:
            if connection.scalar(_EPOCH, {"run": self.run_id}) != self._epoch:
                raise Superseded(f"Run {self.run_id} was deleted, or taken over by another process.")
            yield connection

    def _insert(self, connection: Connection, step: Step) -> None:
        connection.execute(_STEP, {"run_id": self.run_id, **vars(step)})
        self.steps[step.key] = step


def stored_steps(store: Store, run_id: str) -> list[Step]:
    with store.reading() as connection:
        rows = connection.execute(select(steps).where(steps.c.run_id == run_id))
        return [Step(row.key, row.role, row.digest, row.value, row.failed) for row in rows]
