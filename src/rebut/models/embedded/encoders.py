"""The small English models that read rather than write: embeddings, reranking and entailment."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from rebut.models.embedded.hub import fetch
from rebut.models.embedded.runtime import checkpoint, compute, device, quieten

T = TypeVar("T")
Scores = NDArray[np.float32]
Pair = tuple[str, str]

_BATCH = 16


class Encoders(BaseModel):
    """Each is a Hugging Face name or a folder, and is loaded when first used."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    embedding: str = "sentence-transformers/all-MiniLM-L6-v2"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    entailment: str = "cross-encoder/nli-deberta-v3-base"

    async def embed(self, texts: Sequence[str]) -> Scores:
        """A unit vector for each text."""

        def run(batch: list[str]) -> Any:
            return _embedder(self.embedding).encode(batch, normalize_embeddings=True, show_progress_bar=False)

        return await _by_length(run, texts)

    async def rerank(self, pairs: Sequence[Pair]) -> Scores:
        """How well each passage answers its query, for (query, passage) pairs."""
        return await _by_length(lambda batch: _logits(self.reranker, batch), pairs)

    async def entail(self, pairs: Sequence[Pair]) -> Scores:
        """Logits of entailment, neutrality and contradiction, for (premise, hypothesis) pairs."""

        def run(batch: list[Pair]) -> Any:
            labels = {name.lower(): int(n) for n, name in _cross_encoder(self.entailment).config.id2label.items()}
            return _logits(self.entailment, batch)[
                :, [labels["entailment"], labels["neutral"], labels["contradiction"]]
            ]

        return await _by_length(run, pairs)


async def _by_length(run: Callable[[list[T]], Any], items: Sequence[T]) -> Scores:
    """Run in batches of similar length, which wastes the least on padding, and restore the order."""

    def job() -> Scores:
        order = sorted(range(len(items)), key=lambda n: len(str(items[n])))
        batches = []
        for start in range(0, len(order), _BATCH):
            checkpoint()
            batches.append(run([items[n] for n in order[start : start + _BATCH]]))
        return np.asarray(np.concatenate(batches)[np.argsort(order)], dtype=np.float32)

    return await compute(job) if items else np.empty((0, 3), dtype=np.float32)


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
