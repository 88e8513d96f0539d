"""What stands on a page, and where. Lengths are in points, and y grows down the page as it is read."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

STRUCK = "\uffff"  # The text of a word that is struck through. It still takes up its room on the line.


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Rule(NamedTuple):
    """A straight line. Across the page, `at` is its y. Down the page, `at` is its x."""

    at: float
    start: float
    end: float


@dataclass(slots=True, eq=False)
class Word:
    """Characters in one style with no space between them. `order` is its place in the drawing of the page."""

    text: str
    left: float
    right: float
    base: float
    size: float
    order: float
    bold: bool = False
    glued: bool = False  # No space comes before it.
    raised: bool = False

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return self.base - 0.3 * self.size

    @property
    def box(self) -> Box:
        return Box(self.left, self.base - 0.85 * self.size, self.right, self.base + 0.25 * self.size)


class Line:
    """Words side by side, in the order in which they are read."""

    __slots__ = ("base", "left", "right", "size", "words")

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.left, self.right = min([word.left for word in words]), max([word.right for word in words])
        lengths = [0 if word.raised else len(word.text) for word in words]
        main = words[lengths.index(max(lengths))]
        self.base, self.size = main.base, main.size

    @property
    def text(self) -> str:
        text = "".join([word.text if word.glued else f" {word.text}" for word in self.words])
        return " ".join(text.replace(STRUCK, "").split()) if STRUCK in text else text.strip()

    @property
    def bold(self) -> bool:
        return all(word.bold for word in self.words)

    @property
    def order(self) -> float:
        return self.words[0].order

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    def overlaps(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right


@dataclass
class Page:
    """`sideways` has the lines that do not run the way that most of the text does, each as one word."""

    number: int
    box: Box
    words: list[Word] = field(default_factory=list)
    sideways: list[Word] = field(default_factory=list)
    across: list[Rule] = field(default_factory=list)
    down: list[Rule] = field(default_factory=list)
    scanned: bool = False  # It needs OCR.
    recognised: bool = False  # Its text comes from OCR, ours or that of the scanner.
    left_out: list[str] = field(default_factory=list)

    @property
    def location(self) -> str:
        return f"page {self.number}, read by OCR" if self.recognised else f"page {self.number}"


def bounds(points: Iterable[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def upright(x: float, y: float, turns: int) -> tuple[float, float]:
    """Convert a point from the file's coordinates, for text that is turned anticlockwise by `turns` quarters."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]


def upright_box(left: float, bottom: float, right: float, top: float, turns: int) -> Box:
    return bounds([upright(left, bottom, turns), upright(right, top, turns)])
