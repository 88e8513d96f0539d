import asyncio
import os
import shutil
from pathlib import Path

import pytest
from helpers import MOTION, always, is_ruling
from standin.players import ruling

import rebut
from rebut.readers import dispatch
from rebut.sources import index

pytestmark = pytest.mark.usefixtures("database")


def test_runs_are_listed_newest_first_and_found_by_prefix(decide):
    older, newer = decide(), decide(max_calls=1)
    assert [(run.id, run.status) for run in rebut.runs()] == [(newer.id, "stopped"), (older.id, "complete")]
    assert rebut.show(older.id[:7].upper()) == older
    for prefix in ("zz", "%", ""):
        with pytest.raises(rebut.InputError, match="rebut runs"):
            rebut.show(prefix)


def test_a_run_stays_checkable_and_resumable_after_its_files_are_gone(decide, docs):
    stopped = decide(max_calls=4)
    shutil.rmtree(docs)
    shutil.rmtree(Path(os.environ["REBUT_HOME"], "cache"))

    result = rebut.resume(stopped.id, max_calls=99)
    evidence = result.claims[0].evidence[0]
    assert rebut.source_text(result.id, Path(evidence.source).name)[evidence.start : evidence.end] == evidence.quote


def test_resuming_a_finished_run_sends_nothing(decide, server):
    result = decide()
    assert rebut.resume(result.id) == result
    assert len(server.requests) == result.usage.calls


def test_an_unchanged_folder_is_neither_parsed_nor_indexed_again(decide, docs, monkeypatch):
    decide()
    work = []

    def read_text(data, real=dispatch.read_text):
        work.append("parse")
        return real(data)

    monkeypatch.setitem(dispatch.READERS, ".txt", read_text)
    monkeypatch.setattr(index, "passages", lambda text, real=index.passages: work.append("index") or real(text))
    decide()
    assert work == []
    (docs / "air.txt").write_text("The tram line improves nothing but the view.")
    assert "the view" in str(decide().claims)
    assert work.count("parse") == 1


def test_rejudging_calls_only_the_new_judge_and_needs_only_its_key(decide, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the-right-key")
    original = decide(model="openai:gpt-5.4")
    monkeypatch.delenv("OPENAI_API_KEY")
    server.script = always(is_ruling, lambda request: ruling(request, "against"))

    again = rebut.rejudge(original.id, model="compat:second-1", base_url=server.url)

    assert (again.verdict, again.parent, again.claims) == ("against", original.id, original.claims)
    assert [request.model for request in server.requests[original.usage.calls :]] == ["second-1"] * 2
    assert rebut.show(original.id).rulings == original.rulings
    rebut.delete(original.id)
    assert rebut.show(again.id).claims == original.claims


def test_the_plain_function_works_inside_a_running_loop_as_in_a_notebook(decide):
    async def cell():
        result = decide()
        return result, await rebut.show_async(result.id)

    result, shown = asyncio.run(cell())
    assert isinstance(shown, rebut.DecideResult)
    assert shown == result


def test_a_misspelt_argument_is_refused():
    with pytest.raises(TypeError, match="budgte"):
        rebut.decide(MOTION, budgte=1)


def test_listeners_see_replies_as_they_stream(decide):
    events = []
    decide(stream=True, on_event=events.append)
    assert events[0].type == "progress"
    assert {event.seat for event in events if event.type == "speaking"} >= {"bull", "bear", "judge-for-first"}
    assert any(event.type == "speaking" and event.text for event in events)
