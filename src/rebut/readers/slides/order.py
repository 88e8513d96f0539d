"""The order in which a person reads the boxes on a slide: each column whole, unless the boxes are laid out in rows."""

from collections.abc import Callable
from typing import NamedTuple

from rebut.readers.content import Content, Paragraph, Unreadable
from rebut.readers.slides.layers import Rectangle
from rebut.readers.tables.boxes import Block, Grid, placed
from rebut.readers.values import kind_of

MAX_SLIDES = 2_000
HIDDEN_SLIDES = "hidden slides were left out"
_OVERLAP = 0.1  # The share of a box, at each edge, that may stray into its neighbour.
_MAX_BOXES = 300  # With more, the slide is a drawing, and is read from the top down.


class Box(NamedTuple):
    frame: Rectangle
    blocks: list[Block]


def check_slides(count: int) -> None:
    if count > MAX_SLIDES:
        raise Unreadable(f"it has more than {MAX_SLIDES:,} slides; split it")


def add_slide(content: Content, titles: list[str], boxes: list[Box], location: str) -> None:
    """Add a slide's title and then its boxes in reading order. The title also names its tables."""
    title = " ".join(" ".join(titles).split())
    if not content.parts:
        content.title = title
    boxes = [box for box in boxes if box.blocks]
    ordered = _top_down(boxes) if len(boxes) > _MAX_BOXES else _in_order(boxes)
    blocks = [block for box in ordered for block in box.blocks]
    for block in blocks:
        if isinstance(block, Grid):
            block.caption = ", ".join(filter(None, [title, block.caption]))
    content.parts += placed([Paragraph(title, location, "heading"), *blocks])


def as_one_thought(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Join the lines of a short box, such as a large figure with its label below."""
    if 1 < len(paragraphs) <= 3 and all(map(_is_fragment, paragraphs)):
        return [Paragraph("\n".join(paragraph.text for paragraph in paragraphs), paragraphs[0].location, "line")]
    return paragraphs


def _is_fragment(paragraph: Paragraph) -> bool:
    return paragraph.kind != "item" and len(paragraph.text) < 60 and not paragraph.text.endswith((".", "!", "?", ":"))


def _in_order(boxes: list[Box]) -> list[Box]:
    """Cut along the empty strips between boxes, and order each piece in the same way."""
    bands, columns = _bands(boxes), _columns(boxes)
    if len(columns) <= 1:
        pieces = _between_wide_boxes(bands)
    elif _lie_in_rows(bands):
        pieces = bands
    else:
        pieces = columns
    if len(pieces) <= 1:
        return _top_down(boxes)
    return [box for piece in pieces for box in _in_order(piece)]


def _between_wide_boxes(bands: list[list[Box]]) -> list[list[Box]]:
    """Join the bands through which one gutter runs, so that only a box across the columns interrupts them."""
    pieces: list[list[Box]] = []
    for band in bands:
        if pieces and len(_columns(pieces[-1])) > 1 and len(_columns(pieces[-1] + band)) > 1:
            pieces[-1] = pieces[-1] + band
        else:
            pieces.append(band)
    return pieces


def _lie_in_rows(bands: list[list[Box]]) -> bool:
    """Say whether most bands are a label with what it labels. Columns that stand side by side are alike instead."""
    rows = [sorted(band, key=lambda box: box.frame.left) for band in bands if len(band) > 1]
    labelled = sum(_labels(row[0], row[1]) for row in rows)
    return len(rows) > 1 and 2 * labelled > len(rows)


def _labels(first: Box, second: Box) -> bool:
    label, value = _lone_text(first), _lone_text(second)
    if not label or len(label) > 60:
        return False
    if label.endswith(":") != value.endswith(":") or first.frame.width < 0.6 * second.frame.width:
        return True
    return (kind_of(label) == "text") != (kind_of(value) == "text") and bool(value)


def _lone_text(box: Box) -> str:
    return box.blocks[0].text if len(box.blocks) == 1 and isinstance(box.blocks[0], Paragraph) else ""


def _bands(boxes: list[Box]) -> list[list[Box]]:
    return _split(boxes, lambda frame: (frame.top, frame.height))


def _columns(boxes: list[Box]) -> list[list[Box]]:
    return _split(boxes, lambda frame: (frame.left, frame.width))


def _split(boxes: list[Box], extent: Callable[[Rectangle], tuple[float, float]]) -> list[list[Box]]:
    """Group the boxes that overlap along one axis. `extent` gives a frame's start and size on that axis."""

    def core(box: Box) -> tuple[float, float]:
        start, size = extent(box.frame)
        return start + _OVERLAP * size, start + (1 - _OVERLAP) * size

    groups: list[list[Box]] = []
    reach = float("-inf")
    for box in sorted(boxes, key=core):
        start, end = core(box)
        if start > reach:
            groups.append([])
        groups[-1].append(box)
        reach = max(reach, end)
    return groups


def _top_down(boxes: list[Box]) -> list[Box]:
    return sorted(boxes, key=lambda box: (box.frame.top, box.frame.left))
