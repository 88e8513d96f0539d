"""A shared text is paid for once on each provider, although every call asks for another schema."""

import asyncio
import threading

import pytest
from protocols import play
from standin.billing import Tokens

import rebut
from rebut.authoring import Expected, Prompts, Reply
from rebut.engine.estimates import usage_of
from rebut.engine.spec import Spec

prompts = Prompts()
FOLDER = "\n".join(
    f"[S{n}] The depot handled {n} parcels in week {n}, and none of them was late." for n in range(1_900)
)
SHARED = prompts.inline("folder", '{% filter data("folder") %}{{ text | lines }}{% endfilter %}', text=FOLDER)
MODELS = [
    "anthropic:claude-sonnet-5-5",
    "openai:gpt-5.4",
    "openai:gpt-5.6-terra",
    "google:gemini-3.8-flash",
    "openrouter:anthropic/claude-sonnet-5.5",
    "openrouter:openai/gpt-5.6-terra",
    "openrouter:google/gemini-3.8-flash",
    "azure:gpt-5.6-terra",
    "bedrock:us.anthropic.claude-sonnet-5-5",
    "openai:gpt-5.3-codex",
]


class Opening(Reply):
    opening: str


class Closing(Reply):
    closing: str


def answer(request):
    return dict.fromkeys(request.schema["properties"], "The depot is punctual.")


async def three_seats(debate):
    async def speak(name):
        seat = debate.seat(
            name, prompts.inline("rules", "You are {{ name }}.", name=name), role="speaker", shared=SHARED
        )
        await seat.ask(prompts.inline("open", "Open."), Opening, tokens=100)
        await seat.ask(prompts.inline("close", "Close."), Closing, tokens=100, remember=False)

    await asyncio.gather(*map(speak, ["Ash", "Birch", "Cedar"]))


@pytest.mark.parametrize("model", MODELS)
def test_six_calls_pay_for_the_shared_text_once(model, server, monkeypatch):
    monkeypatch.setenv("AWS_REGION", "us-east-1")
    server.script, server.latency = answer, 0.02
    result = play(three_seats, server, model, stream=MODELS.index(model) % 2 == 0)
    assert [request.tokens.read > 30_000 for request in server.requests] == [False] + [True] * 5
    assert len({request.messages[0] for request in server.requests}) == 1
    assert server.billed < 2 * server.account.price(server.requests[0].model, Tokens(len(FOLDER) // 4, 0))
    assert result.usage.cost_usd == pytest.approx(server.billed, rel=0.01)

    expected = Expected("speaker", 6, 60, 10, shared_tokens=len(FOLDER) // 4)
    estimate = usage_of(Spec(question="?", cast={"speaker": model}), [expected])
    assert estimate.priced_cost_usd == pytest.approx(server.billed, rel=0.1)


def test_the_shared_text_is_stored_once(server):
    server.script = answer
    result = play(three_seats, server, options="context_window = 128_000")
    assert sum("1899 parcels" in str(call.request) for call in rebut.audit(result.id).calls) == 1


def test_a_local_server_still_gets_the_schema_and_nobody_waits(server):
    all_three = threading.Barrier(3)

    def answer_together(request):
        all_three.wait(60)
        return answer(request)

    server.script = answer_together
    result = play(three_seats, server, options="context_window = 128_000")
    assert all("response_format" in request.body for request in server.requests)
    assert (result.status, all_three.broken) == ("complete", False)


def test_a_long_history_is_cut_and_the_shared_text_is_not(server):
    async def talk(debate):
        seat = debate.seat("speaker", prompts.inline("rules", "Speak."), shared=SHARED)
        for _ in range(3):
            template = '{% filter data("notes") %}{{ notes }}{% endfilter %}'
            await seat.ask(prompts.inline("open", template, notes="A note. " * 2_000), Opening, tokens=100)

    server.script = answer
    result = play(talk, server, options="context_window = 56_000")
    assert "characters of notes" in result.notices[-1]
    assert all(FOLDER in request.messages[0][1] for request in server.requests)


def test_a_budget_of_a_few_plain_prompts_is_enough_once_the_text_is_counted(server):
    server.script = answer
    result = play(three_seats, server, MODELS[0], budget=0.42)
    assert (result.status, len(server.requests)) == ("complete", 6)


@pytest.mark.parametrize(("job", "model"), [("decide", MODELS[0]), ("match", MODELS[0]), ("panel", MODELS[2])])
def test_caching_never_raises_a_bill(job, model, server, docs):
    getattr(rebut, job)("We should build a tram line", docs=docs, **server.settings(model))
    plain = [
        server.account.price(request.model, Tokens(request.tokens.input, request.tokens.output))
        for request in server.requests
    ]
    assert server.billed <= sum(plain) * 1.000001
