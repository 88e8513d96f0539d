"""Deleting deletes: marked text is searched for in the store, the cache, workspaces and exports."""

import os
from pathlib import Path

import pytest
from helpers import MOTION, TASK, always, cli, executes, is_bull_opening, is_ruling, write_files
from marks import exports_of, gossip, places_holding
from standin import Answer
from standin.players import move, point, shown

import rebut
from rebut.record.store import Store
from rebut.runner.cases import case_view
from rebut.runner.workspaces import new_workspace
from rebut.sources.candidates import Upload

MARK = "Zqdanner"
PAYROLL = {"a payroll.txt": f"The tram line helps {MARK}, who is paid 91,250 a year."}


@pytest.fixture
def docs(docs, server):
    server.script = gossip
    return write_files(docs, PAYROLL)


def whole(name):
    return rebut.audit(name).model_dump_json()


def assert_gone(text, *exported):
    assert places_holding(text) == []
    for name in exported:
        assert [kind for kind, export in exports_of(name).items() if text.lower() in export.lower()] == []
    for run in rebut.runs():  # Each must still open, too.
        assert text not in whole(run.id)


def supported(result):
    return {claim.text for claim in result.claims if claim.status == "supported"}


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_last_of_a_chain_keeps_its_result_and_no_prompt_of_the_others(decide, order):
    chain = [decide()]
    chain.append(rebut.contest(chain[0].id, strike="air.txt"))
    last = rebut.rejudge(chain[1].id)
    own = rebut.audit(last.id).calls
    for place in order:
        rebut.delete(chain[place].id)
    assert rebut.audit(last.id).calls == own
    assert places_holding("You are the Bull") == []
    left = rebut.show(last.id)
    assert (left.claims, left.usage, left.verdict) == (last.claims, last.usage, last.verdict)
    assert rebut.rejudge(last.id).claims == last.claims


def test_a_struck_file_goes_with_the_last_run_that_read_it(database, decide):
    first = decide()
    struck = rebut.contest(first.id, strike="a payroll.txt")
    clean = decide("We should extend the tram line", from_run=struck.id, docs=None)
    rebut.delete(first.id)
    rebut.delete(struck.id)
    assert_gone(MARK, clean.id)
    assert supported(rebut.show(clean.id)) == supported(clean)
    assert rebut.reopen(clean.case, facts="Fares are free.").status == "complete"


def test_an_earlier_version_goes_with_the_last_run_that_read_it(decide, docs, server):
    server.script = lambda request: None
    write_files(docs, {"notes.txt": "Ask Zqnotary about the land."})
    first = decide()
    write_files(docs, {"notes.txt": "Ask nobody about the land."})
    later = decide("We should extend the tram line", from_run=first.id)
    rebut.delete(first.id)
    assert_gone("Zqnotary")
    assert rebut.reopen(later.id, facts="Fares are free.").status == "complete"


def test_a_draft_stays_for_as_long_as_its_audit_does(decide, hosted, tmp_path):
    draft = write_files(tmp_path, {"paper.md": "The tram line improves the air, writes Zqauthor."}) / "paper.md"
    audit = rebut.check(draft=draft, **hosted)
    later = decide(from_run=audit.id, docs=None)
    rebut.delete(rebut.ask(later.id, "What of the air?").id)
    assert "Zqauthor" in rebut.commented(audit.id)
    rebut.delete(audit.id)
    assert places_holding("Zqauthor") == []


def test_a_deleted_follow_up_is_gone_from_later_ones(decide):
    run = decide()
    asked = [rebut.ask(run.id, question) for question in ("Will Zqchairs retire?", "What of the air?", "And drivers?")]
    assert "Zqchairs" in asked[2].answer
    rebut.delete(asked[0].id)
    assert_gone("Zqchairs", asked[2].id)
    assert rebut.show(asked[1].id).evidence == asked[1].evidence != []
    assert rebut.ask(run.id, "And the buses?").status == "complete"


def test_a_run_in_the_middle_leaves_a_gap_and_the_last_one_hands_back_to_the_one_before(decide):
    first = decide()
    middle = rebut.reopen(first.case, facts="The tram line improves the nights.")
    last = rebut.reopen(first.case, facts="The tram line harms Zqlatest.")
    rebut.delete(middle.id)
    with Store() as store:
        view = case_view(store, first.case)
    assert ([step.id for step in view.history], [gap.id for gap in view.gaps]) == ([first.id, last.id], [middle.id])
    assert rebut.show(first.case).claims == last.claims
    rebut.delete(last.id)
    assert_gone("Zqlatest")
    assert rebut.show(first.case).id == first.id
    assert not rebut.reopen(first.case, facts="Fares are free.").what_if


