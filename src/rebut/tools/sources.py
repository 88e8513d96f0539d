"""The five tools with which a model reads the sources. They need no run and no model, so MCP offers them too."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from rebut.blocking import in_thread
from rebut.case.arithmetic import NoValue
from rebut.clerk.checks import results
from rebut.clerk.checks.citations import Citations
from rebut.clerk.checks.sums import Sum
from rebut.clerk.search.retrieval import in_turns
from rebut.clerk.search.source_search import SourceSearch
from rebut.errors import nearest
from rebut.sources.corpus import Corpus, Passage
from rebut.sources.identity import Source, sources_called, sources_named_in
from rebut.sources.passages import PASSAGE_TOKENS
from rebut.sources.places import locate, numbered_row_at, page_of, span_of
from rebut.sources.sentences import Span
from rebut.text import counted, estimate_tokens, listed, shorten
from rebut.tools.excerpts import Excerpts, place_of
from rebut.tools.outline import outline
from rebut.tools.tool import ToolError

NAMES = ("search", "find", "open", "query", "calculate")
Files = list[str] | str | None

_MOST_PASSAGES = 24
_MOST_MATCHES = 20  # That are shown. All are counted.
_MOST_NAMED = 12  # Files or places in a list.
_LONGEST_TEXT = 300  # Characters to find.
_SENTENCE = re.compile(r"(?P<onward>from )?\[?S(?P<source>\d{1,12})\.(?P<number>\d{1,9})\]?(?::[a-z]+)?", re.IGNORECASE)
_BEFORE, _AFTER = 1_000, 3_000  # Characters that are opened around a sentence.


class SourceTools:
    """One reader's tools. What they show goes into the dossier of `citations`, and so can be cited.

    Each returns text of about `room` tokens at most, or raises `ToolError` with words for the model.
    """

    def __init__(self, corpus: Corpus | None, citations: Citations, library: SourceSearch | None, room: int) -> None:
        """Without a `library`, a search goes by keyword through the corpus alone."""
        self.room = room
        self._corpus, self._citations, self._library = corpus, citations, library
        self._documents = library.documents if library else corpus.documents if corpus else {}

    async def search(self, query: str, files: Files = None) -> str:
        """Find the passages nearest to some words, best first, each with its file, page and heading.

        Use the words that the documents themselves would use. `files` holds the search to those paths.
        """
        limit = max(3, min(_MOST_PASSAGES, self.room // PASSAGE_TOKENS))
        passages = await self._nearest(query, limit, self._sources(files) if files or not self._library else None)
        if self._corpus and not files:
            # A company's report seldom has its name beside the fact, so a file that the query names is searched too.
            named, rest = sources_named_in(query, self._sources(None))
            if named and rest:
                both = in_turns([await self._nearest(rest, limit, named), passages])
                passages = list({passage.number: passage for passage in both}.values())[:limit]
        return self._passages([passage for passage in passages if not passage.replaced_by])

    def find(self, text: str, files: Files = None) -> str:
        """Count the sentences and table rows that have this exact text, say where they are, and show the first.

        Letter case and spacing do not matter. `files` holds it to those paths.
        """
        if not text.split() or len(text) > _LONGEST_TEXT:
            raise ToolError(f"Give from 1 to {_LONGEST_TEXT} characters to find.")
        corpus, pattern = self._files, _pattern(text)
        found = {
            source.name: matches for source in self._sources(files) if (matches := _matches(corpus, source, pattern))
        }
        total, excerpts = sum(map(len, found.values())), self._excerpts()
        if not total:
            return "There is no match. Try fewer words, or search."
        excerpts.say(f"{counted(total, 'match', 'matches')} in {counted(len(found), 'file')}.")
        for name, matches in list(found.items())[:_MOST_NAMED]:
            excerpts.say(_whereabouts(corpus, corpus.sources[name], matches))
        shown = 0
        for name, matches in list(found.items())[:_MOST_MATCHES]:
            for index in matches[: max(1, _MOST_MATCHES // len(found))]:
                shown += excerpts.add(corpus.sentence(corpus.sources[name], index))
        if shown < total:
            excerpts.say(f"{shown} of them are shown. Open a page, or find a longer text in fewer files.")
        return "\n".join(excerpts.lines)

    def open(self, file: str = "", place: str | int | None = None) -> str:
        """Read a part of a file. Without a place, this gives a short file whole and a long one's outline.

        A place is "page 52", "pages 52-54", "table 31", a heading, a sheet, "Costs!A100:F140", "rows 100-140" or
        "lines 10-40". A sentence's id, such as "S12.3", opens its whole table or the text around it.
        """
        corpus, named = self._files, str(place or "").strip()
        if cited := _SENTENCE.fullmatch(named or file.strip()):
            return self._open_at(cited)
        sources = self._sources([file])
        source = sources[0]
        if named and named.casefold() != "outline":
            text = self._open_place(source, named)
        elif not named and estimate_tokens(source.document.text) <= self.room * 2 // 3:
            text = self._read(source, (0, len(source.document.text)))
        else:
            lines = outline(corpus, source, self.room * 2 // 3)
            beginning = self._read(source, (0, len(source.document.text)), self.room // 6)
            text = "\n".join([*lines, "It begins:", beginning])
        others = [other.path for other in sources[1 : _MOST_NAMED + 1]]
        return f"{text}\nThat name also fits {listed(others)}." if others else text

    async def query(self, sql: str) -> str:
        """Run one SQLite SELECT over whole tables, even the rows that you were not shown.

        Name a table by the id of any one of its rows, and a column by its heading or letter, as in:
        SELECT Depot, sum("Cost") FROM "S12.3" GROUP BY Depot. Figures are numbers in the scale in which they are
        printed, and total rows are left out. Cite a row of the result by its id, such as R1.2.
        """
        return await _worked_out(partial(results.query, sql, self._citations))

    async def calculate(self, calculation: Sum) -> str:
        """Work a calculation out, with each input checked against the sentence or cell that it cites.

        A claim that then cites the result's id, such as R2, has this calculation and need not repeat it.
        """
        return await _worked_out(partial(results.calculate, calculation, self._citations))

    def admit(self, text: str) -> None:
        """Make citable each sentence whose id is in a text, for a reader whose earlier calls are not known."""
        for cited in _SENTENCE.finditer(text):
            with suppress(ToolError):
                self._citations.shown.note([self._files.sentence(*self._cited(cited))])

    async def _nearest(self, query: str, limit: int, sources: Sequence[Source] | None) -> list[Passage]:
        within = None if sources is None else [source.name for source in sources]
        if self._library:
            return await self._library.search([query], limit, grouped=False, within=within)
        return self._files.passages(self._files.keyword_search(query, limit, within))

    def _cited(self, cited: re.Match[str]) -> tuple[Source, int]:
        """Return the source of a sentence's id, and the sentence's index in it."""
        source, index = self._files.numbered.get(int(cited["source"])), int(cited["number"]) - 1
        if source is None or not 0 <= index < len(self._files.spans(source)):
            raise ToolError(f"No file has a sentence S{cited['source']}.{cited['number']}.")
        self._refuse_replaced([source])
        return source, index

    def _passages(self, passages: Sequence[Passage]) -> str:
        """Show the passages that the reader has not seen, and name those that it has."""
        seen, excerpts, known = self._citations.shown.sentences, self._excerpts(), []
        for passage in self._by_table(passages):
            first = passage.sentences[0]
            if all(sentence.id in seen for sentence in passage.sentences):
                known.append(f"{first.id} ({place_of(first.location)})")
            elif not all(map(excerpts.add, passage.sentences)):
                break
        if known:
            excerpts.say(f"It also found what you were shown before, at {', '.join(known[:_MOST_NAMED])}.")
        return "\n".join(excerpts.lines) or "Nothing was found. Try other words."

    def _by_table(self, passages: Sequence[Passage]) -> list[Passage]:
        """Put the passages of one table together, in its order and at its best rank, so that its head comes once."""
        groups: dict[tuple[str, str, int], list[Passage]] = {}
        for passage in passages:
            in_table = numbered_row_at(self._documents[passage.source], passage.sentences[-1].start)
            key = (passage.source, "table", in_table[0]) if in_table else (passage.source, "prose", passage.number)
            groups.setdefault(key, []).append(passage)
        return [passage for group in groups.values() for passage in sorted(group, key=lambda passage: passage.number)]

    def _open_place(self, source: Source, place: str) -> str:
        if not (spans := locate(source.document, place)):
            raise ToolError(f'{source.path} has nothing at "{shorten(place, 80)}". Open it with no place, or use find.')
        text = self._read(source, spans[0])
        others = [source.document.locate(start) for start, _ in spans[1:] if not spans[0][0] <= start < spans[0][1]]
        return f"{text}\nThat also fits: {'; '.join(list(dict.fromkeys(others))[:_MOST_NAMED])}." if others else text

    def _open_at(self, cited: re.Match[str]) -> str:
        """Open a sentence's table or surroundings, or read on from it."""
        source, index = self._cited(cited)
        document, (start, end) = source.document, self._files.spans(source)[index]
        if in_table := numbered_row_at(document, start):
            first, last = span_of(document.tables[in_table[0] - 1])
            return self._read(source, (start if cited["onward"] else first, last))
        return self._read(source, (start, len(document.text)) if cited["onward"] else (start - _BEFORE, end + _AFTER))

    def _read(self, source: Source, span: Span, room: int | None = None) -> str:
        """Show the sentences that a span touches, and say how to go on if there is no room for all."""
        corpus, excerpts = self._files, self._excerpts(room)
        spans = corpus.spans(source)
        first = bisect_right(spans, span[0], key=lambda sentence: sentence[1])
        for index in range(first, bisect_left(spans, span[1], key=lambda sentence: sentence[0])):
            sentence = corpus.sentence(source, index)
            if not excerpts.add(sentence):
                excerpts.say(f'There is more, on {place_of(sentence.location)}. To read on, open "from {sentence.id}".')
                break
        else:
            excerpts.add_notes()
        return "\n".join(excerpts.lines) or "There is no text there."

    def _sources(self, files: Files) -> list[Source]:
        """Return the standing sources that some names mean, or all of them if none is given."""
        corpus = self._files
        standing = [source for source in corpus.sources.values() if source.name not in corpus.successors]
        if not files:
            return standing
        found: dict[str, Source] = {}
        for name in [files] if isinstance(files, str) else files:
            named = sources_called(name, corpus.sources.values()) or _with_part(name, standing)
            if not named:
                paths = [source.path for source in standing]
                hint = nearest(name, paths) if len(paths) <= _MOST_NAMED else "Give a path from the inventory."
                raise ToolError(f'There is no file called "{shorten(name, 80)}". {hint}')
            self._refuse_replaced(named)
            found |= {source.name: source for source in named if source.name not in corpus.successors}
        return list(found.values())

    def _refuse_replaced(self, sources: Sequence[Source]) -> None:
        successors = self._files.successors
        if all(source.name in successors for source in sources):
            raise ToolError(f"{sources[0].path} is replaced by {successors[sources[0].name].path}. Read that instead.")

    def _excerpts(self, room: int | None = None) -> Excerpts:
        return Excerpts(self._documents, self._citations.shown, room or self.room)

    @property
    def _files(self) -> Corpus:
        if self._corpus is None:
            raise ToolError("There are no files. Only the web can be searched.")
        return self._corpus


