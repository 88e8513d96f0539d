"""What a reply cost. Figures that cannot be believed count as unknown, and the call is then charged at its bound."""

from typing import NamedTuple

from pydantic_ai.messages import ModelResponse

from rebut.models.base import Request
from rebut.models.catalog import ModelCard

_MOST_TOKENS = 20_000_000
_MOST_USD = 1_000
_LONGEST_TOKEN = 12  # Characters, as an average over a text. English has about four.
_SMALLEST_CONTEXT = 1_000  # Tokens. A lower count is a fault in the counting.
_MOST_LETTERS_A_TOKEN = 6
_MOST_CHARACTERS_IN_PROSE = 5  # For one token, on average.


class Metered(NamedTuple):
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    charge_usd: float | None = None


def is_count(value: object) -> bool:
    return type(value) is int and 0 <= value <= _MOST_TOKENS


def meter(card: ModelCard, request: Request, response: ModelResponse) -> Metered:
    usage = response.usage
    counts = (usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens)
    sent = sum(len(" ".join(message.content.split())) for message in request.messages)
    written = len(" ".join(f"{response.text or ''} {response.thinking or ''}".split()))
    believed = (
        all(map(is_count, counts))
        and usage.input_tokens * _LONGEST_TOKEN >= sent
        and usage.output_tokens * _LONGEST_TOKEN >= max(written, 1)
        and usage.cache_read_tokens + usage.cache_write_tokens <= usage.input_tokens
    )
    reported = _reported_cost(response)
    if not believed:
        cost = None if card.priced else reported
        return Metered(cost_usd=cost, charge_usd=cost)
    cost, charge = reported or card.cost(*counts), reported or card.charge(*counts)
    return Metered(usage.input_tokens, usage.output_tokens, cost, charge)


def was_cut_to(card: ModelCard, request: Request, response: ModelResponse) -> int | None:
    """Return the number of tokens that the server read, if its own count shows that it dropped part of the prompt.

    That is so if the count is too low for any tokeniser, or is both low and the size of a usual context.
    """
    counted = response.usage.input_tokens
    if card.provider not in ("ollama", "compat") or not is_count(counted) or counted < _SMALLEST_CONTEXT:
        return None
    text = " ".join(word for message in request.messages for word in message.content.split())
    too_low = counted * _MOST_LETTERS_A_TOKEN < sum(map(str.isalnum, text))
    fills_a_context = counted.bit_count() == 1 or (counted + 1).bit_count() == 1
    return counted if too_low or (fills_a_context and counted * _MOST_CHARACTERS_IN_PROSE < len(text)) else None


def _reported_cost(response: ModelResponse) -> float | None:
    """Read OpenRouter's charge.

    With the user's own provider key that is only a fee, and the provider bills the rest.
    """
    details = response.provider_details or {}
    parts = [details.get("cost", 0), details.get("upstream_inference_cost", -1) if details.get("is_byok") else 0]
    if not all(isinstance(part, int | float) and 0 <= part <= _MOST_USD for part in parts):
        return None
    return float(sum(parts)) or None
