"""Making a conversation fit a model's context before it is sent."""

from bisect import bisect_left
from dataclasses import dataclass, replace

from rebut.engine.templates import Prompt, Trim
from rebut.models.base import ChatMessage
from rebut.text import estimate_tokens

_SHORTEST_BLOCK = 120  # Characters. Below this, earlier turns are dropped instead.
_CAUTIOUS = 3.2  # Characters a token. English averages 4; ids and figures take more tokens.


@dataclass(frozen=True)
class Ask:
    prompt: Prompt
    closing: str  # Follows the prompt and is never trimmed: guidance, and the shape of the reply.

    def message(self, trim: Trim) -> ChatMessage:
        return ChatMessage("user", f"{self.prompt.render(trim)}\n\n{self.closing}".strip())


@dataclass(frozen=True)
class Conversation:
    """Earlier turns are sent again word for word, which is what lets a provider's cache hit."""

    rules: Prompt
    history: tuple[tuple[Ask, str], ...]
    ask: Ask
    common: Prompt | None = None  # What every seat reads first. `shared` is its text.
    last_resort: bool = False  # Allow trimming the common text, which makes the provider's cache miss.

    @property
    def shared(self) -> str:
        return self.common.render() if self.common else ""

    def messages(self, trim: Trim | None = None) -> list[ChatMessage]:
        trim = trim or Trim()
        rules, turns = self.rules.render(trim), []
        for ask, reply in self.history:
            turns += [ask.message(trim), ChatMessage("assistant", trim.apply("own replies", reply))]
        first, *rest = [*turns, self.ask.message(trim)]
        if not self.common:
            return [ChatMessage("system", rules), first, *rest]
        # Some providers cache the system message only as a whole, so the seat's own rules stay out of it.
        common = self.common.render(trim if self.last_resort else None)
        return [ChatMessage("system", common), ChatMessage("user", f"{rules}\n\n{first.content}"), *rest]

    def adding(self, words: str) -> "Conversation":
        return replace(self, ask=replace(self.ask, closing=f"{self.ask.closing}\n\n{words}".strip()))


def size(messages: list[ChatMessage]) -> int:
    return sum(estimate_tokens(message.content, _CAUTIOUS) + 8 for message in messages)


@dataclass(frozen=True)
class Fitted:
    messages: list[ChatMessage]
    room: int  # Tokens for the reply.
    left_out: str = ""


def fit(conversation: Conversation, window: int, room: int, least_room: int) -> Fitted | None:
    """Trim the conversation to fit the window, with `room` for a reply if possible.

    Return None if not even the instructions fit.
    """
    whole = conversation.messages()
    if size(whole) + room <= window:
        return Fitted(whole, room)
    spare = window - size(replace(conversation, history=()).messages(Trim(_SHORTEST_BLOCK)))
    if spare < least_room:
        has_more_to_cut = conversation.common and not conversation.last_resort
        return fit(replace(conversation, last_resort=True), window, room, least_room) if has_more_to_cut else None
    room = min(room, spare)
    longest = max(_SHORTEST_BLOCK, *(len(message.content) for message in whole))
    for dropped in range(len(conversation.history) + 1):
        shorter = replace(conversation, history=conversation.history[dropped:])
        if trim := _mildest_trim(shorter, window - room, longest):
            messages = shorter.messages(trim)
            losses = [f"the {dropped} oldest of its earlier turns"] if dropped else []
            losses += [f"{count:,} characters of {name}" for name, count in trim.cut.items()]
            return Fitted(messages, room, ", ".join(losses))
    return None


def _mildest_trim(conversation: Conversation, tokens: int, longest: int) -> Trim | None:
    """Find the largest cap on blocks, up to `longest`, with which the conversation fits in `tokens`."""
    caps = range(_SHORTEST_BLOCK, longest + 1)
    first_too_large = bisect_left(caps, True, key=lambda cap: size(conversation.messages(Trim(cap))) > tokens)
    return Trim(caps[first_too_large - 1]) if first_too_large else None
