"""Finding the prose that was taken from a text which must no longer be shown.

A claim says which text it rests on. An argument or a ruling does not, so it is compared with the text itself.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from rebut.text import UNSPACED

_RUN = 4  # Words in a row that show a phrase to be copied.
_LONG_WORD = 10  # Letters.
_SHORT_WORD = 2  # Characters.
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+(?:[.,]\d+)*")
_SENTENCE_END = re.compile(r"\n|[.!?]\s")


class Traces:
    """The figures, names, long words and phrases that only the `gone` texts have.

    A short figure says little alone, so it counts only beside a name from its own row or sentence.
    """

    def __init__(self, gone: Iterable[str] = (), others: Iterable[str] = ()) -> None:
        self._traces: set[str] = set()
        self._names_beside: defaultdict[str, set[str]] = defaultdict(set)  # By short figure.
        for text in gone:
            self._learn(text)
        if self._traces or self._names_beside:
            for text in others:
                self._forget(text)

    def _learn(self, text: str) -> None:
        self._traces.update(_phrases(_folded_words(text)))
        for sentence in _SENTENCE_END.split(text):
            words = _WORD.findall(sentence)
            self._traces.update(_folded(word) for word in words if _is_telling(word))
            names = {word for word in words if word[0].isupper() and len(word) > 1}
            for figure in filter(_is_short_figure, words):
                self._names_beside[figure] |= names

    def _forget(self, text: str) -> None:
        self._traces.difference_update(_words_and_phrases(text))
        if not self._names_beside:
            return
        for sentence in _SENTENCE_END.split(text):
            words = _WORD.findall(sentence)
            for figure in self._names_beside.keys() & words:
                self._names_beside[figure].difference_update(words)

    def found_in(self, prose: str) -> bool:
        return bool(self._traces or self._names_beside) and any(self._spans(prose))

    def clean(self, prose: str, instead: str = "") -> str:
        """Return the prose, or `instead` if it has a trace."""
        return instead if self.found_in(prose) else prose

    def masked(self, prose: str, mask: str) -> str:
        """Return the prose with the mask in the place of each trace."""
        pieces, position = [], 0
        for start, end in sorted(self._spans(prose)):
            if start >= position:
                pieces += [prose[position:start], mask]
            position = max(position, end)
        return "".join(pieces) + prose[position:]

    def _spans(self, prose: str) -> Iterator[tuple[int, int]]:
        matches = list(_WORD.finditer(prose))
        written = {match[0] for match in matches}
        words = [_folded(match[0]) for match in matches]
        for match, word in zip(matches, words, strict=True):
            if word in self._traces or not written.isdisjoint(self._names_beside.get(word, ())):
                yield match.span()
        for first, phrase in enumerate(_phrases(words)):
            if phrase in self._traces:
                yield matches[first].start(), matches[first + _RUN - 1].end()


def _is_telling(word: str) -> bool:
    has_digit = any(character.isdigit() for character in word)
    return len(word) >= _LONG_WORD or (len(word) > _SHORT_WORD and (has_digit or word[0].isupper()))


def _is_short_figure(word: str) -> bool:
    return word.isdigit() and len(word) <= _SHORT_WORD


def _folded(word: str) -> str:
    """Put a word in lower case. A cell's 91000 is written as 91,000 in prose, so commas go."""
    return word.casefold().replace(",", "")


def _folded_words(text: str) -> list[str]:
    return list(map(_folded, _WORD.findall(text)))


def _phrases(words: Sequence[str]) -> Iterator[str]:
    return (" ".join(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1))


def _words_and_phrases(text: str) -> Iterator[str]:
    words = _folded_words(text)
    return chain(words, _phrases(words))
