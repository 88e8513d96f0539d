"""A run's sources as a protocol gets them: its documents, whole or by search, and the web if it was named."""

from collections import ChainMap, Counter
from collections.abc import Iterable, Sequence
from functools import partial

from pydantic import Field

from rebut.case.claims import Evidence
from rebut.clerk.search.retrieval import EMBED_ALL_UP_TO, Retriever, in_turns
from rebut.clerk.search.web_passages import best_passages
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply
from rebut.record.documents import by_source
from rebut.sources.corpus import Listing, Passage
from rebut.sources.identity import sources_called


class Query(Reply):
    # The length is a limit for constrained decoding, not a reason to reject a reply. A docstring would be shown to
    # the model, and a small one copies it.
    query: str = Field(min_length=1, json_schema_extra={"maxLength": 70})


class SourceSearch:
    def __init__(self, debate: Debate, *, local: bool = True, online: bool = True) -> None:
        self._debate, corpus = debate, debate.corpus
        self._corpus = corpus if local else None
        self._retriever = Retriever(debate, self._corpus) if self._corpus else None
        self._web = debate.web if online else None
        self._large = bool(corpus and corpus.size > EMBED_ALL_UP_TO)
        self.documents = ChainMap({}, corpus.documents if corpus else {})  # Pages from the web go into the first.
        self.semantic = debate.spec.retrieval == "semantic"
        if self.semantic and self._large:
            debate.notice(
                f"With over {EMBED_ALL_UP_TO:,} passages, a passage is found only if it shares a word with a search."
            )

    def inventory(self) -> list[Listing]:
        """The user's documents, in reading order."""
        return self._corpus.inventory if self._corpus else []

    def everything(self) -> list[Passage]:
        """All passages of the user's documents, in reading order. The inventory tells their size beforehand."""
        return self._given(self._corpus.passages_of(self._corpus.sources)) if self._corpus else []

    def open(self, name: str) -> list[Passage]:
        """All passages of the document of this name. If it fits several they all come, and if it fits none, nothing."""
        if not self._corpus:
            return []
        named = sources_called(name, self._corpus.sources.values())
        return self._given(self._corpus.passages_of(source.name for source in named))

    async def search(self, queries: Sequence[str], limit: int, *, grouped: bool = True) -> list[Passage]:
        """The best passages from a variety of sources, with each query taking its turn.

        They come best first, or, if `grouped`, with the best source first and each source in reading order.
        """
        chosen = self._given(_varied(await self._ranked(queries, limit, by_meaning=self.semantic), limit))
        sources = [passage.source for passage in chosen]
        return sorted(chosen, key=lambda each: (sources.index(each.source), each.number)) if grouped else chosen

    async def look_up(self, statement: str, limit: int, *, replaced_too: bool = False) -> list[Passage]:
        """The passages nearest to one statement, whatever their sources. In a large corpus its own words will do."""
        found = await self._ranked([statement], limit, by_meaning=self.semantic and not self._large)
        return self._given([each for each in found if replaced_too or not each.replaced_by][:limit])

    def surroundings(self, evidence: Sequence[Evidence], reach: int = 250) -> list[str]:
        """The stored text in which quotations stand. Those near each other share one excerpt."""
        spans: list[tuple[str, int, int]] = []
        for each in sorted(evidence, key=lambda each: (each.source, each.start)):
            start = max(0, each.start - reach)
            if spans and spans[-1][0] == each.source and spans[-1][2] >= start:
                start = spans.pop()[1]
            spans.append((each.source, start, each.end + reach))
        return [self.documents[source].text[start:end] for source, start, end in spans]

    def _given(self, passages: list[Passage]) -> list[Passage]:
        if corpus := self._corpus:
            corpus.given_out |= {each.number: each for each in passages if each.source in corpus.sources}
        return passages

    async def _ranked(self, queries: Sequence[str], limit: int, *, by_meaning: bool) -> list[Passage]:
        local: list[Passage] = []
        if self._retriever:
            work = partial(self._retriever.search, queries, limit, by_meaning=by_meaning)
            local = await self._debate.step("library", "search", [queries, limit], list[Passage], work)
        online = await self._debate.together(self._online(query, limit) for query in queries if self._web)
        return list({each.number: each for each in in_turns([local, in_turns(online)])}.values())

    async def _online(self, query: str, limit: int) -> list[Passage]:
        assert self._web
        pages = await self._web.search(query)
        self.documents.update(by_source(pages))
        return best_passages(pages, query)[:limit]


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


def _varied(passages: list[Passage], limit: int) -> list[Passage]:
    """The first `limit`, except that no source takes more than a third of the places while others wait.

    Replaced sources come last.
    """
    taken: Counter[str] = Counter()

    def waits(passage: Passage) -> tuple[bool, bool]:
        taken[passage.source] += 1
        return bool(passage.replaced_by), taken[passage.source] > max(1, limit // 3)

    return sorted(passages, key=waits)[:limit]
