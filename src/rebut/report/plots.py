"""The geometry of plots. The HTML template draws them as inline SVG."""

import math
from dataclasses import dataclass

from rebut.record.blocks import IntervalPlot, ScatterPlot

WIDTH, ROW, AXIS = 700, 24, 26
_SCATTER_HEIGHT = 320
_CHARACTER = 6.6  # About the width of one at the labels' size.


@dataclass(frozen=True)
class Scale:
    left: float
    low: float
    high: float
    ticks: list[float]
    height: int

    def x(self, value: float) -> float:
        return round(self.left + (value - self.low) / (self.high - self.low) * (WIDTH - 24 - self.left), 1)


def scale(plot: IntervalPlot) -> Scale:
    """An axis that holds every interval and the reference, with about five round ticks."""
    low = min(plot.reference, *(row.low for row in plot.rows))
    high = max(plot.reference, *(row.high for row in plot.rows), low + 1)
    ticks = _ticks(low, high)
    left = 24 + _CHARACTER * max(len(row.label) for row in plot.rows)
    return Scale(left, ticks[0], ticks[-1], ticks, ROW * len(plot.rows) + AXIS)


def scatter_scale(plot: ScatterPlot) -> Scale:
    """From zero, with room on the right for the last label."""
    ticks = _ticks(0, 1.1 * max(amount for amount, _ in plot.points) or 1)
    return Scale(64, 0, ticks[-1], ticks, _SCATTER_HEIGHT)


def share_y(share: float) -> float:
    return round(12 + (1 - share) * (_SCATTER_HEIGHT - 12 - 2 * AXIS), 1)


def label_ys(plot: ScatterPlot) -> list[float]:
    """A label sits beside its point, or lower if that would cover another."""
    across, placed = scatter_scale(plot), list[tuple[float, float]]()
    for amount, point in plot.points:
        x, y = across.x(amount), share_y(point.value) + 4
        while any(abs(x - other_x) < 56 and abs(y - other_y) < 14 for other_x, other_y in placed):
            y += 14
        placed.append((x, y))
    return [y for _, y in placed]


def _ticks(low: float, high: float) -> list[float]:
    unit = 10 ** math.floor(math.log10((high - low) / 6))
    step = next(unit * each for each in (1, 2, 5, 10) if (high - low) / (unit * each) <= 6)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
