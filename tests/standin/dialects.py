"""The wire formats: OpenAI's Chat Completions, Anthropic's Messages and Google's generateContent."""

import json


def for_path(path):
    return Anthropic if "/messages" in path else Google if "enerateContent" in path else Chat


def event(data):
    if data == "[DONE]":
        return "data: [DONE]\n\n"
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


def _text(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def _blocks(content):
    parts = [{"text": content}] if isinstance(content, str) else content
    return [(part.get("text", ""), "cache_control" in part or "prompt_cache_breakpoint" in part) for part in parts]


def _pieces(text):
    size = max(3, len(text) // 5)
    return [text[n : n + size] for n in range(0, len(text), size)]


class Chat:
    @staticmethod
    def messages(body):
        return [(each["role"], _text(each["content"])) for each in body["messages"]]

    @staticmethod
    def blocks(body):
        """Each piece of text, and whether it is marked as the end of a prefix to cache."""
        return [block for each in body["messages"] for block in _blocks(each["content"])]

    @staticmethod
    def schema(body):
        return body.get("response_format", {}).get("json_schema", {}).get("schema")

    @staticmethod
    def _frame(request, kind, choices, answer=None, usage=None):
        frame = {"id": "1", "object": kind, "created": 1, "model": request.model, "provider": "x", "choices": choices}
        if usage and answer.usage:
            frame["usage"] = {
                "prompt_tokens": usage.input,
                "completion_tokens": usage.output,
                "total_tokens": usage.input + usage.output,
                "prompt_tokens_details": {"cached_tokens": usage.read, "cache_write_tokens": usage.written},
            }
            frame["usage"] |= {} if answer.cost is None else {"cost": answer.cost}
        return frame

    @staticmethod
    def _extras(answer):
        return {key: value for key, value in [("reasoning", answer.reasoning), ("refusal", answer.refusal)] if value}

    @classmethod
    def whole(cls, request, answer, text, usage):
        message = {"role": "assistant", "content": text, **cls._extras(answer)}
        choice = {"index": 0, "message": message, "finish_reason": answer.finish}
        return cls._frame(request, "chat.completion", [choice], answer, usage)

    @classmethod
    def stream(cls, request, answer, text, usage):
        deltas = [{"role": "assistant", **cls._extras(answer)}, *({"content": piece} for piece in _pieces(text))]
        choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
        choices.append({"index": 0, "delta": {}, "finish_reason": answer.finish})
        frames = [cls._frame(request, "chat.completion.chunk", [choice]) for choice in choices]
        return [*frames, cls._frame(request, "chat.completion.chunk", [], answer, usage), "[DONE]"]


class Anthropic:
    @staticmethod
    def messages(body):
        return [("system", _text(body.get("system", ""))), *Chat.messages(body)]

    @staticmethod
    def blocks(body):
        return [*_blocks(body.get("system", "")), *Chat.blocks(body)]

    @staticmethod
    def schema(body):
        return body.get("output_config", {}).get("format", {}).get("schema")

    @staticmethod
    def whole(request, answer, text, usage):
        return {
            "id": "1",
            "type": "message",
            "role": "assistant",
            "model": request.model,
            "content": [{"type": "text", "text": text}],
            "stop_reason": "max_tokens" if answer.finish == "length" else "end_turn",
            "usage": {
                "input_tokens": usage.input - usage.read - usage.written,
                "output_tokens": usage.output,
                "cache_read_input_tokens": usage.read,
                "cache_creation_input_tokens": usage.written,
            },
        }

    @classmethod
    def stream(cls, request, answer, text, usage):
        whole = cls.whole(request, answer, text, usage)
        deltas = [{"type": "text_delta", "text": piece} for piece in _pieces(text)]
        return [
            {"type": "message_start", "message": whole | {"content": [], "stop_reason": None}},
            {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
            *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": whole["usage"]},
            {"type": "message_stop"},
        ]


class Google:
    @staticmethod
    def messages(body):
        turns = [(each["role"], _text(each["parts"])) for each in body["contents"]]
        return [("system", _text(body["systemInstruction"]["parts"])), *turns]

    @classmethod
    def blocks(cls, body):
        return [(text, False) for _, text in cls.messages(body)]

    @staticmethod
    def schema(body):
        return body.get("generationConfig", {}).get("responseJsonSchema")

    @staticmethod
    def whole(request, answer, text, usage, last=True):
        candidate = {"content": {"role": "model", "parts": [{"text": text}]}}
        candidate |= {"finishReason": "MAX_TOKENS" if answer.finish == "length" else "STOP"} if last else {}
        counts = {"promptTokenCount": usage.input, "candidatesTokenCount": usage.output}
        counts["cachedContentTokenCount"] = usage.read
        return {"candidates": [candidate], "usageMetadata": counts, "modelVersion": request.model}

    @classmethod
    def stream(cls, request, answer, text, usage):
        pieces = _pieces(text)
        return [cls.whole(request, answer, piece, usage, n == len(pieces)) for n, piece in enumerate(pieces, 1)]
