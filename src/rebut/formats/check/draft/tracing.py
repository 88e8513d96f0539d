"""What code alone can find of a statement: its quotations, then its figures, then whether it repeats a source.

The thresholds were chosen on the tuning drafts of benchmarks/drafts.py.
"""

from collections.abc import Sequence
from dataclasses import replace

from rebut.case.claims import Claim, Evidence
from rebut.clerk.checks.quotes import quotations
from rebut.clerk.checks.withdrawn import WithdrawnFigures
from rebut.clerk.numbers.compare import Comparison, Fit, as_written, compare, hedge_of
from rebut.clerk.numbers.match import check_figures, could_replace, is_minor
from rebut.clerk.numbers.parse import Figure, fold
from rebut.clerk.numbers.sources import SourceFigure, grounds_of, names_of
from rebut.formats.check.draft import sums, wording
from rebut.formats.check.draft.findings import Finding, refuted
from rebut.formats.check.draft.nearness import Entry, Finder, Near, stems, subject_of
from rebut.formats.check.draft.statements import Statement
from rebut.sources.corpus import Corpus
from rebut.text import listed, shorten

# Degrees of nearness.
_ON_TOPIC = 0.25  # Enough for a source that has the very figure.
_SAME_SUBJECT = 0.55  # Enough for a source that has another figure in its place.
_SAME_WORDS = 0.85
_MARGIN = 0.15  # By which a source with the figure may trail the nearest one, or twice this for a distinctive figure.
_LARGE = 1_000  # An amount from this size on is seldom in a source by chance.
_DISTINCTIVE = 3  # Significant digits.
_OTHER_COLUMN = 'but the claim speaks of "'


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
        claim = Claim(id="C1", side=None, text=statement.wording, evidence=finding.evidence)
        successors = self._finder.corpus.successors
        if withdrawal := self._withdrawn.withdrawal(claim.model_copy(update={"calculation": finding.calculation})):
            reason, successor = withdrawal
            earlier = [old for old, new in successors.items() if new.name == successor]
            entries = [near.entry for near in self._finder.near(statement, earlier)]
            giving = [entry.evidence for entry in entries if _has_amount(statement, entry)]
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
        if finding.problem == "sum" and calculation:
            gap = abs(figure.values[0] - sums.Attempt(calculation, []).value)
            if entry := self._finder.giving(gap):
                other = f"{as_written(figure)} may also count an amount in {entry.evidence.path}."
                return Finding("unknown", finding.evidence, f"{finding.reason} {other}", calculation=calculation)
        is_missing = finding.label == "unknown" and finding.reason == _untraced(amounts)
        if is_missing and (entry := self._finder.giving(figure.values[0])):
            reason = f"A source gives {as_written(figure)}, but code cannot tell that it is about the same thing."
            return Finding("unknown", [entry.evidence], reason, is_worth_reading=True)
        return finding

    def _misquoted(self, statement: Statement, quotation: str) -> Finding:
        near = self._finder.near(replace(statement, text=quotation, asserted=""))
        alike = [found.entry.evidence for found in near[:1] if found.nearness >= _SAME_SUBJECT]
        return refuted("quotation", f"No source has the words “{shorten(quotation, 200)}”.", alike, is_certain=True)

    def _compared(self, statement: Statement, near: Sequence[Near], quoted: list[Evidence]) -> Finding:
        for found in sorted(near, key=lambda found: bool(found.entry.replaced_by)):
            if wording.is_verbatim(statement, found.entry) and _has_same_figures(statement, found.entry):
                return Finding("supported", [found.entry.evidence], is_certain=True)
        if quoted and wording.only_quotes(statement, quoted, self._finder):
            documents = self._finder.corpus.documents
            check = check_figures(statement.wording, grounds_of((documents[part.source], part) for part in quoted))
            if not (check.faults or check.doubts):
                return Finding("supported", quoted)
        if not near or (
            near[0].nearness < _ON_TOPIC and not (statement.has_amount and sums.TOTAL.search(statement.text))
        ):
            return Finding("unknown", quoted, _untraced(statement.figures) or "No source speaks of it.")
        if any(not is_minor(figure) for figure in statement.figures) or _changed_count(statement, near[0]):
            with_figures = [found for found in near if found.entry.figures]
            return _by_figures(statement, with_figures or near)
        for found in near:
            is_cell = statement.cell and not set(subject_of(statement)) - found.entry.own
            if wording.repeats(statement, found.entry) or (is_cell and _has_cell(statement, found)):
                return Finding("supported", [found.entry.evidence])
        reason = "No source says it in these words."
        nearest = next((found for found in near if not found.entry.replaced_by), near[0])
        return Finding("unknown", [nearest.entry.evidence], reason, is_worth_reading=not statement.cell)


