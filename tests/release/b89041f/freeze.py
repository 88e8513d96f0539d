"""Record what release b89041f stores. Run it with that release's Python, and name its checkout:

    RELEASE/.venv/bin/python tests/release/b89041f/freeze.py RELEASE

It needs the `local` extra. The files that it writes here are never made again with later code.
"""

import json
import lzma
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

HERE, RELEASE = Path(__file__).parent.resolve(), Path(sys.argv[1]).resolve()
sys.path[:0] = [str(RELEASE / "tests"), str(RELEASE / "tests/release"), str(RELEASE / "tests/release/plugin")]

from frozen import ADDRESS, FILES, FOLDER  # noqa: E402
from helpers import AGAINST, FOR, MOTION, TASK, always, is_bull_opening, is_ruling, write_files  # noqa: E402
from servers import App  # noqa: E402
from standin import Answer, StandIn, play  # noqa: E402
from standin.players import point, ruling, shown  # noqa: E402

import rebut  # noqa: E402

QUESTION = "Should we build a tram line?"
PROFILES = {"capable": "compat:m-", "small": "compat:tiny-"}
CONFIG = 'clerk = "model"\nretrieval = "keyword"\n' + "".join(
    f'[models."compat:tiny-{number}"]\nprofile = "small"\n' for number in (1, 2, 3)
)


def jobs(prefix, url):
    """Return each format and study, as a function of any further settings."""
    cast = {"model": f"{prefix}1", "base_url": url}
    sourced = cast | {"docs": "docs"}
    models = [f"{prefix}{number}" for number in (1, 2, 3)]
    cup = f'models = {json.dumps(models)}\nmotions = ["{MOTION}"]\nbase_url = "{url}"\n'
    write_files(Path(), {"cup.toml": cup + "[match]\nrounds = 0\naudience = 1\n"})
    decided = rebut.decide(MOTION, **sourced)
    seats = {"for_": models[1], "against": models[0], "jurors": models[2:]}
    return {
        "decide": partial(rebut.decide, MOTION, context="The budget is 40 million.", **sourced),
        "solo": partial(rebut.solo, MOTION, **sourced),
        "direct": partial(rebut.run, "direct", MOTION, **sourced),
        "panel": partial(rebut.panel, QUESTION, **sourced),
        "research": partial(rebut.research, QUESTION, rounds=1, **sourced),
        "check": partial(rebut.check, claims="claims.txt", **sourced),
        "plan": partial(rebut.plan, TASK, workspace="workspace", yes=True, **cast),
        "match": partial(rebut.match, MOTION, rounds=1, **seats, **sourced),
        "contest": partial(rebut.contest, decided.id, docs="later", **cast),
        "ask": partial(rebut.ask, decided.id, "What does it do to shops?", **cast),
        "reopen": partial(rebut.reopen, decided.id, docs="later", **cast),
        "premortem": partial(rebut.run, "premortem", "Build a tram line", **sourced),
        "tournament": partial(rebut.tournament, "cup.toml", new=True),
        "compare": partial(rebut.compare, "questions.csv", new=True, **sourced),
    }


def stopped(job, server, calls):
    """Play the job with its provider refusing every request after the first half."""
    limit = len(server.requests) + calls // 2
    server.script = always(lambda _: len(server.requests) > limit, Answer(status=402, error="Out of credit."))
    try:
        return job(concurrency=1)
    finally:
        server.script = lambda _: None


def every_format(server):
    runs = {}
    for profile, prefix in PROFILES.items():
        for name, job in jobs(prefix, server.url).items():
            runs[f"{name}-{profile}-finished"] = finished = job()
            Path("workspace/report.md").unlink(missing_ok=True)
            if finished.usage.calls:
                runs[f"{name}-{profile}-stopped"] = stopped(job, server, finished.usage.calls)
    keyless = {"model": "compat:tiny-1", "base_url": server.url, "docs": "docs", "clerk": "nli"}
    runs["decide-encoders-finished"] = rebut.decide(MOTION, retrieval="semantic", **keyless)
    runs["research-encoders-finished"] = rebut.research(QUESTION, rounds=1, retrieval="semantic", **keyless)
    return runs


def opening_with_a_sum(request):
    key = next(key for key, text in shown(request) if "3 million" in text)
    calculation = {
        "label": "Saving over ten years",
        "inputs": [{"name": "saving", "cite": key, "value": 3_000_000}],
        "expression": "saving * 10",
    }
    summed = point("Trams save 30 million over ten years.", key) | {"calculation": calculation}
    return {"points": [*play(request)["points"], summed]}


