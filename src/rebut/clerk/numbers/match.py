"""Checking the figures of a text against those of its sources.

Code reports a fault only where it has proof: a figure that its source does not give, or a scale, currency or year that
the source contradicts. Whatever else it cannot match is a doubt, for a reader to settle.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import pairwise

from rebut.clerk.numbers.compare import Agreement, Fit, as_written, compare, hedge_of
from rebut.clerk.numbers.parse import Figure, find_figures, fold
from rebut.clerk.numbers.placing import Placing
from rebut.clerk.numbers.sources import PLACE_WORD, Backing, SourceFigure, figures_in
from rebut.text import words

_NUMBERING = re.compile(r"(?:^|\n|[.:;] |\b(?:option|reason|round|step|claim|point|goal|requirement) )\(?\Z")
_PLACE_BEFORE = re.compile(rf"(?:{PLACE_WORD} |\bpp?\. ?)(?:\d+ ?(?:[-–]|to|and) ?)?\Z")
_NAME_BEFORE = re.compile(r"\b(?:[A-Z][A-Z&]+[ -]|(?<=[a-z] )[A-Z][a-z]+[ -])\Z")
_NAME = re.compile(r"(?:[A-Za-z&]+[ -])?\d+(?:-?[A-Z]+)?")
_SMALL = 31  # A text may give a number up to this without digits: as a month's name, an ordinal, "both" or "weekly".
_ROUGHLY = Decimal("0.2")


@dataclass
class FigureCheck:
    faults: list[str] = field(default_factory=list)  # Sentences. The first names all of `missing`.
    doubts: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # The figures, as written, that nothing gives.
    matched: list[SourceFigure] = field(default_factory=list)  # For each figure that was found, its best source.

    def add(self, comparison: Agreement) -> None:
        self.matched.append(comparison.source)
        reasons = self.faults if comparison.fit is Fit.WRONG else self.doubts
        if comparison.reason and comparison.reason not in reasons:
            reasons.append(comparison.reason)


def check_figures(claim: str, backing: Backing) -> FigureCheck:
    """Check each figure of a claim against the cited text first, and then against the rest of its backing."""
    text, check = fold(claim), FigureCheck()
    stated = stated_figures(claim)
    names = {figure: name for figure in stated if (name := _name_with(figure, claim))}
    figures = [figure for figure in stated if not (figure in names and _is_given(figure, backing, text))]
    found = {figure: _comparisons(figure, backing.cited, text) for figure in figures if not figure.is_year}
    placing = Placing(text, found, backing.cited)
    used = [comparison.source for comparisons in found.values() for comparison in comparisons]
    unused = [given for given in backing.cited if given not in used]
    for figure in figures:
        comparisons = [placing.check(figure, comparison) for comparison in found.get(figure, [])]
        best = min(comparisons, key=lambda comparison: comparison.fit, default=None)
        if best and best.fit is Fit.SAME:
            check.add(best)
        elif figure in names and _is_mentioned(names[figure], backing):
            check.doubts.append(f'The cited text does not have "{names[figure]}", though its document does.')
        elif best and not _is_given(figure, backing, text):
            check.add(best)
        elif best:  # It may be the user's figure, or the 31 of "December 31", and resemble a cell by chance.
            if figure.kind in ("money", "percent") or figure.values[0] > _SMALL:
                check.add(replace(best, fit=Fit.DOUBTFUL))
        else:
            doubt = _year_doubt(figure, backing) if figure.is_year else _doubt(figure, backing, unused, used, text)
            if doubt is None:
                check.missing.append(figure.written)
            elif doubt:
                check.doubts.append(doubt)
    if check.missing:
        check.faults.insert(0, f"The cited text does not give {', '.join(check.missing)}.")
    return check


def check_input(name: str, value: Decimal, cited: Sequence[SourceFigure], column: str = "") -> FigureCheck:
    """Check one input of a calculation. It must be exactly a cited figure, as printed or in full.

    `column` is the name of the column that the input is said to stand in, if its writer gave one.
    """
    check, said = FigureCheck(), fold(name.replace("_", " "))
    figure = Figure(f"{value.normalize():,f}", len(said), len(said), (value,))
    found = [Agreement(given) for given in cited if gives(given, value)]
    found.sort(key=lambda comparison: (comparison.source.value < 0) != (value < 0))
    if not found:
        return FigureCheck([f"The cited text does not give {figure.written}."], missing=[figure.written])
    named = [given for given in cited if column and set(words(column)) <= set(words(given.heading))]
    if named and not any(comparison.source in named for comparison in found):
        return FigureCheck([f'{figure.written} stands under "{found[0].source.heading}", not under "{column}".'])
    found = [comparison for comparison in found if comparison.source in named or not named]
    placing = Placing(re.sub(r"(?<=[a-z])(?=\d{4})", " ", said), {figure: found}, cited)
    best = min((placing.check(figure, comparison) for comparison in found), key=lambda comparison: comparison.fit)
    check.add(best)
    if value and (best.source.value < 0) != (value < 0):
        check.doubts.append(f"{name} is taken as {figure.written}, but the source gives {best.source.figure.written}.")
    return check


def gives(given: SourceFigure, value: Decimal) -> bool:
    """Say whether a source's figure is exactly `value`, as printed or in full, apart from its sign.

    A percentage is also its fraction.
    """
    factors = [Decimal(1), Decimal(given.units.scale), 1 / Decimal(given.figure.scale)]
    if given.units.percent:
        factors.append(Decimal("0.01"))
    return any(abs(reading * factor) == abs(value) for reading in given.figure.values for factor in factors)


def missing_figures(claim: str, evidence: str) -> list[str]:
    """List the claim's figures, as written, that another text does not give beyond doubt."""
    text, known = fold(claim), figures_in(evidence)
    return [
        figure.written
        for figure in stated_figures(claim)
        if not any(comparison.fit is Fit.SAME for comparison in _comparisons(figure, known, text))
        and not (is_minor(figure) and not any(_is_about_the_same(figure, given) for given in known))
    ]


