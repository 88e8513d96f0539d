"""Whether text in an OpenDocument file can be seen, by its size, its colour, what lies behind it and where it is."""

from collections.abc import Callable
from typing import Any

from rebut.readers import visibility
from rebut.readers.values import USUAL_SIZE, integer, pixels
from rebut.readers.visibility import WHITE, Paint, from_hex

Look = dict[str, str]

BACKDROP = "backdrop"  # In a look, the colour that a style paints behind its text, or `UNKNOWN`.
UNKNOWN = "unknown"
_SHAPES = ("frame", "custom-shape", "rect", "ellipse")
_LARGEST_PAGE = 1_200  # Points.


def backdrop(look: Look) -> Look:
    """Give the one name `BACKDROP` to the several ways in which a style sets a background."""
    if look.get("fill", "none") not in ("none", "solid") or "href" in look or "apply-style-name" in look:
        return {BACKDROP: UNKNOWN}  # A gradient, a picture, or a style that depends on a cell's value.
    colour = look.get("fill-color", UNKNOWN) if look.get("fill") == "solid" else look.get("background-color")
    return {} if colour in (None, "transparent") else {BACKDROP: colour or UNKNOWN}


class OdfVisibility:
    def __init__(self, look_of: Callable[[str | None], Look]) -> None:
        self._look_of = look_of
        self._page: Paint = [WHITE]
        self._floating: Paint = []  # The colours of shapes that text may lie on.
        self._side: float = _LARGEST_PAGE

    def learn(self, root: Any) -> None:
        if layouts := list(root.iter("page-layout-properties")):
            looks = [{name: value for part in page.iter() for name, value in part.items()} for page in layouts]
            self._page = [from_hex(backdrop(look).get(BACKDROP, "#ffffff")) for look in looks]
            self._side = max(
                points(look.get(side)) or _LARGEST_PAGE for look in looks for side in ("page-width", "page-height")
            )
        for shape in root.iter(*_SHAPES):
            if self._look_of(shape.get("style-name")).get("wrap") == "run-through" and (fill := self.fill(shape)):
                self._floating.append(from_hex(fill))

    def lay_on(self, backgrounds: Paint) -> None:
        """Judge the text that follows against these colours, as the shapes under a box on a slide give them."""
        self._page, self._floating = backgrounds, []

    def why_unseen(self, element: Any, look: Look) -> str:
        """Judge text that has this look, inside this element."""
        size = points(look.get("font-size"))
        opacity = integer(look.get("opacity"), 100) / 100
        is_automatic = look.get("use-window-font-color") == "true" or look.get("text-outline") == "true"
        # LibreOffice writes an opacity of 0% beside the automatic colour, and means nothing by it.
        colour = None if is_automatic else from_hex(look.get("color"))
        if colour is None:
            return visibility.why_unseen(None, [], size)
        fill = look.get(BACKDROP) or next(filter(None, map(self.fill, element.iterancestors())), None)
        backgrounds = [from_hex(fill)] if fill else self._page + self._floating
        return visibility.why_unseen(colour._replace(opacity=opacity), backgrounds, size)

    def is_off_page(self, shape: Any) -> bool:
        if shape.tag not in _SHAPES or not shape.xpath("ancestor::text/parent::body"):  # A sheet has no edge.
            return False
        return any(abs(points(shape.get(axis)) or 0) > self._side for axis in ("x", "y"))

    def fill(self, element: Any) -> str | None:
        """Give the colour that an element paints behind its text, `UNKNOWN`, or None if it paints none."""
        look = self._look_of(element.get("style-name"))
        if element.tag == "table-cell" and element.getparent().getparent().get("template-name"):
            return look.get(BACKDROP, UNKNOWN)  # On a slide, a table's design may colour it.
        if element.tag in _SHAPES:
            has_default_fill = element.tag != "frame" and "fill" not in look
            if has_default_fill or element.find("image") is not None:
                return UNKNOWN
        return look.get(BACKDROP)


def points(length: str | None) -> float | None:
    size = pixels(length or "", whole=USUAL_SIZE)
    return size and 0.75 * size
