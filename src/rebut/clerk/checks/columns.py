"""Summing, averaging and counting a table's column. Every row counts, whether or not a model was shown it."""

import re
from decimal import Decimal

from rebut.case.arithmetic import NoValue
from rebut.case.calculations import shown
from rebut.case.claims import Evidence
from rebut.clerk.checks.citations import source_path
from rebut.clerk.numbers.sources import cell_figure
from rebut.readers.document import Document, Table, TableRow
from rebut.readers.values import kind_of
from rebut.text import counted, shorten, words

_LISTED = 12  # Values that the working shows one by one.
_TOTAL = re.compile(
    r"(?:(?:grand|sub)[- ]?)?totals?\b.*|.*\b(?:sub)?totals?:?|sum|average|mean|summe|gesamt\w*|合计|总计|合計",
    re.IGNORECASE,
)


def aggregate(take: str, column: str, where: str, cited: Evidence, document: Document) -> tuple[Decimal, str]:
    """Sum, average or count a column of the cited row's table. Return the value and its origin in words."""
    table = table_of(cited, document)
    if table is None:
        raise NoValue(f"{cited.id} is no row of a table, so it has no column to {take}.")
    rows = [row for row in table.rows if any(row.cells) and not _is_total(row)]
    totals = not where and any(map(_is_total, table.rows))
    if where and not (rows := [row for row in rows if _has(row, where, table)]):
        raise NoValue(f'No row of that table has a cell that reads "{shorten(where, 40)}".')
    index = _index(table, column) if column or take != "count" else None
    rows = rows if index is None else [row for row in rows if kind_of(row.cells[index]) != "empty"]
    scope = counted(len(rows), "row") + (f" with “{where}”" if where else "") + (", without totals," if totals else "")
    scope += f" of “{table.caption}” in {source_path(cited)}" if table.caption else f" of {source_path(cited)}"
    if take == "count" or index is None:
        return Decimal(len(rows)), f"the count of {scope}"
    if not rows:
        raise NoValue(f'The column "{table.columns[index]}" has no figures.')
    values = [_value(row, index, table, document) for row in rows]
    listed = f" ({' + '.join(shown(float(value)) for value in values)})" if len(values) <= _LISTED else ""
    total = sum(values, Decimal(0))
    return total if take == "sum" else total / len(values), f"the {take} of “{table.columns[index]}” in {scope}{listed}"


def table_of(cited: Evidence, document: Document) -> Table | None:
    """Find the table of which a sentence is a row."""
    return next(
        (table for table in document.tables if any(row.start <= cited.start < row.end for row in table.rows)), None
    )


def _is_total(row: TableRow) -> bool:
    label = next((cell for cell in row.cells if kind_of(cell) != "empty"), "")
    return bool(_TOTAL.fullmatch(label))


def _has(row: TableRow, where: str, table: Table) -> bool:
    """Say whether a row has a cell that reads `where`, with or without the name of its column before it."""
    wanted = words(where)
    return any(
        wanted in (words(cell), words(f"{name} {cell}")) for name, cell in zip(table.columns, row.cells, strict=True)
    )


def _index(table: Table, column: str) -> int:
    """Find the column of that name, or else the only one whose name has all of those words."""
    names, wanted = [words(name) for name in table.columns], words(column)
    fitting = [n for n, name in enumerate(names) if name == wanted] or [
        n for n, name in enumerate(names) if set(wanted) <= set(name)
    ]
    if len(fitting) != 1 or not wanted:
        listed = shorten(", ".join(filter(None, table.columns)), 200)
        raise NoValue(f'"{shorten(column, 40)}" does not name one column of that table, which has: {listed}.')
    return fitting[0]


def _value(row: TableRow, index: int, table: Table, document: Document) -> Decimal:
    if (found := cell_figure(document, table, row, index)) is None:
        cell = shorten(row.cells[index], 40)
        raise NoValue(f'"{cell}" ({row.location}) is not one figure, so its column cannot be added up.')
    return found.full if found.units.certain else found.value
