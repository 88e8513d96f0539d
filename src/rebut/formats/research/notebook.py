"""A run's view of the belief graph. It enters each round's statements, links them, and settles the gaps."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

from rebut.case.beliefs import Snapshot
from rebut.case.claims import Evidence
from rebut.case.entries import Numbered, Researched
from rebut.case.findings import as_entry, graph_of, stands, topic_of
from rebut.case.ledger import Change, Entry, GapOpened, GapResolved, GoalSet, Linked, Observed
from rebut.clerk.checks.quotes import flag_misquotations
from rebut.clerk.clerk import Clerk
from rebut.clerk.meaning.neighbours import Neighbours
from rebut.engine.debate import Debate
from rebut.formats.research.scouts import Findings, Scouts
from rebut.formats.research.types import Frame, Plan, Round
from rebut.options.research import ResearchOptions
from rebut.record import namespaces
from rebut.sources.corpus import Passage
from rebut.text import shorten

_RECALLED = 40  # Statements from a namespace's earlier questions.
_MOST_PAIRS = 80  # In one round.
_MOST_OPEN = 6  # Gaps. A new one opens only while there are fewer.


class Notebook:
    def __init__(self, debate: Debate, frame: Frame, options: ResearchOptions, scouts: Scouts) -> None:
        self._debate, self._frame, self._namespace = debate, frame, options.namespace
        self._store, self._topic = debate.store, topic_of(debate.case)
        self.graph = graph_of(debate.case, options.trust)
        self._clerk, self._scouts = Clerk(debate), scouts
        self._neighbours = Neighbours(self._clerk.encoders, self._store if self._namespace else None)
        self.tried: Counter[str] = Counter()

    @classmethod
    async def open(cls, debate: Debate, frame: Frame, options: ResearchOptions, scouts: Scouts) -> Self:
        notebook = cls(debate, frame, options, scouts)
        if options.namespace:
            await notebook._recall(options.namespace)
        inherited = [unknown.text for unknown in debate.admissible.unknowns]
        gaps = [GapOpened(text=shorten(text, 2_000), topic=notebook._topic) for text in (*inherited, *frame.gaps)]
        notebook._record(
            [GoalSet(text=shorten(frame.goal, 2_000), topic=notebook._topic), *gaps], "director", "framing"
        )
        return notebook

    def marked(self, prose: str) -> str:
        """Add a warning after each quotation that is not of the question, a gap or a finding."""
        findings = self.graph.observations.values()
        texts = [text for finding in findings for text in (finding.text, *(cited.quote for cited in finding.evidence))]
        return flag_misquotations(prose, [self._topic, *self._frame.gaps, *texts])

    def snapshot(self) -> Snapshot:
        return self.graph.snapshot(self._topic, self.tried)

    async def enter(self, number: int, plan: Plan, findings: Findings) -> Round:
        before, known = self.snapshot(), set(self.graph.observations)
        self.tried.update(set(plan.pursuing))
        self._record(filter(self._stands, findings.statements), "extractor", f"read in round {number}")
        new = sorted(self.graph.observations.keys() - known)
        self._record(await self._link(new), "clerk", f"compared in round {number}")

        unread = self.graph.about(self._topic) if number == 1 else set(new)  # Recalled beliefs may answer gaps too.
        statements = {name: self.graph.observations[name] for name in sorted(unread)}
        open_gaps = {gap.id: gap.text for gap in before.gaps if gap.status == "open"}
        answers, raised = await self._scouts.answer(open_gaps, statements)
        has_room = len(open_gaps) - len(answers) < _MOST_OPEN
        raised = [shorten(self.marked(text), 2_000) for text in raised[:1] if has_room]
        self._record(
            [GapResolved(gap=gap, by=by) for gap, by in answers.items()], "clerk", f"answered in round {number}"
        )
        opened = self._record(
            [GapOpened(text=text, topic=self._topic) for text in raised], "clerk", f"raised in round {number}"
        )

        after = self.snapshot()
        numbered = dict(self.graph.numbers)
        self.graph.keep_ids(after.beliefs)
        self._debate.case.enter(Numbered(numbers=dict(sorted(self.graph.numbers.items() - numbered.items()))))
        standing = {frozenset(conflict.texts) for conflict in before.contradictions if conflict.status == "confirmed"}
        return Round(
            **dict(plan),
            number=number,
            sources=sorted({page.source for page in findings.pages}),
            findings=len(new),
            failed_claims=findings.failed,
            conflicts=[
                conflict.texts
                for conflict in after.contradictions
                if conflict.status == "confirmed" and frozenset(conflict.texts) not in standing
            ],
            gaps_resolved=[open_gaps[gap] for gap in answers],
            gaps_opened=[entry.change.text for entry in opened if isinstance(entry.change, GapOpened)],
            clarity=after.clarity,
            next_value=after.moves[0].value if after.moves else 0,
        )

    def _record(self, changes: Iterable[Change], role: str, cause: str) -> list[Entry]:
        new = self.graph.apply(Entry(change=change, agent=role, cause=cause) for change in changes)
        self._debate.case.enter(*(as_entry(entry) if role == "extractor" else Researched(entry=entry) for entry in new))
        if self._namespace and new:  # A replay appends the same entries, which the ledger ignores.
            namespaces.append(self._store, self._namespace, new)
        return new

    def _stands(self, change: Change) -> bool:
        return stands(change, self._debate.case)

    async def _link(self, new: Sequence[str]) -> list[Linked]:
        debate, said = self._debate, self.graph.observations

        async def candidates() -> list[tuple[str, str]]:
            await self._learn()
            return self._neighbours.pairs(new)[:_MOST_PAIRS]

        pairs = await debate.step("clerk", "neighbours", new, list[tuple[str, str]], candidates)
        texts = [(said[first].text, said[second].text) for first, second in pairs]
        debate.progress(f"Comparing {len(pairs)} pairs of statements")
        found = await self._clerk.relate(texts)
        return [
            Linked(between=pair, relation=relation) for pair, relation in zip(pairs, found, strict=True) if relation
        ]

    async def _recall(self, namespace: str) -> None:
        """Take up the namespace as it stood when the run began, and what it holds that bears on this question."""

        async def stored() -> list[Entry]:
            return namespaces.read(self._store, namespace)

        async def nearest() -> list[str]:
            await self._learn()
            return await self._neighbours.near(self._topic, _RECALLED)

        held = await self._debate.step("clerk", "ledger", namespace, list[Entry], stored)
        recalled = self.graph.apply(entry for entry in held if self._stands(entry.change))
        self._debate.case.enter(*(Researched(entry=entry, recalled=True) for entry in recalled))
        names = await self._debate.step("clerk", "recall", namespace, list[str], nearest)
        earlier = [self.graph.observations[name] for name in names if name not in self.graph.about(self._topic)]
        bearings = await self._scouts.bearings(
            [_as_page(number, statement) for number, statement in enumerate(earlier)], "recall"
        )
        self._record(
            [
                statement.model_copy(update={**bearing._asdict(), "topic": self._topic})
                for n, statement in enumerate(earlier)
                if (bearing := bearings.get(f"S0.{n}"))
            ],
            "clerk",
            "recalled from the namespace",
        )

    async def _learn(self) -> None:
        await self._neighbours.learn({name: statement.text for name, statement in self.graph.observations.items()})


def _as_page(number: int, statement: Observed) -> Passage:
    text, source = statement.text, statement.source
    sentence = Evidence(id=f"S0.{number}", source=source, quote=text, location="", start=0, end=len(text))
    return Passage(number=-1 - number, source=source, sentences=[sentence])
