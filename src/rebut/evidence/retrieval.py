"""Searching a run's documents: by keyword, and with the `local` extra also by meaning."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest

import numpy as np
from filelock import FileLock

from rebut.engine.debate import Debate
from rebut.errors import StoreError
from rebut.models.embedded.encoders import Scores
from rebut.record.blocks import Evidence
from rebut.sources.corpus import Corpus, Passage
from rebut.text import digest

EMBED_ALL_UP_TO = 5_000  # Passages. In a larger corpus, meaning only reorders what keywords find.
_CANDIDATES = 100
_RERANKED = 12
_FUSION_OFFSET = 10


class Library:
    def __init__(self, debate: Debate, corpus: Corpus) -> None:
        self._debate = debate
        self._corpus = corpus
        self._encoders = debate.spec.encoders
        self.semantic = debate.spec.retrieval == "semantic"
        if self.semantic and corpus.size > EMBED_ALL_UP_TO:
            debate.notice(
                f"With over {EMBED_ALL_UP_TO:,} passages, a passage is found only if it shares a word with a search."
            )

    async def search(self, queries: Sequence[str], limit: int) -> list[Passage]:
        """The best passages, with each query taking its turn. A corpus within the limit is returned whole."""

        async def work() -> list[Passage]:
            whole = range(1, self._corpus.size + 1) if self._corpus.size <= limit else []
            rankings = [await self._rank(query, by_meaning=self.semantic and not whole) for query in queries]
            in_turns = (number for row in zip_longest(*rankings) for number in row if number)
            return _varied(self._corpus.passages(list(dict.fromkeys([*in_turns, *whole]))[: limit * 3]), limit)

        return await self._debate.step("library", "search", [queries, limit], list[Passage], work)

    def surroundings(self, evidence: Sequence[Evidence], reach: int = 250) -> list[str]:
        """The stored text in which quotations stand. Those near each other share one excerpt."""
        spans: list[tuple[str, int, int]] = []
        for each in sorted(evidence, key=lambda each: (each.source, each.start)):
            start = max(0, each.start - reach)
            if spans and spans[-1][0] == each.source and spans[-1][2] >= start:
                start = spans.pop()[1]
            spans.append((each.source, start, each.end + reach))
        return [self._corpus.documents[source].text[start:end] for source, start, end in spans]

    async def _rank(self, query: str, *, by_meaning: bool) -> list[int]:
        by_keyword = self._corpus.keyword_search(query, _CANDIDATES)
        if not by_meaning:
            return by_keyword
        if self._corpus.size <= EMBED_ALL_UP_TO:
            numbers, vectors = list(range(1, self._corpus.size + 1)), await self._all_vectors()
        elif by_keyword:
            numbers, vectors = by_keyword, await self._encoders.embed(self._texts(by_keyword))
        else:
            return []
        nearest = _best_first(numbers, vectors @ (await self._encoders.embed([query]))[0])[:_CANDIDATES]
        shortlist = list(dict.fromkeys(_fuse(by_keyword, nearest)[: _RERANKED - 3] + nearest[:3]))
        scores = await self._encoders.rerank([(query, text) for text in self._texts(shortlist)])
        return _fuse(by_keyword, nearest, _best_first(shortlist, scores))

    async def _all_vectors(self) -> Scores:
        path = self._corpus.cache / f"vectors-{digest(self._encoders.embedding)[:16]}.npy"
        async with self._debate.exclusively("embedding"):
            if not path.exists():
                self._debate.progress(f"Indexing {self._corpus.size:,} passages by meaning (once for these files)")
                vectors = await self._encoders.embed(self._texts(list(range(1, self._corpus.size + 1))))
                try:
                    with FileLock(self._corpus.cache / "lock"):
                        np.save(draft := path.with_name("draft.npy"), vectors)
                        draft.replace(path)
                except OSError as error:
                    raise StoreError(f"Cannot write {path}: {error.strerror}. Free some space.") from error
        return np.asarray(np.load(path))

    def _texts(self, numbers: list[int]) -> list[str]:
        return [passage.text for passage in self._corpus.passages(numbers)]


class Dossier:
    """The sentences that one seat has been shown, which are all that it can cite."""

    def __init__(self) -> None:
        self.sentences: dict[str, Evidence] = {}
        self.passages: dict[int, Passage] = {}

    def add(self, passages: Iterable[Passage]) -> list[Passage]:
        """Returns those that are new."""
        new = [passage for passage in passages if passage.number not in self.passages]
        for passage in new:
            self.passages[passage.number] = passage
            self.note(passage.sentences)
        return new

    def note(self, evidence: Iterable[Evidence]) -> None:
        self.sentences |= {each.id: each for each in evidence}

    def texts(self) -> list[str]:
        return [each.text for each in self.passages.values()] + [each.quote for each in self.sentences.values()]


def _best_first(numbers: list[int], scores: Scores) -> list[int]:
    return [numbers[n] for n in np.argsort(-scores, kind="stable")]


def _fuse(*rankings: list[int]) -> list[int]:
    """Reciprocal rank fusion."""
    scores: dict[int, float] = {}
    for ranking in rankings:
        for rank, number in enumerate(ranking):
            scores[number] = scores.get(number, 0) + 1 / (_FUSION_OFFSET + rank)
    return sorted(scores, key=lambda number: -scores[number])


def _varied(passages: list[Passage], limit: int) -> list[Passage]:
    """The first `limit`, except that no source takes more than a third of the places while others wait.

    They come grouped by source, best source first, and in reading order within each.
    """
    taken: Counter[str] = Counter()

    def over_its_share(passage: Passage) -> bool:
        taken[passage.source] += 1
        return taken[passage.source] > max(1, limit // 3)

    chosen = sorted(passages, key=over_its_share)[:limit]
    sources = [passage.source for passage in chosen]
    return sorted(chosen, key=lambda passage: (sources.index(passage.source), passage.number))
