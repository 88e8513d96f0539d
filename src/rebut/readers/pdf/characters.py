"""From PDFium's characters to words. Only a word's ends are measured, since each call takes time."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any

from pypdfium2 import raw

from rebut.readers.pdf.drawings import TextGroup
from rebut.readers.pdf.lines import RIGHT_TO_LEFT
from rebut.readers.pdf.pdfium import by_address, colour
from rebut.readers.pdf.shapes import Box, Word, bounds, upright, upright_box
from rebut.readers.pdf.stretches import Stretch, stretches
from rebut.readers.visibility import CLEAR, Colour

UNKNOWN = "\ufffd"
# A leader of dots or blanks and a box are words of their own. PDFium marks a hyphen at a line's end with \x02.
_WORD = re.compile(r"[.…]{4,}|_{3,}|[☐☑☒]|(?:(?![.…]{4}|___)[^\s\x02☐☑☒])+\x02?|\x02")
_PLAIN = re.compile("[ -~¡-ɏ–—‘-”€]+\x02?")
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1b\ufffe\uffff]")
_LIGATURE = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")
_LAM_ALEF = re.compile("([\u0622\u0623\u0625\u0627])\u0644")
_LEFT_TO_RIGHT = re.compile(r"[A-Za-z\d]+(?:[.,:/٫٬-][A-Za-z\d]+)*")
_BOLD = re.compile(rb"bold|black|heavy|demi|cmbx|sfbx|-medi$", re.IGNORECASE)
_WINGDINGS = dict.fromkeys([0xA8, 0x6F], "☐") | dict.fromkeys([0xFE, 0xFD, 0x78], "☑") | {0xFC: "✓", 0xFB: "✗"}
_loose_box = by_address(raw.FPDFText_GetLooseCharBox)


@dataclass(slots=True, eq=False)
class TextStyle:
    """What all the characters of one stretch share."""

    turns: int | None  # None for text on a slant.
    origin: tuple[float, float]
    size: float
    bold: bool
    wingdings: bool
    colour: Colour
    clips: bool  # What is drawn after it shows only within its letters.
    objects: tuple[int, ...]  # The addresses of the text objects that draw it.

    @property
    def unpainted(self) -> bool:
        return not self.colour.opacity


class Characters:
    def __init__(self, page: Any) -> None:
        self._page = page.get_textpage()
        self._raw = self._page.raw
        self._address = ctypes.addressof(self._raw.contents)
        self._rectangle = raw.FS_RECTF()
        self.count: int = self._page.count_chars()

    @cached_property
    def text(self) -> str:
        """Return the text with one character for each of PDFium's, so that both have the same indexes."""
        text = self._page.get_text_range().replace("\ufffe", "\x02")
        if len(text) != self.count:
            codes = (raw.FPDFText_GetUnicode(self._raw, index) for index in range(self.count))
            text = "".join(chr(code if code <= 0x10FFFF else 0) for code in codes)
        return _UNMAPPED.sub(UNKNOWN, text)

    def usual_turns(self) -> int:
        sample = range(0, self.count, self.count // 40 + 1)
        turns = Counter(self._turns(index) for index in sample if not self.text[index].isspace())
        return max(range(4), key=lambda turn: turns[turn])

    def _turns(self, index: int) -> int | None:
        return _quarter_turns(*self._scale(index))

    def _scale(self, index: int) -> tuple[Any, float]:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._raw, index, matrix)
        return matrix, raw.FPDFText_GetFontSize(self._raw, index)

    def styled(self, groups: Mapping[int, TextGroup]) -> list[tuple[Stretch, TextStyle]]:
        """Cut the page into stretches of one style."""
        return [(stretch, self._style(stretch)) for stretch in stretches(self._address, self.text, groups)]

    def _style(self, stretch: Stretch) -> TextStyle:
        index, x, y = stretch.start, ctypes.c_double(), ctypes.c_double()
        font = (ctypes.c_char * 200)()
        raw.FPDFText_GetCharOrigin(self._raw, index, x, y)
        raw.FPDFText_GetFontInfo(self._raw, index, font, len(font), None)
        matrix, size = self._scale(index)
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(self._raw, index))
        return TextStyle(
            turns=_quarter_turns(matrix, size),
            origin=(x.value, y.value),
            size=abs(size) * math.hypot(matrix.c, matrix.d) or 1,
            bold=bool(_BOLD.search(font.value)),
            wingdings=b"wingdings" in font.value.lower(),
            colour=self._colour(index, mode),
            clips=mode == raw.FPDF_TEXTRENDERMODE_CLIP,
            objects=stretch.objects,
        )

    def _colour(self, index: int, mode: int) -> Colour:
        if mode in (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP):
            return CLEAR
        if mode in (raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_CLIP):
            return colour(raw.FPDFText_GetFillColor, self._raw, index)
        outline = colour(raw.FPDFText_GetStrokeColor, self._raw, index)
        return outline if outline.opacity else colour(raw.FPDFText_GetFillColor, self._raw, index)

    def words(
        self, styled: list[tuple[Stretch, TextStyle]], turns: int, struck: Callable[[Word], list[Box]] | None = None
    ) -> Iterator[tuple[Word, TextStyle, bool]]:
        """Yield each word, its style and whether it is struck through. `struck` gives the strokes that cross a word."""
        text, previous = self.text, -1
        for (start, end, _), style in styled:
            usual = not turns and style.turns == 0 and not style.wingdings and not struck
            if usual and _PLAIN.fullmatch(run := text[start:end]) and "...." not in run and "___" not in run:
                words = self._plain_words(start, end, style)
                words[0].glued, previous = start == previous, end
                yield from [(word, style, False) for word in self._parted(words, style, turns)]
                continue
            for match in _WORD.finditer(text, start, end):
                first, last = match.span()
                word = self._word(first, last, style, turns)
                word.glued, previous = first == previous, last
                if struck and style.turns == turns and (strokes := struck(word)):
                    yield from self._partly_struck(word, last, style, turns, strokes)
                else:
                    yield from [(part, style, False) for part in self._parted([word], style, turns)]

    def _plain_words(self, start: int, end: int, style: TextStyle) -> list[Word]:
        """Read the words of a stretch of upright Latin text, as `_word` would but faster."""
        words, box, page = [], self._rectangle, self._address
        place, base, size, bold = ctypes.addressof(box), -style.origin[1], style.size, style.bold
        for text in self.text[start:end].replace("\x02", "-").split(" "):
            if text:
                _loose_box(page, start, place)
                left = box.left
                _loose_box(page, start + len(text) - 1, place)
                words.append(Word(text, left, box.right, base, size, start, bold))
            start += len(text) + 1
        return words

    def _parted(self, words: list[Word], style: TextStyle, turns: int) -> Iterator[Word]:
        """Part letters that lie far apart, such as ticks in a table's cells. PDFium may put no space between them."""
        for word in words:
            if word.right - word.left <= 1.05 * word.size * len(word.text) or style.turns != turns:
                yield word
                continue
            start, end = int(word.order), min(int(word.order) + len(word.text), self.count)
            cuts = [start]
            for index in range(start + 1, end):
                (left, right), (next_left, _) = self._extent(index - 1, turns), self._extent(index, turns)
                if next_left - right > max(0.5 * word.size, right - left):
                    cuts.append(index)
            if len(cuts) == 1:
                yield word
            else:
                yield from (self._word(first, last, style, turns) for first, last in pairwise([*cuts, end]))

    def _partly_struck(
        self, word: Word, end: int, style: TextStyle, turns: int, strokes: list[Box]
    ) -> Iterator[tuple[Word, TextStyle, bool]]:
        def is_struck(index: int) -> bool:
            left, right = self._extent(index, turns)
            return any(stroke.left <= (left + right) / 2 <= stroke.right for stroke in strokes)

        for struck, indexes in groupby(range(int(word.order), end), is_struck):
            first, *others = indexes
            piece = self._word(first, first + len(others) + 1, style, turns)
            piece.glued = word.glued or first > word.order
            yield piece, style, struck

    def _word(self, start: int, end: int, style: TextStyle, turns: int) -> Word:
        text = self.text[start:end]
        if style.turns != turns:
            box = bounds(corner for index in (start, end - 1) for corner in self._corners(index, turns))
            base = (box.top + box.bottom) / 2 + 0.3 * style.size
            return Word(_spelt(text, style), box.left, box.right, base, style.size, start, style.bold)
        if not text.isascii() and RIGHT_TO_LEFT.search(text):
            extents = [self._extent(index, turns) for index in range(start, end)]
            text = _in_reading_order(text, extents)
            left, right = min(extents)[0], max(extents)[1]
        else:
            left, right = self._extent(start, turns)[0], self._extent(end - 1, turns)[1]
        base = upright(*style.origin, turns)[1]
        return Word(_spelt(text, style), min(left, right), max(left, right), base, style.size, start, style.bold)

    def _extent(self, index: int, turns: int) -> tuple[float, float]:
        box = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._raw, index, box)
        if not turns:
            return box.left, box.right
        turned = upright_box(box.left, box.bottom, box.right, box.top, turns)
        return turned.left, turned.right

    def _corners(self, index: int, turns: int) -> list[tuple[float, float]]:
        left, bottom, right, top = self._page.get_charbox(index, loose=True)
        return [upright(left, bottom, turns), upright(right, top, turns)]


