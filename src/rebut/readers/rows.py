"""Rows and tables as a reader hands them over, and small questions about them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum

from rebut.readers.document import MissingValue
from rebut.readers.values import Kind, kind_of

UNIT = re.compile(
    r"\(\D*(?:000s?\D*)?\)|\[.*\]|['’]000s?"
    r"|(?:in )?(?:[A-Z]{0,3}[$€£¥₹%]|[A-Z]{3}\b) ?(?:['’]?000s?|[kKmMbB]n?|millions?|thousands?)?"
)


class Merged(Enum):
    """Stands in a cell that is covered by the cell to its left, or by the one above."""

    LEFT = "left"
    ABOVE = "above"


Cell = str | Merged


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
class ArrangedTable:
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


def column_kinds(rows: list[Row]) -> dict[int, Kind]:
    """Find what most cells of each column hold. Columns that hold nothing are left out."""
    counts: dict[int, Counter[Kind]] = {}
    for row in rows:
        for column, kind in kinds_in(row).items():
            counts.setdefault(column, Counter())[kind] += 1
    return {
        column: max(count, key=lambda kind: (count[kind], kind == "figure", kind == "text"))
        for column, count in sorted(counts.items())
    }


def kinds_in(row: Row) -> dict[int, Kind]:
    """Classify a row's filled cells, by column. A unit such as "£000" is text."""
    kinds: dict[int, Kind] = {}
    for column, cell in enumerate(row.cells):
        if isinstance(cell, str) and (kind := kind_of(cell)) != "empty":
            kinds[column] = "text" if kind == "figure" and UNIT.fullmatch(cell) else kind
    return kinds


def has_figures(row: Row) -> bool:
    return "figure" in kinds_in(row).values()


def is_label(row: Row, first_column: int = 0) -> bool:
    """Say whether a row holds only a text, which ends with a colon or is in the table's first column."""
    values = values_in(row)
    if len(values) != 1 or Merged.ABOVE in row.cells or has_figures(row):
        return False
    return values[0].endswith(":") or filled_columns(row)[0] <= first_column


def is_banner(row: Row) -> bool:
    """Say whether a row is one text, merged across several columns."""
    return len(values_in(row)) == 1 and Merged.LEFT in row.cells


def filled_columns(row: Row) -> list[int]:
    """List the columns that hold a value or are covered by a merged one."""
    return [column for column, cell in enumerate(row.cells) if cell]


def values_in(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell and isinstance(cell, str)]


def text_at(row: Row, column: int) -> str:
    return text_of(row.cells[column]) if column < len(row.cells) else ""


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else ""
