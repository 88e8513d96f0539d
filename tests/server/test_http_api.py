import base64
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from helpers import AGAINST, FOR, MOTION, TASK, always, cli, configure, first, is_bull_opening, is_ruling, until
from standin import Answer

import rebut
from rebut.runner.config import Config
from rebut.server.hosting import Hosting

DOCUMENTS = [{"name": name, "text": text} for name, text in (FOR | AGAINST).items()][:6]
DECIDE = {"format": "decide", "question": MOTION, "documents": DOCUMENTS}
KEY, TOKEN = "sk-browser-0123456789abcdef", "a-long-enough-access-token"


@pytest.fixture
def release(server):
    """Bull's opening stays unfinished until this is set."""
    event = threading.Event()
    server.script = first(1, is_bull_opening, Answer(hold=event))
    yield event
    event.set()


def test_a_run_from_request_to_export_and_deletion(serve, decide):
    app, from_elsewhere = serve(), decide()
    assert app.post("estimate", json=DECIDE).json()["usage"]["calls"] == 15
    result = app.ended(app.start(**DECIDE))
    assert (result["status"], result["verdict"]) == ("complete", "for")
    assert result == json.loads(cli("show", result["id"], "--json").stdout)
    assert [run["id"] for run in app.get("runs").json()] == [result["id"], from_elsewhere.id]
    assert [len(app.get("runs", params=query).json()) for query in ({"q": "TRAM"}, {"status": "stopped"})] == [2, 0]

    quoted = result["claims"][0]["evidence"][0]
    passage = app.get(f"runs/{result['id']}/passage", params=quoted).json()
    assert passage["before"] + passage["quote"] + passage["after"] == FOR[quoted["source"]]
    assert passage["quote"] == quoted["quote"]
    assert len(app.get(f"runs/{result['id']}/calls").json()) == result["usage"]["calls"]
    assert app.get(f"runs/{result['id']}/export").text == rebut.export(result["id"])

    struck = app.post(f"runs/{result['id']}/contest", json={"strike": ["air.txt"]}).json()["id"]
    ruled = app.ended(app.post(f"runs/{struck}/rejudge", json={"model": "compat:m-2"}).json()["id"])
    assert (ruled["struck"], ruled["cast"]["judge"], ruled["usage"]["calls"]) == (["air.txt"], "compat:m-2", 2)
    tested = app.post(f"runs/{result['id']}/contest", json={"documents": DOCUMENTS[:1]}).json()["id"]
    assert app.ended(tested)["reopen"] is False
    assert [app.request(method, f"runs/{struck}").status_code for method in ("DELETE", "GET")] == [200, 404]


def test_events_continue_from_the_last_id_with_none_lost_or_doubled(serve, release):
    app = serve()
    run, seen = app.start(**DECIDE), []
    for position, event in app.events(run):
        seen += [] if position is None else [(position, event)]
        if event["type"] == "speaking" and event["seat"] == "bull" and "tram" in event["text"]:
            break
    release.set()
    seen += [pair for pair in app.events(run, {"Last-Event-ID": str(seen[-1][0])}) if pair[0] is not None]
    assert seen == list(enumerate(event.model_dump(mode="json") for event in rebut.audit(run).events))


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_a_run_resumes_after_the_server_restarts(serve, server, release, ending):
    app = serve()
    run = app.start(**DECIDE)
    until(lambda: any(map(is_bull_opening, server.requests)) and app.get(f"runs/{run}").json()["health"]["valid"] == 2)
    getattr(app.process, ending)()
    app.process.wait()
    again = serve()
    assert again.get(f"runs/{run}").json()["status"] == "stopped"
    assert again.post(f"runs/{run}/resume").status_code == 202
    result = again.ended(run)
    assert (result["status"], result["health"]["lost"], result["usage"]["calls"]) == (
        "complete",
        1,
        len(server.requests),
    )


