"""The chair chooses the experts and draws their briefs together. Code checks whom each point is put down to."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, create_model

from rebut.case.motion import parse_motion
from rebut.case.question import Question
from rebut.clerk.folder import FILES, QUERIES, Folder, Lookup
from rebut.clerk.framing import frame
from rebut.clerk.library import Dossier
from rebut.clerk.tracing import Known, ask_traced
from rebut.clerk.verdicts import enforced, verdict_fields
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed, one_of
from rebut.errors import InputError
from rebut.formats.panel.experts import prompts
from rebut.formats.panel.types import Attributed, Brief, Expert, PanelOptions, Synthesis
from rebut.record.blocks import Claim, Items

Profession = Annotated[
    str, Field(min_length=1, json_schema_extra={"pattern": r"^[A-Z][a-z]{2,20}( [A-Za-z]{2,20}){0,2}$"})
]


class Seating(Lookup):
    title: str = Field(min_length=1, description="A profession or viewpoint, in a few words.")


class Chair:
    def __init__(self, debate: Debate, options: PanelOptions, folder: Folder) -> None:
        self._debate, self._options, self._folder = debate, options, folder
        self._named = dict(zip(options.roles, options.experts, strict=False))

    async def convene(self) -> tuple[list[Expert], Question | None]:
        """The experts, and the question as framed if it calls for a verdict."""
        options = self._options
        chosen, calls_for_verdict = await self._choose()
        experts = [
            Expert(id=role, title=self._named.get(role) or e.title, queries=e.queries[:QUERIES], files=e.files[:FILES])
            for role, e in chosen.items()
        ]
        for number, expert in enumerate(experts):  # A point must be attributable.
            if expert.title.casefold() in (each.title.casefold() for each in experts[:number]):
                expert.title += f" ({number + 1})"
        self._debate.turn("Chair", None, [Items(items=[each.title for each in experts])], by="chair")
        if not (calls_for_verdict or options.options or options.require or options.goals):
            return experts, None
        return experts, await frame(self._debate, "chair", options, self._folder)

    async def synthesise(self, question: Question | None, briefs: Sequence[Brief]) -> tuple[Synthesis, str | None]:
        """With the verdict's label, if there is a question to settle."""
        debate, claims = self._debate, self._debate.case.claims
        point: Any = create_model(
            "Point",
            __base__=Reply,
            experts=(list[one_of([each.expert for each in briefs])], Field(min_length=1)),  # type: ignore[arg-type,misc]
            claims=(list[str], Field(description="Ids of the claims that it rests on.")),
            text=(str, Field(min_length=1)),
        )
        fields: Any = dict.fromkeys(("agreement", "disagreement"), (list[point], ...))
        fields |= {"not_covered": (list[str], ...), "recommendation": (point, ...)}
        fields |= verdict_fields(question, sourced=debate.sourced) if question else {}
        seat = debate.seat("chair-synthesis", prompts("chair_rules", spec=debate.spec), role="chair")
        earlier = {"inherited": [e for e in claims if e.author not in self._options.roles], "unknowns": []}
        prompt = prompts(
            "synthesis", **earlier, briefs=briefs, question=question, sourced=debate.sourced, blind=debate.blind
        )
        known = Known.to_reader_of(Dossier(), None, debate, claims, said=[each.position for each in briefs])
        kind: Any = create_model("Synthesis", __base__=Reply, **fields)
        reply: Any = await ask_traced(
            seat, prompt, kind, known, prose=["text", "not_covered"], tokens=1_800, remember=False
        )
        agreement = [_attributed(each, briefs, claims) for each in reply.agreement]
        for lone in (each for each in agreement if len(each.experts) < 2):
            debate.notice(f"Left out of the agreement, since only one expert holds it: {lone.text}")
        synthesis = Synthesis(
            agreement=[each for each in agreement if len(each.experts) > 1],
            disagreement=[_attributed(each, briefs, claims) for each in reply.disagreement],
            not_covered=reply.not_covered,
            recommendation=_attributed(reply.recommendation, briefs, claims),
        )
        return synthesis, enforced(debate, question, reply, claims) if question else None

    async def _choose(self) -> tuple[dict[str, Seating], bool]:
        """Each role's seating, and whether the question calls for a verdict."""
        debate, keys = self._debate, {role: role.replace("-", "_") for role in self._options.roles}
        seat = debate.seat(
            "chair", prompts("chair_rules", spec=debate.spec), temperature=0.3, shared=self._folder.shared
        )
        prompt = prompts(
            "convene", named=self._named, size=len(keys), folder=self._folder, queries=QUERIES, files=FILES
        )
        experts = keyed("Experts", list(keys.values()), Seating)
        kind: Any = create_model("Panel", __base__=experts, calls_for_verdict=(bool, ...))
        reply: Any = await seat.ask(prompt, kind, tokens=250 * len(keys), remember=False)
        return {role: getattr(reply, key) for role, key in keys.items()}, reply.calls_for_verdict


