"""Bringing claims up to date after their sources changed.

A stale claim stands again only if each sentence that it cites can be found in the new text, and the clerk passes it
anew. The input of a sum may be found with another figure, and then the sum is worked out again.
"""

import re
from collections.abc import Sequence
from decimal import Decimal

from rebut.case.arithmetic import NoValue
from rebut.case.calculations import Calculation, Input, Query
from rebut.case.claims import Claim, Evidence
from rebut.case.entries import Rechecked
from rebut.case.units import decimal
from rebut.clerk.checks.citations import Citations
from rebut.clerk.checks.inputs import Term, query_tables
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.checks.sums import Redone, work_out
from rebut.clerk.clerk import Clerk
from rebut.clerk.numbers.parse import find_figures
from rebut.clerk.search.source_search import Dossier
from rebut.engine.debate import Debate
from rebut.readers.document import Table
from rebut.record.blocks import Claims
from rebut.sources.corpus import Corpus
from rebut.sources.identity import Source
from rebut.sources.passages import passages
from rebut.text import words

_AT_ONCE = 12  # Claims in one request to the clerk.
_ROW_ID = re.compile(r"\bS\d+\.\d+\b", re.IGNORECASE)


async def recheck(debate: Debate, clerk: Clerk) -> None:
    case, corpus = debate.case, debate.corpus
    if corpus is None:
        return
    finder = _Finder(corpus, debate)
    citations = Citations.in_run(finder.dossier, clerk.library, debate)
    recorded = [case.recorded(claim.id) for claim in case.claims if claim.stale and not claim.struck]
    drafts = [draft for claim in recorded if claim.is_established and (draft := _redrafted(claim, finder, citations))]
    renewed = []
    for start in range(0, len(drafts), _AT_ONCE):
        checked = await clerk.check(drafts[start : start + _AT_ONCE], finder.dossier, "recheck")
        renewed += [claim for claim in checked if claim.is_established]
    case.enter(*(Rechecked(claim=claim) for claim in renewed))

    cautioned = [
        claim.model_copy(update={"caveat": caveat})
        for claim in case.claims
        if claim.is_established and (caveat := clerk.withdrawn.caveat(claim)) != claim.caveat
    ]
    case.enter(*(Rechecked(claim=claim) for claim in cautioned))
    if changed := [*renewed, *cautioned]:
        debate.turn("Clerk, on the sources that changed", None, [Claims(claims=changed)], by="clerk")


def _redrafted(claim: Claim, finder: "_Finder", citations: Citations) -> Draft | None:
    """Make the claim again from the current text. None if something that it rests on cannot be found."""
    fresh = claim.model_copy(update={"status": "unverified", "evidence": [], "original": None, "caveat": ""})
    calculation = claim.calculation
    inputs = {name for given in calculation.inputs for name in given.cites} if calculation else set()
    others = [finder.same_sentence(evidence) for evidence in claim.evidence if evidence.id not in inputs]
    cites = [evidence.id for evidence in others if evidence]
    if calculation is None:
        return Draft(fresh, cites) if all(others) else None

    cited, requirement = {evidence.id: evidence for evidence in claim.evidence}, calculation.requirement
    try:
        written = Redone(
            **calculation.model_dump(include={"label", "steps", "expression", "unit"}),
            inputs=[
                _term(given, [cited[name] for name in given.cites], finder, citations) for given in calculation.inputs
            ],
            must_be=requirement.comparison if requirement else None,
            limit=requirement.limit if requirement else None,
            earlier=calculation,
        )
        reworked = work_out(written, citations, [evidence for evidence in others if evidence]).calculation
    except NoValue:
        return None
    # The speaker's words may say what the old result meant, so code words the new one.
    if not all(others) or _values(reworked) != _values(calculation):
        fresh = fresh.model_copy(update={"text": f"{calculation.label or 'The result'}: {{result}}.", "reasoning": ""})
    return Draft(fresh, cites, written)


def _values(calculation: Calculation) -> list[object]:
    return [(given.value, given.query.rows if given.query else None) for given in calculation.inputs]


