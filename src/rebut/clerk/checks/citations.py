"""What a seat may cite: the sentences that it was shown, what is known of their sources, and the user's own words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from rebut.case.claims import Claim, Evidence
from rebut.case.entries import Framed
from rebut.case.sources import file_name
from rebut.clerk.numbers.in_context import SAMPLE, SourceFigure, source_figures
from rebut.clerk.numbers.match import missing_figures
from rebut.clerk.search.source_search import Dossier, SourceSearch
from rebut.engine.debate import Debate
from rebut.readers.document import Document
from rebut.sources.passages import passages
from rebut.text import shorten

CITED_IN_TEXT = re.compile(r" ?[\[(]S\d+\.\d+(?:[,;] ?S\d+\.\d+)*[\])]")
_SENTENCE_ID = re.compile(r"\bS\d+(?:\.\d+)?\b", re.IGNORECASE)
_MOST_FOR_ONE_ID = 8
_REACH = 600  # Characters before a sentence in which a heading may give its scale or year.
_MOST_ASIDES = 8


class Citations:
    def __init__(self, shown: Dossier, library: SourceSearch | None, debate: Debate) -> None:
        self.shown = shown
        self._documents: Mapping[str, Document] = library.documents if library else {}
        self.user_words = user_words(debate)
        self.user_figures = [figure for text in self.user_words for figure in source_figures(text)]

    def document(self, evidence: Evidence) -> Document:
        return self._documents.get(evidence.source) or Document("")

    def figures(self, evidence: Iterable[Evidence]) -> list[SourceFigure]:
        return [
            figure
            for sentence in evidence
            for figure in source_figures(sentence.quote, self._before(sentence), self.document(sentence).text[:SAMPLE])
        ]

    def background(self, evidence: Sequence[Evidence]) -> list[SourceFigure]:
        """List the figures in the user's words and in the names of these sources. A heading may also lend its year."""
        found = list(self.user_figures)
        for sentence in evidence:
            document = self.document(sentence)
            found += labels(f"{source_path(sentence)} | {document.date} | {sentence.location}")
            found += source_figures(document.title)
            if not any(given.figure.is_year for given in source_figures(sentence.quote)):
                found += [given for given in source_figures(self._before(sentence)) if given.figure.is_year]
        return found

    def _before(self, evidence: Evidence) -> str:
        document = self.document(evidence)
        tables = (table.rows for table in document.tables if table.rows[0].start <= evidence.start < table.rows[-1].end)
        start = next((rows[0].start for rows in tables), evidence.start)
        return document.text[max(0, start - _REACH) : start]


def look_up(cites: Iterable[str], shown: Dossier) -> tuple[list[Evidence], list[str]]:
    """Return the cited sentences, and the citations that name none. A bare number may stand for a few sentences."""
    found: dict[str, Evidence] = {}
    unknown = []
    for cite in filter(str.strip, cites):
        for name in map(str.upper, _SENTENCE_ID.findall(cite)) if _SENTENCE_ID.search(cite) else [cite]:
            named = {key: sentence for key, sentence in shown.sentences.items() if name in (key, key.partition(".")[0])}
            if 0 < len(named) <= _MOST_FOR_ONE_ID:
                found |= named
            else:
                unknown.append(shorten(name, 40))
    return list(found.values()), unknown


def asides(claim: Claim, documents: Mapping[str, Document], own_words: Sequence[str] = ()) -> list[str]:
    """List what a reader of the claim must know besides its cited sentences, if it has figures that
    those do not give.
    """
    if not (beyond := missing_figures(claim.text, " ".join(sentence.quote for sentence in claim.evidence))):
        return []
    told = []
    for sentence in claim.evidence:
        document = documents.get(sentence.source) or Document("")
        facts = [
            source_path(sentence),
            document.title and f'"{document.title}"',
            document.date and f"dated {document.date}",
        ]
        told.append(f"This is from {', '.join(filter(None, facts))}.")
    for text in own_words:
        said = (text[start:end] for passage in passages(text) for start, end in passage)
        told += [
            f"The user wrote: {sentence}"
            for sentence in said
            if any(not missing_figures(figure, sentence) for figure in beyond)
        ]
    return list(dict.fromkeys(told))[:_MOST_ASIDES]


@lru_cache(maxsize=4_096)  # Each check of a ruling reads the name of every source.
def labels(name: str) -> tuple[SourceFigure, ...]:
    """Read the figures in a path or a date as labels, which name things and give no amount."""
    return tuple(SourceFigure(replace(given.figure, kind="label")) for given in source_figures(name.replace("_", " ")))


def user_words(debate: Debate) -> list[str]:
    """Return the question, its context, and the options and criteria that the user typed or confirmed."""
    framed = debate.case.last(Framed)
    return [text for text in (debate.spec.question, debate.spec.context, *(framed.vouched if framed else [])) if text]


def source_path(evidence: Evidence) -> str:
    return evidence.path or file_name(evidence.source)
