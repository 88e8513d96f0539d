"""The one speaker, as a capable model and as a small one."""

import math
from collections.abc import Sequence
from typing import Any

from pydantic import Field, create_model

from rebut.case import table
from rebut.case.entries import Unknown
from rebut.case.question import Question
from rebut.case.score import EvidenceScore
from rebut.clerk.arguing import CalculatedPoint, bare_fact, verdict_by_score
from rebut.clerk.clerk import Clerk, Draft
from rebut.clerk.folder import FILES, QUERIES, Folder
from rebut.clerk.library import Dossier
from rebut.clerk.notes import plain, quoted
from rebut.clerk.tracing import Known, ask_traced
from rebut.clerk.verdicts import enforced, verdict_fields
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed
from rebut.engine.templates import Prompts
from rebut.record.blocks import SIDES, Claim

prompts = Prompts("rebut.formats.solo", "rebut.clerk")

PASSAGES = 48


class CapableSoloist:
    def __init__(self, debate: Debate, question: Question, clerk: Clerk, folder: Folder) -> None:
        self._debate, self._question, self._library, self._folder = debate, question, clerk.library, folder
        rules = prompts("rules", spec=debate.spec, question=question)
        self._seat = debate.seat("solo", rules, temperature=0.3, shared=folder.shared)
        self.dossier = folder.dossier()
        self.dossier.note(each for claim in debate.case.claims for each in claim.evidence)

    async def argue(self, count: int) -> list[Draft]:
        question, case, passages = self._question, self._debate.case, None
        if self._folder.needs_search:
            search = prompts("search", folder=self._folder, queries=QUERIES, files=FILES)
            _, passages = await self._folder.look_up(self._seat, search, self.dossier, PASSAGES, [question.text])
        earlier = {"inherited": case.claims, "unknowns": case.all(Unknown), "blind": self._debate.blind}
        kind = keyed("Cases", [f"case_{side}" for side in question.ids], list[CalculatedPoint])
        prompt = prompts("cases", **earlier, passages=passages, count=count)
        reply = await self._seat.ask(prompt, kind, tokens=380 * count * len(question.ids))
        return [
            Draft(_claim(side, number, point.claim, point.argument), point.cites, point.calculation)
            for side in question.ids
            for number, point in enumerate(getattr(reply, f"case_{side}")[:count], 1)
        ]

    async def rule(self, claims: Sequence[Claim]) -> tuple[str, dict[str, str]]:
        """The verdict's label, and the result's fields that explain it."""
        debate, question = self._debate, self._question
        fields = {"answer": (str, Field(min_length=1)), **verdict_fields(question, sourced=debate.sourced)}
        kind: Any = create_model("Ruling", __base__=Reply, **fields, would_reverse=(str, ...))
        prompt = prompts("ruling", claims=claims, question=question, sourced=debate.sourced)
        known = Known.to_reader_of(self.dossier, self._library, debate, claims)
        reply: Any = await ask_traced(self._seat, prompt, kind, known, prose=["answer"], tokens=800, remember=False)
        words = {"decided_by": "model", "answer": reply.answer, "would_reverse": known.mark(reply.would_reverse)}
        return enforced(debate, question, reply, claims), words


class SmallSoloist:
    """It restates each side's strongest sentences, and the evidence score rules."""

    def __init__(self, debate: Debate, question: Question, clerk: Clerk) -> None:
        self._debate, self._question, self._clerk = debate, question, clerk
        self._seat = debate.seat("solo", prompts("small_rules", spec=debate.spec))
        self._score: EvidenceScore | None = None
        self.dossier = Dossier()

    async def argue(self, count: int) -> list[Draft]:
        self._score = await self._clerk.survey(self._question, [])
        ranked = sorted(self._score.findings if self._score else [], key=lambda each: -each.strength)
        chosen = [
            (number, finding)
            for side in SIDES
            for number, finding in enumerate([each for each in ranked if each.side == side][:count], 1)
        ]
        self.dossier.note(finding.evidence for _, finding in chosen)
        asked = [bare_fact(self._seat, prompts("small_argue", fact=plain(each.evidence.quote))) for _, each in chosen]
        facts = await self._debate.quorum(asked, need=(len(chosen) + 1) // 2, of="points")
        return [
            Draft(_claim(finding.side, number, fact), [finding.evidence.id])
            for (number, finding), fact in zip(chosen, facts, strict=True)
            if fact
        ]

    async def rule(self, claims: Sequence[Claim]) -> tuple[str, dict[str, str]]:
        return verdict_by_score(self._score), {"decided_by": "evidence_score"}


class TableSoloist:
    """For a small model and a question that a count of two sides cannot settle. The clerk's appraisal rules."""

    def __init__(self, question: Question, clerk: Clerk) -> None:
        self._question, self._clerk = question, clerk
        self._effects: list[table.Effect] = []
        self.dossier = Dossier()

    async def argue(self, count: int) -> list[Draft]:
        """Each option's case is the weightiest notes for it, and against a rival."""
        if self._clerk.library:
            self._effects = (await self._clerk.appraise(self._question)).effects
        left, drafts = table.heaviest_first(self._effects), []
        self.dossier.note(each for effect in left for each in effect.evidence)
        scores = table.scores(self._question, left)
        for side in sorted(self._question.ids, key=lambda each: -scores.get(each, -math.inf)):
            helping = {quoted(each.evidence): each for each in left if (each.option == side) == (each.weight > 0)}
            taken = list(helping)[:count]
            left = [each for each in left if quoted(each.evidence) not in taken]
            for number, text in enumerate(taken, 1):
                drafts.append(Draft(_claim(side, number, text), [each.id for each in helping[text].evidence]))
        return drafts

    async def rule(self, claims: Sequence[Claim]) -> tuple[str, dict[str, str]]:
        return table.verdict(self._question, self._effects), {"decided_by": "table"}


def _claim(side: str, number: int, text: str, argument: str = "") -> Claim:
    return Claim(id=f"{side[0].upper()}{number}", side=side, text=text, reasoning=argument, author="solo")
