"""`rebut setup`, and the routes that do the same. No test here looks at the usual local ports."""

import base64
import io
import json
import os
import stat
import threading
import time
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import httpx2
import pytest
from helpers import MOTION, configure, until
from protocols import FOUND, ask_once, play
from pydantic_ai.providers import openai_chatgpt
from standin import Answer
from standin.tls import secured

import rebut
from rebut.cli import application, setup
from rebut.models import served


@pytest.fixture(autouse=True)
def own_server(server, monkeypatch):
    monkeypatch.setenv("OLLAMA_BASE_URL", server.origin)
    server.script = lambda request: {"city": "Paris"} if request.wants("city") else None


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs the command with these answers typed, and gives its exit status and all that it printed."""

    def command(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status = application("setup")(["setup", *arguments], standalone_mode=False)
        return status or 0, " ".join("".join(capsys.readouterr()).split())

    return command


def home(name):
    return Path(os.environ["REBUT_HOME"], name)


def saved():
    return tomllib.loads(home("config.toml").read_text())


def test_a_local_model_is_found_tested_and_saved_and_the_file_keeps_its_comments(run, server, monkeypatch):
    configure("# Ours.\nseed = 7")
    server.parameters = 3 * 10**9
    status, said = run(typed="y\n1\n")
    assert (status, saved()["model"], saved()["seed"]) == (0, "ollama:large:latest", 7)
    assert ("As judge: Passed" in said, "# Ours." in home("config.toml").read_text()) == (True, True), said
    monkeypatch.delenv("OLLAMA_BASE_URL")
    assert saved()["models"]["ollama:large:latest"]["base_url"] == server.origin
    assert rebut.solo(MOTION).status == "complete"


@pytest.mark.parametrize("typed", ["", "\n\n", "n\n7\n"])
def test_without_the_users_word_nothing_is_looked_for_called_or_saved(typed, run, server, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_API_KEY", "a-secret-key")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setattr(served, "_fetch", lambda *_: pytest.fail("a server was looked for"))
    with pytest.raises(rebut.InputError, match="nothing was called or saved"):
        run(typed=typed)
    said = capsys.readouterr().err
    assert ("Paid, with OPENAI_API_KEY" in said, "a-secret-key" in said) == (True, False)
    assert (server.requests, "model" in saved()) == ([], False)


def test_a_script_can_list_and_choose_and_a_model_that_fails_is_not_saved(run, server):
    assert [choice["paid"] for choice in json.loads(run("--json", "--local")[1])["choices"]] == [False, False]
    assert run("-m", "compat:m", "--base-url", server.url, "--config", "new/own.toml")[0] == 0
    assert rebut.list_models(config="new/own.toml").models[0].name == "compat:m"
    server.script = lambda request: Answer(status=401, error="No.")
    status, said = run("-m", "compat:m", "--base-url", server.url)
    assert (status, "Check the key" in said, "model" in saved()) == (2, True, False)


def jwt(**claims):
    return f"e30.{base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip('=')}.x"


@pytest.fixture
def openai(monkeypatch):
    """A token endpoint, and a user who approves the link that is printed. Gives the grants that were asked for."""
    asked, grants = {}, []

    class Tokens(BaseHTTPRequestHandler):
        def do_POST(self):
            grants.append(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))["grant_type"])
            claims = {"iss": "https://auth.openai.com", "aud": "issued", "sub": "me", "nonce": asked["nonce"]}
            tokens = {"access_token": f"access-{len(grants)}", "refresh_token": f"refresh-{len(grants)}"}
            tokens |= {"id_token": jwt(**claims, exp=time.time() + 600), "scope": asked["scope"]}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(tokens).encode())

    def come_back():
        answer = {"state": asked["state"], "code": "a-code", "client_id": "issued"}
        try:
            return httpx2.get(asked["redirect_uri"], params=answer, trust_env=False)
        except httpx2.ConnectError:
            return None

    def approve(text):
        if "https://auth.openai.com" in text:
            asked.update(parse_qsl(urlsplit(text.split()[-1]).query))
            threading.Thread(target=until, args=(come_back,), daemon=True).start()

    with HTTPServer(("127.0.0.1", 0), Tokens) as endpoint:
        threading.Thread(target=endpoint.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(openai_chatgpt, "_TOKEN_URL", f"http://127.0.0.1:{endpoint.server_port}")
        monkeypatch.setattr(setup, "_say", approve)
        yield grants
        endpoint.shutdown()


def test_signing_in_with_chatgpt_using_the_plan_and_signing_out(run, openai, tmp_path, monkeypatch):
    model = "chatgpt:gpt-6.1-sol"
    with secured(lambda request: {"city": "Paris", **FOUND}, tmp_path / "server.pem") as server:
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "server.pem"))
        status, said = run("--sign-in", "--base-url", server.url)
        assert (status, saved()["model"]) == (0, model), said
        assert os.name == "nt" or stat.S_IMODE(home("chatgpt.json").stat().st_mode) == 0o600
        [request] = server.requests
        assert (request.path, request.headers["authorization"]) == ("/v1/responses", "Bearer access-1")
        assert (request.body["store"], request.body.keys() & {"temperature", "max_output_tokens"}) == (False, set())

        expired = Answer(status=401, error="Expired.")
        server.script = lambda request: expired if "access-1" in request.headers["authorization"] else FOUND
        result = play(ask_once, server, model, keys=None, budget=0)
        assert (result.status, openai[1:]) == ("complete", ["refresh_token"]), result.stop_reason
        holders = [path.name for path in home("").rglob("*") if path.is_file() and b"access-2" in path.read_bytes()]
        assert holders == ["chatgpt.json"]

        assert (run("--sign-out")[0], home("chatgpt.json").exists()) == (0, False)
        with pytest.raises(rebut.InputError, match="sign in with ChatGPT"):
            play(ask_once, server, model, keys=None)


def test_the_owner_sets_the_default_over_http_and_it_is_offered_at_once(serve, server):
    app = serve()
    assert app.get("owner/choices").json()["choices"] == []
    chosen = {name: app.post("owner/search").json()[0][name] for name in ("model", "base_url")}
    assert app.put("owner/default", json=chosen | {"base_url": f"{server.origin}/other"}).status_code == 400
    assert app.put("owner/default", json=chosen).json()["model"]["test"]["works"]
    assert app.get("setup").json()["default_model"] == saved()["model"] == "ollama:large:latest"


def test_those_who_share_a_teams_token_are_not_the_owner(serve, server):
    app = serve(env={"REBUT_TOKEN": "a-token-that-the-team-shares"})
    refused = [app.post("owner/search"), app.put("owner/default", json={"model": "compat:m-1"})]
    refused += [app.post("owner/chatgpt"), app.delete("owner/chatgpt")]
    assert (app.get("owner/choices").json()["is_owner"], {reply.status_code for reply in refused}) == (False, {403})
