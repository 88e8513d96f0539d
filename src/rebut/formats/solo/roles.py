"""The one speaker, as a capable model and as a small one."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field, create_model

from rebut.case.question import Question
from rebut.case.score import EvidenceScore
from rebut.clerk.arguing import Point, Queries, bare_fact, verdict_by_score, verdicts
from rebut.clerk.clerk import Clerk, Draft
from rebut.clerk.library import Dossier
from rebut.clerk.quotes import flag_misquotations
from rebut.clerk.stance import plain
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed, one_of
from rebut.engine.templates import Prompts
from rebut.formats.solo.types import Soliloquy
from rebut.record.blocks import SIDES, Claim, Side

prompts = Prompts("rebut.formats.solo")

PASSAGES = 48
_QUERIES = 6


class WholeBriefSoloist:
    def __init__(self, debate: Debate, motion: Question, clerk: Clerk) -> None:
        self._debate, self._motion, self._library = debate, motion, clerk.library
        self._seat = debate.seat("solo", prompts("rules", spec=debate.spec, motion=motion), temperature=0.3)
        self.dossier = Dossier()

    async def argue(self, count: int) -> list[Draft]:
        passages = None
        if self._library:
            asked = await self._seat.ask(prompts("search", count=_QUERIES), Queries, tokens=400)
            found = await self._library.search([*asked.queries[:_QUERIES], self._motion.text], PASSAGES)
            passages = self.dossier.add(found)
        kind = keyed("Cases", [f"case_{side}" for side in SIDES], list[Point])
        reply = await self._seat.ask(prompts("cases", passages=passages, count=count), kind, tokens=500 * count)
        return [
            _draft(side, number, point.claim, point.cites, self._flag(point.argument))
            for side in SIDES
            for number, point in enumerate(getattr(reply, f"case_{side}")[:count], 1)
        ]

    async def rule(self, claims: Sequence[Claim]) -> Soliloquy:
        verdict = one_of(verdicts(sourced=self._debate.sourced))
        fields: Any = {"answer": (str, Field(min_length=1)), "verdict": (verdict, ...), "would_reverse": (str, ...)}
        prompt = prompts("ruling", claims=claims, sourced=self._debate.sourced)
        reply: Any = await self._seat.ask(prompt, create_model("Ruling", __base__=Reply, **fields), tokens=600)
        words = {"answer": self._flag(reply.answer), "would_reverse": self._flag(reply.would_reverse)}
        return Soliloquy.model_validate({"verdict": reply.verdict, "decided_by": "model", **words})

    def _flag(self, prose: str) -> str:
        return flag_misquotations(prose, [*self.dossier.texts(), self._motion.text, self._debate.spec.context])


class StepwiseSoloist:
    """It restates each side's strongest sentences, and the evidence score rules."""

    def __init__(self, debate: Debate, motion: Question, clerk: Clerk) -> None:
        self._debate, self._motion, self._clerk = debate, motion, clerk
        self._seat = debate.seat("solo", prompts("small_rules", spec=debate.spec))
        self._score: EvidenceScore | None = None
        self.dossier = Dossier()

    async def argue(self, count: int) -> list[Draft]:
        self._score = await self._clerk.survey(self._motion, [])
        ranked = sorted(self._score.findings if self._score else [], key=lambda each: -each.strength)
        chosen = [
            (number, finding)
            for side in SIDES
            for number, finding in enumerate([each for each in ranked if each.side == side][:count], 1)
        ]
        self.dossier.note(finding.evidence for _, finding in chosen)
        asked = [bare_fact(self._seat, prompts("small_argue", fact=plain(each.evidence.quote))) for _, each in chosen]
        facts = await self._debate.quorum(asked, need=(len(chosen) + 1) // 2, of="points")
        return [_draft(f.side, n, fact, [f.evidence.id]) for (n, f), fact in zip(chosen, facts, strict=True) if fact]

    async def rule(self, claims: Sequence[Claim]) -> Soliloquy:
        return Soliloquy(verdict=verdict_by_score(self._score), decided_by="evidence_score")


def _draft(side: Side, number: int, text: str, cites: Sequence[str], argument: str = "") -> Draft:
    return Draft(Claim(id=f"{side[0].upper()}{number}", side=side, text=text, reasoning=argument), cites)
