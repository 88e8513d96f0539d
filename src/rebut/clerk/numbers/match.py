"""Checking the figures of a text against those of its sources. Models are careless with numbers, so code does it.

Spelling, scale and honest rounding may differ. The value may not, and nor may the column that it stands in.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from rebut.clerk.numbers.in_context import Cell, SourceFigure, ratio, source_figures_in, stated_scale, stems
from rebut.clerk.numbers.parse import CURRENCY, DURATIONS, Figure, find_figures, fold

_ROUNDING = Decimal("0.05")  # The most that rounding may change a figure by, and then with a word such as "about".
_HEDGED = Decimal("0.1")
_HEDGE = re.compile(
    r"(?:\b(?:(?P<near>about|around|roughly|approximately|approx\.?|some|circa|c\.|close to|near|etwa|rund|ca\.)"
    r"|(?P<above>over|above|more than|at least|exceeds?|exceeding|upwards of)"
    r"|(?P<below>under|below|less than|fewer than)|(?P<nearly>nearly|almost))|(?P<sign>[~≈约約]))"
    rf" ?(?:(?:us)?(?:{CURRENCY}) ?)?\Z"
)
_FALL = re.compile(
    r"\b(?:fell|fall|drop|declin|decreas|down\b|loss|lost|los[ei]|deficit|minus|negative|cut|reduc|shr[aiu]nk|lower"
    r"|less\b|fewer|short|contract|outflow|below|under\b|sav[ei])"
)
_COMPARING = re.compile(r"\b(?:than|within|under|over|below|above|exceed|limit|budget|cap\b|requir|target|meet|miss)")
_NUMBERING = re.compile(r"(?:^|\n|[.:;] |\b(?:option|reason|round|step|claim|point|goal|requirement) )\(?\Z")
_CLAUSE_END = re.compile(r"[,;] | (?:and|but|while|whereas|against|versus|vs\.?|than|compared|from|to) ")
_RELATIVE = re.compile(r"\b(?:respectively|previous|prior|last|earlier|before|next|following|later|after|other)\b")
_MEASURES = ("money", "percent", "months", "minutes")


@dataclass(frozen=True)
class FigureFault:
    """A figure that is not given. If it is given in another place of a table, `column` names that."""

    figure: Figure
    column: str = ""


def missing_figures(claim: str, evidence: str) -> list[str]:
    """List the claim's figures, as written, that the evidence does not give."""
    return [fault.figure.written for fault in faults(claim, source_figures_in(evidence))]


def faults(claim: str, cited: Sequence[SourceFigure], background: Sequence[SourceFigure] = ()) -> list[FigureFault]:
    """Find the claim's figures that the cited ones do not bear out.

    `background` is what a claim may mention without citing it, such as the question and a file's name.
    """
    text, found = fold(claim), []
    figures = list(_stated(claim, [*cited, *background]))
    for figure in figures:
        if fitting := [given for given in cited if _fits(figure, given, text)]:
            if all(given.cell and _is_misplaced(figure, given, cited, figures, text) for given in fitting):
                found.append(FigureFault(figure, next(given.cell.shown for given in fitting if given.cell)))
        elif _is_minor(figure) or any(_fits(figure, given, text) for given in background):
            if _displaces(figure, figures, cited, text):
                found.append(FigureFault(figure))
        elif not _bounds(figure, cited, text):
            found.append(FigureFault(figure))
    return found


def untraced(prose: str, known: Sequence[SourceFigure]) -> list[Figure]:
    """Find the figures of some prose that none of many sources gives. Small counts in words are left alone."""
    text = fold(prose)
    return [
        figure
        for figure in _stated(prose, known)
        if not (_is_minor(figure) or any(_fits(figure, given, text) for given in known))
    ]


