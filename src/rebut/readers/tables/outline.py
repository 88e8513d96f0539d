"""Finding where the tables of a grid begin and end."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rebut.readers.rows import (
    Row,
    column_kinds,
    filled_columns,
    has_figures,
    is_banner,
    is_label,
    kinds_in,
    text_at,
    values_in,
)
from rebut.readers.tables.headers import (
    continues_header,
    is_plain,
    is_row_of_years,
    may_be_amounts,
    naming_rows,
    renames_figures,
    stands_over_figures,
)
from rebut.readers.values import Kind

SAMPLE = 30  # Rows that show what a column holds.
_MAX_HEADER_ROWS = 5


@dataclass
class Region:
    """A table's rows. Those of `titles` hold one text each. `naming` is the part of `header` that gives names."""

    titles: list[Row]
    header: list[Row]
    naming: list[Row]
    body: list[Row]
    references: list[Row] = field(default_factory=list)  # A block above the titles, such as a drawing's number.


class Outline:
    """A grid without its empty rows. `arrange` says what the arguments mean."""

    def __init__(self, rows: list[Row], *, is_one_table: bool, expects_header: bool) -> None:
        self.rows: list[Row] = []
        for number, row in enumerate(rows, 1):
            if values_in(row):
                row.number = row.number or number
                row.after_gap = bool(self.rows) and not values_in(rows[number - 2])
                self.rows.append(row)
        if sum(row.after_gap for row in self.rows) == len(self.rows) - 1 > 2:  # Double spacing separates nothing.
            for row in self.rows:
                row.after_gap = False
        self._is_one_table, self._expects_header = is_one_table, expects_header
        wide = [row for row in self.rows[:SAMPLE] if len(values_in(row)) > 1]
        self._has_bold_header = any(row.bold and not has_figures(row) for row in wide) and not wide[-1].bold

    def regions(self) -> Iterator[Region]:
        start = 0
        while start < len(self.rows):
            top = next((index for index in range(start, len(self.rows)) if not self._is_title(index)), len(self.rows))
            header, naming = self._header(top, is_expected=not start or top > start)
            body = top + len(header)
            end = self._end(header, naming, body)
            yield Region(self.rows[start:top], header, naming, self.rows[body:end])
            start = end

    def _is_title(self, index: int) -> bool:
        row, following = self.rows[index], self.rows[index + 1 : index + 2]
        stands_apart = len(values_in(row)) == 1 and all(other.after_gap for other in following)
        return stands_apart or is_label(row, min(column_kinds(self._sample(index + 1)), default=0))

    def _sample(self, start: int) -> list[Row]:
        """Take the first rows of the block at `start`, without its labels if it has anything else."""
        found: list[Row] = []
        for row in self.rows[start : start + SAMPLE]:
            if row.after_gap and found:
                break
            if len(values_in(row)) > 1 or has_figures(row):
                found.append(row)
        return found or self.rows[start : start + 1]

    def _header(self, top: int, is_expected: bool = False) -> tuple[list[Row], list[Row]]:
        """Return the rows at `top` that stand above a body, and those of them that name its columns."""
        rows = self.rows[top : top + _MAX_HEADER_ROWS + 1]
        if len(rows) < 2:
            return [], []
        marked = next((index for index, row in enumerate(rows) if not row.header or (index and is_label(row))), 0)
        size = marked or 1
        while size < len(rows) - 1 and not rows[size].after_gap:
            if not continues_header(rows[:size], rows[size], column_kinds(self._sample(top + size + 1))):
                break
            size += 1
        header, body = rows[:size], self._sample(top + size)
        usual = column_kinds(body)
        if marked:
            return header, header
        if not usual:
            return [], []
        if not header[-1].bold and body[0] is rows[size] and _is_rival(body, text_at(header[-1], min(usual))):
            return [], []
        naming = naming_rows(header, usual)
        expected = is_expected and self._expects_header
        if is_plain(naming, body, marked_elsewhere=self._has_bold_header, expected=expected):
            is_all_words = set(usual.values()) == {"text"}
            if is_expected or naming[-1].bold or not is_all_words:
                return header, naming
        is_heading = len(usual) > 2 and stands_over_figures(header[-1], usual)
        return (header if is_heading or size > 1 else []), []

    def _end(self, header: list[Row], naming: list[Row], body: int) -> int:
        """Find where the next table's titles begin, or a block that does not fit below this header."""
        usual = column_kinds(self._sample(body))
        corner = min(usual, default=0)
        is_trusted = self._is_one_table and any(row.header or row.bold for row in naming)
        has_sections = bool(naming) and (is_label(self.rows[body], corner) or is_row_of_years(naming[-1]))
        first_label = widest = 0  # `widest` counts a row's values beyond the first column.
        for index in range(body, len(self.rows)):
            row = self.rows[index]
            if is_label(row, corner):
                first_label = first_label or index
                continue
            start, first_label = first_label or index, 0
            is_apart = any(other.after_gap for other in self.rows[start : index + 1])
            if start > body and not any(row.cells == other.cells and start == index for other in header):
                is_wider = not naming and index - body < SAMPLE and len(values_in(row)) > widest + 1
                if self._starts_table(index, header, usual, is_apart or start < index or is_wider, is_trusted):
                    return start
                may_continue = has_sections or start == index  # A label may head a group of this table's rows.
                if is_apart and not is_trusted and not (may_continue and self._fits(index, body, usual)):
                    return start
            if index - body < SAMPLE:
                widest = max(widest, len(values_in(row)) - bool(text_at(row, corner)))
        # Lone texts at the end are rows with one value, unless something sets them apart.
        ending = range(max(first_label or len(self.rows), body + 1), len(self.rows))
        return next((index for index in ending if _looks_like_note(self.rows[index])), len(self.rows))

    def _starts_table(
        self, index: int, header: list[Row], usual: dict[int, Kind], is_set_off: bool, is_trusted: bool
    ) -> bool:
        """Say whether a row is the header of another table. `is_trusted` if this one's header is marked."""
        row, corner = self.rows[index], min(usual, default=0)
        if row.header and not self.rows[index - 1].header:
            return bool(self._header(index)[0])
        same_corner = bool(header) and text_at(row, corner).casefold() == text_at(header[0], corner).casefold()
        if not (row.bold or same_corner or is_set_off or not text_at(row, corner)) or has_figures(row):
            return False
        if may_be_amounts(row) and not (same_corner and len(usual) == 2):
            return False
        if row.bold and is_set_off and self._header(index)[1]:
            return True
        if is_trusted and not (row.bold or "period" in kinds_in(row).values()):
            return False
        found = self._header(index)[0]
        following = self._sample(index + len(found))
        return bool(found) and has_figures(following[0]) and stands_over_figures(found[-1], column_kinds(following))

    def _fits(self, index: int, body: int, usual: dict[int, Kind]) -> bool:
        """Say whether the block at `index`, which follows an empty row, has the shape of the table's first rows."""
        block, known = self._sample(index), self.rows[body : min(index, body + SAMPLE)]
        kinds = column_kinds(block)
        if any(kind == "figure" and usual.get(column) == "text" for column, kind in kinds.items()):
            return False
        figures = [column for column, kind in usual.items() if kind != "text"]
        if figures and all(kinds.get(column) == "text" for column in figures):
            return False
        shapes = [filled_columns(row) for row in known]
        may_be_total = len(block) == 1 and bool(figures) and figures[-1] in kinds
        return may_be_total or any(filled_columns(row) in shapes for row in block)


def _is_rival(body: list[Row], corner: str) -> bool:
    """Say whether the first row of a body may be the true header, and the row above it only a remark."""
    first, usual = body[0], column_kinds(body[1:])
    if may_be_amounts(first):
        return False
    if first.bold or first.after_gap:
        return stands_over_figures(first, usual)
    return bool(corner) and renames_figures(first, usual)


def _looks_like_note(row: Row) -> bool:
    return row.after_gap or is_banner(row) or len(values_in(row)[0]) > 60
