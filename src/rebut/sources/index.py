"""The search index of a set of files, kept in the cache under their content.

A new index starts as a copy of the most similar one, so only files that were added or changed are cut and indexed.
Passages with the same words share one text, which has one entry for keywords and one vector.
An index also holds its files' extracted text, so that the next command need not read them again.
"""

import hashlib
import json
import shutil
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from rebut.errors import StoreError
from rebut.readers.document import Document
from rebut.record.cache import cache_root, create_entry, entries, entry_path, note_run, note_use
from rebut.record.documents import SourceFile
from rebut.record.home import PRIVATE_FILE
from rebut.sources import keywords
from rebut.sources.passages import passages
from rebut.text import digest

_VERSION = 4  # Raise it when passages are cut or indexed differently.
_FILE_NAME = f"index-{_VERSION}.db"
_RECENT = 50  # How many of the latest indexes are searched for extracted text, and for a start for a new one.
_GOOD_START = 0.9  # An index that has this share of the text ends the search for a better one.
_LISTED = "(SELECT value FROM json_each(?))"
_PLACES = "SELECT text, file, document, first FROM passages"
_SCHEMA = f"""
    CREATE TABLE files (id INTEGER PRIMARY KEY, digest TEXT UNIQUE, size INTEGER);
    CREATE TABLE extracted (file INTEGER PRIMARY KEY, documents TEXT);
    CREATE TABLE texts (id INTEGER PRIMARY KEY, fingerprint BLOB);
    CREATE TABLE passages (
        file INTEGER, document INTEGER, first INTEGER, text INTEGER, spans TEXT, PRIMARY KEY (file, document, first)
    ) WITHOUT ROWID;
    CREATE INDEX passages_by_text ON passages (text);
    CREATE TABLE vectors (model TEXT, text INTEGER, data BLOB, PRIMARY KEY (model, text));
    {keywords.CREATE_TABLE};
"""


class Place(NamedTuple):
    """Where a passage is: in which file's content, in which of its documents, and from which sentence on."""

    digest: str
    document: int
    first: int


def cache_folder(file_digests: Iterable[str]) -> Path:
    return entry_path(digest(_VERSION, sorted(set(file_digests))))


def drop_indexes_holding(file_digests: Collection[str]) -> None:
    """Delete each cached index that has text from any of these files. One that cannot be read might, so it goes too."""
    if not file_digests:
        return
    for folder in entries():
        try:
            with closing(_read_only(folder / _FILE_NAME)) as database:
                held = {name for (name,) in database.execute("SELECT digest FROM files")}
        except sqlite3.Error:
            held = set(file_digests)
        if not held.isdisjoint(file_digests):
            shutil.rmtree(folder, ignore_errors=True)


class CachedText:
    """The extracted text in the latest indexes. Another process may be deleting any of them."""

    def __init__(self) -> None:
        self._places: dict[str, tuple[Path, int]] = {}
        for path in _latest_indexes():
            with suppress(sqlite3.Error), closing(_read_only(path)) as database:
                for file_digest, file in database.execute("SELECT digest, id FROM files"):
                    self._places.setdefault(file_digest, (path, file))

    def documents(self, file_digest: str) -> list[Document]:
        """Return the text of the file with this digest, or nothing if it is not cached."""
        if file_digest in self._places:
            path, file = self._places[file_digest]
            with suppress(sqlite3.Error), closing(_read_only(path)) as database:
                for (stored,) in database.execute("SELECT documents FROM extracted WHERE file = ?", [file]):
                    return [Document.restore(*document) for document in json.loads(stored)]
        return []


