"""The rows of a run's case. What they mean is in `rebut.case`."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, insert, select

from rebut.record.store import Store
from rebut.record.tables import cases

Body = dict[str, Any]


def read(store: Store, run_id: str) -> list[Body]:
    with store.reading() as connection:
        return list(connection.scalars(select(cases.c.body).where(cases.c.run_id == run_id).order_by(cases.c.position)))


def append(connection: Connection, run_id: str, start: int, bodies: Sequence[Body]) -> None:
    rows = [{"run_id": run_id, "position": position, "body": body} for position, body in enumerate(bodies, start)]
    connection.execute(insert(cases), rows)
