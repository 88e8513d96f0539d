"""The history of a case: a tree of states, one for each run, of which one is the latest."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from sqlalchemy import Connection, insert, select, update

from rebut.record.coverage import Shown, combined
from rebut.record.databases import insert_new
from rebut.record.store import Store
from rebut.record.tables import cases, states

# How a run came about. "new" begins a case, and "from" begins another inquiry in it.
Link = Literal["new", "from", "reopen", "strike", "rejudge", "ask", "contest"]
ASIDES: tuple[Link, ...] = ("ask", "contest")  # They are about another run, and add nothing to the case.


@dataclass(frozen=True)
class State:
    """A row of the `states` table, which explains the fields."""

    run_id: str
    case_id: str
    inquiry: str = ""
    link: Link = "new"
    base: str | None = None
    base_length: int | None = None
    forks: str | None = None
    given: int = 0
    adds: bool = False
    what_if: bool = False
    shown: Shown = field(default_factory=dict)
    created_at: float = field(default_factory=time.time)


@dataclass(frozen=True)
class History:
    id: str
    latest: str | None
    states: dict[str, State]  # By run, oldest first.
    erased: Sequence[dict[str, Any]] = ()

    def line(self, run_id: str | None) -> list[State]:
        """Return the states that lead to this run's, from the first to its own."""
        line = []
        while run_id is not None and run_id in self.states:
            line.append(self.states[run_id])
            run_id = line[-1].base
        return line[::-1]

    def left_out(self, run_id: str | None, forks: str | None = None) -> list[State]:
        """Return the states whose evidence the latest has and this run's lacks. A fork stands in for its original."""
        included = {forks, *(state.run_id for state in self.line(run_id))}
        return [state for state in self.line(self.latest) if state.adds and state.run_id not in included]

    def is_on_main_line(self, run_id: str) -> bool:
        return any(state.run_id == run_id for state in self.line(self.latest))


def history_in(connection: Connection, case_id: str, *, lock: bool = False) -> History:
    """Read a case's history. With `lock`, nobody else can move its latest state until the transaction ends."""
    head = select(cases.c.latest, cases.c.erased).where(cases.c.id == case_id)
    latest, erased = connection.execute(head.with_for_update() if lock else head).first() or (None, None)
    rows = connection.execute(select(states).where(states.c.case_id == case_id).order_by(states.c.created_at))
    return History(case_id, latest, {row.run_id: State(*row) for row in rows}, erased or ())


def history_of(store: Store, case_id: str) -> History:
    with store.reading() as connection:
        return history_in(connection, case_id)


def find_case(store: Store, prefix: str) -> str | None:
    """Return the id of the only case whose id starts so."""
    starting = select(cases.c.id).where(cases.c.id.startswith(prefix, autoescape=True)).limit(2)
    with store.reading() as connection:
        found: Sequence[str] = connection.scalars(starting).all()
    return found[0] if len(found) == 1 else None


def case_id_of(connection: Connection, run_id: str) -> str | None:
    """Return the id of a run's case. A deleted run has one for as long as it is a gap in that case's history."""
    case_id: str | None = connection.scalar(select(states.c.case_id).where(states.c.run_id == run_id))
    return case_id


def add_state(connection: Connection, state: State) -> None:
    insert_new(connection, cases, [{"id": state.case_id}])
    connection.execute(insert(states), asdict(state))


def finish(connection: Connection, run_id: str, *, adds: bool) -> None:
    """Make a finished run's state the latest, unless that would drop what another run has added."""
    history = history_in(connection, case_id_of(connection, run_id) or "", lock=True)
    state = history.states[run_id]
    if state.link in ASIDES:
        return
    is_behind = history.is_on_main_line(run_id)  # A panel finishes after the debate that it went on to.
    what_if = not is_behind and (state.what_if or bool(history.left_out(run_id, state.forks)))
    connection.execute(update(states).where(states.c.run_id == run_id).values(adds=adds, what_if=what_if))
    if not (is_behind or what_if):
        connection.execute(update(cases).where(cases.c.id == history.id).values(latest=run_id))


def make_latest(connection: Connection, history: History, run_id: str | None) -> None:
    """Go on from this run's state. Whatever that leaves off the main line becomes a what-if."""
    kept = {state.run_id for state in history.line(run_id)}
    dropped = {state.run_id for state in history.line(history.latest)} - kept
    connection.execute(update(states).where(states.c.run_id.in_(kept)).values(what_if=False))
    connection.execute(update(states).where(states.c.run_id.in_(dropped)).values(what_if=True))
    connection.execute(update(cases).where(cases.c.id == history.id).values(latest=run_id))


def note_shown(store: Store, run_id: str, shown: Shown) -> None:
    """Record that a run showed these parts of files to a model."""
    with store.writing() as connection:
        own = states.c.run_id == run_id
        earlier = connection.scalar(select(states.c.shown).where(own).with_for_update())
        connection.execute(update(states).where(own).values(shown=combined([earlier or {}, shown])))
