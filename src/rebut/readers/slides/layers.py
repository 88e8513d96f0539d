"""The shapes of a slide from the back to the front: which are covered, and what lies behind the others."""

from typing import Any, NamedTuple

from rebut.readers.visibility import COVERED, OFF_PAGE, Paint, painted_over

_MAX_SHAPES = 2_000  # With more, a slide is a drawing, and what lies behind its text counts as unknown.
_MAX_COLOURS = 20
_WHOLLY = 0.97  # Of a shape's area.


class Rectangle(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def shared(self, other: "Rectangle") -> tuple[float, float]:
        """Give the width and height of the overlap."""
        across = min(self.left + self.width, other.left + other.width) - max(self.left, other.left)
        down = min(self.top + self.height, other.top + other.height) - max(self.top, other.top)
        return max(0, across), max(0, down)

    def share_under(self, other: "Rectangle") -> float:
        across, down = self.shared(other)
        return across * down / (self.width * self.height or 1)

    def is_beyond(self, page: "Rectangle") -> bool:
        is_after = self.left >= page.width or self.top >= page.height
        return is_after or self.left + self.width < 0 or self.top + self.height < 0


class Layer(NamedTuple):
    shape: Any
    frame: Rectangle
    paint: Paint
    is_opaque_box: bool  # It fills its frame, and lets nothing through.
    is_animated: bool

    @property
    def is_solid(self) -> bool:
        return self.is_opaque_box and not self.is_animated


class Layers:
    def __init__(self, layers: list[Layer], background: Paint, page: Rectangle | None) -> None:
        self._layers = layers if len(layers) <= _MAX_SHAPES else []
        self._order = {layer.shape: index for index, layer in enumerate(self._layers)}
        self._background, self._page = background, page

    def of(self, shape: Any) -> Layer | None:
        return self._layers[self._order[shape]] if shape in self._order else None

    def why_removed(self, shape: Any) -> str:
        """Say why nothing of a shape can be seen, or return ""."""
        if (own := self.of(shape)) is None:
            return ""
        if self._page and own.frame.is_beyond(self._page):
            return OFF_PAGE
        return COVERED if any(own.frame.share_under(cover.frame) > _WHOLLY for cover in self.covers(shape)) else ""

    def covers(self, shape: Any) -> list[Layer]:
        """List the solid shapes that lie over some of this one. An animated shape may move out from under them."""
        own = self.of(shape)
        if own is None or own.is_animated:
            return []
        above = self._layers[self._order[shape] + 1 :]
        return [layer for layer in above if layer.is_solid and own.frame.share_under(layer.frame)]

    def behind(self, shape: Any) -> Paint:
        """List the colours that a shape may lie on."""
        if (own := self.of(shape)) is None:
            return [None]
        colours = self._background
        for layer in self._layers[: self._order[shape]]:
            share = own.frame.share_under(layer.frame)
            if share > _WHOLLY and layer.is_solid:
                colours = layer.paint
            elif share or not own.frame.width * own.frame.height:
                colours = list(dict.fromkeys(colours + painted_over(layer.paint, colours)))[-_MAX_COLOURS:]
        return colours
