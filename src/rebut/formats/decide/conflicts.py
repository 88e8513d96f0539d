"""Like with like: claims that seem to give one quantity different values, and figures against their limits."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import combinations

from rebut.case.calculations import Calculation
from rebut.case.claims import Claim
from rebut.case.question import Criterion
from rebut.case.units import convert, parse_unit
from rebut.clerk.numbers.match import missing_figures
from rebut.clerk.numbers.parse import find_figures, without_figures
from rebut.text import words

MOST_CONFLICTS = 6
_SAME_WORDING = 0.6  # The share of the longer text's words that the shorter must have.


def conflicts_among(claims: Sequence[Claim]) -> list[list[Claim]]:
    """Group the supported claims that may be in conflict. A judge must say whether they measure one thing."""
    established = [claim for claim in claims if claim.is_established]
    groups: list[set[str]] = []
    for first, second in combinations(established, 2):
        if _is_one_quantity(first, second) and _differ(first, second):
            pair = {first.id, second.id}
            joined = pair.union(*(group for group in groups if group & pair))
            groups = [*(group for group in groups if not group & pair), joined]
    found = [[claim for claim in established if claim.id in group] for group in groups]
    found.sort(key=lambda group: not any(claim.calculation for claim in group))
    return found[:MOST_CONFLICTS]


def measures_of(criterion: Criterion, option: str, claims: Sequence[Claim], set_aside: Collection[str]) -> list[Claim]:
    """Return the supported claims that compare an option's figure with a requirement's own limit."""
    return [
        claim
        for claim in claims
        if claim.is_established and claim.id not in set_aside
        if (claim.criterion, claim.option) == (criterion.id, option) and _has_limit_of(claim.calculation, criterion)
    ]


def _has_limit_of(calculation: Calculation | None, criterion: Criterion) -> bool:
    if not (calculation and calculation.requirement and (limit := criterion.limit)):
        return False
    given = convert(calculation.requirement.limit, calculation.unit, limit.unit)
    return (calculation.requirement.comparison, given) == (limit.comparison, limit.value)


def _is_one_quantity(first: Claim, second: Claim) -> bool:
    if first.option and second.option and first.option != second.option:
        return False
    one, other = first.calculation, second.calculation
    if one and other:
        units = [parse_unit(calculation.unit)._replace(scale=1) for calculation in (one, other) if calculation.unit]
        if len(set(units)) > 1:
            return False
        is_same_cell = (first.option, first.criterion) == (second.option, second.criterion) and first.criterion
        if first.option and is_same_cell and (one.requirement or other.requirement):
            return True
        if first.option and first.option == second.option and _are_worded_alike(one.label, other.label):
            return True
    return _are_worded_alike(first.text, second.text)


def _are_worded_alike(first: str, second: str) -> bool:
    """Tell whether, amounts aside, one text has all the words of the other and few more."""
    shorter, longer = sorted(map(_wording, (first, second)), key=len)
    return bool(shorter) and shorter <= longer and len(shorter) >= _SAME_WORDING * len(longer)


@lru_cache(maxsize=4_096)  # Each claim is compared with every other.
def _wording(text: str) -> frozenset[str]:
    quantities = [figure for figure in find_figures(text) if figure.is_quantity]
    return frozenset(words(without_figures(text, quantities)))


def _differ(first: Claim, second: Claim) -> bool:
    one, other = first.calculation, second.calculation
    if one and other:
        value = convert(one.result, one.unit, other.unit)
        return abs(value - other.result) > abs(value) / 10**4
    return bool(missing_figures(first.text, second.text) and missing_figures(second.text, first.text))