async def _worked_out(work: Callable[[], str]) -> str:
    try:
        return await in_thread(work)
    except NoValue as error:
        raise ToolError(str(error)) from None


def _with_part(name: str, sources: Sequence[Source]) -> list[Source]:
    """Find the sources whose path has a name in it, as those in a folder or about one company do."""
    part = name.strip().casefold()
    return [source for source in sources if part and part in source.path.casefold()]


def _pattern(text: str) -> re.Pattern[str]:
    """Match a text whatever its letter case, its spacing and the style of its quotation marks."""
    pattern = r"\s+".join(map(re.escape, text.split()))
    pattern = re.sub("['‘’]", "['‘’]", re.sub('["“”]', '["“”]', pattern))
    return re.compile(pattern, re.IGNORECASE)


def _matches(corpus: Corpus, source: Source, pattern: re.Pattern[str]) -> list[int]:
    """List the indexes of a source's sentences in which a match starts."""
    offsets = [match.start() for match in pattern.finditer(source.document.text)]
    spans = corpus.spans(source) if offsets else []
    indexes = (bisect_right(spans, offset, key=lambda span: span[1]) for offset in offsets)
    return list(dict.fromkeys(index for index in indexes if index < len(spans)))


def _whereabouts(corpus: Corpus, source: Source, matches: Sequence[int]) -> str:
    """Say how many matches a source has, and on which pages most of them are."""
    document, spans = source.document, corpus.spans(source)
    count = f"{source.path}: {len(matches):,}"
    if not (document.marks and page_of(document.marks[0][1])):
        return count
    pages = Counter(page_of(document.locate(spans[index][0])) or 0 for index in matches)
    most = sorted(page for page, _ in pages.most_common(2 * _MOST_NAMED))
    where = "mostly on" if len(pages) > len(most) else "on"
    return f"{count}, {where} {'pages' if len(pages) > 1 else 'page'} {', '.join(map(str, most))}"
