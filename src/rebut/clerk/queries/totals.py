"""Telling a table's total rows by arithmetic, whatever they are called.

A row can equal the sum of its neighbours by chance, as in 100, 200, 300. So it counts as a total only if something else
speaks for that too. Otherwise it is doubtful, and the speaker must say which it is. A row's name can settle such a
doubt or raise one, but no row with a figure is left out for its name alone.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import accumulate, pairwise
from math import gcd, prod
from typing import NamedTuple

from rebut.clerk.queries.cells import Column
from rebut.readers.document import Table
from rebut.text import words

_ODDS = 50  # Against chance, for each row of the table, at which arithmetic alone proves a total.
_SMALL_TABLE = 30  # Rows. In a longer table, a lone weak match is chance.
_NEAR = 20  # A last row within one twentieth of the sum of the others may be a total that is out of date.
_TOTAL = re.compile(r"(?:sub)?totals?")


@dataclass
class Totals:
    """Rows are given by their index."""

    certain: set[int] = field(default_factory=set)
    doubtful: dict[int, str] = field(default_factory=dict)  # With the reason, which reads after the row's name.
    overall: int | None = None  # The row that totals all the others.


class _Match(NamedTuple):
    start: int  # How many ordinary rows come before the run that it totals.
    length: int
    odds: float


def find_totals(table: Table, columns: Sequence[Column]) -> Totals:
    return _TotalFinder(table, columns).totals()


class _TotalFinder:
    def __init__(self, table: Table, columns: Sequence[Column]) -> None:
        self._table = table
        summed = [column for column in columns if _is_additive(column)]
        self._amounts = [_as_integers(column.numbers) for column in summed]
        self._grains = [gcd(*amounts.values()) or 1 for amounts in self._amounts]
        self._others = [column for column in columns if not any(column is other for other in summed)]
        self._rows = sorted({row for amounts in self._amounts for row in amounts})
        self._found = Totals()

    def totals(self) -> Totals:
        found, rows = self._found, self._rows
        self._scan(rows, from_below=False)
        if not found.certain:
            self._scan(rows[::-1], from_below=True)  # A total may stand above its rows.
        ordinary = [row for row in rows if row not in found.certain]
        if found.overall is None:
            self._find_overall(ordinary)
        if ordinary[1:] and ordinary[-1] == rows[-1] and rows[-1] not in found.certain:
            self._examine_last(ordinary[:-1], rows[-1])
        valued = set(rows)
        for row in range(len(self._table.rows)):
            if row not in found.certain and self._is_called_total(row, only=True):
                if row in valued:
                    found.doubtful[row] = "is called a total, but is not the sum of the rows above it"
                elif sum(map(bool, self._table.rows[row].cells)) == 1:  # It holds nothing that could be counted.
                    found.certain.add(row)
        return found

    def _scan(self, rows: list[int], *, from_below: bool) -> None:
        """Go through the rows, comparing each with the runs of ordinary rows that end just before it."""
        found, marked = self._found, self._marked(rows)
        running = [[0] for _ in self._amounts]  # Each column's sum after so many ordinary rows.
        positions = [{0: 0} for _ in self._amounts]  # The same, from the sum to the number of rows.
        ordinary: list[int] = []
        group = 0  # The number of ordinary rows before the last total or section.
        for row in rows:
            edges = {0, group}
            if ordinary and self._table.rows[row].section != self._table.rows[ordinary[-1]].section:
                group = len(ordinary)
            starts = set(edges)
            for amounts, sums, position in zip(self._amounts, running, positions, strict=True):
                if amounts.get(row):
                    starts.add(position.get(sums[-1] - amounts[row], 0))
            matches = [match for start in sorted(starts) if (match := self._match(row, start, running, start in edges))]
            closes = row == rows[-1] and not from_below
            if match := next((match for match in matches if self._is_proven(row, match, row in marked, closes)), None):
                found.certain.add(row)
                if match.start == 0 and row == rows[-1]:
                    found.overall = row
                if found.doubtful:
                    for covered in ordinary[match.start :]:
                        found.doubtful.pop(covered, None)
                group = len(ordinary)
                continue
            is_suspect = any(match.length > 1 and match.start in edges for match in matches)
            if is_suspect and not from_below and len(rows) <= _SMALL_TABLE:
                found.doubtful[row] = "equals the sum of the rows just above it"
            ordinary.append(row)
            for amounts, sums, position in zip(self._amounts, running, positions, strict=True):
                sums.append(sums[-1] + amounts.get(row, 0))
                position.setdefault(sums[-1], len(ordinary))

    def _match(self, row: int, start: int, running: Sequence[Sequence[int]], at_edge: bool) -> _Match | None:
        length = len(running[0]) - 1 - start
        odds = self._odds(row, [sums[-1] - sums[start] for sums in running], length, at_edge) if length else 0
        return _Match(start, length, odds) if odds else None

    def _odds(self, row: int, sums: Sequence[int], length: int, at_edge: bool = True) -> float:
        """Return the odds against a row having these sums by chance, or 0 if most of its figures are not these sums."""
        agreeing, compared = [], 0
        for amounts, total, grain in zip(self._amounts, sums, self._grains, strict=True):
            if not (value := amounts.get(row)):
                continue
            compared += 1
            if value == total:
                agreeing.append(max(1, abs(value) / grain / (1 if at_edge else length)))
            elif at_edge and length > 1 and abs(value - total) <= min(length / 2, abs(value) / 200):  # Rounding.
                agreeing.append(max(1, abs(value) / (length + 1)))
        # Columns that are in proportion, such as a price and its tax, have the same odds and count once.
        return prod(set(agreeing)) if agreeing and 2 * len(agreeing) >= compared else 0

    def _is_proven(self, row: int, match: _Match, is_marked: bool, closes: bool) -> bool:
        if is_marked or self._is_called_total(row, only=match.length == 1):
            return True
        if match.length == 1:
            return False
        totals_the_table = closes and match.start == 0 and (match.length > 2 or bool(self._found.certain))
        return totals_the_table or self._is_unlabelled(row) or match.odds >= _ODDS * len(self._rows)

    def _marked(self, rows: list[int]) -> set[int]:
        """Find the rows that alone share a word or an empty cell, where each is the sum of the rows since the last."""
        having: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        for number, column in enumerate(self._others):
            split = {text: set(words(text)) or {""} for text in set(column.texts)}
            for position, row in enumerate(rows):
                for word in split[column.texts[row]]:
                    having[number, word].append(position)
        running = [[0, *accumulate(amounts.get(row, 0) for row in rows)] for amounts in self._amounts]
        marked: set[int] = set()
        for (_, word), positions in having.items():
            if len(positions) < (2 if word else 1) or 2 * positions[-1] < len(rows):
                continue
            groups = [(before + 1, end) for before, end in pairwise([-1, *positions]) if end > before + 1]
            if any(end - start > 1 for start, end in groups) and all(
                self._odds(rows[end], [sums[end] - sums[start] for sums in running], end - start)
                for start, end in groups
            ):
                marked.update(rows[position] for position in positions)
        return marked

    def _find_overall(self, ordinary: list[int]) -> None:
        """Look for a row that is the sum of all the others wherever it stands, as after sorting."""
        if len(ordinary) < 3:
            return
        sums = self._sums(ordinary)
        for row in ordinary:
            others = [total - amounts.get(row, 0) for amounts, total in zip(self._amounts, sums, strict=True)]
            if odds := self._odds(row, others, len(ordinary) - 1):
                if self._is_proven(row, _Match(0, len(ordinary) - 1, odds), False, False):
                    self._found.certain.add(row)
                    self._found.doubtful.clear()
                    self._found.overall = row
                    return
                if row == ordinary[0]:
                    self._found.doubtful[row] = "equals the sum of all the other rows"

    def _examine_last(self, above: list[int], row: int) -> None:
        """Doubt a last row that may sum up the others in some other way."""
        found = self._found
        columns = zip(self._amounts, self._sums(above), strict=True)
        pairs = [(amounts[row], total) for amounts, total in columns if row in amounts]
        varies = any(len({amounts.get(other) for other in above}) > 1 for amounts in self._amounts)
        is_average = varies and all(abs(value * len(above) - total) * 2 <= len(above) for value, total in pairs)
        stands_apart = self._rows[-2] in found.certain or len(above) in range(3, _SMALL_TABLE)
        if is_average and stands_apart:
            found.doubtful.setdefault(row, "equals the average of the rows above it")
        elif len(above) > 2 and all(total and abs(value - total) * _NEAR <= abs(total) for value, total in pairs):
            found.doubtful.setdefault(row, "is close to the sum of the rows above it, but not equal to it")
        elif self._is_unlabelled(row):
            found.doubtful.setdefault(row, "has no label, and is not the sum of the rows above it")

    def _sums(self, rows: Sequence[int]) -> list[int]:
        return [sum(amounts.get(row, 0) for row in rows) for amounts in self._amounts]

    def _is_unlabelled(self, row: int) -> bool:
        """Tell whether a row has figures alone, in a table whose first rows have labels."""
        labelled = [column for column in self._others if all(column.texts[other] for other in self._rows[:2])]
        return bool(labelled) and not any(column.texts[row] for column in self._others)

    def _is_called_total(self, row: int, *, only: bool) -> bool:
        """Tell whether a cell says "total". With `only`, its other words must be the table's own."""
        table = self._table
        for column in self._others:
            if "total" in column.texts[row].lower():
                said = words(column.texts[row])
                rest = {word for word in said if not _TOTAL.fullmatch(word)}
                own = words(" ".join(["grand sub", table.caption, table.rows[row].section, *table.columns]))
                if len(rest) < len(said) and (not only or rest <= set(own)):
                    return True
        return False


def _is_additive(column: Column) -> bool:
    """Tell whether a total row could hold a column's sum. Percentages and the rows' own numbers say nothing of that."""
    values = list(column.numbers.values())
    is_serial = len(values) > 2 and all(after - before == 1 for before, after in pairwise(values))
    return bool(values) and not is_serial and 2 * list(column.units.values()).count("%") < len(values)


def _as_integers(numbers: dict[int, Decimal]) -> dict[int, int]:
    """Scale a column so that 1 is the worth of its last decimal place."""
    places = max(0, *(-int(value.as_tuple().exponent) for value in set(numbers.values())))
    return {row: int(value.scaleb(places)) for row, value in numbers.items()}