class Index:
    def __init__(self, files: Iterable[SourceFile]) -> None:
        contents = {file.digest: file.documents for file in files}
        self._path = cache_folder(contents) / _FILE_NAME
        try:
            create_entry(self._path.parent)
            with FileLock(self._path.with_name("lock"), mode=PRIVATE_FILE):
                if not self._path.exists():
                    _build(self._path, contents)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(
                f"Cannot write the search index in {self._path.parent}: {error}. Free some space."
            ) from error
        with self._open() as database:
            self.size: int = database.execute("SELECT count(*) FROM texts").fetchone()[0]
            self._files: dict[str, int] = dict(database.execute("SELECT digest, id FROM files"))
        self._digests = {file: name for name, file in self._files.items()}

    def keep_for_run(self) -> None:
        """Tell the cache that a stored run uses this index, so that it does not expire with those of dry runs."""
        note_run(self._path.parent)

    def search(
        self, query: str, limit: int, documents: Iterable[tuple[str, int]] | None = None
    ) -> tuple[dict[int, float], list[tuple[int, Place]]]:
        """Return the ranks of the texts that match best, of which lower is better, and each place at which one stands.

        `documents` holds the search to these pairs of a file's digest and a document's position.
        """
        with self._open() as database:
            among = None
            if documents is not None:
                texts = "SELECT text FROM passages WHERE file = ? AND document = ?"
                among = [
                    text
                    for file, position in documents
                    for (text,) in database.execute(texts, (self._files[file], position))
                ]
            ranks = dict(keywords.matches(database, query, limit, among))
            return ranks, self._places(database.execute(f"{_PLACES} WHERE text IN {_LISTED}", [json.dumps([*ranks])]))

    def places(self) -> list[tuple[int, Place]]:
        """List every passage's place, with the id of its text."""
        with self._open() as database:
            return self._places(database.execute(_PLACES))

    def _places(self, rows: sqlite3.Cursor) -> list[tuple[int, Place]]:
        return [(text, Place(self._digests[file], document, first)) for text, file, document, first in rows]

    def spans(self, places: Iterable[Place]) -> list[list[tuple[int, int]]]:
        query = "SELECT spans FROM passages WHERE file = ? AND document = ? AND first = ?"
        with self._open() as database:
            rows = (database.execute(query, (self._files[place.digest], *place[1:])).fetchone() for place in places)
            return [json.loads(spans) for (spans,) in rows]

    def sentence_spans(self, digest: str, document: int) -> list[tuple[int, int]]:
        """List where each sentence of one document starts and ends."""
        query = "SELECT spans FROM passages WHERE file = ? AND document = ? ORDER BY first"
        with self._open() as database:
            rows = database.execute(query, (self._files[digest], document))
            return [(start, end) for (spans,) in rows for start, end in json.loads(spans)]

    def starts(self, documents: Iterable[tuple[str, int]]) -> list[list[int]]:
        """List the first sentence of each passage, for each pair of a file's digest and a document's position."""
        query = "SELECT first FROM passages WHERE file = ? AND document = ? ORDER BY first"
        with self._open() as database:
            return [
                [first for (first,) in database.execute(query, (self._files[file], position))]
                for file, position in documents
            ]

    def sentence_counts(self) -> dict[tuple[str, int], int]:
        """Count each document's sentences, by its file's digest and its position."""
        query = """
            SELECT digest, document, sum(json_array_length(spans))
            FROM passages JOIN files ON files.id = file GROUP BY file, document
        """
        with self._open() as database:
            return {(file, document): total for file, document, total in database.execute(query)}

    def vectors(self, model: str) -> dict[int, bytes]:
        with self._open() as database:
            return dict(database.execute("SELECT text, data FROM vectors WHERE model = ?", [model]))

    def keep_vectors(self, model: str, vectors: Mapping[int, bytes]) -> None:
        with self._open() as database, database:
            database.executemany(
                "INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", [(model, *item) for item in vectors.items()]
            )

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        note_use(self._path.parent)
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as database:
                yield database
        except sqlite3.Error as error:
            raise StoreError(
                f"The search index cannot be used ({error}). Delete {self._path.parent} to rebuild it."
            ) from error


