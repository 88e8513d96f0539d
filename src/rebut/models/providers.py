"""pydantic-ai's client for each provider. A vendor's SDK is imported only when it is used."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast
from urllib.parse import urljoin

import httpx2
from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.profiles.openai import OpenAIModelProfile

from rebut.models import chatgpt
from rebut.models.catalog import ModelCard

# pydantic-ai drops an unclosed <think> tag and passes the reasoning off as the answer. With tags that never
# occur, the reply reaches `engine.replies` whole.
_NO_TAGS = ("<rebut-unused>", "</rebut-unused>")
_LEAVE_THINKING = ModelProfile(thinking_tags=_NO_TAGS)
_CHAT = OpenAIModelProfile(thinking_tags=_NO_TAGS, openai_chat_streaming_requires_finish_reason=True)
# OpenAI's models take cache markers from this version on. pydantic-ai sends them only to versions that it knows.
_FIRST_WITH_MARKERS = (5, 6)
_GPT_VERSION = re.compile(r"(?:openai/)?gpt-(\d)(?:\.(\d+))?(?!\d)")  # Azure writes 3.5 as gpt-35.
_PLAIN_CHAT = _CHAT | OpenAIModelProfile(
    supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=False
)


@dataclass(frozen=True)
class Connection:
    card: ModelCard
    key: str | None
    http: httpx2.AsyncClient
    responses: bool = False  # Whether to use OpenAI's Responses API.

    def open(self) -> Model:
        """Create the provider's client. Raise `UserError` if something that it needs is missing."""
        return _CLIENTS[self.card.provider](self)


def _openai(connection: Connection) -> Model:
    from pydantic_ai.providers.openai import OpenAIProvider

    return _on_either_api(
        connection, OpenAIProvider(connection.card.base_url, connection.key, http_client=connection.http)
    )


def _chatgpt(connection: Connection) -> Model:
    from pydantic_ai.providers.openai_chatgpt import OpenAIChatGPTProvider

    provider = OpenAIChatGPTProvider(
        credential_source=chatgpt.Credentials(), base_url=connection.card.base_url, http_client=connection.http
    )
    return _on_either_api(connection, provider)


def _azure(connection: Connection) -> Model:
    from pydantic_ai.providers.azure import AzureProvider

    # The v1 API needs no api-version. The portal shows addresses with several paths, so only the host is kept.
    if not (url := (connection.card.base_url or "").rstrip("/")):
        raise UserError("Set AZURE_OPENAI_ENDPOINT to your resource, such as https://NAME.openai.azure.com.")
    endpoint = url if url.endswith("/v1") else urljoin(url, "/openai/v1")
    return _on_either_api(
        connection, AzureProvider(azure_endpoint=endpoint, api_key=connection.key, http_client=connection.http)
    )


def _on_either_api(connection: Connection, provider: Any) -> Model:
    from pydantic_ai.models.openai import OpenAIResponsesModel

    from rebut.models.chat_completions import ChatModel

    return (OpenAIResponsesModel if connection.responses else ChatModel)(
        connection.card.model_id, provider=provider, profile=_chat_profile(connection.card)
    )


def _chat_profile(card: ModelCard) -> ModelProfile:
    version = _GPT_VERSION.match(card.model_id) if card.provider != "chatgpt" else None
    if version and (int(version[1]), int(version[2] or 0)) >= _FIRST_WITH_MARKERS:
        markers = {"openai_supports_prompt_cache_breakpoints": True, "openrouter_supports_cache_control": True}
        return cast(ModelProfile, {**_CHAT, **markers})
    return _CHAT


def _compatible(connection: Connection) -> Model:
    from pydantic_ai.providers.openai import OpenAIProvider

    from rebut.models.chat_completions import ChatModel

    # Without a key of its own the SDK would send OPENAI_API_KEY to this other server.
    server = OpenAIProvider(connection.card.endpoint, connection.key or "none", http_client=connection.http)
    return ChatModel(connection.card.model_id, provider=server, profile=_PLAIN_CHAT)