def linked_runs(server):
    """Play a case with a chain of reopenings, two branches from one run, a strike and follow-ups."""
    cast = {"model": "compat:m-1", "base_url": server.url}
    shutil.copytree("docs", "case")
    shutil.copy(RELEASE / "examples/cold-store/documents/suppliers/Polarline_proposal_Q-2291.pdf", "case")
    shutil.copy(RELEASE / "examples/cold-store/documents/finance/storage costs v3 FINAL.xlsx", "case")
    researched = rebut.research(QUESTION, rounds=1, docs=Path("case").resolve(), namespace="city", **cast)
    server.script = always(is_bull_opening, opening_with_a_sum)
    first = rebut.decide(MOTION, from_run=researched.id, context="The budget is 40 million.", **cast)
    server.script = lambda _: None
    asked = rebut.ask(first.id, "What does it do to shops?")
    runs = {"case-research": researched, "case-decide": first, "case-ask": asked}
    runs["case-ask-again"] = rebut.ask(asked.id, "For how long?")
    runs["case-fact"] = fact = rebut.reopen(first.id, facts="The tram line harms the water main under its route.")
    runs["case-objection"] = objected = rebut.reopen(fact.id, objections={"F2": "The tram's makers paid for it."})
    runs["case-branch"] = rebut.reopen(fact.id, require="Costs no trees", options="A cable car")
    write_files(Path("case"), {"air.txt": "A tram line harms the air, because its works raise dust for years.\n"})
    server.script = always(is_ruling, lambda request: ruling(request, "against"))
    runs["case-edit"] = edited = rebut.reopen(objected.id, docs=Path("case").resolve())
    server.script = lambda _: None
    runs["case-strike"] = struck = rebut.contest(edited.id, strike="jobs.txt")
    runs["case-rejudge"] = rejudged = rebut.rejudge(struck.id, model="compat:m-2")
    runs["case-plan"] = rebut.plan(TASK, from_run=rejudged.id, workspace="workspace", execute=False, **cast)
    runs["research-struck"] = rebut.contest(researched.id, strike="air.txt")
    return {f"{name}-finished": run for name, run in runs.items()}


def other_runs(server):
    """Play the pauses, a choice among three, an escalated panel, and a chain whose first run is deleted."""
    sourced = {"model": "compat:m-1", "base_url": server.url, "docs": "docs"}
    parent = rebut.decide(MOTION, **sourced)
    orphan = rebut.reopen(parent.id, facts="The tram line helps the hospital to hire nurses.")
    rebut.delete(parent.id)
    return {
        "decide-orphan-finished": orphan,
        "decide-framing-paused": rebut.decide(MOTION, confirm=True, **sourced),
        "decide-openings-paused": rebut.decide(MOTION, join=True, **sourced),
        "decide-three-finished": rebut.decide("What next?", options=["Tram", "Bus", "Park"], **sourced),
        "decide-unsourced-finished": rebut.decide(MOTION, model="compat:m-1", base_url=server.url),
        "panel-escalated-finished": rebut.panel(QUESTION, escalate=True, **sourced),
    }


def believe():
    with rebut.Beliefs("trams", "scout", models=False) as beliefs:
        beliefs.add("Decide on the tram.", "goal")
        beliefs.add(["What would it cost?", "Who would ride it?"], "gap")
        beliefs.after(FOR["traffic.txt"], "traffic.txt")
        beliefs.resolve("What would it cost?", beliefs.add(AGAINST["cost.txt"], source="cost.txt", side="against"))
        return beliefs.snapshot()


def vote(server, match):
    """Cast two whole ballots and one unfinished one. Return what the server then says of visitors."""
    with App("-m", "compat:m-1", "--base-url", server.url) as app:
        for before, after in (("undecided", "for"), ("for", "against"), ("against", None)):
            ballot = app.post(f"runs/{match}/ballots", json={"stance": before}).json()["id"]
            if after:
                app.post(f"runs/{match}/ballots/{ballot}", json={"stance": after}).raise_for_status()
        return app.get("agreement").json()


with tempfile.TemporaryDirectory() as folder, StandIn() as server:
    os.chdir(folder)
    os.environ["REBUT_HOME"] = str(Path("home").resolve())
    write_files(Path(), FILES | {"home/config.toml": CONFIG, "later/trees.txt": AGAINST["trees.txt"]})
    write_files(Path("docs"), FOR | dict(list(AGAINST.items())[:2]))
    write_files(Path(), {"claims.txt": "".join(FOR[name] for name in ("air.txt", "money.txt", "jobs.txt"))})
    write_files(Path(), {"questions.csv": f"question,answer\n{QUESTION},yes\n"})

    runs = every_format(server) | linked_runs(server) | other_runs(server)
    for name, run in runs.items():
        assert run.status == ("complete" if name.endswith("finished") else "stopped"), (name, run.stop_reason)
    assert any(claim.calculation and claim.stands for claim in runs["case-decide-finished"].claims)
    recorded = {
        "runs": {name: rebut.show(run.id).model_dump(mode="json") for name, run in runs.items()},
        "calls": {name: len(rebut.audit(run.id).calls) for name, run in runs.items()},
        "events": {name: len(rebut.audit(run.id).events) for name, run in runs.items()},
        "beliefs": believe(),
        "agreement": vote(server, runs["match-capable-finished"].id),
    }
    with closing(sqlite3.connect("home/rebut.db")) as store:
        written = {"store.sql.xz": "\n".join(store.iterdump()), "shown.json.xz": json.dumps(recorded, indent=1)}
    for name, text in written.items():
        text = text.replace(str(Path.cwd()), FOLDER).replace(server.url, ADDRESS)
        (HERE / name).write_bytes(lzma.compress(text.encode()))
