"""The chair chooses the experts and draws their briefs together. Code checks whom each point is put down to."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field, create_model

from rebut.case.claims import Claim
from rebut.case.question import Question
from rebut.clerk.checks.tracing import Known, ask_traced
from rebut.clerk.framing import frame
from rebut.clerk.search.shared_prefix import SharedPrefix
from rebut.clerk.search.source_search import Dossier
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed, one_of
from rebut.formats.decide.panel.experts import prompts
from rebut.formats.decide.panel.types import Attributed, Brief, Expert, Synthesis
from rebut.options.decide import PanelOptions
from rebut.record.blocks import Items


class Appointment(Reply):
    title: str = Field(min_length=1, description="A profession or viewpoint, in a few words.")


class Chair:
    def __init__(self, debate: Debate, options: PanelOptions, folder: SharedPrefix) -> None:
        self._debate, self._options, self._folder = debate, options, folder
        self._named = dict(zip(options.roles, options.experts, strict=False))

    async def convene(self) -> tuple[list[Expert], Question | None]:
        """Choose the experts, and frame the question if it calls for a verdict."""
        options = self._options
        chosen, calls_for_verdict = await self._choose()
        experts = [
            Expert(id=role, title=self._named.get(role) or appointment.title) for role, appointment in chosen.items()
        ]
        for number, expert in enumerate(experts):  # A point must be attributable.
            if expert.title.casefold() in (earlier.title.casefold() for earlier in experts[:number]):
                expert.title += f" ({number + 1})"
        self._debate.turn("Chair", None, [Items(items=[expert.title for expert in experts])], by="chair")
        if not (calls_for_verdict or options.options or options.require or options.goals):
            return experts, None
        return experts, await frame(self._debate, "chair", options, self._folder)

    async def synthesise(self, question: Question | None, briefs: Sequence[Brief]) -> Synthesis:
        """Draw the briefs together. The chair recommends only if there is no question for the judge to settle."""
        debate, claims = self._debate, self._debate.admissible.claims
        point: Any = create_model(
            "Point",
            __base__=Reply,
            experts=(list[one_of([brief.expert for brief in briefs])], Field(min_length=1)),  # type: ignore[arg-type,misc]
            claims=(list[str], Field(description="Ids of the claims that it rests on.")),
            text=(str, Field(min_length=1)),
        )
        fields: Any = dict.fromkeys(("agreement", "disagreement"), (list[point], ...))
        fields["not_covered"] = (list[str], ...)
        if question is None:
            fields["recommendation"] = (point, ...)
        seat = debate.seat("chair-synthesis", prompts("chair_rules", spec=debate.spec), role="chair")
        earlier = {"inherited": [claim for claim in claims if claim.author not in self._options.roles], "unknowns": []}
        prompt = prompts(
            "synthesis", **earlier, briefs=briefs, question=question, sourced=debate.sourced, blind=debate.blind
        )
        known = Known.to_reader_of(Dossier(), None, debate, claims, said=[brief.position for brief in briefs])
        kind: Any = create_model("Synthesis", __base__=Reply, **fields)
        reply: Any = await ask_traced(
            seat, prompt, kind, known, prose=["text", "not_covered"], tokens=1_800, remember=False
        )
        agreement = [_attributed(said, briefs, claims) for said in reply.agreement]
        for lone in (agreed for agreed in agreement if len(agreed.experts) < 2):
            debate.notice(f"Left out of the agreement, since only one expert holds it: {lone.text}")
        return Synthesis(
            agreement=[agreed for agreed in agreement if len(agreed.experts) > 1],
            disagreement=[_attributed(said, briefs, claims) for said in reply.disagreement],
            not_covered=reply.not_covered,
            recommendation=None if question else _attributed(reply.recommendation, briefs, claims),
        )

    async def _choose(self) -> tuple[dict[str, Appointment], bool]:
        """Ask the chair for each role's appointment, and whether the question calls for a verdict."""
        debate, keys = self._debate, {role: role.replace("-", "_") for role in self._options.roles}
        seat = debate.seat(
            "chair", prompts("chair_rules", spec=debate.spec), temperature=0.3, shared=self._folder.shared
        )
        prompt = prompts("convene", named=self._named, size=len(keys))
        experts = keyed("Experts", list(keys.values()), Appointment)
        kind: Any = create_model("Panel", __base__=experts, calls_for_verdict=(bool, ...))
        reply: Any = await seat.ask(prompt, kind, tokens=250 * len(keys), remember=False)
        return {role: getattr(reply, key) for role, key in keys.items()}, reply.calls_for_verdict


def _attributed(point: Any, briefs: Sequence[Brief], claims: Sequence[Claim]) -> Attributed:
    """Attribute a point. It may rest only on standing claims of the experts that it names, or of earlier work."""
    others = {brief.expert for brief in briefs} - set(point.experts)
    standing = {claim.id for claim in claims if claim.stands and claim.author not in others}
    cited, text = list(dict.fromkeys(claim_id.upper() for claim_id in point.claims)), point.text
    if baseless := [claim_id for claim_id in cited if claim_id not in standing]:
        text += f" [cites {', '.join(baseless)}, which is no standing claim of theirs]"
    experts = [brief.expert for brief in briefs if brief.expert in point.experts]
    return Attributed(text=text, experts=experts, claims=[claim_id for claim_id in cited if claim_id in standing])