def _by_figures(statement: Statement, near: Sequence[Near]) -> Finding:
    """Find a source for each figure among the nearest entries, and say what follows for the statement."""
    floor = max(_ON_TOPIC, near[0].nearness - _MARGIN)
    in_order = sorted(near, key=lambda found: (found.nearness < floor, bool(found.entry.replaced_by)))
    whole = [
        _with_sources(statement, [found])
        for found in in_order
        if all(_gives(found, figure, statement, near) for figure in _to_trace(statement, found.entry))
        and any(_match(figure, statement, found.entry) for figure in statement.figures)
    ]
    if whole:
        return min(whole, key=lambda finding: (finding.label != "supported", not finding.is_worth_reading))

    best = near[0]
    if best.nearness >= _SAME_WORDS and best.entry.label is None and (changed := _displaced(statement, best)):
        return changed
    sources = {
        figure: next((found for found in in_order if _gives(found, figure, statement, near, apart=True)), None)
        for figure in _to_trace(statement, best.entry)
    }
    traced = {figure: found for figure, found in sources.items() if found}
    missing = [figure for figure in sources if figure not in traced]
    if traced and not missing and not all(figure.is_year for figure in traced):
        return _with_sources(statement, list(dict.fromkeys(traced.values())))
    amounts = [figure for figure in missing if not figure.is_year and figure.kind != "duration"]
    if len(amounts) == 1 and (redone := _redone(statement, amounts[0], traced, near)):
        return redone
    for found in near:
        is_close = found.nearness >= max(_SAME_SUBJECT, best.nearness - _MARGIN / 2) and not found.entry.replaced_by
        if is_close and (changed := _displaced(statement, found, among=missing or list(sources))):
            return changed
    return Finding("unknown", [best.entry.evidence], _untraced(missing) or "No one source gives its figures.")


def _with_sources(statement: Statement, sources: Sequence[Near]) -> Finding:
    """Judge a statement whose figures all have their digits in these entries."""
    evidence = [found.entry.evidence for found in sources]
    check = check_figures(statement.wording, grounds_of((one.entry.document, one.entry.evidence) for one in sources))
    if check.faults and not check.missing:
        return refuted("figure", for_a_writer(check.faults), evidence)
    misplaced = [doubt for doubt in check.doubts if _OTHER_COLUMN in doubt]
    if misplaced and all(found.nearness >= _SAME_WORDS for found in sources):
        return refuted("figure", for_a_writer(misplaced), evidence)
    if check.faults or check.doubts:
        return Finding("unknown", evidence, for_a_writer([*check.faults, *check.doubts]))
    if wording.only_reads_rows(statement, sources) or wording.repeats(statement, sources[0].entry):
        return Finding("supported", evidence)
    return Finding("unknown", evidence, "A source gives its figures, but in other words.", is_worth_reading=True)


