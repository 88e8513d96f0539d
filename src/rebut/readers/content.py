"""What every reader makes of a file, and the one place where that becomes text and sentences."""

import re
import textwrap
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

from rebut.readers import document as stored
from rebut.readers.document import PROSE_RULES, TICKED, UNTICKED, Document, MissingValue
from rebut.readers.text import shorten, storable
from rebut.readers.values import kind_of

MAX_ROW = 8_000  # Characters in a row's sentence. A longer row goes on in further sentences, under the same names.
MAX_CHARACTERS = 200_000_000  # Of a file's text. Each row repeats its names, so a small file can come to far more.
MAX_CELLS = 5_000_000  # In a file.
_MAX_NAME = 500
_MAX_PLACES = 5  # That a notice lists.
_MAX_NOTES = 12  # Of one table.
_NOTE_MARK = re.compile(r"[*†‡]+ ?[^\s*]|[(\[^]\w\d?[)\]]? |(?:notes?(?: \w\w?)?|sources?):", re.IGNORECASE)
_ERROR = re.compile(r"#(?:N/A|NV|[A-Z/0]{3,9}[!?])")
_BOXES = {**dict.fromkeys("☐🔲⬜", UNTICKED), **dict.fromkeys("☒☑🗹🗷", TICKED)}
_BOX = re.compile(f"([{''.join(_BOXES)}])\ufe0f?(?=(\\w)?)")


class Unreadable(Exception):
    """Why a file cannot be read, in words that follow its name."""


class Merged(Enum):
    """Stands in a cell that is covered by the cell to its left, or by the one above."""

    LEFT = "left"
    ABOVE = "above"


Cell = str | Merged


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


@dataclass(slots=True)
class Row:
    cells: list[Cell]
    location: str = ""
    header: bool = False  # The file marks it as one.
    bold: bool = False
    number: int = 0  # In the file. Without one, it is counted from the top of its table.
    # What `grids.arrange` finds:
    after_gap: bool = False
    is_label: bool = False  # It heads a group of rows.
    section: str = ""
    nameless: bool = False  # Its values may not belong under the columns' names.


@dataclass(slots=True)
class Table:
    """A table that is ready to be stored, as `document.Table` describes. `grids.arrange` makes these.

    Of the `heading` rows, those marked `header` gave the columns their names.
    """

    columns: list[str]
    rows: list[Row]
    caption: str = ""
    heading: list[Row] = field(default_factory=list)
    is_form: bool = False  # The file marks each row as a label and its value.
    margin: int = 0
    sheet: str = ""
    letters: list[str] = field(default_factory=list)
    hidden_rows: list[int] = field(default_factory=list)
    missing: list[MissingValue] = field(default_factory=list)

    @property
    def width(self) -> int:
        """Count the columns up to the last that holds anything."""
        width = 0
        for row in [*self.heading, *self.rows]:
            width = next((count for count in range(len(row.cells), width, -1) if row.cells[count - 1]), width)
        return width


Part = Paragraph | Table


@dataclass
class Content:
    parts: list[Part] = field(default_factory=list)
    title: str = ""
    date: str = ""  # As 2026-11-03.
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # What happened, as a clause, and where.
    keeps_lines: bool = False  # Each part is located as "line N" of a text file, and stays on that line.
    sentence_rules: int = PROSE_RULES


def compose(content: Content) -> Document:
    page = _TextBuilder(content.keeps_lines)
    for part in content.parts:
        if isinstance(part, Table):
            page.add_table(part)
        else:
            page.add_paragraph(part)
    return Document(
        "".join(page.texts),
        marks=[] if content.keeps_lines else page.marks,
        title=shorten(_tidy(content.title), 200),
        date=content.date,
        tables=page.tables,
        whole=page.whole,
        headings=page.headings,
        notices=_notices(content.unplaced),
        sentence_rules=content.sentence_rules,
    )


