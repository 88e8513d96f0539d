"""Source text in the store. Runs pin files by content hash, so each file's text is extracted and kept once."""

from collections.abc import Collection

from sqlalchemy import Connection, case, delete, func, insert, select, update

from rebut.record.documents import WEB, Document, SourceFile, source_name
from rebut.record.results import FileRead
from rebut.record.store import Store
from rebut.record.tables import documents, originals, pins


def stored_documents(store: Store, file_digest: str) -> list[Document]:
    """The text extracted from a file with this content; empty if no run has read it."""
    query = select(documents).where(documents.c.file_digest == file_digest).order_by(documents.c.position)
    with store.reading() as connection:
        return [Document.restore(row.text, row.corpus_id, row.marks, row.layout) for row in connection.execute(query)]


def has_original(store: Store, file_digest: str) -> bool:
    with store.reading() as connection:
        return bool(connection.scalar(select(func.count()).where(originals.c.file_digest == file_digest)))


def original(store: Store, file_digest: str) -> bytes | None:
    """The PDF itself, if it was kept."""
    with store.reading() as connection:
        data: bytes | None = connection.scalar(select(originals.c.data).where(originals.c.file_digest == file_digest))
    return data


def pinned_files(store: Store, run_id: str) -> list[SourceFile]:
    with store.reading() as connection:
        rows = connection.execute(select(pins).where(pins.c.run_id == run_id).order_by(pins.c.position)).all()
    return [
        SourceFile(row.name, row.file_digest, stored_documents(store, row.file_digest), row.path or "") for row in rows
    ]


def source_names(store: Store, run_id: str) -> set[str]:
    """The names that `by_source` would give, without reading any text."""
    joined = pins.join(documents, documents.c.file_digest == pins.c.file_digest)
    query = select(pins.c.name, documents.c.corpus_id).select_from(joined).where(pins.c.run_id == run_id)
    names: set[str] = set()
    with store.reading() as connection:
        for file, corpus_id in connection.execute(query.order_by(pins.c.position, documents.c.position)):
            names.add(source_name(file, corpus_id, names))
    return names


def pinned_digests(store: Store, run_id: str) -> list[str]:
    """Those of the files that the run was given, which name its index."""
    with store.reading() as connection:
        return list(
            connection.scalars(
                select(pins.c.file_digest)
                .where(pins.c.run_id == run_id, ~pins.c.file_digest.endswith(WEB))
                .order_by(pins.c.position)
            )
        )


def pinned_together(store: Store, file_digests: list[str]) -> bool:
    """Whether some run has just these files, and so still uses their index."""
    with store.reading() as connection:
        candidates = set(connection.scalars(select(pins.c.run_id).where(pins.c.file_digest.in_(file_digests[:1]))))
    return any(set(pinned_digests(store, run_id)) == set(file_digests) for run_id in candidates)


def files_read(connection: Connection, run_id: str) -> list[FileRead]:
    parts = documents.alias()
    count = select(func.count()).where(parts.c.file_digest == pins.c.file_digest).scalar_subquery()
    only = (
        (documents.c.file_digest == pins.c.file_digest) & (documents.c.position == 0) & documents.c.corpus_id.is_(None)
    )
    heading = [documents.c.layout[key].as_string() for key in ("title", "date")]
    query = select(pins.c.name, count, pins.c.path, *heading).outerjoin(documents, only).where(pins.c.run_id == run_id)
    # Pages are pinned as they arrive, so they are listed by name.
    query = query.order_by(case((pins.c.file_digest.endswith(WEB), pins.c.name), else_=""), pins.c.position)
    return [
        FileRead(source=name, documents=size, path=path or "", title=title or "", date=date or "")
        for name, size, path, title, date in connection.execute(query)
    ]


def files_unseen(connection: Connection, run_id: str) -> list[str]:
    query = select(pins.c.name).where(pins.c.run_id == run_id, pins.c.shown.is_(False))
    return list(connection.scalars(query.order_by(pins.c.position)))


def mark_shown(store: Store, run_ids: Collection[str], file_digests: Collection[str]) -> None:
    with store.writing() as connection:
        theirs = pins.c.run_id.in_(run_ids) & pins.c.file_digest.in_(file_digests)
        connection.execute(update(pins).where(theirs).values(shown=True))


def pin(connection: Connection, run_id: str, files: list[SourceFile], parent: str | None = None) -> None:
    """What the parent's models were shown counts for this run too, since it carries their work on."""
    earlier = connection.execute(select(pins.c.file_digest, pins.c.shown).where(pins.c.run_id == parent))
    shown = {row.file_digest: row.shown for row in earlier}
    first = connection.scalar(select(func.count()).where(pins.c.run_id == run_id)) or 0
    for position, file in enumerate(files, first):
        known = select(documents.c.position).where(documents.c.file_digest == file.digest).limit(1)
        if connection.scalar(known) is None:
            rows = [
                {
                    "file_digest": file.digest,
                    "position": n,
                    "corpus_id": each.id,
                    "text": each.text,
                    "marks": each.marks,
                    "layout": each.layout(),
                }
                for n, each in enumerate(file.documents)
            ]
            connection.execute(insert(documents), rows)
            if file.original:
                connection.execute(insert(originals), {"file_digest": file.digest, "data": file.original})
        seen = None if file.digest.endswith(WEB) else shown.get(file.digest, False)
        pinned = {"name": file.name, "file_digest": file.digest, "path": file.path, "shown": seen}
        connection.execute(insert(pins), {"run_id": run_id, "position": position, **pinned})


def drop_unpinned(connection: Connection) -> None:
    for table in (documents, originals):
        connection.execute(delete(table).where(table.c.file_digest.not_in(select(pins.c.file_digest))))
