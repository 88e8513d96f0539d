"""What the speed benchmarks share. The stand-in server has a process of its own, so that its CPU is not Rebut's."""

import json
import multiprocessing
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from helpers import start_cli, until  # noqa: E402
from servers import App, Postgres, Temporal  # noqa: E402
from standin import StandIn  # noqa: E402
from standin.server import sequential_calls  # noqa: E402

__all__ = ["App", "Postgres", "Temporal", "sequential_calls", "start_cli", "until"]
DOCS = ROOT / "examples" / "four-day-week"
MOTION = "We should move to a four-day week"


def _serve(pipe, latency: float, keep_bodies: bool) -> None:
    def forget(request) -> None:
        server.requests.remove(request)
        kept.append(request)
        for old in [] if keep_bodies else kept[-1_000:-999]:
            old.body, old.messages, old.headers = {}, [], {}

    kept: list = []
    with StandIn(forget, latency) as server:
        pipe.send(server.url)
        while question := pipe.recv():
            pipe.send(len(kept) if question == "count" else [replace(request, headers={}) for request in kept])
            if question == "take":
                kept.clear()


class Provider:
    def __init__(self, pipe) -> None:
        self._pipe, self.url = pipe, pipe.recv()

    def count(self) -> int:
        self._pipe.send("count")
        return self._pipe.recv()

    def take(self) -> list:
        """Return the requests that came since the last call."""
        self._pipe.send("take")
        return self._pipe.recv()


@contextmanager
def provider(latency: float, *, keep_bodies: bool = False) -> Iterator[Provider]:
    """Start a stand-in server, with an empty data folder."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=_serve, args=(theirs, latency, keep_bodies))
    process.start()
    with tempfile.TemporaryDirectory() as home:
        os.environ["REBUT_HOME"] = home
        try:
            yield Provider(ours)
        finally:
            process.kill()


def cup(url: str, models: int, more: str = "") -> Path:
    file, names = Path(os.environ["REBUT_HOME"], "cup.toml"), [f"compat:model-{n}" for n in range(1, models + 1)]
    motions = ROOT / "examples" / "tournament" / "motions.txt"
    file.write_text(f'models = {json.dumps(names)}\nmotions = "{motions}"\nbase_url = "{url}"\nseed = 1\n{more}')
    return file


def span(requests: list) -> float:
    """Return the seconds from the first request to the last reply."""
    return max(request.left for request in requests) - min(request.arrived for request in requests)


def most_in_flight(requests: list) -> int:
    changes = sorted(change for request in requests for change in ((request.arrived, 1), (request.left, -1)))
    return max(accumulate(step for _, step in changes))


def start_worker(*options: object):
    log = Path(tempfile.mkstemp(dir=os.environ["REBUT_HOME"])[1])
    with log.open("w") as file:
        worker = start_cli("worker", *options, stdout=file, stderr=file, env={"REBUT_HEARTBEAT": "10"})
    until(lambda: "Ready" in log.read_text())
    return worker
