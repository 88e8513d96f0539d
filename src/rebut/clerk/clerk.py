"""The clerk checks claims against stored text, and reads the sources for all sides alike."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from rebut.case.claims import Claim, Evidence
from rebut.case.copies import copy_groups
from rebut.case.ledger import Relation
from rebut.case.question import Question
from rebut.case.score import Finding
from rebut.clerk.checks.citations import Citations
from rebut.clerk.checks.inspection import Draft, inspect
from rebut.clerk.checks.quotes import flag_misquotations
from rebut.clerk.checks.withdrawn import WithdrawnFigures
from rebut.clerk.meaning.absent_reader import AbsentReader
from rebut.clerk.meaning.encoder_reader import EncoderReader
from rebut.clerk.meaning.model_reader import ModelReader
from rebut.clerk.meaning.reader import Answers, Check, MeaningReader, Verification
from rebut.clerk.numbers.match import check_figures
from rebut.clerk.numbers.sources import backing_of
from rebut.clerk.numbers.tables import table_in_view
from rebut.clerk.search.source_search import Dossier, SourceSearch
from rebut.engine.debate import Debate
from rebut.models.embedded.encoders import Pair
from rebut.readers.document import Document
from rebut.sources.corpus import Passage

_PASSAGES_FOR_A_STATEMENT = {"model": 8, "nli": 20}  # The encoders choose among the sentences themselves.


class Clerk:
    """Checks and reads for the other seats. Each `seat_name` gets a seat of its own, so that they can work at once."""

    def __init__(self, debate: Debate, role: str = "clerk") -> None:
        self._debate, self._role = debate, role
        self.library = SourceSearch(debate) if debate.sourced else None
        self._by_encoders = EncoderReader(debate, self.library) if self.library and debate.spec.clerk == "nli" else None
        # None if the run was set up without the embedded encoders.
        self.encoders = debate.spec.encoders if self._by_encoders or debate.spec.retrieval == "semantic" else None
        self._readers: dict[str, MeaningReader] = {}

    @cached_property
    def withdrawn(self) -> WithdrawnFigures:
        return WithdrawnFigures(self._debate.corpus, self._debate.earlier_versions)

    async def check(self, drafts: Sequence[Draft], shown: Dossier, seat_name: str) -> list[Claim]:
        """Check drafts: first their citations, quotations and figures by code, then the meaning of those that pass."""
        citations = Citations.in_run(shown, self.library, self._debate)
        claims = [inspect(draft, citations) for draft in drafts]
        if self.library is None:
            return claims
        unread = [claim for claim in claims if not claim.note]
        for claim in unread:
            claim.caveat = self.withdrawn.caveat(claim)
        checks = await self._reader(seat_name).check(unread) if unread else []
        for claim, check in zip(unread, checks, strict=True):
            claim.status, claim.note = check.status, flag_misquotations(check.reason, self._seen_with(claim))
            if claim.doubts and check.status == "supported" and not self._reader(seat_name).settles_doubts:
                claim.status, claim.note = "unverified", _unsettled(claim.doubts)
            claim.doubts = []
        return list(map(self._debate.case.mark, claims))

    async def weigh(self, claim: Claim, seat_name: str) -> Check:
        """Read only the meaning of a claim whose evidence and figures code has settled."""
        return (await self._reader(seat_name).check([claim]))[0]

    async def sort(self, motion: Question, passages: Sequence[Passage], seat_name: str) -> list[Finding]:
        passages = [passage for passage in passages if not passage.replaced_by]
        return await self._reader(seat_name).sort(motion, passages) if passages else []

    async def read(self, statement: str, seat_name: str, *, condition: bool = False) -> Verification:
        """Look a statement up. A `condition` describes a finding, and may be met by figures other than its own."""
        count = _PASSAGES_FOR_A_STATEMENT[self._debate.spec.clerk]
        if not self.library or not (passages := await self.library.look_up(statement, count)):
            return Verification(reason="No source mentions it.")
        reading = await self._reader(seat_name).read(statement, passages, condition=condition)
        supporting = [quotation for quotation in reading.evidence if quotation.bearing == "supports"]
        if supporting and not condition and (reason := await self._why_not(statement, supporting, seat_name)):
            if refuting := [quotation for quotation in reading.evidence if quotation not in supporting]:
                return Verification(evidence=refuting)
            return Verification(reason=reason, nearest=list(supporting))
        reading.reason = flag_misquotations(reading.reason, [statement, *(passage.text for passage in passages)])
        return reading

    async def _why_not(self, statement: str, supporting: Sequence[Evidence], seat_name: str) -> str:
        """Say why these sentences do not bear out a statement's figures. Empty if they do."""
        assert self.library is not None
        backing = backing_of((self.library.documents[sentence.source], sentence) for sentence in supporting)
        backing.background += [given for given in backing.nearby if given.column is None]  # Nobody chose what to cite.
        figures, reader = check_figures(statement, backing), self._reader(seat_name)
        if figures.missing:
            return f"The nearest passage does not give {', '.join(figures.missing)}."
        if figures.faults or not figures.doubts:
            return " ".join(figures.faults)
        if not reader.settles_doubts:
            return _unsettled(figures.doubts)
        claim = Claim(id="C1", side=None, text=statement, evidence=list(supporting), doubts=figures.doubts)
        [check] = await reader.check([claim])
        if check.status == "supported":
            return ""
        return flag_misquotations(check.reason, self._seen_with(claim)) or figures.doubts[0]

    def _seen_with(self, claim: Claim) -> list[str]:
        """List the texts that the reader of a claim may quote."""
        assert self.library is not None
        documents = self.library.documents
        tables = [table for row in claim.evidence for table in table_in_view(documents[row.source], [row])]
        return [claim.text, *claim.doubts, *self.library.surroundings(claim.evidence), *tables]

    async def relate(self, pairs: Sequence[Pair], seat_name: str = "compare") -> list[Relation | None]:
        return await self._reader(seat_name).relate(pairs) if pairs else []

    async def answer(
        self, questions: Mapping[str, str], statements: Mapping[str, str], goal: str, seat_name: str = "gaps"
    ) -> Answers:
        """Find which statements answer which questions, both given by id, and raise new ones that serve the goal."""
        return await self._reader(seat_name).answer(questions, statements, goal) if statements else Answers({}, [])

    def copies_among(self, claims: Iterable[Claim]) -> list[list[str]]:
        """Group the sources of the standing claims that are copies of each other, and so count as one."""
        documents: Mapping[str, Document] = self.library.documents if self.library else {}
        cited = {evidence.source for claim in claims if claim.stands for evidence in claim.evidence}
        groups = copy_groups({source: documents[source].text for source in cited if source in documents})
        return [group for group in groups if len(group) > 1]

    def _reader(self, seat_name: str) -> MeaningReader:
        assert self.library is not None
        if not self._by_encoders and self._debate.spec.failed_as("clerk", self._role):
            return AbsentReader()
        if seat_name not in self._readers:
            self._readers[seat_name] = self._by_encoders or ModelReader(
                self._debate, self.library, seat_name, self._role
            )
        return self._readers[seat_name]


def _unsettled(doubts: Sequence[str]) -> str:
    return f"{' '.join(doubts)} Only a capable model or a person can settle that."
