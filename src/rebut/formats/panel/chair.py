"""The chair chooses the experts and draws their briefs together. Code checks whom each point is put down to."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, create_model

from rebut.case.question import Question
from rebut.clerk.arguing import Verdict, verdicts
from rebut.clerk.quotes import flag_misquotations
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed, one_of
from rebut.formats.panel.experts import prompts
from rebut.formats.panel.types import Attributed, Brief, Expert, PanelOptions, Synthesis
from rebut.record.blocks import SIDES, Items

_QUERIES = 3
Profession = Annotated[
    str, Field(min_length=1, json_schema_extra={"pattern": r"^[A-Z][a-z]{2,20}( [A-Za-z]{2,20}){0,2}$"})
]


class Seating(Reply):
    title: str = Field(min_length=1, description="A profession or viewpoint, in a few words.")
    queries: list[str]


async def convene(
    debate: Debate, options: PanelOptions, motion: Question | None
) -> tuple[list[Expert], Question | None]:
    """The experts, and the motion if the question really is one of yes or no."""
    named, small = dict(zip(options.roles, options.experts, strict=False)), debate.card("chair").small
    keys = {role.replace("-", "_"): role for role in options.roles if not (small and role in named)}
    seat = debate.seat("chair", prompts("small_rules" if small else "chair_rules", spec=debate.spec), temperature=0.3)
    values = {"spec": debate.spec, "named": named, "size": len(keys), "sourced": debate.sourced}
    chosen: dict[str, Seating] = {}
    if small and keys:
        titles = await seat.ask(
            prompts("small_convene", **values), keyed("Experts", list(keys), Profession), tokens=120
        )
        chosen = {role: Seating(title=getattr(titles, key), queries=[]) for key, role in keys.items()}
    elif keys:
        kind: Any = create_model("Panel", __base__=keyed("Experts", list(keys), Seating), yes_or_no=(bool, ...))
        reply: Any = await seat.ask(prompts("convene", **values), kind, tokens=200 * len(keys))
        chosen, motion = {role: getattr(reply, key) for key, role in keys.items()}, motion if reply.yes_or_no else None
    experts = [
        Expert(id=role, title=named.get(role) or chosen[role].title, queries=chosen[role].queries[:_QUERIES])
        if role in chosen
        else Expert(id=role, title=named[role])
        for role in options.roles
    ]
    for number, expert in enumerate(experts):  # A point must be attributable.
        if expert.title.casefold() in (each.title.casefold() for each in experts[:number]):
            expert.title += f" ({number + 1})"
    debate.turn("Chair", None, [Items(items=[each.title for each in experts])], by="chair")
    return experts, motion


async def synthesise(debate: Debate, motion: Question | None, briefs: Sequence[Brief]) -> Synthesis:
    if debate.card("chair").small:
        return _by_count(motion, briefs)
    point: Any = create_model(
        "Point",
        __base__=Reply,
        experts=(list[one_of([each.expert for each in briefs])], Field(min_length=1)),  # type: ignore[arg-type,misc]
        claims=(list[str], Field(description="Ids of the claims that it rests on.")),
        text=(str, Field(min_length=1)),
    )
    fields: Any = dict.fromkeys(("agreement", "disagreement"), (list[point], ...))
    fields |= {"not_covered": (list[str], ...), "recommendation": (point, ...)}
    fields |= {"verdict": (one_of(verdicts(sourced=debate.sourced)), ...)} if motion else {}
    seat = debate.seat("chair-synthesis", prompts("chair_rules", spec=debate.spec), role="chair")
    prompt = prompts("synthesis", briefs=briefs, motion=motion, sourced=debate.sourced, blind=debate.blind)
    reply: Any = await seat.ask(prompt, create_model("Synthesis", __base__=Reply, **fields), tokens=1_800)
    agreement = [_checked(debate, each, briefs) for each in reply.agreement]
    for lone in (each for each in agreement if len(each.experts) < 2):
        debate.notice(f"Left out of the agreement, since only one expert holds it: {lone.text}")
    return Synthesis(
        agreement=[each for each in agreement if len(each.experts) > 1],
        disagreement=[_checked(debate, each, briefs) for each in reply.disagreement],
        not_covered=reply.not_covered,
        recommendation=_checked(debate, reply.recommendation, briefs),
        verdict=reply.verdict if motion else None,
    )


def _checked(debate: Debate, point: Any, briefs: Sequence[Brief]) -> Attributed:
    """A point may rest only on standing claims of the experts that it names."""
    theirs = [brief for brief in briefs if brief.expert in point.experts]
    standing = {claim.id: claim for brief in theirs for claim in brief.claims if claim.stands}
    cited = list(dict.fromkeys(each.upper() for each in point.claims))
    said = [text for brief in theirs for text in (brief.position, *(claim.text for claim in brief.claims))]
    quoted = [each.quote for claim in standing.values() for each in claim.evidence]
    text = flag_misquotations(point.text, [*said, *quoted, debate.spec.question])
    if baseless := [each for each in cited if each not in standing]:
        text += f" [cites {', '.join(baseless)}, which is no standing claim of theirs]"
    return Attributed(text=text, experts=[e.expert for e in theirs], claims=[e for e in cited if e in standing])


def _by_count(motion: Question | None, briefs: Sequence[Brief]) -> Synthesis:
    """A small model cannot weigh briefs. So code reports who shares a claim or a stance, and counts the stances."""
    standing = [(brief.expert, claim) for brief in briefs for claim in brief.claims if claim.stands]
    shared = [
        Attributed(text=text, experts=[e for e, _ in holders], claims=[claim.id for _, claim in holders])
        for text in dict.fromkeys(claim.text for _, claim in standing)
        if len(holders := [(expert, claim) for expert, claim in standing if claim.text == text]) > 1
    ]
    synthesis = Synthesis(agreement=shared, not_covered=list(dict.fromkeys(e for b in briefs for e in b.blind_spots)))
    if motion is None:
        return synthesis
    camps = {
        side: Attributed(text=f"Their evidence argues {motion.position(side)}.", experts=members)
        for side in SIDES
        if (members := [brief.expert for brief in briefs if brief.stance == side])
    }
    synthesis.disagreement = list(camps.values()) if len(camps) > 1 else []
    counts = Counter(brief.stance for brief in briefs)
    winner = next((side for side in SIDES if 2 * counts[side] > len(briefs)), None)
    otherwise: Verdict = "too_close" if standing else "insufficient_evidence"
    synthesis.verdict, synthesis.recommendation = winner or otherwise, camps[winner] if winner else None
    return synthesis
