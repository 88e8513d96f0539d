"""The part of the clerk's work that takes understanding, done by a language model or by the embedded NLI model."""

from collections.abc import Sequence
from typing import Literal, Protocol

from pydantic import Field

from rebut.case.question import Question
from rebut.case.score import Finding
from rebut.clerk import stance
from rebut.clerk.library import Library
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed
from rebut.engine.templates import Prompts
from rebut.record.blocks import Claim, Side
from rebut.sources.corpus import Passage

prompts = Prompts("rebut.clerk")

_ENTAILED = 0.7  # Probabilities.
_CONTRADICTED = 0.95
_MOST_SENTENCES = 160


class Check(Reply):
    reason: str = Field(description="One sentence.")
    status: Literal["supported", "contradicted", "unsupported"]


class Sorting(Reply):
    helps_for: list[str] = Field(description="Sentence ids.")
    helps_against: list[str] = Field(description="Sentence ids.")


class Reader(Protocol):
    async def check(self, claims: Sequence[Claim]) -> list[Check]:
        """Whether each claim's evidence says what the claim says."""

    async def sort(self, motion: Question, passages: Sequence[Passage]) -> list[Finding]:
        """The sentences that help one side or the other."""


class ModelReader:
    def __init__(self, debate: Debate, library: Library, name: str) -> None:
        self._library = library
        self._seat = debate.seat(name, prompts("clerk_rules", spec=debate.spec), role="clerk")

    async def check(self, claims: Sequence[Claim]) -> list[Check]:
        kind = keyed("Checks", [claim.id for claim in claims], Check)
        prompt = prompts("clerk_check", claims=claims, surroundings=self._library.surroundings)
        reply = await self._seat.ask(prompt, kind, tokens=120 * len(claims) + 100, remember=False)
        return [getattr(reply, claim.id) for claim in claims]

    async def sort(self, motion: Question, passages: Sequence[Passage]) -> list[Finding]:
        prompt = prompts("clerk_sort", motion=motion, passages=passages)
        reply = await self._seat.ask(prompt, Sorting, tokens=1_000, remember=False)
        named: dict[Side, set[str]] = {
            "for": {each.upper().strip("[]") for each in reply.helps_for},
            "against": {each.upper().strip("[]") for each in reply.helps_against},
        }
        return [
            Finding(side=side, evidence=sentence)
            for passage in passages
            for sentence in passage.sentences
            for side, ids in named.items()
            if sentence.id in ids - (named["for"] & named["against"])
        ]


class NliReader:
    def __init__(self, debate: Debate) -> None:
        self._debate = debate
        self._encoders = debate.spec.encoders
        self._leanings: dict[str, float] = {}  # The survey and the advocates meet many of the same sentences.

    async def check(self, claims: Sequence[Claim]) -> list[Check]:
        pairs = [(" ".join(stance.plain(each.quote) for each in claim.evidence), claim.text) for claim in claims]

        async def work() -> list[Check]:
            self._debate.progress("The clerk is checking claims")
            return [_check_from(entailed, denied) for entailed, _, denied in await self._encoders.weigh(pairs)]

        return await self._debate.step("clerk", "check", pairs, list[Check], work)

    async def sort(self, motion: Question, passages: Sequence[Passage]) -> list[Finding]:
        async def work() -> list[Finding]:
            relevant = (await stance.relevant(self._encoders, motion, passages))[:_MOST_SENTENCES]
            async with self._debate.exclusively("stance"):
                new = list(dict.fromkeys(each.quote for each, _ in relevant if each.quote not in self._leanings))
                self._debate.progress(f"The clerk is weighing {len(new)} sentences")
                self._leanings.update(zip(new, await stance.leanings(self._encoders, motion, new), strict=True))
            return [
                Finding(side="for" if lean > 0 else "against", evidence=each, strength=round(abs(lean) * nearness, 3))
                for each, nearness in relevant
                if (lean := self._leanings[each.quote])
            ]

        return await self._debate.step("clerk", "sort", [each.number for each in passages], list[Finding], work)


def _check_from(entailed: float, contradicted: float) -> Check:
    if entailed >= _ENTAILED:
        return Check(status="supported", reason="The cited text entails the claim.")
    if contradicted >= _CONTRADICTED:
        return Check(status="contradicted", reason="The cited text conflicts with the claim.")
    return Check(status="unsupported", reason="The cited text does not say this.")
