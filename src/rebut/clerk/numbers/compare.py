"""Comparing one figure of a claim with one figure of a source: its value, scale, sign and currency."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum

from rebut.case.units import SCALE_NAMES, USUAL_SCALES, same_currency
from rebut.clerk.numbers.headings import stated_scales
from rebut.clerk.numbers.parse import DURATIONS, FOLDED_CURRENCY, Figure
from rebut.clerk.numbers.sources import SourceFigure

_ROUNDING = Decimal("0.05")  # The most that rounding at the last written digit may change a figure by.
_LOOSE = Decimal("0.1")  # The same for rounding to fewer digits, and for changing a unit of time.
_NEAR = 0.05  # The logarithm of a ratio that is a little more than that.
_SHIFTS = [Decimal(1_000) ** power for power in (0, 1, 2, 3, -1, -2, -3)]
# These words can spare a claim that would fail, and can never fail one.
_HEDGE = re.compile(
    r"(?:\b(?P<about>about|around|roughly|approximately|approx\.?|some|circa|c\.|ca\.)|(?P<sign>[~≈约約])"
    r"|(?P<bound>\b(?:over|above|under|below|than|least|most|within|up to|exceed\w*|nearly|almost)|[<>≤≥]))"
    rf" ?(?:(?:{FOLDED_CURRENCY}) ?)?\Z"
)


class Fit(IntEnum):
    """How well two figures agree, best first."""

    SAME = 0
    DOUBTFUL = 1
    WRONG = 2  # The digits are the source's, but it states another scale or currency for them.


@dataclass(frozen=True)
class Agreement:
    source: SourceFigure
    fit: Fit = Fit.SAME
    reason: str = ""
    is_loose: bool = False  # They agree so roughly that among many figures it would be chance.


def compare(figure: Figure, source: SourceFigure, text: str) -> Agreement | None:
    """Compare a figure of the folded `text` with a source's. Return None if they are different numbers."""
    given = source.figure
    if not (figure.kind == given.kind == "duration" or _begin_alike(figure, given)):
        return None
    is_amount = figure.kind in ("percent", "money")
    if given.kind == "label" or figure.is_year or (given.is_year and source.column is None and not is_amount):
        return Agreement(source) if set(figure.values) & set(given.values) and not is_amount else None
    if figure.kind != given.kind and "plain" not in (figure.kind, given.kind):
        return None
    found = _compare_values(figure, source, text)
    said, printed = as_written(figure), as_written(given)
    if found is None and is_amount and _may_count_hundredths(source) and figure.values[0] * 100 == source.value:
        reason = f"The claim says {said}, which is right only if the source's {printed} counts hundredths."
        return Agreement(source, Fit.DOUBTFUL, reason, is_loose=True)
    if found is None or found.fit is Fit.WRONG:
        return found
    if figure.currency and source.units.currency and not same_currency(figure.currency, source.units.currency):
        reason = f"The source gives {printed} in {source.units.currency}, not in {figure.currency}."
        return Agreement(source, Fit.WRONG, reason)
    doubts = [found.reason]
    if figure.currency and not source.units.currency and not source.is_calculated:
        doubts.append(f"The claim says {said}, but code cannot tell the currency of {printed}.")
    if (figure.values[0] < 0) != (source.value < 0) and not (
        figure.bracketed or (given.bracketed and source.value > 0)
    ):
        sign = "negative" if source.value < 0 else "positive"
        doubts.append(
            f"The claim says {said}, but {printed} is {sign}. The claim's words must give the same direction."
        )
    reason = " ".join(filter(None, doubts))
    return Agreement(source, Fit.DOUBTFUL if reason else Fit.SAME, reason, found.is_loose)


def hedge_of(figure: Figure, text: str) -> re.Match[str] | None:
    """Find a word such as "about" or "over" just before a figure."""
    return _HEDGE.search(text, max(0, figure.start - 24), figure.start)


def as_written(figure: Figure) -> str:
    """Write a figure with its unit, for a message."""
    if figure.kind == "percent":
        return f"{figure.written}%"
    if figure.kind == "duration":
        return f"{figure.written} {figure.noun}{'' if figure.values[0] == 1 else 's'}"
    if figure.spelt or figure.currency.isalpha() or figure.values[0] < 0:
        return f"{figure.written} {figure.currency}".strip()
    return figure.currency + figure.written


def _may_count_hundredths(source: SourceFigure) -> bool:
    """Say whether a figure may be in a unit that code does not read, such as pence, cents or basis points."""
    return source.figure.kind == "plain" and source.column is None and not source.is_calculated


