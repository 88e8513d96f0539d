"""Putting the text of an unruled table into columns and rows."""

import math
from itertools import pairwise
from statistics import median

from rebut.readers.pdf.cells import PageTable, Slot, Span, is_figure, overlap, text_of
from rebut.readers.pdf.lines import gap
from rebut.readers.pdf.shapes import Line, Rule, Word
from rebut.readers.rows import Merged
from rebut.readers.values import kind_of

Level = list[Line]  # Pieces of text that stand side by side.
_TIGHT_GAP = 0.45  # Times the size of the type. It is wider than a space, and parts cells if it lies on a gutter.


def column_spans(rows: list[Level]) -> list[Span]:
    """Find the columns' spans from the rows below the names, since a name need not stand over its figures."""
    most = max(map(len, rows))
    first = next(index for index, row in enumerate(rows) if len(row) == most)
    names = first + 1 if first < 4 and all(map(_could_name, rows[: first + 1])) and len(rows) > first + 1 else 0
    if names and len(spans := _spans(rows[names:])) >= most:
        return spans if len(spans) == most else _without_strays(_spans(rows[first:]), rows[first:])
    rows = rows[first:] if names else rows
    return _without_strays(_spans(rows), rows)


def _spans(rows: list[Level]) -> list[Span]:
    """Build columns from the fullest rows first. Other cells widen a column or add one, unless they cross two."""
    spans: list[Span] = []
    for row in sorted(rows, key=len, reverse=True):
        for line in row:
            met = columns_under(line, spans)
            if not met and (len(row) > 1 or not spans or line.right < spans[0][0] or is_figure([line])):
                spans = sorted([*spans, (line.left, line.right)])
            elif len(met) == 1 and sum(met[0] in columns_under(other, spans) for other in row) == 1:
                left, right = spans[met[0]]
                spans[met[0]] = (min(left, line.left), max(right, line.right))
    return spans


def columns_under(line: Line, spans: list[Span]) -> list[int]:
    return [column for column, (left, right) in enumerate(spans) if left < line.right and line.left < right]


def _without_strays(spans: list[Span], rows: list[Level]) -> list[Span]:
    """Merge a name set to the left with figures set to the right, which may not overlap yet are one column."""
    while len(spans) > 2 or (len(spans) == 2 and max(map(len, rows)) < 2):
        used: list[set[int]] = [set() for _ in spans]  # For each column, the rows that have a cell in it alone.
        for index, row in enumerate(rows):
            for line in row:
                if len(under := columns_under(line, spans)) == 1:
                    used[under[0]].add(index)
        pairs = enumerate(pairwise(used))
        apart = [column for column, (left, right) in pairs if not left & right and (left <= {0} or right <= {0})]
        if not apart:
            break
        stray = min(apart, key=lambda column: spans[column + 1][0] - spans[column][1])
        spans = [*spans[:stray], (spans[stray][0], spans[stray + 1][1]), *spans[stray + 2 :]]
    return spans


def lay_out(levels: list[Level], columns: list[Span], rules: list[Rule]) -> PageTable:
    levels = [[piece for line in level for piece in _at_gutters(line, columns)] for level in levels]
    rows = [_placed(level, columns) for level in levels]
    fullest = max(range(min(5, len(levels))), key=lambda index: len(levels[index]) if _could_name(levels[index]) else 0)
    if fullest < len(levels) - 1 and all(map(_could_name, levels[: fullest + 1])):
        for index in range(fullest):
            rows[index] = _grouped(levels[index], rows[fullest], columns, rules, levels[fullest][0].base)
    width = columns[-1][1] - columns[0][0]
    dividers = [
        rule.at for rule in rules if overlap((rule.start, rule.end), (columns[0][0], columns[-1][1])) > 0.8 * width
    ]
    return PageTable(columns, _labelled_down(_unwrapped(levels, rows, dividers)))


def _could_name(level: Level) -> bool:
    return not any(is_figure([line]) and line.text[:2] not in ("19", "20") for line in level)


def _at_gutters(line: Line, columns: list[Span]) -> list[Line]:
    if len(columns_under(line, columns)) < 2:
        return [line]
    gutters = [(before[1], after[0]) for before, after in pairwise(columns)]

    def parts_cells(before: Word, after: Word) -> bool:
        ends_column = is_figure([Line([before])]) and any(abs(before.right - left) < 1 for left, _ in gutters)
        apart = gap(before, after) > _TIGHT_GAP * line.size or (ends_column and not after.glued)
        return apart and any(overlap((before.right, after.left), gutter) > 0 for gutter in gutters)

    cuts = [index for index, (before, after) in enumerate(pairwise(line.words), 1) if parts_cells(before, after)]
    return [Line(line.words[start:end]) for start, end in pairwise([0, *cuts, len(line.words)])]


def _placed(level: Level, columns: list[Span]) -> list[Slot]:
    if len(level) == len(columns):
        return [[line] for line in level]
    row: list[Slot] = [[] for _ in columns]
    for line in level:
        nearest = max(range(len(columns)), key=lambda column: overlap(columns[column], (line.left, line.right)))
        met = [nearest] if is_figure([line]) else columns_under(line, columns) or [nearest]
        _put(row, line, [column for column in met if row[column] == []] or [_next_free(row, nearest)])
    return row


def _next_free(row: list[Slot], column: int) -> int:
    return column + 1 if row[column] != [] and column + 1 < len(row) else column


