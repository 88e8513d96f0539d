"""From the cells of a spreadsheet to its tables, each row located by sheet and cells."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any

from rebut.readers.content import Content, check_cells
from rebut.readers.document import HIDDEN, MissingValue
from rebut.readers.rows import ArrangedTable, Cell, Merged, Row
from rebut.readers.tables.grids import arrange
from rebut.readers.tables.stacks import unstacked
from rebut.readers.values import kind_of, stacked

MAX_SHEET_BYTES = 400_000_000  # Unpacked, for a whole workbook.
MAX_COLUMNS = 16_384
LEAST_HEIGHT, LEAST_WIDTH = 2, 0.3  # Of a row in points, and of a column in letters. Anything less is hidden.
HIDDEN_SHEETS = "hidden sheets were left out"
HIDDEN_ROWS = "hidden or filtered rows were left out"
HIDDEN_COLUMNS = "hidden columns were left out"
NO_VALUE = "formulas with no stored value were left out, which saving the file in a spreadsheet program would mend"
_UNNAMED = re.compile(r"(?:sheet|tabelle|feuille?|hoja|blad|foglio|planilha|лист) ?\d*", re.IGNORECASE)
RANGE = re.compile(r"([A-Z]{1,3})(\d+)(?::([A-Z]{1,3})(\d+))?")

Bounds = tuple[int, int, int, int]  # Top, left, bottom and right.


def letters(column: int) -> str:
    """Name a column by its letters. Column 0 is A."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def bounds(reference: str) -> Bounds:
    match = RANGE.fullmatch(reference.replace("$", ""))
    if not match:
        raise ValueError(reference)
    return int(match[2]), column_number(match[1]), int(match[4] or match[2]), column_number(match[3] or match[1])


@lru_cache(maxsize=MAX_COLUMNS)
def column_number(name: str) -> int:
    return sum((ord(letter) - 64) * 26**index for index, letter in enumerate(reversed(name[:3]))) - 1


def filled_cells(row: Any) -> Iterator[tuple[int, Any]]:
    """Yield the `c` elements of a row of an .xlsx file that hold anything, each with its column."""
    column = -1
    for cell in row:
        reference = cell.get("r")
        column = column_number(reference.rstrip("0123456789")) if reference else column + 1
        if len(cell):
            yield column, cell


