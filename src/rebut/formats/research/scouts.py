"""The two sides' searching and reading: from queries to checked statements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Literal

from pydantic import Field

from rebut.clerk.clerk import Clerk, Draft
from rebut.clerk.folder import Folder
from rebut.clerk.library import Dossier
from rebut.clerk.statements import from_sentence
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply
from rebut.engine.seat import Seat
from rebut.engine.templates import Prompt
from rebut.formats.research.director import as_motion, prompts
from rebut.formats.research.records import is_record
from rebut.formats.research.types import Frame, ResearchOptions
from rebut.record.blocks import SIDES, Claim, Side
from rebut.record.ledger import EvidenceKind, Observed
from rebut.sources.corpus import Passage
from rebut.text import shorten

_A_PAGE = 3  # Statements, as is the next.
SWEPT = 24
TINY = 24  # Passages.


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
    def __init__(self, debate: Debate, frame: Frame, options: ResearchOptions) -> None:
        self._debate, self._frame, self._pages, self._reading = debate, frame, options.pages, options.reading
        self._clerk = Clerk(debate)
        self._read = Dossier()  # Shared, so that a page counts once whoever finds it.
        self._rules = prompts("extractor_rules", spec=debate.spec, frame=frame)
        self._seats = {side: debate.seat(f"extractor-{side}", self._rules, role="extractor") for side in SIDES}
        self._small = debate.card("extractor").small

    async def gather(self, queries: Mapping[Side, Sequence[str]], *, sweep: bool) -> Haul:
        library = self._clerk.library
        assert library is not None
        swept = await self._sweep() if sweep else Haul()
        found = await self._debate.together(
            library.search(queries[side], 3 * self._pages, grouped=False) for side in SIDES
        )
        shares: dict[Side, list[Passage]] = {side: [] for side in SIDES}
        for row in zip_longest(*found):  # The sides pick in turns.
            for side, page in zip(SIDES, row, strict=True):
                if page and not page.replaced_by and len(shares[side]) < self._pages:
                    shares[side] += self._read.add([page])
        hauls = [swept, *await self._debate.together(self._take_in(side, pages) for side, pages in shares.items())]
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
        if self._small:
            return await self._select(side, pages)
        prompt = prompts("extract", passages=pages, each=_A_PAGE)
        haul = await self._extract(self._seats[side], prompt, _A_PAGE * len(pages), self._read, side)
        return replace(haul, pages=pages)

    async def _sweep(self) -> Haul:
        """One reading of a folder that fits whole, for what no search would find. A tiny one is all found anyway."""
        corpus = self._debate.corpus
        if self._small or not corpus or corpus.size <= TINY:
            return Haul()
        if not (folder := Folder(self._debate, self._clerk.library, ["extractor"], self._reading)).whole:
            return Haul()
        seat, dossier = (
            self._debate.seat("extractor-all", self._rules, role="extractor", shared=folder.shared),
            folder.dossier(),
        )
        haul = await self._extract(seat, prompts("sweep", most=SWEPT), SWEPT, dossier, "all")
        cited = {each.id for statement in haul.statements for each in statement.evidence}
        used = [page for page in dossier.passages.values() if any(each.id in cited for each in page.sentences)]
        return replace(haul, pages=self._read.add(used))

    async def _select(self, side: Side, pages: list[Passage]) -> Haul:
        """A small model would garble a claim, so the source's own sentences serve."""
        helping: dict[str, Side | None] = {**await self.sides_of(pages, side)}
        if self._frame.open:  # What answers such a question need not help either side.
            quotes = {each.id: each.quote for page in pages for each in page.sentences}
            asked = {f"Q{n}": text for n, text in enumerate([self._frame.question, *self._frame.gaps])}
            answers = (await self._clerk.answer(asked, quotes, self._frame.goal, side)).answered
            helping = {name: helping.get(name) for names in answers.values() for name in names} | helping
        statements = []
        for page in pages:
            sentences = {each.id: each for each in page.sentences}
            chosen = [name for name in helping if name in sentences][:_A_PAGE]
            statements += [
                from_sentence(sentences[name], side=helping[name], topic=self._frame.question) for name in chosen
            ]
        return Haul(pages, [self._as_record(each) for each in statements if each])

    def _as_record(self, statement: Observed) -> Observed:
        assert self._clerk.library
        primary = is_record(statement.evidence[0], self._clerk.library.documents[statement.source])
        return statement.model_copy(update={"kind": "record"}) if primary else statement

    async def _extract(self, seat: Seat, prompt: Prompt, most: int, shown: Dossier, desk: str) -> Haul:
        findings = (await seat.ask(prompt, Extraction, tokens=120 * most, remember=False)).findings[:most]
        drafts = [
            Draft(Claim(id=f"C{n}", side=None if each.helps == "neither" else each.helps, text=each.claim), each.cites)
            for n, each in enumerate(findings, 1)
        ]
        claims = await self._clerk.check(drafts, shown, desk)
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
        return Haul([], statements, [claim for claim in claims if claim.failed])
