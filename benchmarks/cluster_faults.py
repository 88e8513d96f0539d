"""500 debates on three workers, through a kill, a pause, a second submission and a restart of each server. POSIX only.

Usage: python benchmarks/cluster_faults.py
"""

import json
import signal
import subprocess
import time
from collections import Counter

import rig
from sqlalchemy import select

import rebut
from rebut.record import tables
from rebut.record.store import Store

with rig.provider(0.05) as server, rig.Postgres() as postgres, rig.Temporal() as temporal:
    url, file = (
        postgres.new_database(),
        rig.cup(server.url, 5, "motions_per_matchup = 25\n[match]\nrounds = 0\naudience = 0"),
    )
    cluster = ["--temporal", temporal.address, "--store", url]
    crew, began = [rig.start_worker(*cluster) for _ in range(3)], time.monotonic()

    def submit() -> subprocess.Popen:
        return rig.start_cli("tournament", file, *cluster, "--json", stderr=subprocess.DEVNULL)

    def pause(worker: subprocess.Popen) -> None:
        worker.send_signal(signal.SIGSTOP)
        time.sleep(20)  # Twice its heartbeat.
        worker.send_signal(signal.SIGCONT)

    try:
        submissions = [submit()]
        faults = [
            lambda: submissions.append(submit()),
            lambda: (crew[0].kill(), crew.append(rig.start_worker(*cluster))),
            lambda: pause(crew[1]),
            postgres.restart,
            temporal.restart,
        ]
        for number, fault in enumerate(faults, 1):
            rig.until(lambda number=number: server.count() > 1_100 * number, 600)
            assert submissions[0].poll() is None, "it ended before the last fault"
            fault()
        result, again = (json.load(submission.stdout) for submission in submissions)
    finally:
        for worker in crew:
            worker.kill()

    print(
        f"{result['status']} in {time.monotonic() - began:.0f} s; {result['health']}; {server.count()} requests arrived"
    )
    print(f"{len(rebut.runs(store=url))} tournament stored; the second submission saw the same: {again == result}")
    debates = {debate["id"] for debate in result["debates"]}
    games = sum(entrant["games"] for entrant in result["ratings"]) // 2
    print(f"{len(debates)} debates, {games} scored")
    with Store(url) as store, store.reading() as connection:
        columns, stored, repeated = tables.calls.c, Counter(), 0
        for run, call, state in connection.execute(
            select(columns.run_id, columns.call, columns.state).order_by(columns.id)
        ):
            repeated += stored[run, call]
            stored[run, call] += state == "valid"
    print(f"{repeated} stored calls were repeated")
    local = rebut.tournament(file).model_dump(mode="json")
    print(f"The ratings equal those of one process: {local['ratings'] == result['ratings']}")