def respelt(claim: str, cited: Sequence[SourceFigure]) -> str:
    """Rewrite the claim's figures as the cited text writes them, for a reader that cannot convert or round."""
    text = fold(claim)
    for figure in reversed(list(_stated(claim, cited))):
        hedge = _HEDGE.search(text, max(0, figure.start - 24), figure.start)
        fitting = [given.figure for given in cited if _fits(figure, given, text)]
        if (hedge and hedge.lastgroup not in ("near", "sign")) or figure.kind in ("months", "minutes"):
            continue
        if fitting and all(
            source.written[-1:].isdigit() and source.written.lstrip("-−–") != figure.written for source in fitting
        ):
            spelling = fitting[0].written + ("%" if fitting[0].kind == "percent" else "")
            claim = claim[: figure.start] + spelling + claim[figure.end :]
            if hedge:
                claim = claim[: hedge.start()] + claim[hedge.end(str(hedge.lastgroup)) :].lstrip()
    return claim


def gives(given: SourceFigure, value: Decimal) -> bool:
    """Say whether a source's figure is exactly `value`, apart from its sign. A percentage is also its fraction."""
    factors = (1, Decimal("0.01")) if given.figure.kind == "percent" else (1,)
    return any(abs(reading * factor) == abs(value) for reading in given.figure.values for factor in factors)


def _stated(prose: str, known: Sequence[SourceFigure]) -> Iterator[Figure]:
    """Yield the figures that prose asserts, leaving out names such as F1, the numbers of a list, and a "3 in 5" that
    restates a given percentage.
    """
    text, figures = fold(prose), find_figures(prose)
    shares = [
        (part, whole)
        for part, whole in pairwise(figures)
        if (share := ratio(part, whole, text))
        and whole.values[0] <= 10
        and any(given.figure.kind == "percent" and abs(given.figure.values[0] - share) <= 2 for given in known)
    ]
    for figure in figures:
        opening = _NUMBERING.search(text, max(0, figure.start - 14), figure.start)
        numbering = opening and len(figure.written) == 1 and figure.kind in ("plain", "count")
        if numbering and opening and not opening.group()[:1].isalpha():
            numbering = text.startswith((". ", ") "), figure.end)
        if figure.kind != "label" and not numbering and not any(figure in pair for pair in shares):
            yield figure


def _is_minor(figure: Figure) -> bool:
    """Say whether a figure is a small number in words.

    As in "one of the two reports", it may count what no sentence has counted.
    """
    return figure.spelt and figure.values[0] <= (1 if figure.kind in _MEASURES else 10) and figure.kind != "percent"


def _displaces(figure: Figure, stated: list[Figure], cited: Sequence[SourceFigure], text: str) -> bool:
    """Say whether the cited text has its own figure for the same thing, and the claim leaves that one out."""
    if text.startswith("-", figure.end) or _COMPARING.search(text) or (figure.spelt and figure.values[0] < 2):
        return figure.spelt and figure.kind in _MEASURES and _only_rivals(figure, stated, cited, text)
    return _only_rivals(figure, stated, cited, text)


def _only_rivals(figure: Figure, stated: list[Figure], cited: Sequence[SourceFigure], text: str) -> bool:
    counts = figure.kind == "count" and figure.values[0] > 2
    rivals = [
        given
        for given in cited
        if given.figure.kind == figure.kind != "plain" and not given.figure.is_year
        if figure.kind in _MEASURES or counts or given.figure.noun == figure.noun
    ]
    return bool(rivals) and not any(_fits(other, rival, text) for other in stated for rival in rivals)


def _bounds(figure: Figure, cited: Sequence[SourceFigure], text: str) -> bool:
    """Say whether a figure is a bound, as in "over 100 stores", that holds for every cited figure of its kind."""
    hedge = _HEDGE.search(text, max(0, figure.start - 24), figure.start)
    if not hedge or hedge.lastgroup not in ("above", "below"):
        return False
    alike = [
        given.figure.values[0]
        for given in cited
        if given.figure.kind == figure.kind
        and (figure.kind in ("money", "percent") or (figure.kind == "count" and given.figure.noun == figure.noun))
    ]
    return bool(alike) and all((value > figure.values[0]) == bool(hedge["above"]) for value in alike)


