"""Whether a claim takes a figure from the right cell: that of the year, and of the column, that it names."""

import re
from collections.abc import Mapping, Sequence

from rebut.clerk.numbers.compare import Agreement, Fit, as_written
from rebut.clerk.numbers.headings import year_mentions, years_in
from rebut.clerk.numbers.parse import Figure
from rebut.clerk.numbers.sources import SourceFigure
from rebut.sources.keywords import search_terms
from rebut.text import shorten

_ATTACHED = re.compile(r"(?: [a-z]+)?? (?:(?:in|for) (?:fiscal (?:year )?)?|\()")  # Between a figure and its year.
# A claim that compares periods may name only the other one. These words turn a fault into a doubt, and no more.
_RELATIVE = re.compile(
    r"\b(?:than|against|versus|vs|compared|previous|prior|earlier|before|last|next|later|since|opening|start|beginning)\b"
)
_FROM = re.compile(r"\bfrom \D{0,16}\Z")
_FISCAL = re.compile(r"\b(?:fiscal|fy)")
_EARLY = re.compile(r"\bjan|\bfeb|-0[12]-")
_DAY = re.compile(r"(?<!\d)\d\d?(?!\d)")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ings?|e[ds]?|s)$")
_STEM = 5  # Letters.


class Placing:
    """Checks the cells in which a claim's figures were found against the claim's own words."""

    def __init__(self, text: str, found: Mapping[Figure, Sequence[Agreement]], cited: Sequence[SourceFigure]) -> None:
        self._text, self._found = text, found
        amounts = [figure for figure in found if not figure.is_year]
        self._mentions = [
            (at, years)
            for at, years in year_mentions(text)
            if not any(amount.start <= at < amount.end for amount in amounts)
        ]
        self._named = frozenset(year for _, years in self._mentions for year in years)
        self._sources = [comparison.source for comparisons in found.values() for comparison in comparisons]
        self._in_prose = {int(given.value) for given in cited if given.figure.is_year}
        self._unexplained = self._named.difference(self._in_prose, *(source.years for source in self._sources))
        self._said = _stems(text)

    def check(self, figure: Figure, comparison: Agreement) -> Agreement:
        """Return the comparison, made worse if the claim names another cell than the one that has the figure."""
        source = comparison.source
        if source.column is None or comparison.fit is Fit.WRONG:
            return comparison
        fit, named = self._other_year(figure, source) or self._other_column(source) or (Fit.SAME, "")
        if fit is Fit.SAME:
            return comparison
        place = shorten(source.heading if years_in(source.heading) or not source.years else source.label, 80)
        stands = f'stands under "{place}"' if place else "stands under no heading"
        reason = f"{as_written(source.figure)} {stands}, but the claim speaks of {named}."
        return Agreement(source, fit, reason if fit is Fit.WRONG else f"{comparison.reason} {reason}".strip())

    def _other_year(self, figure: Figure, source: SourceFigure) -> tuple[Fit, str] | None:
        attached = [years for at, years in self._mentions if _ATTACHED.fullmatch(self._text, figure.end, at)]
        if any(_is_period_of(source, years) for years in attached or [years for _, years in self._mentions]):
            in_order = attached or self._is_in_order()
            return None if in_order else (Fit.DOUBTFUL, "its years in another order than their figures")
        years = attached[0] - self._in_prose if attached else self._unexplained
        rivals = years & source.other_years
        if not rivals and not (years and source.years):
            return None
        named = " and ".join(map(str, sorted(rivals or years)))
        if not (rivals and source.years) or self._may_be_fiscal(source, rivals):
            return Fit.DOUBTFUL, named
        return Fit.DOUBTFUL if not attached and self._compares(figure, source) else Fit.WRONG, named

    def _other_column(self, source: SourceFigure) -> tuple[Fit, str] | None:
        """Find a column that the claim names in place of the figure's own. Only another date is proof of a fault."""
        own, used = _stems(source.heading), {found.heading for found in self._sources}
        for heading in source.other_headings:
            other = _stems(heading)
            telling = other - own - _stems(source.label)
            if heading in used or (own - other) & self._said or 2 * len(telling & self._said) <= len(telling):
                continue
            if years_in(heading) and years_in(heading) != years_in(source.heading) and source.years:
                continue  # The years have been compared already.
            is_date = bool(source.years and telling <= self._said) and any(_DAY.search(stem) for stem in telling)
            is_proof = is_date and any(_DAY.search(stem) for stem in own - other) and not _RELATIVE.search(self._text)
            return Fit.WRONG if is_proof else Fit.DOUBTFUL, f'"{shorten(heading, 80)}"'
        return None

    def _is_in_order(self) -> bool:
        """Say whether a claim that has as many years as dated figures gives both in the same order."""
        dated = [frozenset().union(*(match.source.years for match in found)) for found in self._found.values()]
        dated = [years for years in dated if years]
        if len(dated) != len(self._mentions):
            return True
        return all(years & named for years, (_, named) in zip(dated, self._mentions, strict=True))

    def _may_be_fiscal(self, source: SourceFigure, years: frozenset[int]) -> bool:
        """Say whether the claim may name a fiscal year, which can end early in the calendar year after it."""
        heading = source.heading.lower()
        if not _DAY.search(heading) or min(source.years) - 1 not in years:
            return False
        return bool(_EARLY.search(heading) or (_FISCAL.search(self._text) and not _FISCAL.search(heading)))

    def _compares(self, figure: Figure, source: SourceFigure) -> bool:
        """Say whether the claim may give this figure as the base of a comparison with the period that it names."""
        relative = set(_RELATIVE.findall(self._text)) - set(_RELATIVE.findall(source.label.lower()))
        is_base = _FROM.search(self._text, 0, figure.start)
        return bool(is_base or relative) or any(found.is_calculated for found in self._sources)


def _is_period_of(source: SourceFigure, years: frozenset[int]) -> bool:
    """Say whether a year or a span of years may name a cell's period. 2018/19 does not name 2017/18."""
    periods = [period for period in (years_in(source.heading), years_in(source.label)) if period]
    return any(years <= period or period <= years for period in periods)


def _stems(text: str) -> frozenset[str]:
    return frozenset(_ENDING.sub("", word)[:_STEM] for word in search_terms(text) if word.strip("0"))
