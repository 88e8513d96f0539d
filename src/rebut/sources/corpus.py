"""A run's documents as passages of citable sentences. The id S48211.7 is the seventh sentence of source 48211."""

from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import BaseModel

from rebut.case.claims import Evidence
from rebut.case.entries import Replacement
from rebut.case.sources import version_of
from rebut.readers.document import Document
from rebut.record.documents import SourceFile
from rebut.sources.identity import Source, identify
from rebut.sources.index import Index, Place
from rebut.sources.sentences import Span
from rebut.text import estimate_tokens, shorten

_PER_SOURCE = 10**9  # A passage's number is its source's times this, plus that of its first sentence.
_ID_TOKENS = 4
_TITLE_LENGTH = 120
_TIES = 20  # Extra matches are fetched, so that equal ones come in reading order however the index was built.


class Passage(BaseModel):
    """Sentences that are retrieved together, with what a model is told of their source."""

    number: int
    source: str
    sentences: list[Evidence]
    path: str = ""
    title: str = ""
    dateline: str = ""
    replaced_by: str = ""  # A path.

    @property
    def text(self) -> str:
        return " ".join(sentence.quote for sentence in self.sentences)


@dataclass(frozen=True, slots=True)
class Listing:
    """A source in an inventory."""

    source: str
    path: str
    title: str
    dateline: str
    tokens: int  # As it is shown, with an id before each sentence.
    replaced_by: str  # A path.


def make_passage(number: int, source: str, document: Document, spans: list[Span]) -> Passage:
    """Make a passage of text that is in no corpus, such as a web page. Its own number starts its ids."""
    return Passage(number=number, source=source, sentences=_sentences(number, 1, source, document, spans))


def _sentences(
    number: int, first: int, source: str, document: Document, spans: list[Span], path: str = "", version: str = ""
) -> list[Evidence]:
    return [
        Evidence(
            id=f"S{number}.{ordinal}",
            source=source,
            path=path,
            version=version,
            quote=document.text[start:end],
            location=document.locate(start, end),
            start=start,
            end=end,
        )
        for ordinal, (start, end) in enumerate(spans, first)
    ]


