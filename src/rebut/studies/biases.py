"""The judges' biases in plain words, for the memo and the leaderboard's page."""

from pydantic import BaseModel

from rebut.record.blocks import Interval
from rebut.stats.intervals import Figure
from rebut.studies.judges import within_a_vote
from rebut.studies.types import JudgeAnalysis
from rebut.text import counted

# For each bias: its title, what the judges would lean towards, and the unit that it is counted in.
_BIASES = {
    "self_bias": ("Self-judging", "their own model", "vote"),
    "provider_bias": ("Provider", "their maker's other models", "vote"),
    "side_bias": ("Side", "the For side", "vote"),
    "order_bias": ("Order", "the side that they read first", "debate"),
    "length_bias": ("Length", "a side that says twice as much", "debate"),
}


class Bias(BaseModel):
    """Its figures are extra votes in 100."""

    name: str
    title: str
    towards: str
    finding: str
    estimate: str
    basis: str
    interval: Interval | None


def biases(analysis: JudgeAnalysis) -> list[Bias]:
    return [_bias(name, within_a_vote(getattr(analysis, name))) for name in _BIASES]


def _bias(name: str, figure: Figure) -> Bias:
    title, towards, unit = _BIASES[name]
    finding, estimate, interval = "Too few data to say", "", None
    if figure.value is not None and figure.low is not None and figure.high is not None:
        interval = Interval(label=title, value=100 * figure.value, low=100 * figure.low, high=100 * figure.high)
        estimate = "{:+d} ({:+d} to {:+d})".format(*map(round, (interval.value, interval.low, interval.high)))
        finding = "No clear sign of it"
        if figure.found:
            finding = "Yes" if figure.value > 0 else "No, against it"
    basis = counted(figure.count, unit)
    return Bias(
        name=name, title=title, towards=towards, finding=finding, estimate=estimate, basis=basis, interval=interval
    )