def untraced(prose: str, known: Sequence[SourceFigure]) -> list[Figure]:
    """Find the figures of some prose that none of many sources gives. Small numbers in words are left alone."""
    text = fold(prose)
    return [figure for figure in stated_figures(prose) if not (is_minor(figure) or _is_among(figure, known, text))]


def respelt(claim: str, cited: Sequence[SourceFigure]) -> str:
    """Rewrite the claim's figures as the cited text writes them, for a reader that cannot convert or round."""
    text = fold(claim)
    for figure in reversed(stated_figures(claim)):
        hedge = hedge_of(figure, text)
        same = [found.source.figure for found in _comparisons(figure, cited, text) if found.fit is Fit.SAME]
        if (hedge and hedge["bound"]) or figure.kind == "duration":
            continue
        if same and all(given.written[-1:].isdigit() and given.written != figure.written for given in same):
            spelling = same[0].written + ("%" if same[0].kind == "percent" else "")
            claim = claim[: figure.start] + spelling + claim[figure.end :]
            if hedge:
                claim = claim[: hedge.start()] + claim[hedge.end(str(hedge.lastgroup)) :].lstrip()
    return claim


def stated_figures(prose: str) -> list[Figure]:
    """List the figures that prose asserts, leaving out names such as F1 and the numbers of pages and of a list."""
    text = fold(prose)
    return [figure for figure in find_figures(prose) if figure.kind != "label" and not _is_numbering(figure, text)]


def _is_numbering(figure: Figure, text: str) -> bool:
    if figure.kind == "plain" and _PLACE_BEFORE.search(text, max(0, figure.start - 20), figure.start):
        return True
    opening = _NUMBERING.search(text, max(0, figure.start - 14), figure.start)
    if not opening or len(figure.written.strip("()")) > 1 or figure.kind != "plain":
        return False
    return opening[0][:1].isalpha() or figure.written.endswith(")") or text.startswith((". ", ") "), figure.end)


def _comparisons(figure: Figure, known: Sequence[SourceFigure], text: str) -> list[Agreement]:
    return [comparison for given in known if (comparison := compare(figure, given, text))]


def _is_among(figure: Figure, known: Sequence[SourceFigure], text: str) -> bool:
    comparisons = (compare(figure, given, text) for given in known)
    return any(found and found.fit is not Fit.WRONG and not found.is_loose for found in comparisons)


def _is_given(figure: Figure, backing: Backing, text: str) -> bool:
    """Say whether the user's words, a file's name or a heading has just this figure."""
    return any(comparison.fit is Fit.SAME for comparison in _comparisons(figure, backing.background, text))


def _name_with(figure: Figure, claim: str) -> str:
    """Return the name that a figure seems to be part of, such as 3M, 10-K or ASC 606, if any."""
    if figure.kind != "plain" or figure.is_year or figure.spelt:
        return ""
    before = _NAME_BEFORE.search(claim, max(0, figure.start - 20), figure.start)
    name = _NAME.match(claim, before.start() if before else figure.start)
    return name[0] if name and name.end() >= figure.end and name[0] != name[0].lower() else ""


