"""Running headers, footers and page numbers. When in doubt, a line is kept."""

import re
from dataclasses import dataclass
from itertools import pairwise

from rebut.readers.pdf.lines import levels, pieces
from rebut.readers.pdf.shapes import Line, Page

_MARGIN = 0.13  # Of the page's height, at the top and at the bottom.
_MAX_LINES = 3
_PAGE = r"(?:page|pg?\.|seite|p[aá]gina|blad|strona|sida)"
_BARE = re.compile(r"[-–—\[ ]*(\d{1,6}|[ivx]{1,6})(?: ?(?:of|/|von|de|sur) ?\d+)?[-–—\] ]*", re.IGNORECASE)
_NAMED = re.compile(rf"(?:^|[-–—|•·,] ?| ){_PAGE} ?(\d{{1,6}})(?: ?(?:of|/|von|de|sur) ?\d+)?\W*$", re.IGNORECASE)
_LONE = re.compile(rf"(?:{_PAGE} ?|[A-Z]-)?{_BARE.pattern}", re.IGNORECASE)  # As "12", "Page 12" or "F-12".
_NUMBER = re.compile(r"\d+")


@dataclass
class PageLines:
    """A page with its lines. `edges` are those that stand apart in its top and bottom margins."""

    page: Page
    lines: list[Line]
    edges: list[Line]
    closing: list[Line]  # A lone number below all else. A printed web page has it wherever its text ends.


def page_lines_of(page: Page, lines: list[Line]) -> PageLines:
    rows, margin = levels(lines), _MARGIN * page.box.height
    top = _set_apart(rows, [row[0].base < page.box.top + margin for row in rows])
    bottom = _set_apart(rows[::-1], [row[0].base > page.box.bottom - margin for row in rows[::-1]])
    last = " ".join(line.text for line in rows[-1]) if rows else ""
    if not bottom and last == str(page.number):
        bottom = _set_apart(rows[::-1], [True, False])
    top = [line for line in top if not _names_columns(line, rows)]
    return PageLines(page, lines, list(dict.fromkeys(top + bottom)), rows[-1] if _LONE.fullmatch(last) else [])


def _names_columns(line: Line, rows: list[list[Line]]) -> bool:
    """Say whether a line's pieces stand over the cells of the next two rows, as the header of a long table does."""
    names = pieces(line)
    below = [
        [cell for other in row for cell in pieces(other)] for row in rows[: _MAX_LINES + 2] if row[0].base > line.base
    ]
    return min(len(names), len(below)) > 1 and all(
        len(cells) - len(names) in (0, 1) and all(map(Line.overlaps, names[::-1], cells[::-1])) for cells in below[:2]
    )


def _set_apart(rows: list[list[Line]], in_margin: list[bool]) -> list[Line]:
    """Return the first rows' lines, if the space after them is wider than that between the rows that follow."""
    steps = [abs(row_before[0].base - row_after[0].base) for row_before, row_after in pairwise(rows[: _MAX_LINES + 4])]
    for index in range(min(_MAX_LINES, len(rows))):
        if not in_margin[index]:
            break
        size = rows[index][0].size
        usual = min(steps[index + 1 : index + 4], default=2 * size)
        if len(rows) == 1 or (index < len(steps) and steps[index] > max(1.7 * size, min(1.3 * usual, 4 * size))):
            return [line for row in rows[: index + 1] for line in row]
    return []


def running_lines(page_lines: PageLines, neighbours: list[PageLines]) -> dict[Line, str]:
    """Find the lines at a page's edges that recur on pages nearby, each with its text less the page's number."""
    found = {}
    for line in page_lines.edges:
        others = [
            (piece.text, other.page.number - page_lines.page.number)
            for other in neighbours
            for edge in other.edges
            if abs(edge.base - other.page.box.top - (line.base - page_lines.page.box.top)) < line.size
            for piece in pieces(edge)
        ]
        texts = [piece.text for piece in pieces(line)]
        number = page_lines.page.number if len(texts) == 1 else 0  # Beside other cells, a 1 on page 1 may be a value.
        kept = [
            text
            for index, text in enumerate(texts)
            if 0 < index < len(texts) - 1 or not _is_page_number(text, number, others)
        ]
        recurs = all(any(_NUMBER.sub("", text) == _NUMBER.sub("", other) for other, _ in others) for text in kept)
        exact = all(any(text == other for other, _ in others) for text in kept)
        if len(kept) < len(texts) or exact or (recurs and len(texts) == 1 and _counts_pages(texts[0], others)):
            found[line] = " ".join(kept)
    for line in page_lines.closing:
        others = [
            (last.text, other.page.number - page_lines.page.number) for other in neighbours for last in other.closing
        ]
        if _counts_pages(line.text, others):
            found[line] = ""
    return found


def _is_page_number(text: str, number: int, others: list[tuple[str, int]]) -> bool:
    """Say whether a text is the page's own number, or goes up by one from page to page.

    Words before "page 3" go with it.
    """
    if match := _BARE.fullmatch(text):
        return (
            match.group(1) == str(number) or (bool(number) and match.group(1).islower()) or _counts_pages(text, others)
        )
    if match := _NAMED.search(text):
        return not match.start() or (len(text) < 40 and _counts_pages(text, others))
    return False


def _counts_pages(text: str, others: list[tuple[str, int]]) -> bool:
    return any(
        f"{text[: match.start()]}{int(match.group()) + distance}{text[match.end() :]}" == other
        for other, distance in others
        for match in re.finditer(r"\d{1,6}", text)
    )


def without_page_number(text: str) -> str:
    return _NAMED.sub("", text).strip()