class _TextBuilder:
    """The text so far. Paragraphs and rows have a blank line between them, unless they keep their lines."""

    def __init__(self, keeps_lines: bool) -> None:
        self.texts: list[str] = []
        self.marks: list[tuple[int, str]] = []
        self.tables: list[stored.Table] = []
        self.whole: list[tuple[int, int]] = []
        self.headings: list[tuple[int, int]] = []
        self._keeps_lines = keeps_lines
        self._size = 0
        self._line = 1
        self._heading = ""
        self._notes: list[str] | None = None  # Those of the last table, while nothing else has followed it.

    def add_paragraph(self, paragraph: Paragraph) -> None:
        trim = str if self._keeps_lines else str.lstrip
        text = _with_boxes(storable(paragraph.text if self._keeps_lines else paragraph.text.strip()))
        if not text and paragraph.kind != "blank":
            return
        self._take_notes(text, paragraph.kind)
        if paragraph.kind == "heading":
            self._heading = f", under {shorten(_tidy(text), 60)}"
        start, end, _ = self._add(text, paragraph.location, ", in a note" if paragraph.kind == "note" else "")
        turns = [(len(_with_boxes(trim(paragraph.text[:at]))), place) for at, place in paragraph.turns]
        self.marks += [(start + at, place) for at, place in turns if 0 < at < len(text)]
        if paragraph.kind == "heading":
            self.headings.append((start, end))
        if paragraph.kind == "line" and len(text) <= MAX_ROW:
            self.whole.append((start, end))

    def _take_notes(self, text: str, kind: str) -> None:
        for line in filter(str.strip, text.split("\n")) if self._notes is not None else []:
            if self._notes is None or len(self._notes) == _MAX_NOTES or not (kind == "note" or _NOTE_MARK.match(line)):
                self._notes = None
                return
            self._notes.append(_tidy(line))

    def add_table(self, table: Table) -> None:
        if not (width := table.width):
            return
        columns = [shorten(_tidy(name), _MAX_NAME) for name in table.columns[:width]]
        columns += [""] * (width - len(columns))
        caption = shorten(_tidy(table.caption), _MAX_NAME)
        writer = _RowWriter(table, columns, caption)
        self._notes = None
        heading = [self._add_heading_row(row, writer) for row in table.heading]
        rows = []
        for row in table.rows:
            cells, sentences = writer.read(row)
            for sentence in sentences:
                rows.append(stored.TableRow(*self._add(sentence, row.location), cells, row.number, _tidy(row.section)))
                cells = [""] * width  # A row that goes on must not be added up twice.
        if rows:
            self._notes = []
            place = (storable(table.sheet), table.letters[:width], table.margin)
            gaps = (table.hidden_rows, sorted({*table.missing, *writer.missing}))
            self.tables.append(stored.Table(caption, columns, rows, heading, self._notes, *place, *gaps))

    def _add_heading_row(self, row: Row, writer: "_RowWriter") -> stored.TableRow:
        """Write a row that stands above a table's body, unless the sentences of the body repeat all of it."""
        cells, line = writer.read_heading(row)
        start = end = self._size
        if line:
            self.add_paragraph(Paragraph(line, row.location, "line" if " | " in line else "heading"))
            start, end = self._size - len(line), self._size
        location = storable(row.location) or self.marks[-1][1] if line else storable(row.location)
        return stored.TableRow(start, end, location or f"line {self._line + 2 * bool(self.texts)}", cells, row.number)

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


