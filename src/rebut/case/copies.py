"""Which texts are copies of each other, and so count as one source."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import combinations

from rebut.case.units import NUMBER_WORDS, SCALE_NAMES
from rebut.text import NEGATIONS, words

_RUN = 4  # Words.
_MOST_GROWTH = 3  # How much longer a copy may be, with the headers and replies of a forwarded message.
_SHARED_RUNS = 0.6  # The share of the shorter text's runs that must also be in the longer one.
_SHARED_WORDS = 0.8  # One changed word breaks most runs of a single sentence, so shared words count too.
_NUMBER_WORDS = {*NUMBER_WORDS, "hundred", *SCALE_NAMES.values()} - {"one"}  # That is also a pronoun.
_TOKEN = re.compile(r"(?P<figure>(?:(?<!\w)[-−])?(?<![a-z\d])\d+(?:[.,]\d+)*)|[^\W\d]+")
_SENTENCE_END = re.compile(r"[.!?](?!\w)|[。！？]|\n\s*\n")
_SAME_SENTENCE = 0.6  # The share of the shorter sentence's words that a rewording keeps.

Sentence = tuple[str, ...]  # Its words, without figures.


def copy_groups(texts: Mapping[str, str]) -> list[list[str]]:
    """Group the names of texts that are copies: their wording is mostly the same, and nothing in it disagrees.

    Two editions that disagree never share a group, not even through an excerpt that is a copy of both.
    """
    wordings = {name: _Wording(texts[name]) for name in sorted(texts)}
    group_of = {name: {name} for name in wordings}
    for first, second in combinations(wordings, 2):
        if second in group_of[first] or not wordings[first].resembles(wordings[second]):
            continue
        if not any(wordings[one].disagrees(wordings[other]) for one in group_of[first] for other in group_of[second]):
            merged = group_of[first] | group_of[second]
            group_of |= dict.fromkeys(merged, merged)
    return [sorted(group) for name, group in group_of.items() if name == min(group)]


class _Wording:
    def __init__(self, text: str) -> None:
        self._text = text

    def resembles(self, other: "_Wording") -> bool:
        (words, runs), (other_words, other_runs) = self._words_and_runs, other._words_and_runs
        if not (words and other_words):
            return False
        if len(runs & other_runs) >= _SHARED_RUNS * min(len(runs), len(other_runs)):
            return True
        shared = len(words & other_words)
        return shared >= _SHARED_WORDS * (len(words) + len(other_words) - shared)

    def disagrees(self, other: "_Wording") -> bool:
        return self._has_other_figures(other) or self._has_altered_sentence(other)

    def _has_altered_sentence(self, other: "_Wording") -> bool:
        """Say whether a sentence of one text is in the other too, but negated or qualified."""
        by_edge: defaultdict[tuple[int, str], list[Sentence]] = defaultdict(list)
        for sentence in other._sentences - self._sentences:
            for edge in _edges(sentence):
                by_edge[edge].append(sentence)
        return any(
            _is_altered(mine, theirs)
            for mine in self._sentences - other._sentences
            for theirs in {sentence for edge in _edges(mine) for sentence in by_edge[edge]}
        )

    def _has_other_figures(self, other: "_Wording") -> bool:
        """Say whether each text has a figure that the other lacks, anywhere or after the same words.

        An excerpt only lacks figures, and a forwarded copy only adds some.
        """
        mine, theirs = self._figures, other._figures
        return any(mine[lead] - theirs[lead] and theirs[lead] - mine[lead] for lead in mine.keys() & theirs.keys())

    @cached_property
    def _words_and_runs(self) -> tuple[set[str], set[str]]:
        tokens = words(self._text)
        starts = range(max(1, len(tokens) - _RUN + 1))
        return set(tokens), {" ".join(tokens[start : start + _RUN]) for start in starts}

    @cached_property
    def _sentences(self) -> set[Sentence]:
        parts = _SENTENCE_END.split(self._text)
        return {tuple(word for word in words(part) if not word.isdigit()) for part in parts} - {()}

    @cached_property
    def _figures(self) -> dict[tuple[str, ...], Counter[str]]:
        """Count the figures that follow each pair of words. The empty tuple counts all of the text's figures."""
        found: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        lead = ("", "")
        for token in _TOKEN.finditer(unicodedata.normalize("NFKC", self._text).casefold()):
            if token["figure"] or token[0] in _NUMBER_WORDS:
                figure = re.sub(r",(?=\d{3}\b)", "", token[0]).replace("−", "-")
                found[()][figure] += 1
                found[lead][figure] += 1
            else:
                lead = (lead[1], token[0])
        return dict(found)


def _edges(sentence: Sentence) -> list[tuple[int, str]]:
    """Return a sentence's first and last words, one of which a small edit leaves as it was."""
    return [(0, sentence[0]), (-1, sentence[-1])]


def _is_altered(first: Sentence, second: Sentence) -> bool:
    """Say whether two sentences are the same but for a negation, a prefix as in "unsafe", or words put inside one.

    Code cannot tell what such words mean, so it does not take them to mean nothing.
    """
    short, long = sorted((first, second), key=len)
    dropped, added = Counter(short) - Counter(long), Counter(long) - Counter(short)
    if long[: len(short)] == short or dropped.total() > (1 - _SAME_SENTENCE) * len(short):
        return False
    if NEGATIONS.intersection(dropped + added):
        return True
    if not dropped:
        return bool(added) and long[-len(short) :] != short
    return any(
        old.endswith(new) or new.endswith(old) for old in dropped for new in added if min(len(old), len(new)) > 3
    )


def copies_of(text: str, others: Mapping[str, str]) -> list[str]:
    """Return the names of the other texts that are copies of this one. A text that merely quotes it is not one."""
    wording = _Wording(text)
    candidates = {name: _Wording(other) for name, other in others.items() if len(other) <= _MOST_GROWTH * len(text)}
    return [name for name, other in candidates.items() if wording.resembles(other) and not wording.disagrees(other)]
