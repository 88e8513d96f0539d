import random
from statistics import fmean, stdev

import pytest

from rebut.stats.clustered import Mean
from rebut.stats.intervals import student_t


@pytest.mark.parametrize(
    ("freedom", "tail", "quantile"),
    [
        (1, 0.025, 12.706),
        (2, 0.025, 4.303),
        (5, 0.025, 2.571),
        (10, 0.005, 3.169),
        (30, 0.05, 1.697),
        (9_999, 0.025, 1.96),
    ],
)
def test_students_t_matches_the_published_table(freedom, tail, quantile):
    assert student_t(freedom, tail) == pytest.approx(quantile, abs=0.003)


def test_repeating_a_cluster_adds_no_certainty():
    draw = random.Random(1)
    values = [draw.uniform(-0.5, 0.5) for _ in range(6)]
    once, often = (Mean.of(list(enumerate(values)) * times).within(1) for times in (1, 50))
    assert (once.low, once.high) == (often.low, often.high)
    assert once.high == pytest.approx(fmean(values) + 2.571 * stdev(values) / 6**0.5, abs=0.001)


def test_a_difference_is_paired_by_cluster():
    base = [0.8, -0.7, 0.1, -0.4]
    raised = Mean.of((n, value + 0.1 + n / 1_000) for n, value in enumerate(base))
    assert (raised.within(1).found, raised.minus(Mean.of(enumerate(base))).within(2).found) == (False, True)


def test_one_cluster_has_no_interval_and_a_few_that_agree_have_a_wide_one():
    assert Mean.of([("a", 1), ("a", 0)]).as_share().model_dump() == {
        "value": 0.5,
        "low": None,
        "high": None,
        "count": 2,
    }
    agreeing = Mean.of((cluster, 1) for cluster in "abc" * 100)
    assert (agreeing.as_share().low < 0.5, agreeing.within(1).found) == (True, False)
