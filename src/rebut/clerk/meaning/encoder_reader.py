"""The clerk's reading, by the embedded encoders. Each piece of it is a step of the run, so that it replays."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from rebut.case.calculations import equation, verdict
from rebut.case.claims import Claim
from rebut.case.ledger import Relation
from rebut.case.question import Question
from rebut.case.score import Finding
from rebut.clerk.checks.citations import asides, user_words
from rebut.clerk.meaning import bearing, relations, stance
from rebut.clerk.meaning.notes import plain, quoted
from rebut.clerk.meaning.reader import Answers, Check, Verification
from rebut.clerk.numbers.match import respelt
from rebut.clerk.numbers.sources import figures_at
from rebut.clerk.numbers.tables import row_in_words
from rebut.clerk.search.source_search import SourceSearch
from rebut.engine.debate import Debate
from rebut.models.embedded.encoders import ENTAILED, OnProgress, Pair, Scores
from rebut.sources.corpus import Passage

_CONTRADICTED = 0.95  # A probability.
_ANSWERS = 5.0  # The reranker's logit. It was trained on whether a passage answers a question.
_NUMBERED_NAME = re.compile(r"\b[A-Z]\w* \d+(?:\.\d+)*")  # Such as Python 3.14.
_MOST_ANSWERS = 3
_MOST_SENTENCES = 96
_WORD_FOR_WORD = Check(status="supported", reason="It repeats the cited text.")


class EncoderReader:
    settles_doubts = False  # An entailment model cannot weigh a sign, a scale or a table's headings.

    def __init__(self, debate: Debate, library: SourceSearch) -> None:
        self._debate, self._library = debate, library
        self._encoders = debate.spec.encoders

    async def check(self, claims: Sequence[Claim]) -> list[Check]:
        pairs = [(self._premise(claim), self._hypothesis(claim)) for claim in claims]

        async def work() -> list[Check]:
            reworded = [pair for pair, claim in zip(pairs, claims, strict=True) if claim.text != quoted(claim.evidence)]
            read = dict(zip(reworded, await self._encoders.weigh(reworded), strict=True))
            return [_check_from(read[pair]) if pair in read else _WORD_FOR_WORD for pair in pairs]

        return await self._debate.step("clerk", "check", pairs, list[Check], work)

    def _premise(self, claim: Claim) -> str:
        """Write the premise that a claim is tested against.

        Of the user's words it has only names, since an entailment model would take a motion for a fact.
        """
        documents = self._debate.corpus.documents if self._debate.corpus else {}
        worked = [f"{equation(claim.calculation)}.", verdict(claim.calculation)] if claim.calculation else []
        asked = " ".join(user_words(self._debate))
        cited = [plain(row_in_words(self._library.documents[evidence.source], evidence)) for evidence in claim.evidence]
        names = [name for name in _NUMBERED_NAME.findall(claim.text) if name in asked and name not in " ".join(cited)]
        return " ".join([*asides(claim, documents), *(f"This is about {name}." for name in names), *cited, *worked])

    def _hypothesis(self, claim: Claim) -> str:
        documents = self._library.documents
        cited = [given for evidence in claim.evidence for given in figures_at(documents[evidence.source], evidence)]
        return claim.text if claim.calculation else respelt(claim.text, cited)

    async def sort(self, motion: Question, passages: Sequence[Passage]) -> list[Finding]:
        async def work() -> list[Finding]:
            relevant = (await stance.relevant(self._encoders, motion, passages))[:_MOST_SENTENCES]
            texts = [sentence.quote for sentence, _ in relevant]
            async with self._debate.exclusively("stance"):  # Seats meet the same sentences, which are read once.
                leanings = await stance.leanings(self._encoders, motion, texts, self._doing("Sorting sentences"))
            return [
                Finding(
                    side="for" if lean > 0 else "against", evidence=sentence, strength=round(abs(lean) * nearness, 3)
                )
                for (sentence, nearness), lean in zip(relevant, leanings, strict=True)
                if lean
            ]

        inputs = [motion.statement, [sentence.id for passage in passages for sentence in passage.sentences]]
        return await self._debate.step("clerk", "sort", inputs, list[Finding], work)

    async def read(self, statement: str, passages: Sequence[Passage], *, condition: bool) -> Verification:
        work = partial(bearing.read, self._encoders, statement, passages, condition=condition)
        return await self._debate.step(
            "clerk", "reading", [statement, [passage.number for passage in passages]], Verification, work
        )

    async def relate(self, pairs: Sequence[Pair]) -> list[Relation | None]:
        work = partial(relations.by_entailment, self._encoders, pairs)
        return await self._debate.step("clerk", "relations", pairs, list[Relation | None], work)

    async def answer(self, questions: Mapping[str, str], statements: Mapping[str, str], goal: str) -> Answers:
        async def work() -> dict[str, list[str]]:
            answered, names = {}, list(statements)
            for name, question in questions.items():
                scores = await self._encoders.rerank([(question, text) for text in statements.values()])
                best = np.argsort(-scores, kind="stable")[:_MOST_ANSWERS]
                if by := [names[index] for index in best if scores[index] >= _ANSWERS]:
                    answered[name] = sorted(by)
            return answered

        return Answers(
            await self._debate.step("clerk", "gaps", [questions, list(statements)], dict[str, list[str]], work), []
        )

    def _doing(self, what: str) -> OnProgress:
        return lambda done, total: self._debate.progress(f"{what}: {done} of {total}")


def _check_from(probabilities: Scores) -> Check:
    entailed, _, contradicted = probabilities
    if entailed >= ENTAILED:
        return Check(status="supported", reason="The cited text entails the claim.")
    if contradicted >= _CONTRADICTED:
        return Check(status="contradicted", reason="The cited text conflicts with the claim.")
    return Check(status="unsupported", reason="The cited text does not say this.")
