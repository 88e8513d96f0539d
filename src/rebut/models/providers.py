"""pydantic-ai clients for each provider. A vendor's SDK is imported only when it is used."""

from typing import Any

import httpx2
from pydantic_ai.models import Model
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.profiles.openai import OpenAIModelProfile

from rebut.models.base import Request
from rebut.models.catalog import ModelCard
from rebut.text import digest

# pydantic-ai drops an unclosed <think> tag and passes the reasoning off as the answer. With tags that never
# occur, the reply reaches `engine.replies` whole.
_NO_TAGS = ("<rebut-unused>", "</rebut-unused>")
_LEAVE_THINKING = ModelProfile(thinking_tags=_NO_TAGS)
_CHAT = OpenAIModelProfile(thinking_tags=_NO_TAGS, openai_chat_streaming_requires_finish_reason=True)
_PLAIN_CHAT = _CHAT | OpenAIModelProfile(
    supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=False
)
_OLLAMA_URL = "http://localhost:11434/v1"


def connect(card: ModelCard, key: str | None, http: httpx2.AsyncClient) -> Model:
    name, url = card.model_id, card.base_url
    if card.provider == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        anthropic = AnthropicProvider(api_key=key, base_url=url, http_client=http)
        return AnthropicModel(name, provider=anthropic, profile=_LEAVE_THINKING)
    if card.provider == "google":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        google = GoogleProvider(api_key=key, base_url=url, http_client=http)
        return GoogleModel(name, provider=google, profile=_LEAVE_THINKING)
    if card.provider == "openrouter":
        from pydantic_ai.models.openrouter import OpenRouterModel
        from pydantic_ai.providers.openrouter import OpenRouterProvider

        openrouter = OpenRouterProvider(api_key=key, base_url=url, http_client=http)
        return OpenRouterModel(name, provider=openrouter, profile=_CHAT)

    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    if card.provider == "openai":
        return OpenAIChatModel(name, provider=OpenAIProvider(url, key, http_client=http), profile=_CHAT)
    if card.provider == "ollama":
        url = (url or _OLLAMA_URL).rstrip("/").removesuffix("/v1") + "/v1"
    # Without a key of its own the SDK would send OPENAI_API_KEY to this other server.
    server = OpenAIProvider(url, key or "none", http_client=http)
    return OpenAIChatModel(name, provider=server, profile=_PLAIN_CHAT)


def provider_settings(card: ModelCard, client: Model, request: Request, *, with_schema: bool) -> dict[str, Any]:
    shared = 0 in request.cache_points
    # Requests with the same name go to the same machine, which is the one that holds the cache.
    name = digest(request.messages[0].content)[:32] if shared else None
    # Left to themselves, OpenAI's newer models write every request to the cache, at a premium.
    only_marked = {"mode": "explicit"} if client.profile.get("openai_supports_prompt_cache_breakpoints") else None
    settings: dict[str, Any] = {}
    if card.provider == "openrouter":
        body = {"session_id": name, "prompt_cache_options": only_marked}
        settings = {
            "openrouter_cache_instructions": shared,
            "openrouter_usage": {"include": True},
            "openrouter_provider": with_schema and {"require_parameters": True},
            "extra_body": {key: value for key, value in body.items() if value},
        }
    elif card.provider == "openai":
        settings = {
            "openai_cache_instructions": shared,
            "openai_prompt_cache_key": name,
            "openai_prompt_cache_options": only_marked,
        }
    elif card.provider == "anthropic":
        settings = {"anthropic_cache_instructions": shared}
    return {key: value for key, value in settings.items() if value}
