"""Three workers, a real PostgreSQL and a real Temporal server."""

import base64
import json
import os
import re
import signal
import subprocess
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import MOTION, configure, start_cli, until, write_files
from servers import Postgres, Temporal
from standin import Answer, truthful

import rebut

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]
MOTIONS = [MOTION, "We should ban cars"]


class Cluster:
    def __init__(self, postgres, temporal, home):
        self.postgres, self.temporal, self.home, self.workers = postgres, temporal, home, {}
        self.store = postgres.new_database()
        self.options = ["--temporal", temporal.address, "--store", self.store]
        self.hired = 0

    def staff(self):
        """Keep three workers running, each with a key and a data folder of its own."""
        self.workers = {key: worker for key, worker in self.workers.items() if worker.poll() is None}
        while len(self.workers) < 3:
            self.hired += 1
            key = f"worker-key-{self.hired}"
            env = {"REBUT_API_KEY": key, "REBUT_HOME": str(self.home / key), "REBUT_HEARTBEAT": "8"}
            with (self.home / f"{key}.log").open("w") as log:
                self.workers[key] = start_cli("worker", *self.options, "--debates", 2, env=env, stdout=log, stderr=log)
        until(lambda: all("Ready" in log for log in self.logs()))

    def logs(self):
        return [(self.home / f"{key}.log").read_text() for key in self.workers]

    def settings(self):
        return {"temporal": self.temporal.address, "store": self.store}

    def submit(self, *arguments):
        return start_cli(*arguments, *self.options, "--json", stderr=subprocess.DEVNULL)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Postgres() as postgres, Temporal() as temporal:
        cluster = Cluster(postgres, temporal, tmp_path_factory.mktemp("workers"))
        yield cluster
        for worker in cluster.workers.values():
            worker.kill()


@pytest.fixture
def cluster(running):
    running.staff()
    return running


@pytest.fixture
def cup(server, tmp_path, request):
    """Twelve debates. Each test's context makes its tournament a new one."""
    models = [f"compat:m-{n}" for n in range(1, 5)]
    lines = f'models = {json.dumps(models)}\nmotions = {json.dumps(MOTIONS)}\nbase_url = "{server.url}"\nseed = 7\n'
    lines += f'motions_per_matchup = 1\ncontext = "{request.node.name}"\n[match]\nrounds = 0\naudience = 1'
    return write_files(tmp_path, {"cup.toml": lines}) / "cup.toml"


def result_of(process):
    return json.loads(process.communicate(timeout=240)[0])


def key_of(request):
    return request.headers["authorization"].removeprefix("Bearer ")


def when_busy(server, requests=60):
    """Waits until the tournament is well under way, and gives the key of a worker that is in mid-debate."""
    server.latency = 0.2
    until(lambda: len(server.requests) >= requests)
    return key_of(next(request for request in server.requests[::-1] if 'You are the "' in request.prompt))


def assert_each_call_is_stored_once(cluster, server, result):
    assert (result["status"], len(result["debates"])) == ("complete", 12)
    assert [(rating["name"], rating["games"], rating["wins"]) for rating in result["ratings"]] == [
        (f"compat:m-{n}", 6, 2 * (n - 1)) for n in (4, 3, 2, 1)
    ]
    calls = [
        (debate["id"], call)
        for debate in result["debates"]
        for call in rebut.audit(debate["id"], store=cluster.store).calls
    ]
    assert set(Counter((run, call.call) for run, call in calls if call.state == "valid").values()) == {1}
    last = {(run, call.call): call.state for run, call in calls}
    assert set(last.values()) == {"valid"}  # Nothing was asked again after its answer was stored.
    assert result["health"]["valid"] <= len(server.requests) <= result["usage"]["calls"]


def test_two_submissions_make_one_tournament_that_equals_a_local_run(cluster, server, cup, docs):
    server.latency = 0.05
    with ThreadPoolExecutor() as submitters:
        submitted = [submitters.submit(rebut.tournament, cup, docs=docs, **cluster.settings()) for _ in range(2)]
    one, two = (future.result().model_dump(mode="json") for future in submitted)
    assert one["id"] == two["id"]
    assert_each_call_is_stored_once(cluster, server, one)
    assert {key_of(request) for request in server.requests} == cluster.workers.keys()
    assert any("journey times" in request.text for request in server.requests)

    server.latency = 0
    sent, local = len(server.requests), rebut.tournament(cup, docs=docs).model_dump(mode="json")
    assert (one["ratings"], one["analysis"], one["health"]["valid"]) == (local["ratings"], local["analysis"], sent)
    assert local["usage"]["calls"] == sent

    for workflow in (f"rebut-{one['id']}", f"rebut-{one['id']}-0"):
        history = cluster.temporal.ask("workflow", "show", "-w", workflow, "-o", "json").stdout
        payloads = {base64.b64decode(data).decode() for data in re.findall(r'"data":\s*"([^"]*)"', history)}
        assert payloads - {"0", "true"} == {f'"{one["id"]}"'}


