"""Finding the words of a page that leave no mark on it.

Colours, positions and the order of drawing pick out the few words that may be concealed. Rendering the page with and
without them then decides, so that transparency, blending and the shapes of things count as they do for a reader.
"""

import math
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from pypdfium2 import raw

from rebut.readers import visibility
from rebut.readers.pdf.characters import TextStyle
from rebut.readers.pdf.drawings import Drawings, Layer, is_clipped_away
from rebut.readers.pdf.pdfium import box_of, object_at
from rebut.readers.pdf.shapes import Box, Word, bounds
from rebut.readers.visibility import WHITE, Colour

_MAX_LAYERS = 3_000  # With more, every word is checked on the rendered page.
_SCALE, _MAX_PIXELS = 2, 4_000_000
_NO_MARK, _CLEAR_MARK = 8, 48  # By how much text changes a channel of a pixel.
_DARK = 60
_TALLEST_BAR = 200  # Points. A taller dark shape is a background, and no redaction.
_STRIP = 2.5  # Times the size of the type. A lower drawing holds one line.
_SCAN = 0.5  # Of the page.

Styled = tuple[Word, TextStyle]


class Concealment:
    """The concealed words of a page.

    `reasons` says why each cannot be seen, and `scanned` has those that may be a scanner's OCR layer.
    """

    def __init__(self, source: Any, box: Box, turns: int, drawings: Drawings, words: list[Styled]) -> None:
        self.reasons: dict[Word, str] = {}
        self.scanned: set[Word] = set()
        self.blacked_out: set[Word] = set()
        self._source, self._box, self._turns, self._drawings = source, box, turns, drawings
        self._scale = min(_SCALE, math.sqrt(_MAX_PIXELS / (box.width * box.height or 1)))
        self._words = words
        self._covered: list[Styled] = []
        self._faint: list[Styled] = []
        self._clipped: list[Styled] = []
        self._overdrawn: list[Styled] = []  # Words that stand for a part of a picture, which may be blank or covered.
        stretches = [
            (style, [word for word, _ in styled])
            for style, styled in groupby(words, itemgetter(1))
            if style.objects[0] in drawings.texts
        ]
        base, is_clipped = math.inf, False
        for (style, own), near in zip(stretches, self._layers_near(stretches), strict=True):
            if own[0].base != base:  # Asking takes time, so a line goes by its first word.
                base, is_clipped = own[0].base, is_clipped_away(object_at(style.objects[0]))
            if is_clipped or not self._is_plainly_seen(style, near):
                for word in own:
                    self._sort(word, style, [layer for layer in near if _crosses(layer.box, word)], is_clipped)
        if self._covered or self._faint or self._clipped or self._overdrawn:
            self._check()

    def redact(self, words: Iterable[Word]) -> None:
        for word in words:
            self.reasons[word] = visibility.COVERED
            self.blacked_out.add(word)

    def _layers_near(self, stretches: list[tuple[TextStyle, list[Word]]]) -> list[list[Layer]]:
        """List what is drawn across any part of each stretch, in the order of drawing."""
        layers = self._drawings.layers
        found: list[list[Layer]] = [[] for _ in stretches]
        if not layers or not stretches:
            return found
        if len(layers) > _MAX_LAYERS:
            return [[Layer(self._box, math.inf, None)] for _ in stretches]
        left, top, right, bottom = np.array([layer.box for layer in layers]).T
        start, high, end, low = np.array([_middle_of(words) for _, words in stretches]).T[:, :, None]
        crosses = (top <= low) & (high <= bottom) & (left <= end) & (start <= right)
        for stretch, layer in np.argwhere(crosses).tolist():
            found[stretch].append(layers[layer])
        return found

    def _is_plainly_seen(self, style: TextStyle, layers: list[Layer]) -> bool:
        """Tell whether a stretch is ordinary ink on ordinary paper, so that its words need no closer look."""
        group = self._drawings.texts[style.objects[0]]
        if style.unpainted or style.size < visibility.TINY_SIZE or group.is_optional:
            return False
        if any(layer.order > group.order for layer in layers):
            return False
        return not _may_blend_with(style, [WHITE, *(layer.colour for layer in layers)])

    def _sort(self, word: Word, style: TextStyle, layers: list[Layer], is_clipped: bool) -> None:
        """Settle a word that needs no rendering, or put it on a list to be checked."""
        text = self._drawings.texts[style.objects[0]]
        above = [layer for layer in layers if layer.order > text.order]
        scans = [
            layer for layer in layers if layer.is_picture and (style.unpainted or self._is_scan(layer, text.order))
        ]
        if style.size < visibility.TINY_SIZE and self._is_tiny(style):
            self.reasons[word] = visibility.TINY
        elif style.unpainted and self._is_drawn_as_strip(word, layers):
            self._overdrawn.append((word, style))  # Browsers print a line with a shadow or a gradient as a drawing.
        elif scans:
            self.scanned.add(word)
            if not style.unpainted:
                self._covered.append((word, style))
            elif layers[-1] is not scans[0]:
                self._overdrawn.append((word, style))
        elif style.unpainted and not (style.clips and above):
            self.reasons[word] = visibility.TRANSPARENT
        elif style.unpainted:
            return  # A picture or a gradient shows through its outline.
        elif is_clipped:
            self._clipped.append((word, style))
        elif above:
            self._covered.append((word, style))
        elif text.is_optional or self._may_blend(word, style, layers):
            self._faint.append((word, style))

    def _is_drawn_as_strip(self, word: Word, layers: list[Layer]) -> bool:
        """Tell whether a drawing just fits the word's line, other than a box on the picture of a whole page."""
        low = [layer for layer in layers if layer.box.height < _STRIP * word.size]
        return bool(low) and not any(layer.is_picture and layer not in low for layer in layers)

    def _is_scan(self, picture: Layer, order: int) -> bool:
        """Say whether a picture is a scan laid over the text that the scanner recognised, as some scanners do."""
        is_large = picture.box.width * picture.box.height > _SCAN * self._box.width * self._box.height
        return is_large and picture.order > order

    def _is_tiny(self, style: TextStyle) -> bool:
        """Say whether text is too small to see, by measuring its glyphs, since a font may have a scale of its own."""
        box = self._extent(style)
        return min(box.width, box.height) < 1.5 * visibility.TINY_SIZE or style.turns is None

    def _may_blend(self, word: Word, style: TextStyle, layers: list[Layer]) -> bool:
        if layers and layers[-1].is_plain and layers[-1].box.left <= word.x <= layers[-1].box.right:
            backgrounds = [layers[-1].colour]
        else:
            backgrounds = [WHITE, *(layer.colour for layer in layers)]
        return _may_blend_with(style, backgrounds)

    def _check(self) -> None:
        doubtful = self._covered + self._faint + self._clipped + self._overdrawn
        places = {word: self._place(word, style) for word, style in doubtful}
        area = self._area_around(places.values())
        if min(area.width, area.height) * self._scale < 4:
            return
        regions = {word: self._region(place, area) for word, place in places.items()}
        bare = self._rendered(set(), area)
        for word, _ in self._overdrawn:
            pixels = bare[regions[word]]
            if pixels.size and _is_even(pixels):
                self.scanned.discard(word)
                self._conceal(word, visibility.COVERED, pixels)
        # Each list has a rendering of its own, since a label may be written on the box that covers a word.
        lists = {visibility.COVERED: self._covered, visibility.FAINT: self._faint, visibility.OFF_PAGE: self._clipped}
        for reason, suspects in lists.items():
            if not suspects:
                continue
            drawings = _objects_of(suspects)
            written = self._rendered(drawings | self._repeats(drawings), area)
            for word, style in suspects:
                background = bare[regions[word]]
                if not background.size or self._is_seen(word, style, written[regions[word]], background):
                    self.scanned.discard(word)
                elif word not in self.scanned or _is_even(background):
                    self.scanned.discard(word)
                    self._conceal(word, reason, background)

    def _is_seen(self, word: Word, style: TextStyle, pixels: Any, background: Any) -> bool:
        marks = np.abs(pixels.astype(np.int16) - background).max(axis=(0, 2))  # For each column.
        strongest = marks.max()
        if strongest < _CLEAR_MARK:
            behind = Colour(*background.mean(axis=(0, 1)).tolist())
            if strongest < _NO_MARK or visibility.blends_in(style.colour, behind, style.size):
                return False
        if style.turns != self._turns or not any(map(str.isalnum, word.text)):
            return True
        # A box may cover only a part of the word.
        cells = np.array_split(marks, min(len(word.text), len(marks)))
        blank = sum(cell.max() < _NO_MARK for cell in cells)
        return bool(blank < max(2, min(4, len(cells) / 3)))

    def _conceal(self, word: Word, reason: str, background: Any) -> None:
        bars = (layer for layer in self._drawings.layers if layer.box.height < _TALLEST_BAR)
        if np.median(background) < _DARK and any(bar.box.holds(word.x, word.y) for bar in bars):
            self.blacked_out.add(word)
            reason = visibility.COVERED
        self.reasons[word] = reason

    def _repeats(self, drawings: set[int]) -> set[int]:
        """Find text that is drawn again in the same place, which PDFium gives only once."""
        unlisted = self._drawings.texts.keys() - _objects_of(self._words)
        places = {self._bounds(drawing) for drawing in drawings} if unlisted else set()
        return {drawing for drawing in unlisted if self._bounds(drawing) in places}

    def _bounds(self, drawing: int) -> Box:
        return box_of(object_at(drawing), self._drawings.texts[drawing].matrix, self._turns)

    def _extent(self, style: TextStyle) -> Box:
        return bounds(corner for box in map(self._bounds, style.objects) for corner in (box[:2], box[2:]))

    def _place(self, word: Word, style: TextStyle) -> Box:
        """Give the part of the page in which to look for a word. Its tallest letters may stick out from under a box."""
        if style.turns != self._turns or style.size < visibility.TINY_SIZE:
            return self._extent(style)
        if any(map(str.isalnum, word.text)):
            return Box(word.left, word.base - 0.55 * word.size, word.right, word.base)
        return word.box

    def _area_around(self, places: Iterable[Box]) -> Box:
        around, page = bounds(corner for box in places for corner in (box[:2], box[2:])), self._box
        return Box(
            max(page.left, around.left - 4),
            max(page.top, around.top - 4),
            min(page.right, around.right + 4),
            min(page.bottom, around.bottom + 4),
        )

    def _region(self, place: Box, area: Box) -> tuple[slice, slice]:
        """Give the rows and columns of a place in the picture of an area."""
        top, bottom = (max(0, round((y - area.top) * self._scale)) for y in (place.top, place.bottom))
        left, right = (max(0, round((x - area.left) * self._scale)) for x in (place.left, place.right))
        return slice(top, bottom), slice(left, right)

    def _rendered(self, drawings: set[int], area: Box) -> Any:
        """Render an area of the page with only these of its text objects."""
        page = self._box
        crop = (area.left - page.left, page.bottom - area.bottom, page.right - area.right, area.top - page.top)
        others = [object_at(drawing) for drawing in self._drawings.texts if drawing not in drawings]
        _set_active(others, False)
        try:
            bitmap = self._source.render(scale=self._scale, crop=crop, may_draw_forms=False, rev_byteorder=True)
        finally:
            _set_active(others, True)
        pixels = bitmap.to_numpy()[:, :, :3].copy()
        bitmap.close()
        return pixels


def _objects_of(words: list[Styled]) -> set[int]:
    return {address for style in {style for _, style in words} for address in style.objects}


def _middle_of(words: list[Word]) -> Box:
    """Bound the lines that run through the middles of some words."""
    levels = [word.y for word in words]
    return Box(min([word.left for word in words]), min(levels), max([word.right for word in words]), max(levels))


def _crosses(box: Box, word: Word) -> bool:
    inset = min(1.5, (word.right - word.left) / 2)
    return box.top <= word.y <= box.bottom and box.left <= word.right - inset and word.left + inset <= box.right


def _may_blend_with(style: TextStyle, backgrounds: list[Colour | None]) -> bool:
    return any(background is None or visibility.blends_in(style.colour, background) for background in backgrounds)


def _is_even(pixels: Any) -> bool:
    """Tell whether the middle of a word's place has one colour. OCR does not place its words exactly."""
    margin = pixels.shape[1] // 5
    return bool(np.ptp(pixels[:, margin : pixels.shape[1] - margin], axis=(0, 1)).max() < _NO_MARK)


def _set_active(texts: Iterable[Any], is_active: bool) -> None:
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text, is_active)
