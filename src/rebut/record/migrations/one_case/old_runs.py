"""Reading runs as revision 0004 stored them. Each had its own copy of all that it took over from its parent."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Table, select

Json = dict[str, Any]

_STUDIES = ("tournament", "compare")
WEB = "-web"  # Ends the digest of a web page.


@dataclass
class OldRun:
    id: str
    format: str
    status: str  # It is "deleted" for one that is known only from the copies in later runs.
    created_at: float
    parent: str | None
    spec: Json
    outcome: Json
    study: str | None = None
    pins: list[Json] = field(default_factory=list)  # Its files and web pages.
    entries: list[Json] = field(default_factory=list)  # Its copy of the case. The first release stored none.
    events: list[Json] = field(default_factory=list)  # Whole rows.
    steps: dict[str, Json] = field(default_factory=dict)  # Whole rows, by key.
    deleted_parent: str | None = None  # The run that it followed, if that was deleted and left it its calls.

    @property
    def inheritance(self) -> Json | None:
        """Return the case, events and outcome that it was handed."""
        return self.steps["inheritance"]["value"] if "inheritance" in self.steps else None


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def families(connection: Connection, tables: Mapping[str, Table]) -> Iterator[tuple[str, list[OldRun]]]:
    """Yield the id of each family's first run, which may have been deleted, and its runs, each after its parent.

    The debate of a split panel belongs with that panel. A part of a study is a family of its own.
    """
    runs = tables["runs"]
    query = select(runs.c.id, runs.c.format, runs.c.parent, runs.c.study).order_by(runs.c.created_at)
    rows = connection.execute(query).all()
    studies = {row.id for row in rows if row.format in _STUDIES}
    origin_of = {row.id: row.parent or (None if row.study in studies else row.study) for row in rows}

    members: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for row in rows:
        first, depth = row.id, 0
        while origin := origin_of.get(first):
            first, depth = origin, depth + 1
        members[first].append((depth, row.id))
    for first, family in members.items():
        family.sort(key=lambda member: member[0])
        yield first, [_read_run(connection, tables, run_id) for _, run_id in family]


def _read_run(connection: Connection, tables: Mapping[str, Table], run_id: str) -> OldRun:
    def rows_of(name: str, order: str) -> list[Json]:
        table = tables[name]
        query = select(table).where(table.c.run_id == run_id).order_by(table.c[order])
        return [dict(row) for row in connection.execute(query).mappings()]

    runs = tables["runs"]
    row = connection.execute(select(runs).where(runs.c.id == run_id)).one()
    inherited_calls = [call["body"] for call in rows_of("inherited_calls", "id")]
    last_call: Json = max(inherited_calls, key=lambda call: call["started_at"], default={})
    return OldRun(
        id=row.id,
        format=row.format,
        status=row.status,
        created_at=row.created_at,
        parent=row.parent,
        spec=row.spec,
        outcome=row.outcome,
        study=row.study,
        pins=rows_of("pins", "position"),
        entries=[entry["body"] for entry in rows_of("old_cases", "position")],
        events=rows_of("events", "position"),
        steps={step["key"]: step for step in rows_of("steps", "key")},
        deleted_parent=last_call.get("inherited_from"),
    )
