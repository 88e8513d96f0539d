"""A plan that goes on from a case can read the case's standing files, and what earlier plans wrote."""

import pytest
from helpers import FOR, MOTION, TASK, executes, write_files
from standin.players import move

import rebut


@pytest.mark.parametrize("is_in_the_folder", [False, True])
def test_a_plan_reads_the_standing_files_and_no_struck_one(decide, plan, server, docs, workspace, is_in_the_folder):
    struck = rebut.contest(decide().id, strike="air.txt")
    sent = len(server.requests)
    server.script = executes(move("list_files"), move("read_file", path="jobs.txt"), move("read_file", path="air.txt"))
    listing, standing, refused = plan(from_run=struck.id, workspace=docs if is_in_the_folder else workspace).steps[:3]

    assert [listing.output.split().count(name) for name in ("jobs.txt", "air.txt")] == [1, 0]
    assert (standing.output.strip(), refused.ok) == (FOR["jobs.txt"].strip(), False)
    assert not any("drivers" in request.text for request in server.requests[sent:])


def test_a_plan_writes_only_in_its_workspace(decide, plan, server, docs, workspace):
    write_files(docs, {"notes/more.txt": "More."})
    first = decide()
    writes = move("write_file", path="jobs.txt", content="Mine.")
    server.script = executes(writes, move("read_file", path="jobs.txt"), move("list_files", folder="notes"))
    steps = plan(from_run=first.id, yes=True).steps
    assert [step.output for step in steps[1:3]] == ["Mine.", "notes/more.txt"]
    assert ((workspace / "jobs.txt").read_text(), (docs / "jobs.txt").read_text()) == ("Mine.", FOR["jobs.txt"])


def test_over_http_a_plan_has_the_cases_files_and_then_what_was_written(serve, server):
    app = serve()
    documents = [{"name": f"notes/{name}", "text": text} for name, text in FOR.items()]
    decided = app.ended(app.start(format="solo", question=MOTION, documents=documents))
    waiting = app.ended(app.start(format="plan", question=TASK, from_run=decided["id"]))
    app.post(f"runs/{waiting['id']}/approval", json={"id": waiting["pending"]["id"], "approve": True})
    assert app.ended(waiting["id"])["done"]

    server.script = executes(move("list_files"), move("read_file", path="report.md"))
    added = [{"name": "east.txt", "text": "East: 4"}]
    listing, report = app.ended(app.start(format="plan", question="", from_run=waiting["id"], documents=added))["steps"]
    assert sorted(listing["output"].split()) == sorted(["east.txt", "report.md", *(f"notes/{name}" for name in FOR)])
    assert report["output"] == "# Total\n\n5\n"
