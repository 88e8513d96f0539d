"""Keeping a calculation's units straight: in its arithmetic, in the claim's words, and in the figures it gives."""

import re
from collections.abc import Iterator
from decimal import Decimal

from rebut.case.arithmetic import NoValue
from rebut.case.calculations import Calculation, Step, evaluator, margin
from rebut.case.units import CURRENCY, SCALE_NAMES, Unit, amount, convert, decimal, parse_unit, written
from rebut.clerk.numbers.headings import StatedUnits
from rebut.clerk.numbers.sources import SourceFigure, calculated, figures_in

NO_RESULT = "[no result]"
_PLACEHOLDER = re.compile(
    rf"(?P<currency>(?:{CURRENCY}) ?)?\{{+ ?(?P<name>\w[\w ]*?) ?\}}+"
    rf"(?P<scale> (?:{'|'.join(SCALE_NAMES.values())})\b|(?:k|m|bn)\b)?"
)
_ENDS_CLAUSE = re.compile(r"\s*(?:[.,;:)]|\Z)")
_SAYS_PERCENT = re.compile(r" ?(?:%|per ?cent)")


def with_checked_units(calculation: Calculation) -> Calculation:
    """Give the result and steps the scales that follow from the inputs'. Raise `NoValue` if scales are mixed."""
    parts: list[Step | Calculation] = [*calculation.steps, calculation]
    units = [parse_unit(given.unit) for given in calculation.inputs]
    numbers = {number for expression in calculation.expressions for number in expression.numbers}
    is_fraction = 100 not in numbers and not any(unit.rest == "%" for unit in units) and "/" in calculation.expression
    if parse_unit(calculation.unit).rest == "%" and is_fraction:
        raise NoValue("Its unit is %, but its expression gives a fraction. Multiply it by 100.")
    has_power_of_ten = any(re.search(r"\b10 ?\*\*", part.expression) for part in parts)
    if not all(given.unit for given in calculation.inputs) or numbers & SCALE_NAMES.keys() or has_power_of_ten:
        return calculation  # A scale is not known, or the speaker converts it.
    declared = calculation.unit

    def values(factors: list[int]) -> list[Decimal]:
        given = zip(calculation.inputs, factors, strict=True)
        named, result = evaluator(calculation)({item.name: decimal(item.value) * factor for item, factor in given})
        return [*(named[step.name] for step in calculation.steps), result]

    as_given, in_full = values([1] * len(units)), values([unit.scale for unit in units])
    doubled = values([2 if unit.currency else 1 for unit in units])
    currencies = {unit.currency for unit in units} - {""}
    rounds = any("round" in part.expression for part in parts)
    # A small bare number, as in "5 - cost", may be meant in the inputs' own scale. Code cannot prove that it is not.
    in_one_scale = len({unit.scale for unit in units}) == 1 and 0 < max(map(abs, numbers), default=0) <= 100
    for part, value, full, double in zip(parts, as_given, in_full, doubled, strict=True):
        scales = [scale for scale in (1, *SCALE_NAMES) if abs(value * scale - full) <= abs(full) / 10**9]
        if not part.unit and scales:
            is_money = len(currencies) == 1 and value and abs(double - 2 * value) <= abs(value) / 10**9
            part.unit = str(Unit(min(currencies) if is_money else "", scales[0]))
        elif scales and parse_unit(part.unit).scale not in scales:
            part.unit = str(parse_unit(part.unit)._replace(scale=scales[0]))
        elif not (scales or rounds or (in_one_scale and not part.unit)):
            unit = str(parse_unit(part.unit)._replace(scale=1))
            raise NoValue(
                f"Its scales do not agree: “{part.label}” is {written(float(full), unit)} with every input in full, "
                f"and not {written(float(value), part.unit)}. Give the inputs in one scale."
            )
    if declared and calculation.requirement:
        calculation.requirement.limit = convert(calculation.requirement.limit, declared, calculation.unit)
    return calculation


def filled(text: str, calculation: Calculation | None) -> str:
    """Write the result where a text has {result}, and a step's value where it has that step's name in braces."""
    parts = (*calculation.inputs, *calculation.steps) if calculation else ()
    named = {part.name.strip("_"): (part.value, part.unit) for part in parts}
    if calculation:
        named["result"] = calculation.result, calculation.unit

    def figure(match: re.Match[str]) -> str:
        name = match["name"].lower().replace(" ", "_")
        if name not in named:
            return NO_RESULT if name == "result" else match[0]
        limit = calculation.requirement.limit if calculation and calculation.requirement and name == "result" else None
        return _in_place(match, *named[name], limit)

    return _PLACEHOLDER.sub(figure, text)


def _in_place(match: re.Match[str], value: float, unit_text: str, limit: float | None) -> str:
    """Write a value with as much of its unit as the words around it do not already give."""
    unit, said, after = parse_unit(unit_text), match["scale"] or "", match.string[match.end() :]
    said_scale = parse_unit(f"${said}").scale
    if said and not (match["currency"] or unit.currency or said.startswith(" ")):  # "{result}m" may be metres.
        return amount(value, unit_text, apart_from=limit) + said
    is_in_full = abs(value) >= max(said_scale / 10, 10**5) or (unit_text and abs(value) >= said_scale)
    if said and unit.scale == 1 and not is_in_full:  # The value is in the scale that the text names.
        number = amount(abs(value)) + said
    else:
        number = amount(abs(value), unit_text or ("$" if said else ""), apart_from=limit and abs(limit))
    currency = match["currency"] or unit.currency + (" " if unit.currency.isalpha() else "")
    if not match["currency"] and re.match(rf" ?(?:{CURRENCY}|dollars|euros|pounds)", after):
        currency = ""
    if unit.rest == "%":
        number += "" if _SAYS_PERCENT.match(after) else "%"
    elif unit.rest and _ENDS_CLAUSE.match(after):
        number += f" {unit.rest}"
    return f"{'−' if value < 0 else ''}{currency}{number}"


def results_of(calculation: Calculation) -> list[SourceFigure]:
    """List a calculation's result as a figure, with its sign and without."""
    return [_as_figure(value, calculation.unit) for value in (calculation.result, abs(calculation.result))]


def _as_figure(value: float, unit_text: str) -> SourceFigure:
    unit = parse_unit(unit_text)
    currency = unit.currency if unit.currency.isalpha() else unit.currency[-1:]
    units = StatedUnits(unit.scale, currency, percent=unit.rest == "%") if unit_text else None
    return calculated([decimal(value)], units)[0]


def figures_of(calculation: Calculation) -> list[SourceFigure]:
    """List the figures that a text may take from a calculation."""
    found = [*results_of(calculation), *(_as_figure(value, unit) for value, unit in _values(calculation))]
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
        for row in given.query.rows if given.query else []:
            cells = zip(row, given.query.units, strict=True)  # type: ignore[union-attr]
            yield from ((cell, cell_unit) for cell, cell_unit in cells if isinstance(cell, float))
