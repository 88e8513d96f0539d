"""Cells that hold several lines. People type a column of items in one cell, and their amounts in the next."""

from rebut.readers.rows import Cell, Merged
from rebut.readers.values import kind_of


def unstacked(cells: list[Cell], *, is_first: bool = False, is_header: bool = False) -> list[list[Cell]]:
    """Give a row for each line if a row's cells plainly pair up line by line, and otherwise the row on one line."""
    stacks = {} if is_header else _paired_stacks(cells, is_first)
    if not stacks:
        return [[on_one_line(cell, is_header) if isinstance(cell, str) else cell for cell in cells]]
    rows = []
    for number, lines in enumerate(zip(*stacks.values(), strict=True)):
        row: list[Cell] = []
        own = dict(zip(stacks, lines, strict=True))
        for column, cell in enumerate(cells):
            if column in own:
                row.append(own[column])
            elif isinstance(cell, str) and cell.strip():
                row.append(Merged.ABOVE if number else cell.strip())
            else:
                row.append(cell.strip() if isinstance(cell, str) else cell)
        rows.append(row)
    return rows


def on_one_line(cell: str, is_header: bool = False) -> str:
    """Join a cell's lines. Commas part them, so that 12 above 500 never reads as 12 500."""
    text, *others = [line for line in cell.split("\n") if line.strip()] or [""]
    for line in others:
        runs_on = text[-1] in ".,;:!?" or line[0] == "(" or line[0].islower() or is_header
        text += f" {line}" if runs_on and not (text[-1].isdigit() and line[0].isdigit()) else f", {line}"
    return text


def _paired_stacks(cells: list[Cell], is_first: bool) -> dict[int, list[str]]:
    """Find the lines of each stacked column, if one holds labels, another holds values, and all are equally long."""
    texts = {column: cell for column, cell in enumerate(cells) if isinstance(cell, str) and cell.strip()}
    typed = {column: text.rstrip().split("\n") for column, text in texts.items() if "\n" in text.rstrip()}
    if len(typed) < 2:
        return {}
    # A lone figure could belong to any of the lines.
    if any(kind_of(text.strip()) == "figure" for column, text in texts.items() if column not in typed):
        return {}
    # Empty lines may be mere spacing, or may hold the place of a missing value.
    filled = {column: [line for line in lines if line.strip()] for column, lines in typed.items()}
    for stacks in (filled, typed):
        if len({len(lines) for lines in stacks.values()}) == 1:
            labels = [column for column, lines in stacks.items() if _are_labels(lines)]
            values = [column for column, lines in stacks.items() if _are_values(lines, is_first)]
            if labels and values and len({*labels, *values}) > 1:
                return stacks
    return {}


def _are_labels(lines: list[str]) -> bool:
    """Tell separate labels from one that runs over several lines, such as "Cost of" above "sales"."""
    first, *others = lines
    if any(line.startswith("(") and line.endswith(")") for line in others):
        return False
    if not first[:1].islower() and any(line[:1].islower() and line.islower() for line in others):
        return False
    return all(line.strip() and kind_of(line) != "figure" for line in lines)


def _are_values(lines: list[str], is_first: bool) -> bool:
    """Say whether lines are figures or dates. In a first row, a year above a unit is a column's name."""
    if is_first:
        return all(kind_of(line) in ("figure", "empty") for line in lines)
    return all(len(line) <= 25 and (kind_of(line) != "text" or any(map(str.isdigit, line))) for line in lines)
