"""The price list, and what the budget is charged for a vendor's model that it lacks: its dearest rates."""

from dataclasses import dataclass
from functools import cache

from genai_prices import Usage, calc_price
from genai_prices.data_snapshot import get_snapshot
from genai_prices.types import PriceCalculation

_MILLION = 1_000_000  # Also enough tokens to reach the dearest tier of a price that rises with the prompt's length.


@dataclass(frozen=True)
class Rates:
    """USD for a million tokens of each kind."""

    input: float
    output: float
    cache_read: float
    cache_write: float

    def cost(self, input_tokens: int, output_tokens: int, cache_reads: int = 0, cache_writes: int = 0) -> float:
        """Price a request in USD. `input_tokens` includes those read from the cache and written to it."""
        uncached = max(input_tokens - cache_reads - cache_writes, 0)
        cached = cache_reads * self.cache_read + cache_writes * self.cache_write
        return (uncached * self.input + cached + output_tokens * self.output) / _MILLION


def find_listing(model_id: str, *, provider: str | None = None, url: str | None = None) -> PriceCalculation | None:
    """Find a model in the list of the provider with this name or address, or else of the one that its name suggests."""
    probe = Usage(input_tokens=1_000, output_tokens=1_000)
    try:
        found: PriceCalculation = calc_price(probe, model_id, provider_id=provider, provider_api_url=url)  # type: ignore[call-overload]
    except LookupError:
        return None
    return found if found.total_price or model_id.endswith(":free") else None  # An entry without prices adds up to 0.


def provider_at(url: str | None) -> str | None:
    """Find the price list's name for the vendor whose API is at an address."""
    try:
        return get_snapshot().find_provider(None, None, url).id if url else None
    except LookupError:
        return None


@cache
def dearest_rates(provider_id: str, prefix: str = "") -> Rates | None:
    """Find the highest rate of each kind among a provider's models whose names have a prefix, resold ones included."""
    snapshot = get_snapshot()
    seller = snapshot.find_provider(None, provider_id, None)
    resold = [snapshot.find_provider(None, name, None) for name in seller.fallback_model_providers or ()]
    listed = [
        (provider, model) for provider in (seller, *resold) for model in provider.models if model.id.startswith(prefix)
    ]

    def dearest(usage: Usage) -> float:
        return float(max((model.calc_price(usage, provider).total_price for provider, model in listed), default=0))

    rates = Rates(
        input=dearest(Usage(input_tokens=_MILLION)),
        output=dearest(Usage(output_tokens=_MILLION)),
        cache_read=dearest(Usage(input_tokens=_MILLION, cache_read_tokens=_MILLION)),
        cache_write=dearest(Usage(input_tokens=_MILLION, cache_write_tokens=_MILLION)),
    )
    return rates if rates.input and rates.output else None
