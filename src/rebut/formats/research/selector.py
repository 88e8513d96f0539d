"""Scouts with a small model. It would garble a claim, so the sources' own sentences serve."""

import re

from rebut.case.claims import Evidence, Side
from rebut.case.ledger import Observed
from rebut.clerk.meaning.statements import from_sentence
from rebut.formats.research.scouts import A_PAGE, Findings, Scouts
from rebut.readers.document import Document
from rebut.sources.corpus import Passage

_SHEETS = (".csv", ".tsv", ".xlsx", ".ods")
_HEADING = 300  # Characters.
_INSTRUMENT = re.compile(r"\b(?:agreement|contract|deed|lease|licen[cs]e|invoice)\b", re.IGNORECASE)
_EXECUTED = re.compile(r"\b(?:signed|executed) (?:for|by|on|as)\b", re.IGNORECASE)
_DRAFT = re.compile(r"\b(?:draft|unsigned|subject to contract)\b", re.IGNORECASE)


class SmallScouts(Scouts):
    async def _take_in(self, side: Side, pages: list[Passage]) -> Findings:
        helping: dict[str, Side | None] = {**await self.sides_of(pages, side)}
        if self._frame.open:  # What answers such a question need not help either side.
            quotes = {sentence.id: sentence.quote for page in pages for sentence in page.sentences}
            asked = {f"Q{n}": text for n, text in enumerate([self._frame.question, *self._frame.gaps])}
            answers = (await self._clerk.answer(asked, quotes, self._frame.goal, side)).answered
            helping = {name: helping.get(name) for names in answers.values() for name in names} | helping
        statements = []
        for page in pages:
            sentences = {sentence.id: sentence for sentence in page.sentences}
            chosen = [name for name in helping if name in sentences][:A_PAGE]
            statements += [
                from_sentence(sentences[name], side=helping[name], topic=self._frame.question) for name in chosen
            ]
        return Findings(pages, [self._as_record(statement) for statement in statements if statement])

    def _as_record(self, statement: Observed) -> Observed:
        assert self._clerk.library
        primary = _is_record(statement.evidence[0], self._clerk.library.documents[statement.source])
        return statement.model_copy(update={"kind": "record"}) if primary else statement


def _is_record(sentence: Evidence, document: Document) -> bool:
    """Say whether a sentence is a primary record: a row of a spreadsheet, or part of a contract that
    says it is signed.
    """
    if sentence.source.lower().endswith(_SHEETS):
        return any(row.start == sentence.start for table in document.tables for row in table.rows)
    is_an_instrument = _INSTRUMENT.search(document.text[:_HEADING]) and _EXECUTED.search(document.text)
    return bool(is_an_instrument) and not _DRAFT.search(document.text)
