"""What the calls that a format expects will cost."""

from collections.abc import Iterable

from rebut.engine.format import Expected
from rebut.engine.spec import Spec
from rebut.models.base import SHORTEST_CACHED
from rebut.record.results import Usage
from rebut.sources.web.services import SERVICES
from rebut.text import estimate_tokens


def add_calls(usage: Usage, spec: Spec, expected: Iterable[Expected]) -> None:
    """Add the expected calls to `usage`.

    A model's first call writes the shared text to its cache, and every later call reads it.
    """
    warm: set[str] = set()
    for share in expected:
        card = spec.card(share.role)
        read = min(share.shared_tokens + share.input_tokens + estimate_tokens(spec.context), card.context_window)
        cached = share.shared_tokens if share.shared_tokens >= SHORTEST_CACHED else 0
        writers = min(share.calls, 1) if cached and card.name not in warm else 0
        if writers:
            warm.add(card.name)
        usage.calls += share.calls
        if spec.web:
            usage.searches += share.calls * share.searches
            usage.priced_cost_usd += share.calls * share.searches * SERVICES[spec.web].price
        usage.input_tokens += share.calls * read
        usage.output_tokens += share.calls * share.output_tokens
        written = 0
        if share.repeated_tokens and card.caches:
            cached, written = min(cached + share.repeated_tokens, read), share.input_tokens - share.repeated_tokens
        charge = writers * (card.charge(read, share.output_tokens, cache_writes=cached) or 0)
        later = card.charge(read, share.output_tokens, cache_reads=cached, cache_writes=min(written, read - cached))
        charge += (share.calls - writers) * (later or 0)
        if card.priced:
            usage.priced_cost_usd += charge
        else:
            usage.possible_cost_usd += charge
        if not card.priced and card.name not in usage.unpriced_models:
            usage.unpriced_models.append(card.name)
