"""What each of 40 reopenings of one case stores, and how long it takes, against the stand-in server.

Each brings a new fact or a new file, from which an advocate makes a claim. The server answers at once, so the time is
Rebut's own. Times are medians over several cases, after one that warms the process up. Garbage is collected between
reopenings, since a full collection takes longer than a reopening and could fall in any of them.

Usage: python benchmarks/reopening.py [CASES]
"""

import gc
import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import rig
from reopenings import reopen_with_news, stored_bytes

import rebut

REOPENINGS = 40


class Cost(NamedTuple):
    stored: int
    seconds: float
    cpu_seconds: float
    claims: int


def play(reopenings: int) -> Iterator[Cost]:
    with rig.provider(latency=0) as server:
        folder = shutil.copytree(rig.DOCS, Path(os.environ["REBUT_HOME"], "docs"))
        case = rebut.decide(rig.MOTION, docs=folder, model="compat:m-1", base_url=server.url).case
        for number in range(1, reopenings + 1):
            gc.collect()
            size, start, cpu_start = stored_bytes(), time.perf_counter(), time.process_time()
            result = reopen_with_news(case, folder, number)
            seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
            yield Cost(stored_bytes() - size, seconds, cpu_seconds, len(result.claims))
        print(f"The store's file ends at {Path(os.environ['REBUT_HOME'], 'rebut.db').stat().st_size / 1e6:.1f} MB.")


def main(cases: int) -> None:
    list(play(2))
    gc.freeze()
    played = [list(play(REOPENINGS)) for _ in range(cases)]
    costs = [Cost(*map(median, zip(*repeats, strict=True))) for repeats in zip(*played, strict=True)]
    print("Reopening  Claims  Stored (kB)  Time (s)  CPU (s)")
    for number in (1, 2, 10, 20, 30, 39, 40):
        cost = costs[number - 1]
        print(
            f"{number:9}  {cost.claims:6.0f}  {cost.stored / 1e3:11.1f}  {cost.seconds:8.3f}  {cost.cpu_seconds:7.3f}"
        )
    stored, seconds, cpu_seconds, _ = (last / first for first, last in zip(costs[0], costs[-1], strict=True))
    print(
        f"The 40th against the 1st: {stored:.2f} times the storage, {seconds:.2f} the time, {cpu_seconds:.2f} the CPU."
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
