"""Whether a verdict holds: in the other speaking order, before other judges, and without some of its sources."""

from collections.abc import Callable, Collection, Sequence

from rebut.case.rulings import Reason
from rebut.case.score import MARGIN, favoured
from rebut.record.blocks import Block, Claim, Heading, Items, Side
from rebut.record.documents import file_name
from rebut.record.results import Footing, Stability
from rebut.text import counted, listed

# The weight for and against without these sources.
Weigh = Callable[[Collection[str]], tuple[float, float]]


def by_sources(sources: Sequence[str], weigh: Weigh) -> Stability:
    """How the evidence score stands up to the loss of sources.

    Losing those that matter most comes first. That finds the smallest turning set if each source's weight is its own.
    """
    whole, without = weigh(()), {source: weigh([source]) for source in sources}
    side = favoured(*whole)
    pivotal = [source for source in sources if favoured(*without[source]) != side]
    sets = [pivotal[:1]] if pivotal else []
    # A lead is lost as its side's margin falls. A tie is broken as either side's rises.
    aims: list[tuple[Side, int]] = [(side, 1)] if side else [("for", -1), ("against", -1)]
    for leader, sign in [] if pivotal else aims:
        order = sorted(sources, key=lambda source: sign * _margin(leader, *without[source]))
        prefixes = (order[:size] for size in range(2, len(order) + 1))
        sets += [next((each for each in prefixes if favoured(*weigh(each)) != side), [])]
    return Stability(
        favours=side,
        holds_without_any_one_source=not pivotal if sources else None,
        pivotal_sources=pivotal,
        turning_sources=min(filter(None, sets), key=len, default=[]),
    )


def _margin(side: Side, weight_for: float, weight_against: float) -> float:
    own, other = (weight_for, weight_against) if side == "for" else (weight_against, weight_for)
    return own - other - MARGIN * (own + other)


def footings(reasons: Sequence[Reason], claims: Sequence[Claim], copies: Sequence[Sequence[str]]) -> list[Footing]:
    standing = {claim.id: claim for claim in claims if claim.stands}
    original = {source: group[0] for group in copies for source in group}
    found = []
    for reason in reasons:
        ids = [each for each in reason.claims if each in standing]
        sources = list(dict.fromkeys(each.source for name in ids for each in standing[name].evidence))
        single = len({original.get(each, each) for each in sources}) == 1
        found.append(Footing(claims=ids, sources=sources, single_source=single))
    return found


def section(stability: Stability) -> list[Block]:
    """A memo ends with it, so that other judges' rulings can follow it when the run is read."""
    lines = [_told(number, each) for number, each in enumerate(stability.reasons, 1)]
    lines += {
        "held": ["Order: the judge ruled the same with either side speaking first."],
        "changed": ["Order: the ruling changed with the speaking order."],
        None: ["Order: it plays no part, since code weighs the evidence."],
    }[stability.order_swap]
    state = f'favours "{stability.favours}"' if stability.favours else "favours neither side"
    if stability.holds_without_any_one_source:
        lines.append(f"Sources: without any one of them, the evidence score still {state}.")
    elif stability.pivotal_sources:
        lines.append(f"Sources: the evidence score {state}, but not without {' or '.join(stability.pivotal_sources)}.")
    if len(turning := stability.turning_sources) > 1:
        lines.append(f"To turn it, {counted(len(turning), 'source')} would have to go: {', '.join(turning)}.")
    return [Heading(text="Stability"), Items(items=lines)]


def _told(number: int, footing: Footing) -> str:
    if not footing.sources:
        return f"Reason {number} rests on no source."
    sources = listed([file_name(each) for each in footing.sources])
    return f"Reason {number} rests on {listed(footing.claims)}, from {sources}{' alone' * footing.single_source}."
