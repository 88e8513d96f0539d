"""Random work on one case, compared after each step with a simple model of what should stand.

Every version of every source has a mark of its own, and the stand-in repeats each mark that it is shown.
Set REBUT_CASE_SEEDS to play more sequences.
"""

import os
import random
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import pairwise

import pytest
from helpers import MOTION, write_files
from marks import MARK, gossip, new_mark, places_holding
from starlette.testclient import TestClient

import rebut
from rebut.record.store import Store
from rebut.runner.config import Config
from rebut.server.app import create_app
from rebut.server.hosting import Hosting
from rebut.sources.candidates import Upload

SEEDS = int(os.environ.get("REBUT_CASE_SEEDS", "1"))
STEPS = [
    *("add", "upload", "edit", "edit", "restore", "remove", "replace", "strike", "strike", "fact", "object", "ask"),
    *("ask", "rejudge", "what_if", "what_if", "adopt", "second_question", "delete", "delete", "erase"),
]


class Python:
    def __init__(self, cast):
        self._cast = cast

    def show(self, name):
        return rebut.show(name).model_dump(mode="json")

    def decide(self, question, from_run):
        return rebut.decide(question, from_run=from_run, **self._cast).id

    def reopen(self, name, uploads=(), **added):
        return rebut.reopen(name, docs=[Upload(file, text.encode()) for file, text in uploads], **added).id

    def strike(self, name, source):
        return rebut.contest(name, strike=source).id

    def ask(self, name, question):
        return rebut.ask(name, question).id

    def rejudge(self, name):
        return rebut.rejudge(name).id

    def adopt(self, name):
        rebut.adopt(name)

    def delete(self, name, **source):
        rebut.delete(name, **source)


class Http:
    def __init__(self, client):
        self._client = client

    def _send(self, method, path, **request):
        response = self._client.request(method, f"/api/{path}", **request)
        assert response.is_success, response.text
        return response

    def _play(self, path, **body):
        run_id = self._send("POST", path, json=body).json()["id"]
        self._send("GET", f"runs/{run_id}/events")  # It ends when the run does.
        return run_id

    def show(self, name):
        return self._send("GET", f"runs/{name}").json()

    def decide(self, question, from_run):
        return self._play("runs", format="decide", question=question, from_run=from_run)

    def reopen(self, name, uploads=(), **added):
        return self._play(
            f"runs/{name}/reopen", documents=[{"name": file, "text": text} for file, text in uploads], **added
        )

    def strike(self, name, source):
        return self._play(f"runs/{name}/contest", strike=[source])

    def ask(self, name, question):
        return self._play(f"runs/{name}/ask", question=question)

    def rejudge(self, name):
        return self._play(f"runs/{name}/rejudge")

    def adopt(self, name):
        self._send("POST", f"runs/{name}/adopt")

    def delete(self, name, **source):
        self._send("DELETE", f"runs/{name}", params=source)


@dataclass
class State:
    """What the model expects of the case after one run."""

    question: str
    files: dict  # The current mark of each file.
    base: str | None = None
    kind: str = "decide"
    struck: dict = field(default_factory=dict)  # By file, the question that it was struck from.
    replaced: dict = field(default_factory=dict)  # From the old file to the new.
    objections: set = field(default_factory=set)
    claims: set = field(default_factory=set)  # The ids that the question has had.


