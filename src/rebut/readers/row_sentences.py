"""The sentences that a table's rows become."""

import re
import textwrap

from rebut.readers.document import MissingValue
from rebut.readers.rows import ArrangedTable, Merged, Row
from rebut.readers.text import shorten, tidy
from rebut.readers.values import kind_of

MAX_ROW = 8_000  # Characters in a row's sentence. A longer row goes on in further sentences, under the same names.
MAX_NAME = 500
_ERROR = re.compile(r"#(?:N/A|NV|[A-Z/0]{3,9}[!?])")


class RowWriter:
    """Turns a table's rows, from the top down, into cells to store and sentences."""

    def __init__(self, table: ArrangedTable, columns: list[str], caption: str) -> None:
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
        self._repeats_names = is_regular and names_used >= set(filter(None, map(tidy, table.columns)))
        shown = used | {column for row in table.heading for column, cell in enumerate(row.cells) if cell}
        self._shown = sorted(shown)
        # Two columns of labels and figures read as `Label: figure`, since they can mean nothing else.
        self._is_pairs = len(used) == 2 and (table.is_form or any(map(_is_labelled_figure, table.rows[:30])))

    def read_heading(self, row: Row) -> tuple[list[str], str]:
        """Return the cells of a row above the body, and its line if it needs one."""
        cells = [""] * len(self._columns)
        for column, cell in enumerate(row.cells[: len(cells)]):
            if isinstance(cell, str):
                cells[column] = self._above[column] = tidy(cell)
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
        opening = ", ".join(filter(None, [self._caption, tidy(row.section)])) if row.section else self._caption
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
                cells[column] = said[column] = self._above[column] = text = tidy(cell)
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
        for index, piece in enumerate(textwrap.wrap(value, MAX_ROW - 4 * MAX_NAME, break_on_hyphens=False) or [""]):
            phrase = f"{shorten(name, MAX_NAME)}: {piece}" if name else piece
            if found and not index and len(found[-1]) + len(separator + phrase) <= MAX_ROW:
                found[-1] += separator + phrase
            else:
                found.append(f"{opening}{label} (continued); {phrase}" if found else opening + phrase)
    return [sentence.strip() for sentence in found if sentence.strip()]
