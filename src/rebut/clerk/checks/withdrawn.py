"""Figures that an earlier edition gave and its successor no longer does. Other documents may still repeat them."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from rebut.case.claims import Claim
from rebut.case.units import decimal, parse_unit
from rebut.clerk.numbers.parse import Figure, find_figures
from rebut.record.documents import SourceFile
from rebut.sources.corpus import Corpus
from rebut.sources.identity import Source
from rebut.sources.keywords import search_terms

_LEAST = 13  # A smaller whole number is a count that any text might have.
_NEARBY = 80  # Characters on each side of a figure, which say what it is about.


class _Withdrawal(NamedTuple):
    old: str
    new: str
    successor: str  # The full name of `new`.
    subject: set[str]


class WithdrawnFigures:
    def __init__(self, corpus: Corpus | None, earlier_versions: Iterable[SourceFile]) -> None:
        self._by_value: defaultdict[Decimal, list[_Withdrawal]] = defaultdict(list)
        if corpus is None:
            return
        for name, successor in corpus.successors.items():
            old = corpus.sources[name]
            self._compare(old.path, old.document.text, corpus.parts_of(successor.file))
        for file in earlier_versions:
            text = "\n".join(document.text for document in file.documents)
            self._compare(f"an earlier version of {file.path}", text, corpus.parts_of(file.name))

    def caveat(self, claim: Claim) -> str:
        """Say which of a claim's figures was withdrawn, or return an empty string."""
        withdrawal = self.withdrawal(claim)
        return withdrawal[0] if withdrawal else ""

    def withdrawal(self, claim: Claim) -> tuple[str, str] | None:
        """Return a claim's caveat, if it has one, with the name of the edition that no longer gives the figure."""
        if not self._by_value:
            return None
        cited = {evidence.source for evidence in claim.evidence}
        quoted = " ".join(evidence.quote for evidence in claim.evidence)
        used = {value for figure in _telling_figures(claim.text) for value in figure.values}
        if claim.calculation:
            for given in claim.calculation.inputs:
                used |= {decimal(given.value), decimal(given.value) * parse_unit(given.unit).scale}
        for figure in _telling_figures(quoted):
            if figure.values[0] not in used:
                continue
            for withdrawal in self._by_value.get(figure.values[0], []):
                if withdrawal.successor not in cited and withdrawal.subject & _subject(quoted, figure):
                    written = _with_currency(quoted, figure)
                    said = f"{written} was given by {withdrawal.old}, and {withdrawal.new} no longer gives it."
                    return said, withdrawal.successor
        return None

    def _compare(self, old_name: str, old_text: str, successors: Sequence[Source]) -> None:
        if not successors:
            return
        still_given = {
            value for source in successors for figure in find_figures(source.document.text) for value in figure.values
        }
        for figure in _telling_figures(old_text):
            if still_given.isdisjoint(figure.values):
                withdrawal = _Withdrawal(old_name, successors[0].path, successors[0].name, _subject(old_text, figure))
                self._by_value[figure.values[0]].append(withdrawal)


def _telling_figures(text: str) -> list[Figure]:
    figures = (figure for figure in find_figures(text) if not figure.is_year)
    return [
        figure for figure in figures if figure.kind == "percent" or figure.values[0] >= _LEAST or figure.values[0] % 1
    ]


def _with_currency(text: str, figure: Figure) -> str:
    sign = text[figure.start - 1] if figure.start else " "
    return sign + figure.written if unicodedata.category(sign) == "Sc" else figure.written


def _subject(text: str, figure: Figure) -> set[str]:
    nearby = text[max(0, figure.start - _NEARBY) : figure.end + _NEARBY]
    return {word for word in search_terms(nearby) if word.isalpha()}
