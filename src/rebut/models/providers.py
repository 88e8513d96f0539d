"""pydantic-ai clients for each provider. A vendor's SDK is imported only when it is used."""

from typing import Any

import httpx2
from pydantic_ai.models import Model
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.profiles.openai import OpenAIModelProfile

from rebut.models.catalog import ModelCard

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


def provider_settings(card: ModelCard, *, with_schema: bool) -> dict[str, Any]:
    if card.provider == "openrouter":
        routing = {"openrouter_provider": {"require_parameters": True}} if with_schema else {}
        return {"cache": True, "openrouter_usage": {"include": True}, **routing}
    return {"cache": True} if card.provider == "anthropic" else {}
