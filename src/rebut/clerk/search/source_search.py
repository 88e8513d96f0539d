"""A run's sources as a protocol gets them: its documents, whole or by search, and the web if it was named."""

from collections import ChainMap, Counter
from collections.abc import Iterable, Sequence
from functools import partial

from rebut.case.calculations import Query
from rebut.case.claims import Claim, Evidence
from rebut.clerk.numbers.sources import NEARBY
from rebut.clerk.queries.tables import QueryTable
from rebut.clerk.search.retrieval import EMBED_ALL_UP_TO, Retriever, in_turns
from rebut.clerk.search.web_passages import best_passages
from rebut.engine.debate import Debate
from rebut.record.documents import by_source
from rebut.sources.corpus import Listing, Passage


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
        """List the user's documents, in reading order."""
        return self._corpus.inventory if self._corpus else []

    def everything(self) -> list[Passage]:
        """Return all passages of the user's documents, in reading order. The inventory tells their size beforehand."""
        return self.passages_of(self._corpus.sources if self._corpus else [])

    def parts_of(self, names: Iterable[str]) -> list[str]:
        """Name the sources that these files hold, such as an email and its attachments."""
        return [part.name for name in names for part in self._corpus.parts_of(name)] if self._corpus else []

    def passages_of(self, sources: Iterable[str]) -> list[Passage]:
        """Return all passages of these sources."""
        return self._given(self._corpus.passages_of(sources)) if self._corpus else []

    async def search(
        self, queries: Sequence[str], limit: int, *, grouped: bool = True, within: Sequence[str] | None = None
    ) -> list[Passage]:
        """Find the best passages from a variety of sources, with each query taking its turn.

        They come best first, or, if `grouped`, with the best source first and each source in reading order.
        `within` holds the search to the user's sources of these names, and so keeps it off the web.
        """
        ranked = await self._ranked(queries, limit, by_meaning=self.semantic, within=within)
        chosen = self._given(_varied(ranked, limit))
        sources = [passage.source for passage in chosen]
        return (
            sorted(chosen, key=lambda passage: (sources.index(passage.source), passage.number)) if grouped else chosen
        )

    async def look_up(self, statement: str, limit: int, *, replaced_too: bool = False) -> list[Passage]:
        """Find the passages nearest to one statement, whatever their sources.

        A large corpus is searched by keyword alone.
        """
        found = await self._ranked([statement], limit, by_meaning=self.semantic and not self._large)
        return self._given([passage for passage in found if replaced_too or not passage.replaced_by][:limit])

    def surroundings(self, evidence: Sequence[Evidence]) -> list[str]:
        """Return the stored text around quotations. Those near each other share one excerpt."""
        spans: list[tuple[str, int, int]] = []
        for quotation in sorted(evidence, key=lambda quotation: (quotation.source, quotation.start)):
            start = max(0, quotation.start - NEARBY)
            if spans and spans[-1][0] == quotation.source and spans[-1][2] >= start:
                start = spans.pop()[1]
            spans.append((quotation.source, start, quotation.end + NEARBY))
        return [self.documents[source].text[start:end] for source, start, end in spans]

    def _given(self, passages: list[Passage]) -> list[Passage]:
        if corpus := self._corpus:
            corpus.given_out |= {passage.number: passage for passage in passages if passage.source in corpus.sources}
        return passages

    async def _ranked(
        self, queries: Sequence[str], limit: int, *, by_meaning: bool, within: Sequence[str] | None = None
    ) -> list[Passage]:
        local: list[Passage] = []
        if self._retriever:
            work = partial(self._retriever.search, queries, limit, by_meaning=by_meaning, within=within)
            local = await self._debate.step("library", "search", [queries, limit, within], list[Passage], work)
        for_the_web = queries if self._web and within is None else []
        online = await self._debate.together(self._online(query, limit) for query in for_the_web)
        return list({passage.number: passage for passage in in_turns([local, in_turns(online)])}.values())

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
        # What its calls of `query` and `calculate` gave, by their ids, and the tables that it has queried.
        self.queries: dict[str, Query] = {}
        self.results: dict[str, Claim] = {}
        self.tables: dict[tuple[str, int], QueryTable] = {}

    @property
    def next_result_id(self) -> str:
        return f"R{len(self.queries) + len(self.results) + 1}"

    def add(self, passages: Iterable[Passage]) -> list[Passage]:
        """Add passages, and return those that are new."""
        new = [passage for passage in passages if passage.number not in self.passages]
        for passage in new:
            self.passages[passage.number] = passage
            self.note(passage.sentences)
        return new

    def note(self, evidence: Iterable[Evidence]) -> None:
        self.sentences |= {sentence.id: sentence for sentence in evidence}

    def texts(self) -> list[str]:
        return [passage.text for passage in self.passages.values()] + [
            sentence.quote for sentence in self.sentences.values()
        ]


def _varied(passages: list[Passage], limit: int) -> list[Passage]:
    """Take the first `limit` passages, but let no source fill more than a third of the places while others wait.

    Replaced sources come last.
    """
    taken: Counter[str] = Counter()

    def waits(passage: Passage) -> tuple[bool, bool]:
        taken[passage.source] += 1
        return bool(passage.replaced_by), taken[passage.source] > max(1, limit // 3)

    return sorted(passages, key=waits)[:limit]