def _build(path: Path, contents: Mapping[str, list[Document]]) -> None:
    draft = path.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    draft.touch(PRIVATE_FILE)
    with closing(sqlite3.connect(draft)) as database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000;")
        database.execute("PRAGMA secure_delete = ON")  # A later index is a copy of this one, free pages and all.
        if similar := _most_similar(contents):
            with closing(_read_only(similar)) as start:
                start.backup(database)
        else:
            database.executescript(_SCHEMA)
        known = dict(database.execute("SELECT digest, id FROM files"))
        _remove(database, [file for name, file in known.items() if name not in contents])
        _add(database, {name: documents for name, documents in contents.items() if name not in known})
        database.commit()
    draft.replace(path)


def _latest_indexes() -> list[Path]:
    changed: dict[Path, float] = {}
    for path in cache_root().glob(f"*/{_FILE_NAME}"):
        with suppress(OSError):
            changed[path] = path.parent.stat().st_mtime
    return sorted(changed, key=changed.__getitem__, reverse=True)[:_RECENT]


def _most_similar(contents: Mapping[str, list[Document]]) -> Path | None:
    """Find the index that saves the most work. Another process may be deleting any of them."""
    saving: dict[Path, float] = {}
    enough = _GOOD_START * sum(len(document.text) for documents in contents.values() for document in documents)
    for path in _latest_indexes():
        with suppress(sqlite3.Error), closing(_read_only(path)) as database:
            files = database.execute("SELECT digest, size FROM files")
            saving[path] = sum(size if name in contents else -size / 4 for name, size in files)
            if saving[path] >= enough:
                break
    return max((path for path in saving if saving[path] > 0), key=saving.__getitem__, default=None)


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=60)


def _add(database: sqlite3.Connection, contents: Mapping[str, list[Document]]) -> None:
    texts: dict[bytes, int] = dict(database.execute("SELECT fingerprint, id FROM texts"))
    known, unused = len(texts), count(max(texts.values(), default=0) + 1)

    def rows(file: int | None, documents: list[Document]) -> Iterator[tuple[object, ...]]:
        for position, document in enumerate(documents):
            first = 1
            for spans in passages(document):
                text = document.text[spans[0][0] : spans[-1][1]]
                fingerprint = hashlib.blake2b(" ".join(text.casefold().split()).encode(), digest_size=12).digest()
                if fingerprint not in texts:
                    texts[fingerprint] = next(unused)
                    database.execute(keywords.INSERT, (texts[fingerprint], keywords.indexed(text)))
                yield file, position, first, texts[fingerprint], json.dumps(spans)
                first += len(spans)

    for name, documents in contents.items():
        size = sum(len(document.text) for document in documents)
        file = database.execute("INSERT INTO files (digest, size) VALUES (?, ?)", (name, size)).lastrowid
        database.executemany("INSERT INTO passages VALUES (?, ?, ?, ?, ?)", rows(file, documents))
        stored = [[document.text, document.id, document.marks, document.layout()] for document in documents]
        database.execute("INSERT INTO extracted VALUES (?, ?)", (file, json.dumps(stored, ensure_ascii=False)))
    database.executemany("INSERT INTO texts (fingerprint, id) VALUES (?, ?)", islice(texts.items(), known, None))


def _remove(database: sqlite3.Connection, files: list[int]) -> None:
    """Remove files from an index and leave no word of them behind, since deleting their runs would not reach it."""
    if not files:
        return
    database.execute(f"DELETE FROM files WHERE id IN {_LISTED}", [json.dumps(files)])
    database.executescript(
        """
        DELETE FROM extracted WHERE file NOT IN (SELECT id FROM files);
        DELETE FROM passages WHERE file NOT IN (SELECT id FROM files);
        DELETE FROM words WHERE rowid IN (SELECT id FROM texts EXCEPT SELECT text FROM passages);
        DELETE FROM texts WHERE id NOT IN (SELECT text FROM passages);
        DELETE FROM vectors WHERE text NOT IN (SELECT id FROM texts);
        INSERT INTO words (words) VALUES ('optimize');
        """
    )