def test_a_whole_case_goes_and_leaves_another_with_the_same_files_whole(decide, docs):
    run, other = decide(context="Zqchairs will retire."), decide(docs=docs / "air.txt")
    rebut.ask(rebut.reopen(run.case, facts="The tram line harms Zqlatest.").id, "Who is Zqaskers?")
    assert rebut.delete(run.case[:8]) == run.case
    for mark in (MARK, "Zqchairs", "Zqlatest", "Zqaskers"):
        assert places_holding(mark) == []
    assert [case.id for case in rebut.cases()] == [other.case]
    assert rebut.show(other.id) == other
    assert rebut.reopen(other.id, facts="Fares are free.").status == "complete"


@pytest.mark.parametrize("name", ["decide", "solo", "panel", "research", "check", "match"])
def test_a_source_is_erased_from_a_run_of_any_format(name, hosted, server):
    options = {"research": {"namespace": "city"}, "match": {"rounds": 0, "audience": 0}}.get(name, {})
    run = rebut.run(name, "The tram line helps who is paid" if name == "check" else MOTION, options, **hosted)
    rebut.ask(run.id, "Who is paid?")
    assert MARK in whole(run.id)
    assert rebut.delete(run.case, source="a payroll.txt").endswith("a payroll.txt")
    assert_gone(MARK)
    assert run.id in rebut.export(run.case, "html")
    assert places_holding("91,250") == []
    assert rebut.show(run.id).question == run.question
    del server.requests[:]
    if name in ("decide", "solo", "panel"):
        later = rebut.reopen(run.case)
    else:
        later = rebut.decide(MOTION, from_run=run.case, **hosted)
    assert (later.status, bool(supported(later))) == ("complete", True)
    assert not any(MARK in request.text for request in server.requests)
    assert places_holding(MARK) == []


def test_every_version_and_copy_is_erased_from_every_run_and_no_state_reads_it_again(database, decide, docs):
    (docs / "a payroll.txt").unlink()
    first = decide()
    write_files(docs, PAYROLL)
    added = rebut.reopen(first.case)
    write_files(docs, {"a payroll.txt": "The tram line helps Zqsecond, who is paid more."})
    rebut.reopen(first.case)
    rebut.contest(first.case, docs=Upload("copy.txt", (docs / "a payroll.txt").read_bytes()))
    rebut.rejudge(added.id)
    rebut.delete(first.case, source="a payroll.txt")
    assert places_holding(MARK) == places_holding("Zqsecond") == []
    assert rebut.cases()[0].questions[0].out_of_date
    write_files(docs, {"new.txt": "The tram line improves the nights."})
    assert [rebut.reopen(name).what_if for name in (first.id, first.case)] == [True, False]
    assert places_holding(MARK) == places_holding("Zqsecond") == []


def test_erasing_leaves_other_sources_claims_ids_and_the_users_words(decide, docs):
    common = "This requirement is unsupported. Framing: Bull, Judge. The insufficient_evidence of F1 and A1."
    write_files(docs, {"a payroll.txt": f"{PAYROLL['a payroll.txt']} {common} We pay for clean air in town."})
    first = decide(goals=["We pay for clean air in town"], context="This is particularly urgent.")
    run = rebut.reopen(first.id, objections={"F2": "Nobody here is paid 91,250 a year."})
    phases = [event for event in rebut.audit(run.id).events if event.type == "phase"]
    rebut.delete(run.case, source="a payroll.txt")
    assert_gone(MARK)
    after = rebut.show(run.id)
    assert supported(after) == {text for text in supported(run) if MARK not in text} != set()
    assert (after.context, after.criteria, after.verdict) == (run.context, run.criteria, run.verdict)
    assert [claim.id for claim in after.claims] == [claim.id for claim in run.claims]
    assert [claim.text for claim in after.claims if claim.author == "person"] == ["Nobody here is paid 91,250 a year."]
    assert [event for event in rebut.audit(run.id).events if event.type == "phase"] == phases


def test_short_cells_reworded_figures_and_sums_are_erased(decide, docs, server):
    write_files(docs, {"pay.csv": "Who,Age,Pay\nLi,47,83175\nBo,52,61900\n"})

    def opening(request):
        row = next(key for key, text in shown(request) if "83175" in text)
        inputs = [{"name": "pay", "cite": row, "value": 83175}]
        doubled = point("Two years cost {result}.", row)
        doubled["calculation"] = {"label": "Cost", "inputs": inputs, "expression": "pay * 2"}
        loose = ["Li is 47.", "One of them earns 83,175.", "It comes to 166,350 in all."]
        return {"points": [doubled, *map(point, loose)]}

    server.script = always(is_bull_opening, opening)
    run = decide()
    assert run.claims[0].calculation.result == 166_350
    rebut.delete(run.id, source="pay.csv")
    for text in ("Li is 47", "83,175", "83175", "166,350", "166350"):
        assert places_holding(text) == []


