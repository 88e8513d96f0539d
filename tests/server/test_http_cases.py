"""A case over HTTP: its pause, follow-ups, reopenings and later runs, and the routes that gather them."""

import json
import tomllib

from helpers import AGAINST, FOR, MOTION, ROOT, cli, configure

import rebut

DOCUMENTS = [{"name": f"notes/{name}", "text": text} for name, text in (FOR | AGAINST).items()][:6]
FACT = "The tram line harms the water main, which runs under its whole route."


def test_a_case_from_its_framing_to_a_panel_and_the_loss_of_its_first_runs(serve):
    configure('[models."compat:m-2"]\nprofile = "small"')
    app = serve()
    unframed = app.post("estimate", json={"format": "decide", "question": "Where to?", "model": "compat:m-2"})
    assert unframed.json()["error"].endswith("Write each of them under Options.")

    def then(run, action, **body):
        response = app.post(f"runs/{run}/{action}", json=body)
        assert response.status_code == 202, response.text
        return app.ended(response.json()["id"])

    first = app.start(format="decide", question=MOTION, documents=DOCUMENTS, options={"confirm": True, "join": True})
    assert app.ended(first)["pending"] == "framing"
    two, three, one = (app.post(f"runs/{first}/estimate", json={"options": list(ids)}) for ids in ("ab", "abc", "a"))
    assert two.json()["usage"]["calls"] < three.json()["usage"]["calls"]
    assert "at least two" in one.json()["error"]
    assert app.post(f"runs/{first}/reopen", json={"facts": [FACT]}).json()["error"].endswith("Resume it first.")

    assert then(first, "resume", answer={"require": ["Costs no trees"]})["pending"] == "openings"
    assert app.post(f"runs/{first}/estimate", json={}).status_code == 400
    decided = then(first, "resume", answer={"objections": [{"claim": "F1", "reason": "It is old."}]})
    assert (decided["verdict"], decided["criteria"][0]["text"]) == ("for", "Costs no trees")

    asked = then(first, "ask", question="What does it do to shops?")
    assert asked["evidence"][0]["source"] == "notes/shops.txt"
    assert "Add a document" in app.post(f"runs/{first}/reopen", json={}).json()["error"]
    reopened = then(first, "reopen", facts=[FACT], documents=[{"name": "bikes.txt", "text": AGAINST["bikes.txt"]}])
    assert [change["kind"] for change in reopened["changes"]] == ["verdict", "added", "added"]
    panel = app.ended(app.start(format="panel", question="", from_run=reopened["id"]))
    assert (panel["question"], len(panel["sources"]["read"])) == (MOTION, 8)

    case = app.get(f"runs/{asked['id']}/case").json()
    assert (case["id"], case["current"]["id"]) == (decided["case"], panel["id"])
    assert [step["label"] for step in case["history"]] == ["Decision", "Follow-up", "Reopened", "Panel"]

    for run in (first, reopened["id"]):
        app.delete(f"runs/{run}")
    [left] = app.get("cases", params={"q": "shops"}).json()
    assert (left["id"], left["current"]["id"], left["runs"]) == (case["id"], panel["id"], 2)
    for name in (case["id"], first):  # An old address still leads to the case.
        assert [gap["id"] for gap in app.get(f"runs/{name}/case").json()["gaps"]] == [first, reopened["id"]]
    assert app.get(f"runs/{first}").status_code == 404
    assert app.delete(f"runs/{case['id']}").json() == {"id": case["id"]}
    assert (app.get("runs").json(), app.get(f"runs/{first}/case").status_code) == ([], 404)

    example, folder = app.get("example").json(), ROOT / "examples" / "cold-store"
    assert len(example.pop("documents")) == sum(path.is_file() for path in (folder / "documents").rglob("*"))
    assert example == tomllib.loads((folder / "question.toml").read_text(encoding="utf-8"))
    told = [example["question"], example["context"], *example["options"], *example["require"]]
    assert all(f'"{text}"' in (folder / "README.md").read_text(encoding="utf-8") for text in told)


def test_a_view_can_show_the_latest_state_and_a_passage_the_quoted_version(serve, server, decide, docs):
    first = decide()
    [claim] = [claim for claim in first.claims if "journey times" in claim.text][:1]
    (docs / "traffic.txt").write_text("A new study found that the tram line helps nobody to travel faster.")
    other = rebut.solo("We should buy buses", from_run=first.case, docs=docs, model="compat:m-1", base_url=server.url)
    app = serve()

    def shown(**params):
        view = app.get(f"runs/{first.id}/view", params=params).json()
        marks = {listed["id"]: (listed["status"], listed["stale"]) for listed in view["result"]["claims"]}
        return marks[claim.id], view["result"]["out_of_date"], view["is_older"], view["has_folders"]

    assert shown() == (("supported", False), False, False, True)
    assert shown(latest=True) == (("unsupported", True), True, False, True)
    place = claim.evidence[0].model_dump(include={"source", "version", "start", "end"})
    passage = app.get(f"runs/{other.id}/passage", params=place).json()
    assert (passage["quote"], passage["is_earlier_version"]) == (claim.evidence[0].quote, True)

    rebut.reopen(first.id)
    assert shown(latest=True) == (("supported", False), False, True, True)  # It is now a part of the history.


def test_a_static_site_shows_only_the_runs_of_a_case_that_were_exported(decide, tmp_path):
    decided = decide()
    rebut.ask(decided.id, "Whom should we dismiss?")
    rejudged = rebut.rejudge(decided.id)
    assert cli("export", decided.id, rejudged.id, "--site", "site").returncode == 0
    case = json.loads((tmp_path / "site" / "data" / f"{decided.id}-case.json").read_bytes())
    assert [step["id"] for step in case["history"]] == [decided.id, rejudged.id]
    assert not any(b"dismiss" in file.read_bytes() for file in (tmp_path / "site" / "data").iterdir())
