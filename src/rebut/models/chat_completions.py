"""pydantic-ai's Chat Completions models, with the usage figures corrected before pydantic-ai reads them."""

from collections.abc import AsyncIterator
from typing import Any, TypeVar

from openai.types.chat import ChatCompletion, ChatCompletionChunk
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIStreamedResponse

from rebut.models.metering import is_count

T = TypeVar("T", ChatCompletion, ChatCompletionChunk)


def _mended(reply: T) -> T:
    """Drop usage figures that make no sense, and add reasoning tokens that a server counts only in the total."""
    usage: Any = reply.usage
    prompt, completion = getattr(usage, "prompt_tokens", None), getattr(usage, "completion_tokens", None)
    total = getattr(usage, "total_tokens", None) or 0
    if not (is_count(prompt) and is_count(completion) and is_count(total)):
        reply.usage = None
        return reply
    reasoning = getattr(usage.completion_tokens_details, "reasoning_tokens", None)
    if is_count(reasoning) and reasoning > usage.completion_tokens:
        usage.completion_tokens += reasoning
    usage.completion_tokens = max(usage.completion_tokens, total - usage.prompt_tokens)
    usage.total_tokens = usage.prompt_tokens + usage.completion_tokens
    return reply


class _Stream(OpenAIStreamedResponse):
    async def validate_chunks(self) -> AsyncIterator[ChatCompletionChunk]:
        async for chunk in super().validate_chunks():
            yield _mended(chunk)


class ChatModel(OpenAIChatModel):
    def validate_completion(self, response: ChatCompletion) -> Any:
        return super().validate_completion(_mended(response))

    @property
    def streamed_response_cls(self) -> type[OpenAIStreamedResponse]:
        return _Stream
