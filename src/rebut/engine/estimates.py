"""What the calls that a format expects will cost."""

from collections.abc import Iterable

from rebut.engine.format import Expected
from rebut.engine.spec import Spec
from rebut.models.base import SHORTEST_CACHED
from rebut.record.results import Usage
from rebut.text import estimate_tokens


def add_calls(usage: Usage, spec: Spec, expected: Iterable[Expected]) -> None:
    """The first call to a model writes the shared text to its cache, and every later one reads it."""
    warm: set[str] = set()
    for each in expected:
        card = spec.card(each.role)
        read = min(each.shared_tokens + each.input_tokens + estimate_tokens(spec.context), card.context_window)
        cached = each.shared_tokens if each.shared_tokens >= SHORTEST_CACHED else 0
        writers = min(each.calls, int(bool(cached) and card.name not in warm))
        if writers:
            warm.add(card.name)
        usage.calls += each.calls
        usage.input_tokens += each.calls * read
        usage.output_tokens += each.calls * each.output_tokens
        charge = writers * (card.charge(read, each.output_tokens, cache_writes=cached) or 0)
        charge += (each.calls - writers) * (card.charge(read, each.output_tokens, cache_reads=cached) or 0)
        if card.priced:
            usage.priced_cost_usd += charge
        else:
            usage.possible_cost_usd += charge
        if not card.priced and card.name not in usage.unpriced_models:
            usage.unpriced_models.append(card.name)
