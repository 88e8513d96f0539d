"""What each provider is documented to do, one call at a time."""

import json
from types import SimpleNamespace

import pytest
from helpers import MOTION, always, configure
from protocols import ASK, FOUND, RULES, Finding, ask_once, ask_twice, in_turn, play, prompts
from standin import Answer, StandIn

import rebut
from rebut.authoring import Reply
from rebut.models.catalog import ModelCard

CLAUDE, GEMINI, ROUTED = (
    "anthropic:claude-sonnet-5-5",
    "google:gemini-3.8-flash",
    "openrouter:anthropic/claude-sonnet-5.5",
)
BEDROCK = "bedrock:us.anthropic.claude-sonnet-5-5"
PATHS = {
    "azure:gpt-5.4": "/openai/v1/chat/completions",
    "openai:gpt-5.4-pro": "/v1/responses",
    "vertex:gemini-3.8-flash": "/publishers/google/models/gemini-3.8-flash:",
    BEDROCK: "/model/us.anthropic.claude-sonnet-5-5/converse",
}


@pytest.fixture(autouse=True)
def answering(server, monkeypatch):
    monkeypatch.setenv("AWS_REGION", "us-east-1")
    server.script = in_turn()


@pytest.mark.parametrize("model", PATHS)
def test_a_cloud_answers_at_its_list_price_and_a_fault_costs_one_retry(model, server, stream):
    server.script = in_turn(Answer(status=503, error="Busy."), Answer(FOUND, finish="length"))
    result = play(ask_once, server, model, stream=stream)
    assert (result.summary, result.health.retried, len(server.requests)) == ("It is punctual.", 2, 3)
    assert result.usage.cost_usd == pytest.approx(server.billed)
    assert all(PATHS[model] in request.path and "the-right-key" in str(request.headers) for request in server.requests)


@pytest.mark.parametrize("model", PATHS)
def test_a_clouds_bad_key_names_its_variable_and_a_cut_stream_is_no_answer(model, server):
    server.script = in_turn(Answer(FOUND, cut=True), Answer(status=401, error="Bad key."))
    result = play(ask_once, server, model, stream=True)
    assert ModelCard(model).key_variables[0] in result.stop_reason


@pytest.mark.parametrize(
    ("model", "setting"),
    [("azure:gpt-5.4", "AZURE_OPENAI_ENDPOINT"), (BEDROCK, "AWS_REGION"), ("vertex:claude-opus-5", "CLOUD_PROJECT")],
)
def test_a_clouds_missing_setting_is_named_before_anything_is_sent(model, setting, server, monkeypatch):
    monkeypatch.delenv("AWS_REGION")
    monkeypatch.setenv("AWS_CONFIG_FILE", "absent")
    with pytest.raises(rebut.InputError, match=setting):
        play(ask_once, server, model, base_url=None)


def test_bedrock_signs_with_aws_credentials_when_it_has_no_key(server, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "an-id")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "a-secret")
    assert play(ask_once, server, BEDROCK, keys=None).status == "complete"
    assert server.requests[0].headers["authorization"].startswith("AWS4-HMAC-SHA256 Credential=an-id/")


def test_claude_on_vertex_uses_the_clouds_sign_in(server, stream, monkeypatch):
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "ours")
    signed_in = SimpleNamespace(token="a-token", expired=False, valid=True, refresh=lambda _: None)
    monkeypatch.setattr("google.auth.default", lambda **_: (signed_in, "ours"))
    server.account.prices = (2, 10)
    result = play(ask_once, server, "vertex:claude-sonnet-5-5", keys=None, stream=stream)
    assert result.usage.cost_usd == pytest.approx(server.billed), result.stop_reason
    [request] = server.requests
    assert "/projects/ours/locations/global/publishers/anthropic/models/claude-sonnet-5-5:" in request.path
    assert request.headers["authorization"] == "Bearer a-token"


def test_a_model_that_refuses_chat_moves_to_the_responses_api_which_stores_nothing(server):
    server.script = in_turn(Answer(status=404, error="This is not a chat model."))
    assert play(ask_twice, server, "openai:gpt-9").status == "complete"
    assert [request.path for request in server.requests] == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    assert server.requests[-1].body["store"] is False


