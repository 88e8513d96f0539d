"""Finding the source of each of a statement's figures, or the figure that stands in its place."""

import re
from collections.abc import Sequence

from rebut.clerk.numbers.compare import Agreement, Fit, as_written, compare
from rebut.clerk.numbers.match import could_replace, is_minor
from rebut.clerk.numbers.parse import Figure
from rebut.clerk.numbers.sources import SourceFigure, names_of
from rebut.formats.check.draft import sums, wording
from rebut.formats.check.draft.findings import Finding, for_a_writer, refuted
from rebut.formats.check.draft.nearness import (
    MARGIN,
    ON_TOPIC,
    SAME_SUBJECT,
    SAME_WORDS,
    Entry,
    Near,
    check_against,
    stems,
    subject_of,
)
from rebut.formats.check.draft.statements import Statement, is_amount
from rebut.text import listed, shorten

DISTINCTIVE = 3  # Significant digits, from which a figure is seldom in a source by chance.
_OTHER_COLUMN = 'but the claim speaks of "'
_LEVEL = re.compile(r"\bto \W?\Z")
_SEVERAL = re.compile(r"\b(?:and|all|sum)\b")


def by_figures(statement: Statement, near: Sequence[Near]) -> Finding:
    """Find a source for each figure among the nearest entries, and say what follows for the statement."""
    best = near[0]
    floor = max(ON_TOPIC, best.nearness - MARGIN)
    in_order = sorted(near, key=lambda found: (found.nearness < floor, bool(found.entry.replaced_by)))
    if by_one := [_with_sources(statement, [found]) for found in in_order if _gives_all(found, statement, best)]:
        return min(by_one, key=lambda finding: (finding.label != "supported", not finding.is_worth_reading))
    is_same_sentence = best.nearness >= SAME_WORDS and not best.entry.is_row
    if is_same_sentence and (changed := _displaced(statement, best, statement.figures)):
        return changed

    wanted, traced = _to_trace(statement, best.entry), dict[Figure, Near]()
    for figure in wanted:
        if source := next((found for found in in_order if _gives(found, figure, statement, best, apart=True)), None):
            traced[figure] = source
    missing = [figure for figure in wanted if figure not in traced]
    if not missing and not all(figure.is_year for figure in traced):
        return _with_sources(statement, list(dict.fromkeys(traced.values())))

    amounts = [figure for figure in missing if not figure.is_year and figure.kind != "duration"]
    if len(amounts) == 1 and (redone := sums.redo(statement, amounts[0], _inputs(statement, traced), near)):
        return redone
    for found in near:
        is_close = found.nearness >= max(SAME_SUBJECT, best.nearness - MARGIN / 2) and not found.entry.replaced_by
        if is_close and (changed := _displaced(statement, found, missing or wanted)):
            return changed
    return Finding("unknown", [best.entry.evidence], untraced(missing) or "No one source gives its figures.")


def lacks_a_figure(statement: Statement, entry: Entry) -> bool:
    return any(not _is_given(figure, statement, entry) for figure in _to_trace(statement, entry))


def shares_an_amount(statement: Statement, entry: Entry) -> bool:
    return any(_match(figure, statement, entry.figures) for figure in statement.figures if not figure.is_year)


def untraced(figures: Sequence[Figure]) -> str:
    amounts = [as_written(figure) for figure in figures if not is_minor(figure)]
    return f"No source was found for {listed(amounts)}." if amounts else ""


def _inputs(statement: Statement, traced: dict[Figure, Near]) -> list[sums.Operand]:
    """List the sources of a statement's traced amounts, from which its other amount may have been worked out."""
    inputs = []
    for figure, found in traced.items():
        match = _match(figure, statement, found.entry.figures)
        if is_amount(figure) and match and match.fit is not Fit.WRONG:
            inputs.append(sums.Operand(found.entry.evidence, match.source))
    return inputs


def _with_sources(statement: Statement, sources: Sequence[Near]) -> Finding:
    """Judge a statement whose figures all have their digits in these entries."""
    evidence = [found.entry.evidence for found in sources]
    check = check_against(statement, (found.entry for found in sources))
    if check.faults and not check.missing:
        return refuted("figure", for_a_writer(check.faults), evidence)
    misplaced = [doubt for doubt in check.doubts if _OTHER_COLUMN in doubt]
    if misplaced and all(found.nearness >= SAME_WORDS for found in sources):
        return refuted("figure", for_a_writer(misplaced), evidence)
    if check.faults or check.doubts:
        return Finding("unknown", evidence, for_a_writer([*check.faults, *check.doubts]))
    if wording.only_reads_rows(statement, sources) or wording.repeats(statement, sources[0].entry):
        return Finding("supported", evidence)
    return Finding("unknown", evidence, "A source gives its figures, but in other words.", is_worth_reading=True)


def _displaced(statement: Statement, found: Near, figures: Sequence[Figure]) -> Finding | None:
    """Refute a statement if an entry has another figure in the place of one of these."""
    entry, size = found.entry, len(set(subject_of(statement)))
    is_repeated = found.nearness >= SAME_WORDS and not entry.is_row and 2 * size >= len(entry.own)
    if found.other_names or (entry.is_row and found.label_share < SAME_SUBJECT):
        return None
    if not is_repeated and _is_worked_out(statement, entry):  # A result is not wrong for being unlike its inputs.
        return None
    for figure in figures:
        if _is_given(figure, statement, entry) or (statement.is_bound(figure) and not is_repeated):
            continue
        if rivals := _rivals(figure, statement, found, is_repeated=is_repeated):
            rival = min(rivals, key=lambda given: _distance(statement, figure, given, entry))
            place = f" under “{shorten(rival.heading, 60)}”" if rival.heading else ""
            reason = f"The draft says {as_written(figure)}, but the source gives {as_written(rival.figure)}{place}."
            return refuted("figure", reason, [entry.evidence], is_certain=is_repeated and len(entry.own) <= size + 2)
    return None


