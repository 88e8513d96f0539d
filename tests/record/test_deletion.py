"""Deleting a run frees its space and its text, and leaves the runs that are linked to it whole."""

import os
from pathlib import Path

import pytest
from helpers import TASK

import rebut
from rebut.record.store import Store


def made_calls(run_id):
    return [(each.call, each.request, each.reply) for each in rebut.audit(run_id).calls]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_last_of_a_chain_keeps_its_result_and_inherits_the_calls_behind_it(database, decide, order):
    chain = [decide()]
    chain.append(rebut.contest(chain[0].id, strike="air.txt"))
    last = rebut.rejudge(chain[1].id)
    behind = made_calls(chain[0].id) + made_calls(last.id)
    for place in order:
        rebut.delete(chain[place].id)
    assert sorted(made_calls(last.id), key=str) == sorted(behind, key=str)
    assert {each.inherited_from for each in rebut.audit(last.id).calls} == {chain[0].id, None}
    left = rebut.show(last.id)
    assert (left.claims, left.usage, left.verdict) == (last.claims, last.usage, last.verdict)
    assert rebut.rejudge(last.id).claims == last.claims


def test_the_file_shrinks_and_loses_the_text_while_a_server_has_it_open(decide):
    home = Path(os.environ["REBUT_HOME"])
    with Store():
        empty = sum(each.stat().st_size for each in home.glob("rebut.db*") if each.is_file())
        run = decide(context="Zanzibar " * 5_000)
        rebut.delete(run.id)
        files = [each for each in home.rglob("*") if each.is_file()]
        assert not any(b"Zanzibar" in each.read_bytes() for each in files)
        assert sum(each.stat().st_size for each in files) <= empty


def test_a_plan_keeps_its_files_names_and_its_workspace_outlives_it_only_for_a_linked_run(serve):
    app = serve()
    names = ["Q1 costs (£).json", "src/main.py", "logo.bin", ".env", "src/main.py"]
    run = app.ended(app.start(format="plan", question=TASK, documents=[{"name": e, "text": "{}"} for e in names]))
    workspace = Path(run["workspace"])
    kept = {each.relative_to(workspace).as_posix() for each in workspace.rglob("*") if each.is_file()}
    assert kept == {*names[:3], "env", "src_main.py"}
    assert ".env is in the workspace as env." in run["notices"]
    assert (run["sources"]["skipped"], run["needs_answer"]) == ([], True)
    assert [each.needs_answer for each in rebut.runs()] == [True]

    fork = rebut.resume(run["id"], fork=True, yes=True)
    app.delete(f"runs/{run['id']}")
    assert (fork.needs_answer, (workspace / "report.md").exists()) == (False, True)
    rebut.delete(fork.id)
    assert not workspace.exists()
