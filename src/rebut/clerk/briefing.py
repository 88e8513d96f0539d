"""A snapshot as text for a model to read. It holds beliefs, and never raw pages."""

from collections import Counter
from collections.abc import Sequence

from rebut.case.beliefs import Belief, Snapshot
from rebut.engine.templates import Prompt, Prompts

prompts = Prompts("rebut.clerk")

SECTIONS = {
    "clearly_supported": "Clearly supported",
    "actively_contested": "Actively contested",
    "partly_supported": "Partly supported",
    "reported_once": "Reported once",
    "outweighed": "Outweighed or weakly sourced",
}
_LISTED = 16  # Beliefs in one section.


def section_of(belief: Belief) -> str:
    if belief.tier == "established":
        return "clearly_supported"
    if belief.tier == "contested":
        return "actively_contested" if belief.opposition else "partly_supported"
    return "reported_once" if belief.independent_sources == 1 and belief.support >= belief.opposition else "outweighed"


def sections(snapshot: Snapshot, most: int = _LISTED) -> dict[str, list[Belief]]:
    """Return the best beliefs of each section that has any. The sides take turns, so a cut costs them alike."""
    filled = {}
    for name in SECTIONS:
        beliefs = [belief for belief in snapshot.beliefs if section_of(belief) == name]
        if chosen := _in_turns(beliefs)[:most]:
            filled[name] = chosen
    return filled


def _in_turns(beliefs: Sequence[Belief]) -> list[Belief]:
    """Order the beliefs so that each side's best comes first. Those of no side get every other turn."""
    seen: Counter[tuple[str | None, str | None]] = Counter()
    turns = {}
    for belief in beliefs:
        bearing = (belief.side, belief.against)
        turns[belief.id] = seen[bearing]
        seen[bearing] += 1 if any(bearing) else 2
    return sorted(beliefs, key=lambda belief: turns[belief.id])


def briefing(snapshot: Snapshot) -> Prompt:
    return prompts("briefing", snapshot=snapshot, sections=sections(snapshot))
