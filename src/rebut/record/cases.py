"""The rows that hold a case's entries. Each is stored once, with the run that added it."""

import math
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from rebut.case.case import Case, Commit
from rebut.case.entries import ENTRIES, Added, Entry
from rebut.record.databases import in_batches
from rebut.record.history import History
from rebut.record.store import Store
from rebut.record.tables import entries


def read_case(store: Store, history: History, run_id: str) -> Case:
    """Return the case as a run left it."""
    with store.reading() as connection:
        return case_in(connection, history, run_id)


def case_in(connection: Connection, history: History, run_id: str) -> Case:
    line = history.line(run_id)
    lengths = {state.base: state.base_length for state in line if state.base_length is not None}
    bodies: dict[str, list[Any]] = {state.run_id: [] for state in line}
    for batch in in_batches(bodies):
        query = select(entries).where(entries.c.run_id.in_(batch))
        for row in connection.execute(query.order_by(entries.c.position)):
            if row.position < lengths.get(row.run_id, math.inf):
                bodies[row.run_id].append(row.body)
    commits = [Commit(state.inquiry, ENTRIES.validate_python(bodies[state.run_id])) for state in line]
    if history.erased:  # Every state knows of these, even one from before they were added.
        commits.insert(0, Commit("", ENTRIES.validate_python(history.erased)))
    return Case(commits)


def stored_entries(connection: Connection, run_id: str) -> dict[int, Any]:
    """Return the JSON of a run's own entries, by position."""
    rows = connection.execute(select(entries.c.position, entries.c.body).where(entries.c.run_id == run_id))
    return {row.position: row.body for row in rows}


def write_entries(connection: Connection, run_id: str, new: Mapping[int, Entry]) -> None:
    """Store entries at positions that are free."""
    rows = [
        {
            "run_id": run_id,
            "position": position,
            "body": entry.model_dump(mode="json"),
            "file_digest": entry.digest if isinstance(entry, Added) and not entry.erased else None,
        }
        for position, entry in new.items()
    ]
    if rows:
        connection.execute(insert(entries), rows)


def drop_entries(connection: Connection, run_id: str, positions: Collection[int]) -> None:
    if positions:
        connection.execute(delete(entries).where(entries.c.run_id == run_id, entries.c.position.in_(positions)))
