"""Reading a stored table's headings: what they say of one cell, and how the clerk's reader is shown them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from rebut.case.claims import Evidence, column_letter
from rebut.case.units import USUAL_SCALES
from rebut.clerk.numbers.headings import (
    StatedUnits,
    currencies_in,
    only_currency,
    says_percent,
    stated_scales,
    years_in,
)
from rebut.clerk.numbers.parse import FOLDED_CURRENCY, fold
from rebut.readers.document import Document, Table, TableRow
from rebut.readers.values import kind_of
from rebut.text import one_line, shorten

_REACH = 3_000  # Characters before a table in which a note may give its units.
_SHOWN_BEFORE = 250  # Characters.
_NOTE_REACH = 80  # Characters on each side of a scale that may belong to the same note.
_SAMPLE_ROWS = 200
_NEIGHBOURS = 2  # Rows shown on each side of a cited one.
_LONGEST_CELL = 200
_MOST_NOTES = 4
_PER = re.compile(r"\bper\b", re.IGNORECASE)
_EXCEPT = re.compile(r"\bexcept\b", re.IGNORECASE)


def row_at(document: Document, offset: int) -> tuple[Table, TableRow] | None:
    """Find the table and the row of its body that hold an offset of the text."""
    for table in document.tables:
        if table.rows[0].start <= offset < table.rows[-1].end:
            row = table.rows[position_of(table, offset)]
            if offset < row.end:
                return table, row
    return None


@dataclass(frozen=True)
class Headings:
    """All that stands around a table's figures. Get one from `headings_of`, which remembers what was read."""

    document: Document = field(compare=False)
    table: Table = field(compare=False)
    identity: int

    def above(self, row: TableRow, column: int) -> list[str]:
        """List the headings that tell a cell's column from the others, from the top."""
        texts = [*self.table.above(column), *(inner.cells[column] for inner in self.inner_heading(row))]
        return [text for text in dict.fromkeys(texts) if text and text not in self._spanning]

    def beside(self, row: TableRow, column: int) -> list[str]:
        """List the headings of a cell's row: the label of its group, and its own."""
        label = row.cells[0] if column and kind_of(row.cells[0]) != "figure" else ""
        return [text for text in (row.section, label) if text]

    def inner_heading(self, row: TableRow) -> list[TableRow]:
        """Return the nearest rows above this one that head columns although they lie in the body."""
        return [inner for inner in self._inner_headings if inner.start < row.start][-3:]

    def units(self, row: TableRow | None, column: int) -> StatedUnits:
        """Read the units of a cell, or of a whole column if no row is given."""
        above = self.above(row or self.table.rows[0], column)
        own = [*above, *(self.beside(row, column) if row else [])]
        if any(map(says_percent, [*above, *own[len(above) :][-1:]])):
            return StatedUnits(percent=True)
        currency = self._currency(row, column, above)
        statement = next((text for text in [*reversed(own), *self.general, self.note] if stated_scales(text)), "")
        if not statement:
            return StatedUnits(currency=currency, other_scales=frozenset(USUAL_SCALES))
        scale, *others = (factor for _, factor in stated_scales(statement))
        is_rate = any(_PER.search(text) and not stated_scales(text) for text in own)
        if _EXCEPT.search(statement):
            others.append(1)
            if is_rate and _PER.search(statement):  # As in "in millions, except per share data".
                return StatedUnits(currency=currency, other_scales=frozenset([scale]))
        certain = statement in own or (statement in self.general and not is_rate)
        return StatedUnits(scale, currency, certain=certain, other_scales=frozenset(others))

    @cached_property
    def general(self) -> list[str]:
        """List the headings that speak for the whole table: its caption, its titles and its corner."""
        heading = [row.cells for row in [*self.table.heading, *self._inner_headings[:3]]]
        alone = [texts[0] for cells in heading if len(texts := list(filter(None, cells))) == 1]
        has_labels = all(kind_of(row.cells[0]) != "figure" for row in self.table.rows[:_SAMPLE_ROWS])
        corner = [self.table.columns[0], *(cells[0] for cells in heading)] if has_labels else []
        # A lone heading such as "Cost (£000)" is about its own column. One that is only a note on units is about all.
        notes = [text for text in alone if text.startswith("(") or fold(text).startswith("in ")]
        return list(dict.fromkeys(filter(None, [*corner, *self._spanning, *notes, self.table.caption])))

    @cached_property
    def lead_in(self) -> str:
        """Return the text that leads up to the table, since the table before it."""
        start = min(row.start for row in [*self.table.heading, self.table.rows[0]] if row.start < row.end)
        ends = [table.rows[-1].end for table in self.document.tables if table.rows[-1].end <= start]
        return self.document.text[max(start - _REACH, *ends, 0) : start]

    @cached_property
    def note(self) -> str:
        """Return the last note on units before the table, or else the first below it."""
        if not (stated := stated_scales(self.lead_in)):
            return next((note for note in self.table.notes if stated_scales(note)), "")
        at = stated[-1][0] + 1
        before = re.split(r"\n\n|\. |\)|(?=\()", self.lead_in[max(0, at - _NOTE_REACH) : at])[-1]
        return one_line(before + re.split(r"\n\n|(?<=[a-z]{2})\. |(?<=\))", self.lead_in[at : at + _NOTE_REACH])[0])

    @cached_property
    def row_years(self) -> frozenset[int]:
        rows = self.table.rows[:_SAMPLE_ROWS]
        return years_in(" | ".join(text for row in rows for text in self.beside(row, 1)))

    @cached_property
    def _spanning(self) -> list[str]:
        """List the headings that stand above every column of figures, and so tell none from another."""
        columns = [self.table.above(column) for column in range(1, len(self.table.columns))]
        return [text for text in columns[0] if all(text in other for other in columns)] if columns[1:] else []

    @cached_property
    def _inner_headings(self) -> list[TableRow]:
        """Find the body's rows that have no figure, but have a date or a note on units in a column."""
        return [
            row
            for row in self.table.rows[:_SAMPLE_ROWS]
            if all(kind_of(cell) != "figure" or stated_scales(cell) for cell in row.cells)
            and (any(map(years_in, row.cells[1:])) or any(map(stated_scales, row.cells)))
        ]

    @cached_property
    def _printed_currencies(self) -> list[frozenset[str]]:
        """List the currencies that are printed with the figures of each column."""
        columns = zip(*(row.cells for row in self.table.rows[:_SAMPLE_ROWS]), strict=True)
        return [currencies_in(" ".join(cell for cell in cells if kind_of(cell) == "figure")) for cells in columns]

    def _currency(self, row: TableRow | None, column: int, above: Sequence[str]) -> str:
        """Tell a cell's currency, if all that bears on it agrees. "Euro bonds" may be shown in dollars."""
        if row and (alone := [cell for cell in row.cells if re.fullmatch(FOLDED_CURRENCY, fold(cell))]):
            return only_currency(currencies_in(" ".join(alone)))
        of_column = currencies_in(" | ".join([*above, *self.general, self.note])) | self._printed_currencies[column]
        of_row = currencies_in(" | ".join(self.beside(row, column) if row else []))
        if of_row and not of_column:
            return only_currency(of_row.union(*self._printed_currencies))
        return only_currency(of_column | of_row)


