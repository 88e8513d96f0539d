"""Redoing a draft's sums with no model: code tries the usual arithmetic on the figures that a statement points to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, combinations, permutations, product
from typing import NamedTuple

from rebut.case.arithmetic import NoValue
from rebut.case.calculations import Calculation, Input, calculate
from rebut.case.claims import Evidence, column_letter
from rebut.case.units import decimal, parse_unit, written
from rebut.clerk.checks.citations import Citations
from rebut.clerk.checks.inputs import Term
from rebut.clerk.checks.scales import results_of
from rebut.clerk.checks.sums import Sum, work_out
from rebut.clerk.numbers.compare import Fit, as_written, compare, hedge_of
from rebut.clerk.numbers.headings import only_currency
from rebut.clerk.numbers.parse import Figure
from rebut.clerk.numbers.sources import SourceFigure
from rebut.clerk.numbers.tables import row_at
from rebut.clerk.search.source_search import Dossier
from rebut.formats.check.draft.findings import Finding
from rebut.formats.check.draft.nearness import MARGIN, ROW_NAMED, Entry, Near, stems, subject_of
from rebut.formats.check.draft.statements import Statement
from rebut.formats.check.draft.wording import only_works_out

TOTAL = re.compile(r"\b(?:(?:sub-?)?totall?\w*|in all|altogether|adds? up|sums?|combined|together|gesamt\w*)\b", re.I)
# With no model to say which sum a statement means, these words choose among the sums that code tries.
_OPERATIONS = {
    "average": re.compile(r"\b(?:averag\w+|mean)\b", re.I),
    "ratio": re.compile(r"\b(?:ratio|proportion|share of|percentage of)\b", re.I),
    "change": re.compile(r"\b(?:chang|differ|increas|decreas|grow|grew|r[io]se|f[ae]ll|declin|sav[ei])\w*", re.I),
    "sum": TOTAL,
}
_SLIP = Decimal("0.3")  # A figure within this share of a result is taken to be a wrong attempt at it.
_ROUGHLY = Decimal("0.05")  # A figure after "about" that is within this share of a result is not called wrong.
_NAMES = "abcdef"  # Of a sum's inputs.
_MOST_TABLES = 3
_MOST_ROWS = 6


class Operand(NamedTuple):
    evidence: Evidence
    given: SourceFigure


@dataclass
class Attempt:
    """One way in which a figure may have been worked out."""

    calculation: Calculation
    evidence: list[Evidence]

    @property
    def value(self) -> Decimal:
        """Return the result in full, without its sign."""
        return abs(decimal(self.calculation.result)) * parse_unit(self.calculation.unit).scale

    def fit(self, figure: Figure, statement: Statement) -> Fit | None:
        """Compare a figure with the result, as the clerk compares a claim's. Return None if they are not alike."""
        matches = (compare(figure, result, statement.folded) for result in results_of(self.calculation))
        if fits := [match.fit for match in matches if match and not match.is_loose]:
            return min(fits)
        return Fit.DOUBTFUL if hedge_of(figure, statement.folded) and self.distance(figure) <= _ROUGHLY else None

    def has_digits_of(self, figure: Figure) -> bool:
        """Say whether a figure that is written with no scale is the result in one."""
        values = (self.value * Decimal(10) ** power for power in (-9, -6, -3, -2))
        return not figure.scaled and any(abs(abs(figure.values[0]) - value) <= figure.step / 2 for value in values)

    def distance(self, figure: Figure) -> Decimal:
        return abs(abs(figure.values[0]) - self.value) / (self.value or 1)

    def is_near(self, figure: Figure) -> bool:
        return self.distance(figure) <= _SLIP

    def confirms(self) -> Finding:
        return Finding("supported", self.evidence, calculation=self.calculation)

    def leaves_open(self) -> Finding:
        reason = f"{self.calculation.label} is {self.calculation.figure}, which may be what it means."
        return Finding("unknown", self.evidence, reason, calculation=self.calculation)

    def refutes(self, figure: Figure) -> Finding:
        reason = f"{self.calculation.label} is {self.calculation.figure}, not {as_written(figure)}."
        return Finding("refuted", self.evidence, reason, "sum", self.calculation)


