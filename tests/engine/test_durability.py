"""No paid work is lost, and no cap is passed."""

import asyncio
import itertools
import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import threading
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from helpers import MOTION, always, cli, configure, first, is_bull_opening, is_ruling, start_cli, substance
from sqlalchemy import Engine, event
from standin import Answer

import rebut
from rebut.formats.decide import advocate

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and fork")


def sqlite_file():
    return closing(sqlite3.connect(Path(os.environ["REBUT_HOME"], "rebut.db")))


def assert_nothing_finished_was_repeated(run_id):
    calls = rebut.audit(run_id).calls
    assert max(Counter(call.call for call in calls if call.state == "valid").values()) == 1
    for position, call in enumerate(calls):
        assert call.state != "valid" or call.call not in [later.call for later in calls[position + 1 :]]


def command(server, docs, *more):
    return ("decide", MOTION, "-m", "compat:stand-in-1", "--base-url", server.url, "--docs", docs, "--json", *more)


def hold(server, matches):
    """Keep the first matching request waiting. Returns events for its arrival and its release."""
    arrived, release = threading.Event(), threading.Event()
    counter = itertools.count()

    def script(request):
        if matches(request) and next(counter) == 0:
            arrived.set()
            release.wait(120)

    server.script = script
    return arrived, release


@posix_only
@pytest.mark.parametrize("profile", ["capable", "small"])
def test_a_run_killed_at_any_call_resumes_to_the_same_result(decide, server, docs, profile):
    configure(f'clerk = "model"\n[models."compat:stand-in-1"]\nprofile = "{profile}"')
    whole = decide()
    with start_forker(server, docs) as forker:
        for victim in range(whole.usage.calls):
            server.requests.clear()
            stream = victim % 2 == 1
            pid, counter = [], itertools.count()
            known = threading.Event()

            def kill(request, pid=pid, counter=counter, known=known, victim=victim):
                if next(counter) == victim:
                    known.wait()
                    os.kill(pid[0], signal.SIGKILL)

            server.script = kill
            print(stream, file=forker.stdin, flush=True)
            pid.append(int(forker.stdout.readline()))
            known.set()
            assert int(forker.stdout.readline()) == signal.SIGKILL

            killed = rebut.show(rebut.runs()[0].id)
            assert (killed.status, killed.verdict) == ("stopped", None)
            resumed = rebut.resume(killed.id, stream=stream)

            assert substance(resumed) == substance(whole)
            assert resumed.health.valid == whole.usage.calls
            assert len(server.requests) <= whole.usage.calls + resumed.health.lost
            assert_nothing_finished_was_repeated(killed.id)
            assert len(rebut.audit(killed.id).events) == len(rebut.audit(whole.id).events)


def start_forker(server, docs, *, waits=True):
    """Start a process that forks a run for each line it reads, which saves importing everything each time.

    A line says whether to stream. If it `waits`, it prints each run's pid and then its exit status.
    """
    settings = {"model": "compat:stand-in-1", "base_url": server.url, "docs": str(docs)}
    program = f"""
import os, sys, rebut.api, rebut.models.hosted, pydantic_ai.models.openai, openai.resources.chat
unfinished = 0
for line in sys.stdin:
    if (pid := os.fork()) == 0:
        rebut.decide({MOTION!r}, stream=line.strip() == "True", **{settings!r})
        os._exit(0)
    if {waits}:
        print(pid, flush=True)
        print(os.waitpid(pid, 0)[1], flush=True)
    else:
        unfinished += 1
for _ in range(unfinished):
    os.wait()
"""
    return subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


