"""A request as pydantic-ai takes it, with each provider's own settings."""

import json
import re
from dataclasses import dataclass
from typing import Any

from pydantic_ai import messages
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition

from rebut.models import schemas
from rebut.models.base import Request
from rebut.models.catalog import ModelCard
from rebut.text import digest

_OWN_TEMPERATURE = re.compile(r"gemini-(?![12]\b)")  # Google warns that from Gemini 3 on, a low one makes replies loop.
_ON_OPENAI_API = ("openai", "azure", "chatgpt", "compat")


@dataclass(frozen=True)
class Wire:
    conversation: list[messages.ModelMessage]
    settings: dict[str, Any]
    parameters: ModelRequestParameters
    parts: set[str]  # Which of `refusals.PARTS` it has.


def prepare(card: ModelCard, client: Model, request: Request, *, responses: bool) -> Wire:
    output = _output(card, client, request)
    temperature = None if _OWN_TEMPERATURE.search(card.model_id) else request.temperature
    wanted = {"max_tokens": request.room, "temperature": temperature, "seed": request.seed}
    settings: dict[str, Any] = {
        name: value for name, value in wanted.items() if value is not None and name not in request.without
    }
    points, caching = request.cache_points, _caching(card, client, request)
    if "cache" in request.without:
        points, caching = (), {}

    parts = set(settings)
    if output:
        parts.add("schema")
    if points or caching:
        parts.add("cache")
    if card.provider in ("openai", "azure") and not responses:
        parts.add("chat")

    settings |= caching | thinking(card, client) | _provider(card, with_schema=bool(output))
    if "max_tokens" in request.without:
        settings["extra_body"] = {"max_completion_tokens": request.room, **caching.get("extra_body", {})}
    if responses:
        settings["openai_store"] = False  # The Responses API would otherwise keep the sources on its server.

    # A response schema invalidates the provider's cache, and Gemini would store the whole prefix anew at each mark.
    if output or card.vendor == "google":
        points = ()
    closing = request.opening_instruction
    if output and '"entries"' in json.dumps(output.json_schema) and _compiles_schemas(card):
        closing = f"\n\n{schemas.AS_ENTRIES}"
    parameters = ModelRequestParameters(output_mode="native", output_object=output) if output else None
    return Wire(_conversation(request, points, closing), settings, parameters or ModelRequestParameters(), parts)


def thinking(card: ModelCard, client: Model) -> dict[str, Any]:
    """Return the setting for the model's reasoning effort.

    It is empty if none is asked for, or if the model has none.
    """
    known = client.profile.get("supports_thinking") or client.profile.get("thinking_always_enabled")
    if card.effort and known and card.provider != "compat":
        return {"thinking": False if card.effort == "none" else card.effort}
    return {"openai_reasoning_effort": card.effort} if card.effort and card.provider in _ON_OPENAI_API else {}


def _output(card: ModelCard, client: Model, request: Request) -> OutputObjectDefinition | None:
    if not request.schema or "schema" in request.without or not client.profile.get("supports_json_schema_output"):
        return None
    if 0 in request.cache_points:  # Providers put a schema before the messages, where it would void their cache.
        return None
    loose = request.loose or schemas.is_open(request.schema)
    has_loose_mode = card.provider in (*_ON_OPENAI_API, "openrouter") and not _compiles_schemas(card)
    if loose and not has_loose_mode:
        return None
    if loose:
        schema = schemas.kept_open(request.schema)
    elif _compiles_schemas(card):
        schema = schemas.without_ids(request.schema)
    else:
        schema = request.schema
    return OutputObjectDefinition(schemas.without(schema, "$comment"), request.schema.get("title"), strict=not loose)


def _compiles_schemas(card: ModelCard) -> bool:
    """Say whether the service compiles each schema that it has not seen, which can take minutes."""
    return card.provider == "bedrock" or (card.vendor == "anthropic" and card.provider != "compat")


def _caching(card: ModelCard, client: Model, request: Request) -> dict[str, Any]:
    shared = 0 in request.cache_points
    # Requests with the same name go to the same machine, which is the one that holds the cache.
    name = digest(request.messages[0].content)[:32] if shared else None
    # Left to themselves, OpenAI's newer models write every request to the cache, at a premium.
    only_marked = {"mode": "explicit"} if client.profile.get("openai_supports_prompt_cache_breakpoints") else None
    settings: dict[str, Any] = {}
    if card.provider == "openrouter":
        body = _given({"session_id": name, "prompt_cache_options": only_marked})
        settings = {"openrouter_cache_instructions": shared, "extra_body": body}
    elif card.provider in ("openai", "azure"):
        settings = {"openai_cache_instructions": shared, "openai_prompt_cache_key": name}
        settings["openai_prompt_cache_options"] = only_marked
    elif card.provider == "bedrock":
        settings = {"bedrock_cache_instructions": shared}
    elif card.vendor == "anthropic" and card.provider in ("anthropic", "vertex"):
        settings = {"anthropic_cache_instructions": shared}
    return _given(settings)


def _provider(card: ModelCard, *, with_schema: bool) -> dict[str, Any]:
    settings: dict[str, Any] = {"max_retries": 0}
    if card.provider == "openrouter":
        settings["openrouter_usage"] = {"include": True}
        if with_schema:
            settings["openrouter_provider"] = {"require_parameters": True}
    return settings


def _given(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value}


def _conversation(request: Request, cache_points: tuple[int, ...], closing: str) -> list[messages.ModelMessage]:
    conversation: list[messages.ModelMessage] = []
    parts: list[messages.ModelRequestPart] = []
    for number, message in enumerate(request.messages):
        if message.role == "system":
            parts.append(messages.SystemPromptPart(message.content))
        elif message.role == "user":
            text = message.content + (closing if message is request.messages[-1] else "")
            prompt = messages.UserPromptPart([text, messages.CachePoint()] if number in cache_points else text)
            conversation.append(messages.ModelRequest([*parts, prompt]))
            parts = []
        else:
            conversation.append(messages.ModelResponse([messages.TextPart(message.content)]))
    return conversation
