"""The server. `StandIn.script` decides each answer; where it returns None, a plain competent player answers."""

import json
import re
import sys
import threading
import time
from contextlib import nullcontext
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from standin import clouds, dialects, rules
from standin.answers import Answer
from standin.billing import Account, Tokens
from standin.players import play


@dataclass
class Seen:
    """One request, with its messages as (role, text) whichever API it came through."""

    path: str
    headers: dict
    body: dict
    messages: list
    arrived: float
    left: float = 0
    tokens: Tokens | None = None  # None if no work was done.

    @property
    def model(self):
        return self.body.get("model") or unquote(re.search(r"models?/(.+)[:/]", self.path)[1])

    @property
    def room(self):
        """The cap on the reply's tokens."""
        settings = self.body | self.body.get("generationConfig", {}) | self.body.get("inferenceConfig", {})
        settings |= {"max": self.body.get("options", {}).get("num_predict")}
        return next(value for name, value in settings.items() if name.startswith("max") and value)

    @property
    def prompt(self):
        return self.messages[-1][1]

    @property
    def task(self):
        """The last message that was more than the results of tool calls."""
        asked = (text for role, text in reversed(self.messages) if role == "user")
        return next((text for text in asked if "the task that you were last set" not in text), self.prompt)

    @property
    def text(self):
        return "\n".join(text for _, text in self.messages)

    @property
    def schema(self):
        found = re.search(r"fits this schema:\n(.*)", self.prompt)
        return json.loads(found[1]) if found else None

    def wants(self, key):
        return key in (self.schema or {}).get("properties", {})


class StandIn(ThreadingHTTPServer):
    request_queue_size = 512
    block_on_close = False

    def __init__(self, script=None, latency=0.0, prices=None, slots=None, port=0, parameters=70 * 10**9):
        super().__init__(("127.0.0.1", port), _Handler)
        self.script = script or (lambda request: None)
        self.latency = latency
        self.requests = []
        self.slots = threading.Semaphore(slots) if slots else nullcontext()  # Other requests queue, as on Ollama.
        self.account = Account(prices)
        # What it says of its models. A small one, or one of unknown size, takes the seat test.
        self.parameters, self.context, self.capabilities = parameters, None, ["completion", "thinking"]
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # Clients get killed on purpose.
            super().handle_error(request, client_address)

    def settings(self, model):
        """What a run needs in order to reach this server as the provider of `model`."""
        provider = model.partition(":")[0]
        url = self.origin if provider in ("anthropic", "google", "azure", "bedrock", "vertex") else self.url
        return {"model": model, "base_url": url, "keys": {provider: "the-right-key"}}

    @property
    def billed(self):
        """USD, by the server's own account."""
        return sum(self.account.price(request.model, request.tokens) for request in self.requests if request.tokens)

    def asked(self, key):
        return [request for request in self.requests if request.wants(key)]

    def sequential_calls(self):
        return sequential_calls(self.requests)


def sequential_calls(requests):
    """The longest chain of requests in which each began after the one before had ended."""
    depths = []
    for request in sorted(requests, key=lambda each: each.arrived):
        before = [depth for earlier, depth in depths if earlier.left <= request.arrived]
        depths.append((request, 1 + max(before, default=0)))
    return max(depth for _, depth in depths)


def _dialect(path):
    marks = {"/messages": dialects.Anthropic, "awPredict": dialects.Anthropic, "enerateContent": dialects.Google}
    marks |= {"/responses": clouds.Responses, "/converse": clouds.Bedrock, "/api/chat": dialects.Ollama}
    return next((dialect for mark, dialect in marks.items() if mark in path), dialects.Chat)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        meta = {"n_params": self.server.parameters, "n_ctx": self.server.context}
        installed = [{"name": "small:latest", "size": 1}, {"name": "large:latest", "size": 2}]
        lists = {"models": {"data": [{"id": "m-1", "meta": meta}]}, "tags": {"models": installed}}
        self._send(dialects.Dialect, Answer(), lists.get(self.path.rpartition("/")[2], {"models": []}))

    def _show(self):
        info = {"general.architecture": "llama", "general.parameter_count": self.server.parameters}
        info["llama.context_length"] = self.server.context or 131_072
        self._send(dialects.Dialect, Answer(), {"model_info": info, "capabilities": self.server.capabilities})

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        if len(data := self.rfile.read(size)) < size:
            return
        if self.path == "/api/show":
            self._show()
            return
        body, dialect = json.loads(data), _dialect(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Seen(self.path, headers, body, dialect.messages(body), time.monotonic())
        self.server.requests.append(request)
        schema, account = dialect.schema(body), self.server.account
        read, written, entries = account.read(request, dialect.blocks(body), schema)
        answer = rules.enforce(request, schema) or self.server.script(request)
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        with self.server.slots:
            time.sleep(self.server.latency)
        request.left = time.monotonic()
        streamed, sent = body.get("stream") or "stream" in self.path, len(request.text) // 4
        if answer.worked:
            request.tokens = Tokens(sent, request.room, read, written)
        if answer.hang:
            self._hang(answer.hang, streamed)
        elif answer.error:
            error = {"message": answer.error} if isinstance(answer.error, str) else answer.error
            error = dialect.error({"code": 502 if answer.status == 200 else answer.status} | error)
            self._send(dialect, answer, [error] if streamed and answer.status == 200 else error)
        else:
            content = rules.constrain(play(request) if answer.content is None else answer.content, schema)
            text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
            request.tokens = usage = Tokens(sent, len(text + answer.reasoning) // 4 + 1, read, written)
            account.keep(entries)
            self._send(dialect, answer, (dialect.stream if streamed else dialect.whole)(request, answer, text, usage))

    def _send(self, dialect, answer, payload):
        if isinstance(payload, list):
            kept = payload[: min(2, len(payload) - 1)] if answer.cut else payload
            kind, data = dialect.stream_type, b"".join(map(dialect.event, kept))
        else:
            kind, data = "application/json", json.dumps(payload)[: -40 if answer.cut else None].encode()
        self.send_response(answer.status)
        for name, value in {"Content-Type": kind, "Content-Length": len(data), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if answer.trickle:
            for line in (lines := data.splitlines(keepends=True)):
                time.sleep(answer.trickle / len(lines))
                self.wfile.write(line)
            return
        first = len(data) * 2 // 3 if answer.hold else 0
        if answer.hold:
            self.wfile.write(data[:first])
            answer.hold.wait(60)
        self.wfile.write(data[first:])

    def _hang(self, seconds, streamed):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        self.send_header("Connection", "close")
        self.end_headers()
        for _ in range(int(seconds / 0.05)):
            self.wfile.write(b": working\n\n" if streamed and "/api/" not in self.path else b" ")
            time.sleep(0.05)
