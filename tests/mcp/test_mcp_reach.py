"""An assistant reads only within its roots, and sees only the runs on those."""

import asyncio
import json
from pathlib import Path

import pytest
from helpers import FOR, MOTION, write_files
from mcp import Client
from mcp.types import ListRootsResult, Root

import rebut
from rebut.mcp import create_server
from rebut.runner.config import Config


@pytest.fixture
def call(server):
    """Make each tool call in a session of its own, on one server for each set of the operator's roots."""
    servers = {}

    def make(tool, *, roots=(), client_roots=None, mode="auto", **arguments):
        async def list_roots(_):
            return ListRootsResult(roots=[Root(uri=root.as_uri()) for root in client_roots])

        async def run():
            if roots not in servers:
                servers[roots] = create_server(Config(model="compat:m-1", base_url=server.url), None, roots=roots)
            callback = None if client_roots is None else list_roots
            async with Client(servers[roots], list_roots_callback=callback, mode=mode) as client:
                return await client.call_tool(tool, arguments)

        return asyncio.run(run())

    return make


@pytest.fixture
def private(tmp_path):
    return write_files(tmp_path / "docs-private", {"air.txt": "The tram line helps our chair, who owns the land."})


def test_a_path_outside_the_roots_is_refused_however_it_is_written(call, server, docs, private):
    (docs / "link").symlink_to(private)
    outside = [private, private / "air.txt", private / "none.txt", docs / "link", docs / ".." / private.name]
    for path in [*map(str, outside), "../docs-private", "link/air.txt", "~", "", "a\0b"]:
        refused = call("check", roots=(docs,), claim=MOTION, docs=[str(docs), path])
        assert (refused.is_error, "is outside the folders" in refused.content[0].text) == (True, True), path
    assert "--root" in call("check", claim=MOTION, docs=[str(docs)]).content[0].text
    assert not server.requests
    checked = call("check", roots=(docs,), claim=MOTION, docs=[".", "air.txt"])
    assert checked.structured_content["status"] == "complete"
    assert not any("our chair" in request.text for request in server.requests)


def test_a_draft_is_audited_only_within_the_roots(call, docs, private):
    write_files(docs, {"paper.txt": "The report calls it “a triumph of modern planning”."})
    assert call("check", roots=(docs,), draft=str(private / "air.txt"), docs=["."]).is_error
    audited = call("check", roots=(docs,), draft="paper.txt", docs=["."]).structured_content
    assert [claim["problem"] for claim in audited["claims"]] == ["quotation"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_clients_roots_count_in_each_version_of_the_protocol(call, tmp_path, private, mode):
    folder = write_files(tmp_path / "é 100%", FOR)
    within = {"client_roots": [folder], "mode": mode}
    run = call("check", **within, claim=MOTION, docs=[str(folder)]).structured_content["id"]
    assert call("check", **within, claim=MOTION, docs=[str(private)]).is_error
    assert not call("show", **within, run=run).is_error
    assert call("show", client_roots=[private], mode=mode, run=run).is_error


def test_only_runs_on_the_roots_are_seen_or_carried_on(call, decide, server, docs, private, monkeypatch):
    context = "Our chair will retire in May, which nobody knows yet."
    visible = [decide(context=context), decide(docs="docs")]
    visible.append(rebut.reopen(visible[0].id, facts="Fares are free."))
    hidden = [decide(docs=private), decide(docs=[docs, private]), decide(docs=None, context=context)]
    hidden.append(rebut.contest(hidden[0].id, docs=docs))
    hidden.append(rebut.research(MOTION, docs=docs, namespace="city", model="compat:m-1", base_url=server.url))
    monkeypatch.chdir(private)
    hidden.append(decide(docs="air.txt", confirm=True))  # The roots have another file of that name.
    sent = len(server.requests)

    listed = call("runs", roots=(docs,)).structured_content["result"]
    assert [run["id"] for run in listed] == [run.id for run in reversed(visible)]
    attempts = [("show", {}), ("wait", {}), ("cancel", {}), ("resume", {}), ("ask", {"question": "Why?"})]
    attempts.append(("reopen", {"facts": ["New."]}))
    for run_id in (hidden[0].id, hidden[-1].id[:8], "000000000000"):
        replies = [call(tool, roots=(docs,), run=run_id, **more) for tool, more in attempts]
        replies.append(call("decide", roots=(docs,), motion=MOTION, from_run=run_id))
        assert all("names no single run" in reply.content[0].text for reply in replies)
    assert call("reopen", roots=(docs,), run=visible[0].id, docs=[str(private)]).is_error
    assert len(server.requests) == sent

    shown = call("show", roots=(docs,), run=visible[0].id).model_dump_json()
    assert ("air.txt" in shown, "retire" in shown, str(docs.parent) in shown) == (True, False, False)


def test_a_bare_reopening_reads_no_folder_beyond_the_roots(call, decide, server, tmp_path):
    inner = write_files(tmp_path / "all" / "trams", FOR)
    run = decide(docs=inner.parent)
    write_files(inner.parent, {"board.txt": "The tram line helps our chair, who owns the land."})
    for nothing in ({}, {"docs": [], "facts": [], "context": ""}):
        assert "outside the folders" in call("reopen", roots=(inner,), run=run.case, **nothing).content[0].text
    reordered = call("reopen", roots=(inner,), run=run.case, facts=["Fares are free."], goals=["Clean air"])
    assert [criterion["text"] for criterion in reordered.structured_content["criteria"]] == ["Clean air"]
    assert not any("our chair" in request.text for request in server.requests)
    assert not call("reopen", roots=(inner.parent,), run=run.case).is_error
    assert "our chair" in server.requests[-1].text


def test_a_run_is_not_carried_on_with_what_a_later_question_read_elsewhere(call, decide, server, docs, private):
    run = decide()
    decide("We should widen the road", from_run=run.id, docs=private)
    sent = len(server.requests)
    for tool, more in [("ask", {"question": "Why?"}), ("reopen", {"facts": ["New."]})]:
        assert "outside the folders" in call(tool, roots=(docs,), run=run.id, **more).content[0].text
    assert (len(server.requests), call("show", roots=(docs,), run=run.id).is_error) == (sent, False)


def test_a_run_with_no_documents_is_seen_only_by_the_server_that_began_it(call, docs):
    run = call("decide", motion=MOTION).structured_content["id"]
    assert (call("show", run=run).is_error, call("show", roots=(docs,), run=run).is_error) == (False, True)


def test_an_error_gives_paths_within_the_root(call, docs):
    write_files(docs, {"scans/a.bin": "?"})
    refused = call("check", roots=(docs,), claim=MOTION, docs=["scans"])
    assert " scans/a.bin: " in refused.content[0].text
    assert str(docs.parent) not in json.dumps(refused.model_dump(mode="json"))
    with pytest.raises(rebut.InputError, match="is not a folder"):
        create_server(Config(), None, roots=[Path("nowhere")])
