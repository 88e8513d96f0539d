"""The colours of a workbook's type and fills."""

import re
from typing import Any

from rebut.sources.readers.themes import Theme, tinted
from rebut.sources.readers.values import integer
from rebut.sources.readers.visibility import BLACK, WHITE, Colour, Paint, from_hex

_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
_PALETTE = """
000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF 000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF
800000 008000 000080 808000 800080 008080 C0C0C0 808080 9999FF 993366 FFFFCC CCFFFF 660066 FF8080 0066CC CCCCFF
000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF 00CCFF CCFFFF CCFFCC FFFF99 99CCFF FF99CC CC99FF FFCC99
3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696 003366 339966 003300 333300 993300 993366 333399 333333
"""
_FORMAT_COLOURS = ("black", "white", "red", "green", "blue", "yellow", "magenta", "cyan")
_FORMAT_COLOUR = re.compile(rf"\[(?:({'|'.join(_FORMAT_COLOURS)})|color ?(\d\d?))\]", re.IGNORECASE)


class Palette:
    def __init__(self, styles: Any, theme: Theme) -> None:
        self.theme = theme
        listed = styles.xpath("colors/indexedColors/rgbColor/@rgb") or _PALETTE.split()
        self._indexed = dict(enumerate(map(from_hex, listed))) | {64: BLACK, 65: WHITE}

    def colour(self, element: Any, automatic: Colour = BLACK) -> Colour | None:
        if element is None or element.get("auto") in ("1", "true"):
            return automatic
        if "theme" in element.attrib:
            colour = self.theme.named(dict(enumerate(_THEME_ORDER)).get(integer(element.get("theme")), ""))
        elif "indexed" in element.attrib:
            colour = self._indexed.get(integer(element.get("indexed")))
        else:
            colour = from_hex(element.get("rgb"))
        try:
            return colour and tinted(colour, min(1, max(-1, float(element.get("tint", "0")))))
        except ValueError:
            return None

    def fill(self, fill: Any) -> Paint:
        pattern = None if fill is None else fill.find("patternFill")
        if pattern is None:
            return [WHITE] if fill is None or not len(fill) else [None]
        if pattern.get("patternType", "none") == "none":
            return [WHITE]
        if pattern.get("patternType") == "solid":
            return [self.colour(pattern.find("fgColor"))]
        return [self.colour(pattern.find("fgColor")), self.colour(pattern.find("bgColor"), WHITE)]

    def of_format(self, code: str | None, stored: str, usual: Colour | None) -> Colour | None:
        """Give the colour in which a number format shows a value. `stored` is empty for text."""
        if not code or not _FORMAT_COLOUR.search(code):
            return usual
        if re.search(r"\[[<>=]", code):
            return None
        sections = code.split(";")
        if not stored:
            section = sections[3] if len(sections) > 3 else next((part for part in sections if "@" in part), "")
        else:
            wanted = 2 if not stored.strip("-0.") else 1 if stored.startswith("-") else 0
            section = sections[wanted if wanted < len(sections) else 0]
        if not (match := _FORMAT_COLOUR.search(section)):
            return usual
        return self._indexed.get(_FORMAT_COLOURS.index(match[1].lower()) if match[1] else int(match[2]) + 7)
