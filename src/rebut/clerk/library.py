"""Searching a run's sources: its documents by keyword and perhaps by meaning, and the web if it was named."""

from collections import ChainMap, Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import zip_longest
from typing import TypeVar

import numpy as np
from filelock import FileLock
from pydantic import Field

from rebut.clerk.web_passages import best_passages
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply
from rebut.errors import StoreError
from rebut.models.embedded.encoders import Scores
from rebut.record.blocks import Evidence
from rebut.record.documents import by_source
from rebut.sources.corpus import Corpus, Passage
from rebut.text import digest

T = TypeVar("T")

EMBED_ALL_UP_TO = 5_000  # Passages. In a larger corpus, meaning only reorders what keywords find.
_CANDIDATES = 100
_RERANKED = 12
_FUSION_OFFSET = 10


class Query(Reply):
    """A small model's search. The length is a limit for constrained decoding, not a reason to reject a reply."""

    query: str = Field(min_length=1, json_schema_extra={"maxLength": 70})


class Library:
    def __init__(self, debate: Debate, *, local: bool = True, online: bool = True) -> None:
        self._debate = debate
        self._index = _Index(debate, debate.corpus) if debate.corpus and local else None
        self._web = debate.web if online else None
        self._large = bool(debate.corpus and debate.corpus.size > EMBED_ALL_UP_TO)
        self.documents = ChainMap({}, debate.corpus.documents if debate.corpus else {})
        self.semantic = debate.spec.retrieval == "semantic"
        if self.semantic and self._large:
            debate.notice(
                f"With over {EMBED_ALL_UP_TO:,} passages, a passage is found only if it shares a word with a search."
            )

    async def search(self, queries: Sequence[str], limit: int, *, grouped: bool = True) -> list[Passage]:
        """The best passages from a variety of sources, with each query taking its turn.

        They come best first, or, if `grouped`, with the best source first and each source in reading order.
        """
        chosen = _varied(await self._ranked(queries, limit, by_meaning=self.semantic), limit)
        sources = [passage.source for passage in chosen]
        return sorted(chosen, key=lambda each: (sources.index(each.source), each.number)) if grouped else chosen

    async def look_up(self, statement: str, limit: int) -> list[Passage]:
        """The passages nearest to one statement, whatever their sources. In a large corpus its own words will do."""
        return (await self._ranked([statement], limit, by_meaning=self.semantic and not self._large))[:limit]

    def surroundings(self, evidence: Sequence[Evidence], reach: int = 250) -> list[str]:
        """The stored text in which quotations stand. Those near each other share one excerpt."""
        spans: list[tuple[str, int, int]] = []
        for each in sorted(evidence, key=lambda each: (each.source, each.start)):
            start = max(0, each.start - reach)
            if spans and spans[-1][0] == each.source and spans[-1][2] >= start:
                start = spans.pop()[1]
            spans.append((each.source, start, each.end + reach))
        return [self.documents[source].text[start:end] for source, start, end in spans]

    async def _ranked(self, queries: Sequence[str], limit: int, *, by_meaning: bool) -> list[Passage]:
        local: list[Passage] = []
        if index := self._index:
            work = partial(index.search, queries, limit, by_meaning=by_meaning)
            local = await self._debate.step("library", "search", [queries, limit], list[Passage], work)
        online = await self._debate.together(self._online(query, limit) for query in queries if self._web)
        return list({each.number: each for each in _in_turns([local, _in_turns(online)])}.values())

    async def _online(self, query: str, limit: int) -> list[Passage]:
        assert self._web
        pages = await self._web.search(query)
        self.documents.update(by_source(pages))
        return best_passages(pages, query)[:limit]


class _Index:
    """Search over the user's documents."""

    def __init__(self, debate: Debate, corpus: Corpus) -> None:
        self._debate = debate
        self._corpus = corpus
        self._encoders = debate.spec.encoders

    async def search(self, queries: Sequence[str], limit: int, *, by_meaning: bool) -> list[Passage]:
        """Up to three times the limit, best first. A corpus within the limit is returned whole."""
        whole = range(1, self._corpus.size + 1) if self._corpus.size <= limit else []
        rankings = [await self._rank(query, by_meaning=by_meaning and not whole) for query in queries]
        return self._corpus.passages(list(dict.fromkeys([*_in_turns(rankings), *whole]))[: limit * 3])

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


def _in_turns(rankings: Iterable[Sequence[T]]) -> list[T]:
    return [each for row in zip_longest(*rankings) for each in row if each is not None]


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
    """The first `limit`, except that no source takes more than a third of the places while others wait."""
    taken: Counter[str] = Counter()

    def over_its_share(passage: Passage) -> bool:
        taken[passage.source] += 1
        return taken[passage.source] > max(1, limit // 3)

    return sorted(passages, key=over_its_share)[:limit]
