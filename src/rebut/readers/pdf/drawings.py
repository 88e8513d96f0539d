"""What a page draws besides its text: rules, shading, small squares and pictures, and in what order."""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise, repeat
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, raw

from rebut.readers.pdf.pdfium import box_of, by_address, colour, object_at
from rebut.readers.pdf.shapes import Box, Rule, bounds, upright
from rebut.readers.visibility import CLEAR, Colour

MAX_SEGMENTS = 50_000  # Of a page's paths. A map or a plot may have millions.
_MAX_CLIP_SEGMENTS = 20
_THIN = 2.5
_SQUARE = (5, 18)  # The side of a box to tick.

_page_object = by_address(raw.FPDFPage_GetObject)
_form_object = by_address(raw.FPDFFormObj_GetObject)
_kind = by_address(raw.FPDFPageObj_GetType)
_count_marks = by_address(raw.FPDFPageObj_CountMarks)
_mark = by_address(raw.FPDFPageObj_GetMark)
_mark_name = by_address(raw.FPDFPageObjMark_GetName)

Point = tuple[float, float]


class Layer(NamedTuple):
    """Something that text can lie on or under. Its colour is None if it has no single one."""

    box: Box
    order: float
    colour: Colour | None
    is_picture: bool = False
    is_plain: bool = False  # It is an opaque rectangle, and so fills its box.


class TextGroup(NamedTuple):
    """Text objects with nothing else drawn between them. They are optional if a form or a layer may hide them."""

    matrix: Any
    order: int
    is_optional: bool


@dataclass
class Drawings:
    across: list[Rule] = field(default_factory=list)
    down: list[Rule] = field(default_factory=list)
    squares: list[Box] = field(default_factory=list)
    solid_squares: list[Box] = field(default_factory=list)
    specks: list[Box] = field(default_factory=list)  # Other small shapes, such as ticks.
    layers: list[Layer] = field(default_factory=list)  # In the order of drawing.
    texts: dict[int, TextGroup] = field(default_factory=dict)  # By the address of each text object.
    segments: int = 0

    @property
    def pictures(self) -> list[Box]:
        return [layer.box for layer in self.layers if layer.is_picture]


def read_drawings(page: Any, turns: int) -> Drawings:
    found = Drawings()
    objects = map(_page_object, repeat(ctypes.addressof(page.raw.contents)), range(raw.FPDFPage_CountObjects(page.raw)))
    for order, (addresses, kind, outer, is_optional) in enumerate(_batches(objects, PdfMatrix(), False)):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            found.texts.update(dict.fromkeys(addresses, TextGroup(outer, order, is_optional)))
            continue
        for handle in map(object_at, addresses):
            box = box_of(handle, outer, turns)
            if kind == raw.FPDF_PAGEOBJ_PATH:
                _add_path(found, handle, Layer(box, order, None), _matrix(handle).multiply(outer), turns)
            else:
                found.layers.append(Layer(box, order, None, is_picture=kind == raw.FPDF_PAGEOBJ_IMAGE))
    found.across, found.down = _joined(found.across), _joined(found.down)
    return found


def _batches(objects: Iterator[int], outer: Any, in_optional: bool) -> Iterator[tuple[list[int], int, Any, bool]]:
    """Yield a page's objects, with neighbours of one kind together.

    Forms, which are groups with coordinates of their own, are entered. PDFium limits their depth.
    """
    for kind, neighbours in groupby(objects, _kind):
        if kind == raw.FPDF_PAGEOBJ_FORM:
            for address in neighbours:
                form = object_at(address)
                inner = map(_form_object, repeat(address), range(raw.FPDFFormObj_CountObjects(form)))
                is_faded = colour(raw.FPDFPageObj_GetFillColor, form).opacity < 0.2
                yield from _batches(inner, _matrix(form).multiply(outer), in_optional or is_faded or _in_layer(address))
        elif kind == raw.FPDF_PAGEOBJ_TEXT:
            texts = list(neighbours)
            if not any(map(_count_marks, texts)):  # As is usual, and much quicker to find out.
                yield texts, kind, outer, in_optional
                continue
            for is_in_layer, alike in groupby(texts, _in_layer):
                yield list(alike), kind, outer, in_optional or is_in_layer
        else:
            yield list(neighbours), kind, outer, in_optional


def _in_layer(address: int) -> bool:
    """Tell whether an object is optional content, which the file may have switched off."""
    name, length = (ctypes.c_ushort * 3)(), ctypes.c_ulong()
    for number in range(_count_marks(address)):
        _mark_name(_mark(address, number), ctypes.addressof(name), ctypes.sizeof(name), ctypes.addressof(length))
        if bytes(name) == b"O\0C\0\0\0":
            return True
    return False


def is_clipped_away(handle: Any) -> bool:
    """Tell whether an object lies wholly outside one of the paths to which it is clipped."""
    clip = raw.FPDFPageObj_GetClipPath(handle)
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        points = []
        segments = raw.FPDFClipPath_CountPathSegments(clip, path)
        for number in range(segments if segments <= _MAX_CLIP_SEGMENTS else 0):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, number), x, y)
            points.append(upright(x.value, y.value, 0))
        if points:
            own, shown = box_of(handle, PdfMatrix(), 0), bounds(points)
            if own.right < shown.left or shown.right < own.left or own.bottom < shown.top or shown.bottom < own.top:
                return True
    return False


def _matrix(handle: Any) -> Any:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return PdfMatrix.from_raw(matrix)


def _add_path(found: Drawings, path: Any, layer: Layer, matrix: Any, turns: int) -> None:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    paint = colour(raw.FPDFPageObj_GetFillColor, path) if fill.value else CLEAR
    filled = paint.opacity > 0 and min(paint[:3]) <= 245
    segments = raw.FPDFPath_CountSegments(path)
    if min(layer.box.width, layer.box.height) > _THIN:
        if paint.opacity:
            found.layers.append(layer._replace(colour=paint, is_plain=paint.opacity == 1 and segments == 5))
        elif stroke.value and _stroke_width(path, matrix) > 1.5 * _THIN:  # As a marker pen draws.
            found.layers.append(layer)
    found.segments += segments
    if found.segments > MAX_SEGMENTS or not (filled or stroke.value):
        return
    for points in _outlines(path, matrix, turns):
        box = bounds(points)
        if min(box.width, box.height) > _THIN and max(box.width, box.height) <= _SQUARE[1]:
            edges = [side for side in _straight_sides(points) if max(side.width, side.height) > 0.4 * box.width]
            if len(edges) <= 3 or abs(box.width - box.height) >= 1 or box.width < _SQUARE[0]:
                found.specks.append(box)
            else:
                (found.solid_squares if filled else found.squares).append(box)
        elif min(box.width, box.height) <= _THIN:
            _add_rule(found, box)
        elif stroke.value:
            for side in _straight_sides(points):
                _add_rule(found, side)


def _straight_sides(points: list[Point]) -> list[Box]:
    return [side for side in map(bounds, pairwise(points)) if min(side.width, side.height) < 0.7]


def _stroke_width(path: Any, matrix: Any) -> float:
    width = ctypes.c_float()
    raw.FPDFPageObj_GetStrokeWidth(path, width)
    return width.value * math.hypot(matrix.a, matrix.b)


def _outlines(path: Any, matrix: Any, turns: int) -> Iterator[list[Point]]:
    points: list[Point] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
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
    """Join rules that lie end to end or nearly on each other, since tables are often ruled cell by cell."""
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
