"""Whether a verdict holds: in the other speaking order, before other judges, and without some of its sources."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from rebut.case.claims import Claim, OptionId
from rebut.case.rulings import Reason
from rebut.case.score import MARGIN, favoured

# Each side's weight without these sources.
Weigh = Callable[[Collection[str]], Mapping[str, float]]


class Rejudged(BaseModel):
    id: str
    model: str
    verdict: str
    agrees: bool


class Footing(BaseModel):
    """What one of a ruling's reasons rests on."""

    claims: list[str] = Field(description="Those that stand.")
    sources: list[str]
    single_source: bool = Field(description="Whether they are all one source, or copies of one.")


class Stability(BaseModel):
    """Whether a verdict holds. The fields from `favours` on are about the evidence score, and not the ruling."""

    reasons: list[Footing] = []
    order_swap: Literal["held", "changed"] | None = None
    rejudged: list[Rejudged] = Field(default=[], description="Other rulings on the same debate.")
    favours: OptionId | None = None
    holds_without_any_one_source: bool | None = None
    pivotal_sources: list[str] = Field(default=[], description="Losing any one of these would turn it.")
    turning_sources: list[str] = Field(default=[], description="The smallest set whose loss would turn it.")


def by_sources(sources: Sequence[str], weigh: Weigh) -> Stability:
    """Measure how the evidence score stands up to the loss of sources."""
    side = favoured(weigh(()))
    without = {source: weigh([source]) for source in sources}
    pivotal = [source for source in sources if favoured(without[source]) != side]
    turning = pivotal[:1] or _smallest_turning_set(without, weigh)
    return Stability(
        favours=side,
        holds_without_any_one_source=not pivotal if sources else None,
        pivotal_sources=pivotal,
        turning_sources=turning,
    )


def _smallest_turning_set(without: Mapping[str, Mapping[str, float]], weigh: Weigh) -> list[str]:
    """Drop sources until the score turns, given the weights `without` each one.

    Those that matter most go first. That finds the smallest set if each source's weight is its own.
    """
    whole = weigh(())
    side = favoured(whole)
    # A lead is lost as its side's margin falls. A tie is broken as either side's rises.
    aims = [(side, 1)] if side else [(contender, -1) for contender in whole]
    sets = []
    for leader, sign in aims:
        order = sorted(without, key=lambda source: sign * _margin(leader, without[source]))
        prefixes = (order[:size] for size in range(2, len(order) + 1))
        if turning := next((prefix for prefix in prefixes if favoured(weigh(prefix)) != side), None):
            sets.append(turning)
    return min(sets, key=len, default=[])


def _margin(side: str, weights: Mapping[str, float]) -> float:
    own, other = weights[side], max(weight for rival, weight in weights.items() if rival != side)
    return own - other - MARGIN * (own + other)


def footings(reasons: Sequence[Reason], claims: Sequence[Claim], copies: Sequence[Sequence[str]]) -> list[Footing]:
    standing = {claim.id: claim for claim in claims if claim.stands}
    original = {source: group[0] for group in copies for source in group}
    found = []
    for reason in reasons:
        ids = [claim_id for claim_id in reason.claims if claim_id in standing]
        sources = list(dict.fromkeys(evidence.source for name in ids for evidence in standing[name].evidence))
        single = len({original.get(source, source) for source in sources}) == 1
        found.append(Footing(claims=ids, sources=sources, single_source=single))
    return found
