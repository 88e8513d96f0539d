"""From cells as they lie to tables with captions and named columns. When in doubt, a value gets no name."""

import re
from collections import Counter
from itertools import pairwise

from rebut.sources.readers.content import Cell, Merged, Paragraph, Part, Row, Table
from rebut.sources.readers.values import Kind, is_column_word, kind_of

_SAMPLE = 30  # Rows that show what a column holds.
_MAX_HEADER_ROWS = 4
_MAX_TITLE_ROWS = 3  # That join a caption.
_MAX_TITLE = 200
_UNIT = re.compile(
    r"\(.*\)|\[.*\]|(?:in )?(?:[$€£¥₹%]|[A-Z]{3}\b) ?(?:['’]?000s?|[kmb]n?|millions?|thousands?)?|['’]000s?"
)


def arrange(rows: list[Row], caption: str = "", *, headless: bool = False) -> list[Part]:
    """Rows may be empty, and may hold titles, stacked or repeated headers, section labels and further tables."""
    grid = _Grid(rows)
    if headless or (all(len(_filled(row)) == 1 for row in grid.rows) and not any(row.header for row in grid.rows)):
        return [Table([], grid.rows, caption)]
    parts: list[Part] = []
    start = 0
    while start < len(grid.rows):
        first, top = start, grid.after_titles(start)
        titles = [Paragraph(" ".join(_filled(row)), row.location, "heading") for row in grid.rows[first:top]]
        body = top + grid.header_size(top)
        start = grid.end_of_table(top, body)
        # Below another table, only the last group of lines is a title. The rest are that table's notes.
        own = titles[grid.last_gap(first, top) - first :] if first else titles
        short = [each.text for each in own if len(each.text) <= _MAX_TITLE][-_MAX_TITLE_ROWS:]
        name = ", ".join(dict.fromkeys(filter(None, [caption, *short])))
        parts += [*titles, *_sections(name, grid.rows[top:body], grid.rows[body:start])]
    return parts


