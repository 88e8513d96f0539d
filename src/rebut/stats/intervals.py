"""Estimates with their counts and 95% intervals."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cache

from pydantic import BaseModel

_Z = 1.959964
_NEARLY_NORMAL = 1_000  # Degrees of freedom, beyond which t hardly changes.


class Figure(BaseModel):
    """Null stands for what the data are too few to tell."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    count: int = 0

    @property
    def found(self) -> bool:
        """Say whether the interval excludes zero."""
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high

    def written(self, form: str, scale: float = 1) -> str:
        """Write the value and any interval, as in "+12 (+3 to +21)"."""
        if self.value is None:
            return "unknown"
        if self.low is None or self.high is None:
            return format(self.value * scale, form)
        return f"{self.value * scale:{form}} ({self.low * scale:{form}} to {self.high * scale:{form}})"


def proportion(outcomes: Iterable[float]) -> Figure:
    """Estimate the mean of outcomes between 0 and 1, with Wilson's interval."""
    values = list(outcomes)
    if not (count := len(values)):
        return Figure()
    share = sum(values) / count
    return rounded(share, *wilson(share, count), count)


def wilson(share: float, trials: float, quantile: float = _Z) -> tuple[float, float]:
    pull = quantile**2 / trials
    middle = (share + pull / 2) / (1 + pull)
    half_width = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0, middle - half_width), min(1, middle + half_width)


def mean(values: Iterable[tuple[Hashable, float]]) -> Figure:
    """Estimate the mean of (cluster, value) pairs, each between -1 and 1."""
    figure = ratio((cluster, value, 1) for cluster, value in values)
    if figure.value is None or figure.low is None or figure.high is None:
        return figure
    # A few values that happen to agree show no spread at all. By the rule of three, up to 3/n others may differ.
    doubt = 3 / figure.count if figure.low == figure.high else 0
    return rounded(figure.value, max(-1, figure.low - doubt), min(1, figure.high + doubt), figure.count)


def ratio(terms: Iterable[tuple[Hashable, float, float]], fitted: int = 0) -> Figure:
    """Estimate the sum of numerators over the sum of denominators, for (cluster, numerator, denominator) terms.

    Terms in one cluster may be correlated. `fitted` is the number of parameters already estimated from them.
    """
    totals: defaultdict[Hashable, list[float]] = defaultdict(lambda: [0.0, 0.0])
    count = 0
    for cluster, numerator, denominator in terms:
        totals[cluster][0] += numerator
        totals[cluster][1] += denominator
        count += 1
    whole = sum(denominator for _, denominator in totals.values())
    if whole < 1e-9 or count <= fitted:
        return Figure(count=count)
    value, clusters = sum(numerator for numerator, _ in totals.values()) / whole, len(totals)
    if clusters < 2:
        return Figure(value=round(value, 4), count=count)
    variance = sum((top - value * bottom) ** 2 for top, bottom in totals.values()) / whole**2
    half_width = student_t(clusters - 1) * math.sqrt(variance * clusters / (clusters - 1) * count / (count - fitted))
    return rounded(value, value - half_width, value + half_width, count)


@cache
def student_t(freedom: int, tail: float = 0.025) -> float:
    """Find the value that Student's t exceeds with the chance `tail`, by bisection."""
    freedom, low, high = min(freedom, _NEARLY_NORMAL), 0.0, math.pi / 2
    for _ in range(40):
        angle = (low + high) / 2
        if _central_chance(angle, freedom) < 1 - 2 * tail:
            low = angle
        else:
            high = angle
    return math.sqrt(freedom) * math.tan(angle)


def _central_chance(angle: float, freedom: int) -> float:
    """Return the chance that t is within ±sqrt(freedom) * tan(angle), which is a finite sum."""
    is_odd = freedom % 2
    term, total = math.cos(angle) if is_odd else 1.0, 0.0
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if is_odd else math.sin(angle) * total


def rounded(value: float | None, low: float | None, high: float | None, count: int) -> Figure:
    value, low, high = (None if number is None else round(number, 4) + 0.0 for number in (value, low, high))
    return Figure(value=value, low=low, high=high, count=count)
