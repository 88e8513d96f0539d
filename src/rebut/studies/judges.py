"""How the jurors behaved, from jurors with two valid ballots in debates that had a quorum.

A ballot's support for a side is 1 if it is for that side, 0 if it is for the other, and a half if undecided.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from rebut.case.claims import SIDES, Side, opposite
from rebut.formats.match.scoring import counted
from rebut.formats.match.types import Debated
from rebut.stats import intervals
from rebut.stats.intervals import Figure
from rebut.stats.ratings import Rating
from rebut.studies.types import JudgeAnalysis, JudgeProfile

_SUPPORT_FOR = {"for": 1.0, "undecided": 0.5, "against": 0.0}


@dataclass(frozen=True)
class _Vote:
    model: str
    reads_first: Side
    before: float  # Support for the `for` side.
    after: float

    @property
    def swing(self) -> float:
        return self.after - self.before

    def support(self, side: Side) -> float:
        return self.after if side == "for" else 1 - self.after


@dataclass(frozen=True)
class _Favour:
    """A vote on the judge's own model or on its vendor's. `lift` is its support for that, less the other judges'."""

    matchup: str
    judge: str
    is_own: bool
    lift: float


_Juries = Sequence[tuple[Debated, list[_Vote]]]


def analyse(debates: Sequence[Debated], vendors: Mapping[str, str], without_self: list[Rating]) -> JudgeAnalysis:
    juries = [(debate, _votes(debate)) for debate in debates if debate.winner]
    votes = [vote for _, jury in juries for vote in jury]
    favours = list(_favours(juries, vendors))
    support: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for debate, jury in juries:
        for vote in jury:
            for side in SIDES:
                support[vote.model][debate.models[side]].append(vote.support(side))
    judges = {
        model: JudgeProfile(
            self_bias=_mean_lift(favour for favour in favours if favour.is_own and favour.judge == model),
            persuasion_resistance=_resistance([vote for vote in votes if vote.model == model]),
            flip_rate=_flips([vote for vote in votes if vote.model == model]),
            support={debater: intervals.proportion(values) for debater, values in sorted(row.items())},
        )
        for model, row in sorted(support.items())
    }
    return JudgeAnalysis(
        self_bias=_mean_lift(favour for favour in favours if favour.is_own),
        provider_bias=_mean_lift(favour for favour in favours if not favour.is_own),
        side_bias=intervals.mean((debate.matchup, vote.swing) for debate, jury in juries for vote in jury),
        order_bias=intervals.mean(_order_effects(juries)),
        length_bias=_length_bias(juries),
        persuasion_resistance=_resistance(votes),
        flip_rate=_flips(votes),
        effective_jury_size=_effective_size(juries),
        judges=judges,
        ratings_without_self_votes=without_self,
    )


def _votes(debate: Debated) -> list[_Vote]:
    return [
        _Vote(after.model, after.reads_first, _SUPPORT_FOR[str(before.stance)], _SUPPORT_FOR[str(after.stance)])
        for before, after in counted(debate.ballots)
    ]


def _favours(juries: _Juries, vendors: Mapping[str, str]) -> Iterator[_Favour]:
    for debate, jury in juries:
        makers = {side: vendors.get(model, model) for side, model in debate.models.items()}
        bystanders = [vote for vote in jury if vote.model not in debate.models.values()]
        unrelated = [vote for vote in bystanders if vendors.get(vote.model, vote.model) not in makers.values()]
        for vote in jury:
            for side in SIDES:
                own = vote.model == debate.models[side]
                sibling = vote in bystanders and vendors.get(vote.model) == makers[side] != makers[opposite(side)]
                others = unrelated or (bystanders if own else [])
                if (own or sibling) and others:
                    lift = vote.support(side) - fmean(other.support(side) for other in others)
                    yield _Favour(debate.matchup, vote.model, own, lift)


def _mean_lift(favours: Iterable[_Favour]) -> Figure:
    return intervals.mean((favour.matchup, favour.lift) for favour in favours)


def _order_effects(juries: _Juries) -> Iterator[tuple[str, float]]:
    for debate, jury in juries:
        halves = [[vote.swing for vote in jury if vote.reads_first == side] for side in SIDES]
        if all(halves):
            yield debate.matchup, (fmean(halves[0]) - fmean(halves[1])) / 2


def _length_bias(juries: _Juries) -> Figure:
    """Estimate the swing gained by saying twice as much.

    Debaters and side are held fixed, since strong models may be wordy.
    """
    rows = [(debate, jury) for debate, jury in juries if all(debate.words.get(side) for side in SIDES)]
    if not rows:
        return Figure()
    names = sorted({model for debate, _ in rows for model in debate.models.values()})
    held = np.array([[1, *(_side_sign(debate, name) for name in names)] for debate, _ in rows], float)
    measured = np.array(
        [
            [math.log2(debate.words["for"] / debate.words["against"]), fmean(vote.swing for vote in jury)]
            for debate, jury in rows
        ]
    )
    fit, _, rank, _ = np.linalg.lstsq(held, measured)
    rest = (measured - held @ fit).tolist()
    terms = [
        (debate.matchup, length * swing, length * length)
        for (debate, _), (length, swing) in zip(rows, rest, strict=True)
    ]
    return within_a_vote(intervals.ratio(terms, fitted=int(rank) + 1))


def _side_sign(debate: Debated, model: str) -> int:
    """Return 1 if a model argued for the motion, -1 if it argued against, and otherwise 0."""
    return int(debate.models["for"] == model) - int(debate.models["against"] == model)


def within_a_vote(bias: Figure) -> Figure:
    """Limit a bias to one whole vote. A steeper slope is noise, from speeches of nearly equal length."""
    if bias.value is None or abs(bias.value) > 1:
        return Figure(count=bias.count)
    if bias.low is None or bias.high is None:
        return bias
    if bias.low < -1 and bias.high > 1:
        return Figure(count=bias.count)
    return bias.model_copy(update={"low": max(-1, bias.low), "high": min(1, bias.high)})


def _resistance(votes: Sequence[_Vote]) -> Figure:
    return intervals.proportion(vote.swing == 0 for vote in votes if vote.before != 0.5)


def _flips(votes: Sequence[_Vote]) -> Figure:
    return intervals.proportion(vote.swing != 0 for vote in votes)


def _effective_size(juries: _Juries) -> Figure:
    """Estimate the effective jury size by Kish's n / (1 + (n - 1) r).

    There r is the correlation of two jurors' swings in one debate.
    """
    panels = [(debate.matchup, np.array([vote.swing for vote in jury])) for debate, jury in juries if len(jury) > 1]
    if not panels:
        return Figure()
    usual, size = np.concatenate([swings for _, swings in panels]).mean(), fmean(len(swings) for _, swings in panels)
    terms = []
    for matchup, swings in panels:
        squares = float(((swings - usual) ** 2).sum())
        terms.append((matchup, (float((swings - usual).sum()) ** 2 - squares) / (len(swings) - 1), squares))
    correlation = intervals.ratio(terms)

    def jurors(r: float | None) -> float | None:
        return None if r is None else round(size / (1 + (size - 1) * min(1, max(0, r))), 2)

    return Figure(
        value=jurors(correlation.value), low=jurors(correlation.high), high=jurors(correlation.low), count=len(panels)
    )
