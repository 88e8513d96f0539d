"""The two sides' searching and reading: from queries to checked statements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Literal

from pydantic import Field

from rebut.clerk.clerk import Clerk, Draft
from rebut.clerk.library import Dossier
from rebut.clerk.statements import from_sentence
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply
from rebut.formats.research.director import as_motion, prompts
from rebut.formats.research.types import Frame
from rebut.record.blocks import SIDES, Claim, Side
from rebut.record.ledger import EvidenceKind, Observed
from rebut.sources.corpus import Passage
from rebut.text import shorten

_A_PAGE = 3  # Statements.


class Extracted(Reply):
    cites: list[str] = Field(description="Ids of the sentences that state it, all from one source.")
    claim: str = Field(min_length=1)
    kind: EvidenceKind
    confidence: float = Field(ge=0, le=1)
    helps: Literal["for", "against", "neither"]


class Extraction(Reply):
    findings: list[Extracted]


@dataclass
class Haul:
    pages: list[Passage] = field(default_factory=list)
    statements: list[Observed] = field(default_factory=list)
    failed: list[Claim] = field(default_factory=list)


class Scouts:
    def __init__(self, debate: Debate, frame: Frame, pages: int) -> None:
        self._debate, self._frame, self._pages = debate, frame, pages
        self._clerk = Clerk(debate)
        self._read = Dossier()  # Shared, so that a page counts once whoever finds it.
        rules = prompts("extractor_rules", spec=debate.spec, frame=frame)
        self._seats = {side: debate.seat(f"extractor-{side}", rules, role="extractor") for side in SIDES}

    async def gather(self, queries: Mapping[Side, Sequence[str]]) -> Haul:
        library = self._clerk.library
        assert library is not None
        found = await self._debate.together(
            library.search(queries[side], 3 * self._pages, grouped=False) for side in SIDES
        )
        shares: dict[Side, list[Passage]] = {side: [] for side in SIDES}
        for row in zip_longest(*found):  # The sides pick in turns.
            for side, page in zip(SIDES, row, strict=True):
                shares[side] += self._read.add([page]) if page and len(shares[side]) < self._pages else []
        hauls = await self._debate.together(self._take_in(side, pages) for side, pages in shares.items())
        return Haul(
            *([each for haul in hauls for each in getattr(haul, name)] for name in ("pages", "statements", "failed"))
        )

    async def sides_of(self, pages: Sequence[Passage], desk: str) -> dict[str, Side]:
        """By sentence id, for the sentences that help a side."""
        findings = await self._clerk.sort(as_motion(self._frame.question), pages, desk)
        return {each.evidence.id: each.side for each in sorted(findings, key=lambda each: -each.strength)}

    async def _take_in(self, side: Side, pages: list[Passage]) -> Haul:
        if not pages:
            return Haul()
        return await (self._select if self._seats[side].small else self._extract)(side, pages)

    async def _select(self, side: Side, pages: list[Passage]) -> Haul:
        """A small model would garble a claim, so the source's own sentences serve."""
        helping = await self.sides_of(pages, side)
        statements = []
        for page in pages:
            sentences = {each.id: each for each in page.sentences}
            chosen = [name for name in helping if name in sentences][:_A_PAGE]
            statements += [
                from_sentence(sentences[name], side=helping[name], topic=self._frame.question) for name in chosen
            ]
        return Haul(pages, [each for each in statements if each])

    async def _extract(self, side: Side, pages: list[Passage]) -> Haul:
        prompt, most = prompts("extract", passages=pages, each=_A_PAGE), _A_PAGE * len(pages)
        findings = (await self._seats[side].ask(prompt, Extraction, tokens=120 * most, remember=False)).findings[:most]
        drafts = [
            Draft(Claim(id=f"C{n}", side=None if each.helps == "neither" else each.helps, text=each.claim), each.cites)
            for n, each in enumerate(findings, 1)
        ]
        claims = await self._clerk.check(drafts, self._read, side)
        statements = [
            Observed(
                text=shorten(claim.text, 2_000),
                source=claim.evidence[0].source,
                evidence=claim.evidence,
                side=claim.side,
                topic=self._frame.question,
                **finding.model_dump(include={"kind", "confidence"}),
            )
            for claim, finding in zip(claims, findings, strict=True)
            if claim.status == "supported"
        ]
        return Haul(pages, statements, [claim for claim in claims if claim.failed])