class _Grid:
    def __init__(self, rows: list[Row]) -> None:
        self.rows: list[Row] = []
        self._gaps: set[int] = set()  # The rows that follow an empty one.
        for row in rows:
            if _filled(row):
                self.rows.append(row)
            else:
                self._gaps.add(len(self.rows))
        if len(self._gaps) >= len(self.rows) - 1 > 2:  # Double spacing separates nothing.
            self._gaps = set()

    def last_gap(self, start: int, end: int) -> int:
        return next((n for n in range(end - 1, start, -1) if n in self._gaps), start)

    def after_titles(self, start: int) -> int:
        """A title is a row with one value, above wider ones."""
        for n in range(start, len(self.rows)):
            row = self.rows[n]
            centred = len(_filled(row)) == 1 and n + 1 in self._gaps
            if not (_is_label(row) or centred or self._is_preamble(n)):
                return n
            if row.header and Merged.LEFT not in row.cells[-1:]:
                return n
        return start

    def _is_preamble(self, n: int) -> bool:
        """A short row such as `Account, 1234`, a little above the header of a much wider table."""
        width = _extent(self.rows[n])
        for top in range(n + 1, min(n + 8, len(self.rows) - 1)):
            if _extent(self.rows[top]) > width:
                wider = _extent(self.rows[top]) > width + (top not in self._gaps)
                return width <= 2 and top - n < 8 and wider and not self._heads(n) and self._heads(top)
        return False

    def _sample(self, start: int) -> list[Row]:
        found = self.rows[start : start + _SAMPLE]
        return found[: next((n for n in range(2, len(found)) if start + n in self._gaps), _SAMPLE)]

    def header_size(self, top: int) -> int:
        rows = self.rows[top : top + _MAX_HEADER_ROWS + 1]
        size = next((n for n, row in enumerate(rows) if not row.header), len(rows))
        if top + size == len(self.rows) or size > _MAX_HEADER_ROWS:  # Every row is marked, which says nothing.
            size = 0
        if not size and not self._heads(top):
            return 0
        size = size or 1
        while size < len(rows) - 1 and self._continues_header(top + size):
            size += 1
        return size

    def _heads(self, n: int) -> bool:
        row, below = self.rows[n], self._sample(n + 1)
        if not below:
            return False
        kinds, usual = _kinds(row), _column_kinds(below)
        if row.header or (row.bold and not below[0].bold):
            return True
        texts = [_text(cell) for cell in row.cells]
        if any(kind == "figure" and not _UNIT.fullmatch(texts[c]) for c, kind in kinds.items()):
            return False
        periods = [c for c, kind in kinds.items() if kind == "period"]
        if any(usual.get(c) == "period" for c in periods) and not self._continues_header(n + 1):
            return False
        years = [int(texts[c]) for c in periods if texts[c].isdigit()]
        if len(years) > 2 and any(abs(a - b) > 25 for a, b in pairwise(years)):
            return False
        if _is_form([row, *below]):
            return False
        if any(kind != "figure" and usual.get(c) in ("figure", "period") for c, kind in kinds.items()):
            return True
        # All is text. A name is short, and does not recur among its own values.
        repeats = [each for each in below if each.cells != row.cells]
        recurs = any(_at(each, c) == texts[c] for each in repeats for c in kinds)
        prose = any(len(text) > 80 and len(_at(below[0], c)) * 2 > len(text) for c, text in enumerate(texts))
        return not (recurs or prose or any(re.search(r"\w@\w|://", text) for text in texts))

    def _continues_header(self, n: int) -> bool:
        if n + 1 >= len(self.rows):
            return False
        upper, row, usual = self.rows[n - 1], self.rows[n], _column_kinds(self._sample(n + 1))
        kinds = _kinds(row)
        if all(_UNIT.fullmatch(text) for text in _filled(row)):
            return True
        if _is_label(row) or "figure" in kinds.values():
            return False
        if any(kind == "period" == usual.get(c) for c, kind in kinds.items()):
            return False
        if Merged.ABOVE in row.cells and Merged.LEFT in upper.cells:
            return True
        over_figures = [c for c in kinds if usual.get(c) == "figure"]
        grouped = any(not _at(upper, c) for c in over_figures)
        worded = len(over_figures) > 2 or any(is_column_word(_at(row, c)) for c in over_figures)
        worded = worded and len({_at(row, c) for c in over_figures}) == len(over_figures)
        return bool(over_figures) and (grouped or worded or not _at(row, 0) or not _at(upper, 0) or row.bold)

    def end_of_table(self, top: int, body: int) -> int:
        """Where the next table's title or header is."""
        header, usual = self.rows[top:body], _column_kinds(self._sample(body))
        figures = [c for c, kind in usual.items() if kind == "figure"]
        corner = _at(header[0], 0).casefold() if header else None
        titled = 0  # How many labels stand just above.
        for n in range(body + 1, len(self.rows) - 1):
            row = self.rows[n]
            if _is_label(row):
                titled += 1
                continue
            apart = any(each in self._gaps for each in range(n - titled, n + 1))
            same_corner = _at(row, 0).casefold() == corner
            may_start = apart or titled or same_corner or row.header
            merely_repeats = _repeats(row, header[1:]) or (_repeats(row, header) and not titled and len(header) == 1)
            if may_start and not merely_repeats:
                kinds = _kinds(row)
                named = [c for c in figures if c in kinds]
                renamed = bool(named) and "figure" not in kinds.values()
                worded = 2 * sum(map(is_column_word, _filled(row))) > len(_filled(row))
                reshaped = titled or row.bold or worded or _extent(row) != _extent(self.rows[top])
                fresh = renamed or (apart and (same_corner or (reshaped and not named)))
                if row.header or (fresh and self._heads(n)) or (apart and self._holds_other_things(n, usual)):
                    return max(body + 1, n - titled)
            titled = 0
        return len(self.rows)

    def _holds_other_things(self, n: int, usual: dict[int, Kind]) -> bool:
        """Whether the rows from here on have figures where the table above has words."""
        rows = [_kinds(row) for row in self.rows[n : n + 2]]
        return any(kind == "text" and all(row.get(c) == "figure" for row in rows) for c, kind in usual.items())