def redo(statement: Statement, figure: Figure, inputs: Sequence[Operand], near: Sequence[Near]) -> Finding | None:
    """Try a figure that no source gives as the result of the statement's other figures, of a row or of a column."""
    years, operation = statement.years, operation_of(statement, None if inputs else near[0].entry)
    own = list(_from_figures(figure, inputs, operation))
    rows = [found for found in near if found.entry.is_row and not found.entry.replaced_by]
    named_rows = [found for found in rows[:_MOST_ROWS] if found.label_share >= ROW_NAMED]
    in_rows = [list(_from_figures(figure, _cells(found.entry, years), operation)) for found in named_rows]
    tables = _in_named_tables(statement, [found.entry for found in rows]) if figure.kind != "percent" else []
    totals = [attempt for entry in tables for attempt in _column_totals(statement, entry)]

    for attempt in (*own, *_multiples(figure, statement, inputs), *chain(*in_rows), *totals):
        used = [found for found in near if found.entry.evidence.id in {sentence.id for sentence in attempt.evidence}]
        fit, is_meant = attempt.fit(figure, statement), attempt in own or bool(operation)
        if fit is Fit.SAME and is_meant and only_works_out(statement, used):
            return attempt.confirms()
        if fit is Fit.WRONG and is_meant:
            return attempt.refutes(figure)
        if fit is not None or (is_meant and attempt.has_digits_of(figure)):
            return attempt.leaves_open()
    if statement.is_bound(figure):
        return None

    meant = [attempt for attempt in own if operation or attempt.is_near(figure)]
    if not meant and operation == "sum" and not statement.cell and len(years) < 2:
        meant = [attempt for attempt in totals if attempt.is_near(figure)]
    if not meant and operation and len(years) == 2 and named_rows and _is_the_only_row(statement, named_rows):
        meant = in_rows[0] if len(in_rows[0]) <= 2 else []
    return min(meant, key=lambda attempt: attempt.distance(figure)).refutes(figure) if meant else None


def _cells(row: Entry, years: set[int]) -> list[Operand]:
    """List a row's cells that lie within the years named."""
    return [
        Operand(row.evidence, given)
        for given in row.figures
        if given.column and (not years or any(min(years) <= year <= max(years) for year in given.years))
    ]


def _is_the_only_row(statement: Statement, rows: Sequence[Near]) -> bool:
    """Say whether a statement names nothing but the first row and an operation, and no other row fits as well."""
    first, *others = rows
    rest = set(subject_of(statement)) - first.entry.own
    is_alone = all(other.nearness < first.nearness - MARGIN for other in others)
    return is_alone and first.label_share == 1 and len(rest - set(stems("between percentage"))) <= 1


def operation_of(statement: Statement, entry: Entry | None = None) -> str:
    """Name the arithmetic that a statement speaks of, unless the entry has the same word, as in "Average price"."""
    own = entry.own if entry else frozenset()
    for name, pattern in _OPERATIONS.items():
        if any(not own.issuperset(stems(word) or [word]) for word in pattern.findall(statement.wording)):
            return name
    return ""


def _from_figures(figure: Figure, inputs: Sequence[Operand], operation: str) -> Iterator[Attempt]:
    """Yield what an operation gives for some figures, or what each operation gives if none is named."""
    inputs = inputs[: len(_NAMES)]
    shares = [operand for operand in inputs if operand.given.units.percent]
    amounts = [operand for operand in inputs if operand not in shares and operand.given.figure.kind != "duration"]
    alike = shares if figure.kind == "percent" or (figure.kind == "plain" and not amounts) else amounts
    unit = "%" if alike is shares else figure.currency
    for size in range(len(alike), 1, -1):
        total = " + ".join(_NAMES[:size])
        for group in combinations(alike, size):
            if operation in ("", "sum"):
                yield from _worked("The sum of {}", total, group, unit)
            if operation in ("", "average"):
                yield from _worked("The average of {}", f"({total}) / {size}", group, unit)
    if operation in ("", "change"):
        for pair in combinations(sorted(alike, key=_year), 2):
            yield from _worked("The difference between {}", _difference(*pair), pair, unit)
    if figure.kind == "percent":
        for pair in permutations(amounts or shares, 2):
            if operation in ("", "change") and _year(pair[0]) <= _year(pair[1]):
                yield from _worked("The change between {}", f"({_difference(*pair)}) / abs(a) * 100", pair, "%")
            if operation in ("", "ratio"):
                yield from _worked("The ratio of {}", "a / b * 100", pair, "%")


