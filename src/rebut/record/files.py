"""Source text in the store. It is named by a hash of its file, so that it is extracted and kept once."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import Connection, delete, func, insert, select

from rebut.case.entries import Added
from rebut.readers.document import Document
from rebut.record.databases import in_batches, insert_new
from rebut.record.documents import SourceFile
from rebut.record.results import FileRead
from rebut.record.store import Store
from rebut.record.tables import documents, entries, originals


def stored_documents(store: Store, file_digest: str) -> list[Document]:
    """Return the text extracted from a file with this content, or nothing if no run has read it."""
    query = select(documents).where(documents.c.file_digest == file_digest).order_by(documents.c.position)
    with store.reading() as connection:
        return [Document.restore(row.text, row.corpus_id, row.marks, row.layout) for row in connection.execute(query)]


def has_original(store: Store, file_digest: str) -> bool:
    with store.reading() as connection:
        return bool(connection.scalar(select(func.count()).where(originals.c.file_digest == file_digest)))


def original(store: Store, file_digest: str) -> bytes | None:
    """Return the PDF or the Word draft itself, if it was kept."""
    with store.reading() as connection:
        data: bytes | None = connection.scalar(select(originals.c.data).where(originals.c.file_digest == file_digest))
    return data


def load_files(store: Store, added: Collection[Added]) -> list[SourceFile]:
    """Return these versions of files with their text. One that was erased has no documents."""
    with store.reading() as connection:
        return files_in(connection, added)


def files_in(connection: Connection, added: Collection[Added]) -> list[SourceFile]:
    found: defaultdict[str, list[Document]] = defaultdict(list)
    for batch in in_batches(file.digest for file in added):
        query = select(documents).where(documents.c.file_digest.in_(batch)).order_by(documents.c.position)
        for row in connection.execute(query):
            found[row.file_digest].append(Document.restore(row.text, row.corpus_id, row.marks, row.layout))
    return [
        SourceFile(file.name, file.digest, [] if file.erased else found[file.digest], file.path, origin=file.origin)
        for file in added
    ]


def describe_files(connection: Connection, added: Collection[Added]) -> list[FileRead]:
    """List these files with their titles and dates, without reading their text."""
    counts: dict[str, int] = {}
    headings: dict[str, dict[str, str]] = {}
    title, date = (documents.c.layout[key].as_string() for key in ("title", "date"))
    for batch in in_batches(file.digest for file in added):
        wanted = documents.c.file_digest.in_(batch)
        counting = select(documents.c.file_digest, func.count()).where(wanted).group_by(documents.c.file_digest)
        counts.update((row[0], row[1]) for row in connection.execute(counting))
        single = wanted & (documents.c.position == 0) & documents.c.corpus_id.is_(None)
        for digest, its_title, its_date in connection.execute(
            select(documents.c.file_digest, title, date).where(single)
        ):
            headings[digest] = {"title": its_title or "", "date": its_date or ""}
    return [
        FileRead(
            source=file.name, documents=counts.get(file.digest, 0), path=file.path, **headings.get(file.digest, {})
        )
        for file in added
    ]


def keep_files(connection: Connection, files: Iterable[SourceFile]) -> None:
    """Store the text of the files that the store does not have yet."""
    for file in files:
        if file.original:
            insert_new(connection, originals, [{"file_digest": file.digest, "data": file.original}])
        known = select(documents.c.position).where(documents.c.file_digest == file.digest).limit(1)
        if not file.documents or connection.scalar(known) is not None:
            continue
        rows = [
            {
                "file_digest": file.digest,
                "position": position,
                "corpus_id": document.id,
                "text": document.text,
                "marks": document.marks,
                "layout": document.layout(),
            }
            for position, document in enumerate(file.documents)
        ]
        connection.execute(insert(documents), rows)


def drop_unused_files(connection: Connection) -> list[str]:
    """Delete the text of the files that no case holds, and return their digests."""
    held = select(entries.c.file_digest).where(entries.c.file_digest.is_not(None))
    unused = connection.scalars(select(documents.c.file_digest).where(documents.c.file_digest.not_in(held)).distinct())
    digests = list(unused)
    for table in (documents, originals):
        connection.execute(delete(table).where(table.c.file_digest.not_in(held)))
    return digests