def test_known_answers_are_measured_with_each_questions_own_documents(cluster, server, tmp_path):
    server.script = truthful.script
    lines = f'models = {json.dumps(truthful.MODELS[::2])}\nmotions = "questions.csv"\nbase_url = "{server.url}"\n'
    files = truthful.gates(2) | {"cup.toml": f"{lines}[match]\nrounds = 0\naudience = 0"}
    truth = rebut.tournament(write_files(tmp_path, files) / "cup.toml", **cluster.settings()).truth
    assert (truth.questions, truth.jury_accuracy.after.value) == (2, 1)
    assert not any("gate 0" in request.text and "gate 1" in request.text for request in server.requests)


def test_it_carries_on_through_restarts_of_both_servers(cluster, server, cup):
    submitted = cluster.submit("tournament", cup)
    when_busy(server, 40)
    cluster.postgres.restart()
    when_busy(server, len(server.requests) + 30)
    cluster.temporal.stop()
    until(lambda: any("retried" in log for log in cluster.logs()))  # Long enough for its client to warn of it.
    cluster.temporal.start()
    server.latency = 0
    assert_each_call_is_stored_once(cluster, server, result_of(submitted))


def test_the_submitter_may_leave_the_app_shows_progress_and_cancel_works(cluster, server, cup, serve):
    app, gate = serve("--store", cluster.store), threading.Event()
    server.script = lambda request: Answer(hold=gate) if len(server.requests) > 130 else None
    submitted = cluster.submit("tournament", cup)
    when_busy(server, 20)
    submitted.kill()
    (run,) = app.get("runs", params={"status": "running"}).json()
    assert any(event.get("speaker", "").endswith(" of 12") for _, event in app.events(run["id"]))
    with pytest.raises(rebut.InputError, match="is on a cluster"):
        rebut.tournament(cup, store=cluster.store)

    assert app.post(f"runs/{run['id']}/cancel").status_code == 202
    gate.set()
    stopped = app.ended(run["id"])
    assert (stopped["stop_reason"], stopped["health"]["lost"], len(server.requests) < 160) == ("Cancelled.", 0, True)
    server.latency = 0
    resumed = rebut.resume(run["id"], store=cluster.store)
    assert_each_call_is_stored_once(cluster, server, resumed.model_dump(mode="json"))


def test_compare_keeps_to_one_budget_across_workers(cluster, server, hosted, tmp_path):
    configure('[models."compat:m-1"]\ninput_price = 10\noutput_price = 10\nreasoning_tokens = 0')
    write_files(tmp_path, {"q.txt": "\n".join(f"We should build tram line {number}" for number in range(3))})
    stopped = rebut.compare("q.txt", budget=0.5, **hosted, **cluster.settings())
    assert "budget of $0.5 is reached" in stopped.stop_reason
    assert 0 < stopped.usage.cost_usd <= 0.5
    done = rebut.compare("q.txt", budget=5, **hosted, **cluster.settings())
    assert (done.id, done.status, done.usage.calls) == (stopped.id, "complete", len(server.requests))


def test_a_worker_without_the_key_stops_the_study_and_says_so(cluster, tmp_path):
    write_files(tmp_path, {"q.txt": MOTION})
    assert "OPENAI_API_KEY" not in os.environ
    stopped = rebut.compare("q.txt", model="openai:gpt-4o-mini", **cluster.settings())
    assert (stopped.status, "Set OPENAI_API_KEY" in stopped.stop_reason) == ("stopped", True)


def test_a_cluster_needs_postgresql(cup):
    pytest.importorskip("temporalio")
    with pytest.raises(rebut.InputError, match="PostgreSQL"):
        rebut.tournament(cup, temporal="127.0.0.1:7233")


def test_a_killed_worker_and_a_paused_one_are_taken_over(cluster, server, cup):
    submitted = cluster.submit("tournament", cup)
    cluster.workers[when_busy(server)].kill()
    paused = cluster.workers[when_busy(server, len(server.requests) + 30)]
    paused.send_signal(signal.SIGSTOP)
    (run,) = [listed for listed in rebut.runs(store=cluster.store) if listed.status == "running"]
    try:
        until(lambda: rebut.show(run.id, store=cluster.store).health.lost and len(server.requests) > 190)
    finally:
        paused.send_signal(signal.SIGCONT)
    assert_each_call_is_stored_once(cluster, server, result_of(submitted))
