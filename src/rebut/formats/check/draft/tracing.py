"""What code alone can find of a statement: its quotations, then its figures, then whether it repeats a source."""

from collections.abc import Sequence
from dataclasses import replace

from rebut.case.claims import Claim, Evidence
from rebut.clerk.checks.quotes import quotations
from rebut.clerk.checks.withdrawn import WithdrawnFigures
from rebut.clerk.numbers.compare import as_written
from rebut.clerk.numbers.match import FigureCheck, check_figures, is_minor
from rebut.clerk.numbers.sources import backing_of
from rebut.formats.check.draft import sums, wording
from rebut.formats.check.draft.figures import DISTINCTIVE, by_figures, lacks_a_figure, shares_an_amount, untraced
from rebut.formats.check.draft.findings import Finding, refuted
from rebut.formats.check.draft.nearness import (
    ON_TOPIC,
    SAME_SUBJECT,
    SAME_WORDS,
    Entry,
    Finder,
    Near,
    check_against,
    subject_of,
)
from rebut.formats.check.draft.statements import Statement
from rebut.sources.corpus import Corpus
from rebut.text import shorten

_LARGE = 1_000  # An amount from this size on is seldom in a source by chance.


class Tracer:
    def __init__(self, corpus: Corpus, withdrawn: WithdrawnFigures) -> None:
        self._finder, self._withdrawn = Finder(corpus), withdrawn

    def trace(self, statement: Statement) -> Finding:
        near = self._finder.near(statement)
        quoted: list[Evidence] = []
        for quotation in quotations(statement.text):
            if (found := wording.find_quotation(quotation, self._finder)) is None:
                return self._misquoted(statement, quotation)
            quoted += found
        finding = self._compared(statement, near, quoted)
        finding = self._with_other_sources(statement, finding)
        if finding.label == "supported" or finding.is_worth_reading:
            finding = self.unless_withdrawn(statement, finding)
        if finding.label == "refuted" and statement.may_be_view and not finding.is_certain:
            return Finding("unknown", finding.evidence, f"It may be a view or a proposal. {finding.reason}")
        return finding

    def unless_withdrawn(self, statement: Statement, finding: Finding) -> Finding:
        """Return the finding, or a worse one if its evidence is a replaced edition or repeats a figure of one."""
        claim = Claim(
            id="C1", side=None, text=statement.wording, evidence=finding.evidence, calculation=finding.calculation
        )
        successors = self._finder.corpus.successors
        if withdrawal := self._withdrawn.withdrawal(claim):
            reason, successor = withdrawal
            earlier = [old for old, new in successors.items() if new.name == successor]
            entries = [near.entry for near in self._finder.near(statement, earlier)]
            giving = [entry.evidence for entry in entries if shares_an_amount(statement, entry)]
            # The same sentence in the new edition is likelier to be found by the old one's words than by the draft's.
            like_it = replace(statement, text=giving[0].quote, asserted="", context="") if giving else statement
            current = [near for near in self._finder.near(like_it, [successor]) if _has_rival(statement, near.entry)]
            found = refuted("withdrawn", reason, [near.entry.evidence for near in current[:1]], is_certain=True)
            return replace(found, repeated=giving[:1] or finding.evidence)
        if finding.evidence and all(sentence.source in successors for sentence in finding.evidence):
            old = finding.evidence[0]
            reason = f"Only {old.path} says so, and {successors[old.source].path} has replaced it."
            return Finding("unknown", finding.evidence, reason)
        return finding

    def _with_other_sources(self, statement: Statement, finding: Finding) -> Finding:
        """Look beyond the statement's subject for an amount that was not found, or that would make a total right."""
        amounts = [figure for figure in statement.figures if figure.kind == "money" and figure.values[0] >= _LARGE]
        if len(amounts) != 1:
            return finding
        [figure], calculation = amounts, finding.calculation
        if finding.problem == "sum" and calculation and calculation.inputs[0].take == "sum":
            gap = abs(figure.values[0] - sums.Attempt(calculation, []).value)
            if entry := self._finder.giving(gap):
                other = f"{as_written(figure)} may also count an amount in {entry.evidence.path}."
                return Finding("unknown", finding.evidence, f"{finding.reason} {other}", calculation=calculation)
        is_distinctive = figure.significant_digits >= DISTINCTIVE
        if finding.problem == "figure" and is_distinctive and not finding.is_certain:
            entry = self._finder.giving(figure.values[0])
            is_elsewhere = entry and all(sentence.source != entry.evidence.source for sentence in finding.evidence)
            if entry and is_elsewhere and figure.written in self._check(statement, finding.evidence).missing:
                reason = f"{finding.reason} Yet {entry.evidence.path} gives {as_written(figure)}."
                return _perhaps_from(statement, entry, reason)
        is_missing = finding.label == "unknown" and finding.reason == untraced(amounts)
        if is_missing and (entry := self._finder.giving(figure.values[0])):
            reason = f"A source gives {as_written(figure)}, but code cannot tell that it is about the same thing."
            return _perhaps_from(statement, entry, reason)
        return finding

    def _check(self, statement: Statement, evidence: Sequence[Evidence]) -> FigureCheck:
        documents = self._finder.corpus.documents
        return check_figures(statement.wording, backing_of((documents[cited.source], cited) for cited in evidence))

    def _misquoted(self, statement: Statement, quotation: str) -> Finding:
        near = self._finder.near(replace(statement, text=quotation, asserted=""))
        alike = [found.entry.evidence for found in near[:1] if found.nearness >= SAME_SUBJECT]
        return refuted("quotation", f"No source has the words “{shorten(quotation, 200)}”.", alike, is_certain=True)

    def _compared(self, statement: Statement, near: Sequence[Near], quoted: list[Evidence]) -> Finding:
        for found in sorted(near, key=lambda found: bool(found.entry.replaced_by)):
            # A comparison of words does not see signs, separators and currencies.
            if wording.is_verbatim(statement, found.entry) and not check_against(statement, [found.entry]).faults:
                return Finding("supported", [found.entry.evidence], is_certain=True)
        if quoted and wording.only_quotes(statement, quoted, self._finder):
            check = self._check(statement, quoted)
            if not (check.faults or check.doubts):
                return Finding("supported", quoted)
        may_be_a_total = statement.has_amount and sums.TOTAL.search(statement.text)
        if not near or (near[0].nearness < ON_TOPIC and not may_be_a_total):
            return Finding("unknown", quoted, untraced(statement.figures) or "No source speaks of it.")
        if any(not is_minor(figure) for figure in statement.figures) or lacks_a_figure(statement, near[0].entry):
            with_figures = [found for found in near if found.entry.figures]
            return by_figures(statement, with_figures or near)
        for found in near:
            is_cell = statement.cell and not set(subject_of(statement)) - found.entry.own
            if wording.repeats(statement, found.entry) or (is_cell and _has_cell(statement, found)):
                return Finding("supported", [found.entry.evidence])
        reason = "No source says it in these words."
        nearest = next((found for found in near if not found.entry.replaced_by), near[0])
        return Finding("unknown", [nearest.entry.evidence], reason, is_worth_reading=not statement.cell)


def _perhaps_from(statement: Statement, entry: Entry, reason: str) -> Finding:
    """Leave a statement open. The encoders may read it against the entry only if code has no doubt of its figures."""
    check = check_against(statement, [entry])
    return Finding("unknown", [entry.evidence], reason, is_worth_reading=not (check.faults or check.doubts))


def _has_cell(statement: Statement, found: Near) -> bool:
    """Say whether a row has a draft's cell of text under the same heading."""
    heading_and_cell = statement.text.rpartition(", ")[2].casefold()
    return found.label_share >= SAME_WORDS and heading_and_cell in found.entry.evidence.quote.casefold()


def _has_rival(statement: Statement, entry: Entry) -> bool:
    amounts = [figure for figure in statement.figures if not figure.is_year]
    return any(given.figure.kind == figure.kind or given.column for given in entry.figures for figure in amounts)
