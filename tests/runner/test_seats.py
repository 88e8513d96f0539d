"""A model that is small, or local and of unknown size, earns the seats of clerk and judge."""

import pytest
from helpers import MOTION, configure, is_ruling
from standin import Answer, candidate
from standin.candidate import is_seat_test

import rebut
from rebut.models import embedded
from rebut.models.catalog import ModelCard

SEAT_TEST_CALLS = 8


@pytest.fixture(autouse=True)
def unknown_size(server):
    server.parameters = None


def fails(seat, *models):
    """A script under which these models, or all, fail the test for one seat or for both."""

    def script(request):
        is_for_it = seat == "both" or request.wants("winner") == (seat == "judge")
        if is_seat_test(request) and is_for_it and (not models or request.model in models):
            return candidate.credulous(request)
        return None

    return script


def examined(server):
    return [request.model for request in server.requests if is_seat_test(request)]


def test_the_test_is_taken_once_and_is_in_the_record_and_the_estimate(decide, server, docs):
    def estimate():
        return rebut.estimate("decide", MOTION, model="compat:stand-in-1", base_url=server.url, docs=docs).usage.calls

    before, first = estimate(), decide()
    assert (first.verdict, first.usage.calls, len(examined(server))) == ("for", len(server.requests), SEAT_TEST_CALLS)
    assert first.usage.calls - decide().usage.calls == before - estimate() == SEAT_TEST_CALLS


def test_a_profile_or_a_large_size_skips_it(decide, server):
    server.script = fails("both")
    configure('[models."compat:vouched"]\nprofile = "capable"')
    assert decide(model="compat:vouched").verdict == "for"
    server.parameters = 32 * 10**9
    assert (decide(model="ollama:large").verdict, examined(server)) == ("for", [])


@pytest.mark.parametrize(
    ("name", "is_tested"),
    [
        ("openrouter:meta-llama/llama-3.2-3b-instruct", True),
        ("google:gemma-3n-e4b-it", True),
        ("openrouter:qwen/qwen3-235b-a22b", False),
        ("ollama:gpt-oss:120b-cloud", False),
        ("openai:gpt-5.4-mini", False),
    ],
)
def test_a_hosted_model_takes_it_if_its_name_says_that_it_is_small(name, is_tested):
    assert ModelCard(name).must_earn_seats == is_tested


def test_a_clerk_that_fails_vouches_for_nothing(decide, server, hosted):
    server.script, server.parameters = fails("clerk"), 25 * 10**8
    result = decide(model="ollama:small")
    assert {claim.status for claim in result.claims if claim.author != "judge"} == {"unverified"}
    assert any("failed the clerk's test: it marked as supported 8 of 8" in notice for notice in result.notices)
    assert all(call.seat.startswith("seat-test") for call in rebut.audit(result.id).calls if call.role == "clerk")
    assert [claim.label for claim in rebut.check("The tram line improves the air.", **hosted).claims] == ["unknown"]


@pytest.mark.parametrize(("clerk", "is_replaced"), [("auto", True), ("model", False)])
def test_the_embedded_reader_replaces_it_unless_that_was_refused(clerk, is_replaced, server, hosted, monkeypatch):
    server.script = lambda request: {"city": "Paris"} if request.wants("city") else fails("clerk")(request)
    seats = rebut.list_models("compat:m-1", test=True, base_url=server.url).trials["compat:m-1"].seats
    assert (seats.clerk, seats.judge) == (False, True)
    monkeypatch.setattr(embedded, "available", lambda: True)
    notices = rebut.estimate("decide", MOTION, clerk=clerk, **hosted).notices
    assert any("embedded entailment" in notice for notice in notices) == is_replaced


@pytest.mark.parametrize("format", ["decide", "solo", "panel"])
def test_a_judge_that_fails_does_not_rule_and_a_better_one_can_afterwards(format, server, hosted):
    server.script = fails("judge", "m-1")
    result = rebut.run(format, MOTION, **hosted)
    assert (result.status, result.choice, result.decided_by) == ("complete", None, "nobody")
    assert result.summary.startswith("Undecided") and not any(map(is_ruling, server.requests))
    assert any("it got 3 of 6 rulings right" in notice for notice in result.notices)

    assert "does not rule" in rebut.rejudge(result.id).stop_reason
    assert rebut.rejudge(result.id, model="compat:m-2").verdict == "for"


def test_another_model_of_the_cast_rules_if_it_passes(decide, server):
    server.script = fails("judge", "stand-in-1", "weak")
    result = decide(roles={"bull": "compat:weak", "bear": "compat:strong"})
    assert (result.verdict, result.cast["judge"]) == ("for", "compat:strong")
    assert {request.model for request in server.requests if is_ruling(request)} == {"strong"}


def test_research_is_concluded_by_code_if_the_judge_fails(server, hosted):
    server.script = fails("both")
    result = rebut.research(MOTION, rounds=1, **hosted)
    assert (result.status, [call for call in rebut.audit(result.id).calls if call.seat == "judge"]) == ("complete", [])


def test_unreadable_replies_fail_the_test_but_an_outage_does_not(decide, server):
    server.script = lambda request: Answer(status=503, error="Loading.") if is_seat_test(request) else None
    stopped = decide()
    server.script = lambda request: None
    assert (stopped.status, rebut.resume(stopped.id).verdict) == ("stopped", "for")

    server.script = lambda request: "Well, it depends." if is_seat_test(request) else None
    assert decide(model="compat:rambler").decided_by == "nobody"
