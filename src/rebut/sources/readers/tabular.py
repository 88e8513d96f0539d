"""CSV tables and JSON Lines corpora."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from rebut.record.documents import Document
from rebut.sources.readers import content
from rebut.sources.readers.grids import arrange
from rebut.sources.readers.plain import Unreadable, decode
from rebut.text import storable

Row = tuple[int, list[str]]  # The line on which the row starts, and its cells.


def read_csv(data: bytes) -> list[Document]:
    rows, following = [], 1
    for line, cells in csv_rows(decode(data)):
        rows += [content.Row([], "")] * (line > following) + [content.Row([*cells], f"line {line}")]
        following = line + 1
    return [content.compose(content.Content(arrange(rows)))]


def csv_rows(text: str) -> list[Row]:
    """The rows that hold anything, split by whichever separator makes them most alike in width."""
    text = re.sub(r'\A"?sep=."?(?=\n)', "", text)  # Excel's hint. Its line stays, so that line numbers hold.

    def regularity(separator: str) -> float:
        widths = Counter(len(cells) for _, cells in islice(_rows(text, separator, strict=False), 200))
        usual = max((count for width, count in widths.items() if width > 1), default=0)
        return usual / widths.total() if usual > 1 or usual > widths[1] else 0

    return list(_rows(text, max("\t;,|", key=regularity), strict=True))


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    # A quote that never closes would swallow the rest of the file. It shows as a last row that is not this one.
    reader = csv.reader(io.StringIO(text + "\n\0"), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith("\0"):
                if len(cells[-1]) > 1:
                    raise csv.Error("a quotation mark is never closed")
            elif any(tidy := [" ".join(cell.split()) for cell in cells]):
                yield line, tidy
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise Unreadable(f"line {line} is not valid CSV: {error}") from error


def json_rows(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object, with keys in lower case."""
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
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
    for number, row in json_rows(decode(data)):
        if "text" not in row or not isinstance(row["text"] or "", str):
            raise Unreadable(f"line {number} has no `text`; a corpus has `_id`, `title` and `text` on each line")
        given = row.get("_id", row.get("id"))
        name = f"line {number}" if given in (None, "") else storable(str(given))
        if lines.setdefault(name, number) != number:
            raise Unreadable(f"lines {lines[name]} and {number} have the same id, {name}")
        text = "\n\n".join(str(part) for part in (row.get("title"), row["text"]) if part)
        documents.append(Document(storable(text), name, [(0, f"line {number}")]))
    return documents
