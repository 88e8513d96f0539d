"""An advocate argues for one option: one call for each phase, in one growing conversation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field, create_model

from rebut.case.claims import Claim
from rebut.case.entries import Claimed, News, Rechecked, Steelman
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.search.shared_prefix import FILES, QUERIES, SharedPrefix
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed, one_of
from rebut.engine.templates import Prompt, Prompts
from rebut.formats.decide.points import ArguedPoint, as_draft
from rebut.options.decide import ADVOCATES, Seating
from rebut.record.blocks import Block, Text
from rebut.sources.corpus import Passage

prompts = Prompts("rebut.formats.decide", "rebut.clerk")

OPENING_PASSAGES = 32
ANSWER_PASSAGES = 20
ATTACKS = 3
POINT_TOKENS = 380
_CRAMPED = 5_000  # Tokens.


class Opening(Reply):
    points: list[ArguedPoint]


class Response(Reply):
    action: Literal["defend", "amend", "withdraw"]
    point: ArguedPoint | None = Field(description="The defence, or the amended claim. Null to withdraw.")


class Reflection(Reply):
    strongest_opposing_point: str = Field(min_length=1)
    concession: str = Field(min_length=1)
    would_change_mind: str = Field(min_length=1)


@dataclass
class Speech:
    side: str
    drafts: list[Draft] = field(default_factory=list)  # An amendment has its claim's id. A new claim has none yet.
    defended: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    steelman: Steelman | None = None


def is_cramped(debate: Debate, role: str) -> bool:
    """Tell whether the model's context is so small that the rules for calculations would crowd out the evidence."""
    return debate.usable_tokens(role) < _CRAMPED


