"""The keyword ranker: BM25 in SQLite's FTS5, for a stored index and for a few texts in memory alike."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Sequence
from contextlib import closing

from rebut.text import UNSPACED, words

CREATE_TABLE = "CREATE VIRTUAL TABLE words USING fts5(text, tokenize='porter unicode61 remove_diacritics 2')"
INSERT = "INSERT INTO words (rowid, text) VALUES (?, ?)"

_MAX_QUERY_WORDS = 64
_HANGUL = "\uac00-\ud7a3"
_SOUTH_EAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer.
_JOINED = re.compile(f"[{_HANGUL}]+|[{_SOUTH_EAST_ASIAN}]+")
_NEEDS_SPLITTING = re.compile(f"[{UNSPACED}{_HANGUL}{_SOUTH_EAST_ASIAN}]")
_STOP_WORDS = frozenset(
    words(
        "a an and are as at be by do does for from has have how if in is it its not of on or our should than that the "
        "their this to was we were what when which who why will with would "
        "das dem den der des die ein eine einen im ist mit nicht oder sind soll sollen sollte sollten und von wir zu"
    )
)


def search_terms(query: str) -> list[str]:
    return [word for word in dict.fromkeys(words(query)) if word not in _STOP_WORDS][:_MAX_QUERY_WORDS]


def is_stop_word(word: str) -> bool:
    return word in _STOP_WORDS


def indexed(text: str) -> str:
    """Prepare text for the index. Korean joins particles to its words, so it is split like scripts without spaces."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if text.isascii() or not _NEEDS_SPLITTING.search(text):
        return text
    return " ".join(words(_JOINED.sub(lambda run: f" {_pieces(run[0])} ", text)))


def _pieces(run: str) -> str:
    """Split a run of letters into its first, which in Korean may be a whole noun, and each pair."""
    letters = "".join(filter(str.isalnum, run))
    return " ".join([letters[:1], *(letters[index : index + 2] for index in range(len(letters) - 1))])


def matches(
    database: sqlite3.Connection, query: str, limit: int, among: Sequence[int] | None = None
) -> list[tuple[int, float]]:
    """Find rows of `words` with their ranks, best first. Every word is quoted, so nothing in a query is FTS5 syntax."""
    if not (terms := search_terms(indexed(query))):
        return []
    # The stemmer knows only English. A prefix also finds the inflections and compounds of other languages.
    stems = [term for term in terms if len(term) > 5 or not (term.isascii() or _JOINED.match(term))]
    prefixes = [f'"{term[:-2] if len(term) > 7 else term}"*' for term in stems]
    match = " OR ".join([f'"{term}"' for term in terms] + prefixes)
    # The plus sign keeps SQLite from running the whole match once for each listed row.
    held = "(:among IS NULL OR +rowid IN (SELECT value FROM json_each(:among)))"
    best = f"SELECT rowid, rank FROM words WHERE words MATCH :match AND {held} ORDER BY rank, rowid LIMIT :limit"
    listed = None if among is None else json.dumps(among)
    return database.execute(best, {"match": match, "among": listed, "limit": limit}).fetchall()


def ranked(texts: Sequence[str], query: str) -> list[int]:
    """Return the positions of the texts, best first. Those that share no word with the query come last."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(CREATE_TABLE)
        database.executemany(INSERT, enumerate(map(indexed, texts)))
        found = [row for row, _ in matches(database, query, len(texts))]
    return list(dict.fromkeys([*found, *range(len(texts))]))
