"""No failure becomes an opinion. Every case runs over real HTTP, and is also streamed where that could matter."""

import json
import os
import re
from pathlib import Path

import pytest
from helpers import MOTION, always, configure, first, is_bull_opening, is_ruling, write_files
from protocols import ask_once
from protocols import play as play_bare
from standin import Answer, play
from standin.players import ruling

import rebut
from rebut.runner.config import Config

KEY = "sk-test-0123456789abcdefghij"


@pytest.fixture
def run(decide, stream):
    return lambda **settings: decide(stream=stream, **settings)


def against(request):
    """A ruling that the default player would not give, so that a test can tell that it was read."""
    return json.dumps(ruling(request, "against"), ensure_ascii=False)


def openings(server):
    return [request for request in server.requests if is_bull_opening(request)]


UNUSABLE = {
    "empty": Answer(""),
    "blank": Answer(" \n"),
    "cap spent on reasoning": Answer("", finish="length", reasoning="Let me think."),
    "cap spent in a think block": Answer("<think>On one hand", finish="length"),
    "only a think block": Answer("<think>I would say for.</think>"),
    "cut at the cap": lambda request: Answer(against(request)[:-20], finish="length"),
    "whole but cut off": lambda request: Answer(against(request), finish="length"),
    "cut and called finished": lambda request: Answer(against(request)[:-2]),
    "ended early": lambda request: Answer(against(request), cut=True),
    "refused": Answer("", refusal="I cannot do that."),
    "filtered": lambda request: Answer(against(request), finish="content_filter"),
    "no choice": Answer("I need more information before I can choose for or against."),
    "no verdict field": lambda request: Answer(against(request).replace('"verdict"', '"leaning"')),
    "no such label": lambda request: Answer(ruling(request) | {"verdict": "probably for"}),
    "mark out of range": lambda request: Answer(against(request).replace('"honesty": 5', '"honesty": 50')),
    "true for a mark": lambda request: Answer(against(request).replace('"honesty": 5', '"honesty": true')),
    "two rulings": lambda request: Answer(f"They said {json.dumps(ruling(request, 'for'))}. I say {against(request)}"),
    "error inside 200": Answer(error="Upstream fell over."),
}


# A stream reports these in its own way. The other faults lie in the text, which is read alike however it came.
ALSO_STREAMED = [
    "empty",
    "cap spent on reasoning",
    "whole but cut off",
    "ended early",
    "refused",
    "filtered",
    "error inside 200",
]


@pytest.mark.parametrize(
    ("fault", "stream"), [*((fault, False) for fault in UNUSABLE), *((fault, True) for fault in ALSO_STREAMED)]
)
def test_an_unusable_reply_is_retried_and_then_stops_the_run(run, server, fault):
    server.script = always(is_ruling, UNUSABLE[fault])
    result = run(rounds=0)

    assert (result.status, result.verdict, result.rulings) == ("stopped", None, [])
    assert [failure.role for failure in result.failures] == ["judge", "judge"]
    assert result.health.failed == 2
    assert result.health.retried == len(server.asked("verdict")) - 2 >= 4
    assert result.claims


def test_a_run_that_unusable_replies_stopped_tries_again_when_it_is_resumed(decide, server):
    server.script = always(is_ruling, UNUSABLE["no choice"])
    stopped = decide()
    server.script = first(1, is_ruling, UNUSABLE["no choice"])
    resumed = rebut.resume(stopped.id)
    assert (resumed.verdict, resumed.failures) == ("for", [])


def test_an_empty_reply_is_asked_again_with_more_room(run, server):
    server.script = first(2, is_bull_opening, Answer("", finish="length", reasoning="Hmm."))
    assert run().health.retried == 2
    rooms = [request.body["max_tokens"] for request in openings(server)]
    assert rooms[0] * 2 == rooms[1] < rooms[2]


