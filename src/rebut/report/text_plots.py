"""A scatter plot in characters, for the terminal, Markdown and print."""

from collections import defaultdict

from rebut.record.blocks import Table
from rebut.report.plots import scatter_axes
from rebut.text import one_line

_COLUMNS, _ROWS_A_TICK = 56, 3
_MARGIN = 7  # Characters, for the figures on the left.


def draw(table: Table) -> list[str]:
    """Draw a table's scatter plot, if it has one, as lines of equal-width type. Points are numbers, with a key."""
    if not (plot := table.scatter) or not plot.points:
        return []
    across, up = scatter_axes(plot)
    last_row = _ROWS_A_TICK * (len(up.ticks) - 1)
    grid = [[" "] * (_COLUMNS + 1) for _ in range(last_row + 1)]

    def row_of(value: float) -> int:
        return round(up.place(value, last_row, 0))

    def column_of(amount: float) -> int:
        return round(across.place(amount, 0, _COLUMNS))

    if plot.reference is not None:
        grid[row_of(plot.reference)] = ["."] * (_COLUMNS + 1)
    numbers: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for number, (amount, point) in enumerate(plot.points, 1):
        numbers[row_of(point.value)].append((column_of(amount), number))
        for row in range(row_of(point.high), row_of(point.low) + 1):
            grid[row][column_of(amount)] = ":"
    for row, marks in numbers.items():
        _write(grid[row], [(column, str(number)) for column, number in marks], ",")

    figures = {row_of(tick): up.written(tick) for tick in up.ticks}
    lines = [plot.y_label, *(f"{figures.get(n, ''):>{_MARGIN}} |{''.join(row)}" for n, row in enumerate(grid))]
    scale = [" "] * _COLUMNS
    _write(scale, [(column_of(tick) + _MARGIN, across.written(tick)) for tick in across.ticks], " ")
    lines += [f"{'':{_MARGIN}} +{'-' * (_COLUMNS + 1)}", "".join(scale), plot.x_label.center(_COLUMNS + 2 * _MARGIN)]
    for number, (_, point) in enumerate(plot.points, 1):
        remark = f" ({plot.remarks[point.label]})" if point.label in plot.remarks else ""
        lines.append(f"{number:>{_MARGIN}}  {one_line(point.label)}{remark}")
    return [line.rstrip() for line in lines]


def _write(cells: list[str], texts: list[tuple[int, str]], separator: str) -> None:
    """Write texts at their columns. One that would touch the last follows it, after the separator."""
    end = -1
    for column, text in sorted(texts):
        start, written = (end, separator + text) if column <= end else (column, text)
        end = start + len(written)
        cells += [" "] * (end - len(cells))
        cells[start:end] = written
