"""What every reader makes of a file, and the one place where that becomes text and sentences."""

import textwrap
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

from rebut.record import documents
from rebut.record.documents import TICKED, UNTICKED, Document
from rebut.sources.passages import SENTENCE_RULES
from rebut.sources.readers.values import kind_of
from rebut.text import shorten, storable

MAX_ROW = 8_000  # Characters in a row's sentence. A longer row goes on in further sentences, under the same names.
MAX_CHARACTERS = 200_000_000  # Of a file's text. Each row repeats its names, so a small file can come to far more.
_MAX_NAME = 500
_MAX_PLACES = 5  # That a notice lists.


class Unreadable(Exception):
    """Why a file cannot be read, in words that follow its name."""


class Merged(Enum):
    """Stands in a cell that is covered by the cell to its left, or by the one above."""

    LEFT = "left"
    ABOVE = "above"


Cell = str | Merged


@dataclass(slots=True)
class Paragraph:
    """A `line` is never cut into sentences. A `blank` has no text, and records a page that has none."""

    text: str
    location: str
    kind: Literal["paragraph", "heading", "item", "note", "line", "blank"] = "paragraph"
    turns: list[tuple[int, str]] = field(default_factory=list)  # Where its text enters another page or line.


@dataclass(slots=True)
class Row:
    cells: list[Cell]
    location: str
    header: bool = False  # The file marks it as one.
    bold: bool = False


@dataclass(slots=True)
class Table:
    """Rows of values whose columns are already named. `grids.arrange` makes these from cells as they lie."""

    columns: list[str]
    rows: list[Row]
    caption: str = ""


Part = Paragraph | Table


@dataclass
class Content:
    parts: list[Part] = field(default_factory=list)
    title: str = ""
    date: str = ""  # As 2026-11-03.
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # What happened, as a clause, and where.


def compose(content: Content) -> Document:
    """Paragraphs and rows have a blank line between them."""
    page = _Page()
    for part in content.parts:
        if isinstance(part, Table):
            page.add_table(part)
        else:
            page.add_paragraph(part)
    return Document(
        "\n\n".join(page.texts),
        marks=page.marks,
        title=shorten(_tidy(content.title), 200),
        date=content.date,
        tables=page.tables,
        whole=page.whole,
        notices=_notices(content.unplaced),
        sentence_rules=SENTENCE_RULES,
    )


class _Page:
    def __init__(self) -> None:
        self.texts: list[str] = []
        self.marks: list[tuple[int, str]] = []
        self.tables: list[documents.Table] = []
        self.whole: list[tuple[int, int]] = []
        self._size = 0

    def add_paragraph(self, paragraph: Paragraph) -> None:
        text = storable(paragraph.text).strip()
        if not text and paragraph.kind != "blank":
            return
        start, end = self._add(text, paragraph.location or f"line {2 * len(self.texts) + 1}")
        indent = len(paragraph.text) - len(paragraph.text.lstrip())
        self.marks += [(start + at - indent, place) for at, place in paragraph.turns if 0 < at - indent < len(text)]
        # A box's state holds for all that stands beside it, so the two are never cited apart.
        if (paragraph.kind == "line" or UNTICKED in text or TICKED in text) and len(text) <= MAX_ROW:
            self.whole.append((start, end))

    def add_table(self, table: Table) -> None:
        width = max(len(table.columns), *(len(row.cells) for row in table.rows), 0)
        columns = [shorten(_tidy(name), _MAX_NAME) for name in table.columns] + [""] * (width - len(table.columns))
        caption = shorten(_tidy(table.caption), _MAX_NAME)
        rows, above = [], [""] * width
        for row in table.rows:
            cells, phrases = _read_row(row.cells, columns, above)
            for sentence in _sentences(caption, phrases):
                location = row.location or f"line {2 * len(self.texts) + 1}"
                rows.append(documents.TableRow(*self._add(sentence, location), location, cells))
                cells = [""] * width  # A row that goes on must not be added up twice.
        if rows:
            self.tables.append(documents.Table(caption, columns, rows))

    def _add(self, text: str, location: str) -> tuple[int, int]:
        start = self._size
        self._size += len(text) + 2
        if self._size > MAX_CHARACTERS:
            raise Unreadable(f"its text comes to more than {MAX_CHARACTERS // 10**6} million characters; split it")
        self.texts.append(text)
        if not self.marks or self.marks[-1][1] != location:
            self.marks.append((start, storable(location)))
        return start, start + len(text)


def _read_row(given: list[Cell], columns: list[str], above: list[str]) -> tuple[list[str], list[tuple[str, str]]]:
    """The cells to store, and each value with its name. A merged amount is stored once, so that sums stay right."""
    cells = [""] * len(columns)
    phrases: list[tuple[str, str]] = []
    spreading = False
    for n, cell in enumerate(given):
        if cell is Merged.LEFT:
            if spreading and columns[n] and columns[n] != columns[n - 1]:
                phrases[-1] = (" and ".join(filter(None, (phrases[-1][0], columns[n]))), phrases[-1][1])
            continue
        if cell is not Merged.ABOVE:
            value = cells[n] = above[n] = _tidy(cell)
        elif n and kind_of(above[n]) == "figure":
            value = f"{above[n]} (shared with the row above)"
        else:
            value = cells[n] = above[n]
        if spreading := bool(value):
            phrases.append((columns[n], value))
    return cells, phrases


def _sentences(caption: str, phrases: list[tuple[str, str]]) -> list[str]:
    """`Caption — Name: value; Name: value`."""
    opening = f"{caption} — " if caption else ""
    sentence = "; ".join([f"{name}: {value}" if name else value for name, value in phrases])
    if len(opening) + len(sentence) <= MAX_ROW:
        return [opening + sentence] if sentence else []
    label = shorten(": ".join(filter(None, phrases[0])), 200)
    found: list[str] = []
    for name, value in phrases:
        for piece in textwrap.wrap(value, MAX_ROW - 4 * _MAX_NAME, break_on_hyphens=False):
            phrase = f"{shorten(name, _MAX_NAME)}: {piece}" if name else piece
            if found and len(found[-1]) + len(phrase) + 2 <= MAX_ROW:
                found[-1] += f"; {phrase}"
            else:
                found.append(f"{opening}{label} (continued); {phrase}" if found else opening + phrase)
    return found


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
    return " ".join(storable(text).split())
