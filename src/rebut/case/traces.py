"""Finding the prose that was taken from a text which must no longer be shown.

A claim says which text it rests on. An argument or a ruling does not, so it is compared with the text itself.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

_RUN = 4  # Words in a row that show a phrase to be copied.
_LONG_WORD = 10  # Letters.
_WORD = re.compile(r"\w+(?:[.,]\d+)*")


class Traces:
    """The figures, names, long words and phrases that only the `gone` texts have."""

    def __init__(self, gone: Iterable[str] = (), others: Iterable[str] = ()) -> None:
        self._traces: set[str] = set()
        for text in gone:
            self._traces.update(word.casefold() for word in _WORD.findall(text) if _is_telling(word))
            self._traces.update(_phrases(_folded_words(text)))
        if self._traces:
            for text in others:
                self._traces.difference_update(_words_and_phrases(text))

    def found_in(self, prose: str) -> bool:
        return bool(self._traces) and not self._traces.isdisjoint(_words_and_phrases(prose))

    def clean(self, prose: str, instead: str = "") -> str:
        """Return the prose, or `instead` if it has a trace."""
        return instead if self.found_in(prose) else prose


def _is_telling(word: str) -> bool:
    has_digit = any(character.isdigit() for character in word)
    return len(word) >= _LONG_WORD or (len(word) > 2 and (has_digit or word[0].isupper()))


def _folded_words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _phrases(words: Sequence[str]) -> Iterator[str]:
    return (" ".join(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1))


def _words_and_phrases(text: str) -> Iterator[str]:
    words = _folded_words(text)
    return chain(words, _phrases(words))
