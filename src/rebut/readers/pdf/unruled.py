"""Finding tables by the white space that runs down between their columns."""

import re
from itertools import pairwise
from operator import attrgetter
from statistics import median

from rebut.readers.pdf.cells import PageTable, Span, is_figure, overlap
from rebut.readers.pdf.layout import Level, column_spans, columns_under, lay_out
from rebut.readers.pdf.lines import levels, pieces
from rebut.readers.pdf.shapes import Line, Rule
from rebut.readers.values import is_caption

_FORMULA = re.compile("[=|{}\u2200-\u2211\u2213-\u2263\u2266-\u23ff\uf8e0-\uf8ff\ufffd]")
_MAX_STEP = 3.6  # From one row to the next, times the size of the type.
_MAX_LONE = 6  # Lines in a row that have one cell each.


def unruled_tables(lines: list[Line], rules: list[Rule], above: list[Span]) -> tuple[list[PageTable], list[Line]]:
    """Find the unruled tables, and return them with the lines that are left.

    `above` has the columns of a table that ended the page before.
    """
    rows = levels([piece for line in lines for piece in pieces(line)])
    grids: list[PageTable] = []
    start = 0
    while start < len(rows):
        if len(rows[start]) < 2:
            start += 1
            continue
        end = _end(rows, start)
        carried = above if start < 5 and not grids and above and _fit(rows[start:end], above) else []
        found = rows[start:end]
        if carried or _is_table(found):
            columns = carried or column_spans(found)
            if carried and _fit(rows[:start], carried) and any(is_figure(row) for row in rows[:start]):
                start = 0  # The first row's cells are each on a level of their own.
            taken = {line for grid in grids for line in grid.lines}
            while (
                start
                and rows[start - 1][0] not in taken
                and _heads(rows[start - 1], rows[start], columns, bool(carried))
            ):
                start -= 1
            grids.append(lay_out(rows[start:end], columns, rules))
            start = end
        else:
            start += 1 if end - start < 12 else end - start
    used = {word for grid in grids for line in grid.lines for word in line.words}
    if not used:
        return [], lines
    left = ([word for word in line.words if word not in used] for line in lines)
    return grids, [
        line if words == line.words else Line(words) for line, words in zip(lines, left, strict=True) if words
    ]


def _end(rows: list[Level], start: int) -> int:
    """Find where the rows that share gutters stop.

    Lines of one cell count if more rows follow, or if they end a cell.
    """
    end, widest = start + 1, rows[start]
    steps: list[float] = []
    for index in range(start + 1, len(rows)):
        row, size = rows[index], rows[index][0].size
        step = row[0].base - rows[index - 1][0].base
        if step > _MAX_STEP * size or index - end >= _MAX_LONE or is_caption(row[0].text):
            break
        above, is_next = rows[index - 1], index == end  # Whether it directly follows the rows that are taken.
        if len(row) == 1:
            [line] = row
            if is_next and step < 1.2 * max(steps, default=0) and _is_amount_under(line, above):
                end = index + 1
                continue
            crossed = [cell for cell in widest if cell.overlaps(line)]
            if len(crossed) > 1 and (len(line.text) > 60 or line.text.endswith((".", ":")) or not is_next):
                break
            wraps = len(crossed) == 1 and step < 1.45 * size and _wraps(line, crossed[0], widest)
            is_drawn_within = step < 1.5 * size and line.order < above[-1].order
            if step < size or (is_next and (wraps or is_drawn_within)):
                end = index + 1
            continue
        is_lower_header = len(steps) < 2 and len(row) > len(widest) and step < 2.2 * size
        is_interrupted = len(steps) > 1 and (not is_next or step > 1.6 * max(steps))
        if not (_shares_gutter(row, widest) or is_lower_header) or (is_interrupted and not _is_under(row, widest)):
            break
        steps.append(step)
        end, widest = index + 1, row if len(row) >= len(widest) else widest
    return end


def _is_amount_under(line: Line, above: Level) -> bool:
    """Say whether a lone line opens with a figure under another. A printed sheet may have a remark hard against it."""
    figure = Line(line.words[:1])
    words = [word for cell in above for word in cell.words if is_figure([Line([word])])]
    return is_figure([figure]) and any(abs(word.right - figure.right) < 1 for word in words)


