"""What earlier releases stored opens whole, and can be worked on. `freeze.py` recorded it with their own code."""

import json
import os
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import frozen
import pytest
from frozen import FIRST, SECOND, lost
from helpers import AGAINST, FOR, MOTION, TASK, always, is_ruling, write_files
from standin.players import ruling

import rebut
from rebut.engine.templates import Prompt

second_release = pytest.mark.parametrize("release", [SECOND])
FACT = "The tram line harms the old bridge."
DECISIONS = ("decide", "solo", "panel")
SHAPES = (
    *("decide-struck", "decide-small", "decide-three", "decide-orphan", "case-rejudge"),
    *("solo-capable", "panel-capable", "research-capable"),
)


def finished(shown, *formats):
    """Return one finished run of each shape that the migration treats differently."""
    runs = {name: shown["runs"].get(f"{name}-finished") for name in SHAPES}
    return {name: run for name, run in runs.items() if run and run["format"] in formats}


def unfinished(shown, release):
    """Return the stopped runs. Of those on small models, which are stored alike, take one of each protocol."""
    small = ["decide", "research", "match", "plan"] if release == SECOND else ["decide"]
    return {
        name: run
        for name, run in shown["runs"].items()
        if run["status"] != "complete" and ("-small-" not in name or run["format"] in small)
    }


def still_promised(then):
    """Return what a release showed of a run, less the removed fields, which no manual showed."""
    if then["format"] in ("decide", "solo"):
        then = _without(then, "sides", "narration")
    if then.get("evidence_score"):
        then = then | {"evidence_score": _without(then["evidence_score"], "repeats", "groups")}
    if then["format"] == "contest":
        then = then | {
            key: [_without(tested, "is_condition") for tested in then[key]] for key in ("claims", "conditions")
        }
    return dict(then)


def _without(fields, *names):
    return {name: value for name, value in fields.items() if name not in names}


def finish(run_id):
    """Resume a run, and fork it if told to, as its user would."""
    settings = {"yes": rebut.show(run_id).format == "plan"}
    result = rebut.resume(run_id, **settings)
    return rebut.resume(run_id, fork=True, **settings) if "--fork" in (result.stop_reason or "") else result


def old_rows(release, tmp_path, query):
    """Read the frozen store as it was, with the last column as JSON."""
    if not (path := tmp_path / "frozen.db").exists():
        frozen.write_sqlite(frozen.script(release), path, tmp_path)
    with closing(sqlite3.connect(path)) as store:
        return [(*row[:-1], json.loads(row[-1])) for row in store.execute(query)]


def changes_to(name, shown, release):
    """List what is missing from a run, or different, beside what its release showed."""
    then = still_promised(shown["runs"][name])
    now = rebut.show(then["id"]).model_dump(mode="json")
    if release == FIRST and then.get("stability"):  # Since the second release, the line on other judges comes last.
        [others] = now["memo"].pop()["items"]
        [block] = [block for block in then["memo"] if others in block.get("items", [])]
        block["items"].remove(others)
    if then["status"] != "complete" and then.get("options") == []:  # A stopped run now shows its framing.
        del then["options"], then["criteria"]
    if name == "case-plan-finished":  # What was struck from a case stays struck in it.
        then["struck"] = shown["runs"]["case-strike-finished"]["struck"]
    return lost(then, now, name)


def test_every_run_is_shown_as_it_was(shown, release):
    assert {run["id"] for run in shown["runs"].values()} <= {run.id for run in rebut.runs()}
    for name in shown["runs"]:
        assert changes_to(name, shown, release) == []


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_a_store_on_postgresql_is_migrated_alike_and_can_be_worked_on(database, unmigrated, release):
    assert {run["id"] for run in unmigrated["runs"].values()} <= {run.id for run in rebut.runs()}
    for name in [*finished(unmigrated, *DECISIONS, "research"), "match-capable", "tournament-capable"]:
        assert changes_to(f"{name}-finished", unmigrated, release) == []
    assert rebut.reopen(unmigrated["runs"]["decide-capable-finished"]["id"], facts=FACT).status == "complete"
    assert finish(unmigrated["runs"]["decide-capable-stopped"]["id"]).status == "complete"


