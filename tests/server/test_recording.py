"""The recorded example. If `decide` changes its calls, scripts/record_example.py shows what to record again."""

import json

import httpx2
from helpers import ROOT


def test_the_recording_passes_the_real_checks_and_stays_out_of_the_store(serve):
    app = serve()
    with httpx2.Client(base_url=app.url, timeout=120, trust_env=False) as visitor:
        run_id = visitor.get("/example").headers["location"].rpartition("/")[2]
        view, calls = (visitor.get(f"/example/data/{run_id}-{part}.json") for part in ("view", "calls"))
        assert "data-recording" in visitor.get("/example/index.html").text
        assert visitor.get("/example/data/other.json").status_code == 404

    result = view.json()["result"]
    assert (result["choice"], result["failures"]) == ("Lease the unit at Kiln Lane", [])
    assert {claim["status"] for claim in result["claims"]} == {"supported"}
    sums = [claim["calculation"] for claim in result["claims"] if claim["calculation"]]
    assert [(one["result"], one["met"]) for one in sums] == [(1_226_000, True), (1_483_000, True), (1_617_000, False)]
    assert any("This is a recording" in notice for notice in result["notices"])
    recorded = json.loads((ROOT / "examples" / "cold-store" / "recording.json").read_text(encoding="utf-8"))
    assert sorted(call["call"] for call in calls.json()) == sorted(recorded)
    assert str(ROOT) not in view.text
    assert app.get("runs").json() == app.get("cases").json() == []
