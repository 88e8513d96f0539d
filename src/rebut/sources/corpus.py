"""A run's documents as numbered passages, with a keyword index that is cached by content."""

import hashlib
import json
import re
import shutil
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel

from rebut.errors import StoreError
from rebut.record.blocks import Evidence
from rebut.record.documents import Document, SourceFile, by_source
from rebut.record.store import home
from rebut.sources.passages import Span, passages
from rebut.text import UNSPACED, digest, words

_INDEX_VERSION = 1  # Raise it when passages are cut or indexed differently.
_MAX_QUERY_WORDS = 64
_HAS_UNSPACED = re.compile(f"[{UNSPACED}]")
_STOP_WORDS = frozenset(
    words(
        "a an and are as at be by do does for from has have how if in is it its not of on or our should than that the "
        "their this to was we were what when which who why will with would "
        "das dem den der des die ein eine einen im ist mit nicht oder sind soll sollen sollte sollten und von wir zu"
    )
)


class Passage(BaseModel):
    number: int
    source: str
    sentences: list[Evidence]

    @property
    def text(self) -> str:
        return " ".join(sentence.quote for sentence in self.sentences)


def make_passage(number: int, source: str, document: Document, spans: list[Span]) -> Passage:
    sentences = [
        Evidence(
            id=f"S{number}.{n}",
            source=source,
            quote=document.text[start:end],
            location=document.locate(start, end),
            start=start,
            end=end,
        )
        for n, (start, end) in enumerate(spans, 1)
    ]
    return Passage(number=number, source=source, sentences=sentences)


def search_terms(query: str) -> list[str]:
    return [word for word in dict.fromkeys(words(query)) if word not in _STOP_WORDS][:_MAX_QUERY_WORDS]


def cache_folder(file_digests: list[str]) -> Path:
    return home() / "cache" / digest(_INDEX_VERSION, file_digests)[:32]


def drop_cache(file_digests: list[str]) -> None:
    shutil.rmtree(cache_folder(file_digests), ignore_errors=True)


class Corpus:
    """Passages are numbered from 1. One that repeats an earlier passage word for word is left out."""

    def __init__(self, files: list[SourceFile]) -> None:
        self.documents = by_source(files)
        self.cache = cache_folder([file.digest for file in files])
        self._sources = list(self.documents.items())
        self._index = self.cache / "keywords.db"
        try:
            self.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.cache / "lock"):
                if not self._index.exists():
                    self._build()
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"Cannot write the search index in {self.cache}: {error}. Free some space.") from error
        self.size: int = self._query("SELECT count(*) FROM passages")[0][0]

    def passages(self, numbers: list[int]) -> list[Passage]:
        rows = self._query(
            "SELECT * FROM passages WHERE number IN (SELECT value FROM json_each(?))", json.dumps(numbers)
        )
        found = {row[0]: self._passage(*row) for row in rows}
        return [found[number] for number in numbers]

    def keyword_search(self, query: str, limit: int) -> list[int]:
        """Passage numbers, best first. Every word is quoted, so nothing in a query is FTS5 syntax."""
        terms = search_terms(query)
        if not terms:
            return []
        # The stemmer knows only English. A prefix also finds the inflections and compounds of other languages.
        prefixes = [
            f'"{term[:-2] if len(term) > 7 else term}"*' for term in terms if len(term) > 5 or not term.isascii()
        ]
        match = " OR ".join([f'"{term}"' for term in terms] + prefixes)
        rows = self._query("SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank, rowid LIMIT ?", match, limit)
        return [number for (number,) in rows]

    def _passage(self, number: int, position: int, spans: str) -> Passage:
        source, document = self._sources[position]
        return make_passage(number, source, document, json.loads(spans))

    def _query(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        try:
            with closing(sqlite3.connect(self._index)) as database:
                return database.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise StoreError(f"The search index is damaged ({error}). Delete {self.cache} to rebuild it.") from error

    def _build(self) -> None:
        draft = self._index.with_suffix(".draft")
        draft.unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as database:
            database.executescript(
                """
                PRAGMA journal_mode = OFF;
                CREATE TABLE passages (number INTEGER PRIMARY KEY, document INTEGER, spans TEXT);
                CREATE VIRTUAL TABLE words
                    USING fts5(text, content='', tokenize='porter unicode61 remove_diacritics 2');
                """
            )
            for number, (document, spans, text) in enumerate(self._distinct_passages(), 1):
                database.execute("INSERT INTO passages VALUES (?, ?, ?)", (number, document, json.dumps(spans)))
                database.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (number, text))
            database.commit()
        draft.replace(self._index)

    def _distinct_passages(self) -> Iterator[tuple[int, list[Span], str]]:
        seen: set[bytes] = set()
        for position, document in enumerate(self.documents.values()):
            for spans in passages(document):
                text = unicodedata.normalize("NFKC", document.text[spans[0][0] : spans[-1][1]]).casefold()
                fingerprint = hashlib.blake2b(" ".join(text.split()).encode(), digest_size=12).digest()
                if fingerprint not in seen:
                    seen.add(fingerprint)
                    yield position, spans, " ".join(words(text)) if _HAS_UNSPACED.search(text) else text
