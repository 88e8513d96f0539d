"""Comparing a note's figure with a requirement's limit, such as "at most £1.5 million", by code."""

import re

from rebut.clerk.numbers.parse import Figure, find_figures

_AT_MOST = re.compile(r"\b(?:at most|up to|within|maximum|or less|or fewer|not? (?:\w+ )?(?:more than|exceed|over))\b")
_AT_LEAST = re.compile(r"\b(?:at least|minimum|or more|not? (?:\w+ )?(?:less|fewer) than)\b")
_UNDER = re.compile(r"\b(?:under|below|less than|fewer than)\b")
_OVER = re.compile(r"\b(?:over|above|more than)\b")
_CURRENCY = re.compile("[$€£¥₹]")


def has_figures(requirement: str) -> bool:
    return bool(find_figures(requirement))


def is_within(requirement: str, note: str) -> bool | None:
    """Tell whether a note's figure meets a limit. None unless there is one limit, and one figure in its unit."""
    limits, wording = find_figures(requirement), requirement.lower()
    if len(limits) != 1 or set(_CURRENCY.findall(requirement)) - set(_CURRENCY.findall(note)):
        return None
    given = [figure for figure in find_figures(note) if _unit(figure) == _unit(limits[0]) and not figure.is_year]
    if len(given) != 1 or len(given[0].values) != 1 or not _unit(limits[0]):
        return None
    value, limit = given[0].values[0], limits[0].values[0]
    tests = {_AT_MOST: value <= limit, _AT_LEAST: value >= limit, _UNDER: value < limit, _OVER: value > limit}
    return next((met for bound, met in tests.items() if bound.search(wording)), None)


def _unit(figure: Figure) -> str:
    return figure.kind if figure.kind in ("money", "percent") else figure.noun
