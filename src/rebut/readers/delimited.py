"""Splitting CSV and its kin into rows. The standard parser lets one stray quotation mark swallow the rows after it."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from rebut.readers.content import Unreadable
from rebut.readers.values import stacked

Line = tuple[int, list[str]]  # The line on which a row starts, and its cells.

_QUOTED = re.compile(r' *"((?:[^"]++|"")*+)" *')
_SAMPLE = 200


def csv_rows(text: str, *, keep_lines: bool = False) -> Iterator[Line]:
    """Yield every row, even an empty one, split by whichever separator makes the rows most alike in width."""
    hint = re.match(r'"?sep=(.)"?(?=\n)', text)  # Excel's. Its line stays, so that line numbers hold.
    text = text[hint.end() :] if hint else text

    def regularity(separator: str) -> float:
        widths: Counter[int] = Counter()
        with suppress(Unreadable):
            for cells in islice((cells for _, cells in _rows(text, separator) if "".join(cells).strip()), _SAMPLE):
                widths[len(cells)] += 1
        usual = max((count for width, count in widths.items() if width > 1), default=0)
        return usual / widths.total() if usual > 1 or usual > widths[1] else 0

    scores = {separator: regularity(separator) for separator in "\t;,|"}
    rows, tidy = _rows(text, max(scores, key=scores.__getitem__)), str.strip if keep_lines else stacked
    return ((line, [tidy(cell) for cell in cells]) for line, cells in rows)


def _rows(text: str, separator: str) -> Iterator[Line]:
    rest = re.compile(rf"[^{separator}\n]*")
    position, line = 0, 1
    while position < len(text):
        start, end = position, text.find("\n", position)
        end = len(text) if end < 0 else end
        if text.find('"', start, end) < 0:
            cells, position = text[start:end].split(separator), end + 1
        else:
            cells = []
            while not cells or text[position - 1 : position] == separator:
                cell, position = _cell(text, position, separator, rest, line)
                cells.append(cell)
                position += 1
        yield line, cells
        line += text.count("\n", start, position)


def _cell(text: str, start: int, separator: str, rest: re.Pattern[str], line: int) -> tuple[str, int]:
    """Return the cell that begins at `start`, and where it ends."""

    def end_from(position: int) -> int:
        return match.end() if (match := rest.match(text, position)) else position

    if quoted := _QUOTED.match(text, start):
        end, inside = end_from(quoted.end()), quoted[1]
        if end == quoted.end() and not (separator == "\t" and "\n" in inside and "\t" in inside):
            return inside.replace('""', '"'), end
        if "\n" not in inside and "\t" not in inside:  # As in `"Big" order`.
            return text[start:end], end
    cell = text[start : (end := end_from(start))]
    # Files with tabs are mostly written without quoting, so there a mark is just a mark.
    if cell.lstrip().startswith('"') and (separator != "\t" or "\t" not in text[max(0, start - 1) : end + 1]):
        raise Unreadable(f"line {line} is not valid CSV: a quotation mark is never closed")
    return cell, end
