"""The two sides' searching and reading: from queries to checked statements."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from rebut.case.claims import SIDES, Claim, Side
from rebut.case.ledger import Observed
from rebut.clerk.clerk import Clerk
from rebut.clerk.search.source_search import Dossier
from rebut.engine.debate import Debate
from rebut.formats.research.director import as_motion
from rebut.formats.research.types import Frame
from rebut.options.research import ResearchOptions
from rebut.sources.corpus import Passage

A_PAGE = 3  # Statements.


@dataclass
class Findings:
    pages: list[Passage] = field(default_factory=list)
    statements: list[Observed] = field(default_factory=list)
    failed: list[Claim] = field(default_factory=list)


class Scouts(ABC):
    def __init__(self, debate: Debate, frame: Frame, options: ResearchOptions) -> None:
        self._debate, self._frame, self._pages, self._reading = debate, frame, options.pages, options.reading
        self._clerk = Clerk(debate)
        self._read = Dossier()  # Shared, so that a page counts once whoever finds it.

    async def gather(self, queries: Mapping[Side, Sequence[str]], *, sweep: bool) -> Findings:
        library = self._clerk.library
        assert library is not None
        swept = await self._sweep() if sweep else Findings()
        found = await self._debate.together(
            library.search(queries[side], 3 * self._pages, grouped=False) for side in SIDES
        )
        shares: dict[Side, list[Passage]] = {side: [] for side in SIDES}
        for row in zip_longest(*found):  # The sides pick in turns.
            for side, page in zip(SIDES, row, strict=True):
                if page and not page.replaced_by and len(shares[side]) < self._pages:
                    shares[side] += self._read.add([page])
        read = await self._debate.together(self._take_in(side, pages) for side, pages in shares.items() if pages)
        parts = [swept, *read]
        return Findings(
            pages=[page for part in parts for page in part.pages],
            statements=[statement for part in parts for statement in part.statements],
            failed=[claim for part in parts for claim in part.failed],
        )

    async def sides_of(self, pages: Sequence[Passage], seat_name: str) -> dict[str, Side]:
        """Map the id of each sentence that helps a side to that side."""
        findings = await self._clerk.sort(as_motion(self._frame.question), pages, seat_name)
        return {
            finding.evidence.id: finding.side for finding in sorted(findings, key=lambda finding: -finding.strength)
        }

    @abstractmethod
    async def _take_in(self, side: Side, pages: list[Passage]) -> Findings: ...

    async def _sweep(self) -> Findings:
        """Read all of the documents before any search, where the scouts can."""
        return Findings()
