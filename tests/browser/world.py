"""A server with stored runs of each kind, made when they are first asked for."""

import threading
from contextlib import contextmanager
from functools import cached_property

import simulation
from formats.decide.test_choices import OPTIONS, QUESTION, RIVER
from formats.research.test_research import DISTRICTS
from helpers import AGAINST, FOR, MOTION, TASK, is_ruling, until, write_files
from sqlalchemy import insert, update
from standin import Answer, truthful
from standin.players import cell, point, ruling, shown

import rebut
from rebut.record import runs, tables
from rebut.record.history import State, add_state
from rebut.record.store import Store
from rebut.studies import standings
from rebut.studies.types import Standings

TOKEN = "a-long-enough-access-token"
MODELS = [f"compat:m-{n}" for n in range(1, 6)]
LONG_NAMES = [
    "openrouter:anthropic/claude-sonnet-4.5-20250929",
    "openrouter:anthropic/claude-haiku-4.5-20251001",
    "openrouter:google/gemini-2.5-flash-preview-09-2025",
    "openrouter:google/gemini-2.5-flash-lite-preview-09-2025",
    "openrouter:meta-llama/llama-4-maverick-17b-128e-instruct",
    "openrouter:meta-llama/llama-3.3-70b-instruct",
    "openrouter:mistralai/mistral-small-3.2-24b-instruct",
    "openrouter:mistralai/mistral-medium-3.1",
    "openrouter:qwen/qwen3-235b-a22b-thinking-2507",
    "openrouter:qwen/qwen3-next-80b-a3b-instruct",
]
QUICK_MATCH = {"rounds": 0, "audience": 0}


WAYS = [*OPTIONS, "Cable car", "Hovercraft", "Causeway"]


def river_script(request):
    """The bridge's advocate works out a figure, and the judge sets a condition and fails the ferry."""
    if is_ruling(request):
        reply = ruling(request, "B")
        reply["table"]["A"]["requirement_1"] = cell("fails", "A2", finding="It cannot sail in the floods.")
        return reply | {"answer": "Build the bridge, for 400,000 a year.", "conditions": ["The meadow is spared."]}
    if request.wants("points") and "You argue for Bridge" in request.prompt and "what is new" not in request.prompt:
        price = next(key for key, text in shown(request) if "40 million" in text)
        term = {"name": "price", "cite": price, "value": 40_000_000}
        calculation = {"label": "Cost a year", "inputs": [term], "expression": "price / 100"}
        return {"points": [point("The bridge costs {result} a year.", price) | {"calculation": calculation}]}
    return None


def with_a_mute(request):
    return Answer("") if request.model == "mute" and not request.schema else truthful.script(request)


def plainly(request):
    """Leave every reply to the stand-in's own player."""


class Hold:
    """A reply that stays unfinished until `release`, or the end of the test."""

    def __init__(self):
        self._asked, self._released = threading.Event(), threading.Event()
        self.release = self._released.set

    def answer(self, request):
        self._asked.set()
        return Answer(hold=self._released)

    def wait_until_asked(self):
        until(self._asked.is_set)


