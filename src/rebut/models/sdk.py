"""Requests through pydantic-ai, which speaks to every provider but Ollama."""

import re
import warnings
from functools import partial
from typing import Any

import httpx2
from pydantic_ai import direct, exceptions, messages
from pydantic_ai.models import Model

from rebut.errors import InputError
from rebut.models import wire
from rebut.models.base import Exchange, OnText, Request
from rebut.models.catalog import ModelCard
from rebut.models.providers import Connection

_RESPONSES_ONLY = re.compile(r"-(pro|codex|deep-research)\b")  # Others are found out when they refuse a request.


class SdkApi:
    def __init__(self, card: ModelCard, key: str | None, http: httpx2.AsyncClient) -> None:
        _silence_warnings()
        self._card, self._key, self._http = card, key, http
        self._clients: dict[bool, Model] = {}
        self._responses_only = card.provider == "chatgpt" or bool(
            card.provider == "openai" and _RESPONSES_ONLY.search(card.model_id)
        )
        try:
            client = self._client(responses=self._responses_only)
        except exceptions.UserError as error:
            raise InputError(f"Cannot use {card.name}. {error}") from None
        if card.effort and not wire.thinking(card, client):
            raise InputError(f"Cannot use {card.name}: it has no setting for reasoning effort.")
        self.retirement = _retirement(card, client)

    def prepare(self, request: Request) -> Exchange:
        responses = self._responses_only or "chat" in request.without
        client = self._client(responses=responses)
        sent = wire.prepare(self._card, client, request, responses=responses)
        return Exchange(sent.parts, partial(_send, client, sent))

    def _client(self, *, responses: bool) -> Model:
        if responses not in self._clients:
            self._clients[responses] = Connection(self._card, self._key, self._http, responses).open()
        return self._clients[responses]


async def _send(client: Model, sent: wire.Wire, on_text: OnText | None) -> messages.ModelResponse:
    options: dict[str, Any] = {"model_settings": sent.settings, "model_request_parameters": sent.parameters}
    if on_text is None:
        return await direct.model_request(client, sent.conversation, instrument=False, **options)
    text = ""
    async with direct.model_request_stream(client, sent.conversation, instrument=False, **options) as stream:
        async for event in stream:
            if isinstance(event, messages.PartStartEvent) and isinstance(event.part, messages.TextPart):
                text += event.part.content
            elif isinstance(event, messages.PartDeltaEvent) and isinstance(event.delta, messages.TextPartDelta):
                text += event.delta.content_delta
            on_text(text)
        return stream.get()


def _silence_warnings() -> None:
    # Rebut sends the same settings to every model, and is content for those that cannot use one to go without.
    warnings.filterwarnings("ignore", category=exceptions.UnsupportedSettingWarning)
    warnings.filterwarnings("ignore", message="Sampling parameters")
    # A model's retirement is one of the run's notices. The second of these is from Anthropic's own SDK.
    warnings.filterwarnings("ignore", category=exceptions.DeprecatedModelWarning)
    warnings.filterwarnings("ignore", message="The model '.*' is deprecated")


def _retirement(card: ModelCard, client: Model) -> str:
    """Say that the provider has retired the model or is about to, if pydantic-ai knows that."""
    if not (notice := client.profile.get("deprecation")):
        return ""
    when = f"has a retirement date of {notice.retirement_date}" if notice.retirement_date else "is being retired"
    rerouted = f", from which its requests go to {notice.rerouted_to}" if notice.rerouted_to else ""
    replacement = f" Its provider recommends {notice.replacement}." if notice.replacement else ""
    return f"{card.plain_name} {when}{rerouted}.{replacement}"
