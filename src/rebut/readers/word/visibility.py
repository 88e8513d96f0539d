"""Whether a run of a Word document can be seen, by its size, its colour, what lies behind it and where it is placed."""

import re
from collections import defaultdict
from typing import Any

from rebut.readers import visibility
from rebut.readers.office.themes import Theme, tinted
from rebut.readers.values import integer
from rebut.readers.visibility import BLACK, CLEAR, WHITE, Colour, Paint, from_hex, painted_over
from rebut.readers.word.styles import Look, WordStyles

_THEME_NAMES = {"background1": "bg1", "background2": "bg2", "text1": "tx1", "text2": "tx2"}
_THEME_NAMES |= {"light1": "lt1", "light2": "lt2", "dark1": "dk1", "dark2": "dk2"}
_NAMED = {
    "black": "000000", "white": "FFFFFF", "red": "FF0000", "green": "00FF00", "blue": "0000FF", "yellow": "FFFF00",
    "cyan": "00FFFF", "magenta": "FF00FF", "darkRed": "800000", "darkGreen": "008000", "darkBlue": "000080",
    "darkYellow": "808000", "darkCyan": "008080", "darkMagenta": "800080", "darkGray": "808080", "lightGray": "C0C0C0",
}  # fmt: skip
_OLD_SHAPES = ("shape", "rect", "roundrect", "oval")
_EMU, _TWIPS = 12_700, 20  # In a point.
_LINE = 12  # Points that a paragraph takes at the least.
_PAGE = 50  # Paragraphs that a page holds at the most.
_MARGIN = 150  # Points. A position may count from the margin, which is seldom wider.


