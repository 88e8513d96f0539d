"""How the migration to one case rearranges what it finds, and that it does so wholly or not at all."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from frozen import FIRST, SECOND
from helpers import write_files
from sqlalchemy import Engine, MetaData, event, text

import rebut
from rebut.record import runs
from rebut.record.databases import database_at
from rebut.record.files import stored_documents
from rebut.record.store import Store
from rebut.runner.cases import case_view
from rebut.sources.passages import passages

second_release = pytest.mark.parametrize("release", [SECOND])


def store_path():
    return Path(os.environ["REBUT_HOME"], "rebut.db")


def ids_of(shown):
    return {name.removesuffix("-finished"): run["id"] for name, run in shown["runs"].items()}


def every_row():
    """Return all that the default store holds, without migrating it."""
    database = database_at(os.environ.get("REBUT_STORE") or str(store_path()))
    with database.engine.connect() as connection:
        layout = MetaData()
        layout.reflect(connection)
        rows = {
            name: sorted(map(repr, map(tuple, connection.execute(table.select()))))
            for name, table in layout.tables.items()
        }
    database.engine.dispose()
    return rows


def edit_old_store(*statements):
    with closing(sqlite3.connect(store_path())) as store, store:
        store.execute("PRAGMA foreign_keys = ON")
        for statement, *values in statements:
            store.execute(statement, values)


def delete_as_the_release_did(run_id, its_parent):
    """Hand a run's calls to its children, which take its place in the chain."""
    call = json.dumps({"inherited_from": run_id, "started_at": 1, "reply": "An inherited reply."})
    edit_old_store(
        ("INSERT INTO inherited_calls (run_id, body) SELECT id, ? FROM runs WHERE parent = ?", call, run_id),
        ("UPDATE runs SET parent = coalesce(?, parent) WHERE parent = ?", its_parent, run_id),
        ("DELETE FROM runs WHERE id = ?", run_id),
    )


def claims_in_case(run_id):
    with Store() as store:
        claims = runs.case_of(store, runs.find(store, run_id)).claims
    return [(claim.id, claim.text, claim.stands, claim.revision) for claim in claims]


def claims_shown(then):
    claims = map(rebut.Claim.model_validate, then["claims"])
    return [(claim.id, claim.text, claim.stands, claim.revision) for claim in claims]


