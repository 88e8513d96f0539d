"""Naming a table's columns. They get names only if the file marks its header, or if the cells leave no doubt."""

import re
from collections import Counter
from itertools import pairwise

from rebut.readers.rows import (
    UNIT,
    Merged,
    Row,
    column_kinds,
    filled_columns,
    has_figures,
    is_label,
    kinds_in,
    text_at,
    text_of,
    values_in,
)
from rebut.readers.values import Kind, is_units, kind_of

_AMOUNT = re.compile(r"[$€£¥₹] ?[1-9]")
_ADDRESS = re.compile(r"\w@\w|://")
_MAX_NAME = 80  # Characters. Among other text, a longer cell is prose.


def stands_over_figures(row: Row, usual: dict[int, Kind]) -> bool:
    """Say whether a row has only words or periods, and some of them where the rows below have figures."""
    kinds = kinds_in(row)
    over_figures = [text_at(row, column) for column in kinds if usual.get(column) == "figure"]
    return bool(over_figures) and _could_name(row, usual) and not any(map(_AMOUNT.search, over_figures))


def renames_figures(row: Row, usual: dict[int, Kind]) -> bool:
    """Say whether a row has different words above each column of figures, as a header would."""
    return stands_over_figures(row, usual) and _suffices([row], usual)


def is_row_of_years(row: Row) -> bool:
    """Tell years such as 2023 and 2024 from amounts such as 1950 and 2000."""
    years = [int(text) for text in values_in(row) if text.isdecimal() and kind_of(text) == "period"]
    return len(set(years)) > 1 and all(abs(first - second) <= 10 for first, second in pairwise(years))


def may_be_amounts(row: Row) -> bool:
    """Say whether a row has a bare number such as 2000, and nothing to show that it is a year."""
    return any(text.isdecimal() for text in values_in(row)) and not is_row_of_years(row)


def continues_header(upper: list[Row], row: Row, usual: dict[int, Kind]) -> bool:
    """Say whether a row is one more row of names, and not the first row of values."""
    if Merged.ABOVE in row.cells and Merged.LEFT in upper[-1].cells:
        return not has_figures(row)
    if not stands_over_figures(row, usual) or is_label(row, min(usual)):
        return False
    corner, *others = usual
    cells = [text for column in others if (text := text_at(row, column))]
    if not text_at(row, corner) or (row.bold and upper[-1].bold) or all(map(UNIT.fullmatch, cells)):
        return True
    if may_be_amounts(row):
        return False
    return not _suffices(upper, usual) or (not text_at(upper[-1], corner) and is_row_of_years(row))


def naming_rows(header: list[Row], usual: dict[int, Kind]) -> list[Row]:
    """Drop the rows of a header that may speak of the whole table, as a period in a far corner does.

    These are top rows that leave columns uncovered, where the rows below them name each column already, and one note
    on units below a row of years.
    """
    if len(header) > 1 and is_row_of_years(header[-2]) and is_units(" ".join(values_in(header[-1]))):
        header = header[:-1] if len(values_in(header[-1])) == 1 else header
    for top, row in enumerate(header[:-1]):
        covers_all = set(filled_columns(row)) >= set(list(usual)[1:])
        is_group = Merged.LEFT in row.cells and len(values_in(row)) > 1
        wraps = row.bold and len(values_in(row)) > 1 and not text_at(row, min(usual, default=0))
        if row.header or covers_all or is_group or wraps or not _suffices(header[top + 1 :], usual):
            return header[top:]
    return header[-1:]


def is_plain(header: list[Row], body: list[Row], *, marked_elsewhere: bool, expected: bool) -> bool:
    """Say whether rows that the file does not call a header are plainly the names of the columns below.

    `marked_elsewhere` means that the grid has a header in bold. `expected` means that it should open with one.
    """
    usual = column_kinds(body)
    names = names_of(header)
    corner = min(usual)
    has_empty_corner = not text_at(header[0], corner)
    columns = [column for column in usual if column != corner or not has_empty_corner]
    if 2 * sum(column < len(names) and bool(names[column]) for column in columns) <= len(columns):
        return False
    is_bold = any(row.bold for row in header) and not all(row.bold for row in body[:2])
    if is_bold and has_empty_corner:
        return True
    if not all(_could_name(row, usual) for row in header[-1:]) or any(map(has_figures, header)):
        return False
    if any(map(_has_labelled_value, header)):
        return False
    if is_bold:
        return True
    if marked_elsewhere or (len(usual) == 2 and not has_empty_corner and _is_form(header[-1], body, columns[-1])):
        return False
    if any(usual[column] != "text" and column < len(names) and names[column] for column in usual):
        return True
    return could_name_words(header[0], body, usual) and (expected or (len(usual) > 2 and len(body) > 2))


