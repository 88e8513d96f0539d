"""Writing a calculation's values into a claim, where its speaker left {result} or the name of a step."""

import re

from rebut.case.calculations import Calculation
from rebut.case.units import CURRENCY, SCALE_NAMES, amount, parse_unit

NO_RESULT = "[no result]"
_PLACEHOLDER = re.compile(
    rf"(?P<currency>(?:{CURRENCY}) ?)?\{{+ ?(?P<name>\w[\w ]*?) ?\}}+"
    rf"(?P<scale> (?:{'|'.join(SCALE_NAMES.values())})\b|(?:k|m|bn)\b)?"
)
_ENDS_CLAUSE = re.compile(r"\s*(?:[.,;:)]|\Z)")
_SAYS_PERCENT = re.compile(r" ?(?:%|per ?cent)")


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
    if not match["currency"] and re.match(rf" ?(?:{CURRENCY}|pounds)", after):
        currency = ""
    if unit.rest == "%":
        number += "" if _SAYS_PERCENT.match(after) else "%"
    elif unit.rest and _ENDS_CLAUSE.match(after):
        number += f" {unit.rest}"
    return f"{'−' if value < 0 else ''}{currency}{number}"