class Session:
    """A user's work on a case, and the model of it. A step that cannot be taken now does nothing."""

    def __init__(self, face, server, folder, draw, cast):
        self.face, self.server, self.folder, self.draw = face, server, folder, draw
        self.texts, self.versions, self.disk = {}, {}, {}  # By mark, by file, and the mark that is in the folder.
        self.erased, self.deleted = set(), set()
        for side in ("improves", "harms", "improves", "harms"):
            self._write(f"file-{len(self.versions)}.txt", side)
        first = rebut.decide(MOTION, docs=folder, **cast)
        self.case, self.latest = first.case, first.id
        self.states = {first.id: State(MOTION, dict(self.disk))}
        self.check()
        del server.requests[:]

    @property
    def now(self):
        return self.states[self.latest]

    def present(self, state):
        return sorted(state.files.keys() - state.struck.keys() - self.erased)

    def standing(self, state):
        present = self.present(state)
        return [name for name in present if state.replaced.get(name) not in present]

    def line(self, run_id):
        return [*self.line(self.states[run_id].base), run_id] if run_id else []

    def living(self):
        return [run_id for run_id in self.states if run_id not in self.deleted]

    def add(self):
        self._write(f"file-{len(self.versions)}.txt")
        self._read_folder()

    def edit(self):
        self._write(self.draw.choice(sorted(self.disk)))
        self._read_folder()

    def restore(self):
        if edited := sorted({name for name in self.disk if len(self.versions[name]) > 1} | self._removed()):
            name = self.draw.choice(edited)
            self._put(name, self.draw.choice([mark for mark in self.versions[name] if mark != self.disk.get(name)]))
            self._read_folder()

    def remove(self):
        name = self.draw.choice(sorted(self.disk))
        (self.folder / name).unlink()
        del self.disk[name]
        self._read_folder()

    def upload(self):
        name = f"upload-{len(self.versions)}.txt"
        mark = self._new_version(name)
        state = self._next("reopen")
        state.files[name] = mark
        self._done(self.face.reopen(self.case, uploads=[(name, self.texts[mark])]), state)

    def fact(self, older=None):
        mark = self._new_version(None)
        state = self._next("reopen", older)
        run_id = self.face.reopen(older or self.case, facts=[self.texts[mark]])
        [name] = {_name(file["source"]) for file in self.face.show(run_id)["sources"]["read"]} - state.files.keys()
        self.versions.setdefault(name, []).append(mark)
        state.files[name] = mark
        self._done(run_id, state, what_if=bool(older))

    def replace(self):
        free = [name for name in self.present(self.now) if name not in sum(self.now.replaced.items(), ())]
        if len(free) > 1:
            old, new = self.draw.sample(free, 2)
            state = self._next("reopen")
            state.replaced[old] = new
            self._done(self.face.reopen(self.case, replaces=[f"{new}={old}"]), state)

    def strike(self):
        if names := self.present(self.now):
            name, state = self.draw.choice(names), self._next("strike")
            state.struck[name] = state.question
            self._done(self.face.strike(self.case, name), state)

    def object(self):
        if claims := self._supported():
            reason, state = f"I doubt it, for reason {len(self.states)}.", self._next("reopen")
            state.objections.add(reason)
            objection = {"claim": self.draw.choice(claims), "reason": reason}
            self._done(self.face.reopen(self.case, objections=[objection]), state)

    def ask(self):
        self._done(self.face.ask(self.case, "What of the district?"), self._next("ask"))

    def rejudge(self):
        if self._supported():
            self._done(self.face.rejudge(self.case), self._next("rejudge"))

    def second_question(self):
        state = self._next("decide")
        state.question, state.objections, state.claims = f"We should build line {len(self.states)}", set(), set()
        self._done(self.face.decide(state.question, self.case), state)

    def what_if(self):
        """Add a fact to a run whose own question has had more evidence since."""
        line = self.line(self.latest)
        older = [
            run_id
            for run_id, next_id in pairwise(line)
            if run_id not in self.deleted and self.states[next_id].kind in ("reopen", "strike")
        ]
        if older:
            self.fact(self.draw.choice(older))

    def adopt(self):
        others = [run_id for run_id in self.living() if run_id not in self.line(self.latest)]
        if what_ifs := [run_id for run_id in others if self.states[run_id].kind != "ask"]:
            self.latest = self.draw.choice(what_ifs)
            self.face.adopt(self.latest)

    def delete(self):
        answers = [run_id for run_id in self.line(self.latest) if run_id not in self.deleted]
        if choices := [run_id for run_id in self.living() if [run_id] != answers]:
            self.deleted.add(doomed := self.draw.choice(choices))
            self.face.delete(doomed)
            self.latest = next(run_id for run_id in reversed(answers) if run_id != doomed)
            living = [self.states[run_id] for run_id in self.living()]
            for name in {name for state in living for name in state.struck}:  # It goes with the last run that shows it.
                holders = [state for state in living if name in state.files]
                if all(state.struck.get(name, state.question) != state.question for state in holders):
                    self.erased.add(name)

    def erase(self):
        if names := sorted(self.now.files.keys() - self.erased):
            self.erased.add(name := self.draw.choice(names))
            self.face.delete(self.case, source=name)

    def _new_version(self, name, side=None):
        mark = new_mark(self.draw)
        self.texts[mark] = f"The tram line {side or self.draw.choice(['improves', 'harms'])} {mark} district."
        if name:
            self.versions.setdefault(name, []).append(mark)
        return mark

    def _write(self, name, side=None):
        self._put(name, self._new_version(name, side))

    def _put(self, name, mark):
        self.disk[name] = mark
        write_files(self.folder, {name: self.texts[mark]})

    def _removed(self):
        return {name for name in self.versions if name.startswith("file-")} - self.disk.keys()

    def _read_folder(self):
        """Reopen with nothing, which reads the folder again."""
        state = self._next("reopen")
        fixed = state.struck.keys() | self.erased
        state.files = {name: mark for name, mark in state.files.items() if name in fixed or name not in self._removed()}
        state.files |= {name: mark for name, mark in self.disk.items() if name not in fixed}
        if state.files == self.now.files:  # Only a struck file changed. Another file makes sure that it is passed over.
            self.add()
        else:
            self._done(self.face.reopen(self.case), state)

    def _supported(self):
        return [claim["id"] for claim in self.face.show(self.case)["claims"] if claim["status"] == "supported"]

    def _next(self, kind, base=None):
        state = deepcopy(self.states[base or self.latest])
        state.base, state.kind = base or self.latest, kind
        return state

    def _done(self, run_id, state, *, what_if=False):
        self.states[run_id] = state
        result = self.face.show(run_id)
        assert (result["status"], result["what_if"]) == ("complete", what_if), result["stop_reason"]
        sent = {mark for request in self.server.requests for mark in MARK.findall(request.text)}
        del self.server.requests[:]
        if state.kind != "strike":
            assert sent == {state.files[name] for name in self.present(state)}
        self._check_claims(result, state)
        if state.kind != "ask":
            self._check_answer(result, state)
            self.latest = self.latest if what_if else run_id

    def check(self):
        result = self.face.show(self.case)
        assert (result["id"], result["question"]) == (self.latest, self.now.question)
        self._check_claims(result, self.now)
        self._check_answer(result, self.now)

    def check_erased(self):
        for mark in (mark for name in self.erased for mark in self.versions[name]):
            assert places_holding(mark) == []

    def _check_claims(self, result, state):
        """A claim with evidence is supported if, and only if, all of that evidence stands."""
        standing = {self.texts[state.files[name]] for name in self.standing(state)}
        for claim in result["claims"]:
            if quotes := {quoted["quote"] for quoted in claim["evidence"]}:
                assert (claim["status"] == "supported") == (quotes <= standing), claim

    def _check_answer(self, result, state):
        read = {_name(file["source"]) for file in result["sources"]["read"]}
        assert read == state.files.keys() - self.erased
        assert state.objections == {claim["text"] for claim in result["claims"] if claim["author"] == "person"}
        claims = {claim["id"] for claim in result["claims"]}
        assert claims >= state.claims
        state.claims = claims


def _name(source):
    return source.replace("\\", "/").rpartition("/")[2]


@pytest.fixture
def cast(server):
    server.script = gossip
    return {"model": "compat:m-1", "base_url": server.url}


@pytest.fixture(params=["python", "http"])
def face(request, cast):
    if request.param == "python":
        yield Python(cast)
        return
    hosting = Hosting(
        Config(**cast), None, "token", [], max_runs=4, max_upload_bytes=10**6, max_budget=5, max_calls=300
    )
    with Store() as store:
        app = create_app(hosting, store)
        with TestClient(app, base_url="http://localhost", headers={"Authorization": "Bearer token"}) as client:
            yield Http(client)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_case_stays_as_its_model_says_whatever_is_done_to_it(face, seed, server, cast, tmp_path):
    draw = random.Random(f"{type(face).__name__} {seed}")
    session = Session(face, server, tmp_path / "docs", draw, cast)
    for step in draw.sample(STEPS, len(STEPS)):
        print(step)  # A failure's output then lists the steps that led to it.
        getattr(session, step)()
        session.check()
        if step in ("delete", "erase"):
            session.check_erased()
    session.check_erased()