def _wraps(line: Line, cell: Line, row: Level) -> bool:
    return not is_figure([cell]) and (cell is not row[0] or line.text[:1].islower())


def _gutters(row: Level) -> list[Span]:
    return [(before.right, after.left) for before, after in pairwise(row)]


def _shares_gutter(row: Level, other: Level) -> bool:
    outside = row[-1].right < other[0].left or other[-1].right < row[0].left
    return not outside and any(
        overlap(gutter, other_gutter) > 2 for gutter in _gutters(row) for other_gutter in _gutters(other)
    )


def _is_under(row: Level, other: Level) -> bool:
    """Say whether two rows line up: no cell of either crosses two of the other, and most cells overlap one."""
    counts = [sum(line.overlaps(cell) for cell in other) for line in row]
    back = [sum(line.overlaps(cell) for cell in row) for line in other]
    return max(counts + back) == 1 and sum(counts) >= 0.6 * len(row)


def _fit(rows: list[Level], columns: list[Span]) -> bool:
    """Say whether nearly every row has each of its cells in a column of its own."""

    def fits(row: Level) -> bool:
        places = [columns_under(line, columns) for line in row]
        return all(len(place) == 1 for place in places) and len({place[0] for place in places}) == len(row)

    return sum(map(fits, rows)) >= 0.7 * len(rows) and (not rows or len(column_spans(rows)) <= len(columns))


def _is_table(rows: list[Level]) -> bool:
    """Say whether rows are a table.

    Justified prose, formulas and a diagram's labels have gaps too, but they do not line up.
    """
    full = [row for row in rows if len(row) > 1]
    figures = sum(is_figure([line]) for row in full for line in row)
    if len(full) < 2 or (len(full) == 2 and (figures < 1 or max(map(len, full)) < 3) and figures < 2):
        return False
    spans = column_spans(rows)
    stacks: list[list[Line]] = [[] for _ in spans]
    for row in full:
        for index, line in enumerate(row):
            if len(places := [index] if len(row) == len(spans) else columns_under(line, spans)) == 1:
                stacks[places[0]].append(line)
    if len(spans) < 2 or sum(map(_lined_up, stacks)) < 0.7 * sum(map(len, full)):
        return False
    texts = [line.text for row in full for line in row]
    has_words = any(sum(map(str.isalnum, text)) > 2 for text in texts)
    if not has_words or sum(bool(_FORMULA.search(text)) for text in texts) > len(texts) / 3:
        return False
    if len(spans) == 2 and sum(line.text.endswith(":") for line in stacks[0]) > len(stacks[0]) / 2:
        return False  # Labels and their values read well as lines.
    return not _are_prose(stacks)


def _lined_up(stack: list[Line]) -> int:
    """Count the cells of a column that share an edge or a middle with another."""
    found: set[Line] = set()
    for key in map(attrgetter, ("left", "right", "x")):
        for line_before, line_after in pairwise(sorted(stack, key=key)):
            if key(line_after) - key(line_before) < 0.25 * line_before.size:
                found |= {line_before, line_after}
    return len(found) + sum(is_figure([line]) for line in stack if line not in found and len(stack) > 2)


def _are_prose(stacks: list[list[Line]]) -> bool:
    """Say whether each column has long lines, many of which go on from the line before."""
    lines = [line for stack in stacks for line in stack]
    wordy = all(stack and median(len(line.words) for line in stack) > 2 for stack in stacks)
    return wordy and sum(line.text[:1].islower() for line in lines) >= len(lines) / 3


def _heads(row: Level, below: Level, columns: list[Span], carried: bool) -> bool:
    """Say whether a lone line just above a table names some of its columns, as against being its title."""
    line = row[0]
    if len(row) == 1 and below[0].base - line.base < line.size:
        return True  # The first line of a cell that is taller than its neighbours.
    is_in_one_column = len(row) == 1 and len(columns_under(line, columns)) == 1
    if carried and is_in_one_column and below[0].base - line.base < 1.5 * line.size:
        return True
    close = below[0].base - line.base < 2.2 * line.size and line.size < 1.1 * median(cell.size for cell in below)
    inside = line.left > columns[0][1] and line.right < columns[-1][1] + 2 * line.size
    titles = is_caption(line.text) or abs(line.x - (columns[0][0] + columns[-1][1]) / 2) < line.size
    return len(row) == 1 and close and inside and not titles and len(line.text) < 50
