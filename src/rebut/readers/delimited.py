"""Splitting CSV and its kin into rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from rebut.readers.content import MAX_CHARACTERS, Unreadable
from rebut.readers.values import stacked

Line = tuple[int, list[str]]  # The line on which a row starts, and its cells.

_SAMPLE = 200


def csv_rows(text: str, *, keep_lines: bool = False) -> Iterator[Line]:
    """Yield every row, even an empty one, split by whichever separator makes the rows most alike in width.

    The standard `csv.Sniffer` is misled by a title above the header, and by decimal commas.
    """
    hint = re.match(r'"?sep=(.)"?(?=\n)', text)  # Excel's. Its line stays, so that line numbers hold.
    text = text[hint.end() :] if hint else text

    def regularity(separator: str) -> float:
        widths: Counter[int] = Counter()
        with suppress(Unreadable):
            for cells in islice((cells for _, cells in _rows(text, separator) if "".join(cells).strip()), _SAMPLE):
                widths[len(cells)] += 1
        usual = max((count for width, count in widths.items() if width > 1), default=0)
        return usual / widths.total() if usual > 1 or usual > widths[1] else 0

    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    rows, tidy = _rows(text, max("\t;,|", key=regularity)), str.strip if keep_lines else stacked
    return ((line, [tidy(cell) for cell in cells] or [""]) for line, cells in rows)


def _rows(text: str, separator: str) -> Iterator[Line]:
    """Parse strictly, so that a stray quotation mark cannot swallow the rows after it."""
    taken: list[str] = []  # The lines of the row that is being read.

    def lines() -> Iterator[str]:
        for line in io.StringIO(text):
            taken.append(line)
            yield line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        number = reader.line_num + 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        is_tabbed = separator == "\t" and "\t" in taken[0]
        if is_tabbed and (cells is None or (len(taken) > 1 and "\t" in "".join(cells))):
            # Files with tabs are mostly written without quoting, so there a mark is just a mark.
            yield from enumerate((line.rstrip("\n").split("\t") for line in taken), number)
        elif cells is not None:
            yield number, cells
        elif len(taken) == 1 and taken[0].count('"') % 2 == 0:  # As in `"Big" order`.
            yield number, next(csv.reader(taken, delimiter=separator, skipinitialspace=True))
        else:
            raise Unreadable(f"line {number} is not valid CSV: a quotation mark is never closed")
