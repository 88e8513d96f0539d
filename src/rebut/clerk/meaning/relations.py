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


def about_different_things(a: str, b: str) -> bool:
    """Say whether each statement names a year, place or person that the other does not."""
    years = [years_in(text) for text in (a, b)]
    if years[0] - years[1] and years[1] - years[0]:
        return True
    return all(_names_only_in(one, other) for one, other in ((a, b), (b, a)))


def _names_only_in(text: str, other: str) -> set[str]:
    """Find the names in `text` that `other` lacks.

    A sentence's first word is capitalised anyway, so it is taken for a name only where it alone differs.
    """
    first, rest = words(text)[:1], words(text)[1:]
    leading = first if rest and rest[0] in words(other)[1:2] and search_terms(" ".join(first)) else []
    stems = {word[:4] for word in words(other)}
    return {word for word in [*leading, *words(" ".join(_NAME.findall(text)))] if word[:4] not in stems}


def same_figures(a: str, b: str) -> bool:
    return not missing_figures(a, b) or not missing_figures(b, a)


def identical(a: str, b: str) -> bool:
    return words(a) == words(b) and not missing_figures(a, b)


async def by_words(pairs: Sequence[Pair]) -> list[Relation | None]:
    """Relate pairs with no model.

    The same words are one belief, and a changed figure or negation is a possible conflict.
    """

    def relate(a: str, b: str) -> Relation | None:
        if identical(a, b):
            return "same"
        differing = set(words(a)) ^ set(words(b))
        only_that = all(word.isdigit() or word in NEGATIONS for word in differing)
        return "possible" if only_that and not about_different_things(a, b) else None

    return [relate(*pair) for pair in pairs]


async def by_entailment(encoders: Encoders, pairs: Sequence[Pair]) -> list[Relation | None]:
    """Relate pairs by entailment.

    Each test runs only on the pairs that passed the one before, since nearly all pairs are merely related.
    """
    relations: list[Relation | None] = ["same" if identical(*pair) else None for pair in pairs]
    # The longer first: it may entail the shorter, but seldom the reverse.
    ordered = {
        n: (max(pair, key=lambda text: (len(text), text)), min(pair, key=lambda text: (len(text), text)))
        for n, pair in enumerate(pairs)
        if not relations[n] and not about_different_things(*pair)
    }
    forward = await _odds(encoders.weigh, ordered)
    entailed = {n: ordered[n] for n, odds in forward.items() if odds[0] >= ENTAILED and same_figures(*ordered[n])}
    # Entailment one way is not enough: a sentence that makes two points would join the beliefs that make each.
    for n, odds in (await _odds(encoders.weigh, {n: pair[::-1] for n, pair in entailed.items()})).items():
        if odds[0] >= ENTAILED or overlap(*entailed[n]) >= _NEARLY_THE_WORDS:
            relations[n] = "same"
    backward = await _odds(encoders.weigh, {n: ordered[n][::-1] for n, odds in forward.items() if odds[2] >= _PROPOSED})
    proposed = {n: ordered[n] for n, odds in backward.items() if odds[2] >= _PROPOSED}
    there, back = (
        await _odds(encoders.weigh_facts, proposed),
        await _odds(encoders.weigh_facts, {n: pair[::-1] for n, pair in proposed.items()}),
    )
    for n in proposed:
        relations[n] = "contradicts" if min(there[n][2], back[n][2]) >= _CONFIRMED else "possible"
    return relations


async def _odds(weigh: Callable[[list[Pair]], Awaitable[Scores]], pairs: dict[int, Pair]) -> dict[int, Scores]:
    return dict(zip(pairs, await weigh(list(pairs.values())), strict=True))
