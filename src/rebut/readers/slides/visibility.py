"""Whether text on a slide can be seen, by its size and colour and by the shapes that lie under and over it."""

from collections.abc import Iterator
from copy import copy
from typing import Any

from rebut.readers import visibility
from rebut.readers.office.package import Links, Package, linked
from rebut.readers.office.themes import Theme
from rebut.readers.slides.layers import Layer, Layers, Rectangle
from rebut.readers.values import integer, is_on
from rebut.readers.visibility import BLACK, CLEAR, WHITE, Paint, painted_over

_EMU = 12_700  # In a point.
_INSET = 91_440
_LETTER, _LINE = 0.48, 1.2  # The usual width of a letter and height of a line, as shares of the type's size.
_MASTER_STYLES = {"title": "titleStyle", "body": "bodyStyle"}
_UNSTYLED_TABLES = ("", "{2D5ABB26-0587-4C30-8999-92F81FD0307C}", "{5940675A-B579-460E-94D1-54222C63F5DA}")


class Templates:
    """The layouts, masters and themes of a deck, each parsed once."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.read: set[str] = set()  # The texts on them that were read with an earlier slide.
        self._parts: dict[str, tuple[Any, Links]] = {}

    def follow(self, links: Links, kind: str) -> tuple[Any, Links]:
        """Give the root and the links of the part of this kind that `links` names."""
        path = next(iter(linked(links, kind)), "")
        if path not in self._parts:
            self._parts[path] = self.package.xml(path), self.package.links(path) if path else {}
        return self._parts[path]


class SlideVisibility:
    def __init__(self, slide: Any, links: Links, templates: Templates, size: list[int]) -> None:
        self._layout, layout_links = templates.follow(links, "slideLayout")
        self._master, master_links = templates.follow(layout_links, "slideMaster")
        parts = (slide, self._layout, self._master)
        mappings = [mapping for part in parts for mapping in part.xpath("clrMapOvr/overrideClrMapping | clrMap")]
        self._theme = Theme(templates.follow(master_links, "theme")[0], dict(mappings[0].items()) if mappings else {})
        self._package, self._links = templates.package, links
        self._animated = set(slide.xpath("timing//spTgt/@spid"))
        self._background = self._background_of(parts)
        layers: list[Layer] = []
        for part in parts:
            shapes = [shape for shape in _shapes(part) if part is slide or not _placeholder(shape)]
            layers[:0] = [self._layer(shape, frame) for shape in shapes if (frame := self.frame(shape))]
            if not is_on(part.get("showMasterSp", "1")):
                break
        self.layers = Layers(layers, self._background, Rectangle(0, 0, *size) if len(size) == 2 else None)
        self.template_shapes = [layer.shape for layer in layers if not layer.shape.xpath("ancestor::sld")]

    def unseen_runs(self, body: Any) -> dict[Any, str]:
        """Say why each run of a shape's or a cell's text that cannot be seen is so."""
        shape = next(body.iterancestors("sp", "graphicFrame"), body)
        scale = integer("".join(body.xpath("bodyPr/normAutofit/@fontScale")).replace("%", "000"), 100_000) / 100_000
        is_styled_cell = body.tag == "tc" and shape.findtext(".//tableStyleId", "") not in _UNSTYLED_TABLES
        # Without text styles, a program may choose a colour that suits the background.
        has_usual_colour = not is_styled_cell and self._master.find("txStyles") is not None
        usual_colour = self._theme.named("tx1") if has_usual_colour else None
        backgrounds = self._behind(shape)
        if body.tag == "tc":
            backgrounds = painted_over(
                self._theme.fill(body.find("tcPr")) or [None if is_styled_cell else CLEAR], backgrounds
            )
        found = {}
        for paragraph, covered in self._paragraphs(shape, body, scale):
            inherited = self._inherited(shape, paragraph)
            for run in paragraph.iterchildren("r", "fld"):
                settings = run.findall("rPr") + inherited
                if reason := covered or self._theme.why_unseen(settings, backgrounds, usual_colour, scale):
                    found[run] = reason
        return found

    def _background_of(self, parts: tuple[Any, ...]) -> Paint:
        for given in (settings for part in parts for settings in part.iterfind("cSld/bg/*")):
            paint = self._theme.referenced_fill(given) if given.tag == "bgRef" else self._theme.fill(given)
            return painted_over(paint or [CLEAR], [WHITE])
        return [self._theme.named("bg1")]

    def _lineage(self, shape: Any) -> list[Any]:
        """List a shape, and the placeholders of the layout and the master from which it inherits."""
        if not (own := _placeholder(shape)):
            return [shape]
        in_layout = [(other, _placeholder(other)) for other in self._layout.xpath("//sp[nvSpPr/nvPr/ph]")]
        found = [other for other, role in in_layout if role and role[1] == own[1]][:1]
        found = found or [other for other, role in in_layout if role and role[0] == own[0]][:1]
        in_master = [(other, _placeholder(other)) for other in self._master.xpath("//sp[nvSpPr/nvPr/ph]")]
        return [shape, *found, *(other for other, role in in_master if role and role[0] == own[0])]

    def frame(self, shape: Any) -> Rectangle | None:
        """Give a shape's place on the slide, which its layout or its group may set."""
        placings = [placing for source in self._lineage(shape) for placing in source.xpath("xfrm | spPr/xfrm")]
        frame = _frame_in(placings[0], "off", "ext") if placings else None
        for group in shape.xpath("ancestor::grpSp/grpSpPr/xfrm")[::-1]:
            outer, inner = _frame_in(group, "off", "ext"), _frame_in(group, "chOff", "chExt")
            if frame and outer and inner and inner.width and inner.height:
                across, down = outer.width / inner.width, outer.height / inner.height
                left, top = outer.left + (frame.left - inner.left) * across, outer.top + (frame.top - inner.top) * down
                frame = Rectangle(left, top, frame.width * across, frame.height * down)
        return frame

    def _layer(self, shape: Any, frame: Rectangle) -> Layer:
        paint: Paint = [None]
        if shape.tag == "sp":
            paint = next(filter(None, map(self._theme.shape_fill, self._lineage(shape))), [CLEAR])
        if is_on(shape.get("useBgFill")):
            paint = self._background
        is_opaque = self._is_opaque_picture(shape) or all(colour and colour.opacity > 0.95 for colour in paint)
        is_box = shape.xpath("not(spPr/custGeom or spPr/prstGeom[@prst != 'rect' and @prst != 'roundRect'])")
        is_turned = any(map(integer, shape.xpath("spPr/xfrm/@rot | ancestor::grpSp/grpSpPr/xfrm/@rot")))
        is_animated = not self._animated.isdisjoint(shape.xpath("ancestor-or-self::*/*/cNvPr/@id"))
        return Layer(shape, frame, paint, is_opaque and is_box and not is_turned, is_animated)

    def _is_opaque_picture(self, shape: Any) -> bool:
        from PIL import Image

        names = shape.xpath(
            "self::pic[not(nvPicPr/nvPr/videoFile)]/blipFill/blip[not(alphaModFix or clrChange)]/@embed"
        )
        path = self._links.get(names[0], ("", ""))[1] if names else ""
        if path not in self._package:
            return False
        try:
            with self._package.open(path, again=True) as file, Image.open(file, formats=("JPEG", "PNG")) as picture:
                return not picture.has_transparency_data
        except (OSError, Image.DecompressionBombError):
            return False

    def _behind(self, shape: Any) -> Paint:
        """List the colours that a shape's text may lie on."""
        if shape.xpath("ancestor::notes"):
            return [WHITE]
        own, behind = self.layers.of(shape), self.layers.behind(shape)
        return painted_over(own.paint, behind) if own and shape.tag == "sp" else behind

    def _inherited(self, shape: Any, paragraph: Any) -> list[Any]:
        """List the settings that a paragraph's runs inherit, the strongest first."""
        level = f"lvl{integer(''.join(paragraph.xpath('pPr/@lvl'))) % 9 + 1}pPr/defRPr"
        settings = paragraph.findall("pPr/defRPr")
        if shape.xpath("ancestor::notes"):
            return list(settings)
        for source in self._lineage(shape):
            settings += source.findall(f"txBody/lstStyle/{level}")
            for reference in source.xpath("style/fontRef[*]"):
                settings.append(_as_settings(reference))
        if (role := _placeholder(shape)) and role[0] in _MASTER_STYLES:
            settings += self._master.findall(f"txStyles/{_MASTER_STYLES[role[0]]}/{level}")
        return list(settings)

    def _paragraphs(self, shape: Any, body: Any, scale: float) -> Iterator[tuple[Any, str]]:
        """Yield each paragraph, and `COVERED` if a shape lies over it. Its lines are placed by the size of its type."""
        paragraphs = list(body.iter("p"))
        own, covers = self.layers.of(shape), self.layers.covers(shape)
        is_irregular = "not(self::sp) or spPr/xfrm[@rot != 0] or txBody/bodyPr[@vert != 'horz' or @numCol > 1]"
        if own is None or not covers or shape.xpath(is_irregular):
            yield from ((paragraph, "") for paragraph in paragraphs)
            return
        # A blank box that is black or matches the background is a redaction, however little of a line it takes.
        plain = [BLACK, *self._behind(shape)]
        bars = [cover for cover in covers if _is_blank(cover, plain)]
        for paragraph, lines in zip(paragraphs, self._lines(shape, own.frame, paragraphs, scale), strict=True):
            under = [max(line.share_under(cover.frame) for cover in covers) for line in lines]
            overlaps = [(line.shared(bar.frame), line.height) for line in lines for bar in bars]
            is_redacted = any(across > 1.5 * height and down > 0.6 * height for (across, down), height in overlaps)
            yield paragraph, visibility.COVERED if is_redacted or min(under) > 0.85 else ""

    def _lines(self, shape: Any, frame: Rectangle, paragraphs: list[Any], scale: float) -> list[list[Rectangle]]:
        """Estimate where the letters of each line of each paragraph stand."""
        boxes = [box for source in self._lineage(shape) for box in source.iterfind("txBody/bodyPr")]
        wraps, anchor = _first(boxes, "wrap") != "none", _first(boxes, "anchor")
        room, top, found = max(_EMU, frame.width - 2 * _INSET), frame.top + _INSET / 2, []
        for paragraph in paragraphs:
            settings = paragraph.findall("r/rPr") + self._inherited(shape, paragraph)
            size = max(1, integer(_first(settings, "sz"), 1800) / 100 * scale) * _EMU
            indents = [given.getparent() for given in settings if given.tag == "defRPr"]
            alignment = {"ctr": 0.5, "r": 1}.get(_first(paragraph.findall("pPr") + indents, "algn"), 0)
            length, lines = _LETTER * size * len("".join(paragraph.xpath("*/t/text()"))), list[Rectangle]()
            while not lines or (length > 0 and len(lines) < 100):
                width = min(length, room) if wraps else length
                lines.append(
                    Rectangle(frame.left + _INSET + alignment * (room - width), top + 0.3 * size, width, 0.7 * size)
                )
                length, top = length - width, top + _LINE * size
            found.append(lines)
            top += 0.2 * size if _placeholder(shape) else 0
        shift = {"ctr": 0.5, "b": 1}.get(anchor, 0) * (frame.top + frame.height - _INSET / 2 - top)
        return [[line._replace(top=line.top + shift) for line in lines] for lines in found]


