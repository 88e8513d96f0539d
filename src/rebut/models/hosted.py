"""A model behind an HTTP API. It makes single attempts; the engine owns retries."""

import asyncio
import json
import re
import warnings
from typing import Any, cast

import httpx2
from pydantic_ai import direct, exceptions, messages
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from rebut.models import providers
from rebut.models.base import Completion, ModelError, OnText, Request
from rebut.models.catalog import ModelCard
from rebut.text import one_line, shorten, storable

# Rebut sends the same settings to every model, and is content for those that cannot use one to go without.
warnings.filterwarnings("ignore", category=exceptions.UnsupportedSettingWarning)
warnings.filterwarnings("ignore", message="Sampling parameters")

_REFUSED_PARAMETER = {
    "temperature": re.compile("temperature"),
    "seed": re.compile(r"\bseed\b"),
    "max_tokens": re.compile(r"use .?max_completion_tokens"),
    "schema": re.compile("response_format|schema|structured.output|grammar|requested parameters"),
}
_REFUSED_ROOM = re.compile(r"max.?(completion.|output.)?tokens")
_TOO_LONG = re.compile(r"context.(length|window|size)|prompt is too long")


class HostedModel:
    def __init__(self, card: ModelCard, key: str | None, timeout: float) -> None:
        self._card = card
        self._timeout = timeout
        self._key = key
        self._http = httpx2.AsyncClient(timeout=timeout, limits=httpx2.Limits(max_connections=None))
        try:
            self._client = providers.connect(card, self._key, self._http)
            self._refused = set() if self._client.profile.get("supports_json_schema_output") else {"schema"}
        except exceptions.UserError as error:
            raise ModelError("denied", str(error)) from None
        self._most_tokens: int | None = None

    async def close(self) -> None:
        await self._http.aclose()

    async def complete(self, request: Request, on_text: OnText | None) -> Completion:
        settings, parameters = self._settings(request)
        sent = {*settings, *(["schema"] if parameters.output_object else [])}
        marks = () if parameters.output_object or self._card.vendor == "google" else request.cache_points
        conversation = _conversation(request, marks)
        try:
            # A server's keep-alives would satisfy the HTTP client's own timeout for ever.
            async with asyncio.timeout(self._timeout):
                response = await self._send(conversation, cast(ModelSettings, settings), parameters, on_text)
        except (TimeoutError, exceptions.ModelTimeoutError):
            raise ModelError("lost", f"no complete reply within {self._timeout:g} s") from None
        except exceptions.ContentFilterError:
            return Completion("", "refusal")
        except exceptions.ModelHTTPError as error:
            raise self._explain(error, sent, settings.get("max_tokens", 0)) from None
        except _ListenerFailed as error:
            raise error.__cause__ or error from None
        except Exception as error:  # A malformed body fails in whichever SDK meets it, with any type of error.
            raise self._explain_unfinished(error) from None
        return self._completion(response, streamed=on_text is not None)

    def _settings(self, request: Request) -> tuple[dict[str, Any], ModelRequestParameters]:
        room = min(request.max_tokens, self._most_tokens or request.max_tokens)
        wanted = {"max_tokens": room, "temperature": request.temperature, "seed": request.seed}
        settings: dict[str, Any] = {k: v for k, v in wanted.items() if v is not None and k not in self._refused}
        if "max_tokens" in self._refused:
            settings["extra_body"] = {"max_completion_tokens": room}
        strict_only = request.loose and self._card.provider in ("anthropic", "google")
        # Providers put a schema in front of the messages, where each new one would void the shared text's cache.
        schema = None if "schema" in self._refused or strict_only or 0 in request.cache_points else request.schema
        own = providers.provider_settings(self._card, self._client, request, with_schema=schema is not None)
        body = settings.pop("extra_body", {}) | own.pop("extra_body", {})
        settings |= {"max_retries": 0, **own, **({"extra_body": body} if body else {})}
        if schema is None:
            return settings, ModelRequestParameters()
        output = OutputObjectDefinition(schema, name=schema.get("title"), strict=not request.loose)
        return settings, ModelRequestParameters(output_mode="native", output_object=output)

    async def _send(
        self,
        conversation: list[messages.ModelMessage],
        settings: ModelSettings,
        parameters: ModelRequestParameters,
        on_text: OnText | None,
    ) -> messages.ModelResponse:
        options: dict[str, Any] = {"model_settings": settings, "model_request_parameters": parameters}
        if on_text is None:
            return await direct.model_request(self._client, conversation, instrument=False, **options)
        text = ""
        async with direct.model_request_stream(self._client, conversation, instrument=False, **options) as stream:
            async for event in stream:
                if isinstance(event, messages.PartStartEvent) and isinstance(event.part, messages.TextPart):
                    text += event.part.content
                elif isinstance(event, messages.PartDeltaEvent) and isinstance(event.delta, messages.TextPartDelta):
                    text += event.delta.content_delta
                else:
                    continue
                try:
                    on_text(self._scrub(text))
                except Exception as error:
                    raise _ListenerFailed from error
            return stream.get()

    def _completion(self, response: messages.ModelResponse, *, streamed: bool) -> Completion:
        details = response.provider_details or {}
        if response.finish_reason == "error":
            raise ModelError("lost", "the provider reported an error part-way through the reply")
        if streamed and response.finish_reason is None and not details.get("finish_reason"):
            raise ModelError("lost", "the stream ended before the reply did")
        usage = response.usage
        measured = bool(usage.input_tokens or usage.output_tokens)
        cost = details.get("cost")
        if cost is None and measured:
            counts = (usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens)
            cost = self._card.cost(*counts)
        refused = response.finish_reason == "content_filter" or bool(details.get("refusal"))
        return Completion(
            text=self._scrub(response.text or ""),
            reasoning=self._scrub(response.thinking or ""),
            finish="refusal" if refused else "length" if response.finish_reason == "length" else "stop",
            input_tokens=usage.input_tokens if measured else None,
            output_tokens=usage.output_tokens if measured else None,
            cost_usd=cost,
        )

    def _explain(self, error: exceptions.ModelHTTPError, sent: set[str], room: int) -> ModelError:
        status, body = error.status_code, str(error.body).lower()
        reason = f"HTTP {status}: {self._brief(_message_in(error.body))}"
        if status in (400, 404, 413, 422, 500, 501):
            if isinstance(error, exceptions.ModelContextWindowExceededError) or status == 413 or _TOO_LONG.search(body):
                return ModelError("too_long", reason)
            named = [name for name, mention in _REFUSED_PARAMETER.items() if name in sent and mention.search(body)]
            if named:
                self._refused.update(named)
                return ModelError("adapted", reason)
            if status in (400, 422) and _REFUSED_ROOM.search(body) and room > 1_024:
                self._most_tokens = room // 2
                return ModelError("adapted", reason)
        if remedy := self._remedy(error):
            return ModelError("denied", f"{reason.rstrip('.')}. {remedy}")
        if status >= 500 or status in (200, 402, 408, 409, 425, 429):
            return ModelError("lost" if error.in_stream else "busy", reason, error.retry_after)
        if "schema" in sent:  # Some servers refuse a schema without saying what they refuse.
            self._refused.add("schema")
            return ModelError("adapted", reason)
        return ModelError("rejected", reason)

    def _remedy(self, error: exceptions.ModelHTTPError) -> str | None:
        status = error.status_code
        if status == 401 or isinstance(error, exceptions.ModelAuthenticationError):
            return f"Check the key in {self._card.key_variables[0]}"
        if status == 403:
            return "Check that this key may use this model"
        if status == 404:
            return "Check the model's name and the server's address"
        # OpenRouter's 402 with Retry-After only means that too much is in flight for the balance.
        if (status == 402 or isinstance(error, exceptions.ModelQuotaExceededError)) and error.retry_after is None:
            return "Add credit with the provider"
        return None

    def _explain_unfinished(self, error: Exception) -> ModelError:
        cause: BaseException | None = error
        while cause is not None:
            if isinstance(cause, httpx2.ConnectError):
                return ModelError("busy", f"cannot connect to {self._card.endpoint}; check that it is running")
            cause = cause.__cause__
        body = getattr(error, "body", None)
        detail = _message_in(body) if isinstance(body, dict) and body.get("error") else str(error)
        return ModelError("lost", f"no complete reply: {self._brief(detail or type(error).__name__)}")

    def _brief(self, text: str) -> str:
        return shorten(one_line(self._scrub(text)), 240)

    def _scrub(self, text: str) -> str:
        """Remove the key, also where it is escaped or cut short. A very short one is a placeholder, not a secret."""
        if self._key and len(self._key) >= 8:
            text = text.replace(self._key, "[key]")
            text = re.sub(re.escape(self._key[:12]) + r"[\w*.\\/%+=-]*", "[key]", text)
        return storable(text)


class _ListenerFailed(Exception):
    """Carries a fault in the caller's own code past the handlers for provider faults."""


def _message_in(body: object) -> str:
    while isinstance(body, dict) and (inner := body.get("message") or body.get("error") or body.get("detail")):
        body = inner
    return body if isinstance(body, str) else json.dumps(body, default=str)


def _conversation(request: Request, cache_points: tuple[int, ...]) -> list[messages.ModelMessage]:
    conversation: list[messages.ModelMessage] = []
    parts: list[messages.ModelRequestPart] = []
    for number, message in enumerate(request.messages):
        if message.role == "system":
            parts.append(messages.SystemPromptPart(message.content))
        elif message.role == "user":
            last = message is request.messages[-1]
            opening = f'\n\nBegin your reply with "{request.opening_words}".' if last and request.opening_words else ""
            text = message.content + opening
            prompt = messages.UserPromptPart([text, messages.CachePoint()] if number in cache_points else text)
            conversation.append(messages.ModelRequest([*parts, prompt]))
            parts = []
        else:
            conversation.append(messages.ModelResponse([messages.TextPart(message.content)]))
    return conversation