def _term(given: Input, cited: Sequence[Evidence], finder: "_Finder", citations: Citations) -> Term:
    """Find one input of a sum again, or raise `NoValue`."""
    term = Term(name=given.name, cite="user", value=given.value, unit=given.unit)
    if given.take != "value":
        how = given.model_dump(include={"take", "column", "where"})
        unit = given.query.units[0] if given.query else ""
        return Term(name=given.name, cite=finder.row_of_same_table(cited[0], given.column).id, unit=unit, **how)
    if given.query:
        cite = _queried_again(given, given.query, [finder.row_of_same_table(row, "") for row in cited], citations)
        return Term(name=given.name, cite=cite, column=given.column, unit=given.unit)
    same = [finder.same_sentence(evidence) for evidence in cited]
    if all(same):
        return term.model_copy(update={"cite": " ".join(evidence.id for evidence in same if evidence) or "user"})
    counterpart = finder.with_other_figures(cited[0]) if len(cited) == 1 else None
    value = _changed_value(given.value, cited[0].quote, counterpart.quote) if counterpart else None
    if counterpart is None or value is None:
        raise NoValue(f"{given.name} is no longer given.")
    return term.model_copy(update={"cite": counterpart.id, "value": value})


def _queried_again(given: Input, earlier: Query, tables: Sequence[Evidence], citations: Citations) -> str:
    """Run a query on the tables as they now are. Return the id of the rows that take the cited ones' place."""
    renamed = dict(zip(earlier.tables, (row.id for row in tables), strict=True))
    found = query_tables(_ROW_ID.sub(lambda name: renamed.get(name[0].upper(), name[0]), earlier.sql), citations)

    def key(row: Sequence[object]) -> list[object]:
        """Return what tells a row from the others: its text, and its first cell unless that is the figure."""
        is_first_a_key = found.columns[0] != given.column
        return [cell for index, cell in enumerate(row) if isinstance(cell, str) or (index == 0 and is_first_a_key)]

    if given.column:
        rows = [[row for row in found.rows if key(row) == key(old)] for old in earlier.rows]
        if any(len(matches) != 1 for matches in rows) or (len(rows) > 1 and len(rows) != len(found.rows)):
            raise NoValue("The query now gives other rows.")
        found.rows = [matches[0] for matches in rows]
    elif found.rows != earlier.rows:
        raise NoValue("The query now gives other rows.")
    name = citations.shown.next_result_id
    citations.shown.queries[name] = found
    return name


def _changed_value(value: float, old: str, new: str) -> float | None:
    """Return what has taken the place of a value in a sentence.

    If the value differs from the printed figure in scale or sign, as an outflow may, the new one differs alike.
    """
    found = set()
    for before, after in zip(find_figures(old), find_figures(new), strict=True):
        scale = decimal(value) / before.values[0] if before.values[0] else Decimal(value == 0)
        if scale and scale.normalize().as_tuple().digits == (1,):
            found.add((abs(scale) != 1, float(after.values[0] * scale)))
    exact = [changed for is_scaled, changed in found if not is_scaled] or [changed for _, changed in found]
    return exact[0] if len(exact) == 1 else None


