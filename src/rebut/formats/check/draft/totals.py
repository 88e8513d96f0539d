"""Adding up the columns of a draft's own tables."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from rebut.case.arithmetic import NoValue
from rebut.case.calculations import Calculation, Input, calculate
from rebut.formats.check.draft.findings import Finding
from rebut.formats.check.draft.statements import Statement
from rebut.formats.check.draft.sums import TOTAL, Attempt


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
