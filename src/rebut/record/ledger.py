"""The rows of the belief ledgers that namespaces keep, and of their cached embeddings."""

import time
from collections.abc import Mapping, Sequence

from sqlalchemy import func, insert, select

from rebut.case.ledger import Entry
from rebut.record.store import Store
from rebut.record.tables import ledger, vectors

_BATCH = 500  # Values in one query.


def read(store: Store, namespace: str, start: int = 0) -> list[Entry]:
    query = select(ledger.c.body).where(ledger.c.namespace == namespace, ledger.c.position >= start)
    with store.reading() as connection:
        return [Entry.model_validate(body) for body in connection.scalars(query.order_by(ledger.c.position))]


def append(store: Store, namespace: str, entries: Sequence[Entry]) -> None:
    mine = ledger.c.namespace == namespace
    with store.writing() as connection:
        position = connection.scalar(select(func.coalesce(func.max(ledger.c.position) + 1, 0)).where(mine)) or 0
        for entry in entries:
            if connection.scalar(select(ledger.c.position).where(mine, ledger.c.digest == entry.digest)) is None:
                row = {"namespace": namespace, "position": position, "digest": entry.digest, "at": time.time()}
                connection.execute(insert(ledger), row | {"body": entry.model_dump(mode="json")})
                position += 1


def stored_vectors(store: Store, digests: Sequence[str]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    with store.reading() as connection:
        for start in range(0, len(digests), _BATCH):
            rows = connection.execute(select(vectors).where(vectors.c.digest.in_(digests[start : start + _BATCH])))
            found |= {row.digest: row.data for row in rows}
    return found


def store_vectors(store: Store, new: Mapping[str, bytes]) -> None:
    with store.writing() as connection:
        for name, data in new.items():
            if connection.scalar(select(vectors.c.digest).where(vectors.c.digest == name)) is None:
                connection.execute(insert(vectors), {"digest": name, "data": data})