class _Finder:
    """Looks for a quotation in the source that has taken its source's place. `dossier` has all that it finds."""

    def __init__(self, corpus: Corpus, debate: Debate) -> None:
        self._corpus, self._sources, self._debate = corpus, debate.case.sources, debate
        self._sentences: dict[str, list[Evidence]] = {}
        self.dossier = Dossier()

    def same_sentence(self, evidence: Evidence) -> Evidence | None:
        if not self._sources.why_stale(evidence):
            return self._noted(evidence)
        # A message's number changes with its mailbox, so every part of the file is searched.
        sentences = (sentence for source in self._successors(evidence) for sentence in self._sentences_of(source))
        matches = [sentence for sentence in sentences if sentence.quote == evidence.quote]
        return self._only([match for match in matches if match.source == evidence.source] or matches, evidence)

    def with_other_figures(self, evidence: Evidence) -> Evidence | None:
        """Find the sentence or row that differs from this one in nothing but its amounts.

        One that stood beside it before the change is its neighbour, and no correction of it.
        """
        wording = _without_amounts(evidence.quote)
        opening = evidence.quote[: min((figure.start for figure in find_figures(evidence.quote)), default=0)]
        alike = [
            sentence
            for sentence in self._candidates(evidence)
            if sentence.quote.startswith(opening) and _without_amounts(sentence.quote) == wording
        ]
        earlier = self._earlier_sentences(evidence) if alike else set()
        return self._only([sentence for sentence in alike if sentence.quote not in earlier], evidence)

    def _earlier_sentences(self, evidence: Evidence) -> set[str]:
        """Return the sentences of the text that was quoted, as it then was."""
        file = self._sources.file_of(evidence.source, evidence.version)
        documents = [source.document for source in self._corpus.parts_of(file)]
        for version in self._debate.earlier_versions:
            if version.name == file and version.digest.startswith(evidence.version):
                documents = version.documents
                break
        return {
            document.text[start:end] for document in documents for spans in passages(document) for start, end in spans
        }

    def row_of_same_table(self, evidence: Evidence, column: str) -> Evidence:
        """Find a row of the table in which the cited row stood: that row, or one of the only table that is like it."""
        if row := self.same_sentence(evidence) or self.with_other_figures(evidence):
            return row

        def is_alike(table: Table) -> bool:
            if column:
                return words(column) in map(words, table.columns)
            return 2 * sum(f"{name}: " in evidence.quote for name in table.columns if name) > len(table.columns)

        sources = self._counterparts(evidence)
        tables = [(source, table) for source in sources for table in source.document.tables if is_alike(table)]
        if len(tables) != 1:
            raise NoValue("Its table is gone.")
        [(source, table)] = tables
        first = next(sentence for sentence in self._sentences_of(source) if sentence.start >= table.rows[0].start)
        self.dossier.note([first])
        return first

    def _only(self, matches: Sequence[Evidence], evidence: Evidence) -> Evidence | None:
        """Take the one match. Among several, only words that are the same in the same place will do."""
        if len(matches) > 1:
            matches = [
                match for match in matches if (match.quote, match.location) == (evidence.quote, evidence.location)
            ]
        return self._noted(matches[0]) if len(matches) == 1 else None

    def _noted(self, evidence: Evidence | None) -> Evidence | None:
        if evidence:
            self.dossier.note([evidence])
        return evidence

    def _candidates(self, evidence: Evidence) -> list[Evidence]:
        return [sentence for source in self._counterparts(evidence) for sentence in self._sentences_of(source)]

    def _counterparts(self, evidence: Evidence) -> list[Source]:
        """Return the sources in which another figure would be a correction: the same document, or the same attachment.

        A mailbox's messages are known only by their numbers, so the next month's invoice could pass for the last.
        """
        successors = self._successors(evidence)
        if len(successors) > 1:
            part = evidence.source.removeprefix(self._sources.file_of(evidence.source, evidence.version))
            successors = [source for source in successors if source.name in (evidence.source, source.file + part)]
        return [source for source in successors if not source.file.lower().endswith(".mbox")]

    def _successors(self, evidence: Evidence) -> list[Source]:
        """Return all parts of the quoted file as it now is, or of the file that has replaced the quoted source."""
        corpus, name = self._corpus, evidence.source
        if name not in corpus.successors:
            return corpus.parts_of(self._sources.file_of(name, evidence.version))
        while name in corpus.successors:
            name = corpus.successors[name].name
        return corpus.parts_of(corpus.sources[name].file)

    def _sentences_of(self, source: Source) -> list[Evidence]:
        if source.name not in self._sentences:
            passages = self._corpus.passages_of([source.name])
            self._sentences[source.name] = [sentence for passage in passages for sentence in passage.sentences]
        return self._sentences[source.name]


def _without_amounts(text: str) -> list[str]:
    """Return the pieces of a text between its figures. A year or a label such as Q1 stays, since it names an amount."""
    pieces, position = [], 0
    for figure in find_figures(text):
        pieces += [text[position : figure.start], figure.kind if figure.is_quantity else figure.written]
        position = figure.end
    return [*pieces, text[position:]]