def _openrouter(connection: Connection) -> Model:
    from pydantic_ai.models.openrouter import OpenRouterModel
    from pydantic_ai.providers.openrouter import OpenRouterProvider

    provider = OpenRouterProvider(
        api_key=connection.key, base_url=connection.card.base_url, http_client=connection.http
    )
    return OpenRouterModel(connection.card.model_id, provider=provider, profile=_chat_profile(connection.card))


def _anthropic(connection: Connection) -> Model:
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    provider = AnthropicProvider(api_key=connection.key, base_url=connection.card.base_url, http_client=connection.http)
    return AnthropicModel(connection.card.model_id, provider=provider, profile=_LEAVE_THINKING)


def _google(connection: Connection) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    provider = GoogleProvider(api_key=connection.key, base_url=connection.card.base_url, http_client=connection.http)
    return GoogleModel(connection.card.model_id, provider=provider, profile=_LEAVE_THINKING)


def _vertex(connection: Connection) -> Model:
    project, region = os.environ.get("GOOGLE_CLOUD_PROJECT"), os.environ.get("GOOGLE_CLOUD_LOCATION") or "global"
    if not (project or connection.key):
        raise UserError("Set GOOGLE_CLOUD_PROJECT, or a key in GOOGLE_CLOUD_API_KEY.")
    if connection.card.vendor == "anthropic":
        from anthropic import AsyncAnthropicVertex
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        if not project:
            raise UserError("Claude on Vertex AI takes no key. Set GOOGLE_CLOUD_PROJECT.")
        client = AsyncAnthropicVertex(
            project_id=project, region=region, base_url=connection.card.base_url, http_client=connection.http
        )
        claude = AnthropicProvider(anthropic_client=client)
        return AnthropicModel(connection.card.model_id, provider=claude, profile=_LEAVE_THINKING)

    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google_cloud import GoogleCloudProvider

    account: dict[str, Any] = (
        {"api_key": connection.key} if connection.key else {"project": project, "location": region}
    )
    provider = GoogleCloudProvider(**account, base_url=connection.card.base_url, http_client=connection.http)
    return GoogleModel(connection.card.model_id, provider=provider, profile=_LEAVE_THINKING)


def _bedrock(connection: Connection) -> Model:
    try:
        import boto3
        import botocore
        from pydantic_ai.models.bedrock import BedrockConverseModel
        from pydantic_ai.providers.bedrock import BedrockProvider
    except ImportError:
        raise UserError('It needs the `bedrock` extra. Run pip install ".[bedrock]" in the checkout.') from None

    # pydantic-ai's own client would retry unseen, and each retry may be billed.
    config = botocore.config.Config(
        retries={"total_max_attempts": 1},
        read_timeout=connection.http.timeout.read,
        max_pool_connections=64,
        signature_version=botocore.UNSIGNED if connection.key else None,
    )
    try:
        session = boto3.Session(region_name=os.environ.get("AWS_REGION"))
        client = session.client("bedrock-runtime", endpoint_url=connection.card.base_url, config=config)
    except botocore.exceptions.NoRegionError:
        raise UserError("It needs a region. Set AWS_REGION, such as us-east-1.") from None
    except botocore.exceptions.BotoCoreError as error:
        raise UserError(f"{error}.") from None
    if connection.key:
        bearer = {"Authorization": f"Bearer {connection.key}"}
        client.meta.events.register("before-send", lambda request, **_: request.headers.update(bearer))
    provider = BedrockProvider(bedrock_client=client)
    return BedrockConverseModel(connection.card.model_id, provider=provider, profile=_LEAVE_THINKING)


_CLIENTS: dict[str, Callable[[Connection], Model]] = {
    "openrouter": _openrouter,
    "openai": _openai,
    "anthropic": _anthropic,
    "google": _google,
    "azure": _azure,
    "bedrock": _bedrock,
    "vertex": _vertex,
    "chatgpt": _chatgpt,
    "compat": _compatible,
}