def _rivals(figure: Figure, statement: Statement, found: Near, *, is_repeated: bool) -> list[SourceFigure]:
    """List an entry's figures that the statement leaves out, and that this one of its own may have taken the place of.

    `is_repeated` says that the statement is the entry's sentence, but for its figures.
    """
    entry, years = found.entry, statement.years
    unused = [given for given in entry.figures if not any(_match(own, statement, [given]) for own in statement.figures)]
    if figure.is_year:
        is_same_fact = is_repeated or shares_an_amount(statement, entry) or found.nearness >= SAME_SUBJECT + MARGIN
        return [given for given in unused if given.figure.is_year and is_same_fact]
    rivals = []
    for given in unused:
        is_alike = could_replace(figure, given) and _is_of_kind(figure, given)
        is_of_other_years = years and given.years and given.years.isdisjoint(years)
        if is_alike and (is_repeated or _may_stand_for(figure, given)) and not is_of_other_years:
            rivals.append(given)
    return rivals


def _to_trace(statement: Statement, entry: Entry) -> list[Figure]:
    """List the figures that need a source. A small number in words needs one only if the entry counts that thing."""
    counted = {given.figure.noun for given in entry.figures if len(given.figure.noun) > 2}
    return [figure for figure in statement.figures if not is_minor(figure) or figure.noun in counted]


def _gives_all(found: Near, statement: Statement, nearest: Near) -> bool:
    has_one = any(_match(figure, statement, found.entry.figures) for figure in statement.figures)
    return has_one and all(_gives(found, figure, statement, nearest) for figure in _to_trace(statement, found.entry))


def _gives(found: Near, figure: Figure, statement: Statement, nearest: Near, *, apart: bool = False) -> bool:
    """Say whether an entry has a figure, and is near enough to be its source. `apart`: it need not have the others."""
    entry, has_several = found.entry, sum(not other.is_year for other in statement.figures) > 1
    if not _is_given(figure, statement, entry) or (not has_several and _is_wrong_row(found, nearest)):
        return False
    if figure.is_year:
        if apart and not entry.is_row and not _match(figure, statement, entry.figures):
            return False
        is_distinctive = statement.has_amount and any(
            other.significant_digits >= DISTINCTIVE for other in statement.figures
        )
    else:
        is_distinctive = figure.significant_digits >= DISTINCTIVE or (apart and figure.kind == "money")
        if is_distinctive and apart and has_several:
            return found.nearness > 0
    return found.nearness >= max(ON_TOPIC, nearest.nearness - (2 * MARGIN if is_distinctive else MARGIN))


def _is_wrong_row(found: Near, nearest: Near) -> bool:
    """Say whether the statement names another row of the same document, and not this one."""
    are_rows = found.entry.label and nearest.entry.label and found.entry.document is nearest.entry.document
    return bool(are_rows) and found.label_share < ON_TOPIC and nearest.label_share >= SAME_WORDS


def _is_given(figure: Figure, statement: Statement, entry: Entry) -> bool:
    if _match(figure, statement, entry.figures):
        return True
    if figure.is_year:  # If the entry is a row, or has no year of its own, the check of its figures weighs the year.
        return entry.is_row or not any(given.figure.is_year for given in entry.figures)
    may_be_in_a_heading = entry.is_row and figure.kind in ("plain", "duration")
    return may_be_in_a_heading and bool(_match(figure, statement, names_of(entry.document, entry.evidence)))


def _match(figure: Figure, statement: Statement, known: Sequence[SourceFigure]) -> Agreement | None:
    """Find the known figure that agrees best with a statement's, in its digits at least."""
    found = [match for given in known if (match := compare(figure, given, statement.folded)) and not match.is_loose]
    return min(found, key=lambda match: match.fit, default=None)


def _is_worked_out(statement: Statement, entry: Entry) -> bool:
    """Say whether a statement's one amount may be the result of a sum. One after "to" is a level, and no change."""
    amounts = [figure for figure in statement.figures if not (figure.is_year or _is_given(figure, statement, entry))]
    if statement.cell or len(amounts) != 1 or _LEVEL.search(statement.wording, 0, amounts[0].start):
        return False
    operation = sums.operation_of(statement, entry)
    if shares_an_amount(statement, entry):
        return amounts[0].kind == "percent" and bool(operation)
    if len(statement.years) > 1:
        return True
    return bool(_SEVERAL.search(statement.wording)) if operation == "sum" else bool(operation)


def _may_stand_for(figure: Figure, given: SourceFigure) -> bool:
    """Say whether a source's figure is a cell or measures the same, and so is no date or mark of a footnote."""
    if given.column is not None:
        return figure.kind != "duration"
    is_same_kind = figure.kind == given.figure.kind
    return is_same_kind and (figure.kind != "plain" or (bool(figure.noun) and figure.noun == given.figure.noun))


def _is_of_kind(figure: Figure, given: SourceFigure) -> bool:
    return (figure.kind == "percent") == given.units.percent or (given.column is not None and figure.kind == "plain")


def _distance(statement: Statement, figure: Figure, given: SourceFigure, entry: Entry) -> tuple[int, float]:
    """Order the figures that a statement's may stand for: by their column's heading, or by their place in the text."""
    heading, said = set(stems(given.heading)), set(subject_of(statement))
    named = len(heading & said) - len(heading - said)
    if given.column is None:
        return -named, abs(given.figure.start / len(entry.evidence.quote) - figure.start / len(statement.wording))
    return -named, float(abs(abs(given.full) - abs(figure.values[0])))
