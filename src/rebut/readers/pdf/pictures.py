"""The picture of a page, and where a quotation stands on it."""

import io
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby

from rebut.readers.pdf.extraction import extract
from rebut.readers.pdf.lines import lines_of
from rebut.readers.pdf.pdfium import opened, page_of
from rebut.readers.pdf.scripts import read_scripts
from rebut.readers.pdf.shapes import Box, Line, Page, Word, bounds

_SIDE = 1_700  # Pixels on the longer side.
_FOUND = 0.7  # Of a quotation's letters. If fewer are found, nothing is marked.
_LEAST_MATCH = 3


@dataclass(frozen=True)
class Picture:
    """The boxes are in fractions of its width and height."""

    image: bytes
    boxes: list[Box]


def picture(data: bytes, number: int, quotation: str, earlier: str) -> Picture:
    """Draw a page and find a quotation on it.

    `earlier` is the text before the quotation, which tells repeated words apart.
    """
    with opened(data) as pdf, page_of(pdf, number) as source:
        page = extract(source, number)
        image = source.render(scale=_SIDE / max(source.get_size())).to_pil().convert("RGB")
    image.save(saved := io.BytesIO(), "WEBP", quality=85, method=1)
    lines, _ = read_scripts(lines_of(page.words))
    owners = [(line, word) for line in lines for word in line.words for _ in _letters(word.text)]
    found = [owners[index] for index in _places(owners, _letters(quotation), _letters(earlier))]
    rows = ([word.box for _, word in run] for _, run in groupby(found, lambda owner: owner[0]))
    return Picture(saved.getvalue(), [] if page.scanned else [_fraction(boxes, page) for boxes in rows])


def _letters(text: str) -> str:
    """Keep only letters and digits, since the rest may differ between the page and the text that was read from it."""
    return "".join(filter(str.isalnum, text))


def _places(owners: list[tuple[Line, Word]], wanted: str, earlier: str) -> list[int]:
    """Find which of the page's letters are the quotation's. `owners` has the line and word of each letter."""
    words = list(dict.fromkeys(word for _, word in owners))
    letters = "".join(_letters(word.text) for word in words)
    if not wanted:
        return []

    def is_edge(at: int) -> bool:
        return at in (0, len(owners)) or owners[at - 1][1] is not owners[at][1]

    starts = [index for index in range(len(letters)) if letters.startswith(wanted, index)]
    if starts := [index for index in starts if is_edge(index) and is_edge(index + len(wanted))] or starts:
        start = max(starts, key=lambda index: _shared_end(letters[:index], earlier))
        return list(range(start, start + len(wanted)))
    # Something stands between its parts, such as a footnote or a cell of another row.
    blocks = SequenceMatcher(None, letters, wanted, autojunk=False).get_matching_blocks()
    whole = [
        block for block in blocks if block.size >= _LEAST_MATCH or (is_edge(block.a) and is_edge(block.a + block.size))
    ]
    places = [index for block in whole for index in range(block.a, block.a + block.size)]
    return places if len(places) >= _FOUND * len(wanted) else []


def _shared_end(text: str, other: str) -> int:
    pairs = zip(reversed(text), reversed(other), strict=False)
    return next((index for index, (x, y) in enumerate(pairs) if x != y), min(len(text), len(other)))


def _fraction(boxes: list[Box], page: Page) -> Box:
    left, top, width, height = page.box.left, page.box.top, page.box.width, page.box.height
    corners = [corner for box in boxes for corner in ((box.left, box.top), (box.right, box.bottom))]
    return bounds((round((x - left) / width, 4), round((y - top) / height, 4)) for x, y in corners)