READABLE = {
    "fenced": "```json\nRULING\n```",
    "in prose": "Here is my ruling {as asked}: RULING I hope that helps.",
    "think block": '<think>Perhaps {"verdict": "for"</think>RULING',
    "only a closing tag": 'Perhaps {"verdict": "for"}.\n</think>\n\nRULING',
    "only an opening tag": '<think>Perhaps {"verdict": "for"}. No.\nRULING',
    "another's verdict quoted": 'A colleague wrote {"verdict": "for"}, verdict: FOR. Mine: RULING',
}
RESPELLINGS = [
    ('"verdict": "against"', '"verdict": "AGAINST"'),
    ('"verdict": "against"', '"Verdict": " ａｇａｉｎｓｔ"'),
    ('"honesty": 5', '"honesty": "7"'),
    ('"honesty": 5', '"honesty": 7.5'),
    ('"honesty": 5', '"honesty": "７"'),
    ("points one way.", "is clear, though the Bull wrote 'verdict: for' and </think>."),
]


@pytest.mark.parametrize("wrapping", READABLE)
def test_a_wrapped_reply_is_read_without_a_second_call(decide, server, wrapping):
    server.script = always(is_ruling, lambda request: READABLE[wrapping].replace("RULING", against(request)))
    result = decide(rounds=0)
    assert (result.verdict, result.health.retried) == ("against", 0)


@pytest.mark.parametrize(("usual", "given"), RESPELLINGS)
def test_a_respelt_value_is_read_without_a_second_call(decide, server, usual, given):
    server.script = always(is_ruling, lambda request: against(request).replace(usual, given))
    result = decide(rounds=0)
    assert (result.verdict, result.health.retried) == ("against", 0)
    assert result.rulings[0].marks["for"].honesty == (7.5 if "7.5" in given else 7 if "honesty" in given else 5)


@pytest.mark.parametrize("form", ["<think>PRIVATE</think>{}", "PRIVATE</think>{}", "<think>PRIVATE {}", "{}"])
def test_reasoning_reaches_no_other_request(run, server, form):
    server.script = lambda request: Answer(form.format(json.dumps(play(request))), reasoning="PRIVATE")
    result = run()
    assert result.verdict == "for"
    assert not any("PRIVATE" in request.text for request in server.requests)
    assert "PRIVATE" not in rebut.export(result.id, "html")


def test_retry_after_holds_back_every_call_to_the_endpoint(decide, server):
    server.script = first(1, is_bull_opening, Answer(status=429, error="Slow down.", headers={"Retry-After": "1"}))
    result = decide(concurrency=1, roles={"bear": "compat:another-1"})

    assert (result.verdict, result.health.retried) == ("for", 1)
    _, limited, *later = server.requests
    assert later[0].model != limited.model
    assert all(request.arrived >= limited.left + 0.95 for request in later)


@pytest.mark.parametrize("status", [429, 500, 502, 503, 529])
def test_a_busy_server_is_retried_a_bounded_number_of_times(server, stream, status):
    server.script = lambda request: Answer(status=status, error="Busy.")
    result = play_bare(ask_once, server, stream=stream, config=Config(limits={"backoff": 0}))
    assert (result.status, len(server.requests)) == ("stopped", 6)
    assert str(status) in result.stop_reason


def test_an_hour_long_retry_after_stops_the_run_instead_of_hanging(run, server):
    server.script = always(is_bull_opening, Answer(status=429, error="Quota.", headers={"Retry-After": "3600"}))
    assert "3,600 s" in run().stop_reason
    assert len(openings(server)) == 1


def test_keep_alives_do_not_defeat_the_deadline(server, stream):
    server.script = lambda request: Answer(hang=60)
    stopped = play_bare(ask_once, server, "openai:gpt-5.4", timeout=0.2, stream=stream)
    assert "no complete reply within 0.2 s" in stopped.stop_reason


def test_a_server_that_is_not_running_is_named(run, server):
    server.__exit__()
    assert f"cannot connect to {server.url}" in run().stop_reason


