"""The wire formats: OpenAI's Chat Completions, Ollama's chat, Anthropic's Messages and Google's generateContent."""

import json


class Dialect:
    stream_type = "text/event-stream"

    @staticmethod
    def error(error):
        return {"error": error}

    @staticmethod
    def event(data):
        if data == "[DONE]":
            return b"data: [DONE]\n\n"
        name = f"event: {data['type']}\n" if "type" in data else ""
        return f"{name}data: {json.dumps(data)}\n\n".encode()


def reported(answer, tokens, counts):
    """The usage object: the true counts, unless the script has them missing or wrong."""
    return answer.usage(tokens) if callable(answer.usage) else counts if answer.usage else None


def text_of(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def blocks_of(content):
    parts = [{"text": content}] if isinstance(content, str) else content
    return [(part.get("text", ""), "cache_control" in part or "prompt_cache_breakpoint" in part) for part in parts]


def pieces(text):
    size = max(3, len(text) // 5)
    return [text[n : n + size] for n in range(0, len(text), size)]


class Chat(Dialect):
    @staticmethod
    def messages(body):
        return [(message["role"], text_of(message["content"])) for message in body["messages"]]

    @staticmethod
    def blocks(body):
        """Each piece of text, and whether it is marked as the end of a prefix to cache."""
        return [block for message in body["messages"] for block in blocks_of(message["content"])]

    @staticmethod
    def schema(body):
        return body.get("response_format", {}).get("json_schema", {}).get("schema")

    @staticmethod
    def _frame(request, kind, choices, answer=None, usage=None):
        frame = {"id": "1", "object": kind, "created": 1, "model": request.model, "provider": "x", "choices": choices}
        if usage and answer.usage:
            counts = {
                "prompt_tokens": usage.input,
                "completion_tokens": usage.output,
                "total_tokens": usage.input + usage.output,
                "prompt_tokens_details": {"cached_tokens": usage.read, "cache_write_tokens": usage.written},
            }
            frame["usage"] = reported(answer, usage, counts | ({} if answer.cost is None else {"cost": answer.cost}))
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
        deltas = [{"role": "assistant", **cls._extras(answer)}, *({"content": piece} for piece in pieces(text))]
        choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
        choices.append({"index": 0, "delta": {}, "finish_reason": answer.finish})
        frames = [cls._frame(request, "chat.completion.chunk", [choice]) for choice in choices]
        return [*frames, cls._frame(request, "chat.completion.chunk", [], answer, usage), "[DONE]"]


class Ollama(Chat):
    stream_type = "application/x-ndjson"

    @staticmethod
    def schema(body):
        return body.get("format")

    @staticmethod
    def error(error):
        return {"error": error["message"]}

    @staticmethod
    def event(data):
        return f"{json.dumps(data)}\n".encode()

    @staticmethod
    def stream(request, answer, text, usage):
        said = [{"thinking": answer.reasoning}, *({"content": piece} for piece in pieces(text))]
        counts = reported(answer, usage, {"prompt_eval_count": usage.input, "eval_count": usage.output}) or {}
        return [*({"message": message} for message in said), {"done": True, "done_reason": answer.finish, **counts}]


class Anthropic(Dialect):
    @staticmethod
    def messages(body):
        return [("system", text_of(body.get("system", ""))), *Chat.messages(body)]

    @staticmethod
    def blocks(body):
        return [*blocks_of(body.get("system", "")), *Chat.blocks(body)]

    @staticmethod
    def schema(body):
        return body.get("output_config", {}).get("format", {}).get("schema")

    @staticmethod
    def error(error):
        return {"type": "error", "error": {"type": "api_error"} | error}

    @staticmethod
    def whole(request, answer, text, usage):
        counts = {
            "input_tokens": usage.input - usage.read - usage.written,
            "output_tokens": usage.output,
            "cache_read_input_tokens": usage.read,
            "cache_creation_input_tokens": usage.written,
        }
        return {
            "id": "1",
            "type": "message",
            "role": "assistant",
            "model": request.model,
            "content": [{"type": "text", "text": text}],
            "stop_reason": {"stop": "end_turn", "length": "max_tokens"}.get(
                not answer.refusal and answer.finish, "refusal"
            ),
            "stop_details": {"type": "refusal", "category": answer.refusal} if answer.refusal else None,
            "usage": reported(answer, usage, counts),
        }

    @classmethod
    def stream(cls, request, answer, text, usage):
        whole = cls.whole(request, answer, text, usage)
        ending = {name: whole[name] for name in ("stop_reason", "stop_details")}
        deltas = [{"type": "text_delta", "text": piece} for piece in pieces(text)]
        return [
            {"type": "message_start", "message": whole | {"content": [], "stop_reason": None, "stop_details": None}},
            {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
            *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": ending, "usage": whole["usage"]},
            {"type": "message_stop"},
        ]


class Google(Dialect):
    @staticmethod
    def messages(body):
        turns = [(content["role"], text_of(content["parts"])) for content in body["contents"]]
        return [("system", text_of(body["systemInstruction"]["parts"])), *turns]

    @classmethod
    def blocks(cls, body):
        return [(text, False) for _, text in cls.messages(body)]

    @staticmethod
    def schema(body):
        return body.get("generationConfig", {}).get("responseJsonSchema")

    @staticmethod
    def whole(request, answer, text, usage, last=True):
        candidate = {"content": {"role": "model", "parts": [{"text": text}]}}
        finish = {"stop": "STOP", "length": "MAX_TOKENS"}.get(not answer.refusal and answer.finish, "RECITATION")
        candidate |= {"finishReason": finish} if last else {}
        counts = {"promptTokenCount": usage.input, "candidatesTokenCount": usage.output}
        counts["cachedContentTokenCount"] = usage.read
        blocked = answer.refusal and answer.refusal.isupper()
        reply = {"promptFeedback": {"blockReason": answer.refusal}} if blocked else {"candidates": [candidate]}
        return reply | {"usageMetadata": reported(answer, usage, counts), "modelVersion": request.model}

    @classmethod
    def stream(cls, request, answer, text, usage):
        parts = pieces(text) or [""]
        return [cls.whole(request, answer, piece, usage, n == len(parts)) for n, piece in enumerate(parts, 1)]