class _RowWriter:
    """Turns a table's rows, from the top down, into cells to store and sentences."""

    def __init__(self, table: Table, columns: list[str], caption: str) -> None:
        self.missing: list[MissingValue] = []
        self._table, self._columns, self._caption = table, columns, caption
        self._above = [""] * len(columns)
        self._is_named = any(columns)
        used = {column for row in table.rows if not row.is_label for column, cell in enumerate(row.cells) if cell}
        names_used = {
            name
            for row in table.rows
            for name, cell in zip(columns, row.cells, strict=False)
            if cell and isinstance(cell, str) and not row.is_label
        }
        is_regular = not any(row.nameless or self._overflows(row) for row in table.rows)
        self._repeats_names = is_regular and names_used >= set(filter(None, map(_tidy, table.columns)))
        shown = used | {column for row in table.heading for column, cell in enumerate(row.cells) if cell}
        self._shown = sorted(shown)
        # Two columns of labels and figures read as `Label: figure`, since they can mean nothing else.
        self._is_pairs = len(used) == 2 and (table.is_form or any(map(_is_labelled_figure, table.rows[:30])))

    def read_heading(self, row: Row) -> tuple[list[str], str]:
        """Return the cells of a row above the body, and its line if it needs one."""
        cells = [""] * len(self._columns)
        for column, cell in enumerate(row.cells[: len(cells)]):
            if isinstance(cell, str):
                cells[column] = self._above[column] = _tidy(cell)
            else:
                cells[column] = self._above[column] = cells[column - 1] if cell is Merged.LEFT else self._above[column]
        if row.header and self._repeats_names:
            return cells, ""
        if len(row.cells) == 1 or (len(set(cells)) == 1 and Merged.LEFT in row.cells):
            return cells, cells[0]
        return cells, " | ".join(cells[column] for column in self._shown).strip().rstrip("| ")

    def read(self, row: Row) -> tuple[list[str], list[str]]:
        cells, said = self._cells(row)
        if row.is_label:
            return cells, _sentences("", [("", "".join(cells))], "")
        opening = ", ".join(filter(None, [self._caption, _tidy(row.section)])) if row.section else self._caption
        if self._overflows(row):  # A stray separator may have moved any of its values.
            cause = "in a row that has more cells than the header"
            self.missing += [MissingValue(row.number, column, cause) for column in range(len(cells))]
        elif self._is_named and not row.nameless:
            return cells, _sentences(opening, self._named(row, said), "; ")
        values = [said[column] for column in self._shown]
        filled = list(filter(None, values))
        if self._is_pairs and len(filled) == 2:
            return cells, _sentences(opening, [(filled[0].rstrip(":"), filled[1])], "")
        if not self._table.heading and any(value.endswith(":") for value in filled):
            values = " | ".join(filled).replace(": | ", ": ").split(" | ")
        while values and not values[-1]:
            values.pop()
        return cells, _sentences(opening, [("", value) for value in values], " | ")

    def _overflows(self, row: Row) -> bool:
        return self._is_named and any(row.cells[len(self._table.columns) :])

    def _cells(self, row: Row) -> tuple[list[str], list[str]]:
        """Return a row's cells as they are stored, and as they are said. A merged amount is stored once."""
        cells, said = [""] * len(self._columns), [""] * len(self._columns)
        for column, cell in enumerate(row.cells[: len(cells)]):
            if isinstance(cell, str):
                cells[column] = said[column] = self._above[column] = text = _tidy(cell)
                if text.startswith("#") and _ERROR.fullmatch(text):
                    self.missing.append(MissingValue(row.number, column, f"the error {text}"))
            elif cell is Merged.ABOVE and column and kind_of(self._above[column]) == "figure":
                said[column] = f"{self._above[column]} (shared with the row above)"
            elif cell is Merged.ABOVE:
                cells[column] = said[column] = self._above[column]
        return cells, said

    def _named(self, row: Row, said: list[str]) -> list[tuple[str, str]]:
        """Pair each value with its column's name. A value merged across columns gets all of their names."""
        phrases: list[tuple[str, str]] = []
        is_spreading = False
        for column, (cell, name, value) in enumerate(zip(row.cells, self._columns, said, strict=False)):
            if cell is not Merged.LEFT:
                if is_spreading := bool(value):
                    phrases.append((name, value))
            elif is_spreading and name and name != self._columns[column - 1]:
                phrases[-1] = (" and ".join(filter(None, (phrases[-1][0], name))), phrases[-1][1])
        return phrases


def _is_labelled_figure(row: Row) -> bool:
    kinds = [kind_of(cell) for cell in row.cells if cell and isinstance(cell, str)]
    return kinds in (["text", "figure"], ["text", "period"])


def _sentences(caption: str, phrases: list[tuple[str, str]], separator: str) -> list[str]:
    """Write a row as `Caption — Name: value; Name: value`, in several sentences if it is long."""
    opening = f"{caption} — " if caption else ""
    sentence = separator.join([f"{name}: {value}" if name else value for name, value in phrases]).strip()
    if len(opening) + len(sentence) <= MAX_ROW:
        return [opening + sentence] if sentence else []
    label = shorten(": ".join(filter(None, phrases[0])), 200)
    found: list[str] = []
    for name, value in phrases:
        for n, piece in enumerate(textwrap.wrap(value, MAX_ROW - 4 * _MAX_NAME, break_on_hyphens=False) or [""]):
            phrase = f"{shorten(name, _MAX_NAME)}: {piece}" if name else piece
            if found and not n and len(found[-1]) + len(separator + phrase) <= MAX_ROW:
                found[-1] += separator + phrase
            else:
                found.append(f"{opening}{label} (continued); {phrase}" if found else opening + phrase)
    return [sentence.strip() for sentence in found if sentence.strip()]


def _notices(unplaced: list[tuple[str, str]]) -> list[str]:
    places: dict[str, dict[str, None]] = defaultdict(dict)
    for what, where in unplaced:
        places[what] |= {where: None} if where else {}
    notices = []
    for what, found in places.items():
        more = f"; and {len(found) - _MAX_PLACES:,} more" if len(found) > _MAX_PLACES else ""
        notices.append(_tidy(f"{what} ({'; '.join(list(found)[:_MAX_PLACES])}{more})" if found else what))
    return notices


def _tidy(text: str) -> str:
    return " ".join((text.replace("\0", " ") if text.isascii() else _with_boxes(storable(text))).split())


def _with_boxes(text: str) -> str:
    return _BOX.sub(lambda match: _BOXES[match[1]] + (" " if match[2] else ""), text)


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise Unreadable(f"it has more than {MAX_CELLS:,} cells; split it")
