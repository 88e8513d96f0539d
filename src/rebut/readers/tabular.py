"""CSV tables and JSON Lines corpora."""

import json
import re
from collections.abc import Iterator
from typing import Any

from rebut.readers.chats import read_chat
from rebut.readers.content import Content, Unreadable, check_cells, compose
from rebut.readers.delimited import csv_rows
from rebut.readers.document import Document
from rebut.readers.plain import decode, read_code
from rebut.readers.rows import Row
from rebut.readers.tables.grids import arrange
from rebut.readers.text import storable
from rebut.readers.values import iso_date


def read_csv(data: bytes) -> list[Document]:
    rows: list[Row] = []
    count = 0
    for line, cells in csv_rows(decode(data)):
        if any(cells) or (rows and any(rows[-1].cells)):
            check_cells(count := count + len(cells))
            rows.append(Row([*cells], f"line {line}", number=line))
    return [compose(Content(arrange(rows, is_one_table=False, is_csv=True)))]


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that hold anything, one at a time, so that a caller can stop at its limit."""
    number, position = 1, 0
    for match in re.finditer(r"\S.*", text):
        number, position = number + text.count("\n", position, match.start()), match.start()
        yield number, match[0].rstrip()


def json_rows(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each line's number and object, with keys in lower case."""
    for number, line in numbered_lines(text):
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise Unreadable(f"line {number} is not valid JSON; JSON Lines has one whole object a line") from error
        if not isinstance(row, dict):
            raise Unreadable(f"line {number} is not a JSON object")
        yield number, {key.strip().lower(): value for key, value in row.items()}


def read_corpus(data: bytes) -> list[Document]:
    documents = []
    lines: dict[str, int] = {}
    saved = decode(data)
    is_corpus = any("text" in row and row.keys() & {"_id", "id", "title"} for _, row in json_rows(saved))
    if not is_corpus and (chat := read_chat([json.loads(line) for _, line in numbered_lines(saved)])):
        return chat
    if not any("text" in row for _, row in json_rows(saved)):
        return read_code(data)  # A log or other data, and no corpus.
    for number, row in json_rows(saved):
        if "text" not in row or not isinstance(row["text"] or "", str):
            raise Unreadable(f"line {number} has no `text`; a corpus has `_id`, `title` and `text` on each line")
        given = row.get("_id", row.get("id"))
        name = f"line {number}" if given in (None, "") else storable(str(given))
        if lines.setdefault(name, number) != number:
            raise Unreadable(f"lines {lines[name]} and {number} have the same id, {name}")
        text = "\n\n".join(str(part) for part in (row.get("title"), row["text"]) if part)
        title, date = storable(str(row.get("title") or "")), iso_date(str(row.get("date")))
        documents.append(Document(storable(text), name, [(0, f"line {number}")], title, date))
    return documents
