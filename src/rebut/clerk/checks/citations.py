"""What a seat may cite: the sentences that it was shown, what is known of their sources, and the user's own words."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Self

from rebut.case.claims import Claim, Evidence, column_index
from rebut.case.entries import Framed
from rebut.clerk.numbers.match import missing_figures
from rebut.clerk.numbers.sources import Backing, SourceFigure, backing_of, figures_at, figures_in, source_path
from rebut.clerk.numbers.tables import row_at
from rebut.clerk.search.source_search import Dossier, SourceSearch
from rebut.engine.debate import Debate
from rebut.readers.document import Document
from rebut.sources.passages import passages
from rebut.sources.places import heading_at
from rebut.text import shorten

_CITE = r"S\d+\.\d+(?::[A-Z]{1,3})?"
CITED_IN_TEXT = re.compile(rf" ?[\[(]{_CITE}(?:[,;] ?{_CITE})*[\])]")
_SENTENCE_ID = re.compile(r"\b(S\d+(?:\.\d+)?)(?::([A-Z]{1,3}))?\b", re.IGNORECASE)
_MOST_FOR_ONE_ID = 8
_MOST_ASIDES = 8


class Citations:
    """All that code needs to check one seat's claims. `documents` is None if there are no sources."""

    def __init__(
        self,
        shown: Dossier,
        documents: Mapping[str, Document] | None,
        user_words: Sequence[str] = (),
        why_stale: Callable[[Evidence], str] = lambda evidence: "",
        claims: Iterable[Claim] = (),
    ) -> None:
        self.shown, self.user_words, self.why_stale = shown, user_words, why_stale
        self.claims = {claim.id: claim for claim in claims if claim.is_established}  # A calculation may build on these.
        self.sourced = documents is not None
        self._documents = documents if documents is not None else {}
        self.user_figures = [figure for text in user_words for figure in figures_in(text)]

    @classmethod
    def in_run(cls, shown: Dossier, library: SourceSearch | None, debate: Debate) -> Self:
        documents, case = library.documents if library else None, debate.case
        return cls(shown, documents, user_words(debate), case.sources.why_stale, case.claims)

    def document(self, evidence: Evidence) -> Document:
        return self._documents.get(evidence.source) or Document("")

    def figures(self, evidence: Iterable[Evidence]) -> list[SourceFigure]:
        return [figure for sentence in evidence for figure in figures_at(self.document(sentence), sentence)]

    def backing(self, evidence: Iterable[Evidence]) -> Backing:
        return backing_of([(self.document(sentence), sentence) for sentence in evidence], self.user_words)

    def titles(self, evidence: Evidence) -> list[str]:
        """List the names of a sentence's document, section and table, which a claim may quote."""
        document = self.document(evidence)
        place = row_at(document, evidence.start)
        return [document.title, heading_at(document, evidence.start), place[0].caption if place else ""]

    def with_real_cells(self, evidence: Evidence) -> Evidence:
        """Cite the whole sentence in place of a cell that it does not have."""
        place = row_at(self.document(evidence), evidence.start)
        width = len(place[1].cells) if place else 0
        is_real = all(column_index(letter) < width for letter in evidence.columns)
        return evidence if is_real else evidence.model_copy(update={"columns": []})


def look_up(cites: Iterable[str], shown: Dossier) -> tuple[list[Evidence], list[str]]:
    """Return the cited sentences, and the citations that name none.

    S12.3:C is the cell in column C of the row S12.3. A bare number such as S12 may stand for a few sentences.
    """
    found: list[Evidence] = []
    unknown = []
    for cite in filter(str.strip, cites):
        for name, column in _SENTENCE_ID.findall(cite.upper()) or [(cite, "")]:
            if name in shown.sentences:
                named = [shown.sentences[name]]
            else:
                named = [sentence for key, sentence in shown.sentences.items() if key.partition(".")[0] == name]
            if 0 < len(named) <= _MOST_FOR_ONE_ID:
                found += [sentence.model_copy(update={"columns": [column] if column else []}) for sentence in named]
            else:
                unknown.append(shorten(name, 40))
    return merged(found), unknown


def merged(evidence: Iterable[Evidence]) -> list[Evidence]:
    """Keep one quotation of each sentence, with all of its cited cells. A row that is cited whole stays whole."""
    found: dict[str, Evidence] = {}
    for sentence in evidence:
        earlier = found.get(sentence.id, sentence)
        columns = {*earlier.columns, *sentence.columns} if earlier.columns and sentence.columns else set()
        found[sentence.id] = sentence.model_copy(update={"columns": sorted(columns, key=column_index)})
    return list(found.values())


def asides(claim: Claim, documents: Mapping[str, Document], own_words: Sequence[str] = ()) -> list[str]:
    """List what else the reader of a claim must know, if its cited sentences do not give all of its figures."""
    if not (beyond := missing_figures(claim.text, " ".join(sentence.quote for sentence in claim.evidence))):
        return []
    told = []
    for sentence in claim.evidence:
        document = documents.get(sentence.source) or Document("")
        facts = [source_path(sentence), document.title and f'"{document.title}"', document.dateline]
        told.append(f"This is from {', '.join(filter(None, facts))}.")
    for text in own_words:
        said = (text[start:end] for passage in passages(text) for start, end in passage)
        told += [
            f"The user wrote: {sentence}"
            for sentence in said
            if any(not missing_figures(figure, sentence) for figure in beyond)
        ]
    return list(dict.fromkeys(told))[:_MOST_ASIDES]


def user_words(debate: Debate) -> list[str]:
    """Return the question, its context, and the options and criteria that the user typed or confirmed."""
    framed = debate.case.last(Framed)
    return [text for text in (debate.spec.question, debate.spec.context, *(framed.vouched if framed else [])) if text]