def _redone(statement: Statement, figure: Figure, traced: dict[Figure, Near], near: Sequence[Near]) -> Finding | None:
    """Try the one figure that no source gives as the result of the statement's other figures, a row or a column."""
    inputs = [
        (found.entry.evidence, match.source)
        for other, found in traced.items()
        if not other.is_year and (match := _match(other, statement, found.entry)) and match.fit is not Fit.WRONG
    ]
    own = list(sums.from_figures(figure, inputs))
    years = {int(other.values[0]) for other in statement.figures if other.is_year}
    row = near[0].entry
    cells = [(row.evidence, given) for given in row.figures if given.column is not None]
    named = [(evidence, given) for evidence, given in cells if given.years & years]
    in_row = list(sums.from_figures(figure, named)) if near[0].nearness >= _SAME_SUBJECT else []
    rows = [found.entry for found in near if not found.entry.replaced_by] if figure.kind != "percent" else []
    totals = [
        attempt for entry in sums.in_named_tables(statement, rows) for attempt in sums.column_totals(statement, entry)
    ]

    for attempt in (*own, *sums.multiples(figure, statement, inputs), *in_row, *totals):
        if attempt.gives(figure, statement):
            used = {sentence.id for sentence in attempt.evidence}
            if wording.only_works_out(statement, [found for found in near if found.entry.evidence.id in used]):
                return attempt.confirms()
            reason = f"{attempt.calculation.label} gives its figure, but code cannot tell that it means this."
            return Finding("unknown", attempt.evidence, reason, calculation=attempt.calculation)
    if any(attempt.gives(figure, statement) for attempt in sums.from_figures(figure, cells)):
        return Finding("unknown", [row.evidence], f"{as_written(figure)} may be worked out from the nearest row.")
    if (hedge := hedge_of(figure, fold(statement.wording))) and hedge["bound"]:
        return None
    is_total = bool(sums.TOTAL.search(statement.text))
    meant = [attempt for attempt in own if attempt.is_near(figure) or figure.kind == "percent"] or own[: int(is_total)]
    if is_total and not statement.cell:
        meant = meant or [attempt for attempt in totals if attempt.is_near(figure)]
    if meant:
        return min(meant, key=lambda attempt: attempt.distance(figure)).refutes(figure)
    if in_row and near[0].nearness >= _SAME_SUBJECT + _MARGIN:
        return min(in_row, key=lambda attempt: attempt.distance(figure)).refutes(figure)
    return Finding("unknown", [row.evidence], _untraced([figure])) if in_row else None


def _displaced(statement: Statement, found: Near, among: Sequence[Figure] | None = None) -> Finding | None:
    """Find a figure of the statement in whose place an entry has another."""
    entry, text = found.entry, fold(statement.wording)
    is_repeated = found.nearness >= _SAME_WORDS and entry.label is None
    if entry.label is not None and found.label_share < _SAME_SUBJECT:
        return None
    if found.other_names:
        return None
    unused = [given for given in entry.figures if not any(_is_same(one, given, text) for one in statement.figures)]
    years = {int(figure.values[0]) for figure in statement.figures if figure.is_year}
    has_amount = _has_amount(statement, entry)
    for figure in statement.figures if among is None else among:
        hedge = hedge_of(figure, text)
        if _is_given(figure, statement, entry) or (not is_repeated and hedge and hedge["bound"]):
            continue
        if figure.is_year:
            rivals = [given for given in unused if given.figure.is_year]
            rivals = rivals if is_repeated or has_amount or found.nearness >= _SAME_SUBJECT + _MARGIN else []
        else:
            rivals = [given for given in unused if could_replace(figure, given) and _is_of_kind(figure, given)]
            rivals = [given for given in rivals if not (years and given.years) or given.years & years]
        if rivals:
            rival = min(rivals, key=lambda given: _distance(statement, figure, given, entry))
            reason = f"The draft says {as_written(figure)}, but the source gives {_in_words(rival)}."
            is_certain = is_repeated and len(entry.own) <= len(set(subject_of(statement))) + 2
            return refuted("figure", reason, [entry.evidence], is_certain=is_certain)
    return None


def _to_trace(statement: Statement, entry: Entry) -> list[Figure]:
    """List the figures that need a source. A small number in words needs one only if the entry counts otherwise."""
    return [
        figure
        for figure in statement.figures
        if not is_minor(figure) or any(_counts_the_same(figure, given) for given in entry.figures)
    ]


def _changed_count(statement: Statement, found: Near) -> bool:
    return any(not _is_given(figure, statement, found.entry) for figure in _to_trace(statement, found.entry))


def _counts_the_same(figure: Figure, given: SourceFigure) -> bool:
    return len(figure.noun) > 2 and figure.noun == given.figure.noun


