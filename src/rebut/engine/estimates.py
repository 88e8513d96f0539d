"""What the calls that a format expects will cost: typically, at the least and at the most."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeVar

from rebut.case.motion import offers_more_than_two
from rebut.engine.format import Expected
from rebut.engine.spec import Spec
from rebut.models.catalog import ModelCard
from rebut.options.base import ChoiceOptions
from rebut.record.results import Usage
from rebut.sources.web.services import SERVICES
from rebut.text import estimate_tokens

O = TypeVar("O")  # noqa: E741
Level = Literal["low", "typical", "high"]

# How the tokens of prompts and replies compare with the format's figures. Tokenisers differ by a third, and a model
# that writes at length also lengthens the prompts that quote it.
_SCALES: dict[Level, tuple[float, float]] = {"low": (0.4, 0.25), "typical": (1, 1), "high": (1.3, 1.3)}
# The tokens of thinking in an average call, by effort. With none named, a model may think at length or not at all.
_THINKING: dict[str | None, dict[Level, int]] = {
    None: {"low": 0, "typical": 0, "high": 6_000},
    "none": {"low": 0, "typical": 0, "high": 0},
    "minimal": {"low": 50, "typical": 100, "high": 200},
    "low": {"low": 250, "typical": 500, "high": 1_000},
    "medium": {"low": 800, "typical": 1_600, "high": 3_200},
    "high": {"low": 1_500, "typical": 3_000, "high": 6_000},
    "xhigh": {"low": 3_000, "typical": 6_000, "high": 12_000},
}


def usage_of(spec: Spec, expected: Sequence[Expected], level: Level = "typical") -> Usage:
    """Add up the expected calls.

    A model's first call writes the shared text to its cache, and every later call reads it.
    """
    usage, warm = Usage(), set[str]()
    for share in expected:
        card = spec.card(share.role)
        call = _typical_call(spec, card, share, level)
        writers = min(share.calls, 1) if call.shared and card.name not in warm else 0
        if writers:
            warm.add(card.name)
        cache_reads = min(call.shared + call.repeated, call.read)
        first = card.charge(call.read, call.written, cache_writes=cache_reads)
        later = card.charge(call.read, call.written, cache_reads, min(call.stored, call.read - cache_reads))
        charge = writers * (first or 0) + (share.calls - writers) * (later or 0)

        usage.calls += share.calls
        usage.input_tokens += share.calls * call.read
        usage.output_tokens += share.calls * call.written
        if spec.web:
            usage.searches += share.calls * share.searches
            usage.priced_cost_usd += share.calls * share.searches * SERVICES[spec.web].price
        if card.priced:
            usage.priced_cost_usd += charge
        else:
            usage.possible_cost_usd += charge
            if card.name not in usage.unpriced_models:
                usage.unpriced_models.append(card.name)
    return usage


class _Tokens(NamedTuple):
    """The tokens of one call. The last three are parts of what it reads."""

    read: int
    written: int
    shared: int  # The text that all seats share, if it is long enough to be cached.
    repeated: int = 0  # The seat's own history, read from the cache.
    stored: int = 0  # What the call adds to that history in the cache.


def _typical_call(spec: Spec, card: ModelCard, share: Expected, level: Level) -> _Tokens:
    prompt_scale, reply_scale = _SCALES[level]
    # The sources' length is known, so it varies only with the tokeniser.
    shared = round(share.shared_tokens * max(prompt_scale, 0.85))
    own = round(share.input_tokens * prompt_scale)
    read = min(shared + own + estimate_tokens(spec.context), card.context_window)
    written = round(share.output_tokens * reply_scale) + _thinking(card, level)
    cached = shared if share.shared_tokens >= card.shortest_cached else 0
    if not (share.repeated_tokens and card.caches):
        return _Tokens(read, written, cached)
    repeated = round(share.repeated_tokens * prompt_scale)
    return _Tokens(read, written, cached, repeated, own - repeated)


def with_listed_options(options: O, question: str) -> O:
    """Suppose that a question such as "A, B or C?" will be framed with the options that it lists."""
    if not isinstance(options, ChoiceOptions) or options.options or not offers_more_than_two(question):
        return options
    return options.model_copy(update={"options": re.split(r",? or |, ", question.rpartition(":")[2])[:8]})


def _thinking(card: ModelCard, level: Level) -> int:
    can_think = card.reasoning_tokens and card.served.thinks is not False
    return _THINKING[card.effort][level] if can_think else 0