def _put(row: list[Slot], line: Line, places: list[int]) -> None:
    first = row[places[0]]
    row[places[0]] = [*first, line] if isinstance(first, list) else [line]
    for column in places[1:]:
        row[column] = row[column] or Merged.LEFT


def _grouped(level: Level, below: list[Slot], columns: list[Span], rules: list[Rule], floor: float) -> list[Slot]:
    """Place the names that stand above several columns.

    Each covers those that its underline does, or a run of names that recurs.
    """
    names = [text_of(slot) if isinstance(slot, list) else "" for slot in below]
    first = next((column for column, name in enumerate(names) if name and names.count(name) > 1), len(names))
    over = [
        line for line in level if first < len(names) and line.left > (columns[first - 1][1] if first else -math.inf)
    ]
    period = (len(names) - first) // len(over) if over else 0
    recurs = period > 1 and names[first:] == names[first : first + period] * len(over)
    row: list[Slot] = [[] for _ in columns]
    for line in level:
        under = [rule for rule in rules if line.base < rule.at < floor and rule.start < line.x < rule.end]
        underline = (under[0].start, under[0].end) if under else None
        ruled = [column for column, span in enumerate(columns) if underline and overlap(span, underline) > 0]
        if recurs and line in over:
            start = first + period * over.index(line)
            places = list(range(start, start + period))
        elif ruled and 0 not in ruled and sum(under[0].start < other.x < under[0].end for other in level) == 1:
            places = ruled
        else:
            right = next((column for column, span in enumerate(columns) if span[0] > line.x), len(columns) - 1)
            between = line.left > columns[right - 1][1] and right > 1 and line.right < columns[right][0]
            nearest = max(range(len(columns)), key=lambda column: overlap(columns[column], (line.left, line.right)))
            places = columns_under(line, columns) or ([right - 1, right] if between else [nearest])
        _put(row, line, places)
    return row


def _unwrapped(levels: list[Level], rows: list[list[Slot]], dividers: list[float]) -> list[list[Slot]]:
    """Join the lines of cells that wrap."""
    bases = [level[0].base for level in levels]
    divided = [any(higher < at < lower for at in dividers) for higher, lower in pairwise(bases)]
    ruled_rows = sum(divided) >= max(3, len(divided) / 3)
    steps = [lower - higher for higher, lower in pairwise(bases)]
    pitches = [
        step
        for step, (higher, lower) in zip(steps, pairwise(rows), strict=True)
        if higher[0] and any(lower[1:]) and any(higher[1:])
    ]
    pitch = median(pitches) if pitches else max(steps, default=0)
    by_column = all(_drawn_within(higher, lower) for higher, lower in pairwise(levels))
    found: list[tuple[list[Slot], Level, bool]] = []  # Each row, its lines, and whether it is close to the one above.
    for index, (level, row) in enumerate(zip(levels, rows, strict=True)):
        close = index > 0 and not divided[index - 1] and bases[index] - bases[index - 1] < 1.5 * level[0].size
        while close and _can_join(found[-1][0], row) and found[-1][1][-1].bold == level[0].bold:
            upper, above, _ = found[-1]
            tight = steps[index - 1] < 0.8 * pitch and not (any(upper[1:]) and any(row[1:]))
            if not (ruled_rows or tight or _goes_on(upper, row) or (not by_column and _drawn_within(above, level))):
                break
            row = [
                higher + lower if isinstance(higher, list) and isinstance(lower, list) else higher or lower
                for higher, lower in zip(upper, row, strict=True)
            ]
            level, close = above + level, found.pop()[2]
        found.append((row, level, close))
    return [row for row, *_ in found]


def _labelled_down(rows: list[list[Slot]]) -> list[list[Slot]]:
    """Extend a label over the rows below it if the second column's labels recur, where no rules show a merged cell."""
    body = [row for row in rows[1:] if len(row) > 2 and isinstance(row[1], list) and row[1]]
    seconds = [text_of(row[1]) for row in body if isinstance(row[1], list)]
    labels = all(kind_of(text) in ("text", "period") for text in seconds) and len(set(seconds)) < len(seconds)
    if not labels or not body[0][0] or sum(bool(row[0]) for row in body) < 2:
        return rows
    for above, row in pairwise(rows[1:]):
        if above[0] and not row[0] and isinstance(row[1], list) and seconds.count(text_of(row[1])) > 1:
            row[0] = Merged.ABOVE
    return rows


def _can_join(upper: list[Slot], lower: list[Slot]) -> bool:
    """Say whether two lines can be one row: no column gets two figures, and neither names a group of columns."""
    pairs = [(above, below) for above, below in zip(upper, lower, strict=True) if above and below]
    return not any(Merged.LEFT in pair or all(map(is_figure, pair)) for pair in pairs)


def _drawn_within(upper: Level, lower: Level) -> bool:
    """Say whether the lower level is drawn before the upper one ends, as a cell's second line is in most programs."""
    return min(line.order for line in lower) < max(line.order for line in upper)


def _goes_on(upper: list[Slot], row: list[Slot]) -> bool:
    label = text_of(row[0]) if isinstance(row[0], list) else ""
    if label:
        return label[:1].islower() and (not any(upper[1:]) or not any(row[1:])) and bool(upper[0])
    filled = [column for column, slot in enumerate(row) if slot]
    return all(upper[column] and not is_figure(upper[column]) and not is_figure(row[column]) for column in filled)