def _gives(found: Near, figure: Figure, statement: Statement, near: Sequence[Near], *, apart: bool = False) -> bool:
    """Say whether an entry has a figure, and is near enough to be its source. `apart`: it need not have the others."""
    digits = len(figure.values[0].normalize().as_tuple().digits)
    is_distinctive = not figure.is_year and (digits >= _DISTINCTIVE or (apart and figure.kind == "money"))
    others = any(len(other.values[0].normalize().as_tuple().digits) >= _DISTINCTIVE for other in statement.figures)
    margin = 2 * _MARGIN if is_distinctive or (others and figure.is_year and statement.has_amount) else _MARGIN
    if apart and figure.is_year and found.entry.label is None and not _match(figure, statement, found.entry):
        return False
    has_several = sum(not other.is_year for other in statement.figures) > 1
    if not has_several and _is_wrong_row(found, near[0]):
        return False
    if apart and is_distinctive and has_several:
        return found.nearness > 0 and _is_given(figure, statement, found.entry)
    return found.nearness >= max(_ON_TOPIC, near[0].nearness - margin) and _is_given(figure, statement, found.entry)


def _is_wrong_row(found: Near, nearest: Near) -> bool:
    """Say whether the statement names another row of the same document, and not this one."""
    are_rows = found.entry.label and nearest.entry.label and found.entry.document is nearest.entry.document
    return bool(are_rows) and found.label_share < _ON_TOPIC and nearest.label_share >= _SAME_WORDS


def _is_given(figure: Figure, statement: Statement, entry: Entry) -> bool:
    if _match(figure, statement, entry):
        return True
    if figure.is_year:  # If the entry is a row, or has no year of its own, the check of its figures weighs the year.
        return entry.label is not None or not any(given.figure.is_year for given in entry.figures)
    text = fold(statement.wording)
    return figure.kind in ("plain", "duration") and any(
        _is_same(figure, given, text) for given in names_of(entry.document, entry.evidence) if entry.label is not None
    )


def _match(figure: Figure, statement: Statement, entry: Entry) -> Comparison | None:
    text = fold(statement.wording)
    found = [match for given in entry.figures if (match := compare(figure, given, text)) and not match.is_loose]
    return min(found, key=lambda match: match.fit, default=None)


def _is_same(figure: Figure, given: SourceFigure, text: str) -> bool:
    match = compare(figure, given, text)
    return bool(match and not match.is_loose)


def _is_of_kind(figure: Figure, given: SourceFigure) -> bool:
    return (figure.kind == "percent") == given.units.percent or (given.column is not None and figure.kind == "plain")


def _distance(statement: Statement, figure: Figure, given: SourceFigure, entry: Entry) -> tuple[int, float]:
    """Order the figures that a statement's may stand for: by their column's heading, or by their place in the text."""
    heading, said = set(stems(given.heading)), set(subject_of(statement))
    named = len(heading & said) - len(heading - said)
    if given.column is None:
        return -named, abs(given.figure.start / len(entry.evidence.quote) - figure.start / len(statement.wording))
    return -named, float(abs(abs(given.full) - abs(figure.values[0])))


def _has_same_figures(statement: Statement, entry: Entry) -> bool:
    """Say whether signs, separators and currencies agree too, which a comparison of words does not see."""
    return not check_figures(statement.wording, grounds_of([(entry.document, entry.evidence)])).faults


def _has_cell(statement: Statement, found: Near) -> bool:
    """Say whether a row has a draft's cell of text under the same heading."""
    return statement.text.rpartition(", ")[2].casefold() in found.entry.evidence.quote.casefold() and (
        found.label_share >= _SAME_WORDS
    )


def _has_amount(statement: Statement, entry: Entry) -> bool:
    return any(_match(figure, statement, entry) for figure in statement.figures if not figure.is_year)


def _has_rival(statement: Statement, entry: Entry) -> bool:
    amounts = [figure for figure in statement.figures if not figure.is_year]
    return any(given.figure.kind == figure.kind or given.column for given in entry.figures for figure in amounts)


def _in_words(given: SourceFigure) -> str:
    return as_written(given.figure) + (f" under “{shorten(given.heading, 60)}”" if given.heading else "")


def _untraced(figures: Sequence[Figure]) -> str:
    amounts = [as_written(figure) for figure in figures if not is_minor(figure)]
    return f"No source was found for {listed(amounts)}." if amounts else ""


def for_a_writer(reasons: Sequence[str]) -> str:
    """Reword the clerk's reasons, which speak of claims and citations, for the writer of a draft."""
    return " ".join(reasons).replace("he claim", "he draft").replace("cited text", "nearest source")
