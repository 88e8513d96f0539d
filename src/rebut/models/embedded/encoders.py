"""The small English models that read rather than write: embeddings, reranking, entailment and narrow questions."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from rebut.models.embedded.runtime import checkpoint, compute

T = TypeVar("T", bound=Hashable)
Scores = NDArray[np.float32]
Pair = tuple[str, str]
OnProgress = Callable[[int, int], None]  # Receives the number done and the total.

ENTAILED = 0.7  # The probability from which a premise counts as saying what its hypothesis says.

_BATCH = 16
_REMEMBERED = 20_000
_known: dict[Hashable, Any] = {}  # By model, labels and input. A run meets the same sentences again and again.
_watcher: ContextVar[Callable[[str], None]] = ContextVar("watcher", default=lambda model: None)


@contextmanager
def watching(watcher: Callable[[str], None]) -> Iterator[None]:
    """Tell `watcher` a model's name whenever this task, or one that it starts, gives that model something to read."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


class Encoders(BaseModel):
    """Each is a Hugging Face name or a folder, and is loaded when first used."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    embedding: str = "sentence-transformers/all-MiniLM-L6-v2"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    entailment: str = "cross-encoder/nli-deberta-v3-base"
    facts: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"  # Entailment again, trained also on fact checks.
    claims: str = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"  # Slower and better, for a few sentences.
    questions: str = "google/flan-t5-large"  # A text-to-text model or a chat model.

    async def embed(self, texts: Sequence[str], on_progress: OnProgress | None = None) -> Scores:
        """Return a unit vector for each text."""
        return await _remembered(self.embedding, _later("scoring", "vectors", self.embedding), texts, on_progress)

    async def cosines(self, rows: Sequence[str], columns: Sequence[str]) -> Scores:
        """Return how near in meaning each text of `rows` is to each of `columns`."""
        if not (rows and columns):
            return np.zeros((len(rows), len(columns)), dtype=np.float32)
        return np.asarray(await self.embed(rows) @ (await self.embed(columns)).T)

    async def rerank(self, pairs: Sequence[Pair]) -> Scores:
        """Score how well each passage answers its query, for (query, passage) pairs."""
        return await _remembered(self.reranker, _later("scoring", "logits", self.reranker), pairs)

    async def odds(self, prompts: Sequence[str], labels: Pair, on_progress: OnProgress | None = None) -> Scores:
        """Return, for each question, the log-odds that its answer is the first label rather than the second."""
        run = _later("choosing", "label_logits", self.questions, labels)
        logits = await _remembered(self.questions, run, prompts, on_progress, labels)
        return logits[:, 0] - logits[:, 1]

    async def entail(self, pairs: Sequence[Pair]) -> Scores:
        """Return logits of entailment, neutrality and contradiction, for (premise, hypothesis) pairs."""
        return await _remembered(self.entailment, _later("scoring", "nli_logits", self.entailment), pairs)

    async def weigh(self, pairs: Sequence[Pair]) -> Scores:
        """Return the entailment model's probabilities of entailment, neutrality and contradiction."""
        return _probabilities(await self.entail(pairs))

    async def weigh_facts(self, pairs: Sequence[Pair]) -> Scores:
        """Return the `facts` model's probabilities of entailment, neutrality and contradiction."""
        return _probabilities(await _remembered(self.facts, _later("scoring", "nli_logits", self.facts), pairs))

    async def weigh_claims(self, pairs: Sequence[Pair]) -> Scores:
        """Return the `claims` model's probabilities of entailment, neutrality and contradiction.

        The model is slow to start on a batch, so callers that are waiting share one.
        """
        mine, run = _Asked(self.claims, pairs), _later("scoring", "nli_logits", self.claims)

        def job() -> Scores:
            if mine.scores is None:
                batch = [
                    mine,
                    *(
                        asked
                        for asked in _waiting.copy() - {mine}
                        if asked.model == mine.model and asked.scores is None
                    ),
                ]
                logits = _in_batches(run, [pair for asked in batch for pair in asked.pairs], size=_BATCH // 2)
                for asked in batch:
                    asked.scores, logits = _probabilities(logits[: len(asked.pairs)]), logits[len(asked.pairs) :]
            return np.asarray(mine.scores)

        if pairs:
            _watcher.get()(self.claims)
        _waiting.add(mine)
        try:
            return await compute(job) if pairs else await self.weigh([])
        finally:
            _waiting.discard(mine)


@dataclass(eq=False)
class _Asked:
    model: str
    pairs: Sequence[Pair]
    scores: Scores | None = None


_waiting: set[_Asked] = set()


def _later(module: str, function: str, *arguments: object) -> Callable[[list[Any]], Any]:
    """Wrap a function whose module needs torch, so that it is imported on the models' thread with the first batch."""
    return lambda batch: getattr(import_module(f"rebut.models.embedded.{module}"), function)(*arguments, batch)


def _probabilities(logits: Scores) -> Scores:
    return np.asarray(np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True))


async def _remembered(
    model: str,
    run: Callable[[list[T]], Any],
    items: Sequence[T],
    on_progress: OnProgress | None = None,
    labels: Pair | None = None,
) -> Scores:
    if not items:
        return np.empty((0, 3), dtype=np.float32)
    _watcher.get()(model)
    rows = {item: _known.get((model, labels, item)) for item in items}
    new = sorted((item for item, row in rows.items() if row is None), key=lambda item: len(str(item)))
    step = _BATCH if on_progress else len(items)
    for start in range(0, len(new), step):
        if on_progress:
            on_progress(start, len(new))
        part = new[start : start + step]
        rows |= zip(part, await compute(partial(_in_batches, run, part)), strict=True)
    if len(_known) > _REMEMBERED:
        _known.clear()
    _known.update({(model, labels, item): rows[item] for item in new[:_REMEMBERED]})
    return np.array([rows[item] for item in items])


def _in_batches(run: Callable[[list[T]], Any], items: Sequence[T], size: int = _BATCH) -> Scores:
    """Run in batches of similar length, which wastes the least on padding, and restore the order."""
    order = sorted(range(len(items)), key=lambda n: len(str(items[n])))
    batches = []
    for start in range(0, len(order), size):
        checkpoint()
        batches.append(run([items[n] for n in order[start : start + size]]))
    return np.asarray(np.concatenate(batches)[np.argsort(order)], dtype=np.float32)
