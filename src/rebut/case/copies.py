"""Which texts are copies of each other, and so count as one source."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import combinations

from rebut.text import words

_RUN = 4  # Words.
_MOST_GROWTH = 3  # How much longer a copy may be, with the headers and replies of a forwarded message.
_SHARED_RUNS = 0.6  # The share of the shorter text's runs that must also be in the longer one.
_SHARED_WORDS = 0.8  # One changed word breaks most runs of a single sentence, so shared words count too.
_NUMBER_WORDS = frozenset(
    words(
        "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
        "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion"
    )
)
_TOKEN = re.compile(r"(?P<figure>(?:(?<!\w)[-−])?(?<![a-z\d])\d+(?:[.,]\d+)*)|[^\W\d]+")


def copy_groups(texts: Mapping[str, str]) -> list[list[str]]:
    """Group the names of texts that are copies: their wording is mostly the same and their figures agree.

    Two editions whose figures differ never share a group, not even through an excerpt that is a copy of both.
    """
    wordings = {name: _Wording(texts[name]) for name in sorted(texts)}
    group_of = {name: {name} for name in wordings}
    for a, b in combinations(wordings, 2):
        if b in group_of[a] or not wordings[a].resembles(wordings[b]):
            continue
        if not any(wordings[one].disagrees(wordings[other]) for one in group_of[a] for other in group_of[b]):
            merged = group_of[a] | group_of[b]
            group_of |= dict.fromkeys(merged, merged)
    return [sorted(group) for name, group in group_of.items() if name == min(group)]


class _Wording:
    def __init__(self, text: str) -> None:
        self._text = text

    def resembles(self, other: "_Wording") -> bool:
        (words, runs), (other_words, other_runs) = self._parts, other._parts
        if not (words and other_words):
            return False
        if len(runs & other_runs) >= _SHARED_RUNS * min(len(runs), len(other_runs)):
            return True
        shared = len(words & other_words)
        return shared >= _SHARED_WORDS * (len(words) + len(other_words) - shared)

    def disagrees(self, other: "_Wording") -> bool:
        """Say whether each text has a figure that the other lacks, anywhere or after the same words.

        An excerpt only lacks figures, and a forwarded copy only adds some.
        """
        mine, theirs = self._figures, other._figures
        return any(mine[lead] - theirs[lead] and theirs[lead] - mine[lead] for lead in mine.keys() & theirs.keys())

    @cached_property
    def _parts(self) -> tuple[set[str], set[str]]:
        tokens = words(self._text)
        return set(tokens), {" ".join(tokens[n : n + _RUN]) for n in range(max(1, len(tokens) - _RUN + 1))}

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


def copies_of(text: str, others: Mapping[str, str]) -> list[str]:
    """Return the names of the other texts that are copies of this one. A text that merely quotes it is not one."""
    wording = _Wording(text)
    candidates = {name: _Wording(other) for name, other in others.items() if len(other) <= _MOST_GROWTH * len(text)}
    return [name for name, other in candidates.items() if wording.resembles(other) and not wording.disagrees(other)]