class Corpus:
    """A run's sources and their index.

    Of passages that repeat each other word for word, a search finds only the first whose source is not replaced.
    """

    def __init__(
        self,
        files: list[SourceFile],
        replaced: Iterable[Replacement] = (),
        withheld: Container[str] = (),
    ) -> None:
        """Index the files. `withheld` names those that no model may be shown, whose numbers are not reused."""
        every = identify(files)
        self.sources = {
            name: source for name, source in every.items() if name not in withheld and source.file not in withheld
        }
        self.withheld = [source.document for name, source in every.items() if name not in self.sources]
        self.documents = {name: source.document for name, source in self.sources.items()}
        self.index = Index([file for file in files if file.name not in withheld])
        self.size = self.index.size  # The number of distinct passages.
        self.given_out: dict[int, Passage] = {}  # What `SourceSearch` has given to a protocol.
        self.numbered = {source.number: source for source in self.sources.values()}
        self._spans: dict[str, list[Span]] = {}
        self.observe(replaced)

    def observe(self, replaced: Iterable[Replacement]) -> None:
        """Take these as the replacements among the sources. The parts of a file are replaced with it."""
        self.replaced = [pair for pair in replaced if self.parts_of(pair.old) and self.parts_of(pair.new)]
        self.successors = {
            source.name: self.parts_of(pair.new)[0] for pair in self.replaced for source in self.parts_of(pair.old)
        }
        preferred = sorted(self.sources.values(), key=lambda source: source.name in self.successors)
        self._order = {source.number: rank for rank, source in enumerate(preferred)}
        self._holder = {(source.digest, source.position): source.number for source in reversed(preferred)}
        vars(self).pop("inventory", None)

    def parts_of(self, name: str) -> list[Source]:
        """Return the source of this name or, if it is a file's, all of that file's sources."""
        return [source for source in self.sources.values() if name in (source.name, source.file)]

    @cached_property
    def inventory(self) -> list[Listing]:
        counts = self.index.sentence_counts()
        return [
            Listing(
                source=source.name,
                tokens=estimate_tokens(source.document.text)
                + _ID_TOKENS * counts.get((source.digest, source.position), 0),
                **self._heading(source),
            )
            for source in self.sources.values()
        ]

    def passages(self, numbers: Sequence[int]) -> list[Passage]:
        starts = [(self.numbered[number // _PER_SOURCE], number % _PER_SOURCE) for number in numbers]
        spans = self.index.spans(Place(source.digest, source.position, first) for source, first in starts)
        return [
            self._passage(source, first, sentence_spans)
            for (source, first), sentence_spans in zip(starts, spans, strict=True)
        ]

    def passages_of(self, names: Iterable[str]) -> list[Passage]:
        """Return all of these sources' passages in reading order, whether or not they repeat another."""
        sources = [self.sources[name] for name in names]
        starts = self.index.starts((source.digest, source.position) for source in sources)
        pairs = zip(sources, starts, strict=True)
        return self.passages([source.number * _PER_SOURCE + first for source, firsts in pairs for first in firsts])

    def spans(self, source: Source) -> list[Span]:
        """List where each of a source's sentences starts and ends."""
        if source.name not in self._spans:
            self._spans[source.name] = self.index.sentence_spans(source.digest, source.position)
        return self._spans[source.name]

    def sentence(self, source: Source, index: int) -> Evidence:
        """Return a source's sentence by its index among `spans`."""
        return self._passage(source, index + 1, [self.spans(source)[index]]).sentences[0]

    def sentences_at_ends(self, source: Source, reach: int) -> list[Evidence]:
        """Return the sentences of the passages within `reach` characters of a source's start or end."""
        [firsts] = self.index.starts([(source.digest, source.position)])
        places = [Place(source.digest, source.position, first) for first in firsts]
        found = zip(firsts, self.index.spans(places), strict=True)
        end = len(source.document.text) - reach
        near = [(first, spans) for first, spans in found if spans[0][0] < reach or spans[-1][1] > end]
        return [sentence for first, spans in near for sentence in self._passage(source, first, spans).sentences]

    def keyword_search(self, query: str, limit: int, within: Collection[str] | None = None) -> list[int]:
        """Search by keyword, in all sources or in the named ones, and return passage numbers, best first."""
        holders = self._holders(within)
        ranks, places = self.index.search(query, limit + _TIES, None if within is None else holders)
        numbers = self._first_of_each(places, holders)
        return [numbers[text] for text in sorted(numbers, key=ranks.__getitem__)][:limit]

    def distinct(self, within: Collection[str] | None = None) -> dict[int, int]:
        """Map each text of the index to the number of the passage that stands for it, in reading order."""
        return self._first_of_each(self.index.places(), self._holders(within))

    def _holders(self, within: Collection[str] | None) -> dict[tuple[str, int], int]:
        """Map each document of the index, or of the named sources, to the number of the source that stands for it."""
        if within is None:
            return self._holder
        return {(source.digest, source.position): source.number for source in map(self.sources.__getitem__, within)}

    def _first_of_each(self, places: list[tuple[int, Place]], holders: dict[tuple[str, int], int]) -> dict[int, int]:
        held = [(text, place) for text, place in places if (place.digest, place.document) in holders]
        placed = [(holders[place.digest, place.document], place.first, text) for text, place in held]
        numbers: dict[int, int] = {}
        for source, first, text in sorted(placed, key=lambda start: (self._order[start[0]], start[1])):
            numbers.setdefault(text, source * _PER_SOURCE + first)
        return numbers

    def _passage(self, source: Source, first: int, spans: list[Span]) -> Passage:
        sentences = _sentences(
            source.number, first, source.name, source.document, spans, source.path, version_of(source.digest)
        )
        number = source.number * _PER_SOURCE + first
        return Passage(number=number, source=source.name, sentences=sentences, **self._heading(source))

    def _heading(self, source: Source) -> dict[str, str]:
        successor = self.successors.get(source.name)
        return {
            "path": source.path,
            "title": shorten(source.document.title, _TITLE_LENGTH),
            "dateline": source.document.dateline,
            "replaced_by": successor.path if successor else "",
        }
