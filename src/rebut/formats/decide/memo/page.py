"""The first page of the memo: the answer, the table, the reasons, what is not known and the next step."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from rebut.case.question import Question
from rebut.case.rulings import Assessment, Reason
from rebut.case.sources import CaseSources
from rebut.formats.decide.memo.deciding_sums import deciding_sums, flip_chart
from rebut.formats.decide.memo.support import Supports
from rebut.formats.decide.types import Decision
from rebut.record.blocks import Block, Heading, Items, Table, Text
from rebut.report.document import WORDS, word_count

FLIPS = "What would flip it"
MOST_MISSING = 2  # Pieces of missing evidence on the page.
_BESIDE = 30  # Words that an export adds: the date, the appendix's title, and the files that were not read.
_MORE = "And {} more in the appendix."
_ABRIDGED = "The appendix completes each “…”, with any conditions."


@dataclass(frozen=True)
class Detail:
    """How much of a ruling a page holds."""

    findings: int = 999  # The cells that keep their words, and not only their rating.
    items: int = 99  # In each list.
    sums: int = 2
    flips: int = 3
    words: int = 9_999  # In each text.
    table: bool = True


_SHORTER = (
    Detail(items=3, sums=1),
    Detail(items=2, sums=1, flips=2, words=60),
    Detail(items=2, sums=1, flips=1, words=45),
    Detail(items=2, sums=1, flips=0, words=60),
    Detail(items=2, sums=1, flips=0, words=30),
    Detail(items=2, sums=1, flips=0, words=30, table=False),
    Detail(items=1, sums=0, flips=0, words=12, table=False),
)


class FirstPage:
    """`method` says which models sorted the evidence, if none argued or ruled."""

    def __init__(self, decision: Decision, question: Question, sources: CaseSources, method: str = "") -> None:
        self._decision, self._question, self._sources = decision, question, sources
        self._footer = [Text(label="Method", text=method)] if method else []
        self._claims = {claim.id: claim for claim in decision.claims}
        self._is_ruled_by_model = decision.decided_by in ("judge", "model")
        self._winner = decision.chosen_id
        self._required = {criterion.id for criterion in question.requirements}
        self._cells = sorted(decision.assessments, key=self._wording_priority)
        self.supports = Supports(decision.claims, decision.set_aside())

    @cached_property
    def detail(self) -> Detail:
        """Return the most detail that fits on the page."""
        room = WORDS - _BESIDE - len(f"{self._question.text} {self._decision.summary}".split())

        def is_too_long(detail: Detail, findings: int) -> bool:
            return word_count([*self.blocks(replace(detail, findings=findings)), *self._footer]) > room

        if not is_too_long(Detail(), len(self._cells)):
            return Detail()
        # The winner keeps its words on the requirements, which may set conditions. So do the failures, if they fit.
        own = sum(map(self._is_winners_requirement, self._cells))
        with_failures = own + len(self._decision.failed_cells())
        tries = [*((detail, with_failures) for detail in _SHORTER[:3]), *((detail, own) for detail in _SHORTER[1:])]
        detail = next((detail for detail, least in tries if not is_too_long(detail, least)), _SHORTER[-1])
        fitting = bisect_left(range(1, len(self._cells) + 1), True, key=partial(is_too_long, detail))
        return replace(detail, findings=fitting)

    @property
    def is_abridged(self) -> bool:
        """Tell whether the page leaves out any of the judge's words."""
        whole = Detail(sums=self.detail.sums, flips=self.detail.flips)
        return list(self.blocks(self.detail)) != list(self.blocks(whole))

    def fitted(self) -> list[Block]:
        return [*self.blocks(self.detail), *self._footer]

    def blocks(self, detail: Detail) -> Iterator[Block]:
        decision = self._decision
        if decision.changes:
            first, *rest = (change.text for change in decision.changes)
            yield from (Heading(text="What changed"), Text(text=_cut(first, detail)))
            yield from _items(rest, detail, extra=2)
            yield Heading(text="The answer now")
        if decision.answer:
            yield self.supports.of(decision.answer, []).under(_cut(decision.answer, detail))
        yield from section("Conditions", self._conditions(detail))
        if self._is_ruled_by_model:
            if decision.assessments and detail.table:
                yield from section("The options", self._table(detail))
            reasons = [self._reason(reason, detail, f"Reason {n}") for n, reason in enumerate(decision.reasons[:3], 1)]
            yield from section("Why", [*reasons, *self._sums[: detail.sums]])
        else:  # The reasons of a ruling by code are the best evidence for and against each option.
            yield from section("The evidence", (self._reason(reason, detail) for reason in decision.reasons))
        yield from section(FLIPS, flip_chart(decision.flips[: detail.flips], self.supports))
        yield from section(
            "What is not known", _items([*decision.missing[:MOST_MISSING], *self._weak_footing()], detail)
        )
        if decision.offered:
            yield Text(label="Not debated, but put forward in the sources", text=decision.offered)
        if decision.next_step:
            yield Text(label="Next step", text=_cut(decision.next_step, detail))

    @cached_property
    def _sums(self) -> list[Text]:
        return deciding_sums(self._decision, self._question, self.supports)

    def _conditions(self, detail: Detail) -> Iterator[Block]:
        conditions, most = self._decision.conditions, detail.items + 1
        for condition in conditions[:most]:
            yield self.supports.of_condition(condition, self._decision.cited()).under(_cut(condition, detail))
        if len(conditions) > most:
            yield Text(text=_MORE.format(len(conditions) - most))

    def _table(self, detail: Detail) -> Iterator[Block]:
        question = self._question
        cells = {(cell.option, cell.criterion): cell for cell in self._cells}
        criteria = [criterion for criterion in question.criteria if (question.ids[0], criterion.id) in cells]
        rows = [[cells[option, criterion.id] for option in question.ids] for criterion in criteria]
        supports = [[self.supports.of(cell.finding, cell.claims, cell.option) for cell in row] for row in rows]
        names = [
            _cut(option.text, detail) + (" (chosen)" if option.id == self._winner else "")
            for option in question.options
        ]
        yield Table(
            columns=["Criterion", *names],
            rows=[
                [
                    ("Must: " if criterion.kind == "requirement" else "") + _cut(criterion.text, detail),
                    *(self._cell(cell, detail) for cell in row),
                ]
                for criterion, row in zip(criteria, rows, strict=True)
            ],
            evidence=[[[], *(support.evidence for support in row)] for row in supports],
            workings=[[[], *(support.workings for support in row)] for row in supports],
            chosen=question.ids.index(self._winner) + 1 if self._winner else None,
        )
        if detail.findings < len(cells):
            yield Text(text=_ABRIDGED)

    def _is_winners_requirement(self, cell: Assessment) -> bool:
        return cell.option == self._winner and cell.criterion in self._required

    def _wording_priority(self, cell: Assessment) -> tuple[bool, ...]:
        """Return a sort key for which cells keep their words."""
        has_a_figure = any(character.isdigit() for character in cell.finding)
        reasons = (
            self._is_winners_requirement(cell),
            cell.rating == "fails",
            cell.rating == "meets",
            has_a_figure,
            cell.option == self._winner,
        )
        return tuple(not reason for reason in reasons)

    def _cell(self, cell: Assessment, detail: Detail) -> str:
        """Write a cell. A finding is given whole or not at all, since a condition may come at its end."""
        rating = cell.rating.capitalize()
        text = f"{rating}: {cell.finding}" if cell in self._cells[: detail.findings] else f"{rating}…"
        return text if cell.rating == "unknown" else text + self._caveat(cell.claims)

    def _reason(self, reason: Reason, detail: Detail, label: str = "") -> Text:
        text = _cut(reason.text, detail) + self._caveat(reason.claims)
        return self.supports.of(reason.text, reason.claims).under(text, label)

    def _weak_footing(self) -> Iterator[str]:
        cited = [self._claims[claim_id] for claim_id in self._decision.cited()]
        yield from dict.fromkeys(claim.caveat for claim in cited if claim.stands and claim.caveat)
        for conflict in self._decision.conflicts:
            if conflict.accepted and conflict.accepted in self._decision.cited():
                worked = self._claims[conflict.accepted].calculation
                subject = f" on “{worked.label}”" if worked and worked.label else ""
                yield f"Figures differed{subject}. {conflict.text}"
        stability = self._decision.stability if self._is_ruled_by_model else None
        if stability and stability.reasons and (first := stability.reasons[0]).single_source:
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


def _items(texts: Sequence[str], detail: Detail, extra: int = 0) -> list[Block]:
    most = detail.items + extra
    more = [_MORE.format(len(texts) - most)] if len(texts) > most else []
    return [Items(items=[*(_cut(text, detail) for text in texts[:most]), *more])] if texts else []


def _cut(text: str, detail: Detail) -> str:
    parts = text.split()
    return text if len(parts) <= detail.words else " ".join(parts[: detail.words]) + "…"


def section(title: str, blocks: Iterable[Block]) -> list[Block]:
    body = list(blocks)
    return [Heading(text=title), *body] if body else []
