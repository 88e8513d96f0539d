"""Finding the source of each of a statement's figures, or the figure that stands in its place.

The thresholds were chosen on the tuning drafts of benchmarks/drafts.py.
"""

import re
from collections.abc import Sequence

from rebut.clerk.numbers.compare import Agreement, Fit, as_written, compare, hedge_of
from rebut.clerk.numbers.match import check_figures, could_replace, is_minor
from rebut.clerk.numbers.parse import Figure, fold
from rebut.clerk.numbers.sources import SourceFigure, backing_of, names_of
from rebut.formats.check.draft import sums, wording
from rebut.formats.check.draft.findings import Finding, refuted
from rebut.formats.check.draft.nearness import Entry, Near, stems, subject_of
from rebut.formats.check.draft.statements import Statement, is_amount
from rebut.text import listed, shorten

# Degrees of nearness.
ON_TOPIC = 0.25  # Enough for a source that has the very figure.
SAME_SUBJECT = 0.55  # Enough for a source that has another figure in its place.
SAME_WORDS = 0.85
_MARGIN = 0.15  # By which a source with the figure may trail the nearest one, or twice this for a distinctive figure.
DISTINCTIVE = 3  # Significant digits.
_OTHER_COLUMN = 'but the claim speaks of "'
_LEVEL = re.compile(r"\bto \W?\Z")
_SEVERAL = re.compile(r"\b(?:and|all|sum)\b")


def by_figures(statement: Statement, near: Sequence[Near]) -> Finding:
    """Find a source for each figure among the nearest entries, and say what follows for the statement."""
    floor = max(ON_TOPIC, near[0].nearness - _MARGIN)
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
    if best.nearness >= SAME_WORDS and best.entry.label is None and (changed := _displaced(statement, best)):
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
    inputs = [
        (found.entry.evidence, match.source)
        for other, found in traced.items()
        if is_amount(other) and (match := _match(other, statement, found.entry)) and match.fit is not Fit.WRONG
    ]
    if len(amounts) == 1 and (redone := sums.redo(statement, amounts[0], inputs, near)):
        return redone
    for found in near:
        is_close = found.nearness >= max(SAME_SUBJECT, best.nearness - _MARGIN / 2) and not found.entry.replaced_by
        if is_close and (changed := _displaced(statement, found, among=missing or list(sources))):
            return changed
    return Finding("unknown", [best.entry.evidence], untraced(missing) or "No one source gives its figures.")


def _with_sources(statement: Statement, sources: Sequence[Near]) -> Finding:
    """Judge a statement whose figures all have their digits in these entries."""
    evidence = [found.entry.evidence for found in sources]
    check = check_figures(statement.wording, backing_of((one.entry.document, one.entry.evidence) for one in sources))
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


def _displaced(statement: Statement, found: Near, among: Sequence[Figure] | None = None) -> Finding | None:
    """Find a figure of the statement in whose place an entry has another."""
    entry, text = found.entry, fold(statement.wording)
    size = len(set(subject_of(statement)))
    is_repeated = found.nearness >= SAME_WORDS and entry.label is None and 2 * size >= len(entry.own)
    if entry.label is not None and found.label_share < SAME_SUBJECT:
        return None
    # A figure that is worked out is not wrong for being unlike its inputs.
    if found.other_names or (not is_repeated and _is_worked_out(statement, entry)):
        return None
    unused = [given for given in entry.figures if not any(_is_same(one, given, text) for one in statement.figures)]
    years = {int(figure.values[0]) for figure in statement.figures if figure.is_year}
    is_same_fact = has_amount(statement, entry)
    for figure in statement.figures if among is None else among:
        hedge = hedge_of(figure, text)
        if _is_given(figure, statement, entry) or (not is_repeated and hedge and hedge["bound"]):
            continue
        if figure.is_year:
            rivals = [given for given in unused if given.figure.is_year]
            rivals = rivals if is_repeated or is_same_fact or found.nearness >= SAME_SUBJECT + _MARGIN else []
        else:
            rivals = [given for given in unused if could_replace(figure, given) and _is_of_kind(figure, given)]
            rivals = [given for given in rivals if is_repeated or _may_stand_for(figure, given)]
            rivals = [given for given in rivals if not (years and given.years) or given.years & years]
        if rivals:
            rival = min(rivals, key=lambda given: _distance(statement, figure, given, entry))
            reason = f"The draft says {as_written(figure)}, but the source gives {_in_words(rival)}."
            is_certain = is_repeated and len(entry.own) <= size + 2
            return refuted("figure", reason, [entry.evidence], is_certain=is_certain)
    return None


