"""The advocate for capable models: one call for each phase, in one growing conversation."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field, create_model

from rebut.case.entries import Claimed, News, Steelman, Unknown
from rebut.clerk.folder import FILES, QUERIES, Folder
from rebut.clerk.inspection import Draft
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed, one_of
from rebut.formats.decide.advocate import Advocate, Speech
from rebut.formats.decide.points import ArguedPoint, as_draft
from rebut.record.blocks import Claim
from rebut.sources.corpus import Passage

OPENING_PASSAGES = 32
ANSWER_PASSAGES = 20
ATTACKS = 3
_POINT_TOKENS = 380


class Opening(Reply):
    points: list[ArguedPoint]


class Response(Reply):
    action: Literal["defend", "amend", "withdraw"]
    point: ArguedPoint | None = Field(description="The defence, or the amended claim. Null to withdraw.")


class Reflection(Reply):
    strongest_opposing_point: str = Field(min_length=1)
    concession: str = Field(min_length=1)
    would_change_mind: str = Field(min_length=1)


class CapableAdvocate(Advocate):
    def __init__(self, debate: Debate, folder: Folder, side: str, claims: int) -> None:
        super().__init__(debate, side, "rules", 0.7, folder.dossier(), folder.shared)
        self._folder, self._claims = folder, claims
        self._told: set[tuple[str, str]] = set()

    async def open(self) -> Speech:
        inherited = self._untold([claim for claim in self.heard() if claim.side is None])
        values = {"inherited": inherited, "unknowns": self.debate.case.all(Unknown)}
        queries, passages = await self._look_up("for your opening", OPENING_PASSAGES, [self.question.text])
        prompt = self.prompt("opening", **values, passages=passages, count=self._claims)
        reply = await self.seat.ask(prompt, Opening, tokens=_POINT_TOKENS * self._claims)
        return Speech(self.side, [self._draft(point) for point in reply.points[: self._claims]], queries=queries)

    async def attack(self, targets: Sequence[Claim]) -> Speech:
        _, passages = await self._look_up("that answers the opposing claims", ANSWER_PASSAGES, hears=True)
        kind: Any = create_model("CrossExamination", __base__=Reply, attacks=_attacks(targets))
        prompt = self.prompt("attack", **self._untold_debate(), passages=passages, count=ATTACKS)
        reply: Any = await self.seat.ask(prompt, kind, tokens=_POINT_TOKENS * ATTACKS)
        return Speech(self.side, [self._draft(each.point, attacks=each.target) for each in reply.attacks[:ATTACKS]])

    async def revise(self) -> Speech:
        attacked = [claim.id for claim in self.attacked()]
        kind: Any = create_model("Revision", __base__=Reflection, **_responses(attacked))
        prompt = self.prompt("revise", **self._untold_debate(), attacked=attacked)
        reply: Any = await self.seat.ask(prompt, kind, tokens=500 + _POINT_TOKENS * len(attacked), remember=False)
        speech = self._revised(reply, attacked)
        speech.steelman = Steelman(side=self.side, **reply.model_dump(exclude={"responses"}))
        return speech

    async def respond(self, news: News) -> Speech:
        new = [each.claim for each in self.debate.case.split(News)[1].all(Claimed)]
        attacked = [claim.id for claim in self.attacked() if claim.id in {each.attacks for each in new}]
        fields: Any = {"points": (list[ArguedPoint], ...), **_responses(attacked)}
        if targets := [claim for claim in self.opposing() if claim.stands]:
            fields["attacks"] = _attacks(targets)
        values = {"news": news, "new_ids": [claim.id for claim in new], "attacked": attacked}
        passages = await self._folder.additions(news, self.dossier)
        prompt = self.prompt("respond", **self._untold_debate(), **values, passages=passages, count=ATTACKS)
        tokens = _POINT_TOKENS * (2 * ATTACKS + len(attacked))
        reply: Any = await self.seat.ask(prompt, create_model("Answer", __base__=Reply, **fields), tokens=tokens)
        speech = self._revised(reply, attacked)
        speech.drafts += [self._draft(point) for point in reply.points[:ATTACKS]]
        speech.drafts += [self._draft(e.point, attacks=e.target) for e in getattr(reply, "attacks", [])[:ATTACKS]]
        return speech

    async def _look_up(
        self, purpose: str, limit: int, also: Sequence[str] = (), *, hears: bool = False
    ) -> tuple[list[str], list[Passage] | None]:
        """Its queries and what they found, or None if it has already been given all that there is."""
        if not self._folder.needs_search:
            return [], None
        heard = self._untold_debate() if hears else {"own": [], "opposing": []}
        prompt = self.prompt("search", **heard, purpose=purpose, folder=self._folder, queries=QUERIES, files=FILES)
        asked, passages = await self._folder.look_up(self.seat, prompt, self.dossier, limit, also)
        self.announce(asked.queries, asked.files)
        return asked.queries, passages

    def _revised(self, reply: Any, attacked: Sequence[str]) -> Speech:
        speech = Speech(self.side)
        for claim_id in attacked:
            response: Response = getattr(reply.responses, claim_id)
            if response.action == "withdraw":
                speech.withdrawn.append(claim_id)
            elif response.action == "amend" and response.point:
                speech.drafts.append(self._draft(response.point, id=claim_id))
            elif response.action == "defend":
                speech.defended.append(claim_id)
                speech.drafts += [self._draft(response.point, defends=claim_id)] if response.point else []
        return speech

    def _draft(self, point: ArguedPoint, **fields: Any) -> Draft:
        return as_draft(point, self.question, **{"id": "", "side": self.side, "author": self.seat.name, **fields})

    def _untold_debate(self) -> dict[str, list[Claim]]:
        return {"own": self._untold(self.own()), "opposing": self._untold(self.opposing())}

    def _untold(self, claims: Sequence[Claim]) -> list[Claim]:
        """The claims that are not yet in this seat's history, in the form that the clerk gave them."""
        new = [claim for claim in claims if (claim.id, claim.text) not in self._told]
        self._told.update((claim.id, claim.text) for claim in new)
        return new


def _attacks(targets: Sequence[Claim]) -> Any:
    target = one_of([claim.id for claim in targets])
    attack: Any = create_model("Attack", __base__=Reply, target=(target, ...), point=(ArguedPoint, ...))
    return list[attack], ...


def _responses(attacked: list[str]) -> dict[str, Any]:
    return {"responses": (keyed("Responses", attacked, Response), ...)} if attacked else {}
