"""Finding the few statements that a new one might repeat or contradict, so that no model has to read all pairs."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np

from rebut.models.embedded.encoders import Encoders, Scores
from rebut.record import namespaces
from rebut.record.store import Store
from rebut.sources.keywords import search_terms
from rebut.text import digest

NEIGHBOURS = 3
_NEAR_IN_MEANING = 0.62  # Cosine similarities.
_NEAR_IN_WORDS = 0.3
_WORD_SLOTS = 1_024


class Neighbours:
    """An index of statements, by embedding if there are encoders and else by shared words. A store keeps embeddings."""

    def __init__(self, encoders: Encoders | None, store: Store | None = None) -> None:
        self._encoders, self._store = encoders, store
        self._rows: dict[str, int] = {}
        self._names: list[str] = []
        self._matrix = np.empty((0, 0), dtype=np.float32)

    async def learn(self, texts: Mapping[str, str]) -> None:
        if not (new := {name: text for name, text in texts.items() if name not in self._rows}):
            return
        vectors, size = await self._vectors(list(new.values())), len(self._names)
        if size + len(new) > len(self._matrix):
            grown = np.zeros((2 * (size + len(new)), vectors.shape[1]), dtype=np.float32)
            grown[:size] = self._matrix[:size] if size else 0
            self._matrix = grown
        self._matrix[size : size + len(new)] = vectors
        self._rows |= {name: row for row, name in enumerate(new, size)}
        self._names += new

    def pairs(self, names: Sequence[str]) -> list[tuple[str, str]]:
        """Pair each named statement with its nearest few others. Return sorted pairs of names, nearest first."""
        least = _NEAR_IN_MEANING if self._encoders else _NEAR_IN_WORDS
        found: dict[tuple[str, str], float] = {}
        for name in names:
            near = [
                (score, other) for score, other in self._nearest(self._matrix[self._rows[name]], least) if other != name
            ]
            found |= {(min(name, other), max(name, other)): score for score, other in near[:NEIGHBOURS]}
        return sorted(found, key=lambda pair: (-found[pair], pair))

    async def near(self, text: str, count: int, least: float = 0.15) -> list[str]:
        """Name the statements that are nearest to a text."""
        if not self._names:
            return []
        return [name for _, name in self._nearest((await self._compute([text]))[0], least)[:count]]

    def _nearest(self, vector: Scores, least: float) -> list[tuple[float, str]]:
        scores = self._matrix[: len(self._names)] @ vector
        found = [(round(float(scores[row]), 3), self._names[row]) for row in np.flatnonzero(scores >= least)]
        return sorted(found, key=lambda scored: (-scored[0], scored[1]))

    async def _vectors(self, texts: list[str]) -> Scores:
        if not (self._encoders and self._store):
            return await self._compute(texts)
        keys = {text: digest(self._encoders.embedding, text)[:32] for text in texts}
        kept = namespaces.stored_vectors(self._store, list(keys.values()))
        if missing := [text for text in keys if keys[text] not in kept]:
            made = {
                keys[text]: vector.tobytes() for text, vector in zip(missing, await self._compute(missing), strict=True)
            }
            namespaces.store_vectors(self._store, made)
            kept |= made
        return np.stack([np.frombuffer(kept[keys[text]], dtype=np.float32) for text in texts])

    async def _compute(self, texts: list[str]) -> Scores:
        if self._encoders:
            return await self._encoders.embed(texts)
        vectors = np.zeros((len(texts), _WORD_SLOTS), dtype=np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            vector[[zlib.crc32(term[:5].encode()) % _WORD_SLOTS for term in search_terms(text) or [text]]] = 1
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