def _begin_alike(figure: Figure, given: Figure) -> bool:
    """Say quickly whether two figures could be near each other in any scale. Most pairs cannot."""
    return any(not _NEAR < abs(own - other) < 1 - _NEAR for own in figure.mantissas for other in given.mantissas)


def _compare_values(figure: Figure, source: SourceFigure, text: str) -> Agreement | None:
    given, units = source.figure, source.units
    if figure.kind == given.kind == "duration" and figure.noun != given.noun:
        factor = Decimal(DURATIONS[given.noun]) / DURATIONS[figure.noun]
        if found := _rounded(figure, source, factor, text):
            return found
        if abs(figure.values[0] - source.value * factor) <= source.value * factor * _LOOSE:
            return Agreement(source, Fit.DOUBTFUL, f"{as_written(figure)} is only roughly {as_written(given)}.")
        return None
    if figure.kind == "percent" and not units.percent:
        return _compare_percentage(figure, source, text)
    if units.percent:
        fraction = figure.kind == "plain" and figure.step < 1 and _rounded(figure, source, Decimal("0.01"), text)
        return _rounded(figure, source, Decimal(1), text) or fraction or None
    return _rounded(figure, source, Decimal(units.scale), text) or _compare_scales(figure, source, text)


def _compare_percentage(figure: Figure, source: SourceFigure, text: str) -> Agreement | None:
    """Compare a percentage with a number that is not marked as one, and so may be a fraction."""
    if (source.is_calculated or source.figure.step < 1) and (found := _rounded(figure, source, Decimal(100), text)):
        return found
    found = _rounded(figure, source, Decimal(1), text)
    if found is None or source.is_calculated:
        return found
    reason = f"The claim says {as_written(figure)}, but code cannot tell that {source.figure.written} is a percentage."
    return Agreement(source, Fit.DOUBTFUL, reason, is_loose=source.column is None and bool(source.figure.noun))


def _compare_scales(figure: Figure, source: SourceFigure, text: str) -> Agreement | None:
    """Compare figures that are not equal in full, but may have the same digits in another scale."""
    units, said, printed = source.units, as_written(figure), as_written(source.figure)
    shifts = dict.fromkeys([*_SHIFTS, *map(Decimal, [figure.scale, *sorted(units.other_scales)])])
    found = (shift for shift in shifts if _is_rounding(figure, source, shift, figure.step, _ROUNDING))
    if (shift := next(found, None)) is None:
        return None
    stated = f"in {SCALE_NAMES.get(units.scale)}s" if units.scale in USUAL_SCALES else f"in units of {units.scale:,}"
    if units.scale > 1 and shift == 1 and not figure.scaled:
        if units.scale in (factor for _, factor in stated_scales(text)):
            return Agreement(source)
        return Agreement(source, Fit.DOUBTFUL, f"The claim says {said} with no scale, but the source counts {stated}.")
    if shift in units.other_scales:
        return Agreement(source, Fit.DOUBTFUL, f"The claim says {said}, but code cannot tell the scale of {printed}.")
    if units.scale > 1 and figure.scaled:
        return Agreement(source, Fit.WRONG, f"The source gives {printed} {stated}, which is not {said}.")
    return None


def _rounded(figure: Figure, source: SourceFigure, factor: Decimal, text: str) -> Agreement | None:
    """Say whether a figure is the source's, times a factor, as it stands or rounded."""
    if _is_rounding(figure, source, factor, Decimal(0), Decimal(0)):
        return Agreement(source)
    hedge = hedge_of(figure, text)
    is_fair = _is_rounding(figure, source, factor, figure.step, _ROUNDING)
    if not is_fair:
        # The zeros of 22,000 may be rounding, but that of 87.0 is not.
        step = Decimal(1).scaleb(int(figure.values[0].normalize().as_tuple().exponent))
        if figure.step < figure.scale or not _is_rounding(figure, source, factor, step, _LOOSE if hedge else _ROUNDING):
            return None
    if hedge and hedge["bound"]:
        reason = f'The source gives {as_written(source.figure)}, which "{text[hedge.start() : figure.end]}" must fit.'
        return Agreement(source, Fit.DOUBTFUL, reason)
    if is_fair or hedge:
        return Agreement(source)
    reason = f"{as_written(figure)} is only roughly {as_written(source.figure)}."
    return Agreement(source, Fit.DOUBTFUL, reason, is_loose=True)


def _is_rounding(figure: Figure, source: SourceFigure, factor: Decimal, step: Decimal, most: Decimal) -> bool:
    for stated in map(abs, figure.values):
        for value in source.figure.values:
            exact = abs(value) * factor
            # A step is never more than its figure, since "5 m" may be five metres.
            if abs(stated - exact) <= min(step / 2, stated / 2, exact * most):
                return True
    return False