def test_runs_at_once_are_limited_and_one_can_be_cancelled(serve, release):
    app = serve("--max-runs", 1)
    run = app.start(**DECIDE)
    assert app.post("runs", json=DECIDE).status_code == 429
    assert app.post(f"runs/{run}/cancel").status_code == 202
    release.set()
    assert app.ended(run)["stop_reason"] == "Cancelled."
    assert app.post(f"runs/{run}/resume").status_code == 202
    assert app.ended(run)["status"] == "complete"


@pytest.mark.parametrize("approve", [True, False])
def test_a_plan_waits_for_one_answer_to_one_question(serve, approve):
    app = serve()
    run = app.start(format="plan", question=TASK, documents=[{"name": "../../figures.txt", "text": "North: 2"}])
    waiting = app.ended(run)
    workspace = Path(waiting["workspace"])
    assert [file.name for file in workspace.iterdir()] == ["_.._figures.txt"]
    assert app.post(f"runs/{run}/approval", json={"id": "another", "approve": True}).status_code == 400
    assert app.post(f"runs/{run}/approval", json={"id": waiting["pending"]["id"], "approve": approve}).is_success
    assert (app.ended(run)["steps"][-1]["ok"], (workspace / "report.md").exists()) == (approve, approve)
    app.delete(f"runs/{run}")
    assert not workspace.exists()


def test_a_browsers_key_serves_one_run_and_is_kept_nowhere(serve, server):
    app = serve(env={"OPENAI_BASE_URL": server.url})
    own = DECIDE | {"model": "openai:gpt-4o-mini"}
    assert "does not offer" in app.post("runs", json=own).json()["error"]
    server.script = always(is_ruling, Answer(status=401, error=f"Bad key {KEY}"))
    run = app.start(headers={"X-Provider-Key": f"openai={KEY}"}, **own | {"roles": {"clerk": "compat:m-1"}})
    said = json.dumps(app.ended(run)) + app.get(f"runs/{run}/export", params={"format": "json"}).text
    assert {(sent.model, KEY in sent.headers["authorization"]) for sent in server.requests} == {
        ("gpt-4o-mini", True),
        ("m-1", False),
    }
    assert "needs a key" in app.post(f"runs/{run}/resume").json()["error"]
    said += app.post("runs", json=DECIDE | {"key": KEY}).text + app.post("runs", json=DECIDE | {"seed": KEY}).text
    said += app.post("runs", json=DECIDE, headers={"X-Provider-Key": KEY}).text + app.stop()
    assert KEY not in said
    assert not any(KEY.encode() in file.read_bytes() for file in Path().rglob("*") if file.is_file())


def test_a_request_names_only_what_the_operator_offered(serve, server, tmp_path):
    app = serve("--max-upload", 0.01, "--budget", 1)
    plan = {"format": "plan", "question": TASK}
    refused = [
        DECIDE | {"model": "local:HuggingFaceTB/SmolLM2-135M-Instruct"},
        DECIDE | {"roles": {"judge": "ollama:llama3"}},
        DECIDE | {"model": "compat:other"},
        DECIDE | {"base_url": server.url},
        DECIDE | {"docs": [str(tmp_path)]},
        DECIDE | {"web": "searxng"},
        DECIDE | {"budget": 1.5},
        DECIDE | {"format": "direct"},
        DECIDE | {"format": "match", "options": {"jurors": [f"local:{tmp_path}"]}},
        DECIDE | {"format": "research", "options": {"namespace": "theirs"}},
        plan | {"options": {"workspace": str(tmp_path)}},
        plan | {"options": {"functions": ["os:getcwd"]}},
        plan | {"options": {"mcp": {"a": {"command": "true"}}}},
        plan | {"options": {"approval": {"*": "allow"}}},
    ]
    for body in refused:
        assert {app.post(path, json=body).status_code for path in ("runs", "estimate")} <= {400, 422}, body
    for size in (20_000, 2_000_000):
        large = DECIDE | {"documents": [{"name": "a.txt", "base64": base64.b64encode(b"a " * size).decode()}]}
        assert app.post("runs", json=large).status_code == 413
    chunked = app.post("runs", content=iter([b" " * 2_000_000]), headers={"Content-Type": "application/json"})
    assert chunked.status_code == 413
    assert (server.requests, app.get("runs").json()) == ([], [])


