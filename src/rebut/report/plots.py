"""The geometry of plots. The HTML template draws them as inline SVG."""

import math
from dataclasses import dataclass

from rebut.record.blocks import IntervalPlot

WIDTH, ROW, AXIS = 700, 24, 26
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
    unit = 10 ** math.floor(math.log10((high - low) / 6))
    step = next(unit * each for each in (1, 2, 5, 10) if (high - low) / (unit * each) <= 6)
    ticks = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
    left = 24 + _CHARACTER * max(len(row.label) for row in plot.rows)
    return Scale(left, ticks[0], ticks[-1], ticks, ROW * len(plot.rows) + AXIS)
