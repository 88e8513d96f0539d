"""What a page draws besides its text: rules, shading, small squares and pictures."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from pypdfium2 import PdfMatrix, raw

from rebut.sources.readers.pdf.pdfium import colour, is_white
from rebut.sources.readers.pdf.shapes import Box, Rule, bounds, upright, upright_box

MAX_SEGMENTS = 50_000  # Of a page's paths. A map or a plot may have millions.
_THIN = 2.5
_SQUARE = (5, 18)  # The side of a box to tick.

Point = tuple[float, float]


@dataclass
class Drawings:
    across: list[Rule] = field(default_factory=list)
    down: list[Rule] = field(default_factory=list)
    shaded: list[Box] = field(default_factory=list)
    squares: list[Box] = field(default_factory=list)
    solid_squares: list[Box] = field(default_factory=list)
    specks: list[Box] = field(default_factory=list)  # Other small shapes, such as ticks.
    pictures: list[Box] = field(default_factory=list)
    segments: int = 0


def read_drawings(page: Any, turns: int) -> Drawings:
    found = Drawings()
    objects = (raw.FPDFPage_GetObject(page.raw, n) for n in range(raw.FPDFPage_CountObjects(page.raw)))
    for each, kind, outer in _shapes(objects, PdfMatrix()):
        edges = [ctypes.c_float() for _ in range(4)]
        raw.FPDFPageObj_GetBounds(each, *edges)
        left, bottom, right, top = outer.on_rect(*(edge.value for edge in edges))
        box = upright_box(left, bottom, right, top, turns)
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            found.pictures.append(box)
        elif kind == raw.FPDF_PAGEOBJ_SHADING:
            found.shaded.append(box)
        else:
            _add_path(found, each, box, _matrix(each).multiply(outer), turns)
    found.across, found.down = _joined(found.across), _joined(found.down)
    return found


def _shapes(objects: Iterator[Any], outer: Any) -> Iterator[tuple[Any, int, Any]]:
    """Forms are groups of objects with coordinates of their own. PDFium limits their depth."""
    for each in objects:
        kind = raw.FPDFPageObj_GetType(each)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            inner = (raw.FPDFFormObj_GetObject(each, n) for n in range(raw.FPDFFormObj_CountObjects(each)))
            yield from _shapes(inner, _matrix(each).multiply(outer))
        elif kind != raw.FPDF_PAGEOBJ_TEXT:
            yield each, kind, outer


def _matrix(each: Any) -> Any:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(each, matrix)
    return PdfMatrix.from_raw(matrix)


def _add_path(found: Drawings, path: Any, box: Box, matrix: Any, turns: int) -> None:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    filled = bool(fill.value) and not is_white(colour(raw.FPDFPageObj_GetFillColor, path))
    if filled and min(box.width, box.height) > _THIN:
        found.shaded.append(box)
    found.segments += raw.FPDFPath_CountSegments(path)
    if found.segments > MAX_SEGMENTS or not (filled or stroke.value):
        return
    for points in _outlines(path, matrix, turns):
        box = bounds(points)
        sides = [bounds(pair) for pair in pairwise(points)]
        straight = [side for side in sides if min(side.width, side.height) < 0.7]
        if min(box.width, box.height) > _THIN and max(box.width, box.height) <= _SQUARE[1]:
            edges = [side for side in straight if max(side.width, side.height) > 0.4 * box.width]
            square = len(edges) > 3 and abs(box.width - box.height) < 1 and box.width >= _SQUARE[0]
            (found.specks if not square else found.solid_squares if filled else found.squares).append(box)
        elif min(box.width, box.height) <= _THIN:
            _add_rule(found, box)
        elif stroke.value:
            for side in straight:
                _add_rule(found, side)


def _outlines(path: Any, matrix: Any, turns: int) -> Iterator[list[Point]]:
    points: list[Point] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for n in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, n)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO:
            if len(points) > 1:
                yield points
            points = []
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        across, up = matrix.on_point(x.value, y.value)
        points.append(upright(across, up, turns))
    if len(points) > 1:
        yield points


def _add_rule(found: Drawings, box: Box) -> None:
    if box.width > max(_THIN, box.height):
        found.across.append(Rule((box.top + box.bottom) / 2, box.left, box.right))
    elif box.height > _THIN:
        found.down.append(Rule((box.left + box.right) / 2, box.top, box.bottom))


def _joined(rules: list[Rule]) -> list[Rule]:
    """Tables are often ruled cell by cell. Pieces that lie end to end, or nearly on each other, are one rule."""
    level, levelled = float("-inf"), []
    for rule in sorted(rules):
        level = level if rule.at - level < 1.5 else rule.at
        levelled.append(rule._replace(at=level))
    joined: list[Rule] = []
    for rule in sorted(levelled):
        if joined and joined[-1].at == rule.at and rule.start < joined[-1].end + 2:
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, rule.end))
        else:
            joined.append(rule)
    return joined
