"""Whether two statements say the same thing or cannot both be true. One check proposes a conflict; another confirms."""

import re
from collections.abc import Awaitable, Callable, Sequence

from rebut.case.ledger import Relation
from rebut.clerk.numbers.headings import years_in
from rebut.clerk.numbers.match import missing_figures
from rebut.models.embedded.encoders import ENTAILED, Encoders, Pair, Scores
from rebut.sources.keywords import search_terms
from rebut.text import NEGATIONS, overlap, words

_PROPOSED = 0.9  # Probabilities.
_CONFIRMED = 0.8
_NEARLY_THE_WORDS = 0.45  # The share of words in common.
_NAME = re.compile(r"(?<![.!?:] )(?<!^)(?<![\w'’-])[A-Z][\w-]+")


def about_different_things(first: str, second: str) -> bool:
    """Say whether each statement names a year, place or person that the other does not."""
    years = [years_in(text) for text in (first, second)]
    if years[0] - years[1] and years[1] - years[0]:
        return True
    return all(_names_only_in(one, other) for one, other in ((first, second), (second, first)))


def _names_only_in(text: str, other: str) -> set[str]:
    """Find the names in `text` that `other` lacks.

    A sentence's first word is capitalised anyway, so it is taken for a name only where it alone differs.
    """
    first, rest = words(text)[:1], words(text)[1:]
    leading = first if rest and rest[0] in words(other)[1:2] and search_terms(" ".join(first)) else []
    stems = {word[:4] for word in words(other)}
    return {word for word in [*leading, *words(" ".join(_NAME.findall(text)))] if word[:4] not in stems}


def same_figures(first: str, second: str) -> bool:
    return not missing_figures(first, second) or not missing_figures(second, first)


def identical(first: str, second: str) -> bool:
    return words(first) == words(second) and not missing_figures(first, second)


async def by_words(pairs: Sequence[Pair]) -> list[Relation | None]:
    """Relate pairs with no model.

    The same words are one belief, and a changed figure or negation is a possible conflict.
    """

    def relate(first: str, second: str) -> Relation | None:
        if identical(first, second):
            return "same"
        differing = set(words(first)) ^ set(words(second))
        only_that = all(word.isdigit() or word in NEGATIONS for word in differing)
        return "possible" if only_that and not about_different_things(first, second) else None

    return [relate(*pair) for pair in pairs]


async def by_entailment(encoders: Encoders, pairs: Sequence[Pair]) -> list[Relation | None]:
    """Relate pairs by entailment.

    Each test runs only on the pairs that passed the one before, since nearly all pairs are merely related.
    """
    relations: list[Relation | None] = ["same" if identical(*pair) else None for pair in pairs]
    # The longer first: it may entail the shorter, but seldom the reverse.
    ordered: dict[int, Pair] = {}
    for index, pair in enumerate(pairs):
        if not relations[index] and not about_different_things(*pair):
            shorter, longer = sorted(pair, key=lambda text: (len(text), text))
            ordered[index] = (longer, shorter)
    forward = await _odds(encoders.weigh, ordered)
    entailed = {
        index: ordered[index]
        for index, odds in forward.items()
        if odds[0] >= ENTAILED and same_figures(*ordered[index])
    }
    # Entailment one way is not enough: a sentence that makes two points would join the beliefs that make each.
    for index, odds in (await _odds(encoders.weigh, _swapped(entailed))).items():
        if odds[0] >= ENTAILED or overlap(*entailed[index]) >= _NEARLY_THE_WORDS:
            relations[index] = "same"
    suspected = {index: ordered[index] for index, odds in forward.items() if odds[2] >= _PROPOSED}
    backward = await _odds(encoders.weigh, _swapped(suspected))
    proposed = {index: ordered[index] for index, odds in backward.items() if odds[2] >= _PROPOSED}
    there = await _odds(encoders.weigh_facts, proposed)
    back = await _odds(encoders.weigh_facts, _swapped(proposed))
    for index in proposed:
        relations[index] = "contradicts" if min(there[index][2], back[index][2]) >= _CONFIRMED else "possible"
    return relations


def _swapped(pairs: dict[int, Pair]) -> dict[int, Pair]:
    return {index: (second, first) for index, (first, second) in pairs.items()}


async def _odds(weigh: Callable[[list[Pair]], Awaitable[Scores]], pairs: dict[int, Pair]) -> dict[int, Scores]:
    return dict(zip(pairs, await weigh(list(pairs.values())), strict=True))
