"""Each provider's own wire format, key and price."""

import pytest
from helpers import configure
from protocols import FOUND, ask_once, in_turn, play
from standin import Answer

import rebut

PROVIDERS = {
    "openai:gpt-5.4": "OPENAI_API_KEY",
    "openrouter:openai/gpt-5.4": "OPENROUTER_API_KEY",
    "anthropic:claude-sonnet-5-5": "ANTHROPIC_API_KEY",
    "google:gemini-3.8-flash": "GOOGLE_API_KEY",
}


@pytest.mark.parametrize("model", PROVIDERS)
def test_a_provider_runs_a_whole_debate_at_a_known_price(model, decide, server, stream, monkeypatch):
    monkeypatch.setenv(PROVIDERS[model], "the-right-key")
    result = decide(model=model, base_url=server.settings(model)["base_url"], stream=stream)
    assert (result.verdict, result.health.retried) == ("for", 0)
    assert 0 < result.usage.cost_usd < 0.2
    assert all("the-right-key" in str(request.headers) for request in server.requests)


@pytest.mark.parametrize("model", PROVIDERS)
def test_a_fault_costs_one_retry_and_the_sdk_adds_none(model, server, stream):
    for fault in (Answer(FOUND, cut=True), Answer(FOUND, finish="length"), Answer(status=503, error="Busy.")):
        server.requests.clear()
        server.script = in_turn(fault)
        result = play(ask_once, server, model, stream=stream)
        assert (result.summary, result.health.retried, len(server.requests)) == ("It is punctual.", 1, 2)


@pytest.mark.parametrize("model", PROVIDERS)
def test_a_bad_key_names_its_variable(model, server, stream):
    server.script = in_turn(Answer(status=401, error="Bad key."))
    assert PROVIDERS[model] in play(ask_once, server, model, stream=stream).stop_reason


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
    to_lab = [request for request in server.requests if "for-the-lab" in request.headers["authorization"]]
    assert [request.path for request in to_lab] == ["/lab/v1/chat/completions"] * 3


def test_the_address_in_the_command_wins_over_the_files_if_it_can_be_for_no_other_model(server):
    server.script = in_turn()
    play(ask_once, server, "compat:lab", f'base_url = "{server.origin}/saved/v1"')
    assert [request.path for request in server.requests] == ["/v1/chat/completions"]


def test_a_role_without_a_model_never_falls_back_to_a_hosted_one(decide, server):
    with pytest.raises(rebut.InputError, match="`local` extra"):
        decide(model=None, roles={"judge": "compat:big"})
    assert not server.requests
