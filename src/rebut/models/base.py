"""What every language model takes and gives."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol

from rebut.network import RequestFailed

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelResponse


@dataclass(frozen=True)
class ChatMessage:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    messages: list[ChatMessage]
    max_tokens: int  # Visible text and reasoning together.
    schema: dict[str, Any] | None = None
    loose: bool = False  # The schema is one that providers' strict modes cannot express.
    temperature: float = 0
    seed: int | None = None
    opening_words: str = ""  # The reply must start with these words. Small models need the push.
    sentences: int | None = None  # An embedded model stops after this many.
    # Indexes of the messages that end a cacheable prefix. Index 0 means that all seats share the first message.
    cache_points: tuple[int, ...] = ()
    without: tuple[str, ...] = ()  # What the server refused in earlier attempts. See `refusals.PARTS`.
    lower_cap: int | None = None  # On the reply's tokens, if the server refused `max_tokens` as too high.

    @property
    def room(self) -> int:
        """Return the cap on the reply's tokens that is sent."""
        return min(self.max_tokens, self.lower_cap or self.max_tokens)

    @property
    def opening_instruction(self) -> str:
        """Ask for the opening words, as an ending to the last message. Only an embedded model can be handed them."""
        return f'\n\nBegin your reply with "{self.opening_words}".' if self.opening_words else ""


@dataclass(frozen=True)
class Completion:
    text: str
    finish: Literal["stop", "length", "refusal"]
    reasoning: str = ""
    input_tokens: int | None = None  # None if the server's count is missing or cannot be believed.
    output_tokens: int | None = None
    cost_usd: float | None = None  # None if it is unknown.
    charge_usd: float | None = None  # The cost, or the cost at assumed rates. None if only the call's bound is known.
    refusal: str = ""  # The provider's reason.
    notices: tuple[str, ...] = ()


@dataclass(eq=False)
class ModelError(RequestFailed):
    """A request that brought no completion."""

    instead: Request | None = None  # What to try, if the kind is "adapted".
    window: int | None = None  # The most tokens that the server takes, if the kind is "too_long" and it said.


OnText = Callable[[str], None]  # Receives the whole reply so far.


@dataclass(frozen=True)
class Exchange:
    """A request in the form that a server's API takes."""

    parts: Collection[str]  # Which of `refusals.PARTS` it has.
    send: Callable[[OnText | None], Awaitable["ModelResponse"]]


class Model(Protocol):
    async def complete(self, request: Request, on_text: OnText | None) -> Completion:
        """Send the request once, streamed if `on_text` is given. Raises `ModelError`."""

    async def close(self) -> None: ...
