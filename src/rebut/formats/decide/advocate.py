"""An advocate argues for one option. This file has what the small and the capable kinds share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from rebut.case.entries import News, Steelman
from rebut.case.question import Question
from rebut.clerk.inspection import Draft
from rebut.clerk.library import Dossier
from rebut.engine.debate import Debate
from rebut.engine.templates import Prompt, Prompts
from rebut.formats.decide.types import ADVOCATES
from rebut.record.blocks import Block, Claim, Text

prompts = Prompts("rebut.formats.decide", "rebut.clerk")

_CRAMPED = 5_000  # Tokens.


@dataclass
class Speech:
    side: str
    drafts: list[Draft] = field(default_factory=list)  # An amendment has its claim's id. A new claim has none yet.
    defended: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    steelman: Steelman | None = None
    queries: Sequence[str] = ()


def role_of(question: Question, side: str) -> str:
    return ADVOCATES[question.ids.index(side) % len(ADVOCATES)]


def is_cramped(debate: Debate, role: str) -> bool:
    """Whether the model's context is so small that the rules for calculations would crowd out the evidence."""
    return debate.usable_tokens(role) < _CRAMPED


class Advocate(ABC):
    """`side` is the id of its option. It learns what others have said from the case."""

    def __init__(
        self, debate: Debate, side: str, rules: str, temperature: float, dossier: Dossier, shared: Prompt | None = None
    ) -> None:
        self.debate, self.question, self.side, self.dossier = debate, debate.case.question, side, dossier
        role = role_of(self.question, side)
        # Advocates of one profile get the same room, which is that of the smaller context.
        peers = [each for each in ADVOCATES if debate.card(each).small == debate.card(role).small]
        self.cramped = any(is_cramped(debate, each) for each in peers)
        self.seat = debate.seat(
            role if self.question.two_sided else f"advocate-{side.lower()}",
            self.prompt(rules),
            role=role,
            temperature=temperature,
            rival=next((each for each in peers if each != role), ""),
            shared=shared,
        )

    @abstractmethod
    async def open(self) -> Speech: ...

    @abstractmethod
    async def attack(self, targets: Sequence[Claim]) -> Speech: ...

    @abstractmethod
    async def revise(self) -> Speech:
        """Defend, amend or withdraw what was attacked, and state the best of the other cases."""

    @abstractmethod
    async def respond(self, news: News) -> Speech:
        """Answer what a person has added, and nothing else."""

    async def cross_examine(self) -> Speech:
        targets = self.opposing()
        return await self.attack(targets) if targets else Speech(self.side)

    def heard(self) -> list[Claim]:
        """All claims so far. What they quote may be cited from now on."""
        claims = self.debate.case.claims
        self.dossier.note(each for claim in claims for each in claim.evidence)
        return claims

    def own(self) -> list[Claim]:
        return [claim for claim in self.heard() if claim.side == self.side]

    def opposing(self) -> list[Claim]:
        return [claim for claim in self.heard() if claim.side != self.side]

    def attacked(self) -> list[Claim]:
        """Own claims that someone attacked or the clerk failed."""
        targets = {link.target for link in self.debate.case.links if link.kind == "attacks"}
        return [each for each in self.own() if (each.id in targets or each.failed) and each.revision != "withdrawn"]

    def publish(self, blocks: Sequence[Block]) -> None:
        title = self.seat.name.capitalize() if self.question.two_sided else "Advocate"
        self.debate.turn(f"{title} ({self.question.name(self.side)})", self.side, blocks, by=self.seat.name)

    def announce(self, queries: Sequence[str], files: Sequence[str] = ()) -> None:
        asked = {"Searches for": queries, "Opens": files}
        self.publish([Text(label=label, text="; ".join(each)) for label, each in asked.items() if each])

    def draft(self, text: str, cites: Sequence[str], **fields: Any) -> Draft:
        return Draft(Claim(**{"id": "", "side": self.side, "text": text, "author": self.seat.name, **fields}), cites)

    def prompt(self, name: str, **values: object) -> Prompt:
        debate = self.debate
        common = {"spec": debate.spec, "question": self.question, "side": self.side, "blind": debate.blind}
        return prompts(name, **common, sourced=debate.sourced, cramped=self.cramped, **values)