def _sections(caption: str, header: list[Row], rows: list[Row]) -> list[Part]:
    """A label that heads a group of rows joins their caption."""
    if not rows:
        return [Paragraph("; ".join(_filled(row)), row.location, "line") for row in header]
    columns = _names(header)
    rows = [row for row in rows if not _repeats(row, header)]
    firsts = Counter(_at(row, 0) for row in rows)
    grouped = (bool(columns) and not columns[0]) or max(firsts.values(), default=0) > 1
    parts: list[Part] = [table := Table(columns, [], caption)]
    unsaid = header
    for row in rows:
        label = _filled(row)[0]
        if len(columns) > 1 and _is_label(row) and _at(row, 0) and Merged.ABOVE not in row.cells:
            spans = row.cells[1:] and all(cell is Merged.LEFT for cell in row.cells[1:])
            if spans or row.bold or label.endswith(":") or (grouped and firsts[label] == 1) or len(label) > 60:
                section = label.rstrip(":") if len(label) <= 60 else ""
                table = Table(columns, [], ", ".join(filter(None, [caption, section])))
                parts += [Paragraph(label, row.location, "heading"), table]
                continue
        if columns and _extent(row) > len(columns):  # A stray separator may have moved any of its values.
            parts, unsaid = ([Table([], unsaid, caption), *parts] if unsaid else parts), []
            if table.columns:
                parts.append(table := Table([], [], table.caption))
        elif table.columns != columns:
            parts.append(table := Table(columns, [], table.caption))
        elif table.caption != caption and label.casefold().startswith(("total", "grand total", "net ")):
            parts.append(table := Table(columns, [], caption))  # It may total more than the last group.
        table.rows.append(row)
    return parts


def _names(header: list[Row]) -> list[str]:
    """Stacked names are joined from the top down. A group's name covers the columns that its cell spans."""
    width = max((len(row.cells) for row in header), default=0)
    stacks: list[list[str]] = [[] for _ in range(width)]
    for row, lower in pairwise([*header, None]):
        assert row is not None
        below = _filled(lower) if lower else []
        # Saving as CSV undoes a merge, but names that recur below show where the groups are.
        unmerged = Merged.LEFT not in row.cells and len(set(below)) < len(below)
        name = ""
        for c in range(width):
            cell = row.cells[c] if c < len(row.cells) else ""
            if cell is not Merged.LEFT and not (unmerged and cell == "" and c > 1 and lower and _at(lower, c)):
                name = _text(cell)
            stacks[c].append(name)
    return [" / ".join(dict.fromkeys(filter(None, stack))) for stack in stacks]


def _is_form(rows: list[Row]) -> bool:
    """Labels with their values beside them, which have no header. Such values are of mixed sorts."""
    label, value = _at(rows[0], 0), _at(rows[0], 1)
    if label.endswith(":") and value and not value.endswith(":"):
        return True
    if any(_extent(row) > 2 for row in rows) or is_column_word(value) or kind_of(value) == "period":
        return False
    if is_column_word(_at(rows[1], 1)):  # The second row of a header.
        return False
    values = [text for row in rows[1:] if kind_of(text := _at(row, 1)) != "empty"]
    sorts = Counter(
        re.sub(r"[-−+(). ,\d]", "", each) if kind_of(each) == "figure" else kind_of(each) for each in values
    )
    return len(sorts) > 1 and 2 * max(sorts.values()) <= len(values)


def _column_kinds(rows: list[Row]) -> dict[int, Kind]:
    counts: dict[int, Counter[Kind]] = {}
    for row in rows:
        for c, kind in _kinds(row).items():
            counts.setdefault(c, Counter())[kind] += 1
    return {c: max(count, key=lambda kind: (count[kind], kind == "figure")) for c, count in counts.items()}


def _kinds(row: Row) -> dict[int, Kind]:
    return {c: kind for c, cell in enumerate(row.cells) if (kind := kind_of(_text(cell))) != "empty"}


def _is_label(row: Row) -> bool:
    found = _filled(row)
    if len(found) != 1 or Merged.ABOVE in row.cells:
        return False
    return bool(_at(row, 0)) and kind_of(found[0]) != "figure"


def _repeats(row: Row, header: list[Row]) -> bool:
    return any(_at(row, 0) == _at(each, 0) and _filled(row) == _filled(each) for each in header)


def _extent(row: Row) -> int:
    return next((c for c in range(len(row.cells), 0, -1) if row.cells[c - 1] != ""), 0)


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell and isinstance(cell, str)]


def _at(row: Row, column: int) -> str:
    return _text(row.cells[column]) if column < len(row.cells) else ""


def _text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else ""
