"""What every reader makes of a file, and the one place where that becomes text and sentences."""

import re
import textwrap
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

from rebut.readers import document as stored
from rebut.readers.document import PROSE_RULES, TICKED, UNTICKED, Document
from rebut.readers.text import shorten, storable
from rebut.readers.values import is_column_word, kind_of

MAX_ROW = 8_000  # Characters in a row's sentence. A longer row goes on in further sentences, under the same names.
MAX_CHARACTERS = 200_000_000  # Of a file's text. Each row repeats its names, so a small file can come to far more.
MAX_CELLS = 5_000_000  # In a file.
_MAX_NAME = 500
_MAX_PLACES = 5  # That a notice lists.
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
        self._keeps_lines = keeps_lines
        self._size = 0
        self._line = 1
        self._heading = ""

    def add_paragraph(self, paragraph: Paragraph) -> None:
        trim = str if self._keeps_lines else str.lstrip
        text = _with_boxes(storable(paragraph.text if self._keeps_lines else paragraph.text.strip()))
        if not text and paragraph.kind != "blank":
            return
        if paragraph.kind == "heading":
            self._heading = f", under {shorten(_tidy(text), 60)}"
        start, end, _ = self._add(text, paragraph.location, ", in a note" if paragraph.kind == "note" else "")
        turns = [(len(_with_boxes(trim(paragraph.text[:at]))), place) for at, place in paragraph.turns]
        self.marks += [(start + at, place) for at, place in turns if 0 < at < len(text)]
        if paragraph.kind == "line" and len(text) <= MAX_ROW:
            self.whole.append((start, end))

    def add_table(self, table: Table) -> None:
        width = max(len(table.columns), *(len(row.cells) for row in table.rows), 0)
        columns = [shorten(_tidy(name), _MAX_NAME) for name in table.columns] + [""] * (width - len(table.columns))
        caption = shorten(_tidy(table.caption), _MAX_NAME)
        rows, above = [], [""] * width
        for row in table.rows:
            cells, phrases = _read_row(row.cells, columns, above)
            for sentence in _sentences(caption, phrases):
                rows.append(stored.TableRow(*self._add(sentence, row.location), cells))
                cells = [""] * width  # A row that goes on must not be added up twice.
        if rows:
            self.tables.append(stored.Table(caption, columns, rows))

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


def _read_row(given: list[Cell], columns: list[str], above: list[str]) -> tuple[list[str], list[tuple[str, str]]]:
    """Return a row's cells to store, and each value with its name.

    A merged amount is stored once, so that sums stay right.
    """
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
    if (
        columns == ["", ""]
        and len(phrases) == 2
        and kind_of(phrases[0][1]) == "text"
        and not is_column_word(phrases[1][1])
    ):
        return cells, [(phrases[0][1].rstrip(":"), phrases[1][1])]  # A label and its value, as in a form.
    return cells, phrases


def _sentences(caption: str, phrases: list[tuple[str, str]]) -> list[str]:
    """Write a row as `Caption — Name: value; Name: value`, in several sentences if it is long."""
    opening = f"{caption} — " if caption else ""
    sentence = "; ".join([f"{name}: {value}" if name else value for name, value in phrases])
    if len(opening) + len(sentence) <= MAX_ROW:
        return [opening + sentence] if sentence else []
    label = shorten(": ".join(filter(None, phrases[0])), 200)
    found: list[str] = []
    for name, value in phrases:
        for n, piece in enumerate(textwrap.wrap(value, MAX_ROW - 4 * _MAX_NAME, break_on_hyphens=False)):
            phrase = f"{shorten(name, _MAX_NAME)}: {piece}" if name else piece
            if found and not n and len(found[-1]) + len(phrase) + 2 <= MAX_ROW:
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
    return " ".join((text.replace("\0", " ") if text.isascii() else _with_boxes(storable(text))).split())


def _with_boxes(text: str) -> str:
    return _BOX.sub(lambda match: _BOXES[match[1]] + (" " if match[2] else ""), text)


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise Unreadable(f"it has more than {MAX_CELLS:,} cells; split it")
