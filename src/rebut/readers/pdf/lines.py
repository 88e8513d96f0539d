"""From words to lines, in the order in which the file draws them. That order follows the columns."""

import re
from itertools import groupby, pairwise
from statistics import median

from rebut.readers.document import TICKED, UNTICKED
from rebut.readers.pdf.shapes import Line, Word

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
BULLET = re.compile(
    r"[•◦▪▫■●○‣∙·*–—\-➢➤►✓\ue000-\uf8ff]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,5})[.)]|\d{1,2}(?:\.\d{1,2})+\."
)
WIDE_GAP = 0.8  # Times the size of the type. Two cells are at least this far apart.
_LEADER = re.compile(r"[.…]{4,}|\.\.|_{3,}")
_MAX_RUNS = 60  # A page that is drawn in more pieces than this is a table or a diagram.
_LIGATURES = frozenset(["ff", "fi", "fl", "ffi", "ffl"])
_CURRENCIES = frozenset("$€£¥₹")


def lines_of(words: list[Word]) -> list[Line]:
    runs: list[list[Word]] = []
    main: Word | None = None  # The largest word of the line so far.
    for word in words:
        if word.text[0] in "._…" and _LEADER.fullmatch(word.text):
            continue
        if main and _continues(runs[-1][-1], main, word):
            runs[-1].append(word)
            main = word if word.size > main.size else main
        else:
            runs.append([main := word])
    return [_line(run) for run in runs]


def _continues(last: Word, main: Word, word: Word) -> bool:
    if word.base == main.base and word.left > last.left:
        return True
    if abs(word.base - main.base) > 0.62 * max(word.size, main.size):
        return False
    if abs(word.base - main.base) > 0.2 * main.size and gap(last, word) > WIDE_GAP * main.size:
        return False
    return word.left > last.left - 0.6 * word.size or bool(RIGHT_TO_LEFT.search(word.text + last.text + main.text))


def _line(words: list[Word]) -> Line:
    if not all(word.text.isascii() for word in words) and _is_right_to_left(words):
        return Line(_in_reading_order(words))
    words[0].glued = False
    for before, word in pairwise(words):
        if word.glued:
            word.glued = gap(before, word) < 0.3 * max(word.size, before.size) or word.text.startswith(": ")
        elif word.base != before.base and gap(before, word) < 0.12 * max(word.size, before.size):
            word.glued = word.text not in (TICKED, UNTICKED)  # PDFium starts a new line at a change of level.
        elif word.text in _LIGATURES or before.text in _LIGATURES:
            word.glued = abs(gap(before, word)) < 0.08 * word.size  # It may also put a space beside a ligature.
    return Line(words)


def _is_right_to_left(words: list[Word]) -> bool:
    letters = "".join(character for word in words for character in word.text if character.isalpha())
    return 2 * len(RIGHT_TO_LEFT.findall(letters)) >= max(1, len(letters))


def _in_reading_order(words: list[Word]) -> list[Word]:
    """Order an Arabic or Hebrew line from the right, but the numbers and Latin words within it from the left."""
    ordered: list[Word] = []
    for is_own, group in groupby(
        sorted(words, key=lambda word: -word.x), lambda word: bool(RIGHT_TO_LEFT.search(word.text))
    ):
        run = list(group)
        ordered += run if is_own else _from_the_left(run)
    for index, word in enumerate(ordered):
        before = ordered[max(0, index - (1 if word.text[0].isalnum() else 12)) : index]
        word.glued = any(gap(earlier, word) < 0.12 * word.size for earlier in before)
    return ordered


def _from_the_left(words: list[Word]) -> list[Word]:
    """Reverse a Latin phrase, or else each number, whose digits may have been drawn one by one."""
    inked = [index for index, word in enumerate(words) if any(map(str.isalnum, word.text))]
    if not inked:
        return words
    start, end = inked[0], inked[-1] + 1
    cuts = [index for index in range(start + 1, end) if gap(words[index - 1], words[index]) > 0.12 * words[index].size]
    if any(character.isalpha() for word in words for character in word.text):
        cuts = [index for index in cuts if gap(words[index - 1], words[index]) > WIDE_GAP * words[index].size]
    turned = [word for first, last in pairwise([start, *cuts, end]) for word in reversed(words[first:last])]
    return words[:start] + turned + words[end:]


