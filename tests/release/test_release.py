"""What release 0.1.0 stored and offered still works. `freeze.py` recorded it with that release's own code."""

import json
import os
from pathlib import Path

import frozen
import pytest
from helpers import always, is_ruling, write_files
from standin.players import ruling
from surface import surface

import rebut
from rebut.engine.templates import Prompt
from rebut.runner import registry

NAMES = list(frozen.shown()["runs"])
STOPPED = [name for name in NAMES if name.endswith("stopped")]
JUDGED = [name for name in NAMES if name.startswith(("decide", "research")) and name not in STOPPED]


@pytest.fixture(autouse=True)
def plugin(monkeypatch):
    """The release's example of a format of one's own is installed."""
    monkeypatch.syspath_prepend(frozen.HERE / "plugin")
    registry.installed.cache_clear()
    yield
    registry.installed.cache_clear()


@pytest.fixture
def shown(request, tmp_path):
    """Makes the frozen store the default one, and gives what the release showed of it."""
    home = Path(os.environ["REBUT_HOME"])
    if "database" in request.fixturenames:
        request.getfixturevalue("database")
    frozen.write_sqlite(home / "rebut.db", write_files(tmp_path, frozen.FILES))
    if address := os.environ.get("REBUT_STORE"):
        frozen.copy(home / "rebut.db", address)
    return frozen.shown(tmp_path)


def lost(then, now, path=""):
    """The places at which JSON that the release gave is now missing or different. Fields may have been added."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [each for key in then for each in lost(then[key], now.get(key, "missing"), f"{path}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [each for n, pair in enumerate(zip(then, now, strict=True)) for each in lost(*pair, f"{path}[{n}]")]
    return [] if then == now else [f"{path}: {then!r:.200} is now {now!r:.200}"]


def finish(run_id, server):
    """Resume a run, and fork it if told to, as its user would."""
    settings = {"base_url": server.url, "yes": rebut.show(run_id).format == "plan"}
    result = rebut.resume(run_id, **settings)
    return rebut.resume(run_id, fork=True, **settings) if "--fork" in (result.stop_reason or "") else result


def test_every_run_is_shown_whole_and_exported(database, shown, tmp_path):
    assert {run["id"] for run in shown["runs"].values()} <= {run.id for run in rebut.runs()}
    for name, then in shown["runs"].items():
        del then["memo"]  # Its wording may improve.
        assert lost(then, rebut.audit(then["id"]).result.model_dump(mode="json"), name) == []
        exported = json.loads(rebut.export(then["id"], "json"))
        public = {field: then[field] for field in ("question", "status", "summary", "usage")}
        assert lost(public, exported, name) == []
        assert len(exported["calls"]) == then["usage"]["calls"] or then["format"] in ("tournament", "compare")
        if "REBUT_STORE" not in os.environ:  # These are drawn from the same record, whatever the database.
            assert all(then["id"] in rebut.export(then["id"], kind) for kind in ("markdown", "html"))
    decided, cup = (shown["runs"][f"{name}-capable-finished"] for name in ("decide", "tournament"))
    for cited in (each for claim in decided["claims"] for each in claim["evidence"]):
        assert rebut.source_text(decided["id"], cited["source"])[cited["start"] : cited["end"]] == cited["quote"]
    assert cup["ratings"][0]["name"] in rebut.export(cup["id"], "csv")
    assert decided["id"] in rebut.export_site([decided["id"], cup["id"]], tmp_path / "site")


def test_the_namespace_is_read_and_added_to(database, shown):
    with rebut.Beliefs("trams", "second", models=False) as beliefs:
        assert lost(shown["beliefs"], beliefs.snapshot()) == []
        beliefs.resolve("Who would ride it?", beliefs.add("Commuters would ride it."))
        assert len(beliefs.read().beliefs) == len(shown["beliefs"]["beliefs"]) + 1


def test_a_source_is_struck_from_every_judged_run(database, shown):
    for name in set(JUDGED) - {"decide-unsourced-finished"}:
        then = shown["runs"][name]
        struck = rebut.contest(then["id"], strike="air.txt")
        assert (struck.status, struck.parent, struck.usage.calls) == ("complete", then["id"], 0), name
        assert struck.struck[-1].endswith("air.txt"), name
        standing = [each for each in getattr(struck, "claims", []) if each.stands] + getattr(struck, "beliefs", [])
        assert standing, name
        assert all({Path(each.source).name for each in claim.evidence} != {"air.txt"} for claim in standing), name


def test_every_judged_run_is_rejudged_and_only_the_judge_is_asked(database, shown, server):
    for name in JUDGED:
        then, sent = shown["runs"][name], len(server.requests)
        again = rebut.rejudge(then["id"], model="compat:second-judge", base_url=server.url)
        assert (again.status, again.stop_reason, again.parent) == ("complete", None, then["id"]), name
        assert {request.model for request in server.requests[sent:]} == {"second-judge"}, name
        part = "claims" if then["format"] == "decide" else "beliefs"
        assert lost(then[part], again.model_dump(mode="json")[part][: len(then[part])], name) == []


def test_a_run_is_rejudged_after_every_prompt_has_changed(shown, server, monkeypatch):
    monkeypatch.setattr(Prompt, "render", lambda *given, real=Prompt.render: f"Reworded.\n{real(*given)}")
    server.script = always(is_ruling, lambda request: ruling(request, "against"))
    then = shown["runs"]["decide-capable-finished"]
    again = rebut.rejudge(then["id"], model="compat:second-judge", base_url=server.url)
    assert (again.status, then["verdict"], again.verdict) == ("complete", "for", "against")
    assert {request.model for request in server.requests} == {"second-judge"}
    assert all(request.prompt.startswith("Reworded.") for request in server.requests)


@pytest.mark.parametrize(
    ("database", "profile"),
    [("sqlite", "capable"), ("sqlite", "small"), ("postgresql", "capable")],
    indirect=["database"],
)
def test_every_stopped_run_is_finished(database, shown, server, profile):
    results = {name: finish(shown["runs"][name]["id"], server) for name in STOPPED if profile in name}
    assert {name: each.stop_reason for name, each in results.items() if each.status != "complete"} == {}
    assert all(each.summary for each in results.values())


@pytest.mark.parametrize(("database", "revision"), [("sqlite", "0001"), ("postgresql", "0002")], indirect=["database"])
def test_a_run_in_an_earlier_layout_opens_whole_and_resumes(database, server, tmp_path, revision):
    frozen.write_sqlite(tmp_path / "frozen.db", tmp_path)
    location = os.environ.get("REBUT_STORE") or str(Path(os.environ["REBUT_HOME"], "rebut.db"))
    frozen.copy(tmp_path / "frozen.db", location, revision)
    then = frozen.shown(tmp_path)["runs"]["decide-capable-stopped"]
    assert lost(then | {"memo": []}, rebut.show(then["id"]).model_dump(mode="json") | {"memo": []}) == []
    assert finish(then["id"], server).status == "complete"


def test_every_name_flag_route_and_field_is_kept(serve):
    offered = surface(serve().get("openapi.json").json())
    lines = (line.split(": ") for line in (frozen.HERE / "surface.txt").read_text(encoding="utf-8").splitlines())
    assert {owner: gone for owner, members in lines if (gone := set(members.split()) - offered[owner])} == {}
