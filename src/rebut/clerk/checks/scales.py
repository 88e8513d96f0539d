"""Keeping a calculation's units straight: its scales, its currencies, its limit, and the figures that it gives."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from rebut.case.arithmetic import NoValue, arguments_of
from rebut.case.calculations import Calculation, Input, Step, evaluator, margin
from rebut.case.units import SCALE_NAMES, Unit, decimal, parse_unit, same_currency, written
from rebut.clerk.checks.inputs import CONSTANTS
from rebut.clerk.numbers.headings import only_currency
from rebut.clerk.numbers.match import gives
from rebut.clerk.numbers.parse import DURATIONS
from rebut.clerk.numbers.sources import SourceFigure, calculated, figures_in
from rebut.text import listed

_NO_CURRENCY = ""  # That of a count or a length of time, which cannot be a rate of exchange.


def settle_scales(calculation: Calculation, *, are_known: bool) -> list[str]:
    """Give the result and steps the scales that follow from the inputs', and return any doubts.

    If the inputs' scales `are_known`, mixing them raises `NoValue`. Otherwise it is only a doubt, and nothing changes.
    """
    parts: list[Step | Calculation] = [*calculation.steps, calculation]
    units = [parse_unit(given.unit) for given in calculation.inputs]
    numbers = {number for expression in calculation.expressions for number in expression.numbers}
    if numbers & SCALE_NAMES.keys() or any(re.search(r"\b10 ?\*\*", part.expression) for part in parts):
        return []  # The speaker converts a scale.

    as_given = _results(calculation)
    in_full = _results(calculation, [unit.scale for unit in units])
    rounds = any("round" in part.expression for part in parts)
    # A small bare number, as in "5 - cost", may be meant in the inputs' own scale. Code cannot prove that it is not.
    in_one_scale = len({unit.scale for unit in units}) == 1 and 0 < max(map(abs, numbers), default=0) <= 100
    for part, value, full, currency in zip(parts, as_given, in_full, _implied_currencies(calculation), strict=True):
        said = parse_unit(part.unit)
        scales = [scale for scale in (1, *SCALE_NAMES) if _are_equal(value * scale, full)]
        is_mixed = not (scales or rounds or (in_one_scale and not part.unit))
        is_misnamed = bool(part.unit and scales) and said.scale not in scales
        if not are_known:
            if is_mixed or is_misnamed:
                figure = written(float(value), part.unit)
                return [f"“{part.label}” is taken to be {figure}, but code cannot tell the scales of its inputs."]
        elif is_mixed:
            raise NoValue(
                f"Its scales do not agree: “{part.label}” is {written(float(full), str(said._replace(scale=1)))} with "
                f"every input in full, and not {written(float(value), part.unit)}. Give the inputs in one scale."
            )
        elif is_misnamed:
            part.unit = str(said._replace(scale=scales[0]))
        elif scales and not part.unit:
            part.unit = str(Unit(currency, scales[0]))
    return []


def check_percentages(calculation: Calculation) -> None:
    """Raise `NoValue` if a fraction is called a percentage, or if a percentage of money is not divided by 100."""
    numbers = {number for expression in calculation.expressions for number in expression.numbers}
    if numbers & {100, 0.01}:
        return
    unit = parse_unit(calculation.unit)
    doubling = [2 if parse_unit(given.unit).rest == "%" else 1 for given in calculation.inputs]
    if unit.rest == "%" and 2 not in doubling and "/" in calculation.expression:
        raise NoValue("Its unit is %, but its expression gives a fraction. Multiply it by 100.")
    is_whole = all(abs(given.value) >= 1 for given in calculation.inputs if parse_unit(given.unit).rest == "%")
    if unit.currency and is_whole and not _are_equal(_results(calculation, doubling)[-1], _results(calculation)[-1]):
        raise NoValue("It applies a percentage to money as a whole number. Divide the percentage by 100.")


def _implied_currencies(calculation: Calculation) -> list[str]:
    """List the currency of each step and of the result. It is that of the inputs if the value doubles when they do."""
    inputs = calculation.inputs
    currencies = [parse_unit(given.unit).currency for given in inputs]
    may_convert = any(not given.unit and given.value % 1 for given in inputs)
    currency = "" if may_convert else only_currency(filter(None, currencies))
    as_given = _results(calculation)
    doubled = _results(calculation, [2 if own else 1 for own in currencies])
    pairs = zip(as_given, doubled, strict=True)
    return [currency if value and _are_equal(double, 2 * value) else "" for value, double in pairs]


def _results(calculation: Calculation, factors: Sequence[int] = ()) -> list[Decimal]:
    """Work out each step and then the result, with each input multiplied by any factor for it."""
    inputs = zip(calculation.inputs, factors or [1] * len(calculation.inputs), strict=True)
    named, result = evaluator(calculation)({given.name: decimal(given.value) * factor for given, factor in inputs})
    return [*(named[step.name] for step in calculation.steps), result]


def _are_equal(value: Decimal, other: Decimal) -> bool:
    return abs(value - other) <= abs(other) / 10**9


def check_currencies(calculation: Calculation) -> list[str]:
    """Raise `NoValue` if one currency is taken for another with no rate between them, and return any doubts."""
    parts: list[Step | Calculation] = [*calculation.steps, calculation]
    named = {parse_unit(part.unit).currency for part in (*calculation.inputs, *parts)} - {""}
    if not named or only_currency(named):
        return []
    currencies = {given.name: _currency_of_input(given) for given in calculation.inputs}
    for part, expression in zip(parts, calculation.expressions, strict=True):
        currency = _one_currency([_currency_of(expression.tree, currencies), parse_unit(part.unit).currency])
        if isinstance(part, Step):
            currencies[part.name] = currency
    return [f"It has amounts in {listed(sorted(named))}. Code cannot tell whether they are rightly converted."]


def _currency_of_input(given: Input) -> str | None:
    """Return an input's currency, or None if it has none and may be a rate."""
    unit = parse_unit(given.unit)
    if unit.currency:
        return unit.currency
    return _NO_CURRENCY if given.value in CONSTANTS or unit.rest.removesuffix("s") in DURATIONS else None


