"""What is charged to the budget is never less than what the server billed, whatever it reports."""

import pytest
from protocols import ASK, FOUND, RULES, Finding, ask_once, in_turn, play
from standin import Answer, StandIn

import rebut

PRICES = "input_price = 10\noutput_price = 100\nreasoning_tokens = 100"
THINKING = "Hmm. " * 100


def usage(prompt, completion, total=None, **more):
    return {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": total, **more}


def outside(tokens, reasoning):
    details = {"completion_tokens_details": {"reasoning_tokens": reasoning}}
    return usage(tokens.input, tokens.output - reasoning, tokens.input + tokens.output, **details)


@pytest.fixture
def server():
    with StandIn(prices=(10, 100)) as running:
        yield running


@pytest.mark.parametrize(
    "reported",
    [
        lambda tokens: usage(tokens.input, 7, tokens.input + tokens.output),
        lambda tokens: outside(tokens, 125),
        lambda tokens: outside(tokens, 20),
        lambda tokens: outside(tokens, 125) | {"total_tokens": None},
    ],
)
def test_reasoning_that_is_counted_apart_is_charged(reported, server, stream):
    server.script = in_turn(Answer(FOUND, reasoning=THINKING, usage=reported))
    assert play(ask_once, server, options=PRICES, stream=stream).usage.cost_usd == pytest.approx(server.billed)


@pytest.mark.parametrize("figure", [0, 12.5, 10**20, -1, float("nan"), "many"])
def test_a_count_that_cannot_be_believed_is_charged_at_the_bound(figure, server, stream):
    server.script = in_turn(Answer(FOUND, usage=lambda tokens: usage(tokens.input, figure)))
    result = play(ask_once, server, options=PRICES, stream=stream)
    assert (result.summary, len(server.requests)) == ("It is punctual.", 1)
    stored = rebut.show(result.id).usage
    assert stored.cost_usd < 200 * 100 / 1e6 < stored.cost_usd + stored.possible_cost_usd < 0.03


def test_a_gateway_timeout_after_the_work_cannot_pass_the_budget(server):
    server.script = lambda request: Answer(status=504, error="Gateway timeout.", worked=True)
    result = play(ask_once, server, options=PRICES, budget=0.07)
    assert "--budget" in result.stop_reason
    assert result.usage.cost_usd == 0 < server.billed <= result.usage.possible_cost_usd <= 0.07


@pytest.mark.parametrize(("own_key", "cost"), [(True, 0.0021), (False, 0.0001)])
def test_openrouters_fee_is_added_to_what_the_users_own_provider_bills(own_key, cost, server, stream):
    charged = {"cost": 0.0001, "is_byok": own_key, "cost_details": {"upstream_inference_cost": 0.002}}
    server.script = in_turn(Answer(FOUND, usage=lambda t: usage(t.input, t.output, t.input + t.output, **charged)))
    assert play(ask_once, server, "openrouter:openai/gpt-4o", stream=stream).usage.cost_usd == pytest.approx(cost)


def test_a_call_that_cost_more_than_its_bound_raises_later_bounds(server):
    async def ask_on(debate):
        for _ in range(9):
            await debate.seat(f"s{len(server.requests)}", RULES, role="speaker").ask(ASK, Finding, tokens=100)

    server.script = lambda request: Answer(FOUND, cost=0.3)
    assert play(ask_on, server, "openrouter:openai/gpt-4o", budget=1).usage.cost_usd == pytest.approx(0.9)