class SmallChair(Chair):
    """It only names professions. Code reports who shares a claim or a stance, and counts the stances."""

    async def synthesise(self, question: Question | None, briefs: Sequence[Brief]) -> tuple[Synthesis, str | None]:
        standing = [(brief.expert, claim) for brief in briefs for claim in brief.claims if claim.stands]
        shared = [
            Attributed(text=text, experts=[e for e, _ in holders], claims=[claim.id for _, claim in holders])
            for text in dict.fromkeys(claim.text for _, claim in standing)
            if len(holders := [(expert, claim) for expert, claim in standing if claim.text == text]) > 1
        ]
        blind_spots = list(dict.fromkeys(each for brief in briefs for each in brief.blind_spots))
        synthesis = Synthesis(agreement=shared, not_covered=blind_spots)
        if question is None:
            return synthesis, None
        camps = {
            side: Attributed(text=f"Their evidence argues {question.position(side)}.", experts=members)
            for side in question.ids
            if (members := [brief.expert for brief in briefs if brief.stance == side])
        }
        synthesis.disagreement = list(camps.values()) if len(camps) > 1 else []
        winner = next((side for side, camp in camps.items() if 2 * len(camp.experts) > len(briefs)), None)
        synthesis.recommendation = camps[winner] if winner else None
        return synthesis, winner or ("too_close" if standing else "insufficient_evidence")

    async def _choose(self) -> tuple[dict[str, Seating], bool]:
        spec, titles = self._debate.spec, dict(self._named)
        if keys := {role: role.replace("-", "_") for role in self._options.roles if role not in titles}:
            seat = self._debate.seat("chair", prompts("small_rules", spec=spec), temperature=0.3)
            kind = keyed("Experts", list(keys.values()), Profession)
            reply = await seat.ask(prompts("small_convene", spec=spec, size=len(keys)), kind, tokens=120)
            titles |= {role: getattr(reply, key) for role, key in keys.items()}
        return {role: Seating(title=title, queries=[]) for role, title in titles.items()}, _has_sides(spec.question)


def _has_sides(question: str) -> bool:
    try:
        parse_motion(question)
    except InputError:
        return False
    return True


def _attributed(point: Any, briefs: Sequence[Brief], claims: Sequence[Claim]) -> Attributed:
    """A point may rest only on standing claims: those of the experts that it names, or of earlier work."""
    others = {brief.expert for brief in briefs} - set(point.experts)
    standing = {claim.id for claim in claims if claim.stands and claim.author not in others}
    cited, text = list(dict.fromkeys(each.upper() for each in point.claims)), point.text
    if baseless := [each for each in cited if each not in standing]:
        text += f" [cites {', '.join(baseless)}, which is no standing claim of theirs]"
    experts = [brief.expert for brief in briefs if brief.expert in point.experts]
    return Attributed(text=text, experts=experts, claims=[each for each in cited if each in standing])
