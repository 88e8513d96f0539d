"""A belief graph for other people's agents."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, Self

from pydantic import TypeAdapter, ValidationError

from rebut.blocking import blocking
from rebut.case.beliefs import Snapshot
from rebut.case.claims import Side
from rebut.case.graph import Graph
from rebut.case.ledger import Change, Entry, EvidenceKind, GapResolved, Linked, Observed
from rebut.clerk.briefing import briefing
from rebut.clerk.meaning import relations
from rebut.clerk.meaning.neighbours import Neighbours
from rebut.clerk.meaning.statements import from_sentence
from rebut.errors import InputError
from rebut.models import embedded
from rebut.options.research import ResearchOptions
from rebut.readers.document import Document
from rebut.record import namespaces
from rebut.record.store import Store
from rebut.runner.config import load_config, validated
from rebut.sources.corpus import make_passage
from rebut.sources.passages import passages
from rebut.text import one_line, storable, words

MAX_PAGE = 1_000_000  # Characters.
_CHANGE: TypeAdapter[Change] = TypeAdapter(Change)
_TYPES = {"belief": "observed", "gap": "gap_opened", "goal": "goal_set"}


class Beliefs:
    """One agent's handle on a namespace. Agents in any process share it through the store, where it persists.

    `trust` maps part of a source's name to a weight, where 1 is usual. With `models`, which is the default when the
    `local` extra is installed, the embedded models fuse paraphrases and find contradictions.
    """

    def __init__(
        self,
        namespace: str,
        agent: str = "agent",
        *,
        trust: Mapping[str, float] | None = None,
        models: bool | None = None,
        store: str | os.PathLike[str] | None = None,
    ) -> None:
        options = validated(ResearchOptions, {"namespace": namespace, "trust": trust or {}})
        if models:
            embedded.require("Beliefs(models=True)")
        self.namespace, self.agent = namespace, agent
        self._encoders = load_config(None).encoders if (embedded.available() if models is None else models) else None
        self._store = Store(store)
        self._graph = Graph(options.trust)
        self._neighbours = Neighbours(self._encoders, self._store)
        self._unlearned: dict[str, str] = {}
        self._position = 0
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._store.close()

    def add(
        self,
        text: str | Iterable[str],
        type: Literal["belief", "gap", "goal"] = "belief",
        *,
        source: str | None = None,
        kind: EvidenceKind = "report",
        confidence: float = 0.9,
        side: Side | None = None,
    ) -> list[str]:
        """Add one or several beliefs, gaps or goals, and return their ids. A belief's source defaults to the agent."""
        fields = {
            "type": _TYPES.get(type, type),
            "source": source or self.agent,
            "kind": kind,
            "confidence": confidence,
        }
        try:
            texts = [one_line(storable(statement)) for statement in ([text] if isinstance(text, str) else text)]
            changes = [_CHANGE.validate_python({**fields, "side": side, "text": statement}) for statement in texts]
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(f"Cannot add that {type}: {(problem['loc'] or ['type'])[-1]}: {problem['msg']}.") from None
        self._enter(changes, "added")
        return [getattr(change, "id", "") for change in changes]

    def after(self, text: str, source: str) -> list[str]:
        """Take in what a source said, after reading it. Each sentence becomes a belief that quotes it."""
        if len(text) > MAX_PAGE or not source:
            raise InputError(f"A page needs a source's name, and at most {MAX_PAGE:,} characters.")
        page = Document(storable(text))
        cut = [make_passage(number, source, page, spans) for number, spans in enumerate(passages(page.text), 1)]
        statements = [found for passage in cut for sentence in passage.sentences if (found := from_sentence(sentence))]
        self._enter(statements, f"read {source}")
        return [statement.id for statement in statements]

    def resolve(self, gap: str, by: str | Sequence[str] | None = None) -> None:
        """Close a gap, named by its id or text, on the beliefs that answer it: those in `by`, or else the nearest."""
        with self._lock:
            gaps = [known for known in self.read().gaps if gap == known.id or words(gap) == words(known.text)]
            if not gaps:
                raise InputError(f"There is no gap '{gap}'. `read().gaps` lists them.")
            if by is None:
                by = blocking(self._nearest)(gaps[0].text)
            ids = [by] if isinstance(by, str) else list(by)
            if not ids or not self._graph.observations.keys() >= set(ids):
                raise InputError(
                    "A gap closes only on evidence. Add the belief that answers it, and pass its id as `by`."
                )
            self._enter([GapResolved(gap=known.id, by=sorted(ids)) for known in gaps], "resolved")

    def read(self) -> Snapshot:
        """Return the graph as it stands, with every agent's changes."""
        with self._lock:
            self._catch_up()
            return self._graph.snapshot()

    def before(self) -> str:
        """Write a briefing for the prompt of a turn: goals, beliefs by tier, conflicts, gaps and best moves."""
        return briefing(self.read()).render()

    def snapshot(self) -> dict[str, object]:
        """Return the graph and its ledger, as JSON values."""
        with self._lock:
            graph = self.read().model_dump(mode="json")
            return graph | {"ledger": [entry.model_dump(mode="json") for entry in self._graph.entries.values()]}

    def _enter(self, changes: Sequence[Change], cause: str) -> None:
        """Store changes, then link them.

        In that order, of two agents writing at once, one sees the other's statements.
        """
        with self._lock:
            self._append(changes, cause)
            if names := list(dict.fromkeys(change.id for change in changes if isinstance(change, Observed))):
                self._append(blocking(self._link)(names), f"compared after: {cause}")

    def _append(self, changes: Sequence[Change], cause: str) -> None:
        namespaces.append(
            self._store, self.namespace, [Entry(change=change, agent=self.agent, cause=cause) for change in changes]
        )
        self._catch_up()

    def _catch_up(self) -> None:
        entries = namespaces.read(self._store, self.namespace, self._position)
        self._position += len(entries)
        self._graph.apply(entries)
        self._unlearned |= {
            entry.change.id: entry.change.text for entry in entries if isinstance(entry.change, Observed)
        }

    async def _learn(self) -> None:
        await self._neighbours.learn(self._unlearned)
        self._unlearned = {}

    async def _link(self, names: list[str]) -> list[Linked]:
        await self._learn()
        pairs, said = self._neighbours.pairs(names), self._graph.observations
        texts = [(said[first].text, said[second].text) for first, second in pairs]
        found = await (relations.by_entailment(self._encoders, texts) if self._encoders else relations.by_words(texts))
        return [
            Linked(between=pair, relation=relation) for pair, relation in zip(pairs, found, strict=True) if relation
        ]

    async def _nearest(self, question: str) -> list[str]:
        await self._learn()
        return await self._neighbours.near(question, 1)
