"""Writing the SQL for the sum, average or count of one column."""

import re
from collections import Counter

from rebut.case.arithmetic import NoValue
from rebut.clerk.queries.cells import Column, number_in
from rebut.clerk.queries.database import quoted
from rebut.clerk.queries.tables import QueryTable
from rebut.text import shorten, words

_FUNCTIONS = {"sum": "sum", "average": "avg", "count": "count"}
_CONDITION = re.compile(r"(?P<column>.+?) ?(?P<operator><=|>=|!=|<>|[=<>:]) ?(?P<value>.+)")
_ONE_COLUMN = re.compile(r'\(?("[^"]+") IN \((?:(?! OR ).)*')


def column_sql(take: str, column: str, where: str, table: QueryTable, row_id: str) -> str:
    """Write a query over the table that has this row. `where` has conditions, with semicolons between them."""
    counted = "*" if take == "count" and not column else quoted(table.column(column).name)
    conditions = [_condition(text, table) for text in _parts(where, table)]
    # "Leeds and York" means either depot, but as two conditions it would count no row.
    matched = Counter(match[1] for condition in set(conditions) if (match := _ONE_COLUMN.fullmatch(condition)))
    if twice := [name for name, count in matched.items() if count > 1]:
        raise NoValue(f"No row has two values under {twice[0]}. Put | between them, to keep the rows that have either.")
    chosen = f" WHERE {' AND '.join(conditions)}" if conditions else ""
    return f"SELECT {_FUNCTIONS[take]}({counted}) FROM {quoted(row_id)}{chosen}"


def _parts(where: str, table: QueryTable) -> list[str]:
    """Split conditions apart, unless the separator is part of a cell's own text."""
    if not where.strip():
        return []
    for separator in (";", "(?i) and ", ", "):
        parts = [part.strip() for part in re.split(separator, where) if part.strip()]
        if parts[1:] and not _cells_reading(where.strip(), table):
            return [piece for part in parts for piece in _parts(part, table)]
    return [where.strip()]


def _condition(text: str, table: QueryTable) -> str:
    match = _CONDITION.fullmatch(text)
    is_comparison = match is not None and match["operator"] not in ":="
    if not is_comparison and (found := _cells_reading(text, table)):
        return f"({' OR '.join(_among(column, cells) for column, cells in found.items())})"
    if match is None:
        raise NoValue(f'No row of that table has a cell that reads "{shorten(text, 40)}". Put ; between conditions.')
    column, operator = table.column(match["column"]), match["operator"]
    if operator in ("<", "<=", ">", ">="):
        return f"{quoted(column.name)} {operator} {_literal(match['value'], column)}"
    cells = []
    for value in map(str.strip, match["value"].split("|")):
        if not (alike := _reading(value, column)):
            raise NoValue(f'No row of that table has "{shorten(value, 40)}" under "{column.name}".')
        cells += alike
    return f"NOT coalesce({_among(column, cells)}, 0)" if is_comparison else _among(column, cells)


def _cells_reading(text: str, table: QueryTable) -> dict[Column, list[str]]:
    """Find the cells that read as a text does, with or without the name of their column before it."""
    found, wanted = {}, words(text)
    for column in table.columns:
        name = words(column.name)
        cells = _reading(text, column)
        if not cells and wanted[: len(name)] == name and (match := re.search(r"[:=] ?(.+)", text)):
            cells = _reading(match[1], column)
        elif not cells and not column.numbers:
            cells = [cell for cell in sorted(set(column.texts)) if cell and name + words(cell) == wanted]
        if cells:
            found[column] = cells
    return found


def _reading(text: str, column: Column) -> list[str]:
    if column.numbers:
        number = number_in(text)
        return [text] if number is not None and number in column.numbers.values() else []
    wanted, cells = words(text), sorted(set(column.texts) - {""})
    same = [cell for cell in cells if cell.casefold() == text.casefold()]  # "A+" is not "A-".
    return same or [cell for cell in cells if wanted and words(cell) == wanted]


def _among(column: Column, cells: list[str]) -> str:
    return f"{quoted(column.name)} IN ({', '.join(_literal(cell, column) for cell in cells)})"


def _literal(text: str, column: Column) -> str:
    if not column.numbers:
        return "'" + text.replace("'", "''") + "'"
    if (number := number_in(text)) is None:
        raise NoValue(f'"{column.name}" holds figures, and "{shorten(text, 40)}" is not one.')
    return f"{number:f}"
