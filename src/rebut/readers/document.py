"""What a reader makes of a file: text, with its places and its tables."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

HIDDEN, MASKED = "hidden text was left out", "keys or passwords were masked"  # How two kinds of notice begin.
TICKED, UNTICKED = "[ticked]", "[not ticked]"  # The state of a box, as the text gives it.

# The rules that may cut a text. Each document names its own, so that stored text keeps the sentences that it had.
PROSE_RULES = 2
LINE_RULES = 3  # For code, data and logs.

_PAGE = re.compile(r"page ([^,]+)(.*)")  # As "page 2" or "page 2, read by OCR".


@dataclass(frozen=True, slots=True)
class TableRow:
    """`start` and `end` bound the row's sentence in the document's text. It has a cell for each column."""

    start: int
    end: int
    location: str
    cells: list[str]
    number: int = 0  # Its row in a sheet, its line in a CSV file, or its place in the table, from 1. 0 if not known.
    section: str = ""  # The label of the group of rows that it is in, such as "Current assets".


class MissingValue(NamedTuple):
    """A cell that should hold a value and gives none, so that a sum over its column would be incomplete."""

    row: int  # The row's `number`.
    column: int
    cause: str  # Such as "the error #REF!" or "a formula with no stored value".


@dataclass(frozen=True, slots=True)
class Table:
    """A table, whole even if it runs over pages. A column whose name is not certain has an empty one."""

    caption: str  # Its title and any line of units.
    columns: list[str]
    rows: list[TableRow]  # Its body, which is never empty.
    # The rows above the body, from the top. A merged cell's text is in each column that it covers. A row that only
    # names the columns has no sentence of its own, so its `start` equals its `end`.
    heading: list[TableRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # The lines just below it. They are also in the document's text.
    sheet: str = ""
    letters: list[str] = field(default_factory=list)  # Of each column, in a sheet.
    margin: int = 0  # Elsewhere, how many empty columns to its left are not stored.
    hidden_rows: list[int] = field(default_factory=list)  # Their numbers. What they hold is not stored.
    missing: list[MissingValue] = field(default_factory=list)

    def address(self, row: TableRow, column: int) -> str:
        """Name a cell as its user would: `Costs!C7` in a sheet, and otherwise as `page 52, row 4, column 3`."""
        if self.letters:
            sheet = self.sheet if self.sheet.isidentifier() else "'" + self.sheet.replace("'", "''") + "'"
            return f"{sheet}!{self.letters[column]}{row.number}"
        is_numbered = not row.number or row.location == f"line {row.number}" or ", row " in row.location
        place = row.location if is_numbered else f"{row.location}, row {row.number}"
        return f"{place}, column {self.margin + column + 1}"

    def above(self, column: int) -> list[str]:
        """List what stands above a column's body, from the top, whether or not it became the column's name."""
        cells = [row.cells[column] for row in self.heading] or [self.columns[column]]
        return list(dict.fromkeys(filter(None, cells)))

    def stored(self) -> dict[str, Any]:
        plain = {spec.name: getattr(self, spec.name) for spec in fields(self)}
        return plain | {"rows": _stored_rows(self.rows), "heading": _stored_rows(self.heading)}

    @classmethod
    def restore(cls, stored: dict[str, Any]) -> "Table":
        typed: dict[str, Any] = {
            "rows": [TableRow(*row) for row in stored["rows"]],
            "heading": [TableRow(*row) for row in stored.get("heading", [])],
            "missing": [MissingValue(*cell) for cell in stored.get("missing", [])],
        }
        return cls(**stored | typed)


def _stored_rows(rows: list[TableRow]) -> list[list[Any]]:
    return [[row.start, row.end, row.location, row.cells, row.number, row.section] for row in rows]


@dataclass(frozen=True, slots=True)
class Document:
    """Extracted text. A file holds one, or, if it is a corpus, many that carry ids."""

    text: str
    id: str | None = None
    # Named places (pages, rows) as (offset, name), in order. Without them a place is a line of the text.
    marks: list[tuple[int, str]] = field(default_factory=list)
    title: str = ""
    date: str = ""  # As 2026-11-03, or empty.
    tables: list[Table] = field(default_factory=list)
    whole: list[tuple[int, int]] = field(default_factory=list)  # Spans, other than rows, that are one sentence each.
    notices: list[str] = field(default_factory=list)  # What the reader left out or could not place.
    sentence_rules: int = PROSE_RULES
    paragraphs: list[list[tuple[int, int]]] | None = None  # The sentences of each, if they were stored with the text.
    headings: list[tuple[int, int]] = field(default_factory=list)  # Their spans, in order.
    date_is_of_file: bool = False  # The date is when the file was saved, which may be years after it was written.

    @property
    def dateline(self) -> str:
        """Give the date as a model is told of it, so that it does not take a file's date for the document's."""
        if not self.date:
            return ""
        return f"file saved {self.date}" if self.date_is_of_file else f"dated {self.date}"

    @property
    def in_corpus(self) -> bool:
        """Say whether this is a document of a corpus, and not a whole file or a part of one such as an attachment."""
        return self.id is not None and not self.id.startswith("#")

    def locate(self, offset: int, end: int | None = None) -> str:
        """Name the place of an offset. With `end`, a span that runs on to another page names both."""
        if not self.marks:
            line = self.text.count("\n", 0, offset) + 1
            return f"line {line}"
        first, last = (
            self.marks[max(0, bisect_right(self.marks, position, key=lambda mark: mark[0]) - 1)][1]
            for position in (offset, max(offset, (end or 0) - 1))
        )
        start_page, end_page = _PAGE.fullmatch(first), _PAGE.fullmatch(last)
        if first != last and start_page and end_page:
            return f"pages {start_page[1]}–{end_page[1]}{start_page[2] or end_page[2]}"
        return first

    def cell_spans(self, table: Table, row: TableRow) -> dict[int, tuple[int, int]]:
        """Find where each cell that has a word or a figure stands in its row's sentence, by its column."""
        spans, end = {}, row.end
        for column, cell in reversed(list(enumerate(row.cells))):
            start = self.text.rfind(cell, row.start, end) if any(map(str.isalnum, cell)) else -1
            if start >= 0:
                spans[column], end = (start, start + len(cell)), start
                name = f"{table.columns[column]}: "
                if self.text.endswith(name, row.start, end):
                    end -= len(name)
        return spans

    def layout(self) -> dict[str, Any] | None:
        """Return what is stored beside the text and its marks."""
        if self == Document(self.text, self.id, self.marks):
            return None
        plain = [spec.name for spec in fields(self) if spec.name not in ("text", "id", "marks", "tables")]
        return {name: getattr(self, name) for name in plain} | {"tables": [table.stored() for table in self.tables]}

    @classmethod
    def restore(cls, text: str, corpus_id: str | None, marks: list[Any], layout: dict[str, Any] | None) -> "Document":
        stored = layout or {}
        tables = [Table.restore(table) for table in stored.get("tables", [])]
        typed: dict[str, Any] = {"tables": tables, "whole": [(start, end) for start, end in stored.get("whole", [])]}
        typed["headings"] = [(start, end) for start, end in stored.get("headings", [])]
        if paragraphs := stored.get("paragraphs"):
            typed["paragraphs"] = [[(start, end) for start, end in sentences] for sentences in paragraphs]
        return cls(text, corpus_id, [(offset, name) for offset, name in marks], **stored | typed)