def test_a_stopped_run_starts_again_without_the_erased_file(decide, server):
    server.script = lambda request: Answer(status=401, error=f"Not {MARK}.") if is_ruling(request) else gossip(request)
    run = decide()
    assert run.status == "stopped"
    rebut.delete(run.case, source="a payroll.txt")
    assert_gone(MARK)
    server.script = gossip
    assert rebut.resume(run.id, max_calls=run.usage.calls + 4).status == "stopped"
    resumed = rebut.resume(run.id, max_calls=100)
    assert (resumed.status, any(claim.stale for claim in resumed.claims)) == ("complete", False)
    assert_gone(MARK)


def test_a_source_is_erased_from_a_workspace_that_the_server_made(server):
    uploads = [Upload(name, text.encode()) for name, text in (PAYROLL | {"figures.txt": "North: 2\n"}).items()]
    workspace = Path(new_workspace(uploads)[0])
    report = move("write_file", path="report.md", content=f"The total is 5.\nPay {MARK} first.\n")
    executor = executes(move("read_file", path="a payroll.txt"), report)
    server.script = lambda request: executor(request) or gossip(request)
    run = rebut.plan(TASK, workspace=workspace, docs=uploads, yes=True, model="compat:m-1", base_url=server.url)
    rebut.delete(run.id, source="a payroll.txt")
    assert_gone(MARK, run.id)
    left = {path.name: path.read_text() for path in workspace.iterdir() if path.is_file()}
    assert left == {"figures.txt": "North: 2\n", "report.md": "The total is 5.\n[erased]\n"}


def test_an_index_that_began_as_a_copy_keeps_no_word_of_a_file_that_it_left_out(decide, docs, server):
    server.script = lambda request: None
    write_files(docs, {"long.txt": "\n\n".join(f"Zqdanner is paid in week {week}." for week in range(300))})
    write_files(docs, {"weeks.txt": "\n\n".join(f"The trams ran on time in week {week}." for week in range(300))})
    run = decide()
    decide(docs=[docs / "weeks.txt", docs / "air.txt"])
    rebut.delete(run.id)
    assert places_holding(MARK) == []


def test_the_command_erases_a_source_and_refuses_a_name_that_fits_none(decide):
    run = decide()
    with pytest.raises(rebut.InputError, match="no file of this case"):
        rebut.delete(run.case, source="payrol.txt")
    assert MARK in whole(run.id)
    assert "Erased" in cli("delete", run.case, "--source", "a payroll.txt").stdout
    assert places_holding(MARK) == []


def test_the_file_shrinks_and_loses_the_text_while_a_server_has_it_open(decide):
    home = Path(os.environ["REBUT_HOME"])
    with Store():
        empty = sum(file.stat().st_size for file in home.glob("rebut.db*") if file.is_file())
        run = decide(context="Zanzibar " * 5_000)
        rebut.delete(run.id)
        files = [path for path in home.rglob("*") if path.is_file()]
        assert not any(b"Zanzibar" in file.read_bytes() for file in files)
        assert sum(file.stat().st_size for file in files) <= empty


def test_a_plan_keeps_its_files_names_and_its_workspace_outlives_it_only_for_a_linked_run(serve):
    app = serve()
    names = ["Q1 costs (£).json", "src/main.py", "logo.bin", ".env", "src/main.py"]
    uploads = [{"name": name, "text": "{}"} for name in names]
    run = app.ended(app.start(format="plan", question=TASK, documents=uploads))
    workspace = Path(run["workspace"])
    kept = {path.relative_to(workspace).as_posix() for path in workspace.rglob("*") if path.is_file()}
    assert kept == {*names[:3], "env", "src_main.py"}
    assert ".env is in the workspace as env." in run["notices"]
    assert (run["sources"]["skipped"], run["needs_answer"]) == ([], True)
    assert [listed.needs_answer for listed in rebut.runs()] == [True]

    fork = rebut.resume(run["id"], fork=True, yes=True)
    app.delete(f"runs/{run['id']}")
    assert (fork.needs_answer, (workspace / "report.md").exists()) == (False, True)
    rebut.delete(fork.id)
    assert not workspace.exists()