def test_every_transcript_call_and_source_is_kept_and_exported(shown, release, tmp_path):
    events = old_rows(release, tmp_path, "SELECT run_id, body FROM events ORDER BY position")
    calls = old_rows(release, tmp_path, "SELECT run_id, reply, request FROM calls ORDER BY id")
    for name, then in shown["runs"].items():
        record = rebut.audit(then["id"])
        sent = [(call.reply, call.request) for call in record.calls]
        assert sent == [(reply, request) for run_id, reply, request in calls if run_id == then["id"]], name

        before = [_words(event) for run_id, event in events if run_id == then["id"] and event["type"] != "notice"]
        after = [_words(event.model_dump()) for event in record.events if event.type != "notice"]
        if name == "decide-rejudged-finished":  # It now shows its parent's turns, and so the first judge's too.
            parent = rebut.audit(then["parent"]).events
            before = [_words(event.model_dump()) for event in parent if event.type != "notice"] + before[-3:]
        assert after == before, name

        if name.endswith(("capable-finished", "paused")) or name.removesuffix("-finished") in SHAPES:
            public = {field: then[field] for field in ("question", "status", "summary", "usage")}
            assert lost(public, json.loads(rebut.export(then["id"], "json")), name) == []
            assert then["id"] in rebut.export(then["id"], "html")

    for then in finished(shown, *DECISIONS).values():
        for cited in {cited["source"]: cited for claim in then["claims"] for cited in claim["evidence"]}.values():
            assert rebut.source_text(then["id"], cited["source"])[cited["start"] : cited["end"]] == cited["quote"]
    decided, cup = (shown["runs"][f"{name}-capable-finished"] for name in ("decide", "tournament"))
    assert cup["ratings"][0]["name"] in rebut.export(cup["id"], "csv")
    assert decided["id"] in rebut.export_site([decided["id"], cup["id"]], tmp_path / "site")


def _words(event):
    """Return who said what in an event, whatever marks its claims have been given since."""
    blocks = event.get("blocks", [])
    claims = [(claim["id"], claim["text"]) for block in blocks for claim in block.get("claims", [])]
    return event.get("title"), event.get("speaker"), [block.get("text") for block in blocks], claims


def test_the_namespace_is_read_and_added_to(shown):
    with rebut.Beliefs("trams", "second", models=False) as beliefs:
        assert lost(shown["beliefs"], beliefs.snapshot()) == []
        beliefs.resolve("Who would ride it?", beliefs.add("Commuters would ride it."))
        assert len(beliefs.read().beliefs) == len(shown["beliefs"]["beliefs"]) + 1


@second_release
def test_the_ballots_of_visitors_are_kept(shown, serve):
    assert lost(shown["agreement"], serve().get("agreement").json()) == []


def test_a_source_is_struck_from_each_kind_of_judged_run(shown):
    for name, then in finished(shown, *DECISIONS, "research").items():
        struck = rebut.contest(then["id"], strike="money.txt")
        assert (struck.status, struck.parent, struck.usage.calls) == ("complete", then["id"], 0), name
        assert struck.struck[-1].endswith("money.txt"), name

        def standing(result):
            claims = [claim for claim in getattr(result, "claims", []) if claim.stands] + getattr(result, "beliefs", [])
            return {claim.text: {Path(cited.source).name for cited in claim.evidence} for claim in claims}

        before, after = standing(rebut.show(then["id"])), standing(struck)
        assert not any("money.txt" in cited for cited in after.values()), name
        assert {text for text, cited in before.items() if "money.txt" not in cited} <= after.keys(), name
        assert after, name


def test_each_kind_of_judged_run_is_rejudged_and_only_the_judge_is_asked(shown, server):
    for name, then in finished(shown, *DECISIONS, "research").items():
        sent = len(server.requests)
        again = rebut.rejudge(then["id"], model="compat:second-judge", base_url=server.url)
        assert (again.status, again.stop_reason, again.parent) == ("complete", None, then["id"]), name
        assert {request.model for request in server.requests[sent:]} == {"second-judge"}, name
        part = "beliefs" if then["format"] == "research" else "claims"
        now = {claim.id: claim.text for claim in getattr(again, part)}
        assert {claim["id"]: claim["text"] for claim in then[part]}.items() <= now.items(), name


