"""Small questions about the rows of a grid."""

import re
from collections import Counter

from rebut.readers.content import Cell, Merged, Row
from rebut.readers.values import Kind, kind_of

UNIT = re.compile(
    r"\(.*\)|\[.*\]|(?:in )?(?:[$€£¥₹%]|[A-Z]{3}\b) ?(?:['’]?000s?|[kmb]n?|millions?|thousands?)?|['’]000s?"
)


def column_kinds(rows: list[Row]) -> dict[int, Kind]:
    counts: dict[int, Counter[Kind]] = {}
    for row in rows:
        for c, kind in kinds_in(row).items():
            counts.setdefault(c, Counter())[kind] += 1
    return {c: max(count, key=lambda kind: (count[kind], kind == "figure")) for c, count in counts.items()}


def kinds_in(row: Row) -> dict[int, Kind]:
    return {c: kind for c, cell in enumerate(row.cells) if (kind := kind_of(text_of(cell))) != "empty"}


def is_section(row: Row) -> bool:
    """Say whether a row is a label that spans the whole table."""
    spans = len(row.cells) > 1 and all(cell is Merged.LEFT for cell in row.cells[1:])
    return spans and not UNIT.fullmatch(text_at(row, 0))


def is_label(row: Row) -> bool:
    found = values_in(row)
    if len(found) != 1 or Merged.ABOVE in row.cells:
        return False
    return bool(text_at(row, 0)) and kind_of(found[0]) != "figure"


def repeats_header(row: Row, header: list[Row]) -> bool:
    return any(text_at(row, 0) == text_at(other, 0) and values_in(row) == values_in(other) for other in header)


def extent(row: Row) -> int:
    return next((c for c in range(len(row.cells), 0, -1) if row.cells[c - 1] != ""), 0)


def values_in(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell and isinstance(cell, str)]


def text_at(row: Row, column: int) -> str:
    return text_of(row.cells[column]) if column < len(row.cells) else ""


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else ""