def _shapes(part: Any) -> list[Any]:
    """List the shapes that are shown, from the back to the front."""
    hidden = "ancestor-or-self::*[self::Fallback or */cNvPr[@hidden = '1' or @hidden = 'true']]"
    shapes = (shape for tree in part.iterfind("cSld/spTree") for shape in tree.iter("sp", "pic", "graphicFrame"))
    return [shape for shape in shapes if not shape.xpath(hidden)]


def _placeholder(shape: Any) -> tuple[str, str] | None:
    """Give a placeholder's kind, as the master names it, and its number."""
    holder = shape.find("*/nvPr/ph")
    if holder is None:
        return None
    kind = holder.get("type", "body")
    return {"ctrTitle": "title", "subTitle": "body", "obj": "body"}.get(kind, kind), holder.get("idx", "0")


def _frame_in(placing: Any, corner: str, extent: str) -> Rectangle | None:
    numbers = [placing.xpath(f"{corner}/@x"), placing.xpath(f"{corner}/@y")]
    numbers += [placing.xpath(f"{extent}/@cx"), placing.xpath(f"{extent}/@cy")]
    return Rectangle(*(integer(number[0]) for number in numbers)) if all(numbers) else None


def _as_settings(reference: Any) -> Any:
    """Put the colour of a shape's `fontRef` in the form that a run's settings have."""
    settings = reference.makeelement("rPr")
    settings.append(fill := copy(reference))
    fill.tag = "solidFill"
    return settings


def _first(elements: list[Any], attribute: str) -> str:
    return next((element.get(attribute) for element in elements if element.get(attribute)), "")


def _is_blank(cover: Layer, plain: Paint) -> bool:
    has_text = any(text.strip() for text in cover.shape.xpath(".//t/text()"))
    matches = all(colour and any(visibility.blends_in(colour, other) for other in plain) for colour in cover.paint)
    return matches and not has_text
