"""Finding the sentences and rows that speak of the same thing as a statement, by the words that they share."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache

from rebut.case.claims import Evidence
from rebut.clerk.numbers.match import FigureCheck, check_figures
from rebut.clerk.numbers.parse import without_figures
from rebut.clerk.numbers.sources import SourceFigure, backing_of, figures_at
from rebut.clerk.numbers.tables import headings_of, row_at
from rebut.formats.check.draft.statements import Statement
from rebut.readers.document import Document
from rebut.sources.corpus import Corpus, Passage
from rebut.sources.keywords import is_stop_word
from rebut.text import words

# Degrees of nearness. They were chosen on the tuning drafts of benchmarks/drafts.py.
ON_TOPIC = 0.25  # Enough for a source that has the very figure.
SAME_SUBJECT = 0.55  # Enough for a source that has another figure in its place.
SAME_WORDS = 0.85
MARGIN = 0.15  # A lead that tells one entry from another.
ROW_NAMED = 0.5  # The share of a row's label that a statement must have to name that row.

_PASSAGES = 20
_KEPT = 30  # Sentences and rows.
_AROUND = 400  # Characters before a sentence that may name its subject.
_SAMPLED = 2_000_000  # Characters from which it is learnt how common each word is.
_PIECE = 600  # Characters that count as one text in that.
_FROM_CONTEXT = 0.6  # What a word is worth if only the surroundings have it.
_FOR_LABEL = 0.4  # The share of a row's nearness that comes from the statement having the words of its label.
_FOR_HEADING = 0.1  # The most that the draft's own heading adds.
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ings?|ies|e[ds]?|s|y)$")
_WORD = re.compile(r"[^\W\d_]{3,}")
_STEM = 6  # Letters.


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return _ENDING.sub("", word)[:_STEM]


def stems(text: str) -> list[str]:
    """List the stems of a text's words, in order, without figures and the commonest words."""
    return [stem(word) for word in words(text) if len(word) > 1 and not (word[0].isdigit() or is_stop_word(word))]


@dataclass(frozen=True, eq=False)
class Entry:
    """A sentence or a row of a source, with the words that say what it is about."""

    evidence: Evidence
    document: Document
    own: frozenset[str]  # Stems, as are the next two.
    around: frozenset[str]
    label: frozenset[str] | None  # Of a row.
    replaced_by: str

    @property
    def is_row(self) -> bool:
        return self.label is not None

    @cached_property
    def figures(self) -> list[SourceFigure]:
        return figures_at(self.document, self.evidence)


@dataclass(frozen=True)
class Near:
    entry: Entry
    nearness: float  # About 1 if it has all of the statement's words.
    other_names: frozenset[str]  # The statement's names that it lacks, even in its surroundings.
    label_share: float = 0  # How much of a row's label the statement has.


class Finder:
    """Ranks the sources' sentences for a statement. A rare word counts for more than a common one."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._entries: dict[int, list[Entry]] = {}
        share = max(_PIECE, _SAMPLED // max(1, len(corpus.documents)))
        texts = [document.text[:share] for document in corpus.documents.values()]
        pieces = [text[start : start + _PIECE] for text in texts for start in range(0, len(text), _PIECE)]
        self._pieces = len(pieces)
        self._counts = Counter(word for piece in pieces for word in set(stems(piece)))
        written = {word for piece in pieces for word in _WORD.findall(piece)}
        self._names = {word for word in written if word.istitle() and word.lower() not in written}

    def names_in(self, text: str) -> frozenset[str]:
        """Return the stems of a text's names. Its first word is one only if the sources never write it otherwise."""
        found = [match[0] for match in _WORD.finditer(text) if match[0].istitle()]
        if found and text.startswith(found[0]) and found[0] not in self._names:
            del found[0]
        return frozenset(stems(" ".join(found)))

    def near(self, statement: Statement, within: list[str] | None = None) -> list[Near]:
        """List the entries that are nearest to a statement, the nearest first."""
        said, heading = set(subject_of(statement)), set(stems(statement.context))
        queries = dict.fromkeys([statement.text, f"{statement.text} {statement.context}".strip()])
        entries = dict.fromkeys(entry for query in queries for entry in self.search(query, within))
        names = self.names_in(statement.wording) & said
        found = [self._measured(entry, said, heading - said, names) for entry in entries]
        return sorted(found, key=lambda near: (-round(near.nearness, 3), bool(near.entry.replaced_by)))[:_KEPT]

    def giving(self, amount: Decimal) -> Entry | None:
        """Find an entry of a standing source that has exactly this amount, whatever it is about."""
        entries = self.search(f"{amount.normalize():,f}")
        standing = (entry for entry in entries if not entry.replaced_by)
        return next((entry for entry in standing if any(given.full == amount for given in entry.figures)), None)

    def search(self, query: str, within: list[str] | None = None) -> list[Entry]:
        numbers = self.corpus.keyword_search(query, _PASSAGES, within)
        for passage in self.corpus.passages([number for number in numbers if number not in self._entries]):
            self._entries[passage.number] = [self._entry(passage, sentence) for sentence in passage.sentences]
        return [entry for number in numbers for entry in self._entries[number]]

    def _measured(self, entry: Entry, said: set[str], heading: set[str], names: frozenset[str]) -> Near:
        other_names = names - entry.own - entry.around
        has = self._share(said, entry.own) + _FROM_CONTEXT * self._share(said, entry.around - entry.own)
        bonus = _FOR_HEADING * self._share(heading, entry.own | entry.around)
        if entry.label is None:
            return Near(entry, has + bonus, other_names)
        named = self._share(entry.label, said) if entry.label else has
        return Near(entry, (1 - _FOR_LABEL) * has + _FOR_LABEL * named + bonus, other_names, named)

    def _share(self, wanted: Iterable[str], given: Iterable[str]) -> float:
        weights = {word: self._weight(word) for word in wanted}
        return sum(weights[word] for word in weights.keys() & given) / (sum(weights.values()) or 1)

    def _weight(self, word: str) -> float:
        """Weigh a word by its rarity. One that no source has is mostly the writer's own, and counts as common."""
        return math.log(2 + self._pieces / (self._counts[word] or 1 + self._pieces / 10))

    def _entry(self, passage: Passage, sentence: Evidence) -> Entry:
        document = self.corpus.documents[passage.source]
        own, around, label = sentence.quote, f"{passage.path} {passage.title} {sentence.location}", None
        if place := row_at(document, sentence.start):
            table, row = place
            headings = headings_of(document, table)
            own += " " + " ".join(text for column in range(len(row.cells)) for text in headings.above(row, column))
            around += " " + " ".join([*headings.general, headings.lead_in[-_AROUND:]])
            label = frozenset(stems(row.cells[0]))
        else:
            around += " " + document.text[max(0, sentence.start - _AROUND) : sentence.start]
        return Entry(sentence, document, frozenset(stems(own)), frozenset(stems(around)), label, passage.replaced_by)


def check_against(statement: Statement, entries: Iterable[Entry]) -> FigureCheck:
    """Have the clerk check a statement's figures as if it cited these entries."""
    return check_figures(statement.wording, backing_of((entry.document, entry.evidence) for entry in entries))


def subject_of(statement: Statement) -> list[str]:
    """List the stems of a statement's words, less those that are part of a figure, such as "million"."""
    return stems(without_figures(statement.wording, [figure for figure in statement.figures if not figure.spelt]))