def test_each_kind_of_decision_is_reopened_asked_about_and_planned_from(shown, server, tmp_path):
    planning = {"model": "compat:m-1", "base_url": server.url, "workspace": tmp_path / "workspace", "execute": False}
    for name, then in finished(shown, *DECISIONS).items():
        asked = rebut.ask(then["id"], "What does it do to shops?")
        planned = rebut.plan(TASK, from_run=then["id"], **planning)
        reopened = rebut.reopen(then["id"], facts=FACT)
        assert [run.stop_reason for run in (asked, planned, reopened)] == [None] * 3, name
        assert planned.decision.question == then["question"], name
        assert {claim["id"] for claim in then["claims"]} <= {claim.id for claim in reopened.claims}, name
        assert rebut.source_text(reopened.id, reopened.sources.read[-1].source) == FACT, name


@second_release
def test_a_run_is_rejudged_after_every_prompt_has_changed(shown, server, monkeypatch):
    monkeypatch.setattr(Prompt, "render", lambda *given, real=Prompt.render: f"Reworded.\n{real(*given)}")
    server.script = always(is_ruling, lambda request: ruling(request, "against"))
    then = shown["runs"]["decide-capable-finished"]
    again = rebut.rejudge(then["id"], model="compat:second-judge", base_url=server.url)
    assert (again.status, then["verdict"], again.verdict) == ("complete", "for", "against")
    assert {request.model for request in server.requests} == {"second-judge"}
    assert all(request.prompt.startswith("Reworded.") for request in server.requests)


def test_each_kind_of_stopped_run_is_finished_with_no_turn_or_call_made_twice(unmigrated, release):
    # Replay knows a turn by a hash of its text, paths included, so the store is migrated in this test's own folder.
    for name, then in unfinished(unmigrated, release).items():
        result = finish(then["id"])
        assert (result.status, result.stop_reason, bool(result.summary)) == ("complete", None, True), name
        for run_id in {then["id"], result.id}:
            record = rebut.audit(run_id)
            turns = Counter(
                (event.phase, str(_words(event.model_dump()))) for event in record.events if event.type == "turn"
            )
            # A study forks in place, and so makes again those calls whose prompts have changed.
            valid = [call for call in record.calls if call.state == "valid"]
            answered = Counter((call.call, str(call.request["messages"])) for call in valid)
            assert [key for key, count in (turns + answered).items() if count > 1] == [], name
        assert rebut.show(result.id).case == rebut.show(then["id"]).case


@pytest.mark.parametrize("revision", ["0001", "0002"])
def test_a_run_in_an_earlier_layout_opens_whole_and_resumes(server, tmp_path, revision):
    frozen.write_sqlite(frozen.script(FIRST), tmp_path / "frozen.db", tmp_path, server.url)
    location = str(Path(os.environ["REBUT_HOME"], "rebut.db"))
    frozen.copy(tmp_path / "frozen.db", location, revision)
    then = frozen.shown(FIRST, tmp_path)["runs"]["decide-capable-stopped"]
    assert lost(still_promised(then), rebut.show(then["id"]).model_dump(mode="json")) == []
    assert finish(then["id"]).status == "complete"


@second_release
def test_the_file_of_a_study_finds_its_stored_run(shown, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path / "docs", FOR | dict(list(AGAINST.items())[:2]))
    models = json.dumps([f"compat:m-{number}" for number in (1, 2, 3)])
    files = {
        "cup.toml": f'models = {models}\nmotions = ["{MOTION}"]\nbase_url = "{server.url}"\n'
        "[match]\nrounds = 0\naudience = 1\n",
        "questions.csv": "question,answer\nShould we build a tram line?,yes\n",
    }
    write_files(tmp_path, files)
    settings = {"model": "compat:m-1", "base_url": server.url, "docs": "docs", "clerk": "model", "retrieval": "keyword"}
    assert rebut.tournament("cup.toml").id == shown["runs"]["tournament-capable-stopped"]["id"]
    assert rebut.compare("questions.csv", **settings).id == shown["runs"]["compare-capable-stopped"]["id"]
    write_files(tmp_path / "docs", {"air.txt": "A tram line improves nothing but the view."})
    assert rebut.compare("questions.csv", **settings).id != shown["runs"]["compare-capable-stopped"]["id"]
