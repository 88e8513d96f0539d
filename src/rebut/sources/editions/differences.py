"""Where two editions of one document give different figures."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from pydantic import BaseModel, Field

from rebut.case.claims import Evidence
from rebut.sources.corpus import Corpus
from rebut.sources.editions.dates import dates_in
from rebut.text import words

_MOST_EDITIONS = 20
_MOST_DIFFERENCES = 12
_SHORTEST = 3  # Words besides the figures.
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


class Editions(BaseModel):
    earlier: str
    later: str
    dates: tuple[str, str] = Field(description="Each is empty if its document gives none.")
    replaced: bool = Field(description="Whether the later one is known to replace the earlier.")
    differences: list[tuple[Evidence, Evidence]] = Field(description="Sentences that differ only in their figures.")


def conflicting_editions(corpus: Corpus) -> list[Editions]:
    """Find differing figures in sources of which one replaces the other, or that share a title and differ in date."""
    replaced = [(pair.old, pair.new) for pair in corpus.replaced if {pair.old, pair.new} <= corpus.sources.keys()]
    found = []
    for pair in list(dict.fromkeys([*replaced, *_namesakes(corpus)]))[:_MOST_EDITIONS]:
        earlier, later = (corpus.sources[name] for name in pair)
        if (pair[1], pair[0]) not in replaced and (differences := list(_differences(corpus, *pair))):
            found.append(
                Editions(
                    earlier=earlier.path,
                    later=later.path,
                    dates=(earlier.document.date, later.document.date),
                    replaced=pair in replaced,
                    differences=differences[:_MOST_DIFFERENCES],
                )
            )
    return found


def _namesakes(corpus: Corpus) -> Iterator[tuple[str, str]]:
    by_title: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for source in corpus.sources.values():
        if source.document.title and source.document.date:
            by_title[source.document.title.casefold()][source.document.date] = source.name
    for by_date in by_title.values():
        yield from pairwise(name for _, name in sorted(by_date.items()))


def _differences(corpus: Corpus, earlier: str, later: str) -> Iterator[tuple[Evidence, Evidence]]:
    old, new = (_by_wording(corpus, name) for name in (earlier, later))
    for wording in old:
        if len(old[wording]) == len(new.get(wording, [])) == 1:
            [was], [now] = old[wording], new[wording]
            if _FIGURE.findall(was.quote) != _FIGURE.findall(now.quote):
                yield was, now


def _by_wording(corpus: Corpus, name: str) -> dict[tuple[str, ...], list[Evidence]]:
    """Group a source's sentences by their words without figures. One that only dates the edition is left out."""
    found: defaultdict[tuple[str, ...], list[Evidence]] = defaultdict(list)
    for passage in corpus.passages_of([name]):
        for sentence in passage.sentences:
            wording = tuple(words(_FIGURE.sub(" ", sentence.quote)))
            shortest = 2 * _SHORTEST if any(dates_in(sentence.quote)) else _SHORTEST
            if len(wording) >= shortest:
                found[wording].append(sentence)
    return found
