"""What every reader makes of a file, and the one place where that becomes text and sentences."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from rebut.readers.document import Document, Table, TableRow
from rebut.readers.row_sentences import MAX_NAME, MAX_ROW, RowWriter
from rebut.readers.rows import ArrangedTable, Row
from rebut.readers.text import shorten, storable, tidy, with_boxes

MAX_CHARACTERS = 200_000_000  # Of a file's text. Each row repeats its names, so a small file can come to far more.
MAX_CELLS = 5_000_000  # In a file.
_MAX_PLACES = 5  # That a notice lists.
_MAX_NOTES = 12  # Of one table.
_NOTE_MARK = re.compile(r"[*†‡]+ ?[^\s*]|[(\[^]\w\d?[)\]]? |(?:notes?(?: \w\w?)?|sources?):", re.IGNORECASE)


class Unreadable(Exception):
    """Why a file cannot be read, in words that follow its name."""


@dataclass(slots=True)
class Paragraph:
    """A `line` is never cut into sentences. A `blank` has no text, and records a page that has none.

    Without a location, it is placed by its line in the extracted text and the heading above it. So is a row.
    """

    text: str
    location: str = ""
    kind: Literal["paragraph", "heading", "item", "note", "line", "blank"] = "paragraph"
    turns: list[tuple[int, str]] = field(default_factory=list)  # Where its text enters another page or line.
    quoted: int = 0  # In an email, how many replies deep it is quoted.


Part = Paragraph | ArrangedTable


@dataclass
class Content:
    parts: list[Part] = field(default_factory=list)
    title: str = ""
    date: str = ""  # As 2026-11-03.
    left_out: list[tuple[str, str]] = field(default_factory=list)  # What happened, as a clause, and where.
    keeps_lines: bool = False  # Each part is located as "line N" of a text file, and stays on that line.
    date_is_of_file: bool = False  # The date is when the file was saved, which may be years after it was written.
    last_text: str = ""  # Of the last paragraph that was read.

    def report(self, what: str, where: str = "") -> None:
        self.left_out.append((what, where))

    def report_near(self, what: str, text: str) -> None:
        """Place a notice by how its paragraph opens, in a file without fixed places, or else by the one before."""
        opening = " ".join((text or self.last_text).split()[:6])[:50]
        self.report(what, f"{'at' if text else 'after'} “{opening}”" if opening else "")


def compose(content: Content) -> Document:
    builder = _TextBuilder(content.keeps_lines)
    for part in content.parts:
        if isinstance(part, ArrangedTable):
            builder.add_table(part)
        else:
            builder.add_paragraph(part)
    return Document(
        "".join(builder.texts),
        marks=[] if content.keeps_lines else builder.marks,
        title=shorten(tidy(content.title), 200),
        date=content.date,
        date_is_of_file=content.date_is_of_file,
        tables=builder.tables,
        whole=builder.whole,
        headings=builder.headings,
        notices=_notices(content.left_out),
    )


class _TextBuilder:
    """The text so far. Paragraphs and rows have a blank line between them, unless they keep their lines."""

    def __init__(self, keeps_lines: bool) -> None:
        self.texts: list[str] = []
        self.marks: list[tuple[int, str]] = []
        self.tables: list[Table] = []
        self.whole: list[tuple[int, int]] = []
        self.headings: list[tuple[int, int]] = []
        self._keeps_lines = keeps_lines
        self._size = 0
        self._line = 1
        self._heading = ""
        self._notes: list[str] | None = None  # Those of the last table, while nothing else has followed it.

    def add_paragraph(self, paragraph: Paragraph) -> None:
        trim = str if self._keeps_lines else str.lstrip
        text = with_boxes(storable(paragraph.text if self._keeps_lines else paragraph.text.strip()))
        if not text and paragraph.kind != "blank":
            return
        self._take_notes(text, paragraph.kind)
        if paragraph.kind == "heading":
            self._heading = f", under {shorten(tidy(text), 60)}"
        start, end, _ = self._add(text, paragraph.location, ", in a note" if paragraph.kind == "note" else "")
        turns = [(len(with_boxes(trim(paragraph.text[:at]))), place) for at, place in paragraph.turns]
        self.marks += [(start + at, place) for at, place in turns if 0 < at < len(text)]
        if paragraph.kind == "heading":
            self.headings.append((start, end))
        if paragraph.kind == "line" and len(text) <= MAX_ROW:
            self.whole.append((start, end))

    def _take_notes(self, text: str, kind: str) -> None:
        """Add a paragraph's lines to the notes of the table above it, until one of them is no note."""
        if self._notes is None:
            return
        for line in filter(str.strip, text.split("\n")):
            if len(self._notes) == _MAX_NOTES or not (kind == "note" or _NOTE_MARK.match(line)):
                self._notes = None
                return
            self._notes.append(tidy(line))

    def add_table(self, table: ArrangedTable) -> None:
        if not (width := table.width):
            return
        columns = [shorten(tidy(name), MAX_NAME) for name in table.columns[:width]]
        columns += [""] * (width - len(columns))
        caption = shorten(tidy(table.caption), MAX_NAME)
        writer = RowWriter(table, columns, caption)
        self._notes = None
        heading = [self._add_heading_row(row, writer) for row in table.heading]
        rows = []
        for row in table.rows:
            cells, sentences = writer.read(row)
            for sentence in sentences:
                rows.append(TableRow(*self._add(sentence, row.location), cells, row.number, tidy(row.section)))
                cells = [""] * width  # A row that goes on must not be added up twice.
        if rows:
            self._notes = []
            stored = Table(
                caption,
                columns,
                rows,
                heading,
                self._notes,
                sheet=storable(table.sheet),
                letters=table.letters[:width],
                margin=table.margin,
                hidden_rows=table.hidden_rows,
                missing=sorted({*table.missing, *writer.missing}),
            )
            self.tables.append(stored)

    def _add_heading_row(self, row: Row, writer: RowWriter) -> TableRow:
        """Write a row that stands above a table's body, unless the sentences of the body repeat all of it."""
        cells, line = writer.read_heading(row)
        if not line:
            location = storable(row.location) or f"line {self._line + 2 if self.texts else 1}"
            return TableRow(self._size, self._size, location, cells, row.number)
        self.add_paragraph(Paragraph(line, row.location, "line" if " | " in line else "heading"))
        location = storable(row.location) or self.marks[-1][1]
        return TableRow(self._size - len(line), self._size, location, cells, row.number)

    def _add(self, text: str, location: str, detail: str = "") -> tuple[int, int, str]:
        if self._keeps_lines:
            gap = "\n" * (int(location.removeprefix("line ")) - self._line) or (" " if self.texts else "")
        else:
            gap = "\n\n" if self.texts else ""
        self._line += gap.count("\n")
        location = storable(location) or f"line {self._line}{self._heading}{detail}"
        self._line += text.count("\n")
        start = self._size + len(gap)
        self._size = start + len(text)
        if self._size > MAX_CHARACTERS:
            raise Unreadable(f"its text comes to more than {MAX_CHARACTERS // 10**6} million characters; split it")
        self.texts += [gap, text]
        if not self.marks or self.marks[-1][1] != location:
            self.marks.append((start, location))
        return start, self._size, location


def _notices(left_out: list[tuple[str, str]]) -> list[str]:
    places: dict[str, list[str]] = defaultdict(list)
    for what, where in left_out:
        places[what].append(where)
    notices = []
    for what, given in places.items():
        found = list(dict.fromkeys(filter(None, given)))
        more = f"; and {len(found) - _MAX_PLACES:,} more" if len(found) > _MAX_PLACES else ""
        notices.append(tidy(f"{what} ({'; '.join(found[:_MAX_PLACES])}{more})" if found else what))
    return notices


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise Unreadable(f"it has more than {MAX_CELLS:,} cells; split it")
