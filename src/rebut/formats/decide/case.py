"""The record of one debate's claims. Nothing enters it unchecked."""

from collections.abc import Awaitable, Iterable, Sequence
from typing import Any

from rebut.case.question import Question
from rebut.case.score import EvidenceScore
from rebut.clerk.clerk import Clerk, Draft
from rebut.clerk.figures import missing_figures
from rebut.clerk.quotes import flag_misquotations
from rebut.engine.debate import Debate
from rebut.engine.spec import Struck
from rebut.formats.decide.advocate import Advocate, Revision
from rebut.formats.decide.challenge import without
from rebut.formats.decide.types import Decision, Steelman
from rebut.record.blocks import SIDES, Block, Claim, Claims, Text
from rebut.text import overlap

_SAME_CLAIM = 0.8  # The share of words in common at which a claim only repeats an earlier one.


class Case:
    def __init__(self, debate: Debate, motion: Question, clerk: Clerk, advocates: Sequence[Advocate]) -> None:
        self._debate, self._motion, self._clerk, self._advocates = debate, motion, clerk, advocates
        self._claims: dict[str, Claim] = {}
        self.steelmen: list[Steelman] = []
        self.score: EvidenceScore | None = None
        debate.so_far(self.decision())

    @property
    def claims(self) -> list[Claim]:
        return list(self._claims.values())

    def decision(self, **fields: Any) -> Decision:
        sides = {side: self._motion.name(side) for side in SIDES}
        return Decision(sides=sides, claims=self.claims, steelmen=self.steelmen, evidence_score=self.score, **fields)

    def has_nothing_relevant(self) -> bool:
        """Neither the neutral survey nor either side found anything in the sources."""
        return bool(self.score and not self.score.findings and not any(claim.stands for claim in self.claims))

    def strike(self, struck: Struck) -> None:
        claims, self.score = without(self.claims, self.score, struck)
        self._claims = {claim.id: claim for claim in claims}

    def flag(self, prose: str) -> str:
        """Mark any quotation that is neither in the sources shown nor in what the user or a speaker wrote."""
        sources = [text for advocate in self._advocates for text in advocate.dossier.texts()]
        said = [text for claim in self.claims for text in (claim.text, claim.reasoning) if '"' not in text]
        said += [text for each in self.steelmen for text in each.model_dump().values() if '"' not in text]
        return flag_misquotations(prose, [*sources, *said, self._motion.text, self._debate.spec.context])

    async def survey(self, queries: Sequence[Sequence[str]]) -> int:
        """Score the sources. Returns the number of findings."""
        in_turns = [query for pair in zip(*queries, strict=False) for query in pair]
        self.score = await self._clerk.survey(self._motion, in_turns)
        return len(self.score.findings) if self.score else 0

    async def hear(self, speeches: Iterable[Awaitable[list[Draft]]]) -> int:
        """Take a speech from each side at once, and admit its claims. Returns the number that were new."""
        checked = await self._check(await self._debate.together(speeches))
        for advocate, claims in zip(self._advocates, checked, strict=True):
            self._claims |= {claim.id: claim for claim in claims}
            advocate.publish([Claims(claims=claims)] if claims else [Text(text="No new claim.")])
        self._debate.so_far(self.decision())
        return sum(map(len, checked))

    async def hear_revisions(self, speeches: Iterable[Awaitable[Revision]]) -> None:
        revisions = await self._debate.together(speeches)
        checked = await self._check([revision.drafts for revision in revisions])
        steelmen = [
            each.steelman.model_copy(update={k: self.flag(v) for k, v in each.steelman if k != "side"})
            for each in revisions
        ]
        for advocate, revision, claims, steelman in zip(self._advocates, revisions, checked, steelmen, strict=True):
            changed = [self._changed(claim_id, revision="defended") for claim_id in revision.defended]
            changed += [self._changed(claim_id, revision="withdrawn") for claim_id in revision.withdrawn]
            changed += [self._amended(claim) if claim.id in self._claims else claim for claim in claims]
            self._claims |= {claim.id: claim for claim in changed}
            self.steelmen.append(steelman)
            advocate.publish(_revision_blocks(changed, steelman))
        self._debate.so_far(self.decision())

    async def _check(self, speeches: Sequence[Sequence[Draft]]) -> list[list[Claim]]:
        checked = await self._debate.together(
            self._clerk.check(self._numbered(drafts), advocate.dossier, advocate.side)
            for advocate, drafts in zip(self._advocates, speeches, strict=True)
        )
        return [[each.model_copy(update={"reasoning": self.flag(each.reasoning)}) for each in side] for side in checked]

    def _numbered(self, drafts: Sequence[Draft]) -> list[Draft]:
        """One side's drafts with ids, less those that repeat what it has already claimed."""
        kept: list[Draft] = []
        own = [claim for claim in self.claims if drafts and claim.side == drafts[0].claim.side]
        for draft in drafts:
            claim = draft.claim
            if not claim.id:
                if any(_repeats(claim, earlier) for earlier in own):
                    continue
                claim = claim.model_copy(update={"id": f"{'F' if claim.side == 'for' else 'A'}{len(own) + 1}"})
                own.append(claim)
            kept.append(Draft(claim, draft.cites))
        return kept

    def _changed(self, claim_id: str, **fields: object) -> Claim:
        return self._claims[claim_id].model_copy(update=fields)

    def _amended(self, claim: Claim) -> Claim:
        original = self._claims[claim.id]
        return claim.model_copy(update={"revision": "amended", "original": original, "attacks": original.attacks})


def _repeats(claim: Claim, earlier: Claim) -> bool:
    """Turning an opening point on an opposing claim is new, once."""
    same_use = (claim.attacks is None) == (earlier.attacks is None) or claim.defends is not None
    return (
        same_use and overlap(claim.text, earlier.text) >= _SAME_CLAIM and not missing_figures(claim.text, earlier.text)
    )


def _revision_blocks(changed: list[Claim], steelman: Steelman) -> list[Block]:
    claims: list[Block] = [Claims(claims=changed)] if changed else []
    return [
        *claims,
        Text(label="Strongest opposing point", text=steelman.strongest_opposing_point),
        Text(label="Concedes", text=steelman.concession),
        Text(label="Would change its mind", text=steelman.would_change_mind),
    ]