class World:
    def __init__(self, folder, models, app):
        self.folder, self.models, self.app = folder, models, app
        self.store = folder / "rebut.db"
        self.docs = write_files(folder / "docs", FOR | dict(list(AGAINST.items())[:2]))
        self.settings = {"base_url": models.url, "store": self.store}
        self._holds = []

    def hold(self):
        self._holds.append(Hold())
        return self._holds[-1]

    def settle(self):
        """Let every run end, so that none takes the next test's replies or one of the server's places."""
        self.models.script = plainly
        while self._holds:
            self._holds.pop().release()
        until(lambda: not self.app.get("runs", params={"status": "running"}).json())

    @contextmanager
    def _scripted(self, script=plainly):
        """Play a shared run in the same way, whichever test asks for it first."""
        before, self.models.script = self.models.script, script
        try:
            yield
        finally:
            self.models.script = before

    def run(self, format, question=MOTION, options=None, **settings):
        return rebut.run(format, question, options, **{"model": MODELS[0], **self.settings, **settings})

    def match(self, question=MOTION):
        roles = {"for": MODELS[0], "against": MODELS[1]}
        return self.run("match", question, QUICK_MATCH | {"jurors": [MODELS[2]] * 3}, roles=roles)

    def rewrite(self, run, **fields):
        """Give a stored run an outcome that would take too long to play."""
        with Store(self.store) as store:
            outcome = runs.find(store, run.id).outcome | fields
            with store.writing() as connection:
                connection.execute(update(tables.runs).where(tables.runs.c.id == run.id).values(outcome=outcome))
        return rebut.show(run.id, store=self.store)

    def add_old_runs(self, count):
        with Store(self.store) as store:
            run = runs.find(store, self.decision.id)
            row = {column.name: getattr(run, column.name) for column in tables.runs.c} | {
                "outcome": {},
                "format": "solo",
            }
            rows = [row | {"id": f"{n:012x}", "question": f"Archived {n}", "created_at": n} for n in range(count)]
            with store.writing() as connection:
                connection.execute(insert(tables.runs), rows)
                for added in rows:
                    add_state(connection, State(added["id"], case_id=runs.new_id()))

    @cached_property
    def decision(self):
        unreadable = {"scan.pdf": b"not a PDF", "minutes.docx": b"not a DOCX"}
        with self._scripted():
            return self.run("decide", docs=[self.docs, write_files(self.folder / "broken", unreadable)])

    @cached_property
    def river(self):
        others = {"others.txt": "The cable car is quiet. The hovercraft is fast. The causeway is cheap."}
        return write_files(self.folder / "river", RIVER | others | {"scan.pdf": b"not a PDF"})

    @cached_property
    def choice(self):
        """Among six options."""
        terms = {"options": WAYS, "require": ["Open all year"], "rounds": 0}
        with self._scripted(river_script):
            return self.run("decide", QUESTION, terms, docs=self.river)

    def paused(self, **pause):
        return self.run("decide", QUESTION, {"options": OPTIONS, "rounds": 0, **pause}, docs=self.river)

    @cached_property
    def research(self):
        docs = write_files(self.folder / "districts", FOR | AGAINST | DISTRICTS)
        with self._scripted():
            return self.run("research", "Should we build a tram line?", {"rounds": 2}, docs=docs)

    @cached_property
    def plan(self):
        workspace = write_files(self.folder / "workspace", {"figures.txt": "North: 2\nSouth: 3\n"})
        with self._scripted():
            return rebut.plan(TASK, model=MODELS[0], workspace=workspace, yes=True, **self.settings)

    @cached_property
    def tournament(self):
        """Ten models with real names. The ballots are simulated, and every debate leads to one real match."""
        lines = f'models = {MODELS[:2]}\nmotions = ["{MOTION}"]\nswap_sides = false\n[match]\nrounds = 0\naudience = 0'
        with self._scripted():
            played = rebut.tournament(write_files(self.folder, {"cup.toml": lines}) / "cup.toml", **self.settings)
        debates, vendors = simulation.debates(1, "self_bias")
        names = dict(zip(vendors, LONG_NAMES, strict=True))
        for debate in debates:
            debate.id, debate.motion = played.debates[0].id, MOTION
            debate.models = {side: names[model] for side, model in debate.models.items()}
            for ballot in debate.ballots:
                ballot.model = names[ballot.model]
        by_name = {names[model]: vendor for model, vendor in vendors.items()}
        rated = standings.from_ballots(Standings(debates=debates, vendors=by_name))
        return self.rewrite(played, **rated.model_dump(mode="json"))

    @cached_property
    def known_answers(self):
        """An honest model, a liar, a weak one and one that always fails. The first question is played, and repeated."""
        lines = f'models = {[*truthful.MODELS, "compat:mute"]}\nmotions = "questions.csv"\njurors = ["compat:juror"]\n'
        files = truthful.gates(1) | {"cup.toml": f"{lines}[match]\nrounds = 0\naudience = 0\n[limits]\nattempts = 1"}
        with self._scripted(with_a_mute):
            played = rebut.tournament(write_files(self.folder / "gates", files) / "cup.toml", **self.settings)
        again = [
            debate.model_copy(
                update={"id": f"{n}", "question": f"{n}", "matchup": f"{n} {debate.matchup}", "motion": "Again"}
            )
            for n in range(7)
            for debate in played.debates
        ]
        kept = {"debates": played.debates + again, "vendors": played.vendors, "reliability": played.reliability}
        return self.rewrite(played, **standings.from_ballots(Standings(**kept)).model_dump(mode="json"))
