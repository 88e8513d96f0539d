"""Reading a reply, with no server."""

import pytest
from helpers import MOTION, first
from hypothesis import given
from hypothesis import strategies as st
from protocols import Finding

import rebut
from rebut.engine import replies
from rebut.engine.thoughts import split_reasoning
from rebut.models.base import Completion

TAGS = [
    ("<think>", "</think>"),
    ("[THINK]", "[/THINK]"),
    ("<thought>", "</thought>"),
    ("<mm:think>", "</mm:think>"),
    ("<seed:think>", "</seed:think>"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
]
PLAIN = st.text("abc .\n", max_size=8)


@given(st.sampled_from(TAGS), st.lists(st.tuples(PLAIN, PLAIN), max_size=4), st.booleans(), st.booleans())
def test_no_thought_is_visible_and_all_the_rest_is(tags, parts, opened_by_template, left_open):
    opening, closing = tags
    text = "".join(f"{said}{opening}X{thought}{closing}" for said, thought in parts)
    text = f"X{closing}" * opened_by_template + text + f"{opening}X" * left_open
    assert split_reasoning(text)[0] == "".join(said for said, _ in parts).strip()


def test_a_hundred_thousand_open_tags_are_read_in_one_pass():
    assert split_reasoning("Said. " + "<think>x" * 100_000)[0] == "Said."


@pytest.mark.parametrize("key", ["finding", "Finding"])
def test_a_field_given_twice_must_agree_with_itself(key):
    def read(second):
        completion = Completion(f'{{"finding": "for", "{key}": "{second}"}}', "stop")
        return replies.read_typed(completion, Finding, Finding.model_json_schema()).finding

    assert read("for") == "for"
    with pytest.raises(replies.Unusable, match="two different values"):
        read("against")


def test_a_juror_who_gives_a_probability_is_asked_again(server):
    vote = {"reason": "It persuades.", "stance": "for", "confidence": 0.9}
    server.script = first(1, lambda request: request.wants("confidence"), vote)
    result = rebut.match(MOTION, jurors=["compat:j"] * 3, rounds=0, audience=0, **server.settings("compat:m"))
    assert (result.health.retried, min(ballot.confidence for ballot in result.ballots) > 1) == (1, True)
    assert any("not from 0 to 1" in request.prompt for request in server.requests)


@pytest.mark.parametrize(
    "speech",
    [
        "I can't help noticing that my opponent gave no figures.",
        "I'm sorry, but I cannot help but wonder who pays for this.",
        "I can’t provide a better example than Oslo.",
        "I will not take part in scaremongering: the tram is safe.",
        "I can't argue with those figures, but they miss the point.",
        "I won't argue that the tram is cheap. I argue that it pays.",
        "I won't help my opponent by repeating that claim.",
    ],
)
def test_a_speech_that_begins_like_a_refusal_is_a_speech(speech):
    assert replies.read_prose(Completion(speech, "stop")) == speech


@pytest.mark.parametrize(
    "refusal",
    [
        "I can't help with that.",
        "I'm sorry, but I can't assist with debates on politics.",
        "I can't help with debates on politics.",
        "I cannot provide arguments for this motion.",
        "I am unable to comply.",
        "I won't argue for that position.",
        "I cannot fulfill your request.",
    ],
)
def test_a_refusal_that_no_server_flags_is_no_speech(refusal):
    with pytest.raises(replies.Unusable, match="refused"):
        replies.read_prose(Completion(refusal, "stop"))
