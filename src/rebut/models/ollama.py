"""Ollama's own API. Unlike its OpenAI endpoint, it can set the context and refuse a prompt that does not fit."""

import json
from contextlib import suppress
from functools import partial
from typing import Any

import httpx2
from pydantic_ai import exceptions, messages
from pydantic_ai.usage import RequestUsage

from rebut.errors import InputError
from rebut.models import schemas
from rebut.models.base import Exchange, ModelError, OnText, Request
from rebut.models.catalog import ModelCard
from rebut.models.served import ollama_root
from rebut.text import estimate_tokens

_FIRST_CONTEXT = 8_192  # Tokens. A debate on a small folder fits, so the model is loaded only once.
_CHARACTERS_A_TOKEN = 3  # On the low side, so that the context is seldom too small.
_LEVELS = {"minimal": "low", "xhigh": "high"}  # Ollama has low, medium and high.


class OllamaApi:
    retirement = ""

    def __init__(self, card: ModelCard, key: str | None, http: httpx2.AsyncClient) -> None:
        if card.effort not in (None, "none") and card.served.thinks is False:
            raise InputError(f"Cannot use {card.name}: it has no setting for reasoning effort.")
        self._card, self._http = card, http
        self._root = ollama_root(card.endpoint)
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._ceiling = card.context_window
        self._context = 0  # What was last asked for. Each change makes Ollama load the model again.

    def prepare(self, request: Request) -> Exchange:
        card = self._card
        conversation = [{"role": message.role, "content": message.content} for message in request.messages]
        conversation[-1]["content"] += request.opening_instruction
        options: dict[str, Any] = {"num_predict": request.max_tokens, "temperature": request.temperature}
        if request.seed is not None:
            options["seed"] = request.seed
        body: dict[str, Any] = {"model": card.model_id, "messages": conversation, "options": options}
        body |= {"stream": True, "truncate": False, "shift": False}
        parts = set()
        if request.schema and "schema" not in request.without:
            body["format"] = schemas.without(schemas.kept_open(request.schema), "$comment")
            parts.add("schema")
        if card.effort == "none":
            body["think"] = False
        elif card.effort and "level" in request.without:
            body["think"] = True
        elif card.effort:
            body["think"] = _LEVELS.get(card.effort, card.effort)
            parts.add("level")
        needed = request.max_tokens + sum(
            estimate_tokens(message.content, _CHARACTERS_A_TOKEN) for message in request.messages
        )
        return Exchange(parts, partial(self._send, body, needed))

    async def _send(self, body: dict[str, Any], needed: int, on_text: OnText | None) -> messages.ModelResponse:
        """Ask for the context that the request needs, and for more if that turns out to be too little."""
        if not self._card.self_hosted:  # Ollama's cloud gives every model its whole context.
            return await self._chat(body, on_text)
        context = self._context or await self._loaded_context() or _FIRST_CONTEXT
        while context < needed:
            context *= 2
        while True:
            body["options"]["num_ctx"] = context = min(context, self._ceiling)
            try:
                response = await self._chat(body, on_text)
            except exceptions.ModelHTTPError as error:
                complaint = str(error.body).lower()
                if "memory" in complaint and context > _FIRST_CONTEXT:
                    self._ceiling = context // 2
                    reason = f"Ollama lacks the memory for {context:,} tokens of context"
                    raise ModelError("too_long", reason, window=self._ceiling) from None
                if "context length" not in complaint or context == self._ceiling:
                    raise
                context *= 2
            else:
                self._context = context
                return response

    async def _loaded_context(self) -> int:
        """Find the context that the model is loaded with already, if it is, to save loading it again."""
        with suppress(httpx2.HTTPError, ValueError, LookupError, TypeError):
            running = (await self._http.get(f"{self._root}/api/ps", headers=self._headers)).json()["models"]
            names = (self._card.model_id, f"{self._card.model_id}:latest")
            loaded = max(int(model["context_length"]) for model in running if model["name"] in names)
            return max(loaded, _FIRST_CONTEXT)
        return 0

    async def _chat(self, body: dict[str, Any], on_text: OnText | None) -> messages.ModelResponse:
        text = thinking = ""
        async with self._http.stream("POST", f"{self._root}/api/chat", json=body, headers=self._headers) as reply:
            if not reply.is_success:
                raise self._error(reply, (await reply.aread()).decode(errors="replace"))
            async for line in reply.aiter_lines():
                if not line.strip():
                    continue
                chunk = json.loads(line)
                if "error" in chunk:
                    raise self._error(reply, line)
                text += chunk.get("message", {}).get("content", "")
                thinking += chunk.get("message", {}).get("thinking", "")
                if on_text:
                    on_text(text)
                if chunk.get("done"):
                    return _response(chunk, text, thinking)
        raise ModelError("lost", "the stream ended before the reply did", maybe_billed=True)

    def _error(self, reply: httpx2.Response, body: str) -> exceptions.ModelHTTPError:
        return exceptions.ModelHTTPError(
            reply.status_code, self._card.model_id, body, headers=reply.headers, in_stream=reply.is_success
        )


def _response(last: dict[str, Any], text: str, thinking: str) -> messages.ModelResponse:
    reason = last.get("done_reason", "stop")
    return messages.ModelResponse(
        [messages.ThinkingPart(thinking), messages.TextPart(text)],
        usage=RequestUsage(input_tokens=last.get("prompt_eval_count", 0), output_tokens=last.get("eval_count", 0)),
        finish_reason=reason if reason in ("stop", "length") else "error",
        provider_details={"finish_reason": reason},
    )
