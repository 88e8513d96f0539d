"""Caps hold with many calls in flight. The format here asks sixty seats at once."""

import pytest
from helpers import always, configure, first, is_bull_opening
from protocols import ask_once, in_turn, play
from standin import Answer

import rebut
from rebut.api import formats
from rebut.engine.format import Format
from rebut.engine.templates import Prompts
from rebut.options.base import Options
from rebut.record.results import Outcome, Result
from rebut.runner.config import Config
from rebut.studies import registry

PRICED = '[models."compat:stand-in-1"]\ninput_price = 10\noutput_price = 100\nreasoning_tokens = 0'


async def chorus(debate, options):
    rules = Prompts()("ground_rules", spec=debate.spec)
    seats = [debate.seat(f"voice-{n}", rules, role="judge") for n in range(60)]
    await debate.together(seat.say(rules, tokens=100) for seat in seats)
    return Outcome(summary="Sung.")


@pytest.fixture
def sing(server, database, monkeypatch):
    format = Format("chorus", chorus, Options, Result, lambda _: ["judge"], lambda *_: [])
    for module in (formats, registry):
        monkeypatch.setattr(module, "find_format", lambda _: format)
    configure(PRICED)
    server.latency = 0.1
    server.script = lambda request: "La la. " * 50

    def run(**caps):
        settings = {"model": "compat:stand-in-1", "base_url": server.url, "concurrency": 50}
        return rebut.run("chorus", "Sing", **settings | caps)

    return run


def test_a_call_cap_holds_with_fifty_in_flight(sing, server):
    stopped = sing(max_calls=53, stream=True)
    assert (stopped.status, stopped.health.valid, len(server.requests)) == ("stopped", 53, 53)
    assert rebut.resume(stopped.id, max_calls=60).status == "complete"
    assert len(server.requests) == 60


@pytest.mark.parametrize("budget", [0.05, 0.5])
def test_a_budget_holds_with_fifty_in_flight(sing, server, budget):
    stopped = sing(budget=budget)
    billed = sum(len(request.text) // 4 * 10 + (350 // 4 + 1) * 100 for request in server.requests) / 1e6

    assert (stopped.status, stopped.usage.cost_usd) == ("stopped", pytest.approx(billed))
    assert budget - 0.02 < billed <= budget  # It stops only when the next call really might not fit.
    assert "--budget" in stopped.stop_reason
    assert rebut.resume(stopped.id, budget=1).status == "complete"
    assert len(server.requests) == 60


def test_a_budget_of_nothing_sends_nothing(decide, server):
    configure(PRICED)
    assert ("--budget" in decide(budget=0).stop_reason, server.requests) == (True, [])


def test_the_default_cap_is_five_dollars(decide):
    configure('[models."compat:stand-in-1"]\ninput_price = 200\noutput_price = 200')
    result = decide()
    assert "$5 is reached" in result.stop_reason
    assert 0 < result.usage.cost_usd <= 5


def test_an_unpriced_model_is_not_called_free(decide):
    result = decide(roles={"judge": "compat:gpt-4o"})
    assert (result.usage.cost_usd, result.usage.unpriced_models) == (None, ["compat:stand-in-1"])
    assert result.usage.priced_cost_usd > 0
    assert "plus unpriced" in rebut.export(result.id)


@pytest.mark.parametrize(("fault", "billed"), [(Answer(cut=True), True), (Answer(status=503, error="Busy."), False)])
def test_a_lost_reply_counts_at_its_bound_and_a_turned_away_request_does_not(server, stream, fault, billed):
    configure(PRICED)
    server.script = in_turn(fault)
    call, _ = rebut.audit(play(ask_once, server, "compat:stand-in-1", stream=stream).id).calls
    assert (call.cost_usd > call.request["max_tokens"] * 100 / 1e6) == billed
    assert (call.cost_usd == 0) != billed


def test_a_server_that_reports_no_usage_is_not_free(decide, server, stream):
    configure(PRICED)
    server.script = always(lambda _: True, Answer(usage=False))
    usage = decide(stream=stream).usage
    assert usage.possible_cost_usd > usage.cost_usd > usage.output_tokens * 100 / 1e6 > 0


@pytest.mark.parametrize(("status", "after_resuming"), [(500, "complete"), (504, "stopped")])
def test_failed_calls_are_shown_apart_and_resuming_sets_an_outage_aside(
    decide, database, server, status, after_resuming
):
    prices = {"input_price": 10, "output_price": 100, "reasoning_tokens": 0}
    config = Config(models={"compat:stand-in-1": prices}, limits={"backoff": 0, "attempts": 10})
    server.script = always(is_bull_opening, Answer(status=status, error="It broke."))
    stopped = decide(budget=2, config=config)
    known, possible = stopped.usage.cost_usd, stopped.usage.possible_cost_usd
    assert known == pytest.approx(sum(call.cost_usd for call in rebut.audit(stopped.id).calls if call.state == "valid"))
    assert 0 < known < 0.2 and 1.5 < known + possible <= 2
    assert f"${known:.4f} is known to be spent, up to ${possible:.4f} more may have been" in stopped.stop_reason
    assert f"perhaps up to ${known + possible:.2f} in all" in rebut.export(stopped.id)

    server.script = lambda request: None
    resumed = rebut.resume(stopped.id)
    assert (resumed.status, resumed.usage.possible_cost_usd) == (after_resuming, pytest.approx(possible))


def test_resuming_again_and_again_sets_an_outage_aside_only_once(sing, server):
    answer, server.latency = server.script, 0
    server.script = first(20, lambda _: True, Answer(status=500, error="It broke."))
    stopped = sing(budget=0.2, max_calls=10)
    server.script = answer
    for _ in range(3):
        resumed = rebut.resume(stopped.id, max_calls=300)
    assert "The budget of $0.2 is reached" in resumed.stop_reason
    assert 0.18 < resumed.usage.cost_usd <= 0.2 < resumed.usage.cost_usd + resumed.usage.possible_cost_usd