def headings_of(document: Document, table: Table) -> Headings:
    return _remembered(Headings(document, table, id(table)))


@lru_cache(maxsize=64)
def _remembered(headings: Headings) -> Headings:
    """Return the first of these that was made for a table. The cache holds the table, so its id is not reused."""
    return headings


def rows_around(table: Table, row: TableRow) -> list[TableRow]:
    """List a row with its neighbours. If the table has no known heading, its first row may be that, and comes too."""
    position = position_of(table, row.start)
    first = max(0, position - _NEIGHBOURS)
    opening = table.rows[:1] if first and not (table.heading or any(table.columns)) else []
    return [*opening, *table.rows[first : position + _NEIGHBOURS + 1]]


def table_in_view(document: Document, evidence: Iterable[Evidence]) -> list[str]:
    """Write each table of a document that has a cited row: its caption, units, headings, those rows and its notes."""
    tables: dict[Headings, dict[int, TableRow]] = {}
    for sentence in evidence:
        if place := row_at(document, sentence.start):
            tables.setdefault(headings_of(document, place[0]), {})[place[1].start] = place[1]
    return [_written(headings, list(rows.values())) for headings, rows in tables.items()]


def row_in_words(document: Document, evidence: Evidence) -> str:
    """Write a cited row with each cell under its headings, for a reader that cannot be shown a grid."""
    place = row_at(document, evidence.start)
    if place is None or any(place[0].columns[1:]) or not place[0].heading:
        return evidence.quote
    headings, row = headings_of(document, place[0]), place[1]
    cells = [(" ".join(headings.above(row, column)), cell) for column, cell in enumerate(row.cells) if cell]
    phrases = "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells)
    return " — ".join(filter(None, [place[0].caption, row.section, phrases])) if cells else evidence.quote


def _written(headings: Headings, cited: Sequence[TableRow]) -> str:
    table, lines = headings.table, []
    if before := one_line(headings.lead_in[-_SHOWN_BEFORE:]):
        lines.append(f"Text before the table: …{before}")
    if table.caption:
        lines.append(f"Caption: {table.caption}")
    if headings.note and headings.note not in before:
        lines.append(f"Units, as stated near the table: {headings.note}")
    lines.append(_line("Columns", map(column_letter, range(len(table.columns)))))
    lines += [
        _line("Heading", cells) for cells in [row.cells for row in table.heading] or [table.columns] if any(cells)
    ]
    rows = {near.start: near for row in cited for near in (*headings.inner_heading(row), *rows_around(table, row))}
    # Accounts print a column's currency or per cent sign beside its first figure only.
    if first := next((row for row in table.rows if any(row.cells[1:])), None):
        rows[first.start] = first
    for start in sorted(rows):
        row = rows[start]
        group = f', under "{row.section}"' if row.section else ""
        lines.append(_line(f"Cited row{group}" if row in cited else "Row", row.cells))
    return "\n".join([*lines, *(f"Note: {shorten(note, 2 * _LONGEST_CELL)}" for note in table.notes[:_MOST_NOTES])])


def _line(name: str, cells: Iterable[str]) -> str:
    return f"{name}: {' | '.join(shorten(cell, _LONGEST_CELL) for cell in cells)}"


def position_of(table: Table, offset: int) -> int:
    return bisect_right(table.rows, offset, key=lambda row: row.start) - 1