def _fits(figure: Figure, given: SourceFigure, text: str) -> bool:
    source = given.figure
    if given.unscaled and figure.kind == "money" and stated_scale(text) == 1:
        return False
    if source.kind == "label" or source.is_year or figure.is_year:
        exact = bool(set(figure.values) & set(source.values))
        return exact and not (source.kind == "label" and figure.kind in ("percent", "money"))
    for factor in _conversions(figure, source):
        for value in source.values:
            if any(_is_near(reading, value * factor, figure, text) for reading in figure.values):
                return True
    return False


def _conversions(figure: Figure, source: Figure) -> list[Decimal]:
    """List the factors that may convert the source's value to the figure's unit."""
    kinds = {figure.kind, source.kind}
    if kinds <= {"months", "minutes"}:
        return [Decimal(DURATIONS[source.noun][1]) / DURATIONS[figure.noun][1]] if len(kinds) == 1 else []
    if len(kinds) == 2 and (kinds <= set(_MEASURES) or kinds == {"percent", "count"}):
        return []
    if kinds == {"percent", "plain"} and (source if figure.kind == "percent" else figure).step < 1:
        return [Decimal(1), Decimal(100) if figure.kind == "percent" else Decimal("0.01")]
    return [Decimal(1)]


def _is_near(stated: Decimal, value: Decimal, figure: Figure, text: str) -> bool:
    if stated == value:
        return True
    if abs(abs(stated) - abs(value)) > abs(value) * _HEDGED * 2:
        return False
    if stated * value < 0 and not _FALL.search(text):
        return False
    stated, value = abs(stated), abs(value)
    hedge = _HEDGE.search(text, max(0, figure.start - 24), figure.start)
    if hedge is None:
        step = min(figure.step, stated)  # "5 m" may be five metres.
        return abs(stated - value) <= min(step / 2, value * _ROUNDING)
    _, digits, exponent = stated.normalize().as_tuple()
    step = Decimal(5 if digits[-1] == 5 and digits[1:] else 1).scaleb(int(exponent))
    if hedge.lastgroup in ("above", "below", "nearly"):
        return 0 <= (value - stated if hedge["above"] else stated - value) <= min(step, value * _HEDGED * 2)
    return abs(stated - value) <= min(step / 2, value * _HEDGED)


def _is_misplaced(
    figure: Figure, given: SourceFigure, cited: Sequence[SourceFigure], stated: list[Figure], text: str
) -> bool:
    """Say whether the claim names a neighbouring cell's column or row for this figure, and not its own."""
    assert given.cell
    if _RELATIVE.search(text):
        return False
    said = stems(text)
    cuts = [0, *(cut.start() for cut in _CLAUSE_END.finditer(text)), len(text)]
    start, end = next((start, end) for start, end in pairwise(cuts) if figure.start < end)
    for rival in cited:
        if not rival.cell or rival.cell.table != given.cell.table or not _could_be(figure, rival.figure):
            continue
        own, other = _differences(given.cell, rival.cell)
        if not (own and other & said):
            continue
        readings = [candidate for candidate in cited if candidate.cell == rival.cell]
        places = [
            mention.start
            for mention in stated
            if mention != figure and any(_fits(mention, reading, text) for reading in readings)
        ]
        for low, high in [(start, end)] if places else [(0, len(text))]:
            around = stems(text[low : figure.start] + " " + text[figure.end : high])
            named = 2 * len(other & around) > len(other) and not own & around
            if named and not any(low <= place < high for place in places):
                return True
    return False


def _could_be(figure: Figure, other: Figure) -> bool:
    if figure.kind == "percent":
        return other.kind == "percent" or abs(other.values[0]) <= 1
    return bool(_conversions(figure, replace(other, step=Decimal(1)))) and not other.is_year


def _differences(cell: Cell, other: Cell) -> tuple[frozenset[str], frozenset[str]]:
    """Return the words that tell two cells apart, if they share a row or a column."""
    common = stems(cell.table)
    if cell.row == other.row:
        return cell.column - other.column, other.column - cell.column - cell.row - common
    if cell.column == other.column:
        return cell.row - other.row, other.row - cell.row - cell.column - common
    return frozenset(), frozenset()
