"""Ranking the passages of the user's documents: by keyword, and perhaps by meaning too."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

import numpy as np

from rebut.engine.debate import Debate
from rebut.models.embedded.encoders import Scores
from rebut.sources.corpus import Corpus, Passage

T = TypeVar("T")

EMBED_ALL_UP_TO = 5_000  # Passages. In a larger corpus, meaning only reorders what keywords find.
_CANDIDATES = 100
_RERANKED = 12
_FUSION_OFFSET = 10


class Retriever:
    def __init__(self, debate: Debate, corpus: Corpus) -> None:
        self._debate = debate
        self._corpus = corpus
        self._encoders = debate.spec.encoders
        self._embedded: dict[int, Scores] | None = None

    async def search(
        self, queries: Sequence[str], limit: int, *, by_meaning: bool, within: Sequence[str] | None = None
    ) -> list[Passage]:
        """Find up to three times `limit` passages, best first. A corpus within the limit is returned whole.

        `within` holds the search to the sources of these names.
        """
        whole = list(self._corpus.distinct(within).values()) if self._corpus.size <= limit else []
        rankings = [await self._rank(query, within, by_meaning=by_meaning and not whole) for query in queries]
        return self._corpus.passages(list(dict.fromkeys([*in_turns(rankings), *whole]))[: limit * 3])

    async def _rank(self, query: str, within: Sequence[str] | None, *, by_meaning: bool) -> list[int]:
        by_keyword = self._corpus.keyword_search(query, _CANDIDATES, within)
        if not by_meaning:
            return by_keyword
        if self._corpus.size <= EMBED_ALL_UP_TO:
            passages, by_text = self._corpus.distinct(within), await self._all_vectors()
            if not passages:
                return []
            numbers, vectors = list(passages.values()), np.stack([by_text[text] for text in passages])
        elif by_keyword:
            numbers, vectors = by_keyword, await self._encoders.embed(self._texts(by_keyword))
        else:
            return []
        nearest = _best_first(numbers, vectors @ (await self._encoders.embed([query]))[0])[:_CANDIDATES]
        shortlist = list(dict.fromkeys(_fuse(by_keyword, nearest)[: _RERANKED - 3] + nearest[:3]))
        scores = await self._encoders.rerank([(query, text) for text in self._texts(shortlist)])
        return _fuse(by_keyword, nearest, _best_first(shortlist, scores))

    async def _all_vectors(self) -> dict[int, Scores]:
        """Return the vector of each text of the index, embedding only those that it lacks."""
        async with self._debate.exclusively("embedding"):
            if self._embedded is None:
                index, model, numbers = self._corpus.index, self._encoders.embedding, self._corpus.distinct()
                kept = index.vectors(model)
                if missing := [text for text in numbers if text not in kept]:
                    vectors = await self._encoders.embed(
                        self._texts([numbers[text] for text in missing]),
                        lambda done, total: self._debate.progress(f"Indexing by meaning: {done:,} of {total:,}"),
                    )
                    made = {text: row.astype(np.float32).tobytes() for text, row in zip(missing, vectors, strict=True)}
                    index.keep_vectors(model, made)
                    kept |= made
                self._embedded = {text: np.frombuffer(kept[text], dtype=np.float32) for text in numbers}
        return self._embedded

    def _texts(self, numbers: list[int]) -> list[str]:
        return [passage.text for passage in self._corpus.passages(numbers)]


def in_turns(rankings: Iterable[Sequence[T]]) -> list[T]:
    return [item for row in zip_longest(*rankings) for item in row if item is not None]


def _best_first(numbers: list[int], scores: Scores) -> list[int]:
    return [numbers[position] for position in np.argsort(-scores, kind="stable")]


def _fuse(*rankings: list[int]) -> list[int]:
    """Merge rankings by reciprocal rank fusion."""
    scores: dict[int, float] = {}
    for ranking in rankings:
        for rank, number in enumerate(ranking):
            scores[number] = scores.get(number, 0) + 1 / (_FUSION_OFFSET + rank)
    return sorted(scores, key=lambda number: -scores[number])
