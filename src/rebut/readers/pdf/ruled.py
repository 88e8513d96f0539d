"""Tables whose columns are ruled. A cell is merged with its neighbour where the rule between them is missing."""

from bisect import bisect
from collections import defaultdict
from itertools import pairwise

from rebut.readers.pdf.cells import PageTable, Slot, is_figure
from rebut.readers.pdf.lines import is_prose, levels, pieces
from rebut.readers.pdf.shapes import Box, Line, Page, Rule, Word
from rebut.readers.rows import Merged
from rebut.readers.values import kind_of

MAX_RULES = 1_000  # In each direction. A page with more is a drawing.
_SLACK = 3.0
_NARROW = 4.0  # Rules closer than this are one double rule.

Place = tuple[int, int]


def ruled_tables(page: Page, lines: list[Line]) -> tuple[list[PageTable], list[Line]]:
    """Find the ruled tables. Return them with the lines that are left."""
    grids = []
    if max(len(page.across), len(page.down)) <= MAX_RULES:
        for across, down in _lattices(page.across, page.down):
            lattice = _Lattice(across, down)
            if len(lattice.xs) < 3 or len(lattice.ys) < 2:
                continue
            sideways = [Line([word]) for word in page.sideways if lattice.box.holds(word.x, word.y)]
            if grid := lattice.grid(lines + sideways):
                grids.append(grid)
                page.sideways = [word for word in page.sideways if not lattice.box.holds(word.x, word.y)]
                lines = [part for line in lines for part in lattice.outside(line)]
    return grids, lines


def _lattices(across: list[Rule], down: list[Rule]) -> list[tuple[list[Rule], list[Rule]]]:
    """Find sets of rules that meet. The smallest come first, so that a table is not lost in the page's frame."""
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for upright in down:
        met = {rule for rule in across if _reaches(rule, upright.at) and _reaches(upright, rule.at)}
        if not met:
            continue
        levels_met, uprights = set(met), [upright]
        for other_levels, other_uprights in groups:
            if other_levels & met:
                levels_met |= other_levels
                uprights += other_uprights
        groups = [*(group for group in groups if not group[0] & met), (levels_met, uprights)]
    groups.sort(key=lambda group: max(rule.end - rule.start for rule in group[1]))
    return [(sorted(level), upright) for level, upright in groups]


def _reaches(rule: Rule, at: float) -> bool:
    return rule.start - _SLACK <= at <= rule.end + _SLACK


def _edges(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    """List where the rules lie. An open side ends where the rules that cross them do."""
    ends = [min(rule.start for rule in crossing), max(rule.end for rule in crossing)]
    edges: list[float] = []
    for at in sorted([rule.at for rule in rules] + ends):
        if not edges or at - edges[-1] > _NARROW:
            edges.append(at)
    return edges


class _Lattice:
    def __init__(self, across: list[Rule], down: list[Rule]) -> None:
        self.xs, self.ys = _edges(down, across), _edges(across, down)
        self.box = Box(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])
        self._across = [[rule for rule in across if abs(rule.at - y) <= _NARROW] for y in self.ys]
        self._down = [[rule for rule in down if abs(rule.at - x) <= _NARROW] for x in self.xs]

    def outside(self, line: Line) -> list[Line]:
        words = [word for word in line.words if not self.box.holds(word.x, word.y)]
        if len(words) == len(line.words):
            return [line]
        return [Line(words)] if words else []

    def grid(self, lines: list[Line]) -> PageTable | None:
        owners = self._owners()
        cells: dict[Place, list[Line]] = defaultdict(list)
        for line in lines:
            parts: dict[Place, list[Word]] = defaultdict(list)
            for word in line.words:
                if self.box.holds(word.x, word.y):
                    parts[owners[_index(self.ys, word.y), _index(self.xs, word.x)]].append(word)
            for place, words in parts.items():
                cells[place].append(Line(words))
        if not _is_table(cells, len(set(owners.values()))):
            return None
        slots: list[list[Slot]] = []
        for row_index in range(len(self.ys) - 1):
            row: list[Slot] = []
            for column in range(len(self.xs) - 1):
                owner = owners[row_index, column]
                if owner[1] < column:
                    row.append(Merged.LEFT)
                else:
                    row.append(Merged.ABOVE if owner[0] < row_index else cells.get(owner, []))
            slots += _unstacked(row)
        return PageTable(list(pairwise(self.xs)), slots)

    def _owners(self) -> dict[Place, Place]:
        """Map each cell to the one at the top left of those that it is merged with."""
        owners: dict[Place, Place] = {}
        for row_index, (top, bottom) in enumerate(pairwise(self.ys)):
            for column, (left, right) in enumerate(pairwise(self.xs)):
                x, y = (left + right) / 2, (top + bottom) / 2
                if column and not any(rule.start <= y <= rule.end for rule in self._down[column]):
                    owners[row_index, column] = owners[row_index, column - 1]
                elif row_index and not any(rule.start <= x <= rule.end for rule in self._across[row_index]):
                    owners[row_index, column] = owners[row_index - 1, column]
                else:
                    owners[row_index, column] = (row_index, column)
        return owners


