"""When two inputs, in one calculation or in several, are the same figure, so that changing one changes the other."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from rebut.case.calculations import Input
from rebut.case.claims import Claim, Evidence
from rebut.case.units import decimal, parse_unit

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def shared_inputs(claims: Sequence[Claim]) -> list[list[tuple[str, str]]]:
    """Group the inputs of these claims' calculations that are one figure. Each is a claim's id and an input's name."""
    groups: defaultdict[Hashable, list[tuple[str, str]]] = defaultdict(list)
    for claim in claims:
        if claim.calculation:
            for given in claim.calculation.inputs:
                groups[input_identity(given, claim.evidence, claim.option or claim.side)].append((claim.id, given.name))
    return list(groups.values())


def input_identity(given: Input, evidence: Sequence[Evidence], option: str | None) -> Hashable:
    """Return what two inputs have in common if they are one figure, whatever their names, signs and scales.

    `evidence` is that of the input's claim, and `option` is the one that the claim is about.
    """
    unit = parse_unit(given.unit)
    in_full = abs(decimal(given.value)) * unit.scale / (100 if unit.rest == "%" else 1)
    if not (quotations := quotations_for(given, evidence)):
        return in_full, (given.unit or given.name) if given.is_small_count else ""  # Three years are not three vans.
    place = quotations[0]
    if given.query:
        return place.source, given.query.working, given.column, in_full
    digits = _significant_digits(f"{decimal(given.value):f}")
    printed = [_significant_digits(number) for number in _NUMBER.findall(place.quote)]
    if printed.count(digits) > 1:  # A row may give two options the same figure.
        return place.source, place.start, digits, *place.columns, option, given.name
    return place.source, place.start, digits


def quotations_for(given: Input, evidence: Sequence[Evidence]) -> list[Evidence]:
    """Pick, from a claim's evidence, the quotations that one of its inputs cites."""
    return [quotation for quotation in evidence if quotation.id in given.cites]


def _significant_digits(number: str) -> str:
    return re.sub(r"\D", "", number).strip("0")