@posix_only
def test_the_first_ctrl_c_prints_the_command_that_resumes(server, docs, tmp_path):
    arrived, release = hold(server, is_ruling)
    options = ["--store", tmp_path / "my runs.db", "--stream"]
    process = start_cli(
        *command(server, docs, *options), preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    assert arrived.wait(120)
    process.send_signal(signal.SIGINT)
    stdout, stderr = process.communicate(timeout=60)
    release.set()

    stopped = json.loads(stdout)
    assert (process.returncode, stopped["status"], stopped["verdict"]) == (3, "stopped", None)
    assert f"rebut resume {stopped['id']} --store '{tmp_path / 'my runs.db'}'" in stderr
    assert "Traceback" not in stderr
    before = len(server.requests)
    assert rebut.resume(stopped["id"], store=tmp_path / "my runs.db").verdict == "for"
    assert all(map(is_ruling, server.requests[before:]))


def test_a_run_has_one_owner(decide, server):
    stopped = decide(max_calls=3)
    arrived, release = hold(server, is_ruling)
    owner = start_cli("resume", stopped.id, "--max-calls", 100)
    assert arrived.wait(120)

    assert rebut.runs()[0].status == "running"
    for action in (rebut.resume, rebut.delete):
        with pytest.raises(rebut.InputError, match="in use by another process"):
            action(stopped.id)
    release.set()
    owner.communicate(timeout=60)
    assert owner.returncode == 0
    assert_nothing_finished_was_repeated(stopped.id)


@posix_only
def test_several_processes_share_one_new_store(database, server, docs):
    with start_forker(server, docs, waits=False) as forker:
        forker.communicate("True\nFalse\n" * 2, timeout=240)
    assert [(run.status, rebut.show(run.id).verdict) for run in rebut.runs()] == [("complete", "for")] * 4


def test_a_full_disk_stops_the_run_clearly_and_leaves_the_store_intact(decide, server):
    full = threading.Event()
    server.script = always(lambda request: request.wants("attacks"), lambda _: full.set())

    def forbid_growth(connection, *_):
        if full.is_set():
            connection.execute("PRAGMA max_page_count = 1")  # SQLite then answers as it does on a full disk.

    event.listen(Engine, "checkout", forbid_growth)
    try:
        stopped = decide()
    finally:
        event.remove(Engine, "checkout", forbid_growth)

    assert (stopped.status, stopped.verdict) == ("stopped", None)
    assert "disk is full" in stopped.stop_reason
    with sqlite_file() as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert rebut.resume(stopped.id).verdict == "for"
    assert_nothing_finished_was_repeated(stopped.id)


def test_a_changed_prompt_is_named_and_a_fork_reuses_the_rest(decide, server, monkeypatch):
    server.script = always(is_ruling, Answer(status=402, error="No credit."))
    stopped = decide()
    server.script, before = first(0, is_ruling, None), len(server.requests)
    monkeypatch.setattr(advocate, "ATTACKS", 2)

    diverged = rebut.resume(stopped.id)
    assert re.search(r"bull/cross-examination-1/attack/1 no longer matches.*--fork", diverged.stop_reason)
    assert len(server.requests) == before

    forked = rebut.resume(stopped.id, fork=True)
    assert (forked.verdict, forked.parent) == ("for", stopped.id)
    assert not any(request.wants("points") for request in server.requests[before:])


def test_a_role_with_finished_calls_keeps_its_profile(decide):
    configure('[models."compat:tiny"]\nprofile = "small"')
    with pytest.raises(rebut.InputError, match="same profile"):
        rebut.resume(decide(max_calls=5).id, roles={"bull": "compat:tiny"})


def test_cancelling_the_async_twin_leaves_a_resumable_run(server, docs):
    arrived, release = hold(server, is_bull_opening)

    async def cancelled():
        task = asyncio.create_task(rebut.decide_async(MOTION, model="compat:a-1", base_url=server.url, docs=docs))
        await asyncio.to_thread(arrived.wait, 60)
        task.cancel()
        await asyncio.wait([task])
        return task.cancelled()

    assert asyncio.run(cancelled())
    release.set()
    assert rebut.resume(rebut.runs()[0].id).verdict == "for"


def test_a_cap_stops_the_command_with_status_3_and_a_higher_one_finishes_it(server, docs):
    stopped = cli(*command(server, docs, "--max-calls", 5))
    result = json.loads(stopped.stdout)
    assert (stopped.returncode, result["verdict"], len(server.requests)) == (3, None, 5)
    assert "--max-calls" in result["stop_reason"]
    finished = cli("resume", result["id"][:6], "--max-calls", 50, "--json")
    assert (finished.returncode, json.loads(finished.stdout)["verdict"]) == (0, "for")
