"""Choosing passages from web pages, which are too few and too fleeting to be worth an index."""

import math
from collections import Counter
from collections.abc import Sequence

from rebut.record.documents import SourceFile
from rebut.sources.corpus import Passage, make_passage, search_terms
from rebut.sources.passages import passages
from rebut.text import digest, words

_FIRST_NUMBER = 10**7  # Beyond any corpus. A hash names a passage the same whichever side finds it first.


def best_passages(pages: Sequence[SourceFile], query: str) -> list[Passage]:
    """Best first, by how many of the query's rarer words each has."""
    found = [
        make_passage(
            _FIRST_NUMBER + int(digest(page.name, spans), 16) % (9 * _FIRST_NUMBER), page.name, document, spans
        )
        for page in pages
        for document in page.documents
        for spans in passages(document)
    ]
    wanted = {term[:6] for term in search_terms(query)}
    matched = {each.number: wanted & {word[:6] for word in words(each.text)} for each in found}
    spread = Counter(term for terms in matched.values() for term in terms)
    return sorted(
        found, key=lambda each: -math.fsum(math.log(1 + len(found) / spread[t]) for t in matched[each.number])
    )
