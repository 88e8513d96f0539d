"""100 viewers on 10 live runs: does each get every stored event once, and how long after it was stored?

Usage: python benchmarks/viewers.py
"""

import asyncio
import statistics
import time
from urllib.parse import urlsplit

import rig
from sqlalchemy import select

from rebut.record import tables
from rebut.record.store import Store

RUNS, VIEWERS = 10, 100


async def watch(app: rig.App, run: str) -> tuple[str, float, list[tuple[int, float]]]:
    """Follow a run on a bare socket, so that the viewers' own CPU is little of what is measured."""
    address, joined, arrivals = urlsplit(app.url), time.time(), []
    reader, writer = await asyncio.open_connection(address.hostname, address.port, limit=2**22)
    headers = f"Host: {address.netloc}\r\nAuthorization: Bearer {app.token}\r\n"
    writer.write(f"GET /api/runs/{run}/events HTTP/1.0\r\n{headers}\r\n".encode())
    async for line in reader:
        if line.startswith(b"id: "):
            arrivals.append((int(line[4:]), time.time()))
    writer.close()
    return run, joined, arrivals


async def audience(app: rig.App) -> list:
    watching = []
    for _ in range(RUNS):
        run = await asyncio.to_thread(app.start, format="match", question=rig.MOTION)
        watching += [asyncio.create_task(watch(app, run)) for _ in range(VIEWERS // RUNS)]
    return await asyncio.gather(*watching)


with rig.provider(1) as server, rig.App("-m", "compat:m-1", "--base-url", server.url, "--max-runs", RUNS) as app:
    seen, events = asyncio.run(audience(app)), tables.events.c
    with Store() as store, store.reading() as connection:
        stored = {
            (run, position): at
            for run, position, at in connection.execute(select(events.run_id, events.position, events.at))
        }

whole = sum([n for n, _ in arrivals] == sorted(n for owner, n in stored if owner == run) for run, _, arrivals in seen)
delays = [
    1e3 * (at - stored[run, n]) for run, joined, arrivals in seen for n, at in arrivals if stored[run, n] > joined
]
print(f"{whole} of {VIEWERS} viewers got every event once, in order")
print(f"Of {len(delays)} live deliveries, half took under {statistics.median(delays):.0f} ms")
print(f"and 95% under {statistics.quantiles(delays, n=20)[-1]:.0f} ms")