def _difference(first: Operand, second: Operand) -> str:
    """Write the second less the first. It has a sign only if their years tell which came first."""
    return "b - a" if 0 < _year(first) < _year(second) else "abs(b - a)"


def _year(operand: Operand) -> int:
    """Return the year of a cell, or 0 if it has none."""
    return min(operand.given.years, default=0)


def _multiples(figure: Figure, statement: Statement, inputs: Sequence[Operand]) -> Iterator[Attempt]:
    """Yield the product of each amount with each count that the statement gives, as in "over three years"."""
    counts = [other.values[0] for other in statement.figures if other.kind in ("plain", "duration")]
    for operand, count in product(inputs, counts):
        if operand.given.figure.kind == figure.kind == "money" and 1 < count < 1_000:
            yield from _worked(f"{count} times {{}}", f"a * {count}", [operand], figure.currency)


def _in_named_tables(statement: Statement, entries: Sequence[Entry]) -> list[Entry]:
    """Return one row from each of the tables whose caption or file the statement names most fully."""
    said, tables = set(stems(statement.text)), dict[int, tuple[int, Entry]]()
    for entry in entries:
        if place := row_at(entry.document, entry.evidence.start):
            named = len(said & set(stems(f"{place[0].caption} {entry.evidence.path}")))
            tables.setdefault(id(place[0]), (named, entry))
    most = max((named for named, _ in tables.values()), default=0)
    return [entry for named, entry in tables.values() if named == most > 0][:_MOST_TABLES]


def _column_totals(statement: Statement, entry: Entry) -> Iterator[Attempt]:
    """Yield the total of each column that the statement names, in the table of a row."""
    place, said = row_at(entry.document, entry.evidence.start), set(stems(f"{statement.text} {statement.context}"))
    if place is None:
        return
    table, shown = place[0], Dossier()
    shown.note([entry.evidence])
    citations = Citations(shown, {entry.evidence.source: entry.document})
    for given in entry.figures:
        heading = set(stems(given.heading))
        if given.column is None or not (heading or given.years) or not heading <= said:
            continue
        if given.years and given.years.isdisjoint(int(figure.values[0]) for figure in statement.figures):
            continue
        name = table.columns[given.column] or column_letter(given.column)
        term = Term(name="total", cite=entry.evidence.id, take="sum", column=name)
        label = f"The total of “{name}” in {table.sheet or table.caption or entry.evidence.path}"
        try:
            worked = work_out(Sum(label=label, inputs=[term], expression="total", unit=given.units.currency), citations)
        except NoValue:
            continue
        yield Attempt(worked.calculation, worked.evidence)


def _worked(label: str, expression: str, operands: Sequence[Operand], unit: str) -> Iterator[Attempt]:
    """Yield what an expression gives, if anything. Money keeps its sources' currency, which must be one."""
    if currencies := {given.units.currency for _, given in operands} - {""}:
        if not (currency := only_currency(currencies)):
            return
        unit = unit if unit == "%" else currency
    inputs = []
    for name, (evidence, given) in zip(_NAMES, operands, strict=False):
        own_unit = "%" if given.units.percent else given.units.currency
        words = ", ".join(filter(None, [given.label, given.heading])) or written(float(given.full), own_unit)
        inputs.append(Input(name=name, label=words, value=float(given.full), unit=own_unit, cites=[evidence.id]))
    label = label.format(" and ".join(written(given.value, given.unit) for given in inputs))
    try:
        calculation = calculate(Calculation(label=label, expression=expression, inputs=inputs, unit=unit, result=0))
    except NoValue:
        return
    yield Attempt(calculation, list({evidence.id: evidence for evidence, _ in operands}.values()))
