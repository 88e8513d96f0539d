"""What every language model takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

SHORTEST_CACHED = 2_048  # Tokens. Most providers cache no shorter prefix, and it would save next to nothing.


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    messages: list[Message]
    max_tokens: int  # Visible text and reasoning together.
    schema: dict[str, Any] | None = None
    loose: bool = False  # The schema is one that providers' strict modes cannot express.
    temperature: float = 0
    seed: int | None = None
    opening_words: str = ""  # The reply must start so. Small models need the push.
    sentences: int | None = None  # An embedded model stops after this many.
    # The messages at which other requests' prefixes end. Message 0 among them is a text that all seats share.
    cache_points: tuple[int, ...] = ()


@dataclass(frozen=True)
class Completion:
    text: str
    finish: Literal["stop", "length", "refusal"]
    reasoning: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None  # Only if the provider said, or the price list covers cached tokens too.


@dataclass
class ModelError(Exception):
    """A request that brought no completion. The kind says what to do next.

    busy      the endpoint is limiting or failing: everyone waits, then tries again
    lost      the reply was under way and never finished, so it may have been billed
    adapted   the server refused a parameter, which this model now leaves out
    too_long  the prompt does not fit the context
    rejected  the server will not take this request, though it may take others
    denied    no request will work until the user acts
    """

    kind: Literal["busy", "lost", "adapted", "too_long", "rejected", "denied"]
    reason: str
    retry_after: float | None = None


OnText = Callable[[str], None]  # Receives the whole reply so far.


class Model(Protocol):
    async def complete(self, request: Request, on_text: OnText | None) -> Completion:
        """Send the request once, streamed if `on_text` is given. Raises `ModelError`."""

    async def close(self) -> None: ...
