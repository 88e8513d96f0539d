"""Seats that use the tools in a run: their allowance, what they may then cite, replay and coverage."""

import pytest
from helpers import MOTION, always, configure, is_bull_opening, reads, write_files
from standin.reading import calls, may_call, point, shown

import rebut
from rebut.engine import tool_calls
from rebut.engine.replies import Unusable
from rebut.models.base import Completion

CLAUSE = "Clause 150 says that the depot lease improves each spring."


@pytest.fixture
def large(docs):
    lines = [f"Clause {n} is about the upkeep of fence number {n} and nothing else at all." for n in range(1, 301)]
    lines[149] = CLAUSE
    return write_files(docs, {"lease.txt": "\n\n".join(lines)})


def test_a_seat_cites_what_it_opened_and_the_answer_says_how_much_was_seen(decide, server, large):
    opens = reads(("open", {"file": "lease", "place": "lines 281-339"}), ("fetch", {}), when=is_bull_opening)

    def script(request):
        found = [point(text, key) for key, text in shown(request) if text == CLAUSE]
        return opens(request) or ({"points": found} if request.wants("points") and found else None)

    server.script, events = script, []
    result = decide(reading=0, lookups=1, rounds=0, on_event=events.append)

    assert [(claim.text, claim.status) for claim in result.claims if claim.id == "F1"] == [(CLAUSE, "supported")]
    assert any("There is no such tool" in request.prompt for request in server.requests)
    assert ("bull", "bull opens lease, lines 281-339") in [(e.seat, e.text) for e in events if e.type == "progress"]
    sent = "".join(request.text for request in server.requests)
    seen = sum(f"] Clause {n} " in sent for n in range(1, 301)) / 300
    assert result.sources.coverage[str(large / "lease.txt")] == pytest.approx(seen, abs=0.01)
    assert f"the models saw {result.sources.coverage[str(large / 'lease.txt')]:.0%} of lease.txt" in rebut.export(
        result.id
    )


def test_rivals_get_the_same_turns_the_estimate_covers_them_and_resuming_repeats_none(decide, server, large, hosted):
    server.script = always(may_call, calls(("find", {"text": "fence"})))
    stopped = decide(reading=0, lookups=2, max_calls=6)
    with pytest.raises(rebut.InputError, match="must keep them"):
        rebut.resume(stopped.id, lookups=3)
    result = rebut.resume(stopped.id, max_calls=100)

    made = rebut.audit(result.id).calls
    assert (stopped.status, result.status) == ("stopped", "complete")
    assert len({call.call for call in made}) == len(made) == len(server.requests)
    turns = [sum(call.seat == seat and '{"calls"' in call.reply for call in made) for seat in ("bull", "bear")]
    assert turns == [3, 3]  # Two for the opening, and one for cross-examination.
    assert rebut.estimate("decide", MOTION, {"reading": 0}, **hosted, lookups=2).usage.calls >= len(made)


def test_a_model_with_8192_tokens_of_context_can_look_again(decide, server, large):
    configure('[models."compat:stand-in-1"]\ncontext_window = 8192')
    server.script = reads(("find", {"text": "Clause 150 "}), when=is_bull_opening)
    result = decide(rounds=0)
    assert result.status == "complete"
    assert any(CLAUSE in request.prompt for request in server.asked("points"))
    assert not any("bull/" in notice and "went without" in notice and "opening" in notice for notice in result.notices)


def test_a_sheet_that_is_not_shown_is_queried_and_the_result_is_cited(decide, server, docs):
    rows = "".join(f"{n},{'Leeds' if n % 4 else 'York'},{n % 3}\n" for n in range(3_000))
    write_files(docs, {"deliveries.csv": f"Order,Depot,Days late\n{rows}"})

    def script(request):
        if not (request.wants("points") and "You are the Bull" in request.task):
            return None
        if "[R1.1]" in request.prompt:
            return {"points": [point("York had {result} late deliveries.", "R1.1")]}
        if row := next((key for key, text in shown(request) if "| York |" in text), None):
            return calls(("query", {"sql": f'''SELECT count(*) FROM "{row}" WHERE B = 'York' AND "Days late" > 0'''}))
        return calls(("open", {"file": "deliveries.csv", "place": "rows 2-6"}))

    server.script = script
    result = decide(reading=0, rounds=0)
    [claim] = [claim for claim in result.claims if claim.id == "F1"]
    assert (claim.text, claim.status) == ("York had 500 late deliveries.", "supported")
    assert result.sources.coverage[str(docs / "deliveries.csv")] < 0.01


def test_a_file_that_reopens_a_large_folder_is_opened_by_its_path_within_the_folder(decide, server, large):
    decided = decide(reading=0, rounds=0)
    write_files(large, {"late/letter.txt": "The bridge harms the river."})
    rebut.reopen(decided.id)
    answers = [request.prompt for request in server.asked("points") if "what is new" in request.prompt]
    assert answers and all("The bridge harms" in prompt and str(large) not in prompt for prompt in answers)


@pytest.mark.parametrize(
    "text",
    [
        '{"calls": [{"tool": "find", "arguments": {"text": "a"}}]}',
        'I will look.\n```json\n{"calls": [{"name": "find", "arguments": "{\\"text\\": \\"a\\"}"}]}\n```',
        '{"calls": [{"tool": "find", "text": "a"}], "points": []}',
    ],
)
def test_calls_are_read_in_their_usual_forms(text):
    assert tool_calls.read(Completion(text, "stop")).calls == [tool_calls.Call(tool="find", arguments={"text": "a"})]


def test_an_answer_is_no_call_and_a_broken_call_is_no_answer():
    assert tool_calls.read(Completion('{"calls": [], "points": []}', "stop")) is None
    assert tool_calls.read(Completion('Nobody answers the "calls" at that desk.', "stop")) is None
    with pytest.raises(Unusable):
        tool_calls.read(Completion('{"calls": ["find a"], "points": []}', "stop"))
