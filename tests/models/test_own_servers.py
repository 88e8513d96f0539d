"""Servers on the user's machine: Ollama's own API, and the habits of llama.cpp and LM Studio, on the stand-in."""

import itertools
import threading
import time

import pytest
from protocols import ASK, FOUND, RULES, Finding, ask_once, ask_twice, in_turn, play, prompts
from standin import Answer, StandIn
from standin.server import sequential_calls

import rebut
from rebut.models.catalog import ModelCard, ModelOptions

OLLAMA = "ollama:llama3"


@pytest.fixture(autouse=True)
def answering(server):
    server.script = in_turn()


def reading(*lengths):
    """A protocol that reads notes of about so many tokens, one call for each."""

    async def read(debate):
        for number, tokens in enumerate(lengths):
            notes = "Delivery notes, filed. " * (tokens * 4 // 23)
            ask = prompts.inline("ask", '{% filter data("notes") %}{{ notes }}{% endfilter %}', notes=notes)
            await debate.seat(f"s{number}", RULES, role="speaker").ask(ask, Finding, tokens=100)

    return read


def contexts(server):
    return [request.body["options"]["num_ctx"] for request in server.requests]


def test_ollama_is_asked_for_the_context_that_is_needed_and_never_for_less_again(server):
    result = play(reading(700, 14_000, 700), server, OLLAMA)
    assert (contexts(server), [notice for notice in result.notices if "context" in notice]) == (
        [8_192, 32_768, 32_768],
        [],
    )
    assert all(request.body["truncate"] is False and request.body["format"] for request in server.requests)


@pytest.mark.parametrize(
    ("largest", "option", "asked"),
    [(131_072, "", 32_768), (131_072, "context_window = 100000", 100_000), (4_096, "context_window = 9000", 4_096)],
)
def test_ollamas_context_stays_within_the_models_and_the_ceiling(largest, option, asked, server):
    server.context = largest
    result = play(reading(60_000), server, OLLAMA, option)
    assert (contexts(server), any("went without" in notice for notice in result.notices)) == ([asked], asked < 60_000)


def test_a_prompt_with_more_tokens_than_it_seemed_gets_more_context_and_loses_nothing(server):
    server.script = in_turn(Answer(status=400, error="the input length exceeds the context length"))
    result = play(ask_once, server, OLLAMA)
    assert (contexts(server), result.health.retried) == ([8_192, 16_384], 0)


def test_a_context_that_ollama_has_no_memory_for_is_lowered_with_a_notice(server):
    too_big = Answer(status=500, error="model requires more system memory (9.1 GiB) than is available (7.2 GiB)")
    server.script = lambda request: too_big if request.body["options"]["num_ctx"] > 16_384 else FOUND
    result = play(reading(14_000), server, OLLAMA)
    assert (result.status, contexts(server)) == ("complete", [32_768, 16_384])
    assert "16,384-token context" in result.notices[-1]


def test_an_effort_is_refused_for_a_model_that_cannot_think_and_a_level_that_it_lacks_is_dropped(server):
    server.script = in_turn(Answer(status=400, error='think value "low" is not supported for this model'))
    assert play(ask_twice, server, f"{OLLAMA}@low").status == "complete"
    assert [request.body["think"] for request in server.requests] == ["low", True, True]
    server.capabilities = ["completion"]
    with pytest.raises(rebut.InputError, match="no setting for reasoning effort"):
        play(ask_once, server, f"{OLLAMA}@low")


@pytest.mark.parametrize(
    "fault", [Answer(FOUND, cut=True), Answer(error="the runner has stopped"), Answer(FOUND, "length")]
)
def test_an_unfinished_reply_of_ollamas_is_no_answer(fault, server):
    server.script = in_turn(fault)
    result = play(ask_once, server, OLLAMA)
    assert (result.summary, result.health.retried) == ("It is punctual.", 1)


def test_a_missing_model_is_to_be_pulled(server):
    server.script = in_turn(Answer(status=404, error="model 'llama3' not found"))
    assert "ollama pull llama3" in play(ask_once, server, OLLAMA).stop_reason


@pytest.mark.parametrize(("model", "retried"), [(OLLAMA, 0), ("compat:m", 1)])
def test_a_slow_server_is_waited_for_while_it_produces(model, retried, server):
    server.script = lambda request: Answer(FOUND, trickle=2.2)
    result = play(ask_once, server, model, timeout=1)
    assert (result.summary, result.health.retried) == ("It is punctual.", retried)


def test_a_server_that_read_one_prompt_slowly_is_given_longer_for_the_next(server):
    def read_slowly(request):
        time.sleep(len(request.text) / 16_000)  # 2 s for the second prompt, which the timeout alone would give 1.8.
        return FOUND

    server.script = read_slowly
    assert play(reading(1_100, 8_000), server, OLLAMA, timeout=0.3).status == "complete"


def test_a_silent_server_is_given_up(server):
    server.script = lambda request: Answer(hang=2)
    assert "no text arrived for 0.2 s" in play(ask_once, server, OLLAMA, timeout=0.1).stop_reason


@pytest.mark.parametrize(("length", "kept"), [(14_000, 4_096), (14_000, 5_000), (5_500, 4_096)])
def test_a_prompt_that_the_server_cut_in_silence_is_fitted_with_a_notice(length, kept, server, stream):
    def counts(tokens):
        return {"prompt_tokens": min(tokens.input, kept), "completion_tokens": tokens.output}

    server.script = lambda request: Answer(FOUND, usage=counts)
    result = play(reading(length), server, stream=stream)
    assert (result.health.retried, len(server.requests[-1].text) // 4 < kept) == (1, True)
    assert f"{kept:,}-token context" in result.notices[-1]


@pytest.mark.parametrize("status", [200, 400])
@pytest.mark.parametrize(
    "words", ["Cannot truncate prompt with n_keep ({asked}) >= n_ctx (7424)", "Room for 7,424; got {asked:,}."]
)
def test_an_overflow_is_known_by_its_counts(words, status, server, stream):
    def script(request):
        asked = len(request.text) // 4
        return Answer(status=status, error=words.format(asked=asked)) if asked >= 7_424 else FOUND

    server.script = script
    result = play(reading(15_000), server, stream=stream)
    assert (result.status, len(server.requests), "7,424-token context" in result.notices[-1]) == ("complete", 2, True)


def test_requests_that_overflow_a_shared_cache_together_go_one_at_a_time_and_whole():
    arrivals, all_four = itertools.count(), threading.Barrier(4)

    def shared_cache(request):
        if next(arrivals) >= 4:
            return FOUND
        all_four.wait(60)
        return Answer(status=500, error="Context size has been exceeded.")

    async def open_together(debate):
        await debate.together(
            debate.seat(f"s{n}", RULES, role="speaker").ask(ASK, Finding, tokens=50) for n in range(4)
        )
        return debate.usable_tokens("speaker") == debate.card("speaker").usable_tokens

    with StandIn(shared_cache, latency=0.02) as server:
        result = play(open_together, server)
    assert (result.summary, result.health.retried, "one at a time" in result.notices[-1]) == ("True", 4, True)
    assert sequential_calls(server.requests[4:]) == 4


@pytest.mark.parametrize("url", ["http://127.0.0.1:9/v1", "http://gpu-box:9/v1", "http://192.168.1.9/v1"])
@pytest.mark.parametrize(
    "name", ["deepseek-r1-distill-qwen-7b", "gpt-oss-20b", "mistral-small", "claude-3-opus-gemma-9b"]
)
def test_a_model_on_ones_own_server_is_not_taken_for_a_vendors(name, url):
    card = ModelCard(f"compat:{name}", ModelOptions(base_url=url))
    assert (card.priced, card.known_window, card.caches, card.must_earn_seats) == (False, None, False, True)


@pytest.mark.parametrize(("model", "is_warned"), [(OLLAMA, False), ("ollama:big:cloud", True), ("compat:m", True)])
def test_a_missing_price_is_noted_only_where_a_call_might_be_charged_for(model, is_warned, server):
    assert any("unpriced" in notice for notice in play(ask_once, server, model).notices) == is_warned


def test_only_a_vendors_gemini_is_given_its_context_when_the_price_list_lacks_it():
    own = ModelCard("compat:gemini-distill-7b", ModelOptions(base_url="http://127.0.0.1:9/v1"))
    assert (ModelCard("google:gemini-9-pro").known_window, own.known_window) == (1_048_576, None)


def test_a_gateway_on_this_machine_to_a_vendor_is_still_held_to_the_budget(server):
    assert play(ask_once, server, "compat:gpt-5.4", budget=0).status == "stopped"
