"""Exa, Wikipedia and SearXNG on loopback, each answering as its documentation describes."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class SearchStandIn(ThreadingHTTPServer):
    """Every query finds all of `pages`. `faults` are (status, headers, body), sent first, one for each request.

    With `matching`, Wikipedia finds only the pages that its real search would.
    """

    def __init__(self, pages, matching=False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.faults, self.requests = pages, [], []
        self.matching = matching
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def _matches(asked, text):
    """CirrusSearch wants every word. Its relaxed profile forgives one of four or five, and half of more."""
    words = asked["gsrsearch"].split()
    found = sum(word.lower() in re.findall(r"\w+", text.lower()) for word in words if word != "OR")
    relaxed = len(words) if len(words) <= 3 else len(words) - 1 if len(words) <= 5 else len(words) // 2
    return found >= (1 if "OR" in words else relaxed if "relaxed" in asked.get("gsrqdprofile", "") else len(words))


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = asked["contents"]["text"]
        if isinstance(text, dict) and text.get("maxCharacters", 0) > 10_000:
            self.server.faults.insert(0, (400, {}, {"error": "maxCharacters must be at most 10000"}))
        results = [{"url": url, "title": None, "text": text} for url, text in self.server.pages.items()]
        self._answer(asked, {"results": results[: asked["numResults"]], "costDollars": {"total": 0.007}})

    def do_GET(self):
        asked, pages = dict(parse_qsl(urlsplit(self.path).query)), list(self.server.pages.items())
        if self.path.startswith("/search"):
            start = 2 * (int(asked["pageno"]) - 1)
            results = [{"url": url, "title": "", "content": text} for url, text in pages[start : start + 2]]
            self._answer(asked, {"results": results, "unresponsive_engines": []})
            return
        pages = [(url, text) for url, text in pages if not self.server.matching or _matches(asked, text)]
        turn, pages = int(asked.get("excontinue", 0)), pages[: int(asked["gsrlimit"])]
        listed = [
            {"title": f"Page {list(self.server.pages).index(url)}", "index": n + 1, "fullurl": url}
            | ({"extract": text} if n == turn else {})
            for n, (url, text) in enumerate(pages)
        ]
        onward = {"excontinue": turn + 1, "continue": "||info"} if turn + 1 < len(pages) else {"gsroffset": 4}
        self._answer(
            asked, {"continue": onward, "query": {"pages": listed[::-1]}} if pages else {"batchcomplete": True}
        )

    def _answer(self, asked, body):
        self.server.requests.append((asked, self.headers))
        status, headers, body = self.server.faults.pop(0) if self.server.faults else (200, {}, body)
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)
