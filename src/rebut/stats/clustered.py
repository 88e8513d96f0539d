"""Means of observations that come in clusters, such as the debates on one question, with 95% intervals.

The clusters are the sample. The error is the jackknife's, leaving out one cluster at a time, with Student's t for as
few as there are.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from rebut.stats.intervals import Figure, rounded, student_t, wilson


@dataclass(frozen=True)
class Mean:
    value: float | None
    count: int
    pulls: dict[Hashable, float]  # How far the value would fall without each cluster. Empty if there is only one.

    @classmethod
    def of(cls, observations: Iterable[tuple[Hashable, float]]) -> "Mean":
        """Average (cluster, value) pairs."""
        sums: defaultdict[Hashable, float] = defaultdict(float)
        sizes: Counter[Hashable] = Counter()
        for cluster, value in observations:
            sums[cluster] += value
            sizes[cluster] += 1
        if not (count := sizes.total()):
            return cls(None, 0, {})
        mean = sum(sums.values()) / count
        if len(sizes) == 1:
            return cls(mean, count, {})
        pulls = {cluster: (sums[cluster] - mean * size) / (count - size) for cluster, size in sizes.items()}
        return cls(mean, count, pulls)

    def minus(self, other: "Mean") -> "Mean":
        """Subtract another mean, pairing the clusters that the two share."""
        count = self.count + other.count
        if self.value is None or other.value is None:
            return Mean(None, count, {})
        clusters = self.pulls | other.pulls if self.pulls and other.pulls else {}
        pulls = {cluster: self.pulls.get(cluster, 0) - other.pulls.get(cluster, 0) for cluster in clusters}
        return Mean(self.value - other.value, count, pulls)

    def within(self, limit: float, tail: float = 0.025) -> Figure:
        """Give the interval of a mean that lies within ±`limit`, missing it on each side with the chance `tail`."""
        if self.value is None or not self.pulls:
            return rounded(self.value, None, None, self.count)
        reach = student_t(len(self.pulls) - 1, tail) * self._error()
        return rounded(self.value, max(-limit, self.value - reach), min(limit, self.value + reach), self.count)

    def as_share(self) -> Figure:
        """Give the interval of a mean from 0 to 1. It is Wilson's, for as many trials as would have this error."""
        if self.value is None or not self.pulls:
            return rounded(self.value, None, None, self.count)
        spread = self.value * (1 - self.value)
        trials = spread / self._error() ** 2 if spread else len(self.pulls)
        return rounded(self.value, *wilson(self.value, trials, student_t(len(self.pulls) - 1)), self.count)

    def _error(self) -> float:
        """Return the standard error. If all clusters happen to agree, it is as if one had differed by a whole unit."""
        clusters = len(self.pulls)
        error = math.sqrt((clusters - 1) / clusters * sum(pull**2 for pull in self.pulls.values()))
        return error if error > 1e-9 else 1 / clusters
