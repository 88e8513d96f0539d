"""Runs against a real llama.cpp server. Its model is too small to answer well, so only the protocol is judged."""

import json
import re
from typing import Literal

import httpx2
import jsonschema
import pytest
from helpers import AGAINST, FOR, MOTION, TASK, write_files
from llama_server import CONTEXT, serving
from protocols import RULES, play, prompts

import rebut
from rebut.authoring import Reply
from rebut.formats.match.juror import SmallVote
from rebut.runner.config import Config
from rebut.tools.moves import Move, Offer, move_schema

pytestmark = [pytest.mark.embedded, pytest.mark.xdist_group("llama.cpp")]
MODEL = "compat:smol"
POOR_ANSWERS = re.compile(r"the reply was (cut short|unreadable|empty)|not done after")


@pytest.fixture(scope="module")
def url(smallest_gguf, tmp_path_factory):
    pytest.importorskip("xllamacpp")
    with serving(smallest_gguf, tmp_path_factory.mktemp("llama")) as address:
        yield address


@pytest.fixture(scope="module")
def narrow_url(smallest_gguf, tmp_path_factory):
    """A server whose context is quick to fill."""
    pytest.importorskip("xllamacpp")
    with serving(smallest_gguf, tmp_path_factory.mktemp("llama"), context=1_024) as address:
        yield address


def run(format, folder, **settings):
    docs = write_files(folder / "docs", {"air.txt": FOR["air.txt"], "cost.txt": AGAINST["cost.txt"]})
    if format == "plan":
        workspace = write_files(folder / "work", {"figures.txt": "North: 2\nSouth: 3\n"})
        return rebut.plan(TASK, workspace=workspace, rounds=1, max_steps=1, approve_plan=True, yes=True, **settings)
    if format == "match":
        return rebut.match(MOTION, jurors=[MODEL], rounds=0, audience=0, **settings)
    return rebut.run(format, MOTION, docs=docs, **settings)


@pytest.mark.parametrize(("format", "stream"), [("decide", False), ("plan", True), ("check", True)])
def test_every_request_is_taken_and_every_whole_reply_fits_its_schema(format, url, stream, tmp_path):
    options = {"profile": "small", "context_window": CONTEXT, "reasoning_tokens": 100, "concurrency": 1}
    config = Config(models={MODEL: options}, retrieval="keyword", clerk="model", limits={"attempts": 2}, seed=1)
    events = []
    result = run(format, tmp_path, model=MODEL, base_url=url, config=config, stream=stream, on_event=events.append)
    calls = rebut.audit(result.id).calls

    assert result.status == "complete" or POOR_ANSWERS.search(result.stop_reason), result.stop_reason
    assert calls and [call.error for call in calls if call.error and not POOR_ANSWERS.search(call.error)] == []
    assert all(0 < call.output_tokens <= call.request["max_tokens"] for call in calls)
    for call in calls:
        if call.request["schema"] and "cut short" not in call.error:
            jsonschema.validate(json.loads(call.reply, strict=False), call.request["schema"])
    assert stream or not any(event.type == "speaking" and event.text for event in events)


def test_a_small_jurors_vote_is_held_to_its_pattern(url, server):
    async def vote(debate):
        ask = prompts.inline("ask", "Should we build a tram line? Vote.")
        return (await debate.seat("speaker", RULES).ask(ask, SmallVote, tokens=150)).reason

    result = play(vote, server, options='profile = "small"\nreasoning_tokens = 0', base_url=url, seed=1)
    assert re.fullmatch(r"[^.]{1,240}\.", result.summary), result.stop_reason


def test_every_schema_of_the_capable_profile_compiles_to_a_grammar(url, server, tmp_path):
    for format in ("decide", "plan", "match", "check", "panel", "research", "solo"):
        run(format, tmp_path, model=MODEL, base_url=server.url, retrieval="keyword")
    formats = {json.dumps(request.body["response_format"]) for request in server.requests if request.schema}
    assert len(formats) > 15
    for sent in formats:
        asked = {"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 2, "response_format": json.loads(sent)}
        reply = httpx2.post(f"{url}/chat/completions", json=asked, timeout=120, trust_env=False)
        assert reply.status_code == 200, (reply.text, sent)
        assert reply.json()["choices"][0]["finish_reason"] == "length"


def test_a_capable_models_tool_call_can_have_arguments(url, server):
    async def call_a_tool(debate):
        ask = prompts.inline("ask", 'Repeat this: {"step": 1, "tool": "read", "arguments": {"path": "a.txt"}}')
        schema = move_schema([Offer("read", "Read a file.", {})])
        return bool((await debate.seat("speaker", RULES).ask_loosely(ask, Move, schema, tokens=80)).arguments)

    assert play(call_a_tool, server, options="reasoning_tokens = 0", base_url=url).summary == "True"


def test_the_servers_real_context_is_learned_from_its_first_refusal(narrow_url, server):
    async def read_too_much(debate):
        notes = prompts.inline("ask", '{% filter data("notes") %}{{ notes }}{% endfilter %}', notes="Notes " * 2_000)
        await debate.quorum([debate.seat("speaker", RULES).say(notes, tokens=5)], need=0, of="replies")

    options = "reasoning_tokens = 0\ncontext_window = 32768"
    result = play(read_too_much, server, options=options, base_url=narrow_url, max_calls=2, stream=True)
    refused, taken = rebut.audit(result.id).calls
    assert ("context size" in refused.error, "HTTP" in taken.error) == (True, False)
    assert any("1,024-token context" in notice for notice in result.notices)


def test_requests_that_overflow_the_default_slots_together_are_sent_again_whole(narrow_url, server):
    class Verdict(Reply):
        punctual: Literal["yes", "no"]

    async def read_together(debate):
        notes = '{% filter data("times") %}{{ times }}{% endfilter %}\nIs the depot punctual?'
        asks = [prompts.inline("ask", notes, times=str(number) * 450) for number in range(2)]
        await debate.together(
            debate.seat(f"s{number}", RULES, role="speaker").ask(ask, Verdict, tokens=40)
            for number, ask in enumerate(asks)
        )
        return debate.card("speaker").served.parameters, debate.card("speaker").context_window

    result = play(read_together, server, options="reasoning_tokens = 0", base_url=narrow_url)
    assert result.summary == "(134515008, 1024)", result.stop_reason
    assert ["one at a time" in notice for notice in result.notices if "unpriced" not in notice] == [True]
