"""The clerk checks claims against stored text, and surveys the sources for both sides alike."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby

from rebut.case.entries import News
from rebut.case.question import Question
from rebut.case.score import EvidenceScore, Finding, score_evidence
from rebut.case.table import Appraisal, Effect
from rebut.clerk import stance
from rebut.clerk.citations import source_path
from rebut.clerk.encoder_reader import EncoderReader
from rebut.clerk.figures import missing_figures
from rebut.clerk.inspection import Draft as Draft
from rebut.clerk.inspection import inspect
from rebut.clerk.library import Dossier, Library
from rebut.clerk.model_reader import ModelReader
from rebut.clerk.notes import quoted
from rebut.clerk.quotes import flag_misquotations
from rebut.clerk.reader import Answers, Reader, Reading
from rebut.engine.debate import Debate
from rebut.models.embedded.encoders import Pair
from rebut.record.blocks import Claim
from rebut.record.ledger import Relation
from rebut.sources.corpus import Passage
from rebut.text import digest, shorten

SURVEY_PASSAGES = 48
_READ_WHOLE = 20_000  # Tokens. A larger folder is appraised from a search.
_PASSAGES_FOR_A_STATEMENT = {"model": 8, "nli": 20}  # The encoders choose among the sentences themselves.


class Clerk:
    """`desk` names the line of work that a request belongs to. Each desk has a seat of its own."""

    def __init__(self, debate: Debate, role: str = "clerk") -> None:
        self._debate, self._role = debate, role
        self.library = Library(debate) if debate.sourced else None
        self._by_encoders = EncoderReader(debate, self.library) if self.library and debate.spec.clerk == "nli" else None
        # None if the run was set up without the embedded encoders.
        self.encoders = debate.spec.encoders if self._by_encoders or debate.spec.retrieval == "semantic" else None
        self.weighs_severity = bool(self._by_encoders)
        self._desks: dict[str, Reader] = {}
        self._appraisals: dict[str, Appraisal] = {}

    async def check(self, drafts: Sequence[Draft], shown: Dossier, desk: str) -> list[Claim]:
        """Code goes first: the citations, quotations and figures. Only what passes is read for its meaning."""
        claims = [inspect(draft, shown, self.library, self._debate) for draft in drafts]
        if self.library is None:
            return claims
        unread = [claim for claim in claims if not claim.note]
        checks = iter(await self._reader(desk).check(unread) if unread else [])
        for claim in unread:
            check = next(checks)
            seen = [claim.text, *self.library.surroundings(claim.evidence)]
            claim.status, claim.note = check.status, flag_misquotations(check.reason, seen)
        return claims

    async def sort(self, motion: Question, passages: Sequence[Passage], desk: str) -> list[Finding]:
        passages = [each for each in passages if not each.replaced_by]
        return await self._reader(desk).sort(motion, passages) if passages else []

    async def is_factual(self, question: Question) -> bool:
        """Whether a question that was framed by its wording alone is a matter of fact."""
        if not (self._by_encoders and question.kind == "fact"):
            return question.kind == "fact"
        work = partial(stance.is_factual, self._debate.spec.encoders, question)
        return await self._debate.step("clerk", "factual", question.statement, bool, work)

    async def appraise(self, question: Question) -> Appraisal:
        """What the sources mean for each option. It is the same for every seat, and owes nothing to the debate."""
        added = [source for news in self._debate.case.all(News) for source in news.sources]
        key = digest(question.model_dump(), added)
        async with self._debate.exclusively("appraisal"):
            if key not in self._appraisals:
                fact = question.kind == "fact"
                self._appraisals[key] = await (
                    self._appraise_fact(question) if fact else self._appraise(question, added)
                )
        return self._appraisals[key]

    async def _appraise_fact(self, question: Question) -> Appraisal:
        reading = await self.read(question.statement, "fact")
        effects = [
            Effect(option="for", criterion=None, weight=1 if bearing == "supports" else -1, evidence=list(sentences))
            for (_, bearing), sentences in groupby(reading.evidence, lambda each: (each.source, each.bearing))
        ]
        nearest = f" The nearest: {shorten(quoted(reading.nearest), 400)}" if reading.nearest else ""
        return Appraisal(effects=effects, unknown=[reading.reason + nearest] if reading.reason else [])

    async def _appraise(self, question: Question, added: Sequence[str]) -> Appraisal:
        library = self.library
        assert library is not None
        whole = sum(each.tokens for each in library.inventory()) <= _READ_WHOLE
        passages = library.everything() if whole else [passage for name in added for passage in library.open(name)]
        if not whole or self._debate.web:
            required = [each.text for each in question.requirements]
            passages += await library.search([*question.neutral_queries(), *required], SURVEY_PASSAGES)
        current = {each.number: each for each in passages if not each.replaced_by}
        return await self._reader("table").appraise(question, list(current.values())) if current else Appraisal()

    async def read(self, statement: str, desk: str, *, condition: bool = False) -> Reading:
        """Look a statement up. A `condition` describes a finding, and may be met by figures other than its own."""
        count = _PASSAGES_FOR_A_STATEMENT[self._debate.spec.clerk]
        if not self.library or not (passages := await self.library.look_up(statement, count)):
            return Reading(reason="No source mentions it.")
        reading = await self._reader(desk).read(statement, passages, condition=condition)
        supporting = [each for each in reading.evidence if each.bearing == "supports"]
        names = [name for each in supporting for name in (source_path(each), self.library.documents[each.source].title)]
        figures = missing_figures(statement, "\n\n".join([*self.library.surroundings(supporting), *names]))
        if figures and supporting and not condition:
            if refuting := [each for each in reading.evidence if each not in supporting]:
                return Reading(evidence=refuting)
            return Reading(reason=f"The nearest passage does not give {', '.join(figures)}.", nearest=list(supporting))
        reading.reason = flag_misquotations(reading.reason, [statement, *(each.text for each in passages)])
        return reading

    async def relate(self, pairs: Sequence[Pair], desk: str = "compare") -> list[Relation | None]:
        return await self._reader(desk).relate(pairs) if pairs else []

    async def answer(
        self, questions: Mapping[str, str], statements: Mapping[str, str], goal: str, desk: str = "gaps"
    ) -> Answers:
        """Both are by id. A new question is raised only if it matters to the goal."""
        return await self._reader(desk).answer(questions, statements, goal) if statements else Answers({}, [])

    async def survey(self, motion: Question, queries_of_both: Sequence[str]) -> EvidenceScore | None:
        """Weigh what a neutral search finds, whether or not anyone cited it. None if there are no sources.

        Keywords alone miss whatever is worded unlike the motion, so then both sides' searches are pooled too.
        """
        if self.library is None:
            return None
        if self._by_encoders and await self.is_factual(motion):
            evidence = (await self.read(motion.statement, "survey")).evidence
            findings = [Finding(side="for" if e.bearing == "supports" else "against", evidence=e) for e in evidence]
        else:
            queries = [*motion.neutral_queries(), *([] if self.library.semantic else queries_of_both)]
            findings = await self.sort(motion, await self.library.search(queries, SURVEY_PASSAGES), "survey")
        documents = self.library.documents
        return score_evidence(
            findings, {each.evidence.source: documents[each.evidence.source].text for each in findings}
        )

    def _reader(self, desk: str) -> Reader:
        assert self.library is not None
        if desk not in self._desks:
            self._desks[desk] = self._by_encoders or ModelReader(self._debate, self.library, desk, self._role)
        return self._desks[desk]
