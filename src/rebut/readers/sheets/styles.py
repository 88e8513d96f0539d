"""The styles of a workbook's cells: their number formats, fonts and fills."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from rebut.readers.inline import STRUCK, Script, joined
from rebut.readers.office.number_formats import BUILT_IN
from rebut.readers.office.themes import Theme, tinted
from rebut.readers.values import decimal, integer, is_on
from rebut.readers.visibility import BLACK, WHITE, Colour, Paint, blends_in, from_hex, why_unseen

_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
_PALETTE = """
000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF 000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF
800000 008000 000080 808000 800080 008080 C0C0C0 808080 9999FF 993366 FFFFCC CCFFFF 660066 FF8080 0066CC CCCCFF
000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF 00CCFF CCFFFF CCFFCC FFFF99 99CCFF FF99CC CC99FF FFCC99
3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696 003366 339966 003300 333300 993300 993366 333399 333333
"""
_FORMAT_COLOURS = ("black", "white", "red", "green", "blue", "yellow", "magenta", "cyan")
_FORMAT_COLOUR = re.compile(rf"\[(?:({'|'.join(_FORMAT_COLOURS)})|color ?(\d\d?))\]", re.IGNORECASE)


class Font(NamedTuple):
    struck: bool = False
    bold: bool = False
    name: str = ""
    colour: Colour | None = BLACK
    size: float | None = None


class Style(NamedTuple):
    code: str | None = None
    font: Font = Font()
    fill: tuple[Colour | None, ...] = (WHITE,)

    @property
    def hides_value(self) -> bool:
        """Say whether the number format is one such as `;;;`, which shows nothing."""
        return self.code is not None and set(self.code) == {";"}


class Palette:
    """A workbook's colours, fonts and fills.

    `changes` has the `dxf` elements that conditional formats name by number.
    """

    def __init__(self, styles: Any, theme: Theme) -> None:
        self.theme, self._root = theme, styles
        self.changes = dict(enumerate(styles.iterfind("dxfs/dxf")))
        listed = styles.xpath("colors/indexedColors/rgbColor/@rgb") or _PALETTE.split()
        self.indexed = dict(enumerate(map(from_hex, listed))) | {64: BLACK, 65: WHITE}

    def styles(self) -> dict[str, Style]:
        formats = self._root.iterfind("numFmts/numFmt")
        codes = BUILT_IN | {integer(given.get("numFmtId")): given.get("formatCode") for given in formats}
        fonts = dict(enumerate(map(self.font, self._root.iterfind("fonts/font"))))
        fills = dict(enumerate(tuple(self._fill(fill)) for fill in self._root.iterfind("fills/fill")))
        return {
            str(number): Style(
                codes.get(integer(style.get("numFmtId"))),
                fonts.get(integer(style.get("fontId")), Font()),
                fills.get(integer(style.get("fillId")), (WHITE,)),
            )
            for number, style in enumerate(self._root.iterfind("cellXfs/xf"))
        }

    def font(self, element: Any) -> Font:
        given = {part.tag: part.get("val", "1") for part in element}
        return Font(
            struck=is_on(given.get("strike")),
            bold=is_on(given.get("b")),
            name=given.get("name", given.get("rFont", "")),
            colour=self.colour(element.find("color")),
            size=decimal(given.get("sz"), 11),
        )

    def changed(self, style: Style, change: Any) -> Style:
        """Apply a `dxf`, which gives only what differs. Its solid fill is in `bgColor`."""
        code, font, fill = style
        if (colour := change.find("font/color")) is not None:
            font = font._replace(colour=self.colour(colour))
        if (strike := change.find("font/strike")) is not None:
            font = font._replace(struck=is_on(strike.get("val", "1")))
        if (background := change.find("fill/patternFill/bgColor")) is not None:
            fill = (self.colour(background, WHITE),)
        elif change.xpath("fill/*/*"):
            fill = (None,)
        return Style("".join(change.xpath("numFmt/@formatCode")) or code, font, fill)

    def alters_text(self, change: Any) -> bool:
        """Tell whether a `dxf` would strike, hide or reformat a plain cell."""
        code, font, fill = self.changed(Style(), change)
        return bool(code or font.struck or (font.colour and blends_in(font.colour, fill[0])))

    def colour(self, element: Any, automatic: Colour = BLACK) -> Colour | None:
        if element is None or is_on(element.get("auto")):
            return automatic
        if "theme" in element.attrib:
            colour = self.theme.named(dict(enumerate(_THEME_ORDER)).get(integer(element.get("theme")), ""))
        elif "indexed" in element.attrib:
            colour = self.indexed.get(integer(element.get("indexed")))
        else:
            colour = from_hex(element.get("rgb"))
        return colour and tinted(colour, min(1, max(-1, decimal(element.get("tint"), 0))))

    def _fill(self, fill: Any) -> Paint:
        pattern = None if fill is None else fill.find("patternFill")
        if pattern is None:
            return [WHITE] if fill is None or not len(fill) else [None]
        if pattern.get("patternType", "none") == "none":
            return [WHITE]
        if pattern.get("patternType") == "solid":
            return [self.colour(pattern.find("fgColor"))]
        return [self.colour(pattern.find("fgColor")), self.colour(pattern.find("bgColor"), WHITE)]


def format_colour(
    code: str | None, stored: str, usual: Colour | None, indexed: dict[int, Colour | None]
) -> Colour | None:
    """Give the colour in which a number format shows a value. `stored` is empty for text."""
    if not code or not _FORMAT_COLOUR.search(code):
        return usual
    if re.search(r"\[[<>=]", code):
        return None
    sections = code.split(";")
    if not stored:
        section = sections[3] if len(sections) > 3 else next((part for part in sections if "@" in part), "")
    else:
        wanted = 1 if stored.startswith("-") else 0  # The sections are for gains, losses and zero.
        if not stored.strip("-0."):
            wanted = 2
        section = sections[wanted if wanted < len(sections) else 0]
    if not (match := _FORMAT_COLOUR.search(section)):
        return usual
    return indexed.get(_FORMAT_COLOURS.index(match[1].lower()) if match[1] else int(match[2]) + 7)


@lru_cache(maxsize=1_000)
def why_omitted(font: Font, colour: Colour | None, fill: tuple[Colour | None, ...]) -> str:
    return STRUCK if font.struck else why_unseen(colour, fill, font.size)


def shown_runs(runs: Iterable[tuple[str, Script, Font]], fill: tuple[Colour | None, ...]) -> tuple[str, str]:
    """Join the runs of a cell that can be seen, and say why others were left out. Hiding outranks a strike."""
    kept, reason = [], ""
    for text, script, font in runs:
        if not text.strip() or not (omitted := why_omitted(font, font.colour, fill)):
            kept.append((text, script))
        elif reason in ("", STRUCK):
            reason = omitted
    return joined(kept), reason
