"""An advocate argues one side. This file has what all share, and the kind for models that can handle a whole brief."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field, create_model

from rebut.case.question import Question
from rebut.clerk.arguing import Point, Queries
from rebut.clerk.clerk import Clerk, Draft
from rebut.clerk.library import Dossier
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed, one_of
from rebut.engine.templates import Prompt, Prompts
from rebut.formats.decide.types import ROLES, DecideOptions, Steelman
from rebut.record.blocks import Block, Claim, Side, Text, opposite
from rebut.sources.corpus import Passage

prompts = Prompts("rebut.formats.decide")

OPENING_PASSAGES = 32
ANSWER_PASSAGES = 20
_QUERIES = 4
_ATTACKS = 3


@dataclass
class Revision:
    steelman: Steelman
    defended: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)  # An amendment has its claim's id; a new defence has none.


class Advocate(ABC):
    rules: str
    temperature: float

    def __init__(self, debate: Debate, motion: Question, clerk: Clerk, side: Side, options: DecideOptions) -> None:
        self.debate, self.motion, self.clerk, self.side, self.options = debate, motion, clerk, side, options
        self.dossier = Dossier()
        self.seat = debate.seat(
            ROLES[side], self.prompt(self.rules), temperature=self.temperature, rival=ROLES[opposite(side)]
        )

    @abstractmethod
    async def research(self, opposing: Sequence[Claim]) -> list[str]:
        """Search the sources, if there are any, and return the queries."""

    @abstractmethod
    async def open(self) -> list[Draft]: ...

    @abstractmethod
    async def attack(self, own: Sequence[Claim], targets: Sequence[Claim]) -> list[Draft]: ...

    @abstractmethod
    async def revise(self, claims: Sequence[Claim]) -> Revision: ...

    async def cross_examine(self, claims: Sequence[Claim]) -> list[Draft]:
        own, opposing = self.split(claims)
        if not opposing:
            return []
        await self.research(opposing)
        return await self.attack(own, opposing)

    def split(self, claims: Sequence[Claim]) -> tuple[list[Claim], list[Claim]]:
        """Own and opposing claims. What the opponent quoted may be cited from now on."""
        self.dossier.note(each for claim in claims for each in claim.evidence)
        return [each for each in claims if each.side == self.side], [each for each in claims if each.side != self.side]

    def attacked(self, claims: Sequence[Claim]) -> list[Claim]:
        """Own claims that the opponent attacked or the clerk failed."""
        targets = {claim.attacks for claim in claims}
        return [claim for claim in claims if claim.side == self.side and (claim.id in targets or claim.failed)]

    def publish(self, blocks: Sequence[Block]) -> None:
        self.debate.turn(
            f"{self.seat.name.capitalize()} ({self.motion.name(self.side)})", self.side, blocks, by=self.seat.name
        )

    def announce(self, queries: Sequence[str]) -> None:
        self.publish([Text(label="Searches for", text="; ".join(queries))])

    def draft(self, text: str, cites: Sequence[str], **fields: Any) -> Draft:
        return Draft(Claim(**{"id": "", "side": self.side, "text": text, **fields}), cites)

    def prompt(self, name: str, **values: object) -> Prompt:
        shared = {"spec": self.debate.spec, "motion": self.motion, "side": self.side, "blind": self.debate.blind}
        return prompts(name, **shared, sourced=self.clerk.library is not None, **values)


class Opening(Reply):
    points: list[Point]


class Response(Reply):
    action: Literal["defend", "amend", "withdraw"]
    point: Point | None = Field(description="The defence, or the amended claim. Null to withdraw.")


class Reflection(Reply):
    strongest_opposing_point: str = Field(min_length=1)
    concession: str = Field(min_length=1)
    would_change_mind: str = Field(min_length=1)


class WholeBriefAdvocate(Advocate):
    """One call for each phase, in one growing conversation."""

    rules = "rules"
    temperature = 0.7

    def __init__(self, debate: Debate, motion: Question, clerk: Clerk, side: Side, options: DecideOptions) -> None:
        super().__init__(debate, motion, clerk, side, options)
        self._found: list[Passage] = []
        self._heard: set[str] = set()

    async def research(self, opposing: Sequence[Claim]) -> list[str]:
        if (library := self.clerk.library) is None:
            return []
        prompt = self.prompt("search", opposing=self._unheard(opposing), answering=bool(opposing), count=_QUERIES)
        queries = (await self.seat.ask(prompt, Queries, tokens=300)).queries[:_QUERIES]
        self.announce(queries)
        limit = ANSWER_PASSAGES if opposing else OPENING_PASSAGES
        self._found = self.dossier.add(
            await library.search(queries if opposing else [*queries, self.motion.text], limit)
        )
        return queries

    async def open(self) -> list[Draft]:
        prompt = self.prompt("opening", passages=self._found, count=self.options.claims)
        reply = await self.seat.ask(prompt, Opening, tokens=250 * self.options.claims)
        return [self._draft(point) for point in reply.points[: self.options.claims]]

    async def attack(self, own: Sequence[Claim], targets: Sequence[Claim]) -> list[Draft]:
        target = one_of([claim.id for claim in targets])
        attack: Any = create_model("Attack", __base__=Reply, target=(target, ...), point=(Point, ...))
        kind: Any = create_model("CrossExamination", __base__=Reply, attacks=(list[attack], ...))
        values = {"passages": self._found, "own": self._unheard(own), "opposing": self._unheard(targets)}
        reply: Any = await self.seat.ask(self.prompt("attack", **values, count=_ATTACKS), kind, tokens=270 * _ATTACKS)
        return [self._draft(each.point, attacks=each.target) for each in reply.attacks[:_ATTACKS]]

    async def revise(self, claims: Sequence[Claim]) -> Revision:
        own, opposing = self.split(claims)
        attacked = [claim.id for claim in self.attacked(claims)]
        responses: Any = {"responses": (keyed("Responses", attacked, Response), ...)} if attacked else {}
        kind: Any = create_model("Revision", __base__=Reflection, **responses)
        prompt = self.prompt("revise", own=self._unheard(own), opposing=self._unheard(opposing), attacked=attacked)
        reply: Any = await self.seat.ask(prompt, kind, tokens=500 + 270 * len(attacked))
        revision = Revision(Steelman(side=self.side, **reply.model_dump(exclude={"responses"})))
        for claim_id in attacked:
            response: Response = getattr(reply.responses, claim_id)
            if response.action == "withdraw":
                revision.withdrawn.append(claim_id)
            elif response.action == "amend" and response.point:
                revision.drafts.append(self._draft(response.point, id=claim_id))
            elif response.action == "defend":
                revision.defended.append(claim_id)
                revision.drafts += [self._draft(response.point, defends=claim_id)] if response.point else []
        return revision

    def _draft(self, point: Point, **fields: Any) -> Draft:
        return self.draft(point.claim, point.cites, reasoning=point.argument, **fields)

    def _unheard(self, claims: Sequence[Claim]) -> list[Claim]:
        """The claims that are not yet in this seat's history, in the form that the clerk gave them."""
        new = [claim for claim in claims if claim.id not in self._heard]
        self._heard.update(claim.id for claim in new)
        return new
