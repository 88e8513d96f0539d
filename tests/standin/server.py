"""The server. `StandIn.script` decides each answer; where it returns None, a plain competent player answers."""

import json
import re
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standin import dialects
from standin.billing import Account, Tokens
from standin.players import play


@dataclass
class Answer:
    content: str | dict | None = None  # None: whatever the player would have said.
    finish: str = "stop"
    reasoning: str = ""
    refusal: str = ""
    status: int = 200
    error: str = ""  # With status 200, an error inside a successful response.
    headers: dict = field(default_factory=dict)
    cut: bool = False  # The connection ends before the reply does.
    hang: float = 0  # Seconds of keep-alives, and then nothing.
    hold: threading.Event | None = None  # The end of the reply waits for it.
    usage: bool = True
    cost: float | None = None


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
        return self.body.get("model") or re.search(r"models/(.+):", self.path)[1]

    @property
    def prompt(self):
        return self.messages[-1][1]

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

    def __init__(self, script=None, latency=0.0, prices=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script or (lambda request: None)
        self.latency = latency
        self.requests = []
        self.account = Account(prices)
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
        url = self.origin if provider in ("anthropic", "google") else self.url
        return {"model": model, "base_url": url, "keys": {provider: "the-right-key"}}

    @property
    def billed(self):
        """USD, by the server's own account."""
        return sum(self.account.price(each.model, each.tokens) for each in self.requests if each.tokens)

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


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        if len(data := self.rfile.read(size)) < size:
            return
        body, dialect = json.loads(data), dialects.for_path(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Seen(self.path, headers, body, dialect.messages(body), time.monotonic())
        self.server.requests.append(request)
        read, written, entries = self.server.account.read(request, dialect.blocks(body), dialect.schema(body))
        answer = self.server.script(request)
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        time.sleep(self.server.latency)
        request.left = time.monotonic()
        streamed = body.get("stream") or "stream" in self.path
        if answer.hang:
            self._hang(answer.hang, streamed)
        elif answer.error:
            error = {"error": {"message": answer.error, "code": 502 if answer.status == 200 else answer.status}}
            self._send(answer, [error] if streamed and answer.status == 200 else error)
        else:
            content = play(request) if answer.content is None else answer.content
            text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
            usage = Tokens(len(request.text) // 4, len(text + answer.reasoning) // 4 + 1, read, written)
            request.tokens = usage
            self.server.account.keep(entries)
            self._send(answer, (dialect.stream if streamed else dialect.whole)(request, answer, text, usage))

    def _send(self, answer, payload):
        if isinstance(payload, list):
            kind, data = "text/event-stream", "".join(map(dialects.event, payload[:2] if answer.cut else payload))
        else:
            kind, data = "application/json", json.dumps(payload)[: -40 if answer.cut else None]
        self.send_response(answer.status)
        for name, value in {"Content-Type": kind, "Content-Length": len(data), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        first = len(data) * 2 // 3 if answer.hold else 0
        if answer.hold:
            self.wfile.write(data[:first].encode())
            answer.hold.wait(60)
        self.wfile.write(data[first:].encode())

    def _hang(self, seconds, streamed):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        self.send_header("Connection", "close")
        self.end_headers()
        for _ in range(int(seconds / 0.05)):
            self.wfile.write(b": working\n\n" if streamed else b" ")
            time.sleep(0.05)