class WordVisibility:
    def __init__(self, document: Any, styles: WordStyles, theme: Theme, shows_page_colour: bool) -> None:
        self._styles, self._theme = styles, theme
        self._page: Paint = [WHITE]
        if (background := document.find("background")) is not None:
            colour = None if len(background) else self._colour(background, "color", "themeColor", "theme") or WHITE
            self._page = [colour] if shows_page_colour else [WHITE, colour]
        sides = [integer(side) / _TWIPS for side in document.xpath("//sectPr/pgSz/@w | //sectPr/pgSz/@h")]
        self._width, self._height = max(sides[::2], default=842), max(sides[1::2], default=842)
        self._floating: dict[Any, Paint] = defaultdict(list)  # What may lie behind each paragraph or table of a part.
        self._behind: dict[Any, Paint] = {}
        self.add_part(document[-1] if len(document) else document)

    def add_part(self, part: Any) -> None:
        """Note the floating shapes of the body, a header or a footer. Only a layout could tell just where they lie."""
        blocks = list(part)
        for number, block in enumerate(blocks):
            for shape in block.iter("anchor", *_OLD_SHAPES):
                height, paint = self._floating_shape(shape)
                if not paint:
                    continue
                is_on_page = shape.tag != "anchor" or shape.xpath("positionV[not(@relativeFrom = 'paragraph')]")
                offset = abs(integer(shape.findtext("positionV/posOffset"))) / _EMU
                reach = _PAGE if is_on_page else min(_PAGE, 1 + int((height + offset) / _LINE))
                for near in blocks[max(0, number - reach) : number + reach + 1]:
                    self._floating[near] = list(dict.fromkeys(self._floating[near] + paint))
                if part.tag in ("hdr", "ftr") and height > self._height / 3:
                    self._page = [*self._page, *paint]

    def why_unseen(self, run: Any, look: Look) -> str:
        size = integer(look["sz"].get("val"), 20) / 2 if "sz" in look else None
        if size and "w" in look:  # Letters can be squeezed.
            size *= min(1, 2 * integer(look["w"].get("val"), 100) / 100)
        colour = self._text_colour(look)
        if "highlight" in look and (name := look["highlight"].get("val")) in _NAMED:
            # Word turns automatic text white on dark shading, but not on a dark highlight.
            return visibility.why_unseen(colour or BLACK, [from_hex(_NAMED[name])], size)
        if colour is None:
            return visibility.why_unseen(None, [], size)
        paragraph = next(run.iterancestors("p"), run)
        if paragraph not in self._behind:
            self._behind[paragraph] = self._backgrounds(paragraph)
        return visibility.why_unseen(colour, self._shading(look.get("shd")) or self._behind[paragraph], size)

    def is_off_page(self, paragraph: Any) -> bool:
        for placing in paragraph.xpath("pPr/framePr | pPr/ind | ancestor::tbl/tblPr/*[self::tblpPr or self::tblInd]"):
            across = next((placing.get(name) for name in ("x", "tblpX", "left", "start") if placing.get(name)), None)
            left = integer(placing.get("w") if placing.tag == "tblInd" else across) / _TWIPS
            top = integer(placing.get("y") or placing.get("tblpY")) / _TWIPS
            if abs(left) > self._width or abs(top) > self._height:
                return True
        for anchor in paragraph.iterancestors("anchor"):
            for axis, extent, side in (("H", "cx", self._width), ("V", "cy", self._height)):
                start = integer(anchor.findtext(f"position{axis}/posOffset")) / _EMU
                end = start + integer("".join(anchor.xpath(f"extent/@{extent}"))) / _EMU
                origin = "".join(anchor.xpath(f"position{axis}/@relativeFrom"))
                if start >= side or end < {"page": 0, "margin": -_MARGIN}.get(origin, -side):
                    return True
        shapes = [shape.get("style", "") for shape in paragraph.iterancestors(*_OLD_SHAPES)]
        offsets = re.findall(r"margin-(?:left|top):\s*-?(\d{1,9})[.\d]*pt", " ".join(shapes))
        return any(int(offset) > max(self._width, self._height) for offset in offsets)

    def _text_colour(self, look: Look) -> Colour | None:
        """Return None for the automatic colour, and for letters that an outline or a shadow sets off."""
        if "shadow" in look or ("textOutline" in look and look["textOutline"].find("solidFill") is not None):
            return None
        if "textFill" in look and (paint := self._theme.fill(look["textFill"])):
            # Here Word gives the share that is transparent, where other drawings give the share that is opaque.
            clearness = integer("".join(look["textFill"].xpath("solidFill/*/alpha/@val"))) / 100_000
            if paint == [CLEAR]:
                return CLEAR
            if len(paint) > 1:
                return None
            return paint[0] and paint[0]._replace(opacity=1 - clearness)
        return self._colour(look["color"], "val", "themeColor", "theme") if "color" in look else None

    def _colour(self, element: Any, plain: str, themed: str, prefix: str) -> Colour | None:
        name = element.get(themed, "")
        colour = self._theme.named(_THEME_NAMES.get(name, name))
        if colour is None:
            return from_hex(element.get(plain))
        for change, sign in (("Tint", 1), ("Shade", -1)):
            if re.fullmatch("[0-9A-Fa-f]{2}", amount := element.get(prefix + change, "")):
                colour = tinted(colour, sign * (1 - int(amount, 16) / 255))
        return colour

    def _shading(self, shading: Any) -> Paint:
        if shading is None or shading.get("val") == "nil":
            return []
        fill = self._colour(shading, "fill", "themeFill", "themeFill")
        pattern, ink = shading.get("val", "clear"), self._colour(shading, "color", "themeColor", "theme") or BLACK
        if pattern == "clear":
            return [fill] if fill else []
        share = 1 if pattern == "solid" else integer(pattern.removeprefix("pct"), 50) / 100
        return [ink._replace(opacity=share).over(fill or WHITE)]

    def _backgrounds(self, paragraph: Any) -> Paint:
        """List the colours that a paragraph may lie on."""
        style = "".join(paragraph.xpath("pPr/pStyle/@val"))
        shadings = paragraph.findall("pPr/shd") or self._styles.settings(style, "pPr/shd")
        if shadings and (shaded := self._shading(shadings[0])):
            return shaded
        possible: Paint = []
        for outer in (paragraph, *paragraph.iterancestors()):
            possible += self._floating.get(outer, [])
            own: Paint = []
            if outer.tag in ("tc", "tr", "tbl"):
                own = self._shading(next(iter(outer.xpath("tcPr/shd | tblPrEx/shd | tblPr/shd")), None))
            elif outer.tag == "wsp" or outer.tag in _OLD_SHAPES:
                own = self._shape_fill(outer)
            if own and CLEAR not in own:
                return painted_over(own, self._page) + (possible if outer.tag == "tbl" else [])
            if outer.tag == "tc":
                possible += self._table_style_fills(outer)
        return self._page + possible

    def _table_style_fills(self, cell: Any) -> Paint:
        row, table = next(cell.iterancestors("tr"), cell), next(cell.iterancestors("tbl"), cell)
        applies = {
            "firstRow": row.xpath("not(preceding-sibling::tr[1]) or trPr/tblHeader"),
            "lastRow": row.xpath("not(following-sibling::tr[1])"),
            "firstCol": cell.xpath("not(preceding-sibling::tc[1])"),
            "lastCol": cell.xpath("not(following-sibling::tc[1])"),
        }
        style = "".join(table.xpath("tblPr/tblStyle/@val"))
        return [
            colour
            for shading in self._styles.settings(style, ".//shd")
            if applies.get("".join(shading.xpath("ancestor::tblStylePr/@type")), True)
            for colour in self._shading(shading)
        ]

    def _shape_fill(self, shape: Any) -> Paint:
        if shape.tag == "wsp":
            return self._theme.shape_fill(shape) or [CLEAR]
        if shape.xpath("imagedata | fill[@type or @color2]"):
            return [None]
        if shape.get("filled") in ("f", "false") or shape.find("textpath") is not None:
            return [CLEAR]
        name = shape.get("fillcolor", "white").partition(" ")[0]
        return [from_hex(_NAMED.get(name, name))]

    def _floating_shape(self, shape: Any) -> tuple[float, Paint]:
        """Give the height in points and the colours of a shape that text can lie on."""
        if shape.tag != "anchor":
            style = shape.get("style", "")
            is_floating = "absolute" in style and not shape.xpath("ancestor::Fallback")
            height = integer(style.partition("height:")[2])
            paint = self._shape_fill(shape) if is_floating else []
        else:
            height = integer("".join(shape.xpath("extent/@cy"))) // _EMU
            paint = [colour for inner in shape.iter("wsp") for colour in self._shape_fill(inner)]
            paint += [None for _ in shape.iter("blip")]
        return height, painted_over([colour for colour in paint if colour != CLEAR], [WHITE])
