"""The extractor words what the sources say as claims, for the clerk to check."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import Field, create_model

from rebut.case.claims import Claim
from rebut.case.ledger import Bearing, EvidenceKind, Observed
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.search.shared_prefix import SharedPrefix
from rebut.clerk.search.source_search import Dossier
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed, one_of
from rebut.formats.research.director import prompts
from rebut.formats.research.scouts import A_PAGE, Findings, Scouts
from rebut.formats.research.types import Frame
from rebut.options.research import ResearchOptions
from rebut.sources.corpus import Passage
from rebut.text import shorten
from rebut.tools.investigator import Investigator

SWEPT = 24  # The most statements from one reading of the whole folder.
TINY = 24  # Passages. The searches find all of a folder that has no more.
SHARE = 0.5  # Of the allowance of tool turns, in each round.
_NEITHER = "neither"


class Extracted(Reply):
    cites: list[str] = Field(description="Ids of the sentences that state it, all from one source.")
    claim: str = Field(min_length=1)
    kind: EvidenceKind
    confidence: float = Field(ge=0, le=1)
    helps: str


def _extraction(sides: Sequence[str]) -> Any:
    """Return the type of a reply. Among more than two options, harming one is not the same as helping another."""
    fields: dict[str, Any] = {"helps": (one_of([*sides, _NEITHER]), ...)}
    if len(sides) > 2:
        fields["harms"] = fields["helps"]
    finding: Any = create_model("Extracted", __base__=Extracted, **fields)
    return keyed("Extraction", ["findings"], list[finding])


def _bearing(finding: Extracted) -> Bearing:
    """Read a finding's bearing. One that is said both to help and to harm an option does neither."""
    helps, harms = finding.helps, getattr(finding, "harms", _NEITHER)
    if helps == harms:
        return Bearing()
    return Bearing(side=helps) if harms == _NEITHER else Bearing(against=harms)


class Extractors(Scouts):
    def __init__(self, debate: Debate, frame: Frame, options: ResearchOptions) -> None:
        super().__init__(debate, frame, options)
        self._rules = prompts("extractor_rules", spec=debate.spec, frame=frame)
        self._folder = SharedPrefix(debate, self._clerk.library, ["extractor"], options.reading)
        self._reply = _extraction(list(frame.sides))

    async def _take_in(self, side: str, pages: list[Passage]) -> Findings:
        """Extract a side's findings. In a folder too large to sweep, it may read on from its pages with the tools."""
        folder, most = self._folder, A_PAGE * len(pages)
        shared, share = (None, 0) if folder.whole else (folder.shared, SHARE)
        seat = self._debate.seat(f"extractor-{side}", self._rules, role="extractor", shared=shared)
        reader = Investigator(self._debate, folder, seat, None if shared else Dossier())
        reader.dossier.add(pages)
        prompt = prompts("extract", passages=pages, most=A_PAGE, sides=self._frame.sides)
        reply = await reader.ask(prompt, self._reply, tokens=120 * most, share=share, remember=False)
        return replace(await self._checked(reply.findings[:most], reader.dossier, side), pages=pages)

    async def _sweep(self) -> Findings:
        """Read a folder that fits whole, once, for what no search would find. Search finds all of a tiny one anyway."""
        corpus, folder = self._debate.corpus, self._folder
        if not corpus or corpus.size <= TINY or not folder.whole:
            return Findings()
        seat = self._debate.seat("extractor-all", self._rules, role="extractor", shared=folder.shared)
        dossier = folder.dossier()
        prompt = prompts("sweep", most=SWEPT, sides=self._frame.sides)
        reply = await seat.ask(prompt, self._reply, tokens=120 * SWEPT, remember=False)
        found = await self._checked(reply.findings[:SWEPT], dossier, "all")
        cited = {evidence.id for statement in found.statements for evidence in statement.evidence}
        used = [page for page in dossier.passages.values() if any(sentence.id in cited for sentence in page.sentences)]
        return replace(found, pages=self._read.add(used))

    async def _checked(self, findings: Sequence[Extracted], shown: Dossier, seat_name: str) -> Findings:
        drafts = [
            Draft(Claim(id=f"C{n}", side=_bearing(finding).side, text=finding.claim), finding.cites)
            for n, finding in enumerate(findings, 1)
        ]
        claims = await self._clerk.check(drafts, shown, seat_name)
        statements = [
            Observed(
                text=shorten(claim.text, 2_000),
                source=claim.evidence[0].source,
                evidence=claim.evidence,
                side=claim.side,
                against=_bearing(finding).against,
                topic=self._topic,
                **finding.model_dump(include={"kind", "confidence"}),
            )
            for claim, finding in zip(claims, findings, strict=True)
            if claim.status == "supported"
        ]
        return Findings([], statements, [claim for claim in claims if claim.failed])