def names_of(header: list[Row]) -> list[str]:
    """Name the columns, joining stacked names from the top down."""
    width = max((len(row.cells) for row in header), default=0)
    stacks: list[list[str]] = [[] for _ in range(width)]
    for row, lower in pairwise([*header, Row([])]):
        for stack, name in zip(stacks, _spread(row, lower), strict=False):
            stack.append(name)
    return [" / ".join(dict.fromkeys(filter(None, stack))) for stack in stacks]


def _spread(row: Row, lower: Row) -> list[str]:
    """Repeat a group's name over each column of its group."""
    names: list[str] = []
    for cell in row.cells:
        names.append(names[-1] if cell is Merged.LEFT and names else text_of(cell))
    # Saving as CSV undoes a merge, but a run of names that recurs below shows where the groups are.
    below = [text_of(cell) for cell in lower.cells]
    counts = Counter(filter(None, below))
    first = next((column for column, name in enumerate(below) if counts[name] > 1), None)
    if first is None or Merged.LEFT in row.cells:
        return names
    size = below.index(below[first], first + 1) - first
    names += [""] * (len(below) - len(names))
    for start in range(first, len(below) - size + 1, size):
        group = list(filter(None, names[start : start + size]))
        if len(group) == 1 and below[start : start + size] == below[first : first + size]:
            names[start : start + size] = group * size
    return names


def _suffices(header: list[Row], usual: dict[int, Kind]) -> bool:
    """Say whether each column of figures has a name of its own."""
    names = names_of(header)
    figures = [column for column, kind in usual.items() if kind == "figure"]
    given = [names[column] for column in figures if column < len(names) and names[column]]
    return len(set(given)) == len(figures)


def _could_name(row: Row, usual: dict[int, Kind]) -> bool:
    """Rule out a row with a figure, with "n/a", or with a date above other dates."""
    kinds = kinds_in(row)
    if any(kind == "figure" or kind == "period" == usual.get(column) for column, kind in kinds.items()):
        return False
    if len({text for text in values_in(row) if text.isdecimal()}) > 1 and not is_row_of_years(row):
        return False
    return not any(text[0].isalpha() and kind_of(text) == "empty" for text in values_in(row))


def _has_labelled_value(row: Row) -> bool:
    """Say whether a row holds something like `Ref.:` and then `BP-220`."""
    values = values_in(row)
    if len(values) > 2 and not any(value.endswith(":") for value in values[1:]):
        return False  # A colon in the corner leads in to the rows' labels.
    return any(label.endswith(":") and not value.endswith(":") for label, value in pairwise(values))


def _is_form(first: Row, body: list[Row], column: int) -> bool:
    """Say whether two columns may be labels with their values beside them. Such values are of mixed sorts."""
    if kind_of(text_at(first, column)) == "period":
        return False
    values = [text for row in body if kind_of(text := text_at(row, column)) != "empty"]
    sorts = Counter("percent" if "%" in text else "figure" if text.isdecimal() else kind_of(text) for text in values)
    return 2 * max(sorts.values(), default=0) <= len(values)


def could_name_words(row: Row, body: list[Row], usual: dict[int, Kind]) -> bool:
    """Say whether a row could name columns of words: a name is short, and does not recur among its own values."""
    others = [other for other in body if other.cells != row.cells]
    for column in usual:
        name = text_at(row, column)
        is_prose = len(name) > _MAX_NAME and 2 * len(text_at(body[0], column)) > len(name)
        if name and (is_prose or _ADDRESS.search(name) or any(text_at(other, column) == name for other in others)):
            return False
    return Merged.LEFT not in row.cells