def _index(edges: list[float], at: float) -> int:
    return min(max(bisect(edges, at) - 1, 0), len(edges) - 2)


def _is_table(cells: dict[Place, list[Line]], count: int) -> bool:
    """Tell a ruled table from a chart's grid, a frame around prose, or a table with most columns unruled."""
    rows = {row_index for row_index, _ in cells}
    if len(cells) < max(2, 0.2 * count) or len(cells) == len(rows):
        return False
    if sum(is_prose(lines) and len(lines) > 12 for lines in cells.values()) >= len(cells) / 2:
        return False
    lines = [line for cell in cells.values() for line in cell]
    crowded = sum(sum(is_figure([piece]) for piece in pieces(line)) > 1 for line in lines)
    return crowded < 2


def _is_amount(line: Line) -> bool:
    """Say whether a line is an amount, such as "3,790" or "Up to $3,790"."""
    return is_figure([line]) or (len(line.words) < 4 and kind_of(line.words[-1].text) == "figure")


def _unstacked(row: list[Slot]) -> list[list[Slot]]:
    """Split a ruled row into the rows that are stacked in it, since rows often have no rule between them."""
    column = {line: index for index, slot in enumerate(row) if isinstance(slot, list) for line in slot}
    stacked = levels(list(column))
    if len(stacked) < 2:
        return [row]
    found: list[list[Slot]] = []
    for start, end in pairwise([*_row_starts(stacked, column), len(stacked)]):
        lines = [line for level in stacked[start:end] for line in level]
        cells = [[line for line in lines if column[line] == index] for index in range(len(row))]
        found.append([slot if isinstance(slot, Merged) else cells[index] for index, slot in enumerate(row)])
    return found


def _row_starts(stacked: list[list[Line]], column: dict[Line, int]) -> list[int]:
    """Find where stacked rows start: at wider spaces, or else at each new label.

    Two amounts in one column are two rows.
    """
    first = min(column.values())

    def is_one_row(start: int, end: int) -> bool:
        amounts = [column[line] for level in stacked[start:end] for line in level if _is_amount(line)]
        return len(amounts) == len(set(amounts))

    spaced = [
        index
        for index, (upper, lower) in enumerate(pairwise(stacked), 1)
        if lower[0].base - upper[0].base > 1.5 * lower[0].size
    ]
    if is_one_row(0, len(stacked)):
        names = len(stacked[0]) == len(set(column.values())) > 1 and not any(map(_is_amount, stacked[0]))
        return [0, *spaced] if names and spaced[:1] == [1] and any(map(_is_amount, column)) else [0]
    labels = [
        index for index, level in enumerate(stacked) if column[level[0]] == first and not level[0].text[:1].islower()
    ]
    if len(labels) < 2:
        return [0]
    by_space = all(is_one_row(start, end) for start, end in pairwise([0, *spaced, len(stacked)]))
    if not by_space and sum(any(map(_is_amount, stacked[index][1:])) for index in labels) < 2:
        return [0]
    return sorted({0, *(spaced if by_space else labels)})
