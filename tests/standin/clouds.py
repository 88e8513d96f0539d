"""Two more wire formats: OpenAI's Responses and Amazon Bedrock's Converse."""

import json
import struct
import zlib

from standin.dialects import Chat, Dialect, blocks_of, pieces, reported, text_of


class Responses(Dialect):
    @staticmethod
    def messages(body):
        return Chat.messages({"messages": body["input"]})

    @staticmethod
    def blocks(body):
        return Chat.blocks({"messages": body["input"]})

    @staticmethod
    def schema(body):
        return body.get("text", {}).get("format", {}).get("schema")

    @staticmethod
    def whole(request, answer, text, usage):
        part = (
            {"type": "refusal", "refusal": answer.refusal} if answer.refusal else {"type": "output_text", "text": text}
        )
        message = {"id": "m", "type": "message", "role": "assistant", "content": [part | {"annotations": []}]}
        counts = {
            "input_tokens": usage.input,
            "output_tokens": usage.output,
            "input_tokens_details": {"cached_tokens": usage.read, "cache_write_tokens": usage.written},
        }
        reason = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(answer.finish)
        return {
            "id": "1",
            "object": "response",
            "created_at": 1,
            "model": request.model,
            "status": "incomplete" if reason else "completed",
            "incomplete_details": reason and {"reason": reason},
            "output": [message],
            "usage": reported(answer, usage, counts),
        }

    @classmethod
    def stream(cls, request, answer, text, usage):
        whole, place = cls.whole(request, answer, text, usage), {"item_id": "m", "output_index": 0, "content_index": 0}
        refusal = [{"type": "response.refusal.done", "refusal": answer.refusal, **place}] * bool(answer.refusal)
        return [
            {"type": "response.created", "response": whole | {"status": "in_progress", "output": [], "usage": None}},
            *({"type": "response.output_text.delta", "delta": piece, **place} for piece in pieces(text)),
            *refusal,
            {"type": f"response.{whole['status']}", "response": whole},
        ]


class Bedrock(Dialect):
    stream_type = "application/vnd.amazon.eventstream"

    @staticmethod
    def messages(body):
        return [("system", text_of(body.get("system", []))), *Chat.messages(body)]

    @staticmethod
    def blocks(body):
        parts = [*body.get("system", []), *(part for message in body["messages"] for part in message["content"])]
        return blocks_of([part | ({"cache_control": True} if "cachePoint" in part else {}) for part in parts])

    @staticmethod
    def schema(body):
        held = body.get("outputConfig", {}).get("textFormat", {}).get("structure", {}).get("jsonSchema")
        return held and json.loads(held["schema"])

    @staticmethod
    def error(error):
        return error

    @staticmethod
    def whole(request, answer, text, usage):
        counts = {
            "inputTokens": usage.input - usage.read - usage.written,
            "outputTokens": usage.output,
            "totalTokens": usage.input + usage.output,
            "cacheReadInputTokens": usage.read,
            "cacheWriteInputTokens": usage.written,
        }
        stop = {"stop": "end_turn", "length": "max_tokens"}.get(
            not answer.refusal and answer.finish, "content_filtered"
        )
        message = {"role": "assistant", "content": [{"text": text}]}
        return {"output": {"message": message}, "stopReason": stop, "usage": reported(answer, usage, counts)}

    @classmethod
    def stream(cls, request, answer, text, usage):
        whole = cls.whole(request, answer, text, usage)
        return [
            {"messageStart": {"role": "assistant"}},
            *({"contentBlockDelta": {"contentBlockIndex": 0, "delta": {"text": piece}}} for piece in pieces(text)),
            {"contentBlockStop": {"contentBlockIndex": 0}},
            {"messageStop": {"stopReason": whole["stopReason"]}},
            {"metadata": {"usage": whole["usage"]}},
        ]

    @staticmethod
    def event(data):
        """A frame of AWS's event stream: two lengths, headers and payload, with a checksum after the first and last."""
        if "message" in data:
            named, payload = {":message-type": "exception", ":exception-type": "modelStreamErrorException"}, data
        else:
            [(kind, payload)] = data.items()
            named = {":message-type": "event", ":event-type": kind}
        headers = b"".join(
            bytes([len(name)]) + name.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
            for name, value in named.items()
        )
        body = json.dumps(payload).encode()
        frame = struct.pack(">II", len(headers) + len(body) + 16, len(headers))
        frame += struct.pack(">I", zlib.crc32(frame)) + headers + body
        return frame + struct.pack(">I", zlib.crc32(frame))