@pytest.mark.parametrize(
    ("model", "sent"),
    [
        ("ollama:qwen3@none", '"think": false'),
        ("ollama:qwen3@xhigh", '"think": "high"'),
        ("compat:m@High", '"reasoning_effort": "high"'),
        ("openai:gpt-5.4@low", '"reasoning_effort": "low"'),
        (f"{CLAUDE}@high", '"effort": "high"'),
        (f"{GEMINI}@low", '"LOW"'),
        (f"{ROUTED}@medium", '"effort": "medium"'),
    ],
)
def test_a_reasoning_effort_reaches_the_provider(model, sent, server):
    assert play(ask_once, server, model).cast == {"speaker": model}
    assert sent in json.dumps(server.requests[-1].body)
    assert server.requests[-1].model == model.partition(":")[2].partition("@")[0]


def test_an_effort_is_also_an_option_and_is_never_dropped_in_silence(server):
    server.script = in_turn(Answer(status=400, error="Unsupported parameter: 'reasoning_effort'."))
    assert "another reasoning effort" in play(ask_once, server, options='reasoning_effort = "low"').stop_reason
    with pytest.raises(rebut.InputError, match="no setting for reasoning effort"):
        play(ask_once, server, "google:gemini-2.0-flash@high")
    assert ModelCard("ollama:model@q4_k_m").model_id == "model@q4_k_m"


def test_one_model_can_debate_itself_with_and_without_thinking(server):
    server.script = lambda request: None
    configure(f'[models."compat:m-1"]\nbase_url = "{server.url}"')
    roles = {"for": "compat:m-1@high", "against": "compat:m-1@none"}
    assert rebut.match(MOTION, roles=roles, jurors=["compat:m-1"] * 3, rounds=0, audience=0).status == "complete"
    assert {request.body.get("reasoning_effort") for request in server.requests} == {"high", "none", None}


def test_the_room_that_a_model_needed_is_remembered(server):
    thinks = Answer("", finish="length", reasoning="Hmm.")
    server.script = lambda request: thinks if request.room < 5_000 else FOUND
    assert play(ask_twice, server).health.retried == 1


def test_a_model_that_never_stops_thinking_is_given_a_remedy(server):
    server.script = lambda request: Answer("", finish="length", reasoning="Hmm.")
    assert "@none" in play(ask_once, server, "ollama:qwen3").stop_reason


def test_ollama_gets_one_request_at_a_time_so_that_none_times_out_in_its_queue():
    async def crowd(debate):
        await debate.together(
            debate.seat(f"s{n}", RULES, role="speaker").ask(ASK, Finding, tokens=50) for n in range(6)
        )

    with StandIn(in_turn(), latency=0.05, slots=1) as ollama:
        assert play(crowd, ollama, "ollama:llama3").status == "complete"
        assert ollama.sequential_calls() == 6


def test_a_tool_gets_its_arguments_through_llama_cpps_grammar(plan, server, workspace):
    server.script = lambda request: None
    plan(model="ollama:llama3", approve_plan=True, yes=True)
    assert (workspace / "report.md").exists()


def long_notes(debate):
    notes = prompts.inline("ask", '{% filter data("notes") %}{{ notes }}{% endfilter %}', notes="A note. " * 8_000)
    return debate.seat("speaker", RULES).ask(notes, Finding, tokens=100)


@pytest.mark.parametrize(
    "error",
    [
        Answer(error={"code": None, "message": "The model is loaded with context length of only 4096 tokens."}),
        Answer(status=400, error={"message": "It exceeds the available context size.", "n_ctx": 4096}),
        Answer(status=429, error="Request too large for m on tokens per min (TPM): Limit 4096, Requested 19000."),
        Answer(status=429, error="This request would exceed your limit of 4,096 input tokens per minute."),
    ],
    ids=["LM Studio", "llama.cpp", "OpenAI", "Anthropic"],
)
def test_a_request_that_is_too_large_is_shrunk_at_once(error, server, stream):
    server.script = lambda request: error if len(request.text) // 4 + request.room > 4_096 else FOUND
    result = play(long_notes, server, stream=stream)
    assert (result.status, len(server.requests)) == ("complete", 2)
    assert "4,096-token context" in result.notices[-1]


def test_a_field_called_reasoning_has_another_name_on_the_wire(server):
    class Plan(Reply):
        reasoning: str

    async def plan_twice(debate):
        seat = debate.seat("speaker", RULES)
        return [(await seat.ask(ASK, Plan, tokens=50)).reasoning for _ in range(2)]

    server.script = lambda request: dict.fromkeys(request.schema["required"], "Because.")
    assert play(plan_twice, server, CLAUDE).summary == "['Because.', 'Because.']"
    assert "reasoning" not in json.dumps(server.requests[-1].body).lower()


def test_openrouter_loses_sampling_before_the_schema_and_says_so(server):
    result = play(ask_twice, server, ROUTED, seed=1)
    assert (result.status, result.health.retried) == ("complete", 1)
    assert all("response_format" in request.body for request in server.requests)
    assert any("takes no seed" in notice for notice in result.notices)