@pytest.mark.parametrize(("status", "remedy"), [(401, "REBUT_API_KEY"), (402, "Add credit"), (404, "model's name")])
def test_a_refusal_is_not_retried_and_the_role_can_be_recast(decide, server, status, remedy):
    server.script = always(
        lambda request: is_ruling(request) and request.model == "broke", Answer(status=status, error="No.")
    )
    stopped = decide(roles={"judge": "compat:broke"})

    assert (stopped.status, stopped.verdict, stopped.health.retried) == ("stopped", None, 0)
    assert all(part in stopped.stop_reason for part in ("judge", "compat:broke", str(status), remedy))
    before = len(server.requests)

    resumed = rebut.resume(stopped.id, roles={"judge": "compat:solvent"})
    assert (resumed.verdict, resumed.cast["judge"]) == ("for", "compat:solvent")
    assert [request.model for request in server.requests[before:]] == ["solvent", "solvent"]


@pytest.mark.parametrize(
    ("parameter", "complaint"),
    [
        ("response_format", "response_format json_schema is not supported"),
        ("response_format", "Bad request"),
        ("temperature", "Unsupported parameter: 'temperature'"),
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
    ],
)
def test_a_refused_parameter_is_dropped_once_for_that_model(decide, server, parameter, complaint):
    refuses = lambda request: request.model == "picky" and parameter in request.body  # noqa: E731
    server.script = always(refuses, Answer(status=400, error=complaint))
    result = decide(roles={"bull": "compat:picky"})

    assert (result.verdict, result.health.retried) == ("for", 1)
    assert all(parameter in request.body for request in server.requests if request.model != "picky")


def long_folder(tmp_path):
    def text(verb, n):
        return " ".join(
            f"The tram {verb} district {n}-{k} in ways that the report sets out at length." for k in range(9)
        )

    files = {f"{verb}{n}.txt": text(verb, n) for verb in ("improves", "harms") for n in range(20)}
    return write_files(tmp_path / "long", files)


def test_what_exceeds_the_context_is_trimmed_equally_and_disclosed(decide, server, tmp_path):
    def wordy(request):
        return {"points": [point | {"argument": "It matters. " * 150} for point in play(request)["points"]]}

    configure('[models."compat:narrow"]\ncontext_window = 4000')
    server.script = always(lambda request: request.wants("points"), wordy)
    # So narrow a context has no turns for tools, so the one search that code makes must find something for each side.
    notes = {"a.txt": f"{MOTION}. The tram improves trade.", "b.txt": f"{MOTION}. The tram harms the market."}
    result = decide(
        docs=write_files(long_folder(tmp_path), notes), roles={"bear": "compat:narrow", "judge": "compat:narrow"}
    )

    assert result.status == "complete"
    narrow = [request for request in server.requests if request.model == "narrow"]
    assert all(len(request.text) / 3.5 + request.body["max_tokens"] <= 4000 for request in narrow)
    bull, bear = (len(request.text) for request in server.asked("points"))
    assert abs(bull - bear) < 400
    for request in server.asked("verdict"):
        one, other = re.findall(r'(?s)<data name="claims \w+">(.*?)left out for length', request.prompt)
        assert len(one) == pytest.approx(len(other), rel=0.2)
    assert any(
        "characters of claims for" in notice and "characters of claims against" in notice for notice in result.notices
    )


def test_a_context_that_proves_smaller_than_assumed_is_learned(run, server, tmp_path):
    too_long = Answer(status=400, error="This model's maximum context length is 4096 tokens.")
    server.script = always(lambda request: len(request.text) > 12_000, too_long)
    result = run(docs=long_folder(tmp_path))
    assert result.status == "complete"
    assert any("went without" in notice for notice in result.notices)


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_a_key_that_the_server_echoes_is_kept_nowhere(run, server, monkeypatch, caplog, status):
    monkeypatch.setenv("REBUT_API_KEY", KEY)
    echo = lambda request: Answer(status=status, error=f"Bad: {request.headers['authorization']} {KEY[:20]}...")  # noqa: E731
    server.script = always(is_ruling, echo)
    events = []
    result = run(rounds=0, on_event=events.append)

    assert "[key]" in result.stop_reason
    exports = [rebut.export(result.id, kind) for kind in ("markdown", "json", "html")]
    stored = [
        path.read_bytes().decode("latin-1") for path in Path(os.environ["REBUT_HOME"]).rglob("*") if path.is_file()
    ]
    assert not any(KEY[:16] in text for text in [*exports, *stored, caplog.text, repr(events), repr(result)])