def _currency_of(node: ast.expr, currencies: Mapping[str, str | None]) -> str | None:
    """Return the currency of a part of an expression, or None if it cannot be told."""
    match node:
        case ast.Constant(number) if number in CONSTANTS:
            return _NO_CURRENCY
        case ast.Name(name):
            return currencies[name]
        case ast.UnaryOp(_, operand):
            return _currency_of(operand, currencies)
        case ast.Call():
            return _one_currency([_currency_of(argument, currencies) for argument in arguments_of(node)])
        case ast.BinOp(left, operator, right):
            first, second = _currency_of(left, currencies), _currency_of(right, currencies)
            if isinstance(operator, ast.Add | ast.Sub):
                return _one_currency([first, second])
            if second == _NO_CURRENCY:
                return first
            if first == _NO_CURRENCY and isinstance(operator, ast.Mult):
                return second
    return None


def _one_currency(currencies: Sequence[str | None]) -> str | None:
    named = sorted({currency for currency in currencies if currency})
    if named and not only_currency(named):
        raise NoValue(f"It takes {listed(named)} for one currency. Convert one, with its rate as an input.")
    if named:
        return named[0]
    return None if None in currencies else _NO_CURRENCY


def limit_as_given(value: float, unit_text: str, known: Sequence[SourceFigure]) -> float | None:
    """Return a limit in its unit as the known figures give it, or None if none does. 0 and 1 need no source.

    A model may copy the digits and slip on the scale, as with 1.5 in "£" for "£1.5 million". The source's scale holds.
    """
    unit, limit = parse_unit(unit_text), decimal(value)
    found = [given for given in known if gives(given, limit) or gives(given, limit * unit.scale)]
    if unit.currency:
        found = [
            given for given in found if not given.units.currency or same_currency(given.units.currency, unit.currency)
        ]
    if not found:
        return value if value in (0, 1) else None
    in_full = [
        abs(reading) * given.units.scale
        for given in found
        if _states_its_scale(given, unit)
        for reading in given.figure.values
    ]
    if not in_full or abs(limit) * unit.scale in in_full:
        return value
    return float(in_full[0].copy_sign(limit) / unit.scale)


def _states_its_scale(given: SourceFigure, unit: Unit) -> bool:
    """Tell whether a figure is of a unit's kind, and leaves no doubt of its size."""
    if unit.rest == "%" or given.units.percent:
        return unit.rest == "%" and given.units.percent
    if given.units.other_scales or not given.units.certain or not str(unit):
        return False
    return bool(given.units.currency) if unit.currency else given.figure.scaled and not given.units.currency


def results_of(calculation: Calculation) -> list[SourceFigure]:
    """List a calculation's result as a figure, with its sign and without."""
    return [calculated(value, calculation.unit) for value in (calculation.result, abs(calculation.result))]


def figures_of(calculation: Calculation) -> list[SourceFigure]:
    """List the figures that a text may take from a calculation."""
    found = results_of(calculation) + [calculated(value, unit) for value, unit in _values(calculation)]
    for given in calculation.inputs:
        if query := given.query:  # A claim may repeat the conditions that chose the rows, and their labels.
            texts = [cell for row in query.rows for cell in row if isinstance(cell, str)]
            found += figures_in(" | ".join([*texts, query.sql]))
    return found


def _values(calculation: Calculation) -> Iterator[tuple[float, str]]:
    unit = calculation.unit
    if calculation.requirement:
        yield from ((calculation.requirement.limit, unit), (float(margin(calculation)), unit))
    for step in calculation.steps:
        yield from ((step.value, step.unit), (abs(step.value), step.unit))
    for expression in calculation.expressions:
        yield from ((number, "") for number in expression.numbers)
    for given in calculation.inputs:
        yield from ((value, given.unit) for value in (given.value, given.break_even) if value is not None)
        if query := given.query:
            for row in query.rows:
                cells = zip(row, query.units, strict=True)
                yield from ((cell, cell_unit) for cell, cell_unit in cells if isinstance(cell, float))
