"""The colours and fills of Office files, which Word, Excel and PowerPoint all take from a theme."""

import colorsys
from typing import Any

from rebut.readers import visibility
from rebut.readers.values import integer
from rebut.readers.visibility import BLACK, CLEAR, WHITE, Colour, Paint, from_hex

_USUAL_NAMES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_FILLS = ("noFill", "solidFill", "gradFill", "pattFill", "blipFill", "grpFill")
_WHOLE = 100_000  # Of a share.


class Theme:
    """An Office theme. `names` says which of its colours stand for text and backgrounds, as a `clrMap` does."""

    def __init__(self, root: Any, names: dict[str, str] | None = None) -> None:
        self._root, self._names = root, _USUAL_NAMES | (names or {})
        self._colours: dict[str, Colour | None] = {"lt1": WHITE, "dk1": BLACK}
        self._colours |= {slot.tag: self.colour(slot) for slot in root.iterfind("themeElements/clrScheme/*")}

    def named(self, name: str) -> Colour | None:
        return self._colours.get(self._names.get(name, name))

    def colour(self, holder: Any, placeholder: Colour | None = None) -> Colour | None:
        """Read the colour inside an element such as `solidFill`. `placeholder` is what the name phClr stands for."""
        if not len(holder):
            return None
        given, value = holder[0], holder[0].get("val", "")
        match given.tag:
            case "srgbClr":
                colour = from_hex(value)
            case "schemeClr":
                colour = placeholder if value == "phClr" else self.named(value)
            case _:
                usual = {"white": WHITE, "window": WHITE, "black": BLACK, "windowText": BLACK}
                colour = from_hex(given.get("lastClr")) or usual.get(value)
        for change in given:
            amount = change.get("val", "")
            colour = colour and _changed(colour, change.tag, integer(amount) / (100 if "%" in amount else _WHOLE))
        return colour

    def fill(self, settings: Any, placeholder: Colour | None = None) -> Paint | None:
        """Read the fill among some settings, such as a shape's `spPr`. Return None if they give none."""
        fill = None if settings is None else next(settings.iterchildren(*_FILLS), None)
        return None if fill is None else self._paint(fill, placeholder)

    def referenced_fill(self, reference: Any) -> Paint:
        """Read a `fillRef` or a `bgRef`, which names one of the theme's fills and a colour for it."""
        index, colour = integer(reference.get("idx")), self.colour(reference)
        if index in (0, 1000):
            return [CLEAR]
        fills = self._root.findall(f".//{'bgFillStyleLst' if index > 1000 else 'fillStyleLst'}/*")
        return self._paint(fills[index % 1000 - 1], colour) if 0 < index % 1000 <= len(fills) else [colour]

    def shape_fill(self, shape: Any) -> Paint | None:
        reference = shape.find("style/fillRef")
        return self.fill(shape.find("spPr")) or (None if reference is None else self.referenced_fill(reference))

    def why_unseen(self, settings: list[Any], backgrounds: Paint, colour: Colour | None, scale: float = 1) -> str:
        """Judge a run of a shape's text by its own settings and then those that it inherits, such as `rPr`.

        `colour` is its colour if none of them gives one.
        """
        size = next((integer(given.get("sz")) / 100 * scale for given in settings if given.get("sz")), None)
        paint = next(filter(None, map(self.fill, settings)), [colour])
        if any(given.xpath("hlinkClick | ln/solidFill | effectLst/*") for given in settings):
            paint = [None]  # A link has a colour of its own, and an outline or a shadow sets the letters off.
        highlights = [self.colour(highlight) for given in settings for highlight in given.iterfind("highlight")]
        reasons = [visibility.why_unseen(shade, highlights[:1] or backgrounds, size) for shade in paint]
        return reasons[0] if all(reasons) else ""

    def _paint(self, fill: Any, placeholder: Colour | None) -> Paint:
        match fill.tag:
            case "noFill":
                return [CLEAR]
            case "solidFill":
                return [self.colour(fill, placeholder)]
            case "gradFill" | "pattFill":
                return [self.colour(stop, placeholder) for stop in fill.iter("gs", "fgClr", "bgClr")] or [None]
        return [None]


def tinted(colour: Colour, tint: float) -> Colour:
    """Lighten a colour by a share, or darken it if the share is below zero."""
    return _relit(colour, 1 - abs(tint), max(0, tint))


def _changed(colour: Colour, change: str, share: float) -> Colour:
    match change:
        case "alpha":
            return colour._replace(opacity=share)
        case "lumMod":
            return _relit(colour, share, 0)
        case "lumOff":
            return _relit(colour, 1, share)
        case "tint" | "shade":
            mixed = colour._replace(opacity=share).over(WHITE if change == "tint" else BLACK) or colour
            return mixed._replace(opacity=colour.opacity)
    return colour


def _relit(colour: Colour, factor: float, offset: float) -> Colour:
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour[:3]))
    red, green, blue = colorsys.hls_to_rgb(hue, min(1, max(0, lightness * factor + offset)), saturation)
    return Colour(255 * red, 255 * green, 255 * blue, colour.opacity)
