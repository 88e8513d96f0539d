"""Plots as SVG shapes, which the HTML export and the web app both show as they are.

Positions across are percentages and positions down are pixels, so a plot fits a phone without its text shrinking.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from pydantic import BaseModel, Field

from rebut.record.blocks import Interval, IntervalPlot, ScatterPlot, Table

_ROW, _LINE = 36, 14  # Pixels.
_TOP, _BOTTOM = 30, 280  # Of a scatter plot's values.
_CHARACTER = 2  # Percent of a phone's width.
_MOST_NAMED = 6
_LONGEST_LABEL = 46  # Characters that fit a phone.

Scale = Callable[[float], float]


class Shape(BaseModel):
    tag: Literal["line", "circle", "text"]
    attributes: dict[str, str | float]
    text: str = ""
    point: str = Field(default="", description="The label of the point that it is part of, in a scatter plot.")


class Drawing(BaseModel):
    description: str
    height: int
    shapes: list[Shape]


@dataclass(frozen=True)
class Axis:
    ticks: list[float]
    form: str = ".10g"

    @classmethod
    def around(cls, values: list[float], most_steps: int = 5) -> "Axis":
        """Make an axis that holds the values between round ticks."""
        low, span = min(values), max(values) - min(values) or 1
        unit = 10 ** math.floor(math.log10(span / most_steps))
        step = next(unit * multiple for multiple in (1, 2, 5, 10, 20) if span / (unit * multiple) <= most_steps)
        return cls([n * step for n in range(math.floor(low / step), math.ceil((low + span) / step) + 1)])

    def place(self, value: float, start: float, end: float) -> float:
        """Place a value between the positions of the first tick and the last."""
        return round(start + (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]) * (end - start), 2)

    def written(self, tick: float) -> str:
        return format(tick, self.form)


def draw(table: Table) -> Drawing | None:
    if table.scatter and table.scatter.points:
        return scatter(table.scatter)
    return _intervals(table.plot) if table.plot and table.plot.rows else None


def whiskers(plot: IntervalPlot) -> dict[str, Drawing]:
    """Draw each interval alone, by its label, above an axis that they share."""
    axis = Axis.around(_extent(plot), most_steps=3)
    x = partial(axis.place, start=6, end=94)
    scale = [_line("tick", 6, 20, 94, 20), _line("reference", x(plot.reference), 0, x(plot.reference), 20)]
    for tick in axis.ticks:
        scale += [_line("tick", x(tick), 20, x(tick), 24), _text(axis.written(tick), x(tick), 35, "middle", "scale")]
    return {row.label: Drawing(description="", height=38, shapes=[*scale, *_whisker(row, x, 10)]) for row in plot.rows}


def scatter_axes(plot: ScatterPlot) -> tuple[Axis, Axis]:
    """Choose the axes across and up."""
    amounts = [amount for amount, _ in plot.points]
    if plot.reference is None:
        return Axis.around([0, 1.15 * max(amounts)]), Axis([0, 0.25, 0.5, 0.75, 1], ".0%")
    ends = [plot.reference, *(end for _, point in plot.points for end in (point.low, point.high))]
    margin = max(1, (max(amounts) - min(amounts)) / 20)
    return Axis.around([min(amounts) - margin, max(amounts) + margin]), Axis.around(ends)


def _intervals(plot: IntervalPlot) -> Drawing:
    axis, bottom = Axis.around(_extent(plot)), _ROW * len(plot.rows)
    x = partial(axis.place, start=5, end=95)
    shapes = [_line("tick", x(tick), 0, x(tick), bottom) for tick in axis.ticks]
    shapes += [_text(axis.written(tick), x(tick), bottom + 16, "middle") for tick in axis.ticks]
    shapes.append(_line("reference", x(plot.reference), 0, x(plot.reference), bottom))
    for number, row in enumerate(plot.rows):
        top = _ROW * number
        shapes += [_text(_ending(row.label, _LONGEST_LABEL), 0, top + 15), *_whisker(row, x, top + 26)]
        shapes.append(_line("tick", 0, top + _ROW, 100, top + _ROW))
    return Drawing(description="Estimates with 95% intervals.", height=bottom + 22, shapes=shapes)


def scatter(plot: ScatterPlot) -> Drawing:
    across, up = scatter_axes(plot)
    x, y = partial(across.place, start=12, end=93), partial(up.place, start=_BOTTOM, end=_TOP)
    shapes = [_text(plot.y_label, 0, 12), _text(plot.x_label, 52, _BOTTOM + 38, "middle")]
    for tick in up.ticks:
        shapes += [_line("tick", 12, y(tick), 93, y(tick)), _text(up.written(tick), 11, y(tick) + 4, "end")]
    shapes += [_text(across.written(tick), x(tick), _BOTTOM + 18, "middle") for tick in across.ticks]
    if plot.reference is not None:
        shapes.append(_line("reference", 12, y(plot.reference), 93, y(plot.reference)))

    # A few points are named where they stand. Many are numbered, with a key below.
    is_crowded, height = len(plot.points) > _MOST_NAMED, _BOTTOM + 44
    taken: list[tuple[float, float, float]] = []
    for number, (amount, point) in enumerate(plot.points, 1):
        remark = f" ({plot.remarks[point.label]})" if point.label in plot.remarks else ""
        name = str(number) if is_crowded else _ending(point.label, _LONGEST_LABEL // 2)
        own = [_line("interval", x(amount), y(point.low), x(amount), y(point.high)), _dot(x(amount), y(point.value))]
        own.append(_beside(name + remark, x(amount), y(point.value) - 4, taken))
        if is_crowded:
            height += _LINE + 4
            own.append(_text(f"{number}. {_ending(point.label, _LONGEST_LABEL)}", 0, height - 4))
        for shape in own:
            shape.point = point.label
            if remark:
                shape.attributes["class"] = f"{shape.attributes.get('class', '')} remarked".strip()
        shapes += own
    return Drawing(description=f"{plot.y_label}, against {plot.x_label}.", height=height, shapes=shapes)


def _beside(text: str, x: float, y: float, taken: list[tuple[float, float, float]]) -> Shape:
    """Put a label beside a point, towards the middle of the plot, and below the places that others have `taken`."""
    width = _CHARACTER * (len(text) + 1)
    left, right = (x, x + width) if x + width < 100 else (x - width, x)
    while any(left < end and start < right and abs(y - down) < _LINE for start, end, down in taken):
        y += _LINE
    taken.append((left, right, y))
    label = _text(text, x, y, "start" if left == x else "end")
    label.attributes["dx"] = 8 if left == x else -8
    return label


def _ending(label: str, most: int) -> str:
    """Shorten a label from the front, since a model's name is told by its end."""
    return label if len(label) <= most else f"…{label[1 - most :]}"


def _extent(plot: IntervalPlot) -> list[float]:
    return [plot.reference, *(end for row in plot.rows for end in (row.low, row.high))]


def _whisker(row: Interval, x: Scale, y: float) -> list[Shape]:
    return [_line("interval", x(row.low), y, x(row.high), y), _dot(x(row.value), y)]


def _line(kind: str, x1: float, y1: float, x2: float, y2: float) -> Shape:
    return Shape(tag="line", attributes={"class": kind, "x1": f"{x1:.2f}%", "y1": y1, "x2": f"{x2:.2f}%", "y2": y2})


def _dot(x: float, y: float) -> Shape:
    return Shape(tag="circle", attributes={"cx": f"{x:.2f}%", "cy": y, "r": 4.5})


def _text(text: str, x: float, y: float, anchor: str = "start", kind: str = "label") -> Shape:
    return Shape(tag="text", attributes={"class": kind, "x": f"{x:.2f}%", "y": y, "text-anchor": anchor}, text=text)
