"""A stored table made ready for queries: what would make a result from it wrong, and which rows that result used."""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal

from rebut.case.arithmetic import NoValue
from rebut.case.units import CURRENCY, SCALE_LETTERS, Unit, parse_unit, shown
from rebut.clerk.numbers.headings import StatedUnits, stated_scales
from rebut.clerk.numbers.sources import column_units
from rebut.clerk.queries.cells import Column, find_column, read_columns
from rebut.clerk.queries.database import Value
from rebut.clerk.queries.totals import find_totals
from rebut.readers.document import Document, Table
from rebut.text import counted, listed, shorten

_LISTED = 12  # Rows, or runs of rows, that a working names one by one.
_SCALED_ROWS = 200  # In a longer table, a row's label is a name and states no unit.
_LONGEST_TEXT = 300  # Characters of a cell that a query sees.


class QueryTable:
    """Rows are given by their index. `body` has those that a query sees, which are neither totals nor headings."""

    def __init__(self, table: Table, document: Document, path: str) -> None:
        self.table, self._document = table, document
        self.title = f"“{shorten(table.caption, 80)}” in {path}" if table.caption else path
        self.columns = read_columns(table)
        self._totals = find_totals(table, self.columns)
        sections = {row.section for row in table.rows}
        self.body = [
            index
            for index, row in enumerate(table.rows)
            if any(row.cells) and index not in self._totals.certain
            if len(row.cells) == 1 or any(row.cells[1:]) or row.cells[0].rstrip(":") not in sections
        ]

    def column(self, name: str) -> Column:
        return find_column(name, self.columns, self.table)

    def values(self, columns: Sequence[Column]) -> Iterator[list[Value]]:
        """Yield each row's index and its values in these columns."""
        for index in self.body:
            yield [index, *(_value(column, index) for column in columns)]

    def unit(self, column: Column, rows: Collection[int]) -> Unit:
        """Return the unit of a column's numbers, as far as its cells and headings state it."""
        stated = self._stated(column)
        own = parse_unit(next((column.units[row] for row in rows if row in column.units), "").upper())
        if stated.percent or own.rest == "%":
            return Unit(rest="%")
        if not (stated.certain or column.scaled):
            return Unit()
        return Unit(own.currency or stated.currency, 1 if column.scaled else stated.scale, own.rest.lower())

    def _stated(self, column: Column) -> StatedUnits:
        return column_units(self._document, self.table, self.columns.index(column))

    def require_values(self, column: Column, rows: Collection[int]) -> None:
        """Refuse if one of these rows, or a row that was lost, has no usable value in a column."""
        if faulty := sorted(column.faults.keys() & rows):
            raise NoValue(
                f'In {self.title}, "{column.name}" in {self._named(faulty[0])} is {column.faults[faulty[0]]}, '
                "so a result from that column would be incomplete."
            )
        numbers = {row.number for row in self.table.rows}
        for missing in self.table.missing:
            if self.columns[missing.column] is column and missing.row not in numbers:
                raise NoValue(f'In {self.title}, "{column.name}" in row {missing.row} is {missing.cause}.')

    def require_one_unit(self, column: Column, rows: Collection[int]) -> None:
        units = [column.units.get(row, "") for row in sorted(column.numbers.keys() & rows)]
        found = list(dict.fromkeys(filter(None, units)))
        # A currency is often printed on a few rows, and another unit on the first alone. One letter marks a note.
        is_qualified = any(len(unit) > 1 and not re.search(CURRENCY, unit) for unit in found) and not units[0]
        if 0 < 2 * units.count("%") < len(units) or is_qualified:
            found.append("amounts")
        if len({unit.removesuffix("s") for unit in found}) > 1:
            raise NoValue(f'In {self.title}, "{column.name}" mixes {listed(found[:6])}, which cannot be combined.')
        scaled = column.scaled.intersection(rows)
        is_partly_scaled = scaled and any(column.numbers.get(row) for row in rows if row not in scaled)
        if is_partly_scaled and (self._stated(column).scale > 1 or SCALE_LETTERS.keys() & found):
            raise NoValue(f'In {self.title}, only some cells of "{column.name}" name a scale of their own.')
        labels = {self.columns[0].texts[row] for row in column.numbers.keys() & rows if len(rows) <= _SCALED_ROWS}
        if len({tuple(scale for _, scale in stated_scales(label)) for label in labels}) > 1:
            raise NoValue(f'In {self.title}, the rows of "{column.name}" are labelled with different scales.')

    def require_one_currency(self, rows: Collection[int], mentioned: Sequence[Column]) -> None:
        """Refuse to add across the values of a column of currencies that the query takes no account of."""
        if any(re.search(CURRENCY, column.name) for column in mentioned):
            return
        for column in self.columns:
            codes = sorted({column.texts[row] for row in rows} - {""})
            if len(codes) > 1 and column not in mentioned and all(re.fullmatch(CURRENCY, code) for code in codes):
                raise NoValue(f'The rows of {self.title} are in {listed(codes)}. Filter or group by "{column.name}".')

    def require_whole(self, rows: Collection[int], named: Collection[str]) -> None:
        """Refuse to sum up rows if some are hidden, or if one may be a total and is not `named` by its label."""
        if hidden := self.table.hidden_rows:
            raise NoValue(
                f"{self.title} has hidden or filtered rows ({_runs(hidden)}), which were not read, so a result from "
                "its rows would be incomplete. Cite the table's own total, if it has one."
            )
        for row, reason in self._totals.doubtful.items():
            own = [column.texts[row] for column in self.columns if column.texts.count(column.texts[row]) == 1]
            if row in rows and len(rows) > 1 and not any(text.casefold() in named for text in own):
                raise NoValue(
                    f"In {self.title}, {self._named(row)} {reason}, so code cannot tell whether to count it. If it "
                    "sums up other rows, leave it out with a condition on its label. If not, name it in a condition "
                    "that lists the labels of the rows to use."
                )

    def working(self, rows: Collection[int], summed: Sequence[Column]) -> str:
        """Say which rows were used and which were left out, and compare with the table's own total."""
        empty = sorted(row for row in rows if summed and not any(row in column.numbers for column in summed))
        used = sorted(set(rows) - set(empty))
        said = f"From {self.title}, it uses {counted(len(used), 'row')}"
        said += f": {_runs([self._number(row) for row in used])}" if used else ""
        if len(summed) == 1 and 1 < len(used) <= _LISTED:
            said += f" ({', '.join(summed[0].texts[row] for row in used)})"
        totals = sorted(self._totals.certain)
        reasons = {"as totals" if totals[1:] else "as a total": totals, "for having no figure": empty}
        left = [f"{self._each(found)} {reason}" for reason, found in reasons.items() if found]
        if others := sorted(set(self.body) - set(rows)):
            which = self._each(others) if len(others) <= _LISTED // 2 else counted(len(others), "row")
            left.append(f"{which} by its conditions")
        sentences = [f"{said}.", f"It leaves out {'; '.join(left)}." if left else "No row is left out."]
        if self.table.hidden_rows:
            sentences.append(f"Its hidden rows ({_runs(self.table.hidden_rows)}) were not read.")
        sentences += [f"Note that {self._named(row)} {why}." for row, why in [*self._totals.doubtful.items()][:3]]
        return " ".join([*sentences, *filter(None, map(self._reconciled, summed))])

    def _reconciled(self, column: Column) -> str:
        if (overall := self._totals.overall) is None or overall not in column.numbers:
            return ""
        total = sum((column.numbers.get(row, Decimal(0)) for row in self.body), Decimal(0))
        agrees = "equals" if total == column.numbers[overall] else f"differs from {shown(float(total))},"
        return f"The table's own total of “{column.name}”, {column.texts[overall]}, {agrees} the sum of its other rows."

    def _each(self, rows: Sequence[int]) -> str:
        more = [f"{len(rows) - _LISTED:,} more"] if len(rows) > _LISTED else []
        return listed([*map(self._named, rows[:_LISTED]), *more])

    def _named(self, row: int) -> str:
        texts = [column.texts[row] for column in self.columns if column.texts[row] and not column.numbers]
        label = ", ".join(texts[:2])
        return f"row {self._number(row)}" + (f" (“{shorten(label, 40)}”)" if label else "")

    def _number(self, row: int) -> int:
        return self.table.rows[row].number or row + 1


def _value(column: Column, row: int) -> Value:
    if row in column.numbers:
        return float(column.numbers[row])
    if column.numbers and row not in column.faults:
        return None
    return column.texts[row][:_LONGEST_TEXT] or None


def _runs(numbers: Sequence[int]) -> str:
    """Name rows by their numbers, as in "rows 2 to 5 and 9"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] + 1 == number:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    names = []
    for first, last in runs[:_LISTED]:
        names += [f"{first} to {last}"] if last - first > 1 else list(map(str, range(first, last + 1)))
    if more := sum(last - first + 1 for first, last in runs[_LISTED:]):
        names.append(f"{more:,} more")
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(names)}"
