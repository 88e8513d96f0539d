"""Estimates with their counts and 95% intervals."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable

from pydantic import BaseModel

_Z = 1.959964
_T_BY_FREEDOM = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}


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


def proportion(outcomes: Iterable[float]) -> Figure:
    """Estimate the mean of outcomes between 0 and 1, with Wilson's interval."""
    values = list(outcomes)
    if not (count := len(values)):
        return Figure()
    share, pull = sum(values) / count, _Z**2 / count
    middle = (share + pull / 2) / (1 + pull)
    half_width = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return _figure(share, max(0, middle - half_width), min(1, middle + half_width), count)


def mean(values: Iterable[tuple[Hashable, float]]) -> Figure:
    """Estimate the mean of (cluster, value) pairs, each between -1 and 1."""
    figure = ratio((cluster, value, 1) for cluster, value in values)
    if figure.value is None or figure.low is None or figure.high is None:
        return figure
    # A few values that happen to agree show no spread at all. By the rule of three, up to 3/n others may differ.
    doubt = 3 / figure.count if figure.low == figure.high else 0
    return _figure(figure.value, max(-1, figure.low - doubt), min(1, figure.high + doubt), figure.count)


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
    half_width = _t(clusters - 1) * math.sqrt(variance * clusters / (clusters - 1) * count / (count - fitted))
    return _figure(value, value - half_width, value + half_width, count)


def _t(freedom: int) -> float:
    """Return Student's t at 97.5%, by the Cornish-Fisher expansion where the table ends."""
    expansion = _Z + (_Z**3 + _Z) / (4 * freedom) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
    return _T_BY_FREEDOM.get(freedom, expansion)


def _figure(value: float, low: float, high: float, count: int) -> Figure:
    return Figure(value=round(value, 4), low=round(low, 4), high=round(high, 4), count=count)
