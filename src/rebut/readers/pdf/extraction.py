"""One page as a reader sees it: upright, filled in, and without text that is struck through or cannot be seen."""

import math
from bisect import bisect
from collections.abc import Callable
from typing import Any

from rebut.readers import inline, visibility
from rebut.readers.content import Unreadable
from rebut.readers.pdf.characters import UNKNOWN, Characters, TextStyle
from rebut.readers.pdf.concealment import Concealment
from rebut.readers.pdf.drawings import MAX_SEGMENTS, Drawings, Layer, read_drawings
from rebut.readers.pdf.forms import filled_in, read_annotations
from rebut.readers.pdf.shapes import STRUCK, Box, Page, Rule, Word, upright_box

MAX_PAGE_CHARACTERS = 100_000
BLACKED_OUT = "[blacked out]"
_LARGE_PICTURE = 0.08  # Of the page. Smaller ones are usually logos.
_FEW_CHARACTERS = 200  # As in a stamp or a footer that was added to a scan.


def extract(source: Any, number: int) -> Page:
    """Read one page. This leaves `source` turned so that its text is upright."""
    shown = source.get_rotation()
    source.set_rotation(0)
    characters = Characters(source)
    if characters.count > MAX_PAGE_CHARACTERS:
        raise Unreadable(f"page {number} has more than {MAX_PAGE_CHARACTERS:,} characters")
    if turns := characters.usual_turns() if characters.count else shown // 90:
        source.set_rotation(90 * turns)  # PDFium orders the text by how the page is turned.
        characters = Characters(source)
    drawings, annotations = read_drawings(source, turns), read_annotations(source, turns)
    left, bottom, right, top = source.get_bbox()
    page = Page(number, upright_box(left, bottom, right, top, turns), left_out=annotations.left_out)
    page.across, page.down = drawings.across, drawings.down
    styled = characters.styled(drawings.texts)
    found = list(characters.words(styled, turns))
    if strokes := annotations.strokes + _strokes([word for word, *_ in found], drawings):
        found = list(characters.words(styled, turns, _crossing(strokes)))
    drawings.layers += [Layer(box, math.inf, None) for box in annotations.covers]
    concealment = Concealment(source, page.box, turns, drawings, [(word, style) for word, style, _ in found])
    for box in annotations.redactions:
        concealment.redact(word for word, *_ in found if box.holds(word.x, word.y))
    _sort_out(page, found, concealment, turns)
    page.words = filled_in(page.words, annotations.entries, drawings)
    _assess(page, characters.text, drawings)
    if page.scanned:
        source.set_rotation(shown)
    return page


def _strokes(words: list[Word], drawings: Drawings) -> list[Box]:
    """Find rules through the middle of words that end where the words end, unlike those of a chart or a table."""
    if not drawings.across:
        return []
    words = sorted(words, key=lambda word: word.base)
    bases = [word.base for word in words]
    strokes = []
    for rule in drawings.across:
        near = words[bisect(bases, rule.at) : bisect(bases, rule.at + 30)]
        crossed = [word for word in near if _crosses(rule, word)]
        if not crossed:
            continue
        slack = 0.7 * crossed[0].size
        inside = min(word.left for word in crossed) - slack < rule.start
        inside &= rule.end < max(word.right for word in crossed) + slack
        gaps = sum(min(word.right, rule.end) - max(word.left, rule.start) for word in crossed)
        cancels_row = len(crossed) > 1 and not any(upright.start <= rule.at <= upright.end for upright in drawings.down)
        if (inside and gaps > 0.4 * slack) or (cancels_row and gaps > 0.3 * (rule.end - rule.start)):
            strokes.append(
                Box(rule.start, rule.at - 0.25 * crossed[0].size, rule.end, rule.at + 0.25 * crossed[0].size)
            )
    return strokes


def _crosses(rule: Rule, word: Word) -> bool:
    level = 0.15 < (word.base - rule.at) / word.size < 0.48
    return level and word.left + 1 < rule.end and rule.start < word.right - 1 and any(map(str.isalnum, word.text))


def _crossing(strokes: list[Box]) -> Callable[[Word], list[Box]]:
    return lambda word: [
        stroke
        for stroke in strokes
        if stroke.top <= word.y <= stroke.bottom and stroke.left < word.right and word.left < stroke.right
    ]


def _sort_out(page: Page, found: list[tuple[Word, TextStyle, bool]], concealment: Concealment, turns: int) -> None:
    visible, beside = page.words, False
    unseen: list[Word] = []
    left, top, right, bottom = page.box
    for word, style, struck in found:
        if struck:
            word.text = STRUCK
            page.left_out.append(inline.STRUCK)
        if word.right < left or word.left > right or word.base < top or word.base - word.size > bottom:
            page.left_out.append(visibility.OFF_PAGE)
        elif word in concealment.reasons:
            page.left_out.append(concealment.reasons[word])
            if word in concealment.blacked_out and style.turns == turns:
                _black_out(word, unseen if style.unpainted else visible)
        elif word in concealment.scanned:
            unseen.append(word)
        elif style.turns == turns:
            visible.append(word)
        elif beside and _runs_on(page.sideways[-1], word):
            page.sideways[-1].text += word.text if word.glued else f" {word.text}"
        else:
            page.sideways.append(word)
        beside = bool(page.sideways) and style.turns != turns
    # A scanner lays the text that it recognised, unseen, over its picture of the page.
    if len(unseen) > len(visible):
        page.words, page.recognised = sorted(visible + unseen, key=lambda word: word.order), True
    elif unseen:
        is_painted = any(not style.unpainted for word, style, _ in found if word in concealment.scanned)
        page.left_out.append(visibility.COVERED if is_painted else visibility.TRANSPARENT)


def _black_out(word: Word, words: list[Word]) -> None:
    """Mark the place of a redaction once, so that what is left does not read as a whole sentence."""
    last = words[-1] if words else None
    if last and last.text == BLACKED_OUT and abs(last.base - word.base) < 1 and word.left - last.right < word.size:
        last.right = max(last.right, word.right)
    else:
        word.text = BLACKED_OUT
        words.append(word)


def _runs_on(line: Word, word: Word) -> bool:
    return abs(line.size - word.size) < 0.5 and (
        abs(line.x - word.x) < 0.5 * word.size or word.right - word.left > 1.5 * word.size
    )


def _assess(page: Page, text: str, drawings: Drawings) -> None:
    """Decide whether the page needs OCR, and note what else on it is not text."""
    area = page.box.width * page.box.height or 1
    shares = [picture.width * picture.height / area for picture in drawings.pictures]
    inked, unknown = sum(len(word.text) for word in page.words + page.sideways), text.count(UNKNOWN)
    pictured = sum(shares) > 0.5 or drawings.segments > MAX_SEGMENTS // 10 or (not inked and bool(shares))
    page.scanned = unknown > 0.3 * inked > 0 or (pictured and inked < _FEW_CHARACTERS and not page.recognised)
    if unknown > 0.3 * inked:
        page.words, page.sideways = [], []
    elif unknown:
        page.left_out.append(f"some characters have no known meaning in their font, and stand as {UNKNOWN}")
    if not page.scanned and not page.recognised and max(shares, default=0) > _LARGE_PICTURE:
        page.left_out.append(inline.PICTURES)
