"""Choosing passages from web pages, which are too few and too fleeting to be worth a stored index."""

from collections.abc import Sequence

from rebut.record.documents import SourceFile
from rebut.sources.corpus import Passage, make_passage
from rebut.sources.keywords import ranked
from rebut.sources.passages import passages
from rebut.text import digest

_FIRST_NUMBER = 10**7  # No source has a number of this length. A hash is the same whichever side finds the passage.


def best_passages(pages: Sequence[SourceFile], query: str) -> list[Passage]:
    """Rank the pages' passages by keyword, best first."""
    found = [
        make_passage(
            _FIRST_NUMBER + int(digest(page.name, spans), 16) % (9 * _FIRST_NUMBER), page.name, document, spans
        )
        for page in pages
        for document in page.documents
        for spans in passages(document)
    ]
    return [found[position] for position in ranked([passage.text for passage in found], query)]
