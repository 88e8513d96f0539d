"""The figures that a ruling rests on, and the ways in which other figures would change its answer.

Only what code can compare counts: a requirement that is met or missed, and a gap in money between two options.
"""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Literal

from rebut.case.calculations import COMPARISONS, Calculation
from rebut.case.claims import Claim
from rebut.case.question import Question
from rebut.case.rulings import RATINGS, Assessment, Grounds
from rebut.case.units import decimal, parse_unit, written
from rebut.text import words

Results = Mapping[str, Decimal]  # Of calculations, by their claims' ids.


@dataclass(frozen=True)
class RuledFigure:
    """A standing claim's calculation, and the option that the ruling used it for."""

    claim: Claim
    calculation: Calculation
    option: str | None

    def is_met(self, results: Results) -> bool:
        requirement = self.calculation.requirement
        assert requirement
        return bool(COMPARISONS[requirement.comparison][0](results[self.claim.id], decimal(requirement.limit)))

    def in_full(self, results: Results) -> Decimal:
        return results[self.claim.id] * parse_unit(self.calculation.unit).scale

    @property
    def now(self) -> Results:
        return {self.claim.id: decimal(self.calculation.result)}

    @property
    def limit(self) -> str:
        assert self.calculation.requirement
        return written(self.calculation.requirement.limit, self.calculation.unit, exact=True)

    @property
    def currency(self) -> str:
        return parse_unit(self.calculation.unit).currency


@dataclass(frozen=True)
class Reversal:
    """One way in which the answer would change. `has_happened` reads the results of the `figures`."""

    kind: Literal["requirement", "gap"]
    option: str | None
    effect: str
    figures: Sequence[RuledFigure]
    has_happened: Callable[[Results], bool]


def reversals_of(question: Question, verdict: str, grounds: Grounds, claims: Sequence[Claim]) -> list[Reversal]:
    ruling = RulingFigures(question, verdict, grounds, claims)
    return [*ruling.failures(), *ruling.returns(), *ruling.gaps(), *ruling.undone_reasons()]


