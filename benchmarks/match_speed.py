"""Sequential calls and prefix reuse of one match, and the time of 45 debates, against the stand-in server.

Usage: python benchmarks/match_speed.py
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import rebut

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from standin import StandIn

LATENCY, IN_FLIGHT = 0.5, 10
MODELS = [f"compat:model-{letter}" for letter in "abcdefghij"]
WORDS = ["cost", "people", "evidence", "risk", "because", "future", "policy", "benefit", "the", "and"]


def full_length(request) -> str | None:
    """Every debater uses all the words allowed, and every juror asks 60, none of it repeating an earlier text."""
    if request.schema:
        return None
    limit = re.search(r"Use at most (\d+) words", request.prompt)
    return " ".join(random.choices(WORDS, k=int(limit[1]) if limit else 60)) + "."


def repeated_share(requests: list) -> float:
    """By characters, which stand for tokens here since all the text is alike."""
    repeated = 0
    for request in requests:
        earlier = [each.text for each in requests if each.model == request.model and each.left <= request.arrived]
        repeated += max((len(os.path.commonprefix([text, request.text])) for text in earlier), default=0)  # noqa: RUF071
    return repeated / sum(len(request.text) for request in requests)


with tempfile.TemporaryDirectory() as home, StandIn(full_length, LATENCY) as server:
    os.environ["REBUT_HOME"] = home
    rebut.match("We should build trams", for_=MODELS[0], against=MODELS[1], jurors=MODELS, base_url=server.url)
    print(f"One match: {len(server.requests)} calls, {server.sequential_calls()} of them sequential")
    print(f"{repeated_share(server.requests):.1%} of prompt text repeats a prefix already sent to the same model")

    server.requests.clear()
    file = Path(home, "cup.toml")
    file.write_text(f'models = {json.dumps(MODELS)}\nmotions = ["We should build trams"]\nswap_sides = false')
    options = ["--base-url", server.url, "--concurrency", str(IN_FLIGHT), "--context", "", "--json"]
    began = time.monotonic()
    done = subprocess.run(
        [sys.executable, "-m", "rebut", "tournament", file, *options], capture_output=True, check=True
    )
    seconds, floor = time.monotonic() - began, len(server.requests) * LATENCY / IN_FLIGHT
    print(f"{len(json.loads(done.stdout)['debates'])} debates, {len(server.requests)} calls, in all {seconds:.1f} s")
    print(f"The floor is {floor:.1f} s, so that is {seconds / floor:.3f} times the floor")
