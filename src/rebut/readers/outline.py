"""Finding the titles, the headers and the ends of the tables in a grid."""

import re
from collections import Counter
from itertools import pairwise

from rebut.readers.content import Merged, Row
from rebut.readers.rows import (
    UNIT,
    column_kinds,
    extent,
    is_label,
    is_section,
    kinds_in,
    repeats_header,
    text_at,
    text_of,
    values_in,
)
from rebut.readers.values import Kind, is_column_word, kind_of

SAMPLE = 30  # Rows that show what a column holds.
_MAX_HEADER_ROWS = 4


class Outline:
    def __init__(self, rows: list[Row]) -> None:
        self.rows: list[Row] = []
        self._gaps: set[int] = set()  # The rows that follow an empty one.
        for row in rows:
            if values_in(row):
                self.rows.append(row)
            else:
                self._gaps.add(len(self.rows))
        if len(self._gaps) >= len(self.rows) - 1 > 2:  # Double spacing separates nothing.
            self._gaps = set()

    def last_gap(self, start: int, end: int) -> int:
        return next((n for n in range(end - 1, start, -1) if n in self._gaps), start)

    def after_titles(self, start: int) -> int:
        """Return the first row from `start` on that is no title. A title is a row with one value, above wider ones."""
        for n in range(start, len(self.rows)):
            row = self.rows[n]
            centred = len(values_in(row)) == 1 and n + 1 in self._gaps
            if not (is_label(row) or centred or self._is_preamble(n)):
                return n
            if row.header and Merged.LEFT not in row.cells[-1:]:
                return n
        return start

    def _is_preamble(self, n: int) -> bool:
        """Say whether row `n` is a short one such as `Account, 1234`, a little above the header of a
        much wider table.
        """
        width = extent(self.rows[n])
        for top in range(n + 1, min(n + 8, len(self.rows) - 1)):
            if extent(self.rows[top]) > width:
                wider = extent(self.rows[top]) > width + (0 if top in self._gaps else 1)
                return width <= 2 and top - n < 8 and wider and not self._heads(n) and self._heads(top)
        return False

    def _sample(self, start: int) -> list[Row]:
        found = self.rows[start : start + SAMPLE]
        return found[: next((n for n in range(2, len(found)) if start + n in self._gaps), SAMPLE)]

    def header_size(self, top: int) -> int:
        rows = self.rows[top : top + _MAX_HEADER_ROWS + 1]
        size = next((n for n, row in enumerate(rows) if not row.header or (n and is_section(row))), len(rows))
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
        kinds, usual = kinds_in(row), column_kinds(below)
        if row.header or (row.bold and not below[0].bold):
            return True
        texts = [text_of(cell) for cell in row.cells]
        if any(kind == "figure" and not UNIT.fullmatch(texts[c]) for c, kind in kinds.items()):
            return False
        if any(text and kind_of(text) == "empty" and text[0].isalpha() for text in texts):  # Such as n/a.
            return False
        periods = [c for c, kind in kinds.items() if kind == "period"]
        if any(usual.get(c) == "period" for c in periods) and not self._continues_header(n + 1):
            return False
        years = [int(texts[c]) for c in periods if texts[c].isdigit()]
        if any(abs(a - b) > 25 for a, b in pairwise(years)):
            return False
        if _is_form([row, *below]):
            return False
        if any(kind != "figure" and usual.get(c) in ("figure", "period") for c, kind in kinds.items()):
            return True
        # All is text. A name is short, and does not recur among its own values.
        repeats = [other for other in below if other.cells != row.cells]
        recurs = any(text_at(other, c) == texts[c] for other in repeats for c in kinds)
        prose = any(len(text) > 80 and len(text_at(below[0], c)) * 2 > len(text) for c, text in enumerate(texts))
        return not (recurs or prose or any(re.search(r"\w@\w|://", text) for text in texts))

    def _continues_header(self, n: int) -> bool:
        if n + 1 >= len(self.rows):
            return False
        upper, row, usual = self.rows[n - 1], self.rows[n], column_kinds(self._sample(n + 1))
        kinds = kinds_in(row)
        if all(UNIT.fullmatch(text) for text in values_in(row)):
            return True
        if is_label(row) or "figure" in kinds.values():
            return False
        if any(kind == "period" == usual.get(c) for c, kind in kinds.items()):
            return False
        if Merged.ABOVE in row.cells and Merged.LEFT in upper.cells:
            return True
        over_figures = [c for c in kinds if usual.get(c) == "figure"]
        grouped = any(not text_at(upper, c) for c in over_figures)
        worded = len(over_figures) > 2 or any(is_column_word(text_at(row, c)) for c in over_figures)
        worded = worded and len({text_at(row, c) for c in over_figures}) == len(over_figures)
        cornered = not text_at(row, 0) or (
            not text_at(upper, 0) and (is_column_word(text_at(row, 0)) or "period" in kinds.values())
        )
        return bool(over_figures) and (grouped or worded or cornered or row.bold)

    def end_of_table(self, top: int, body: int) -> int:
        """Find where the next table's title or header is."""
        header, usual = self.rows[top:body], column_kinds(self._sample(body))
        figures = [c for c, kind in usual.items() if kind == "figure"]
        corner = text_at(header[0], 0).casefold() if header else None
        titled = 0  # How many labels stand just above.
        for n in range(body + 1, len(self.rows) - 1):
            row = self.rows[n]
            if is_label(row):
                titled += 1
                continue
            apart = any(position in self._gaps for position in range(n - titled, n + 1))
            same_corner = text_at(row, 0).casefold() == corner
            named_again = bool(figures) and all(is_column_word(text_at(row, c)) for c in figures)
            may_start = apart or titled or same_corner or row.header or named_again
            merely_repeats = repeats_header(row, header[1:]) or (
                repeats_header(row, header) and not titled and len(header) == 1
            )
            if may_start and not merely_repeats:
                kinds = kinds_in(row)
                named = [c for c in figures if c in kinds]
                renamed = bool(named) and "figure" not in kinds.values()
                worded = 2 * sum(map(is_column_word, values_in(row))) > len(values_in(row))
                reshaped = titled or row.bold or worded or extent(row) != extent(self.rows[top])
                fresh = renamed or (apart and (same_corner or (reshaped and not named)))
                if row.header or (fresh and self._heads(n)) or (apart and self._holds_other_things(n, usual)):
                    return max(body + 1, n - titled)
            titled = 0
        return len(self.rows)

    def _holds_other_things(self, n: int, usual: dict[int, Kind]) -> bool:
        """Say whether the rows from `n` on have figures where the table above has words."""
        rows = [kinds_in(row) for row in self.rows[n : n + 2]]
        return any(kind == "text" and all(row.get(c) == "figure" for row in rows) for c, kind in usual.items())


def _is_form(rows: list[Row]) -> bool:
    """Say whether rows are a form: labels with their values beside them, and no header.

    Such values are of mixed sorts.
    """
    label, value = text_at(rows[0], 0), text_at(rows[0], 1)
    if label.endswith(":") and value and not value.endswith(":"):
        return True
    if any(extent(row) > 2 for row in rows) or is_column_word(value) or kind_of(value) == "period":
        return False
    if is_column_word(text_at(rows[1], 1)) or label.casefold() in ("metric", "measure", "kpi", "indicator", "item"):
        return False
    values = [text for row in rows[1:] if kind_of(text := text_at(row, 1)) != "empty"]
    sorts = Counter(
        re.sub(r"[-−+(). ,\d]", "", text) if kind_of(text) == "figure" else kind_of(text) for text in values
    )
    labelled = "text" in sorts or any(is_column_word(text_at(row, 0)) for row in rows[1:])
    return labelled and len(sorts) > 1 and 2 * max(sorts.values()) <= len(values)