def _to_trace(statement: Statement, entry: Entry) -> list[Figure]:
    """List the figures that need a source. A small number in words needs one only if the entry counts otherwise."""
    return [
        figure
        for figure in statement.figures
        if not is_minor(figure) or any(_counts_the_same(figure, given) for given in entry.figures)
    ]


def changed_count(statement: Statement, found: Near) -> bool:
    return any(not _is_given(figure, statement, found.entry) for figure in _to_trace(statement, found.entry))


def _counts_the_same(figure: Figure, given: SourceFigure) -> bool:
    return len(figure.noun) > 2 and figure.noun == given.figure.noun


def _gives(found: Near, figure: Figure, statement: Statement, near: Sequence[Near], *, apart: bool = False) -> bool:
    """Say whether an entry has a figure, and is near enough to be its source. `apart`: it need not have the others."""
    digits = len(figure.values[0].normalize().as_tuple().digits)
    is_distinctive = not figure.is_year and (digits >= DISTINCTIVE or (apart and figure.kind == "money"))
    others = any(len(other.values[0].normalize().as_tuple().digits) >= DISTINCTIVE for other in statement.figures)
    margin = 2 * _MARGIN if is_distinctive or (others and figure.is_year and statement.has_amount) else _MARGIN
    if apart and figure.is_year and found.entry.label is None and not _match(figure, statement, found.entry):
        return False
    has_several = sum(not other.is_year for other in statement.figures) > 1
    if not has_several and _is_wrong_row(found, near[0]):
        return False
    if apart and is_distinctive and has_several:
        return found.nearness > 0 and _is_given(figure, statement, found.entry)
    return found.nearness >= max(ON_TOPIC, near[0].nearness - margin) and _is_given(figure, statement, found.entry)


def _is_wrong_row(found: Near, nearest: Near) -> bool:
    """Say whether the statement names another row of the same document, and not this one."""
    are_rows = found.entry.label and nearest.entry.label and found.entry.document is nearest.entry.document
    return bool(are_rows) and found.label_share < ON_TOPIC and nearest.label_share >= SAME_WORDS


def _is_given(figure: Figure, statement: Statement, entry: Entry) -> bool:
    if _match(figure, statement, entry):
        return True
    if figure.is_year:  # If the entry is a row, or has no year of its own, the check of its figures weighs the year.
        return entry.label is not None or not any(given.figure.is_year for given in entry.figures)
    text = fold(statement.wording)
    return figure.kind in ("plain", "duration") and any(
        _is_same(figure, given, text) for given in names_of(entry.document, entry.evidence) if entry.label is not None
    )


def _match(figure: Figure, statement: Statement, entry: Entry) -> Agreement | None:
    text = fold(statement.wording)
    found = [match for given in entry.figures if (match := compare(figure, given, text)) and not match.is_loose]
    return min(found, key=lambda match: match.fit, default=None)


def _is_same(figure: Figure, given: SourceFigure, text: str) -> bool:
    match = compare(figure, given, text)
    return bool(match and not match.is_loose)


def _is_worked_out(statement: Statement, entry: Entry) -> bool:
    """Say whether a statement's one amount may be the result of a sum. One after "to" is a level, and no change."""
    amounts = [one for one in statement.figures if not (one.is_year or _is_given(one, statement, entry))]
    years = {figure.values[0] for figure in statement.figures if figure.is_year}
    if statement.cell or len(amounts) != 1 or _LEVEL.search(statement.wording, 0, amounts[0].start):
        return False
    if has_amount(statement, entry):
        return amounts[0].kind == "percent" and bool(sums.operation_of(statement, entry))
    operation = sums.operation_of(statement, entry)
    return len(years) > 1 or operation not in ("", "sum") or bool(operation and _SEVERAL.search(statement.wording))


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


def has_amount(statement: Statement, entry: Entry) -> bool:
    return any(_match(figure, statement, entry) for figure in statement.figures if not figure.is_year)


def _in_words(given: SourceFigure) -> str:
    return as_written(given.figure) + (f" under “{shorten(given.heading, 60)}”" if given.heading else "")


def untraced(figures: Sequence[Figure]) -> str:
    amounts = [as_written(figure) for figure in figures if not is_minor(figure)]
    return f"No source was found for {listed(amounts)}." if amounts else ""


def for_a_writer(reasons: Sequence[str]) -> str:
    """Reword the clerk's reasons, which speak of claims and citations, for the writer of a draft."""
    return " ".join(reasons).replace("he claim", "he draft").replace("cited text", "nearest source")
