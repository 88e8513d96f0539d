"""Each provider's own wire format, key and price."""

import pytest
from helpers import always, configure, first, is_bull_opening, is_ruling
from standin import Answer

import rebut

PROVIDERS = {
    "openai:gpt-5.4": "OPENAI_API_KEY",
    "openrouter:openai/gpt-5.4": "OPENROUTER_API_KEY",
    "anthropic:claude-sonnet-5-5": "ANTHROPIC_API_KEY",
    "google:gemini-3.8-flash": "GOOGLE_API_KEY",
}


@pytest.fixture(params=PROVIDERS)
def run(request, decide, server, stream, monkeypatch):
    model = request.param
    monkeypatch.setenv(PROVIDERS[model], "the-right-key")
    url = server.url if model.startswith("open") else server.origin
    return lambda: decide(model=model, base_url=url, stream=stream)


def test_a_provider_runs_a_whole_debate_at_a_known_price(run, server):
    result = run()
    assert (result.verdict, result.health.retried) == ("for", 0)
    assert 0 < result.usage.cost_usd < 0.2
    assert all("the-right-key" in str(request.headers) for request in server.requests)


@pytest.mark.parametrize("fault", [Answer(cut=True), Answer(finish="length"), Answer(status=503, error="Busy.")])
def test_a_fault_costs_one_retry_and_the_sdk_adds_none(run, server, fault):
    server.script = first(1, is_bull_opening, fault)
    result = run()
    assert (result.verdict, result.health.retried, result.usage.calls) == ("for", 1, len(server.requests))


def test_a_bad_key_names_its_variable(run, server):
    server.script = always(is_ruling, Answer(status=401, error="Bad key."))
    result = run()
    assert PROVIDERS[result.cast["judge"]] in result.stop_reason


def test_openrouter_is_asked_for_schema_support_and_believed_about_cost(decide, server, stream, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "the-right-key")
    server.script = lambda request: Answer(cost=0.001)
    usage = decide(model="openrouter:openai/gpt-4o", stream=stream).usage
    assert usage.cost_usd == pytest.approx(0.001 * usage.calls)
    assert all(request.body["provider"]["require_parameters"] for request in server.requests)


def test_a_compatible_server_gets_a_json_schema_and_never_the_openai_key(decide, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-openai")
    decide()
    assert {request.body["response_format"]["type"] for request in server.requests} == {"json_schema"}
    assert not any("meant-for-openai" in str(request.headers) for request in server.requests)


def test_a_model_can_have_its_own_server_and_key(decide, server, monkeypatch):
    monkeypatch.setenv("LAB_KEY", "for-the-lab")
    configure(f'[models."compat:lab"]\nbase_url = "{server.origin}/lab/v1"\nkey_variable = "LAB_KEY"')
    decide(roles={"judge": "compat:lab"})
    to_lab = [each for each in server.requests if "for-the-lab" in each.headers["authorization"]]
    assert [each.path for each in to_lab] == ["/lab/v1/chat/completions"] * 3


def test_a_role_without_a_model_never_falls_back_to_a_hosted_one(decide, server):
    with pytest.raises(rebut.InputError, match="`local` extra"):
        decide(model=None, roles={"judge": "compat:big"})
    assert not server.requests