@pytest.mark.parametrize(("database", "release"), [("sqlite", FIRST), ("postgresql", SECOND)], indirect=["database"])
def test_a_migration_that_is_interrupted_at_its_last_step_changes_nothing(database, unmigrated):
    def interrupt(connection, cursor, statement, *_):
        if statement.strip() == "DROP TABLE inherited_calls":
            raise KeyboardInterrupt

    before = every_row()
    event.listen(Engine, "after_cursor_execute", interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            Store()
    finally:
        event.remove(Engine, "after_cursor_execute", interrupt)
    assert every_row() == before
    then = unmigrated["runs"]["decide-capable-finished"]
    assert rebut.show(then["id"]).summary == then["summary"]


def test_the_case_of_every_decision_has_the_claims_that_its_release_showed(shown):
    for name, then in shown["runs"].items():
        if then["format"] in ("decide", "solo", "panel"):
            assert claims_in_case(then["id"])[: len(then["claims"])] == claims_shown(then), name


@second_release
def test_a_family_becomes_one_case_that_is_stored_once(shown):
    ids = ids_of(shown)
    family = {name: rebut.show(run_id) for name, run_id in ids.items() if name.startswith(("case-", "research-struck"))}
    [case] = {run.case for run in family.values()}
    assert case not in ids.values()
    assert {name for name, run in family.items() if run.what_if} == {"case-branch", "research-struck"}
    assert rebut.show(case).id == ids["case-rejudge"]

    with Store() as store, store.reading() as connection:
        own = text("SELECT body FROM entries JOIN states USING (run_id) WHERE case_id = :case")
        bodies = [json.loads(body) for body in connection.scalars(own, {"case": case})]
        turns = text(
            "SELECT digest FROM events JOIN states USING (run_id) WHERE case_id = :case AND body LIKE :opening"
        )
        assert len(connection.scalars(turns, {"case": case, "opening": '%"phase": "Openings"%'}).all()) == 2
        assert connection.scalar(text("SELECT count(*) FROM steps WHERE key = 'inheritance'")) == 0
    claims = [json.dumps(body) for body in bodies if body["type"] in ("claimed", "found", "researched", "added")]
    assert len(claims) == len(set(claims))

    rebut.adopt(ids["case-branch"])
    assert rebut.show(case).id == ids["case-branch"]


@second_release
def test_a_later_plan_from_an_older_run_does_not_undo_a_strike(unmigrated):
    ids = ids_of(unmigrated)
    edit_old_store(("UPDATE runs SET parent = ? WHERE id = ?", ids["case-edit"], ids["case-plan"]))
    current = rebut.show(rebut.show(ids["case-plan"]).case)
    assert (current.id, current.struck) == (ids["case-rejudge"], unmigrated["runs"]["case-strike-finished"]["struck"])


@second_release
def test_a_file_that_was_edited_is_known_in_its_folder(shown, tmp_path):
    edited = ids_of(shown)["case-edit"]
    folder = write_files(
        tmp_path / "case", {"air.txt": "A tram line harms the air, because its works raise dust for years.\n"}
    )
    with pytest.raises(rebut.InputError, match="Nothing here is new"):
        rebut.reopen(ids_of(shown)["case-rejudge"], docs=folder / "air.txt")
    write_files(folder, {"air.txt": "A tram line improves the air after all.\n"})
    reopened = rebut.reopen(edited, docs=folder / "air.txt")
    assert "after all" in rebut.source_text(reopened.id, "air (2).txt")
    assert not any(claim.stands for claim in reopened.claims if "raise dust" in claim.text)


@second_release
@pytest.mark.parametrize(
    ("deleted", "its_parent"), [("case-fact", "case-decide"), ("case-decide", "case-research"), ("case-research", None)]
)
def test_a_deleted_run_is_a_gap_and_its_calls_are_gone(unmigrated, deleted, its_parent):
    ids = ids_of(unmigrated)
    delete_as_the_release_did(ids[deleted], ids.get(its_parent))
    with Store() as store:
        view = case_view(store, ids["case-rejudge"])
        assert ids[deleted] in [gap.id for gap in view.gaps]
        assert view.current.id == ids["case-rejudge"]
    for name in ("case-objection", "case-branch", "case-rejudge"):
        assert claims_in_case(ids[name]) == claims_shown(unmigrated["runs"][f"{name}-finished"]), name
        assert len(rebut.audit(ids[name]).events) == unmigrated["events"][f"{name}-finished"], name
    assert "An inherited reply." not in str(every_row())
    assert rebut.reopen(view.id, facts="The tram line harms the old bridge.").status == "complete"
    if deleted == "case-research":
        again, then = rebut.rejudge(ids["research-struck"]), unmigrated["runs"]["research-struck-finished"]
        assert {belief.text for belief in again.beliefs} == {belief["text"] for belief in then["beliefs"]}


@second_release
def test_deleting_every_run_leaves_no_text(shown, monkeypatch):
    monkeypatch.setattr(Store, "compact", lambda store: None)  # It is slow, and other tests cover it.
    for case in {run.case for run in rebut.runs()}:
        rebut.delete(case)
    left = {name for name, rows in every_row().items() if rows}
    assert left <= {"alembic_version", "ledger", "vectors"}


@pytest.mark.parametrize("release", [FIRST])
def test_text_keeps_the_sentences_that_the_first_release_cut_it_into(unmigrated):
    clause = "The tenant shall not:\n\n- sublet the shop\n- keep animals"  # Today's rules make one sentence of it.
    edit_old_store(("INSERT INTO documents VALUES ('lease', 0, NULL, ?, '[]')", clause))
    with Store() as store:
        [document] = stored_documents(store, "lease")
    sentences = [clause[start:end] for passage in passages(document) for start, end in passage]
    assert sentences == ["The tenant shall not:", "- sublet the shop", "- keep animals"]
    assert list(passages(clause)) == [[(0, len(clause))]]


@pytest.mark.parametrize("release", [FIRST])
def test_a_narration_that_the_memo_lacks_is_added_to_it(unmigrated):
    run_id = ids_of(unmigrated)["decide-small"]
    edit_old_store(("UPDATE runs SET outcome = json_set(outcome, '$.narration', 'Trams won.') WHERE id = ?", run_id))
    assert "Trams won." in rebut.export(run_id, "markdown")


@second_release
def test_an_appraisal_becomes_weights_that_code_adds_up_again(shown):
    then = shown["runs"]["decide-encoders-finished"]
    assert then["decided_by"] == "table"
    cited = {
        Path(cited["source"]).name
        for claim in then["claims"]
        if claim["side"] == "against"
        for cited in claim["evidence"]
    }
    struck = rebut.contest(then["id"], strike=sorted(cited))
    assert (struck.decided_by, struck.out_of_date, struck.verdict) == ("table", False, "for")
    assert struck.reasons


@second_release
def test_a_follow_up_remembers_the_earlier_ones(shown):
    ids = ids_of(shown)
    with Store() as store:
        assert runs.find(store, ids["case-ask-again"]).spec["options"]["earlier"] == [ids["case-ask"]]
        keyless = [name for name, run_id in ids.items() if runs.find(store, run_id).spec["keyless"]]
    assert {"decide-small", "ask-small", "research-encoders"} <= set(keyless)
    assert not any("capable" in name or name.startswith(("match", "plan")) for name in keyless)
