"""A model behind an HTTP API. It makes single attempts; the engine owns retries."""

import asyncio
import re
import warnings
from dataclasses import replace
from typing import Any

from pydantic_ai import direct, exceptions, messages
from pydantic_ai.models import Model

from rebut import network
from rebut.errors import InputError
from rebut.models import refusals, slots, wire
from rebut.models.base import Completion, ModelError, OnText, Request
from rebut.models.catalog import ModelCard
from rebut.models.failures import Failures
from rebut.models.metering import meter
from rebut.models.providers import Connection
from rebut.text import one_line, shorten, storable

# Rebut sends the same settings to every model, and is content for those that cannot use one to go without.
warnings.filterwarnings("ignore", category=exceptions.UnsupportedSettingWarning)
warnings.filterwarnings("ignore", message="Sampling parameters")

_RESPONSES_ONLY = re.compile(r"-(pro|codex|deep-research)\b")  # Others are found out when they refuse a request.


class HostedModel:
    def __init__(self, card: ModelCard, key: str | None, timeout: float) -> None:
        self._card = card
        self._timeout = timeout
        self._key = key
        self._http = network.client(timeout)
        self._http.event_hooks = slots.HTTP_HOOKS
        self._clients: dict[bool, Model] = {}
        # What the server has been found to need.
        self._without = {"chat"} if card.provider == "openai" and _RESPONSES_ONLY.search(card.model_id) else set()
        self._most_tokens: int | None = None
        try:
            client = self._client(responses="chat" in self._without)
        except exceptions.UserError as error:
            raise InputError(f"Cannot use {card.name}. {error}") from None
        if card.effort and not wire.thinking(card, client):
            raise InputError(f"Cannot use {card.name}: it has no setting for reasoning effort.")

    async def close(self) -> None:
        await self._http.aclose()

    async def complete(self, request: Request, on_text: OnText | None) -> Completion:
        request = replace(
            request,
            without=tuple(self._without.union(request.without)),
            most_tokens=request.most_tokens or self._most_tokens,
        )
        client = self._client(responses="chat" in request.without)
        sent = wire.prepare(self._card, client, request)
        try:
            # A server's keep-alives would satisfy the HTTP client's own timeout for ever.
            async with asyncio.timeout(self._timeout) as deadline:
                if slot := slots.current.get():
                    slot.deadline, slot.streamed = deadline, on_text is not None
                response = await self._send(client, sent, on_text)
        except (TimeoutError, exceptions.ModelTimeoutError):
            raise ModelError("lost", f"no complete reply within {self._timeout:g} s", maybe_billed=True) from None
        except _ListenerFailed as error:
            raise error.__cause__ or error from None
        except Exception as error:  # A malformed body fails in whichever SDK meets it, with any type of error.
            raise Failures(self._card, request, sent.parts, self._scrub).explain(error) from None
        return self._completion(request, response, streamed=on_text is not None)

    def _client(self, *, responses: bool) -> Model:
        if responses not in self._clients:
            self._clients[responses] = Connection(self._card, self._key, self._http, responses).open()
        return self._clients[responses]

    async def _send(self, client: Model, sent: wire.Wire, on_text: OnText | None) -> messages.ModelResponse:
        options: dict[str, Any] = {"model_settings": sent.settings, "model_request_parameters": sent.parameters}
        if on_text is None:
            return await direct.model_request(client, sent.conversation, instrument=False, **options)
        text = ""
        async with direct.model_request_stream(client, sent.conversation, instrument=False, **options) as stream:
            async for event in stream:
                if isinstance(event, messages.PartStartEvent):
                    text += event.part.content if isinstance(event.part, messages.TextPart) else ""
                elif isinstance(event, messages.PartDeltaEvent) and isinstance(event.delta, messages.TextPartDelta):
                    text += event.delta.content_delta
                else:
                    continue
                try:
                    on_text(self._scrub(text))
                except Exception as error:
                    raise _ListenerFailed from error
            return stream.get()

    def _completion(self, request: Request, response: messages.ModelResponse, *, streamed: bool) -> Completion:
        details = response.provider_details or {}
        if response.finish_reason == "error":
            cause = f"the provider reported an error part-way through the reply ({details.get('finish_reason')})"
            raise ModelError("lost", cause, maybe_billed=True)
        if streamed and response.finish_reason is None and not details.get("finish_reason"):
            raise ModelError("lost", "the stream ended before the reply did", maybe_billed=True)
        refused = response.finish_reason == "content_filter" or bool(details.get("refusal"))
        return Completion(
            text=self._scrub(response.text or ""),
            reasoning=self._scrub(response.thinking or ""),
            finish="refusal" if refused else "length" if response.finish_reason == "length" else "stop",
            refusal=shorten(one_line(self._scrub(_why_refused(details))), 240) if refused else "",
            notices=self._keep_adaptations(request),
            **meter(self._card, request, response)._asdict(),
        )

    def _keep_adaptations(self, answered: Request) -> tuple[str, ...]:
        """Remember what an answered request left out or lowered, and return notices about it.

        Only an answer shows that the part left out was the trouble.
        """
        effects = [refusals.PARTS[part][1] for part in sorted({*answered.without} - self._without)]
        self._without.update(answered.without)
        if answered.most_tokens and (not self._most_tokens or answered.most_tokens < self._most_tokens):
            self._most_tokens = answered.most_tokens
            effects.append(f"refused longer replies, so each is held to {answered.most_tokens:,} tokens")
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
