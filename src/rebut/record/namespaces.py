"""The rows of the belief ledgers that namespaces keep, and of their cached embeddings."""

import time
from collections.abc import Mapping, Sequence

from sqlalchemy import func, insert, select

from rebut.case.ledger import Entry
from rebut.record.databases import in_batches, insert_new
from rebut.record.store import Store
from rebut.record.tables import ledger, vectors


def read(store: Store, namespace: str, start: int = 0) -> list[Entry]:
    query = select(ledger.c.body).where(ledger.c.namespace == namespace, ledger.c.position >= start)
    with store.reading() as connection:
        return [Entry.model_validate(body) for body in connection.scalars(query.order_by(ledger.c.position))]


def append(store: Store, namespace: str, entries: Sequence[Entry]) -> None:
    """Add the entries that the namespace does not have yet."""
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
        for batch in in_batches(digests):
            rows = connection.execute(select(vectors).where(vectors.c.digest.in_(batch)))
            found |= {row.digest: row.data for row in rows}
    return found


def store_vectors(store: Store, new: Mapping[str, bytes]) -> None:
    with store.writing() as connection:
        insert_new(connection, vectors, [{"digest": name, "data": data} for name, data in new.items()])