@dataclass
class Sheet:
    """Rows count from 1 and columns from 0. Only cells that hold something are given."""

    name: str
    content: Content  # The workbook's.
    cells: dict[int, dict[int, Cell]] = field(default_factory=dict)
    merges: list[Bounds] = field(default_factory=list)
    plain_rows: set[int] = field(default_factory=set)  # Those with a cell that is not bold.
    header_rows: set[int] = field(default_factory=set)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    emptied: dict[tuple[int, int], str] = field(default_factory=dict)  # The notice for each cell that was left out.

    def place(self, row: int, column: int) -> str:
        return f"sheet {self.name}, {letters(column)}{row}"

    def put(self, number: int, column: int, text: str, omitted: str, is_bold: bool) -> None:
        """Take what a cell shows, and report what was left out of it."""
        if omitted:
            self.content.report(omitted, self.place(number, column))
        if text:
            self.cells.setdefault(number, {})[column] = text
            if not is_bold:
                self.plain_rows.add(number)
        elif omitted:
            self.emptied[number, column] = omitted

    def finish(self) -> None:
        """Add the sheet's tables to the content, and report its hidden rows and columns."""
        used = {column for cells in self.cells.values() for column in cells}
        for number in sorted(self.hidden_rows & self.cells.keys()):
            self.content.report(HIDDEN_ROWS, f"sheet {self.name}, row {number}")
        for column in sorted(self.hidden_columns & used):
            self.content.report(HIDDEN_COLUMNS, f"sheet {self.name}, {letters(column)}")
        numbers = sorted(self.cells.keys() - self.hidden_rows)
        columns = sorted({column for index in numbers for column in self.cells[index]} - self.hidden_columns)
        check_cells(len(numbers) * len(columns))
        self._merge(numbers, columns)
        caption = "" if _UNNAMED.fullmatch(self.name) else self.name
        for group in self._groups(numbers, columns):
            for part in arrange(self._rows(numbers, group), caption, is_one_table=False):
                if isinstance(part, ArrangedTable):
                    self._place_table(part, group[part.margin : part.margin + part.width])
                self.content.parts.append(part)

    def _place_table(self, table: ArrangedTable, columns: list[int]) -> None:
        """Give a table its cells' addresses, and note what is hidden or missing within or next to its body."""
        table.sheet, table.letters, table.margin = self.name, [letters(column) for column in columns], 0
        if not (self.hidden_rows or self.emptied):
            return
        first, last = table.rows[0].number, table.rows[-1].number
        while self._is_withheld(first - 1, columns):
            first -= 1
        while self._is_withheld(last + 1, columns):
            last += 1
        for number in range(first, last + 1):
            if number not in self.hidden_rows:
                for index, column in enumerate(columns):
                    if notice := self.emptied.get((number, column)):
                        table.missing.append(MissingValue(number, index, _cause(notice)))
            elif self._is_withheld(number, columns):
                table.hidden_rows.append(number)

    def _is_withheld(self, number: int, columns: list[int]) -> bool:
        """Say whether a row holds something in these columns, and shows none of it."""
        has_text = any(column in self.cells.get(number, ()) for column in columns)
        return number in self.hidden_rows if has_text else any((number, column) in self.emptied for column in columns)

    def _merge(self, numbers: list[int], columns: list[int]) -> None:
        """Apply the merges. A merged value shows in the first of its cells that is not hidden."""
        count = 0
        for top, left, bottom, right in self.merges:
            down = numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
            across = columns[bisect_left(columns, left) : bisect_right(columns, right)]
            check_cells(count := count + len(down) * len(across))
            value = self.cells.get(top, {}).get(left, "")
            if not value or not across:
                continue
            for number in down:
                self.cells[number] |= dict.fromkeys(across, Merged.LEFT)
                self.cells[number][across[0]] = value if number == down[0] else Merged.ABOVE

    def _groups(self, numbers: list[int], columns: list[int]) -> list[list[int]]:
        """Split the columns into tables that stand side by side.

        After an empty column, one with labels of its own starts another.
        """
        starts = [0]
        for index, (before, column) in enumerate(pairwise(columns), 1):
            follows_gap = bool(set(range(before + 1, column)) - self.hidden_columns)
            if follows_gap and starts[-1] + 1 < index < len(columns) - 1:
                kinds = [kind_of(str(self.cells[row][column])) for row in numbers[:200] if column in self.cells[row]]
                if kinds.count("text") + kinds.count("period") > max(1, 0.8 * len(kinds)):
                    starts.append(index)
        return [columns[start:end] for start, end in pairwise([*starts, len(columns)])]

    def _rows(self, numbers: list[int], columns: list[int]) -> list[Row]:
        names = [letters(column) for column in columns]
        rows, last = [], 0
        for number in numbers:
            if number > last + 1 and not all(skipped in self.hidden_rows for skipped in range(last + 1, number)):
                rows.append(Row([]))
            given, last = self.cells[number], number
            cells = [given.get(column, "") for column in columns]
            filled = [name for name, cell in zip(names, cells, strict=True) if cell]
            span = ":".join(f"{name}{number}" for name in dict.fromkeys(filled[:1] + filled[-1:]))
            marks = (number in self.header_rows, number not in self.plain_rows)
            for line in _lines(cells, could_be_header=any(marks) or number == numbers[0]):
                rows.append(Row(line, f"sheet {self.name}, {span}", *marks, number))
        return rows


def _lines(cells: list[Cell], could_be_header: bool) -> list[list[Cell]]:
    """Give a row for each line if labels and amounts are stacked in its cells, and otherwise put it on one line."""
    if not any(isinstance(cell, str) and "\n" in cell for cell in cells):
        return [cells]
    lines = unstacked(cells, is_first=could_be_header)
    return lines if len(lines) > 1 else [[stacked(cell) if isinstance(cell, str) else cell for cell in cells]]


def _cause(notice: str) -> str:
    """Say in a few words why a cell has no value."""
    if notice == NO_VALUE:
        return "a formula with no stored value"
    return "hidden" if notice.startswith(HIDDEN) else "struck out"
