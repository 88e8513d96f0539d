"""Redoing a draft's sums with no model: code tries the usual arithmetic on the figures that a statement points to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

from rebut.case.arithmetic import NoValue
from rebut.case.calculations import Calculation, Input, calculate
from rebut.case.claims import Evidence, column_letter
from rebut.case.units import parse_unit, written
from rebut.clerk.checks.citations import Citations
from rebut.clerk.checks.inputs import Term
from rebut.clerk.checks.sums import Sum, work_out
from rebut.clerk.numbers.compare import as_written, hedge_of
from rebut.clerk.numbers.parse import Figure, fold
from rebut.clerk.numbers.sources import SourceFigure
from rebut.clerk.numbers.tables import row_at
from rebut.clerk.search.source_search import Dossier
from rebut.formats.check.draft.findings import Finding
from rebut.formats.check.draft.nearness import Entry, stems
from rebut.formats.check.draft.statements import Statement

TOTAL = re.compile(r"\b(?:(?:sub-?)?totall?\w*|in all|altogether|adds? up|sums?|combined|together|gesamt\w*)\b", re.I)
_SLIP = Decimal("0.3")  # A figure within this share of a result is taken to be a wrong attempt at it.
_ROUGHLY = Decimal("0.05")
_MOST_INPUTS = 6
_MOST_TABLES = 3


@dataclass
class Attempt:
    """One way in which a figure may have been worked out."""

    calculation: Calculation
    evidence: list[Evidence]

    @property
    def value(self) -> Decimal:
        return abs(Decimal(str(self.calculation.result))) * parse_unit(self.calculation.unit).scale

    def gives(self, figure: Figure, statement: Statement) -> bool:
        slack = self.value * _ROUGHLY if hedge_of(figure, fold(statement.wording)) else 0
        return abs(abs(figure.values[0]) - self.value) <= max(min(figure.step / 2, self.value * _ROUGHLY), slack)

    def distance(self, figure: Figure) -> Decimal:
        return abs(abs(figure.values[0]) - self.value) / (self.value or 1)

    def is_near(self, figure: Figure) -> bool:
        return self.distance(figure) <= _SLIP

    def confirms(self) -> Finding:
        return Finding("supported", self.evidence, calculation=self.calculation)

    def refutes(self, figure: Figure) -> Finding:
        reason = f"{self.calculation.label} is {self.calculation.figure}, not {as_written(figure)}."
        return Finding("refuted", self.evidence, reason, "sum", self.calculation)


def from_figures(figure: Figure, inputs: Sequence[tuple[Evidence, SourceFigure]]) -> Iterator[Attempt]:
    """Yield the sum, differences and average of some figures or, for a percentage, their changes and shares."""
    inputs = inputs[:_MOST_INPUTS]
    amounts = [pair for pair in inputs if not pair[1].units.percent and pair[1].figure.kind != "duration"]
    alike = [pair for pair in inputs if pair[1].units.percent] if figure.kind == "percent" else amounts
    unit = "%" if figure.kind == "percent" else figure.currency
    for size in range(len(alike), 1, -1):
        for group in combinations(alike, size):
            total = " + ".join("abcdef"[:size])
            yield from _worked("The sum of {}", total, group, unit)
            yield from _worked("The average of {}", f"({total}) / {size}", group, unit)
    for pair in combinations(alike, 2):
        yield from _worked("The difference between {}", "abs(a - b)", pair, unit)
    for first, second in combinations(amounts if figure.kind == "percent" else [], 2):
        for pair in ((first, second), (second, first)):
            yield from _worked("The change between {}", "abs(b - a) / abs(a) * 100", pair, unit)
            yield from _worked("The ratio of {}", "a / b * 100", pair, unit)


def multiples(figure: Figure, statement: Statement, inputs: Sequence[tuple[Evidence, SourceFigure]]) -> list[Attempt]:
    """List the products of each amount with a count that the statement gives, as in "over three years"."""
    counts = [other.values[0] for other in statement.figures if other.kind in ("plain", "duration")]
    return [
        attempt
        for pair in inputs
        for count in counts
        if pair[1].figure.kind == figure.kind == "money" and 1 < count < 1_000
        for attempt in _worked(f"{count} times {{}}", f"a * {count}", [pair], figure.currency)
    ]


def in_named_tables(statement: Statement, entries: Sequence[Entry]) -> list[Entry]:
    """Return one row from each of the tables whose caption or file the statement names most fully."""
    said, tables = set(stems(statement.text)), dict[int, tuple[int, Entry]]()
    for entry in entries:
        if place := row_at(entry.document, entry.evidence.start):
            named = len(said & set(stems(f"{place[0].caption} {entry.evidence.path}")))
            tables.setdefault(id(place[0]), (named, entry))
    most = max((named for named, _ in tables.values()), default=0)
    return [entry for named, entry in tables.values() if named == most > 0][:_MOST_TABLES]


def column_totals(statement: Statement, entry: Entry) -> Iterator[Attempt]:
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


def redo_totals(statements: Sequence[Statement], findings: Mapping[int, Finding]) -> dict[int, Finding]:
    """Add up the draft's own columns, and return a new finding for each total that no source has settled."""
    columns: dict[tuple[int, int], list[Statement]] = {}
    subtotals: dict[tuple[int, int], list[Statement]] = {}
    redone: dict[int, Finding] = {}
    for statement in statements:
        if not (cell := statement.cell) or cell.value is None or not statement.figures:
            continue
        key = (cell.table, cell.column)
        if not TOTAL.search(cell.label):
            columns.setdefault(key, []).append(statement)
            continue
        above, earlier = columns.pop(key, []), subtotals.setdefault(key, [])
        readings = [parts for parts in (above, [*earlier, *above], [*earlier[-1:], *above]) if len(parts) > 1]
        earlier.append(statement)
        if readings and findings[statement.number].label != "supported":
            parts = next((parts for parts in readings if _adds_up(statement, parts)), readings[0])
            if found := _total(statement, parts, {**findings, **redone}):
                redone[statement.number] = found
    return redone


