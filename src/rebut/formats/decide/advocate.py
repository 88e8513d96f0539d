"""An advocate argues for one option: one call for each phase, in one growing conversation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field, create_model

from rebut.case.calculations import Calculation
from rebut.case.case import Case
from rebut.case.claims import JUDGE, Claim
from rebut.case.entries import Claimed, News, Rechecked, Steelman
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.search.shared_prefix import SharedPrefix
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed, one_of
from rebut.engine.templates import Prompt
from rebut.engine.tool_calls import Call
from rebut.formats.decide.points import POINT_TOKENS, ArguedPoint, as_draft, prompts, repeats
from rebut.options.decide import ADVOCATES, Seating
from rebut.record.blocks import Block
from rebut.tools.investigator import Investigator, is_cramped, opening, searching

LATER_SHARE = 0.5  # Of the allowance of tool turns, for a speech after the opening.
ATTACKS = 3
NEW_POINTS = 2  # In each turn after the opening.
_MOST_NEW = 12  # Files that are opened for an advocate unasked.
_MOST_SEARCHED = 200


class Opening(Reply):
    points: list[ArguedPoint]


class Later(Reply):
    new_points: list[ArguedPoint] = []


class Response(Reply):
    action: Literal["defend", "amend", "withdraw"]
    point: ArguedPoint | None = Field(description="The defence, or the amended claim. Null to withdraw.")


class Reflection(Later):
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


class Advocate:
    """`side` is the id of its option. It learns what others have said from the case."""

    def __init__(self, debate: Debate, folder: SharedPrefix, seating: Seating, side: str) -> None:
        self.debate, self.question, self.side = debate, debate.case.question, side
        self._opening_points = seating.claims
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
        self.reader = Investigator(debate, folder, self.seat)
        self.dossier = self.reader.dossier

    async def open(self) -> Speech:
        inherited = self._untold(self._neutral())
        count = self._opening_points
        prompt = self._prompt("opening", inherited=inherited, unknowns=self.debate.admissible.unknowns, count=count)
        start = [searching(self.question.text)]
        reply = await self.reader.ask(prompt, Opening, tokens=POINT_TOKENS * count, start=start)
        return Speech(self.side, [self._draft(point) for point in reply.points[:count]])

    async def cross_examine(self) -> Speech:
        if not (targets := self._opposing()):
            return Speech(self.side)
        kind: Any = create_model("CrossExamination", __base__=Later, attacks=_attacks(targets))
        prompt = self._prompt("attack", **self._untold_debate(), count=ATTACKS, new=NEW_POINTS)
        tokens = POINT_TOKENS * (ATTACKS + NEW_POINTS)
        reply: Any = await self.reader.ask(prompt, kind, tokens=tokens, share=LATER_SHARE)
        attacks = [self._draft(attack.point, attacks=attack.target) for attack in reply.attacks[:ATTACKS]]
        return Speech(self.side, [*attacks, *map(self._draft, reply.new_points[:NEW_POINTS])])

    async def revise(self) -> Speech:
        """Defend, amend or withdraw what was attacked, and state the best of the other cases."""
        attacked = [claim.id for claim in self._attacked()]
        kind: Any = create_model("Revision", __base__=Reflection, **_responses(attacked))
        prompt = self._prompt("revise", **self._untold_debate(), attacked=attacked, new=NEW_POINTS)
        tokens = 500 + POINT_TOKENS * (len(attacked) + NEW_POINTS)
        reply: Any = await self.seat.ask(prompt, kind, tokens=tokens, remember=False)
        speech = self._revised(reply, attacked)
        speech.drafts += map(self._draft, reply.new_points[:NEW_POINTS])
        speech.steelman = Steelman(side=self.side, **reply.model_dump(exclude={"responses", "new_points"}))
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
        prompt = self._prompt(
            "respond",
            **self._untold_debate(),
            news=news,
            new_ids=[claim.id for claim in new],
            new_sources=list(map(case.sources.path_of, news.sources)),
            reworked=list(_reworked(new, then)),
            lapsed=any(claim.stale for claim in case.claims),
            attacked=attacked,
            count=ATTACKS,
        )
        tokens = POINT_TOKENS * (2 * ATTACKS + len(attacked))
        kind = create_model("Answer", __base__=Reply, **fields)
        reply: Any = await self.reader.ask(prompt, kind, tokens=tokens, start=_calls_for(news, self.debate))
        speech = self._revised(reply, attacked)
        speech.drafts += [self._draft(point) for point in reply.points[:ATTACKS]]
        if targets:
            speech.drafts += [self._draft(attack.point, attacks=attack.target) for attack in reply.attacks[:ATTACKS]]
        return speech

    def heard(self) -> list[Claim]:
        """Return all claims so far. What they quote may be cited from now on."""
        claims = self.debate.admissible.claims
        self.reader.may_cite(claims)
        return claims

    def publish(self, blocks: Sequence[Block]) -> None:
        title = self.seat.name.capitalize() if self._is_bull_or_bear else "Advocate"
        self.debate.turn(f"{title} ({self.question.name(self.side)})", self.side, blocks, by=self.seat.name)

    def _own(self) -> list[Claim]:
        return [claim for claim in self.heard() if claim.side == self.side]

    def _opposing(self) -> list[Claim]:
        """Return the claims that it may attack: its rivals', and those that belong to no side."""
        return [*(claim for claim in self.heard() if claim.side not in (self.side, None)), *self._neutral()]

    def _neutral(self) -> list[Claim]:
        """Return the claims of no side. Two judges often make the same one, which is given once."""
        kept: list[Claim] = []
        for claim in self.heard():
            is_repeat = claim.author == JUDGE and any(repeats(claim, earlier) for earlier in kept)
            if claim.side is None and not is_repeat:
                kept.append(claim)
        return kept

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


def _reworked(claims: Sequence[Claim], then: Case) -> Iterator[tuple[Claim, Calculation]]:
    """Yield each claim whose result has changed with its sources, and its calculation as it was."""
    stale = {claim.id: claim.calculation for claim in then.claims if claim.stale and not claim.struck}
    for claim in claims:
        if claim.calculation and (was := stale.get(claim.id)) and was.result != claim.calculation.result:
            yield claim, was


def _calls_for(news: News, debate: Debate) -> list[Call]:
    """Open the sources that are new, and search for whatever else a person has brought."""
    said = [*news.questions, *(objection.reason for objection in news.objections), *news.requirements, *news.options]
    paths = [part.path for name in news.sources for part in debate.corpus.parts_of(name)] if debate.corpus else []
    calls = [opening(path) for path in paths[:_MOST_NEW]]
    if paths:  # A long file opens only as an outline.
        calls.append(searching(debate.spec.question, paths[:_MOST_SEARCHED]))
    return [*calls, *map(searching, said)]


def _attacks(targets: Sequence[Claim]) -> Any:
    target = one_of([claim.id for claim in targets])
    attack: Any = create_model("Attack", __base__=Reply, target=(target, ...), point=(ArguedPoint, ...))
    return list[attack], ...


def _responses(attacked: list[str]) -> dict[str, Any]:
    return {"responses": (keyed("Responses", attacked, Response), ...)} if attacked else {}