def test_an_adaptation_that_did_not_help_is_not_kept(server):
    async def try_two(debate):
        await debate.quorum([ask_once(debate)], need=0, of="findings")
        await debate.seat("other", RULES, role="speaker").ask(ASK, Finding, tokens=100)

    server.script = in_turn(*[Answer(status=400, error="Bad request")] * 2)
    assert not any("schema" in notice for notice in play(try_two, server).notices)
    assert ["response_format" in request.body for request in server.requests] == [True, False, True]


DAILY = {
    "message": "You exceeded your current quota.",
    "status": "RESOURCE_EXHAUSTED",
    "details": [
        {
            "@type": "type.googleapis.com/google.rpc.QuotaFailure",
            "violations": [{"quotaId": "RequestsPerDayPerProject"}],
        },
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "7s"},
    ],
}
RAW = {"message": "Provider returned error", "metadata": {"raw": '{"error": {"message": "The region is closed."}}'}}
FLAGGED = {"message": "Refused.", "metadata": {"reasons": ["violence"], "flagged_input": "..."}}


@pytest.mark.parametrize(
    ("model", "answer", "said", "attempts"),
    [
        (GEMINI, Answer(status=429, error=DAILY), "daily limit", 1),
        (GEMINI, Answer("", finish="content_filter"), "RECITATION", 3),
        (GEMINI, Answer("", refusal="PROHIBITED_CONTENT"), "PROHIBITED_CONTENT", 3),
        (CLAUDE, Answer("", refusal="bio"), "refused (bio)", 3),
        ("openrouter:openai/gpt-4o", Answer(status=400, error=RAW), "HTTP 400: The region is closed", 2),
        ("openrouter:openai/gpt-4o", Answer(status=403, error=FLAGGED), "flagged the input for ['violence']", 1),
    ],
)
def test_a_failure_gives_the_providers_own_reason(model, answer, said, attempts, server, stream):
    server.script = always(lambda _: True, answer)
    reason = play(ask_once, server, model, stream=stream).stop_reason
    assert (said in reason, "key" in reason, len(server.requests)) == (True, False, attempts), reason


@pytest.mark.parametrize(("model", "sent"), [(GEMINI, False), ("google:gemini-2.5-flash", True)])
def test_gemini_3_keeps_its_own_temperature(model, sent, server):
    play(ask_once, server, model)
    assert ("temperature" in server.requests[0].body["generationConfig"]) == sent


@pytest.mark.parametrize("model", ["compat:m", CLAUDE, GEMINI, BEDROCK])
def test_requests_that_are_made_ready_early_do_not_pass_the_limit_in_flight(model, server):
    async def crowd(debate):
        await debate.together(debate.seat(f"s{n}", RULES, role="speaker").say(ASK, tokens=50) for n in range(12))

    server.latency = 0.1
    assert play(crowd, server, model, concurrency=3, stream=model == CLAUDE).status == "complete"
    for request in server.requests:
        assert sum(other.arrived <= request.arrived < other.left for other in server.requests) <= 3


def test_a_retired_model_gets_a_notice_and_no_python_warning(server, recwarn):
    model = "anthropic:claude-3-opus-20240229"
    assert any("retirement date" in notice for notice in play(ask_once, server, model).notices)
    server.script = in_turn(Answer(status=404, error="No such model."))
    assert "Its provider recommends" in play(ask_once, server, model).stop_reason
    assert [warning for warning in recwarn if "deprecated" in str(warning.message)] == []


@pytest.mark.parametrize(
    ("model", "is_cached"), [(GEMINI, False), ("anthropic:claude-haiku-4-5", False), (CLAUDE, True)]
)
def test_a_schema_is_given_up_only_for_a_cache_that_can_exist(model, is_cached, server):
    def read(debate):
        shared = prompts.inline("folder", "{{ notes }}", notes="A note. " * 1_500)
        return debate.seat("speaker", RULES, shared=shared).ask(ASK, Finding, tokens=100)

    play(read, server, model)
    assert ('"properties": {' in json.dumps(server.requests[0].body)) != is_cached


def test_the_newest_models_have_their_price_and_context(server):
    assert ModelCard("google:gemini-3.1-pro-preview").context_window == 1_048_576
    assert play(ask_once, server, "anthropic:claude-sonnet-5-6@none").usage.cost_usd == pytest.approx(server.billed)
    assert server.requests[0].body.get("thinking") != {"type": "disabled"}
