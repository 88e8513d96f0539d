"""A document's outline: its headings and tables with their places, as far as there is room."""

from collections import Counter
from collections.abc import Sequence

from rebut.sources.corpus import Corpus
from rebut.sources.identity import Source
from rebut.sources.places import heading_at, page_of
from rebut.sources.sentences import Span
from rebut.text import counted, estimate_tokens, shorten
from rebut.tools.excerpts import place_of, table_title

_RUNNING_HEAD = 4  # A heading that comes more often than this says nothing of its place.
_WIDTHS = (600, 300, 200, 150, 110, 80, 60, 40)  # Characters for one place. The widest that fits is used.


def outline(corpus: Corpus, source: Source, room: int) -> list[str]:
    """List each place that has a heading or a table, on a line of its own, in about `room` tokens."""
    document = source.document
    headings = [(start, heading_at(document, start)) for start, _ in document.headings]
    times = Counter(text for _, text in headings)
    entries = [(start, text) for start, text in headings if times[text] <= _RUNNING_HEAD]
    entries += [(table.rows[0].start, table_title(table, number)) for number, table in enumerate(document.tables, 1)]
    by_place: dict[str, list[str]] = {}
    for start, text in sorted(entries):
        by_place.setdefault(place_of(document.locate(start)), []).append(text)

    for width in _WIDTHS:
        lines = [f"{place}: {shorten('; '.join(texts), width)}" for place, texts in by_place.items()]
        if estimate_tokens(" ".join(lines)) <= room:
            break
    else:
        step = estimate_tokens(" ".join(lines)) // room + 1
        lines = [*lines[::step], f"There is room for only one such place in {step}."]
    return [f"The outline of {source.path}, which has {_extent(source, corpus.spans(source))}:", *lines]


def _extent(source: Source, spans: Sequence[Span]) -> str:
    document = source.document
    parts = []
    if pages := page_of(document.marks[-1][1]) if document.marks else None:
        parts.append(counted(pages, "page"))
    if document.tables:
        parts.append(counted(len(document.tables), "table"))
    return ", ".join([*parts, f"the sentences S{source.number}.1 to S{source.number}.{len(spans)}"])
