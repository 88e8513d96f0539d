"""The section of a memo that says whether its verdict holds."""

from rebut.case.sources import CaseSources
from rebut.case.stability import Footing, Stability
from rebut.record.blocks import Block, Heading, Items
from rebut.text import counted, listed


def stability_section(stability: Stability, sources: CaseSources, favourite: str = "") -> list[Block]:
    """Write the section. A memo ends with it, so that other judges' rulings can be added when the run is read.

    `favourite` names the side that the evidence favours, where its id would tell a reader nothing.
    """
    lines = [_told(number, footing, sources) for number, footing in enumerate(stability.reasons, 1)]
    lines += {
        "held": ["Order: the judge ruled the same with either side speaking first."],
        "changed": ["Order: the ruling changed with the speaking order."],
        None: ["Order: it plays no part, since code weighs the evidence."],
    }[stability.order_swap]
    state = f'favours "{favourite or stability.favours}"' if stability.favours else "favours neither side"
    if stability.holds_without_any_one_source:
        lines.append(f"Sources: without any one of them, the evidence score still {state}.")
    elif stability.pivotal_sources:
        lines.append(f"Sources: the evidence score {state}, but not without {' or '.join(stability.pivotal_sources)}.")
    if len(turning := stability.turning_sources) > 1:
        aim = "To turn it" if stability.favours else "For it to favour a side"
        lines.append(f"{aim}, {counted(len(turning), 'source')} would have to go: {', '.join(turning)}.")
    return [Heading(text="Stability"), Items(items=lines)]


def _told(number: int, footing: Footing, sources: CaseSources) -> str:
    if not footing.sources:
        return f"Reason {number} rests on no source."
    names = listed(list(map(sources.path_of, footing.sources)))
    alone = " alone" if footing.single_source else ""
    return f"Reason {number} rests on {listed(footing.claims)}, from {names}{alone}."
