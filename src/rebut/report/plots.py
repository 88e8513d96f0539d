"""Plots as SVG shapes, which the HTML export and the web app both show as they are.

Positions across are percentages and positions down are pixels, so a plot fits a phone without its text shrinking.
"""

import math
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from rebut.record.blocks import Interval, IntervalPlot, ScatterPlot, Table

_ROW, _LINE = 36, 14  # Pixels.
_TOP, _BOTTOM = 30, 280  # Of a scatter plot's shares.
_LABEL_WIDTH = 14  # Percent.
_LONGEST_LABEL = 46  # Characters that fit a phone. A model's name is told by its end.

Scale = Callable[[float], float]


class Shape(BaseModel):
    tag: Literal["line", "circle", "text"]
    attributes: dict[str, str | float]
    text: str = ""


class Drawing(BaseModel):
    description: str
    height: int
    shapes: list[Shape]


def draw(table: Table) -> Drawing | None:
    if table.scatter and table.scatter.points:
        return _scatter(table.scatter)
    return _intervals(table.plot) if table.plot and table.plot.rows else None


def whiskers(plot: IntervalPlot) -> dict[str, Drawing]:
    """Draw each interval alone, by its label, on an axis that they share."""
    x, _ = _axis(_extent(plot), 3, 97)
    reference = _line("reference", x(plot.reference), 0, x(plot.reference), 24)
    return {
        row.label: Drawing(description="", height=24, shapes=[reference, *_whisker(row, x, 12)]) for row in plot.rows
    }


def _intervals(plot: IntervalPlot) -> Drawing:
    (x, ticks), bottom = _axis(_extent(plot), 5, 95), _ROW * len(plot.rows)
    shapes = [_line("tick", x(tick), 0, x(tick), bottom) for tick in ticks]
    shapes += [_text(f"{tick:g}", x(tick), bottom + 16, "middle") for tick in ticks]
    shapes.append(_line("reference", x(plot.reference), 0, x(plot.reference), bottom))
    for n, row in enumerate(plot.rows):
        label = row.label if len(row.label) <= _LONGEST_LABEL else f"…{row.label[1 - _LONGEST_LABEL :]}"
        shapes += [_text(label, 0, _ROW * n + 15), *_whisker(row, x, _ROW * n + 26)]
        shapes.append(_line("tick", 0, _ROW * (n + 1), 100, _ROW * (n + 1)))
    return Drawing(description="Estimates with 95% intervals.", height=bottom + 22, shapes=shapes)


def _scatter(plot: ScatterPlot) -> Drawing:
    x, ticks = _axis([0, *(1.15 * amount for amount, _ in plot.points)], 12, 93)

    def y(share: float) -> float:
        return round(_BOTTOM - share * (_BOTTOM - _TOP), 1)

    shapes = [_text(plot.y_label, 0, 12), _text(plot.x_label, 52, _BOTTOM + 38, "middle")]
    for share in (0, 0.25, 0.5, 0.75, 1):
        shapes += [_line("tick", 12, y(share), 93, y(share)), _text(f"{share:.0%}", 11, y(share) + 4, "end")]
    shapes += [_text(f"{tick:,.6g}", x(tick), _BOTTOM + 18, "middle") for tick in ticks]
    labels: list[tuple[float, float]] = []
    for amount, point in plot.points:
        across, down = x(amount), y(point.value) + 4
        while any(abs(across - left) < _LABEL_WIDTH and abs(down - top) < _LINE for left, top in labels):
            down += _LINE
        labels.append((across, down))
        shapes += [_line("interval", across, y(point.low), across, y(point.high)), _dot(across, y(point.value))]
        shapes.append(_text(point.label, across, down))
        shapes[-1].attributes["dx"] = 8
    return Drawing(description=f"{plot.y_label} against {plot.x_label}.", height=_BOTTOM + 44, shapes=shapes)


def _extent(plot: IntervalPlot) -> list[float]:
    return [plot.reference, *(end for row in plot.rows for end in (row.low, row.high))]


def _axis(values: list[float], left: float, right: float) -> tuple[Scale, list[float]]:
    """Return a scale that holds the values between round ticks, and those ticks."""
    low, span = min(values), max(values) - min(values) or 1
    unit = 10 ** math.floor(math.log10(span / 5))
    step = next(unit * multiple for multiple in (1, 2, 5, 10) if span / (unit * multiple) <= 5)
    ticks = [n * step for n in range(math.floor(low / step), math.ceil((low + span) / step) + 1)]
    return lambda value: left + (value - ticks[0]) / (ticks[-1] - ticks[0]) * (right - left), ticks


def _whisker(row: Interval, x: Scale, y: float) -> list[Shape]:
    return [_line("interval", x(row.low), y, x(row.high), y), _dot(x(row.value), y)]


def _line(kind: str, x1: float, y1: float, x2: float, y2: float) -> Shape:
    return Shape(tag="line", attributes={"class": kind, "x1": f"{x1:.2f}%", "y1": y1, "x2": f"{x2:.2f}%", "y2": y2})


def _dot(x: float, y: float) -> Shape:
    return Shape(tag="circle", attributes={"cx": f"{x:.2f}%", "cy": y, "r": 4.5})


def _text(text: str, x: float, y: float, anchor: str = "start") -> Shape:
    return Shape(tag="text", attributes={"x": f"{x:.2f}%", "y": y, "text-anchor": anchor}, text=text)