def test_a_caller_who_leaves_during_an_upload_is_no_fault_of_the_servers(serve):
    def upload():
        yield b"{"
        raise InterruptedError

    app = serve()
    with pytest.raises(InterruptedError):
        app.post("estimate", content=upload(), headers={"Idempotency-Key": "1", "Content-Type": "application/json"})
    assert app.get("runs").json() == []
    assert "Traceback" not in app.stop()


def test_host_origin_and_content_type_are_checked(serve):
    app = serve()
    for headers in ({"Host": "other.example"}, {"Origin": "https://other.example"}, {"Origin": "null"}):
        assert app.get("runs", headers=headers).status_code == 403
    assert app.get("runs", headers={"Origin": app.url}).status_code == 200
    assert app.post("runs", content=json.dumps(DECIDE), headers={"Content-Type": "text/plain"}).status_code == 422
    assert "default-src 'none'" in app.get(f"{app.url}/").headers["Content-Security-Policy"]


def test_the_operators_token_works_behind_a_proxy_and_is_not_printed(serve):
    app = serve("--allow-host", "rebut.example", env={"REBUT_TOKEN": TOKEN})
    proxied = {"Host": "rebut.example", "Origin": "https://rebut.example"}
    assert app.get("runs", headers=proxied).status_code == 200
    assert TOKEN not in app.link + app.process.stderr.readline()
    assert not Path(os.environ["REBUT_HOME"], "token").exists()


def test_every_route_needs_the_token_that_the_server_made(serve):
    app = serve()
    assert cli("token").stdout == f"{app.token}\n"
    routes = [(method, path) for path, methods in app.get("openapi.json").json()["paths"].items() for method in methods]
    assert ("get", "/api/runs/{run_id}/calls") in routes

    wrong = app.get("runs", headers={"Authorization": f"Bearer {app.token[:-1]}"})
    assert (wrong.status_code, wrong.json()) == (401, {"error": "That token is wrong."})
    del app.headers["Authorization"]
    assert {app.request(method, app.url + path).status_code for method, path in routes} == {401}
    assert "`rebut token`" in app.get("runs").json()["error"]


def test_the_setup_offers_the_operators_models_and_no_address(serve, server):
    configure(f'[models."compat:m-3"]\nbase_url = "{server.url}"\n[decide]\nclaims = 2')
    setup = serve().get("setup")
    assert setup.json()["models"][:3] == ["compat:m-1", "compat:m-2", "compat:m-3"]
    defaults = {option["name"]: option["default"] for option in setup.json()["formats"][0]["options"]}
    assert (defaults["rounds"], defaults["claims"]) == (1, 2)
    assert server.origin not in setup.text


def test_a_model_that_is_only_described_is_not_the_default():
    config = Config(models={"openai:gpt-4o": {}})
    setup = Hosting(config, None, TOKEN, [], max_runs=1, max_upload_bytes=1, max_budget=1, max_calls=1).setup()
    assert (setup.models, setup.default_model) == (["openai:gpt-4o"], None)


def test_schemathesis_finds_no_fault(serve, decide):
    app, run = serve(), decide()
    Path("schemathesis.toml").write_text(
        f'[[operations]]\nexclude-method = "DELETE"\nparameters = {{ run_id = "{run.id}" }}'
    )
    # Many requests that fit the schema are rightly refused, such as one for a model that is not offered.
    checks = ["--checks", "all", "--exclude-checks", "positive_data_acceptance"]
    checks += ["--exclude-path", "/api/models/test"]  # It would find the embedded model on offer, and load it.
    checks += ["--exclude-path-regex", "/api/owner/(search|default|chatgpt)"]  # They reach other servers.
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{app.url}/api/openapi.json", *checks]
    options = ["--seed", "1", "--max-examples", "6", "--phases", "examples,coverage,fuzzing", "--no-color"]
    options += ["--header", f"Authorization: Bearer {app.token}"]
    done = subprocess.run([*command, *options], capture_output=True, text=True, env=os.environ | {"NO_PROXY": "*"})
    assert done.returncode == 0, done.stdout[-6_000:]
