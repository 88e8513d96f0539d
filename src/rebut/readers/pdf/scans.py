"""Setting out the lines that OCR found as a typesetter would have drawn them: level, and column by column."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from rebut.readers.pdf.shapes import Box, Word, bounds

_PADDING = 0.22  # What RapidOCR adds at each end of a line, as a share of its height.

Corners = list[list[float]]  # In pixels, clockwise from the top left.
Parts = dict[Word, list[tuple[str, Box]]]  # The words within each line.


@dataclass(frozen=True)
class Recognised:
    text: str
    corners: Corners
    confidence: float
    words: list[tuple[str, Corners]]


def set_out(lines: list[Recognised], scale: float) -> list[Word]:
    """Make one word for each line, since the places of the words within it are only rough."""
    longest = sorted((line.corners for line in lines), key=lambda corners: corners[0][0] - corners[1][0])[:9]
    slant = median(math.atan2(end[1] - start[1], end[0] - start[0]) for start, end, *_ in longest)
    cos, sin = math.cos(slant) * scale, math.sin(slant) * scale

    def level(corners: Corners) -> Box:
        return bounds((x * cos + y * sin, y * cos - x * sin) for x, y in corners)

    usual = median(level(line.corners).height for line in lines)
    parts: Parts = {}
    for line in lines:
        box = level(line.corners)
        size = 0.8 * (box.height if box.height > 1.45 * usual else usual)  # A box's height depends on its letters.
        margin, base = min(_PADDING * box.height, box.width / 3), (box.top + box.bottom) / 2 + 0.3 * size
        word = Word(line.text, box.left + margin, box.right - margin, base, size, 0)
        parts[word] = [(text, level(corners)) for text, corners in line.words]
    ordered = _by_column(_by_row(list(parts)), parts)
    for index, word in enumerate(ordered):
        word.order = index
    return ordered


def _by_row(lines: list[Word]) -> list[Word]:
    base = -math.inf
    for line in sorted(lines, key=lambda line: line.base):
        base = line.base = base if line.base - base < 0.55 * line.size else line.base
    return sorted(lines, key=lambda line: (line.base, line.left))


def _by_column(lines: list[Word], parts: Parts) -> list[Word]:
    """Find a gutter with prose on both sides. The few lines that cross it, such as titles, part the columns."""
    edges = {round(line.left) - 2 for line in lines if _is_long(line)}
    for edge in sorted(edges, key=lambda edge: (sum(line.left < edge < line.right for line in lines), edge)):
        crossing = [line for line in lines if line.left < edge < line.right]
        left, right = [line for line in lines if line.right <= edge], [line for line in lines if line.left >= edge]
        prose = all(sum(map(_is_long, side)) > max(3, 0.6 * len(side)) for side in (left, right))
        if not prose or len(crossing) >= min(len(left), len(right)):
            continue
        for line in list(crossing):
            # OCR may take a line of each column for one, if the gutter is narrow.
            if _follows(line, left) and _follows(line, right) and (halves := _cut(line, parts.get(line, []), edge)):
                crossing.remove(line)
                left, right = _by_row([*left, halves[0]]), _by_row([*right, halves[1]])
        ordered: list[Word] = []
        for index, (top, bottom) in enumerate(pairwise([-math.inf, *(line.base for line in crossing), math.inf])):
            for side in (left, right):
                ordered += _by_column([line for line in side if top < line.base <= bottom], parts)
            ordered += crossing[index : index + 1]
        return ordered
    return lines


def _is_long(line: Word) -> bool:
    return len(line.text) >= 24


def _follows(line: Word, column: list[Word]) -> bool:
    return any(0 < line.base - other.base < 1.6 * line.size for other in column)


def _cut(line: Word, words: list[tuple[str, Box]], edge: float) -> tuple[Word, Word] | None:
    before = [text for text, box in words if box.left + box.right < 2 * edge]
    if not 0 < len(before) < len(words):
        return None
    first = replace(line, text=" ".join(before), right=edge - line.size)
    return first, replace(line, text=" ".join(text for text, _ in words[len(before) :]), left=edge + 2)