class Advocate:
    """`side` is the id of its option. It learns what others have said from the case."""

    def __init__(self, debate: Debate, folder: SharedPrefix, seating: Seating, side: str) -> None:
        self.debate, self.question, self.side = debate, debate.case.question, side
        self.dossier = folder.dossier()
        self._folder, self._claims = folder, seating.claims
        self._told: set[tuple[str, str]] = set()

        # Every advocate gets the same room, which is that of the smallest context.
        roles = seating.advocates
        role = roles[self.question.ids.index(side) % len(roles)]
        self._cramped = any(is_cramped(debate, peer) for peer in roles)
        self._is_bull_or_bear = self.question.two_sided and role in ADVOCATES
        self.seat = debate.seat(
            role if self._is_bull_or_bear else f"advocate-{side.lower()}",
            self._prompt("rules"),
            role=role,
            temperature=0.7,
            rival=min(roles, key=lambda peer: debate.card(peer).context_window),
            shared=folder.shared,
        )

    async def open(self) -> Speech:
        inherited = self._untold([claim for claim in self.heard() if claim.side is None])
        values = {"inherited": inherited, "unknowns": self.debate.admissible.unknowns}
        passages = await self._look_up("for your opening", OPENING_PASSAGES, [self.question.text])
        prompt = self._prompt("opening", **values, passages=passages, count=self._claims)
        reply = await self.seat.ask(prompt, Opening, tokens=POINT_TOKENS * self._claims)
        return Speech(self.side, [self._draft(point) for point in reply.points[: self._claims]])

    async def cross_examine(self) -> Speech:
        if not (targets := self._opposing()):
            return Speech(self.side)
        passages = await self._look_up("that answers the opposing claims", ANSWER_PASSAGES, hears=True)
        kind: Any = create_model("CrossExamination", __base__=Reply, attacks=_attacks(targets))
        prompt = self._prompt("attack", **self._untold_debate(), passages=passages, count=ATTACKS)
        reply: Any = await self.seat.ask(prompt, kind, tokens=POINT_TOKENS * ATTACKS)
        return Speech(
            self.side, [self._draft(attack.point, attacks=attack.target) for attack in reply.attacks[:ATTACKS]]
        )

    async def revise(self) -> Speech:
        """Defend, amend or withdraw what was attacked, and state the best of the other cases."""
        attacked = [claim.id for claim in self._attacked()]
        kind: Any = create_model("Revision", __base__=Reflection, **_responses(attacked))
        prompt = self._prompt("revise", **self._untold_debate(), attacked=attacked)
        reply: Any = await self.seat.ask(prompt, kind, tokens=500 + POINT_TOKENS * len(attacked), remember=False)
        speech = self._revised(reply, attacked)
        speech.steelman = Steelman(side=self.side, **reply.model_dump(exclude={"responses"}))
        return speech

    async def respond(self, news: News) -> Speech:
        """Answer what is new, and nothing else."""
        case = self.debate.case
        then = case.until(news)
        entered = {entry.claim.id for entry in case.since(then, Claimed)}
        entered |= {entry.claim.id for entry in case.since(then, Rechecked)}
        new = [claim for claim in self.heard() if claim.id in entered]
        attacked = [claim.id for claim in self._attacked() if claim.id in {attacker.attacks for attacker in new}]
        fields: Any = {"points": (list[ArguedPoint], ...), **_responses(attacked)}
        if targets := [claim for claim in self._opposing() if claim.stands]:
            fields["attacks"] = _attacks(targets)
        values: dict[str, object] = {"news": news, "new_ids": [claim.id for claim in new], "attacked": attacked}
        values["new_sources"] = list(map(case.sources.path_of, news.sources))
        values["lapsed"] = any(claim.stale for claim in case.claims)
        passages = await self._folder.additions(news, self.dossier)
        prompt = self._prompt("respond", **self._untold_debate(), **values, passages=passages, count=ATTACKS)
        tokens = POINT_TOKENS * (2 * ATTACKS + len(attacked))
        reply: Any = await self.seat.ask(prompt, create_model("Answer", __base__=Reply, **fields), tokens=tokens)
        speech = self._revised(reply, attacked)
        speech.drafts += [self._draft(point) for point in reply.points[:ATTACKS]]
        speech.drafts += [
            self._draft(attack.point, attacks=attack.target) for attack in getattr(reply, "attacks", [])[:ATTACKS]
        ]
        return speech

    def heard(self) -> list[Claim]:
        """Return all claims so far. What they quote may be cited from now on."""
        claims = self.debate.admissible.claims
        self.dossier.note(evidence for claim in claims for evidence in claim.evidence)
        return claims

    def publish(self, blocks: Sequence[Block]) -> None:
        title = self.seat.name.capitalize() if self._is_bull_or_bear else "Advocate"
        self.debate.turn(f"{title} ({self.question.name(self.side)})", self.side, blocks, by=self.seat.name)

    def _own(self) -> list[Claim]:
        return [claim for claim in self.heard() if claim.side == self.side]

    def _opposing(self) -> list[Claim]:
        return [claim for claim in self.heard() if claim.side != self.side]

    def _attacked(self) -> list[Claim]:
        """Return its own claims that someone attacked or the clerk failed."""
        targets = {claim.attacks for claim in self.heard()}
        return [
            claim for claim in self._own() if (claim.id in targets or claim.failed) and claim.revision != "withdrawn"
        ]

    def _prompt(self, name: str, **values: object) -> Prompt:
        debate = self.debate
        common = {"spec": debate.spec, "question": self.question, "side": self.side, "blind": debate.blind}
        return prompts(name, **common, sourced=debate.sourced, cramped=self._cramped, **values)

    async def _look_up(
        self, purpose: str, limit: int, also: Sequence[str] = (), *, hears: bool = False
    ) -> list[Passage] | None:
        """Search and open files. Returns None if it has already been given all that there is."""
        if not self._folder.needs_search:
            return None
        heard = self._untold_debate() if hears else {"own": [], "opposing": []}
        prompt = self._prompt("search", **heard, purpose=purpose, folder=self._folder, queries=QUERIES, files=FILES)
        asked, passages = await self._folder.look_up(self.seat, prompt, self.dossier, limit, also)
        labelled = {"Searches for": asked.queries, "Opens": asked.files}
        self.publish([Text(label=label, text="; ".join(names)) for label, names in labelled.items() if names])
        return passages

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
                if response.point:
                    speech.drafts.append(self._draft(response.point, defends=claim_id))
        return speech

    def _draft(self, point: ArguedPoint, **fields: Any) -> Draft:
        return as_draft(point, self.question, **{"id": "", "side": self.side, "author": self.seat.name, **fields})

    def _untold_debate(self) -> dict[str, list[Claim]]:
        return {"own": self._untold(self._own()), "opposing": self._untold(self._opposing())}

    def _untold(self, claims: Sequence[Claim]) -> list[Claim]:
        """Return the claims that this seat has not yet been shown in their present wording, and mark them shown."""
        new = [claim for claim in claims if (claim.id, claim.text) not in self._told]
        self._told.update((claim.id, claim.text) for claim in new)
        return new


def _attacks(targets: Sequence[Claim]) -> Any:
    target = one_of([claim.id for claim in targets])
    attack: Any = create_model("Attack", __base__=Reply, target=(target, ...), point=(ArguedPoint, ...))
    return list[attack], ...


def _responses(attacked: list[str]) -> dict[str, Any]:
    return {"responses": (keyed("Responses", attacked, Response), ...)} if attacked else {}