def gap(one: Word | Line, other: Word | Line) -> float:
    return max(other.left - one.right, one.left - other.right)


def pieces(line: Line) -> list[Line]:
    """Cut a line at its wide gaps, which may separate cells."""
    words, wide = line.words, WIDE_GAP * line.size
    cuts = [
        index
        for index, (before, after) in enumerate(pairwise(words), 1)
        if after.left - before.right > wide or before.left - after.right > wide
    ]
    if not cuts or _is_justified(words):
        return [line]
    cuts = [index for index in cuts if words[index - 1].text not in _CURRENCIES and words[index].text not in ("%", ")")]
    first = words[0].text
    if (
        cuts == [1]
        and (BULLET.fullmatch(first) or first in (TICKED, UNTICKED))
        and any(map(str.isalpha, words[1].text))
    ):
        return [line]
    return [Line(words[start:end]) for start, end in pairwise([0, *cuts, len(words)])]


def _is_justified(words: list[Word]) -> bool:
    """Say whether wide gaps are those of justified prose in a narrow column, which are all the same."""
    gaps = [gap(before, after) for before, after in pairwise(words) if not after.glued]
    if not gaps or sum(word.text[:1].islower() for word in words) <= len(words) / 2:
        return False
    return len(gaps) > 1 and max(gaps) - min(gaps) < 0.15 * words[0].size


def levels(lines: list[Line]) -> list[list[Line]]:
    """Group the lines that stand side by side, from the top down, whatever the order of their drawing."""
    found: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.base):
        if found and line.base - found[-1][0].base < 0.35 * line.size:
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(level, key=lambda line: line.left) for level in found]


def in_column_order(lines: list[Line]) -> list[Line]:
    """Move the lines that a typesetter drew out of turn next to those that they touch in their column."""
    runs: list[list[Line]] = []
    for line in lines:
        if runs and _is_just_above(runs[-1][-1], line):
            runs[-1].append(line)
        else:
            runs.append([line])
    if len(runs) > _MAX_RUNS:
        return lines
    ordered: list[list[Line]] = []
    for run in runs:
        after = [(index + 1, other) for index, other in enumerate(ordered) if _is_just_above(other[-1], run[0])]
        before = [(index, other) for index, other in enumerate(ordered) if _is_just_above(run[-1], other[0])]
        places = (index for index, other in after + before if len(other) > 3 and _is_same_column(run, other))
        ordered.insert(next(places, len(ordered)), run)
    return [line for run in ordered for line in run]


def _is_just_above(upper: Line, lower: Line) -> bool:
    return 0 < lower.base - upper.base < 2.6 * lower.size and upper.overlaps(lower)


def _is_same_column(run: list[Line], other: list[Line]) -> bool:
    left = abs(min(line.left for line in run) - min(line.left for line in other))
    right = abs(max(line.right for line in run) - max(line.right for line in other))
    return max(left, right) < 2 * run[0].size and len(run) > 1 and is_prose(other)


def columns_of(lines: list[Line]) -> list[list[Line]]:
    """Cut where the drawing goes back up the page after a column of prose, as against after a cell."""
    columns: list[list[Line]] = [[]]
    for index, line in enumerate(lines):
        if index and line.base < lines[index - 1].base - 2.5 * line.size:
            beside = [other for other in columns[-1] if other.base > line.base - line.size and not other.overlaps(line)]
            if is_prose(beside) and (len(beside) > 12 or _is_like(beside, lines[index : index + 4])):
                columns.append([])
        columns[-1].append(line)
    return columns


def _is_like(column: list[Line], others: list[Line]) -> bool:
    width, other = (max(line.right - line.left for line in lines) for lines in (column, others))
    return is_prose(others) and 0.85 * width < other < 1.15 * width and len(column) > 5


def is_prose(lines: list[Line]) -> bool:
    return len(lines) > 1 and median(max(len(piece.text) for piece in pieces(line)) for line in lines) >= 24