def _quarter_turns(matrix: Any, size: float) -> int | None:
    quarters = math.atan2(matrix.b * size, matrix.a * size) / (math.pi / 2)
    return round(quarters) % 4 if abs(quarters - round(quarters)) < 0.06 else None


def _spelt(text: str, style: TextStyle) -> str:
    if style.wingdings:
        return "".join(
            _WINGDINGS.get(ord(character) & 0xFF, "•") if _is_code(character) else character for character in text
        )
    if text.isascii():
        return text.replace("\x02", "-")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\x02", "-")
    return _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match.group()), text)


def _is_code(character: str) -> bool:
    return ord(character) < 0x100 or 0xF000 <= ord(character) < 0xF100


def _in_reading_order(text: str, extents: list[tuple[float, float]]) -> str:
    """Order Arabic or Hebrew by where its glyphs lie.

    PDFium's own order reverses lam-alef, one glyph of two letters.
    """
    glyphs: list[tuple[tuple[float, float], str]] = []
    for extent, letter in zip(extents, text, strict=True):
        if glyphs and (extent == glyphs[-1][0] or unicodedata.combining(letter)):
            glyphs[-1] = (glyphs[-1][0], glyphs[-1][1] + letter)
        else:
            glyphs.append((extent, letter))
    ordered = [_LAM_ALEF.sub("\u0644\\1", letters) for _, letters in sorted(glyphs, key=lambda glyph: -sum(glyph[0]))]
    return _LEFT_TO_RIGHT.sub(lambda match: match.group()[::-1], "".join(ordered))
