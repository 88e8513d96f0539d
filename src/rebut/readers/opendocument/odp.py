"""OpenDocument presentations, as LibreOffice saves them: the slides that are shown, with their speaker's notes."""

import re
from collections.abc import Iterator
from typing import Any

from rebut.readers import inline, visibility
from rebut.readers.content import Paragraph, compose
from rebut.readers.document import Document
from rebut.readers.office.package import Package, opened
from rebut.readers.opendocument.odt import TextReader
from rebut.readers.opendocument.visibility import BACKDROP, points
from rebut.readers.rows import Row
from rebut.readers.slides.layers import Layer, Layers, Rectangle
from rebut.readers.slides.order import HIDDEN_SLIDES, Box, add_slide, as_one_thought, check_slides
from rebut.readers.tables.boxes import Block, Grid, as_notes, placed
from rebut.readers.visibility import CLEAR, from_hex

_FURNITURE = ("page-number", "date-time", "header", "footer", "page")
_NOT_SHAPES = ("notes", "annotation", "forms", "par", "animations", "title", "desc")


def read_odp(data: bytes) -> list[Document]:
    with opened(data, "an OpenDocument presentation", ".odp") as package:
        deck = _Deck(package)
        check_slides(len(slides := deck.body.findall("page")))
        for number, slide in enumerate(slides, 1):
            deck.read(slide, f"slide {number}")
        package.describe(deck.content)
    return [compose(deck.content)]


class _Deck:
    def __init__(self, package: Package) -> None:
        self._text = TextReader(package)
        self._text.learn(root := package.xml("content.xml"))
        self.content = self._text.content
        [self.body] = root.xpath("body/presentation")
        self._masters = {master.get("name"): master for master in self._text.shared.iter("master-page")}
        self._sizes = {layout.get("name"): _size(layout) for layout in self._text.shared.iter("page-layout")}
        self._footers = {footer.get("name"): footer.text for footer in self.body.iter("footer-decl", "header-decl")}
        self._repeated: set[str] = set()  # The texts of masters and footers that were read with an earlier slide.

    def read(self, slide: Any, location: str) -> None:
        self._text.location = location
        if self._look(slide).get("visibility") == "hidden":
            self._text.report(HIDDEN_SLIDES)
            return
        if slide.find("annotation") is not None:
            self._text.report(inline.COMMENTS)
        titles, boxes = [], []
        repeated = [self._footers.get(slide.get(use)) or "" for use in ("use-header-name", "use-footer-name")]
        for shape, blocks in self._shown(slide):
            texts = [block.text for block in blocks if isinstance(block, Paragraph)]
            if shape.xpath("ancestor::master-page"):
                repeated += texts
            elif shape.get("class") == "title":
                titles += texts
            else:
                boxes.append(Box(_frame(shape), blocks))
        add_slide(self.content, titles, boxes, location)
        for text in repeated:
            if text not in self._repeated:
                self._repeated.add(text)
                self.content.parts.append(Paragraph(text, f"{location}, its template", "note"))
        self._text.location = f"{location}, notes"
        self._text.visibility_check.lay_on([visibility.WHITE])
        for notes in slide.iterfind("notes"):
            for shape in _shapes(notes):
                self.content.parts += placed(as_notes(self._blocks(shape), self._text.location))

    def _shown(self, slide: Any) -> Iterator[tuple[Any, list[Block]]]:
        """Yield the shapes of a slide and its master that can be seen, each with its text. Report the others."""
        master = self._masters.get(slide.get("master-page-name"), slide.makeelement("master-page"))
        page = self._sizes.get(master.get("page-layout-name"))
        background = self._look(slide).get(BACKDROP) or self._look(master).get(BACKDROP, "#ffffff")
        shapes = [shape for shape in _shapes(master) if not shape.get("class")] + list(_shapes(slide))
        is_animated = slide.find(".//*[@targetElement]") is not None
        layers = Layers([self._layer(shape, is_animated) for shape in shapes], [from_hex(background)], page)
        for shape in shapes:
            is_hidden = shape.xpath("ancestor-or-self::*[@display = 'none' or @display = 'printer']")
            unseen = visibility.HIDDEN if is_hidden else layers.why_removed(shape)
            if not unseen:
                self._text.visibility_check.lay_on(layers.behind(shape))
                yield shape, self._blocks(shape)
            elif shape.xpath(".//p[normalize-space()] | object"):
                self._text.report(unseen)

    def _blocks(self, shape: Any) -> list[Block]:
        if shape.get("class") in _FURNITURE or shape.get("placeholder") == "true":
            return []
        if chart := self._chart(shape):
            return chart
        # Beside a table or an object, a frame holds a picture of it for programs that cannot draw it.
        inner = shape.xpath("table | object | object-ole")[:1] or list(shape)
        if shape.xpath("ancestor::master-page"):  # A logo is not worth a notice on every slide.
            inner = [child for child in inner if child.tag != "image"]
        look = {} if shape.find("table") is not None else self._look(shape)
        blocks = [block for block in self._text.blocks(inner, 1, look) if isinstance(block, Grid) or block.text]
        paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
        return blocks if shape.get("class") or len(paragraphs) < len(blocks) else [*as_one_thought(paragraphs)]

    def _chart(self, shape: Any) -> list[Block]:
        """Read the table of values that a chart was drawn from."""
        for path in shape.xpath("object/@href"):
            root = self._text.package.xml(f"{path.removeprefix('./').rstrip('/')}/content.xml")
            rows = [
                Row([" ".join(cell.xpath("p//text()")) for cell in row], self._text.location, header=not number)
                for number, row in enumerate(root.xpath("body/chart//table-row"))
            ]
            if rows:
                return [Grid(rows, ", ".join(["Chart", *root.xpath("body/chart//title/p//text()")]))]
        return []

    def _layer(self, shape: Any, is_animated: bool) -> Layer:
        look, fill = self._look(shape), self._text.visibility_check.fill(shape)
        is_box = shape.tag in ("rect", "frame") or shape.xpath("enhanced-geometry[contains(@type, 'rect')]")
        is_opaque = look.get("fill") == "solid" and look.get("fill-opacity", "100%") == "100%"
        is_shown = not shape.xpath("ancestor-or-self::*[@display = 'none']") and shape.get("placeholder") != "true"
        is_solid = is_box and is_opaque and is_shown and not look.get("opacity-name") and not shape.get("transform")
        return Layer(shape, _frame(shape), [from_hex(fill) if fill else CLEAR], bool(is_solid), is_animated)

    def _look(self, element: Any) -> dict[str, str]:
        return self._text.look(element.get("style-name"))


def _shapes(container: Any) -> Iterator[Any]:
    """Yield the shapes from the back to the front, with groups taken apart."""
    for child in container:
        if child.tag in ("g", "a"):
            yield from _shapes(child)
        elif child.tag not in _NOT_SHAPES:
            yield child


def _frame(shape: Any) -> Rectangle:
    left, top, width, height = (points(shape.get(name)) or 0 for name in ("x", "y", "width", "height"))
    if moved := re.search(r"translate ?\((\S+) (\S+)\)", shape.get("transform", "")):
        left, top = points(moved[1]) or 0, points(moved[2]) or 0
    return Rectangle(left, top, width, height)


def _size(layout: Any) -> Rectangle | None:
    width, height = (points("".join(layout.xpath(f"*/@page-{side}"))) for side in ("width", "height"))
    return Rectangle(0, 0, width, height) if width and height else None
