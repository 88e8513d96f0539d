"""The small English models that read rather than write: embeddings, reranking and entailment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from rebut.errors import InputError
from rebut.models.embedded.hub import fetch
from rebut.models.embedded.runtime import checkpoint, compute, device, quieten

T = TypeVar("T")
Scores = NDArray[np.float32]
Pair = tuple[str, str]

ENTAILED = 0.7  # The probability from which a premise counts as saying what its hypothesis says.

_BATCH = 16
_REMEMBERED = 20_000
_vectors: dict[tuple[str, str], Any] = {}  # By model and text. Searches meet the same passages again and again.
_NLI_LABELS = ("entailment", "neutral", "contradiction")


class Encoders(BaseModel):
    """Each is a Hugging Face name or a folder, and is loaded when first used."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    embedding: str = "sentence-transformers/all-MiniLM-L6-v2"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    entailment: str = "cross-encoder/nli-deberta-v3-base"
    facts: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"  # Entailment again, trained also on fact checks.
    claims: str = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"  # Slower and better, for a few sentences.

    async def embed(self, texts: Sequence[str]) -> Scores:
        """A unit vector for each text."""

        def run(batch: list[str]) -> Any:
            return _embedder(self.embedding).encode(batch, normalize_embeddings=True, show_progress_bar=False)

        vectors = {text: _vectors.get((self.embedding, text)) for text in texts}
        new = [text for text, vector in vectors.items() if vector is None]
        vectors |= zip(new, await _by_length(run, new), strict=True)
        if len(_vectors) > _REMEMBERED:
            _vectors.clear()
        _vectors.update({(self.embedding, text): vectors[text] for text in new[:_REMEMBERED]})
        return np.array([vectors[text] for text in texts]) if texts else await _by_length(run, texts)

    async def rerank(self, pairs: Sequence[Pair]) -> Scores:
        """How well each passage answers its query, for (query, passage) pairs."""
        return await _by_length(lambda batch: _logits(self.reranker, batch), pairs)

    async def entail(self, pairs: Sequence[Pair]) -> Scores:
        """Logits of entailment, neutrality and contradiction, for (premise, hypothesis) pairs."""
        return await _by_length(partial(_nli_logits, self.entailment), pairs)

    async def weigh(self, pairs: Sequence[Pair]) -> Scores:
        """The same as probabilities."""
        return _probabilities(await self.entail(pairs))

    async def weigh_facts(self, pairs: Sequence[Pair]) -> Scores:
        """The second model's probabilities."""
        return _probabilities(await _by_length(partial(_nli_logits, self.facts), pairs))

    async def weigh_claims(self, pairs: Sequence[Pair]) -> Scores:
        """The third model's probabilities. It is slow to start on a batch, so callers that are waiting share one."""
        mine = _Asked(self.claims, pairs)

        def job() -> Scores:
            if mine.scores is None:
                batch = [mine, *(e for e in _waiting.copy() - {mine} if e.model == mine.model and e.scores is None)]
                every = [pair for each in batch for pair in each.pairs]
                logits = _in_batches(partial(_nli_logits, mine.model), every, _BATCH // 2)
                for each in batch:
                    each.scores, logits = _probabilities(logits[: len(each.pairs)]), logits[len(each.pairs) :]
            return np.asarray(mine.scores)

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


def _nli_logits(name: str, pairs: list[Pair]) -> Any:
    labels = {label.lower(): int(n) for n, label in _cross_encoder(name).config.id2label.items()}
    if not labels.keys() >= set(_NLI_LABELS):
        raise InputError(f"{name} is not an entailment model: it lacks the labels {', '.join(_NLI_LABELS)}.")
    return _logits(name, pairs)[:, [labels[each] for each in _NLI_LABELS]]


def _probabilities(logits: Scores) -> Scores:
    return np.asarray(np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True))


async def _by_length(run: Callable[[list[T]], Any], items: Sequence[T]) -> Scores:
    return await compute(partial(_in_batches, run, items)) if items else np.empty((0, 3), dtype=np.float32)


def _in_batches(run: Callable[[list[T]], Any], items: Sequence[T], size: int = _BATCH) -> Scores:
    """Run in batches of similar length, which wastes the least on padding, and restore the order."""
    order = sorted(range(len(items)), key=lambda n: len(str(items[n])))
    batches = []
    for start in range(0, len(order), size):
        checkpoint()
        batches.append(run([items[n] for n in order[start : start + size]]))
    return np.asarray(np.concatenate(batches)[np.argsort(order)], dtype=np.float32)


def _logits(name: str, pairs: list[Pair]) -> Any:
    return _cross_encoder(name).predict(pairs, activation_fn=lambda logits: logits, show_progress_bar=False)


@cache
def _embedder(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    quieten()
    return SentenceTransformer(fetch(name), device=device(), local_files_only=True)


@cache
def _cross_encoder(name: str) -> Any:
    from sentence_transformers import CrossEncoder

    quieten()
    return CrossEncoder(fetch(name), device=device(), local_files_only=True, model_kwargs={"dtype": "float32"})
