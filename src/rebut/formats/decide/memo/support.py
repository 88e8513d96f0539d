"""The footnotes of a ruling's words: the quotations of the claims that they rest on, and the working of each sum."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rebut.case.calculations import Input, against_limit, equation
from rebut.case.claims import Claim, Evidence
from rebut.case.flips import Flip
from rebut.case.units import written
from rebut.clerk.numbers.match import missing_figures
from rebut.clerk.numbers.parse import find_figures, without_figures
from rebut.record.blocks import Text, Working, WorkingInput
from rebut.sources.keywords import search_terms
from rebut.text import capitalised


@dataclass
class Support:
    evidence: list[Evidence] = field(default_factory=list)
    workings: list[Working] = field(default_factory=list)

    def under(self, text: str, label: str = "") -> Text:
        return Text(label=label, text=text, evidence=self.evidence, workings=self.workings)


class Supports:
    """Finds what supports a text, among the claims that still stand."""

    def __init__(self, claims: Sequence[Claim], rejected: set[str]) -> None:
        self._claims = {claim.id: claim for claim in claims if claim.stands}
        self._worked = [claim for claim in self._claims.values() if claim.calculation and claim.id not in rejected]
        self._found: dict[object, Support] = {}  # A page is laid out many times over, to find the fullest that fits.

    def of(self, text: str, ids: Sequence[str], option: str | None = None) -> Support:
        """Give the support of the claims that a text cites, and the working of any other sum whose result it states."""
        key = (text, tuple(ids), option)
        if key not in self._found:
            cited = [self._claims[claim_id] for claim_id in ids if claim_id in self._claims]
            claims = [*cited, *self._uncited_sums(text, cited, option)]
            quotations = [quotation for claim in claims for quotation in _quotations(text, claim)]
            distinct = {(quotation.source, quotation.start, *quotation.columns): quotation for quotation in quotations}
            workings = {working.text: working for claim in claims if (working := _working(claim))}
            self._found[key] = Support(list(distinct.values()), list(workings.values()))
        return self._found[key]

    def of_condition(self, text: str, cited: Sequence[str]) -> Support:
        """Give the support of a condition, for which a judge names no claim.

        That is each quotation of the ruling's `cited` claims that has its figures, or else any sum that it states.
        """
        key = (text, "condition")
        if key not in self._found:
            claims = [self._claims[claim_id] for claim_id in cited if claim_id in self._claims]
            quotations = {quotation.id: quotation for claim in claims for quotation in claim.evidence}
            giving = [quotation for quotation in quotations.values() if _has_figures_of(text, quotation.quote)]
            self._found[key] = Support(giving) if giving else self.of(text, [])
        return self._found[key]

    def of_input(self, flip: Flip) -> Support:
        """Give the source of the input that would flip a decision."""
        claims = [self._claims[claim_id] for claim_id in flip.claims]
        for claim in claims:
            for given in claim.calculation.inputs if claim.calculation else []:
                is_the_input = given.value == flip.value and flip.label.startswith(given.words)
                if is_the_input and (given.query or not given.cites):
                    text = f"{_input(given, claim).text}."
                    return Support(flip.evidence, [Working(text=text, inputs=[], evidence=flip.evidence)])
        return Support(flip.evidence)

    def _uncited_sums(self, text: str, cited: Sequence[Claim], option: str | None) -> list[Claim]:
        """Find, for each amount that the cited claims do not give, the only sum that comes to it."""
        given = " ".join([*(claim.text for claim in cited), *map(_result, cited)])
        candidates = [claim for claim in self._worked if option is None or claim.option in (None, option)]
        found = []
        for amount in set(_amounts(text)).intersection(missing_figures(text, given)):
            matches = [claim for claim in candidates if not missing_figures(amount, _result(claim))]
            if len({claim.option for claim in matches}) == 1:
                found.append(matches[0])
        return [claim for claim in candidates if claim in found]


def _result(claim: Claim) -> str:
    return claim.calculation.figure if claim.calculation else ""


def _amounts(text: str) -> list[str]:
    """List a text's figures, less years, labels and small counts, which many unrelated sentences share."""
    figures = [figure for figure in find_figures(text) if figure.is_quantity]
    return [figure.written for figure in figures if sum(map(str.isdigit, figure.written)) > 2 or figure.kind != "plain"]


def _has_figures_of(text: str, quote: str) -> bool:
    """Say whether a quotation has all of a text's figures, which are not only years, and one of its words too."""
    figures = find_figures(text)
    if not any(figure.is_quantity and not figure.spelt for figure in figures) or missing_figures(text, quote):
        return False
    return not set(search_terms(without_figures(text, figures))).isdisjoint(search_terms(quote))


def _quotations(text: str, claim: Claim) -> list[Evidence]:
    """Return a claim's quotations, less any that only gives an amount which the text does not state."""
    if claim.calculation:
        return claim.evidence
    amounts = " ; ".join(_amounts(text))
    absent = len(missing_figures(amounts, ""))
    giving = [quotation for quotation in claim.evidence if len(missing_figures(amounts, quotation.quote)) < absent]
    if not giving:
        return claim.evidence
    unsaid = set(search_terms(text)).difference(*(search_terms(quotation.quote) for quotation in giving))
    return [
        quotation
        for quotation in claim.evidence
        if quotation in giving or not _amounts(quotation.quote) or unsaid.intersection(search_terms(quotation.quote))
    ]


def _working(claim: Claim) -> Working | None:
    if not (calculation := claim.calculation):
        return None
    cited = {name for given in calculation.inputs for name in given.cites}
    return Working(
        text=f"{equation(calculation)}. {against_limit(calculation)}".strip(),
        inputs=[_input(given, claim) for given in calculation.inputs],
        evidence=[quotation for quotation in claim.evidence if quotation.id in cited],
    )


def _input(given: Input, claim: Claim) -> WorkingInput:
    """Describe an input. One that was worked out from a table has no quotation, since no one row gives it."""
    text = f"{capitalised(given.words)}, {written(given.value, given.unit, exact=True)}"
    quotations = [quotation for quotation in claim.evidence if quotation.id in given.cites]
    if quotations and given.take == "value" and not given.query:
        return WorkingInput(text=text, evidence=quotations)
    rows = given.query.working.rstrip(".") if given.query else ""
    return WorkingInput(text=". ".join(filter(None, [f"{text}, is {given.origin}", rows])))
