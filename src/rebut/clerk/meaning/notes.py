"""Cutting passages into notes, the few sentences that a small model reads at once, and finding what each is about."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rebut.case.claims import Evidence
from rebut.case.question import Question
from rebut.clerk.numbers.parse import find_figures
from rebut.clerk.numbers.tables import row_at
from rebut.readers.document import Document
from rebut.sources.corpus import Passage
from rebut.sources.keywords import search_terms
from rebut.text import shorten, words

_LONGEST = 3  # Sentences.
_CHARACTERS = 420
_CLUTTER = re.compile(r"\s*\[(?:REF|\d+|citation needed)\]|[*_`#|]+")
_STEM = 6  # Letters.


def plain(sentence: str) -> str:
    """Strip the reference marks and Markdown that would distract a small model from a sentence."""
    return " ".join(_CLUTTER.sub("", sentence).split())


def is_prose(sentence: str) -> bool:
    """Say whether a sentence is prose, and not a heading, a fragment or a question."""
    least = 3 if sentence.endswith((".", "!")) else 5
    return len(words(sentence)) >= least and not sentence.startswith("#") and not sentence.endswith("?")


def quoted(evidence: Sequence[Evidence]) -> str:
    return " ".join(plain(sentence.quote) for sentence in evidence)


@dataclass
class Note:
    evidence: list[Evidence]
    named: list[str]  # The ids of the options that it names.
    implied: list[str] = field(default_factory=list)  # The one option that its paragraph, heading or source is about.
    is_row: bool = False  # Of figures. It means nothing until it is compared, yet a model calls any large sum good.

    @property
    def text(self) -> str:
        return shorten(quoted(self.evidence), 2 * _CHARACTERS)


class Names:
    """Finds which options a text names. A proposal is named by any of its own words."""

    def __init__(self, question: Question) -> None:
        self._proposal = question.yes_or_no
        self._texts = (
            {"for": question.statement} if self._proposal else {option.id: option.text for option in question.options}
        )
        terms = {name: {word for word in search_terms(text) if len(word) > 2} for name, text in self._texts.items()}
        self._own = {
            name: own.difference(*(other for other_name, other in terms.items() if other_name != name))
            for name, own in terms.items()
        }

    def found_in(self, text: str) -> list[str]:
        return [name for name in self._texts if self._is_in(name, text)]

    def removed_from(self, text: str) -> str:
        """Remove the options' names from a text, since they would make any two texts about one option look alike."""
        stems = {word[:_STEM] for option in self._texts.values() for word in search_terms(option)}
        return " ".join(re.sub(r"\w+", lambda word: "" if word[0].lower()[:_STEM] in stems else word[0], text).split())

    def _is_in(self, name: str, text: str) -> bool:
        option, said = self._texts[name], words(text)
        if f" {' '.join(words(option))} " in f" {' '.join(said)} ":
            return len(option) > 1 or option in re.findall(r"(?<=\w )\w\b", text)
        stems = {word[:_STEM] for word in said}
        found = {word for word in self._own[name] if word[:_STEM] in stems}
        if self._proposal or not found:
            return bool(found)
        as_names = {word.lower() for word in re.findall(r"\b[A-Z]\w+", option) if word in text}
        return bool(found & as_names) or 2 * len(found) > len(self._own[name])


def notes(names: Names, passages: Sequence[Passage], documents: Mapping[str, Document]) -> list[Note]:
    """Cut passages into distinct notes.

    A note lies within one paragraph, and only one of its sentences names options.
    """
    found: list[Note] = []
    for passage in passages:
        text, about = documents[passage.source].text, names.found_in(f"{passage.path} {passage.title}")
        last: Note | None = None
        for sentence in passage.sentences:
            named = names.found_in(sentence.quote)
            if _is_row_of_figures(sentence, documents[passage.source]):
                found.append(Note([sentence], named, about if len(about) == 1 else [], is_row=True))
                last = None
            elif not is_prose(sentence.quote):
                about, last = named or about, None
            elif last and not (named and last.named) and _may_join(last, sentence, text):
                last.evidence.append(sentence)
                last.named += named
            else:
                implied = (last.named or last.implied) if last and _follows(last, sentence, text) else about
                found.append(last := Note([sentence], [*named], implied if len(implied) == 1 else []))
    return list({tuple(words(note.text)): note for note in reversed(found)}.values())[::-1]


def _is_row_of_figures(sentence: Evidence, document: Document) -> bool:
    place = row_at(document, sentence.start)
    return place is not None and any(figure.is_quantity for figure in find_figures("; ".join(place[1].cells)))


def _may_join(note: Note, sentence: Evidence, text: str) -> bool:
    short = len(note.evidence) < _LONGEST and sentence.end - note.evidence[0].start <= _CHARACTERS
    return short and _follows(note, sentence, text)


def _follows(note: Note, sentence: Evidence, text: str) -> bool:
    gap = text[note.evidence[-1].end : sentence.start]
    return "\n\n" not in gap and not gap.strip()
