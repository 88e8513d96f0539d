"""A model behind an HTTP API. It makes single attempts; the engine owns retries."""

import asyncio
import re
import time
from dataclasses import replace
from typing import Any

from pydantic_ai import exceptions, messages

from rebut import network
from rebut.models import refusals, slots
from rebut.models.base import Completion, ModelError, OnText, Request
from rebut.models.catalog import ModelCard
from rebut.models.failures import Failures
from rebut.models.metering import meter, was_cut_to
from rebut.models.ollama import OllamaApi
from rebut.models.sdk import SdkApi
from rebut.remedies import Message
from rebut.text import estimate_tokens, one_line, shorten, storable

_READ_IN_ONE_TIMEOUT = 2_000  # Tokens of prompt. By default that allows for a processor that reads 11 a second.
_TIMED_FROM = 1_000  # Tokens of prompt. The wait for a shorter one may be mostly the loading of the model.


class HostedModel:
    def __init__(self, card: ModelCard, key: str | None, timeout: float) -> None:
        self._card = card
        self._timeout = timeout
        self._key = key
        self._http = network.client(None if card.self_hosted else timeout)
        self._http.event_hooks = slots.http_hooks()
        self._api = OllamaApi(card, key, self._http) if card.provider == "ollama" else SdkApi(card, key, self._http)
        # What the server has been found to need.
        self._without: set[str] = set()
        self._lower_cap: int | None = None
        self._seconds_a_token = 0.0  # The slowest that it has read a prompt.
        self._always_streamed = card.provider in ("ollama", "chatgpt")

    async def close(self) -> None:
        await self._http.aclose()

    async def complete(self, request: Request, on_text: OnText | None) -> Completion:
        request = replace(
            request,
            without=tuple(self._without.union(request.without)),
            lower_cap=request.lower_cap or self._lower_cap,
        )
        exchange, streamed = self._api.prepare(request), self._always_streamed or on_text is not None
        prompt_tokens = sum(estimate_tokens(message.content) for message in request.messages)
        wait, began, has_begun = self._first_wait(prompt_tokens), time.monotonic(), False

        def receive(text: str) -> None:
            nonlocal wait, has_begun
            if not has_begun and prompt_tokens >= _TIMED_FROM:
                self._seconds_a_token = max(self._seconds_a_token, (time.monotonic() - began) / prompt_tokens)
            has_begun = True
            if self._card.self_hosted and not deadline.expired():  # It may be slow, but it is still producing.
                wait = self._timeout
                deadline.reschedule(asyncio.get_running_loop().time() + wait)
            try:
                if on_text:
                    on_text(self._scrub(text))
            except Exception as error:
                raise _ListenerFailed from error

        try:
            # A server's keep-alives would satisfy the HTTP client's own timeout for ever.
            async with asyncio.timeout(wait) as deadline:
                if slot := slots.current.get():
                    slot.deadline, slot.streamed = deadline, streamed
                response = await exchange.send(receive if streamed else None)
        except (TimeoutError, exceptions.ModelTimeoutError):
            self._always_streamed |= self._card.self_hosted  # Only a stream can tell a slow server from a stuck one.
            silence = "no text arrived for" if self._card.self_hosted else "no complete reply within"
            raise ModelError("lost", f"{silence} {round(wait, 1):g} s", maybe_billed=True) from None
        except _ListenerFailed as error:
            raise error.__cause__ or error from None
        except ModelError:
            raise
        except Exception as error:  # A malformed body fails in whichever SDK meets it, with any type of error.
            failure = Failures(self._card, request, exchange.parts, self._scrub).explain(error)
            if failure.kind == "denied" and self._api.retirement:
                failure.reason = Message(self._api.retirement, " ", failure.reason)
            raise failure from None
        return self._completion(request, response, streamed=streamed)

    def _first_wait(self, prompt_tokens: int) -> float:
        """Return the seconds allowed for the reply or, on the user's own server, for its first token.

        That server may have to load the model, and then read the whole prompt, before it sends anything. One that has
        read slowly gets twice the time that its slowest pace would take.
        """
        if not self._card.self_hosted:
            return self._timeout
        usual = self._timeout * (2 + prompt_tokens / _READ_IN_ONE_TIMEOUT)
        return max(usual, 2 * self._seconds_a_token * prompt_tokens)

    def _completion(self, request: Request, response: messages.ModelResponse, *, streamed: bool) -> Completion:
        details = response.provider_details or {}
        if response.finish_reason == "error":
            cause = f"the provider reported an error part-way through the reply ({details.get('finish_reason')})"
            raise ModelError("lost", cause, maybe_billed=True)
        if streamed and response.finish_reason is None and not details.get("finish_reason"):
            raise ModelError("lost", "the stream ended before the reply did", maybe_billed=True)
        if kept := was_cut_to(self._card, request, response):
            cause = f"the server read only {kept:,} tokens of the prompt, and dropped the rest"
            raise ModelError("too_long", cause, maybe_billed=True, window=kept)
        refused = response.finish_reason == "content_filter" or bool(details.get("refusal"))
        return Completion(
            text=self._scrub(response.text or ""),
            reasoning=self._scrub(response.thinking or ""),
            finish="refusal" if refused else "length" if response.finish_reason == "length" else "stop",
            refusal=shorten(one_line(self._scrub(_why_refused(details))), 240) if refused else "",
            notices=(*self._keep_adaptations(request), *filter(None, [self._api.retirement])),
            **meter(self._card, request, response)._asdict(),
        )

    def _keep_adaptations(self, answered: Request) -> tuple[str, ...]:
        """Remember what an answered request left out or lowered, and return notices about it.

        Only an answer shows that the part left out was the trouble.
        """
        effects = [refusals.PARTS[part].notice for part in sorted({*answered.without} - self._without)]
        self._without.update(answered.without)
        if answered.lower_cap and (not self._lower_cap or answered.lower_cap < self._lower_cap):
            self._lower_cap = answered.lower_cap
            effects.append(f"refused longer replies, so each is held to {answered.lower_cap:,} tokens")
        return tuple(f"{self._card.name} {effect}." for effect in effects if effect)

    def _scrub(self, text: str) -> str:
        """Remove the key, also where it is escaped or cut short. A very short one is a placeholder, not a secret."""
        if self._key and len(self._key) >= 8:
            text = text.replace(self._key, "[key]")
            text = re.sub(re.escape(self._key[:12]) + r"[\w*.\\/%+=-]*", "[key]", text)
        return storable(text)


class _ListenerFailed(Exception):
    """Carries a fault in the caller's own code past the handlers for provider faults."""


def _why_refused(details: dict[str, Any]) -> str:
    """Return the provider's reason for a refusal, from whichever fields Anthropic, Gemini or OpenAI uses."""
    names = ("refusal_category", "refusal", "block_reason", "block_reason_message")
    return ": ".join(str(details[name]) for name in names if details.get(name)) or str(details.get("finish_reason", ""))
