"""The first page of the memo: the answer, the table, the reasons, what is not known and the next step."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from rebut.case.calculations import equation, margin, verdict
from rebut.case.claims import Claim, Evidence
from rebut.case.question import Question
from rebut.case.rulings import Assessment
from rebut.case.sources import CaseSources
from rebut.formats.decide.types import Decision
from rebut.record.blocks import Block, Heading, Items, Table, Text
from rebut.report.document import WORDS, word_count
from rebut.sources.keywords import search_terms
from rebut.text import words

_BESIDE = 25  # Words that an export adds: the appendix's title, and the files that were not read.
_NOTES = 3  # For one reason. A cell has one.


@dataclass(frozen=True)
class Detail:
    """How much of a ruling a page holds."""

    findings: int = 999  # The cells that keep their words, and not only their rating.
    items: int = 99  # In each list.
    sums: int = 2
    words: int = 9_999  # In each text.
    table: bool = True


_SHORTER = (
    Detail(items=3, sums=1),
    Detail(items=2, sums=1, words=60),
    Detail(items=2, sums=1, words=45),
    Detail(items=2, sums=0, words=60),
    Detail(items=2, sums=0, words=30),
    Detail(items=2, sums=0, words=30, table=False),
    Detail(items=1, sums=0, words=12, table=False),
)


def page(decision: Decision, question: Question, sources: CaseSources, method: str) -> tuple[list[Block], bool]:
    """Return the fullest page that fits, and whether anything was left for the appendix.

    `method` says which models sorted the evidence, if none argued or ruled.
    """
    room = WORDS - _BESIDE - len(f"{question.text} {decision.summary}".split())
    footer = [Text(label="Method", text=method)] if method else []

    def blocks(detail: Detail) -> list[Block]:
        return [*FirstPage(decision, question, sources, detail).blocks(), *footer]

    def is_too_long(detail: Detail, findings: int) -> bool:
        return word_count(blocks(replace(detail, findings=findings))) > room

    if word_count(whole := blocks(Detail())) <= room:
        return whole, False
    detail = next((shorter for shorter in _SHORTER if not is_too_long(shorter, 0)), _SHORTER[-1])
    fitting = bisect_left(range(1, len(decision.assessments) + 1), True, key=partial(is_too_long, detail))
    return blocks(replace(detail, findings=fitting)), True


class FirstPage:
    def __init__(self, decision: Decision, question: Question, sources: CaseSources, detail: Detail) -> None:
        self._decision, self._question, self._sources, self._detail = decision, question, sources, detail
        self._claims = {claim.id: claim for claim in decision.claims}
        self._is_ruled_by_model = decision.decided_by in ("judge", "model")
        self._worded = sorted(decision.assessments, key=self._wording_priority)[: detail.findings]

    def blocks(self) -> Iterator[Block]:
        decision = self._decision
        if decision.changes:
            first, *rest = (change.text for change in decision.changes)
            yield from (Heading(text="What changed"), Text(text=self._cut(first)))
            yield from self._items(rest, extra=2)
            yield Heading(text="The answer now")
        if decision.answer:
            yield Text(text=self._cut(decision.answer))
        yield from section("Conditions", self._items(decision.conditions, extra=1))
        if self._is_ruled_by_model:
            if decision.assessments and self._detail.table:
                yield from (Heading(text="The options"), self._table())
            yield from section("Why", [*self._reasons(), *self._sums()])
        else:
            yield from section("The evidence", self._evidence())
        yield from section("What is not known", self._items([*decision.missing[:2], *self._weak_footing()]))
        if decision.offered:
            yield Text(label="Not debated, but put forward in the sources", text=decision.offered)
        if decision.next_step:
            yield Text(label="Next step", text=self._cut(decision.next_step))

    def _table(self) -> Table:
        cells = {(cell.option, cell.criterion): cell for cell in self._decision.assessments}
        criteria = [
            criterion for criterion in self._question.criteria if (self._question.ids[0], criterion.id) in cells
        ]
        rows = [[cells[option, criterion.id] for option in self._question.ids] for criterion in criteria]
        return Table(
            columns=["Criterion", *(self._cut(option.text) for option in self._question.options)],
            rows=[
                [
                    ("Must: " if criterion.kind == "requirement" else "") + self._cut(criterion.text),
                    *map(self._cell, row),
                ]
                for criterion, row in zip(criteria, rows, strict=True)
            ],
            evidence=[[[], *(self._notes(cell.finding, cell.claims, 1) for cell in row)] for row in rows],
        )

    def _wording_priority(self, cell: Assessment) -> tuple[bool, ...]:
        """Return a sort key for which cells keep their words: failures first, then figures, then the winner."""
        is_the_winner = self._question.option(cell.option).text == self._decision.choice
        has_a_figure = any(character.isdigit() for character in cell.finding)
        return cell.rating != "fails", not (has_a_figure and is_the_winner), not has_a_figure, not is_the_winner

    def _cell(self, cell: Assessment) -> str:
        rating = cell.rating.capitalize()
        text = f"{rating}: {self._cut(cell.finding)}" if cell in self._worded else rating
        return text if cell.rating == "unknown" else text + self._caveat(cell.claims)

    def _reasons(self) -> Iterator[Block]:
        for number, reason in enumerate(self._decision.reasons[:3], 1):
            text = self._cut(reason.text) + self._caveat(reason.claims)
            yield Text(label=f"Reason {number}", text=text, evidence=self._notes(reason.text, reason.claims, _NOTES))

    def _evidence(self) -> Iterator[Block]:
        """Yield the best evidence for and against each option, which is all that a ruling by code rests on."""
        for reason in self._decision.reasons:
            text = self._cut(reason.text) + self._caveat(reason.claims)
            yield Text(text=text, evidence=self._notes(reason.text, reason.claims, 1))

    def _sums(self) -> Iterator[Block]:
        """Yield the working of the calculations that the ruling cites, first those that come nearest their limit."""
        claims = [claim for claim in self._standing(self._decision.cited()) if claim.calculation]
        worked = {claim.calculation.result: claim for claim in reversed(claims) if claim.calculation}
        distinct = [claim for claim in claims if claim in worked.values()]
        distinct.sort(key=_distance_from_limit)
        for claim in distinct[: self._detail.sums]:
            assert claim.calculation
            working = f"{equation(claim.calculation)}. {verdict(claim.calculation)}".strip()
            yield Text(label="Working", text=working, evidence=self._notes(working, [claim.id], _NOTES))

    def _weak_footing(self) -> Iterator[str]:
        yield from dict.fromkeys(claim.caveat for claim in self._standing(self._decision.cited()) if claim.caveat)
        for conflict in self._decision.conflicts:
            if conflict.accepted and conflict.accepted in self._decision.cited():
                yield f"Figures differed. {conflict.text}"
        stability = self._decision.stability
        if (
            self._is_ruled_by_model
            and stability
            and stability.reasons
            and (first := stability.reasons[0]).single_source
        ):
            yield f"Reason 1 rests on one source alone, {self._sources.path_of(first.sources[0])}."

    def _caveat(self, ids: Sequence[str]) -> str:
        claims = [self._claims[claim_id] for claim_id in ids]
        if any(claim.struck for claim in claims):
            return " (rests on struck evidence)"
        if any(claim.stale for claim in claims):
            return " (rests on evidence that has changed)"
        if any(claim.caveat for claim in claims):
            return " (rests on a withdrawn figure)"
        sourced = any(claim.evidence for claim in self._claims.values())
        is_supported = any(claim.stands and claim.status == "supported" for claim in claims)
        return " (unchecked)" if sourced and not is_supported else ""

    def _notes(self, text: str, ids: Sequence[str], most: int) -> list[Evidence]:
        """Choose the quotations that say most of what the text says, each for what the earlier ones left unsaid.

        Given room for several, each claim's main quotation comes first, so that one claim cannot crowd out another.
        """
        claims = self._standing(ids)
        every = [evidence for claim in claims for evidence in _quotable(claim)]
        main = [
            max(quotable, key=partial(_shared_words, set(search_terms(f"{text} {claim.text}"))))
            for claim in claims
            if most > 1 and (quotable := _quotable(claim))
        ]
        unsaid, chosen = set(search_terms(text)), list[Evidence]()
        for quotations in (main, every):
            while quotations and len(chosen) < most:
                best = max(quotations, key=partial(_shared_words, unsaid))
                if chosen and not _shared_words(unsaid, best):
                    break
                chosen.append(best)
                unsaid -= set(words(best.quote))
        return chosen

    def _standing(self, ids: Sequence[str]) -> list[Claim]:
        return [claim for claim_id in ids if (claim := self._claims[claim_id]).stands]

    def _items(self, texts: Sequence[str], extra: int = 0) -> list[Block]:
        most = self._detail.items + extra
        more = [f"And {len(texts) - most} more in the appendix."] if len(texts) > most else []
        return [Items(items=[*map(self._cut, texts[:most]), *more])] if texts else []

    def _cut(self, text: str) -> str:
        parts = text.split()
        return text if len(parts) <= self._detail.words else " ".join(parts[: self._detail.words]) + "…"


def _shared_words(terms: set[str], evidence: Evidence) -> int:
    return len(terms.intersection(words(evidence.quote)))


def _distance_from_limit(claim: Claim) -> float:
    """Return how far a claim's calculation is from its limit, as a share of that limit. Infinite if it has none."""
    if not (claim.calculation and claim.calculation.requirement):
        return math.inf
    return float(margin(claim.calculation)) / (abs(claim.calculation.requirement.limit) or 1)


def _quotable(claim: Claim) -> list[Evidence]:
    """Return a claim's evidence, less any row that is cited only to name the column that a sum is taken over."""
    inputs = claim.calculation.inputs if claim.calculation else []
    cited = [(evidence, [given for given in inputs if evidence.id in given.cites]) for evidence in claim.evidence]
    return [
        evidence
        for evidence, gives in cited
        if not gives or any(given.take == "value" and given.query is None for given in gives)
    ]


def section(title: str, blocks: Iterable[Block]) -> list[Block]:
    body = list(blocks)
    return [Heading(text=title), *body] if body else []
