"""`rebut models`."""

import json

import pytest
from helpers import cli, configure
from standin import Answer
from standin.search import SearchStandIn

import rebut


def test_the_configured_models_are_listed_and_nothing_is_sent(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a-secret-key")
    configure('model = "openai:gpt-5.4"\n[roles]\njudge = "anthropic:claude-sonnet-5-5"\n[models."ollama:qwen3"]')
    found = rebut.list_models()
    assert [(status.name, status.key, status.context_assumed) for status in found.models] == [
        ("openai:gpt-5.4", "set", False),
        ("anthropic:claude-sonnet-5-5", "missing", False),
        ("ollama:qwen3", "not needed", True),
    ]
    assert [(status.input_price, status.output_price) for status in found.models] == [(2.5, 15), (2, 10), (None, None)]
    assert "a-secret-key" not in found.model_dump_json()


def test_the_embedded_default_is_not_downloaded_to_be_tested():
    assert rebut.list_models().models[0].name.startswith("local:")
    with pytest.raises(rebut.InputError, match="nothing to test"):
        rebut.list_models(test=True)


def test_each_model_and_the_search_are_tried_and_a_fault_has_its_remedy(server):
    server.script = lambda request: Answer(status=401, error="No.") if request.model == "bad" else {"city": "Paris"}
    models = ["-m", "compat:good", "-m", "compat:bad", "-m", "openai:gpt-5.4", "--base-url", server.url]
    with SearchStandIn({"https://tower.example": "It is tall."}) as search:
        done = cli("models", "--test", *models, "--web", "wikipedia", "--web-url", search.url, "--json")
    found = json.loads(done.stdout)
    good, bad, keyless = (status["test"] for status in found["models"])

    assert (done.returncode, good["works"], found["search"]["test"]["works"]) == (2, True, True)
    assert (bad["works"], bad["detail"]) == (False, "HTTP 401: No. Check the key in REBUT_API_KEY.")
    assert "Set OPENAI_API_KEY" in keyless["detail"]
    assert [(request.body["stream"], "response_format" in request.body) for request in server.requests] == [
        (True, True)
    ] * 2
    assert rebut.runs() == []


def test_a_server_that_is_down_is_named_with_no_advice_to_resume(server):
    server.__exit__()
    [status] = rebut.list_models("compat:m", test=True, base_url=server.url).models
    assert status.test.detail.startswith(f"cannot connect to {server.url}")
    assert "resume" not in status.test.detail


def test_the_server_lists_and_tests_only_the_models_that_it_offers(serve, server):
    app, server.script = serve(), lambda request: {"city": "Paris"}
    assert [status["name"] for status in app.get("/models").json()["models"]][:2] == ["compat:m-1", "compat:m-2"]
    assert app.post("/models/test", json={"model": "compat:m-2"}).json()["models"][0]["test"]["works"]
    assert app.post("/models/test", json={"model": "compat:other"}).status_code == 400
    assert [request.model for request in server.requests] == ["m-2"]
