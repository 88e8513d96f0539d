"""Sequential calls of `decide` against the stand-in server, and the time that `rebut --help` takes.

Usage: python benchmarks/hosted_decide.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import rebut

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from standin import StandIn  # noqa: E402

with tempfile.TemporaryDirectory() as home, StandIn(latency=0.5) as server:
    os.environ["REBUT_HOME"] = home
    docs = ROOT / "examples" / "four-day-week"
    result = rebut.decide("We should move to a four-day week", docs=docs, model="compat:a-1", base_url=server.url)
    print(f"{result.status}: {result.usage.calls} calls, {server.sequential_calls()} of them sequential")

command = [sys.executable, "-m", "rebut", "--help"]
times = timeit.repeat(lambda: subprocess.run(command, capture_output=True, check=True), number=1, repeat=20)
print(f"rebut --help: median of 20, {statistics.median(times):.2f} s")