def _value(statement: Statement) -> Decimal:
    assert statement.cell
    return statement.cell.value or Decimal(0)


def _adds_up(total: Statement, parts: Sequence[Statement]) -> bool:
    """Say whether cells come to a total, allowing for rounding if they are in a scale or have decimals."""
    step = total.figures[-1].step
    return abs(sum(map(_value, parts)) - _value(total)) <= (0 if step == 1 else step * len(parts) / 2)


def _total(total: Statement, parts: Sequence[Statement], findings: Mapping[int, Finding]) -> Finding | None:
    figure = total.figures[-1]
    unit = "%" if figure.kind == "percent" else figure.currency
    inputs = [
        Input(name=f"row_{n}", label=part.cell.label, value=float(_value(part)), unit=unit, origin="the draft")
        for n, part in enumerate(parts, 1)
        if part.cell
    ]
    expression = " + ".join(given.name for given in inputs)
    try:
        calculation = calculate(
            Calculation(label="The sum of the rows above it", expression=expression, inputs=inputs, unit=unit, result=0)
        )
    except NoValue:
        return None
    confirmed = [findings[part.number] for part in parts if findings[part.number].label == "supported"]
    attempt = Attempt(calculation, list({row.id: row for found in confirmed for row in found.evidence}.values()))
    if not _adds_up(total, parts):
        return attempt.refutes(figure) if attempt.is_near(figure) or len(confirmed) == len(parts) else None
    if len(confirmed) == len(parts):
        return attempt.confirms()
    if findings[total.number].label == "refuted":
        return None
    return Finding("unknown", reason="It adds up, but not all of its rows are confirmed.", calculation=calculation)


def _worked(label: str, expression: str, group: Sequence[tuple[Evidence, SourceFigure]], unit: str) -> list[Attempt]:
    inputs = []
    for name, (evidence, given) in zip("abcdef", group, strict=False):
        own_unit = "%" if given.units.percent else given.units.currency
        words = ", ".join(filter(None, [given.label, given.heading])) or written(float(given.full), own_unit)
        inputs.append(Input(name=name, label=words, value=float(given.full), unit=own_unit, cites=[evidence.id]))
    label = label.format(" and ".join(written(given.value, given.unit) for given in inputs))
    try:
        calculation = calculate(Calculation(label=label, expression=expression, inputs=inputs, unit=unit, result=0))
    except NoValue:
        return []
    return [Attempt(calculation, list({evidence.id: evidence for evidence, _ in group}.values()))]
