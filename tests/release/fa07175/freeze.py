"""Records what a release stores and offers. Run it with that release's Python, and name its checkout:

    RELEASE/.venv/bin/python tests/release/fa07175/freeze.py RELEASE

It needs the `local` extra. The files that it writes here are never made again with later code.
"""

import json
import lzma
import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

HERE = Path(__file__).parent.resolve()
sys.path[:0] = [str(Path(sys.argv[1], "tests").resolve()), str(HERE.parent), str(HERE.parent / "plugin")]

from frozen import ADDRESS, FILES, FOLDER  # noqa: E402
from helpers import AGAINST, FOR, MOTION, TASK, always, write_files  # noqa: E402
from servers import App  # noqa: E402
from standin import Answer, StandIn  # noqa: E402
from surface import surface  # noqa: E402

import rebut  # noqa: E402

PROFILES = {"capable": "compat:m-", "small": "compat:tiny-"}
CONFIG = 'clerk = "model"\nretrieval = "keyword"\n' + "".join(
    f'[models."compat:tiny-{n}"]\nprofile = "small"\n' for n in (1, 2, 3)
)
SHORT_MATCH = "[match]\nrounds = 0\naudience = 1\n"


def jobs(prefix, url):
    """Each format and study, as a function of any further settings."""
    cast = {"model": f"{prefix}1", "base_url": url}
    sourced = cast | {"docs": "docs"}
    models = [f"{prefix}{n}" for n in (1, 2, 3)]
    cup = f'models = {json.dumps(models)}\nmotions = ["{MOTION}"]\nbase_url = "{url}"\n{SHORT_MATCH}'
    write_files(Path(), {"cup.toml": cup})
    decided = rebut.decide(MOTION, **sourced)
    seats = {"for_": models[1], "against": models[0], "jurors": models[2:]}
    return {
        "decide": partial(rebut.decide, MOTION, context="The budget is 40 million.", **sourced),
        "solo": partial(rebut.solo, MOTION, **sourced),
        "direct": partial(rebut.run, "direct", MOTION, **sourced),
        "panel": partial(rebut.panel, "Should we build a tram line?", **sourced),
        "research": partial(rebut.research, "Should we build a tram line?", rounds=1, **sourced),
        "check": partial(rebut.check, claims="claims.txt", **sourced),
        "plan": partial(rebut.plan, TASK, workspace="workspace", yes=True, **cast),
        "match": partial(rebut.match, MOTION, rounds=1, **seats, **sourced),
        "contest": partial(rebut.contest, decided.id, docs="later", **cast),
        "premortem": partial(rebut.run, "premortem", "Build a tram line", **sourced),
        "tournament": partial(rebut.tournament, "cup.toml", new=True),
        "compare": partial(rebut.compare, "questions.csv", new=True, **sourced),
    }


def stopped(job, server, calls):
    """The job, with its provider refusing every request after the first half."""
    limit = len(server.requests) + calls // 2
    server.script = always(lambda _: len(server.requests) > limit, Answer(status=402, error="Out of credit."))
    try:
        return job(concurrency=1)
    finally:
        server.script = lambda _: None


def play(server):
    runs = {}
    for profile, prefix in PROFILES.items():
        for name, job in jobs(prefix, server.url).items():
            runs[f"{name}-{profile}-finished"] = finished = job()
            Path("workspace/report.md").unlink(missing_ok=True)
            runs[f"{name}-{profile}-stopped"] = stopped(job, server, finished.usage.calls)
    decided, small = runs["decide-capable-finished"].id, {"model": "compat:tiny-1", "base_url": server.url}
    encoders = small | {"docs": "docs", "clerk": "nli", "retrieval": "semantic"}
    return runs | {
        "decide-rejudged-finished": rebut.rejudge(decided, model="compat:m-2"),
        "decide-struck-finished": rebut.contest(decided, strike="jobs.txt"),
        "decide-choice-finished": rebut.decide("Trams or buses?", model="compat:m-1", base_url=server.url, docs="docs"),
        "decide-unsourced-finished": rebut.decide(MOTION, model="compat:m-1", base_url=server.url),
        "decide-encoders-finished": rebut.decide(MOTION, **encoders),
        "research-encoders-finished": rebut.research("Should we build a tram line?", rounds=1, **encoders),
    }


def believe():
    with rebut.Beliefs("trams", "scout", models=False) as beliefs:
        beliefs.add("Decide on the tram.", "goal")
        beliefs.add(["What would it cost?", "Who would ride it?"], "gap")
        beliefs.after(FOR["traffic.txt"], "traffic.txt")
        beliefs.resolve("What would it cost?", beliefs.add(AGAINST["cost.txt"], source="cost.txt", side="against"))
        return beliefs.snapshot()


with tempfile.TemporaryDirectory() as folder, StandIn() as server:
    os.chdir(folder)
    os.environ["REBUT_HOME"] = str(Path("home").resolve())
    write_files(Path(), FILES | {"home/config.toml": CONFIG, "later/trees.txt": AGAINST["trees.txt"]})
    write_files(Path("docs"), FOR | dict(list(AGAINST.items())[:2]))
    write_files(Path(), {"claims.txt": "".join(FOR[name] for name in ("air.txt", "money.txt", "jobs.txt"))})
    write_files(Path(), {"questions.csv": "question,answer\nShould we build a tram line?,yes\n"})

    runs = play(server)
    for name, run in runs.items():
        assert run.status == ("complete" if name.endswith("finished") else "stopped"), (name, run.stop_reason)
    shown = {"runs": {name: rebut.show(run.id).model_dump(mode="json") for name, run in runs.items()}}
    shown["beliefs"] = believe()
    with closing(sqlite3.connect("home/rebut.db")) as store:
        written = {"store.sql.xz": "\n".join(store.iterdump()), "shown.json.xz": json.dumps(shown, indent=1)}
    for name, text in written.items():
        text = text.replace(str(Path.cwd()), FOLDER).replace(server.url, ADDRESS)
        (HERE / name).write_bytes(lzma.compress(text.encode()))
    with App("-m", "compat:m-1", "--base-url", server.url) as app:
        offered = surface(app.get("openapi.json").json())
    lines = (f"{owner}: {' '.join(sorted(members))}\n" for owner, members in sorted(offered.items()) if members)
    (HERE.parent / "surface.txt").write_text("".join(lines), encoding="utf-8")