class RulingFigures:
    def __init__(self, question: Question, verdict: str, grounds: Grounds, claims: Sequence[Claim]) -> None:
        self._question, self._verdict, self._grounds = question, verdict, grounds
        rejected = grounds.set_aside()
        self._claims = {claim.id: claim for claim in claims if claim.stands and claim.id not in rejected}
        self._required = {criterion.id for criterion in question.requirements}
        failed = {cell.option for cell in grounds.failed_cells()}
        self._eligible = [option for option in question.ids if option not in failed]

    def failures(self) -> Iterator[Reversal]:
        """Yield a reversal for each limit that the winner could miss, or either of two that were too close to call."""
        is_tied = self._verdict == "too_close" and len(self._eligible) == 2
        for option in self._eligible:
            if not is_tied and option != self._verdict:
                continue
            for figure in self.against_limits(option):
                effect = f"{self._name(option)} misses the limit of {figure.limit}"
                yield Reversal("requirement", option, effect, [figure], partial(_has_crossed, figure))

    def returns(self) -> Iterator[Reversal]:
        """Yield a reversal for each option that is ruled out by figures alone."""
        for option in self._question.ids:
            failed = [cell for cell in self._grounds.failed_cells() if cell.option == option]
            if failed and all(map(self._tests_of, failed)):
                figures = self.against_limits(option)
                effect = f"{self._name(option)} is no longer ruled out"
                yield Reversal("requirement", option, effect, figures, partial(_are_met, figures))

    def gaps(self) -> Iterator[Reversal]:
        """Yield a reversal for each eligible rival that the winner leads in money, if the ruling counts that lead."""
        cells = {(cell.option, cell.criterion): cell for cell in self._grounds.assessments}
        rivals = [option for option in self._eligible if option != self._verdict]
        for (option, criterion), cell in cells.items():
            if option != self._verdict:
                continue
            for rival in rivals:
                other = cells.get((rival, criterion))
                if other and (pair := self._lead(cell, other)):
                    limits = self.against_limits(rival)
                    effect = f"{self._name(option)} loses its lead over {self._name(rival)}"
                    yield Reversal("gap", rival, effect, [*pair, *limits], partial(_is_overtaken, *pair, limits))

    def undone_reasons(self) -> Iterator[Reversal]:
        """Yield a reversal for each sum that a reason cites for a limit outside the table, or as the gap to a rival."""
        if self._verdict not in self._question.ids:
            return
        in_table = {figure.claim.id for option in self._question.ids for figure in self.against_limits(option)}
        for reason in self._grounds.reasons:
            for figure in self.figures(reason.claims, None):
                claim, calculation = figure.claim, figure.calculation
                label = calculation.label or "The result"
                if claim.id in in_table or claim.option not in (None, *self._eligible):
                    continue
                if rival := self._subtracted_rival(figure):
                    limits = self.against_limits(rival)
                    effect = f"{self._name(self._verdict)} loses its lead over {self._name(rival)}"
                    yield Reversal("gap", rival, effect, [figure, *limits], partial(_is_gone, figure, limits))
                elif calculation.requirement and not self._required and self._is_for_the_verdict(figure):
                    effect = f"{label} {'misses' if calculation.met else 'meets'} the limit of {figure.limit}"
                    yield Reversal("requirement", claim.option, effect, [figure], partial(_has_crossed, figure))

    def _is_for_the_verdict(self, figure: RuledFigure) -> bool:
        if figure.claim.option is None:
            return self._question.two_sided
        return (figure.claim.option == self._verdict) == figure.calculation.met

    def against_limits(self, option: str) -> list[RuledFigure]:
        """Return the figures that give an option its ratings on the requirements."""
        cells = [cell for cell in self._grounds.assessments if cell.option == option]
        return [figure for cell in cells if cell.criterion in self._required for figure in self._tests_of(cell)]

    def _tests_of(self, cell: Assessment) -> list[RuledFigure]:
        """Return the figures whose comparison with a limit gives a requirement's cell its rating."""
        met = {"meets": True, "fails": False}.get(cell.rating)
        for figures in (self.figures(cell.claims, cell.option), self._measured(cell)):
            if tests := [figure for figure in figures if met is not None and figure.calculation.met is met]:
                return _outermost(tests)
        return []

    def figures(self, ids: Sequence[str], option: str | None) -> list[RuledFigure]:
        """Return the calculations of these claims, less those that are about another option."""
        claims = [self._claims[claim_id] for claim_id in ids if claim_id in self._claims]
        return [
            RuledFigure(claim, claim.calculation, option or claim.option)
            for claim in claims
            if claim.calculation and (option is None or claim.option in (None, option))
        ]

    def _measured(self, cell: Assessment) -> list[RuledFigure]:
        """Return the figures that were worked out for a cell, whether or not the judge cited them."""
        about = (cell.option, cell.criterion)
        ids = [claim.id for claim in self._claims.values() if (claim.option, claim.criterion) == about]
        return self.figures(ids, cell.option)

    def _amount(self, cell: Assessment) -> RuledFigure | None:
        """Return a cell's sum of money, if it has just one."""
        figures = self.figures(cell.claims, cell.option) or self._measured(cell)
        money = _outermost([figure for figure in figures if figure.currency])
        return money[0] if len({figure.in_full(figure.now) for figure in money}) == 1 else None

    def _lead(self, cell: Assessment, other: Assessment) -> tuple[RuledFigure, RuledFigure] | None:
        """Return the winner's amount and a rival's for one criterion, if the ruling rests on the winner's lead."""
        own, theirs = self._amount(cell), self._amount(other)
        if not (own and theirs) or _money_unit(own) != _money_unit(theirs):
            return None
        gap = own.in_full(own.now) - theirs.in_full(theirs.now)
        if cell.criterion in self._required:
            requirement = own.calculation.requirement
            is_a_reason = bool({own.claim.id, theirs.claim.id} & self._behind_reasons())
            leads = is_a_reason and requirement is not None and (gap < 0) == requirement.comparison.startswith("<")
        else:
            rank = RATINGS["goal"].index
            is_rated = "unknown" not in (cell.rating, other.rating)
            is_level_but_cheaper = cell.rating == other.rating and gap < 0
            leads = is_rated and (rank(cell.rating) < rank(other.rating) or is_level_but_cheaper)
        return (own, theirs) if gap and leads else None

    def _behind_reasons(self) -> set[str]:
        cited = [figure for reason in self._grounds.reasons for figure in self.figures(reason.claims, None)]
        return {claim_id for figure in cited for claim_id in (figure.claim.id, *figure.calculation.uses)}

    def _subtracted_rival(self, figure: RuledFigure) -> str | None:
        """Return the eligible rival, if the winner's sum of money is a difference whose inputs name the two."""
        last = figure.calculation.expressions[-1].tree
        is_difference = isinstance(last, ast.BinOp) and isinstance(last.op, ast.Sub)
        is_the_winners = self._verdict == (figure.claim.side or figure.claim.option)
        if not (figure.currency and figure.calculation.result and is_difference and is_the_winners):
            return None
        names = {option.id: set(words(option.text)) for option in self._question.options}
        parts = (*figure.calculation.inputs, *figure.calculation.steps)
        said = set(words(" ".join(part.words for part in parts)))
        named = [
            option
            for option, own in names.items()
            if said & own.difference(*(other for rival, other in names.items() if rival != option))
        ]
        rivals = [option for option in named if option != self._verdict]
        return rivals[0] if len(named) == 2 and len(rivals) == 1 and rivals[0] in self._eligible else None

    def _name(self, option: str) -> str:
        return f"“{self._question.option(option).text}”"


def _outermost(figures: Sequence[RuledFigure]) -> list[RuledFigure]:
    """Leave out the figures that another of them was built on."""
    used = {claim_id for figure in figures for claim_id in figure.calculation.uses}
    return [figure for figure in figures if figure.claim.id not in used]


def _money_unit(figure: RuledFigure) -> object:
    return parse_unit(figure.calculation.unit)._replace(scale=1)


def _has_crossed(figure: RuledFigure, results: Results) -> bool:
    return figure.is_met(results) != figure.calculation.met


def _are_met(figures: Sequence[RuledFigure], results: Results) -> bool:
    return all(figure.is_met(results) for figure in figures)


def _is_overtaken(own: RuledFigure, theirs: RuledFigure, their_limits: Sequence[RuledFigure], results: Results) -> bool:
    was = own.in_full(own.now) - theirs.in_full(theirs.now)
    return was * (own.in_full(results) - theirs.in_full(results)) < 0 and _are_met(their_limits, results)


def _is_gone(gap: RuledFigure, their_limits: Sequence[RuledFigure], results: Results) -> bool:
    return gap.in_full(gap.now) * gap.in_full(results) < 0 and _are_met(their_limits, results)
