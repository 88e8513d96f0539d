"""What a reader makes of a file: text, with its places and its tables."""

from bisect import bisect_right
from dataclasses import dataclass, field, fields
from typing import Any

HIDDEN, MASKED = "hidden text was left out", "keys or passwords were masked"  # How two kinds of notice begin.
TICKED, UNTICKED = "[ticked]", "[not ticked]"  # The state of a box, as the text gives it.

# The rules that may cut a text. Each document names its own, so that stored text keeps the sentences that it had.
PROSE_RULES = 2
LINE_RULES = 3  # For code, data and logs.


@dataclass(frozen=True, slots=True)
class TableRow:
    """`start` and `end` bound the row's sentence in the document's text. It has a cell for each column."""

    start: int
    end: int
    location: str
    cells: list[str]


@dataclass(frozen=True, slots=True)
class Table:
    """A column whose name is not known has an empty one."""

    caption: str
    columns: list[str]
    rows: list[TableRow]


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
        if first != last and first.startswith("page ") and last.startswith("page "):
            (a, _, how), (b, _, how_too) = (place.removeprefix("page ").partition(",") for place in (first, last))
            return f"pages {a}–{b},{how or how_too}".rstrip(",")
        return first

    def layout(self) -> dict[str, Any] | None:
        """Return what is stored beside the text and its marks."""
        if self == Document(self.text, self.id, self.marks):
            return None
        tables = [
            {
                "caption": table.caption,
                "columns": table.columns,
                "rows": [[row.start, row.end, row.location, row.cells] for row in table.rows],
            }
            for table in self.tables
        ]
        plain = [spec.name for spec in fields(self) if spec.name not in ("text", "id", "marks", "tables")]
        return {name: getattr(self, name) for name in plain} | {"tables": tables}

    @classmethod
    def restore(cls, text: str, corpus_id: str | None, marks: list[Any], layout: dict[str, Any] | None) -> "Document":
        stored = layout or {}
        tables = [
            Table(table["caption"], table["columns"], [TableRow(*row) for row in table["rows"]])
            for table in stored.get("tables", [])
        ]
        typed: dict[str, Any] = {"tables": tables, "whole": [(start, end) for start, end in stored.get("whole", [])]}
        if paragraphs := stored.get("paragraphs"):
            typed["paragraphs"] = [[(start, end) for start, end in sentences] for sentences in paragraphs]
        return cls(text, corpus_id, [(offset, name) for offset, name in marks], **stored | typed)
