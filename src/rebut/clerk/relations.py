"""Whether two statements say the same thing or cannot both be true. One check proposes a conflict; another confirms."""

import re
from collections.abc import Awaitable, Callable, Sequence
from typing import Literal

from pydantic import Field

from rebut.clerk.figures import missing_figures
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed
from rebut.engine.templates import Prompts
from rebut.models.embedded.encoders import Encoders, Pair, Scores
from rebut.record.ledger import Relation
from rebut.sources.keywords import search_terms
from rebut.text import overlap, words

prompts = Prompts("rebut.clerk")

_ENTAILED = 0.8  # Probabilities.
_PROPOSED = 0.9
_CONFIRMED = 0.8
_NEARLY_THE_WORDS = 0.45  # The share of words in common.
_PAIRS_A_CALL = 40
_YEAR = re.compile(r"(?<![\d,.$€£])(?:1[5-9]|20)\d\d(?![\d%]|[.,]\d)")
_NAME = re.compile(r"(?<![.!?:] )(?<!^)(?<![\w'’-])[A-Z][\w-]+")
_NEGATIONS = frozenset(["not", "no", "never", "cannot", "t", "nicht", "kein", "keine"])


def about_different_things(a: str, b: str) -> bool:
    """Each names a year, or a place or person, that the other does not."""
    years = [set(_YEAR.findall(text)) for text in (a, b)]
    if years[0] - years[1] and years[1] - years[0]:
        return True
    return all(_names_only_in(one, other) for one, other in ((a, b), (b, a)))


def _names_only_in(text: str, other: str) -> set[str]:
    """A sentence's first word is capitalised anyway, so it is taken for a name only where it alone differs."""
    first, rest = words(text)[:1], words(text)[1:]
    leading = first if rest and rest[0] in words(other)[1:2] and search_terms(" ".join(first)) else []
    stems = {word[:4] for word in words(other)}
    return {word for word in [*leading, *words(" ".join(_NAME.findall(text)))] if word[:4] not in stems}


def _same_figures(a: str, b: str) -> bool:
    return not missing_figures(a, b) or not missing_figures(b, a)


def _identical(a: str, b: str) -> bool:
    return words(a) == words(b) and not missing_figures(a, b)


async def by_words(pairs: Sequence[Pair]) -> list[Relation | None]:
    """With no model at all: the same words are one belief, and a changed figure or negation is a possible conflict."""

    def relate(a: str, b: str) -> Relation | None:
        if _identical(a, b):
            return "same"
        differing = set(words(a)) ^ set(words(b))
        only_that = all(word.isdigit() or word in _NEGATIONS for word in differing)
        return "possible" if only_that and not about_different_things(a, b) else None

    return [relate(*pair) for pair in pairs]


async def by_entailment(encoders: Encoders, pairs: Sequence[Pair]) -> list[Relation | None]:
    """Each test is run only on the pairs that passed the one before, since nearly all pairs are merely related."""
    relations: list[Relation | None] = ["same" if _identical(*pair) else None for pair in pairs]
    # The longer first: it may entail the shorter, but seldom the reverse.
    ordered = {
        n: (max(pair, key=lambda text: (len(text), text)), min(pair, key=lambda text: (len(text), text)))
        for n, pair in enumerate(pairs)
        if not relations[n] and not about_different_things(*pair)
    }
    forward = await _odds(encoders.weigh, ordered)
    entailed = {n: ordered[n] for n, odds in forward.items() if odds[0] >= _ENTAILED and _same_figures(*ordered[n])}
    # Entailment one way is not enough: a sentence that makes two points would join the beliefs that make each.
    for n, odds in (await _odds(encoders.weigh, {n: pair[::-1] for n, pair in entailed.items()})).items():
        if odds[0] >= _ENTAILED or overlap(*entailed[n]) >= _NEARLY_THE_WORDS:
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


class Confirmation(Reply):
    reason: str = Field(description="One sentence.")
    same_subject_place_and_time: bool
    could_both_be_true: bool


async def by_model(debate: Debate, pairs: Sequence[Pair]) -> list[Relation | None]:
    """The second check is a fresh seat, which gets another question and the statements the other way round."""
    rules = prompts("clerk_rules", spec=debate.spec)
    comparer, confirmer = (debate.seat(name, rules, role="clerk") for name in ("clerk-compare", "clerk-confirm"))
    relations: dict[int, Relation] = {n: "same" for n, pair in enumerate(pairs) if _identical(*pair)}
    unsettled = [n for n in range(len(pairs)) if n not in relations]
    for start in range(0, len(unsettled), _PAIRS_A_CALL):
        asked = {f"P{n + 1}": n for n in unsettled[start : start + _PAIRS_A_CALL]}
        kind = keyed("Relations", list(asked), Literal["same", "conflict", "neither"])
        prompt = prompts("clerk_compare", pairs={key: pairs[n] for key, n in asked.items()})
        reply = await comparer.ask(prompt, kind, tokens=100 + 15 * len(asked), remember=False)
        relations |= {
            n: "same" for key, n in asked.items() if getattr(reply, key) == "same" and _same_figures(*pairs[n])
        }
        if proposed := {key: n for key, n in asked.items() if getattr(reply, key) == "conflict"}:
            prompt = prompts("clerk_confirm", pairs={key: pairs[n][::-1] for key, n in proposed.items()})
            kind = keyed("Confirmations", list(proposed), Confirmation)
            reply = await confirmer.ask(prompt, kind, tokens=100 + 100 * len(proposed), remember=False)
            for key, n in proposed.items():
                check: Confirmation = getattr(reply, key)
                if check.same_subject_place_and_time:
                    relations[n] = "possible" if check.could_both_be_true else "contradicts"
    return [relations.get(n) for n in range(len(pairs))]