def _is_mentioned(name: str, backing: Backing) -> bool:
    return any(re.search(rf"{re.escape(name)}(?![.,]?\w)", text) for text in backing.texts)


def _year_doubt(figure: Figure, backing: Backing) -> str | None:
    """Say what is doubtful about a year: nothing if it is given, and None if its sources never mention it."""
    year, known = int(figure.values[0]), [*backing.cited, *backing.background]
    if any(year in given.years or year in given.figure.values for given in known):
        return ""
    if backing.mentions_year(year):
        return f"The cited text does not give {year}, though its document mentions that year elsewhere."
    return None


def _doubt(
    figure: Figure, backing: Backing, unused: Sequence[SourceFigure], used: Sequence[SourceFigure], text: str
) -> str | None:
    """Say what is doubtful about a figure that is not cited: nothing if it is harmless, and None if it is missing."""
    said, rivals = as_written(figure), [given for given in unused if could_replace(figure, given)]
    # The claim leaves out the cited text's own figure for the same thing, or all of its figures of that kind.
    same_thing = [given for given in rivals if _is_about_the_same(figure, given)]
    displaced = same_thing or ([] if used else rivals)
    if is_minor(figure) and not same_thing:
        return ""
    if _is_among(figure, backing.background, text):
        if not displaced:
            return ""
        own = as_written(displaced[0].figure)
        return f"{said} comes from the user's words or from a name. The cited text gives {own}."
    if hedge := hedge_of(figure, text):
        alike = [given for given in backing.cited if could_replace(figure, given)]
        near = [given for given in alike if abs(abs(given.full) - figure.values[0]) <= abs(given.full) * _ROUGHLY]
        if near or (alike and hedge["bound"]):
            own, hedged = as_written((near or alike)[0].figure), text[hedge.start() : figure.end]
            return f'The cited text does not give {said}. It gives {own}, which "{hedged}" must fit.'
    if not displaced and _is_among(figure, backing.nearby, text):
        return f"The cited text does not give {said}, though the text around it does."
    if _is_share(figure, backing.cited) or _may_be_in_words(figure, backing, displaced, same_thing):
        return f"Code finds no {said} in the cited text, which may give it in words or in another form."
    return None


def is_minor(figure: Figure) -> bool:
    """Say whether a figure is a small number in words, which, as in "one of the two", may count what no text has."""
    return figure.spelt and figure.values[0] <= 10 and (figure.kind == "plain" or figure.values[0] == 1)


def could_replace(figure: Figure, given: SourceFigure) -> bool:
    """Say whether a source's figure is of the kind that the claim's might stand in place of."""
    if not given.figure.is_quantity:
        return False
    if given.column is not None or given.is_calculated:
        return given.figure.kind in ("plain", figure.kind) or figure.kind == "plain"
    return given.figure.kind == figure.kind or {given.figure.kind, figure.kind} == {"plain", "duration"}


def _is_about_the_same(figure: Figure, given: SourceFigure) -> bool:
    """Say whether two figures count the same thing, as in "9 offices" and "12 offices", or "2 years" and "9 months"."""
    if given.is_calculated:  # A claim need not state every value of its working.
        return False
    if figure.kind == given.figure.kind == "duration":
        return True
    if len(figure.noun) < 4 or (figure.spelt and figure.values[0] == 1):
        return False
    return figure.noun[:3] == given.figure.noun[:3] or figure.noun in given.heading.lower()


def _is_share(figure: Figure, cited: Sequence[SourceFigure]) -> bool:
    """Say whether a percentage is what two neighbouring numbers of a sentence come to, as in "3 of 5"."""
    counts = [given.value for given in cited if given.column is None and given.figure.kind == "plain"]
    shares = [100 * part / whole for part, whole in pairwise(counts) if 0 < part < whole]
    return figure.kind == "percent" and any(abs(share - figure.values[0]) <= figure.step / 2 for share in shares)


def _may_be_in_words(
    figure: Figure, backing: Backing, displaced: Sequence[SourceFigure], same_thing: Sequence[SourceFigure]
) -> bool:
    """Say whether the cited text may give a figure in words that code does not read: "half", "a year" or "zwölf"."""
    value = figure.values[0]
    if backing.is_foreign and figure.significant_digits <= 2 and value % 1 == 0:
        is_count = value <= 100 and figure.kind in ("plain", "duration")
        return not displaced or (is_count and not same_thing and all(given.column is None for given in displaced))
    if displaced or figure.kind == "money":
        return False
    if figure.kind == "percent":
        return value in (50, 100)
    return figure.kind == "duration" or (value % 1 == 0 and 0 <= value <= _SMALL)
