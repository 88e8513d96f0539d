"""The sides' searching and reading: from queries to checked statements."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from rebut.case.claims import Claim
from rebut.case.findings import topic_of
from rebut.case.ledger import Bearing, Observed
from rebut.case.motion import parse_motion
from rebut.case.question import Question, yes_or_no
from rebut.case.score import Finding
from rebut.clerk.clerk import Clerk
from rebut.clerk.meaning.reader import Answers
from rebut.clerk.search.source_search import Dossier
from rebut.engine.debate import Debate
from rebut.errors import InputError
from rebut.formats.research.types import Frame
from rebut.options.research import ResearchOptions
from rebut.sources.corpus import Passage

A_PAGE = 3  # The most statements that are taken from one passage.


@dataclass
class Findings:
    pages: list[Passage] = field(default_factory=list)
    statements: list[Observed] = field(default_factory=list)
    failed: list[Claim] = field(default_factory=list)


class Scouts(ABC):
    """Deals out evenly what the sides' searches find. A subclass turns it into statements, by model or by code."""

    def __init__(self, debate: Debate, frame: Frame, options: ResearchOptions) -> None:
        self._debate, self._frame, self._pages = debate, frame, options.pages
        self._question, self._topic = debate.case.question, topic_of(debate.case)
        self._clerk = Clerk(debate)
        self._read = Dossier()  # Shared, so that a page counts once whoever finds it.

    async def gather(self, queries: Mapping[str, Sequence[str]], *, sweep: bool) -> Findings:
        library, sides = self._clerk.library, self._question.ids
        assert library is not None
        found = await self._sweep() if sweep else Findings()
        rankings = await self._debate.together(
            library.search(queries[side], (len(sides) + 1) * self._pages, grouped=False) for side in sides
        )
        shares: dict[str, list[Passage]] = {side: [] for side in sides}
        for row in zip_longest(*rankings):  # The sides pick in turns.
            for side, page in zip(sides, row, strict=True):
                if page and not page.replaced_by and len(shares[side]) < self._pages:
                    shares[side] += self._read.add([page])
        for share in await self._debate.together(self._take_in(side, pages) for side, pages in shares.items() if pages):
            found.pages += share.pages
            found.statements += share.statements
            found.failed += share.failed
        return found

    async def bearings(self, pages: Sequence[Passage], seat_name: str) -> dict[str, Bearing]:
        """Have the clerk find the sentences that bear on a side. Return them by id, the clearest first."""
        question = self._question
        if question.two_sided:
            motion = as_motion(question.text) if question.yes_or_no else question
            findings = _clearest_first(await self._clerk.sort(motion, pages, seat_name))
            return {finding.evidence.id: Bearing(side=finding.side) for finding in findings}

        sorted_for: list[tuple[str, Finding]] = []
        for option in question.ids:
            findings = await self._clerk.sort(question.as_proposal(option), self._about(option, pages), seat_name)
            sorted_for += [(option, finding) for finding in findings]
        helped: defaultdict[str, list[str]] = defaultdict(list)
        harmed: defaultdict[str, list[str]] = defaultdict(list)
        for option, finding in sorted_for:
            (helped if finding.side == "for" else harmed)[finding.evidence.id].append(option)
        bearings = {}
        for finding in _clearest_first([finding for _, finding in sorted_for]):
            name = finding.evidence.id
            if len(helped[name]) == 1:
                bearings[name] = Bearing(side=helped[name][0])
            elif len(harmed[name]) == 1:
                bearings[name] = Bearing(against=harmed[name][0])
        return bearings

    async def answer(self, gaps: Mapping[str, str], statements: Mapping[str, Observed]) -> Answers:
        """Find which statements answer which gaps. Both are by id."""
        texts = {name: statement.text for name, statement in statements.items()}
        return await self._clerk.answer(gaps, texts, self._frame.goal)

    def _about(self, option: str, pages: Sequence[Passage]) -> Sequence[Passage]:
        """Return what the clerk should read in these pages for one option."""
        return pages

    @abstractmethod
    async def _take_in(self, side: str, pages: list[Passage]) -> Findings: ...

    async def _sweep(self) -> Findings:
        """Return what a reading of all the documents finds, before any search."""
        return Findings()


def as_motion(question: str) -> Question:
    """Read a question's two sides from its wording. An open one is read as asking whether its subject is good."""
    try:
        return parse_motion(question)
    except InputError:
        subject = re.split(r"(?i)^.*\b(?:of|about|from) |^\w+ \w+ ", question.rstrip("?"))[-1] or question
        return yes_or_no(question, f"{subject} is good.", "choice")


def _clearest_first(findings: Sequence[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: -finding.strength)
