"""The routes that start tournaments and comparisons, from what their files would hold."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from rebut import api
from rebut.blocking import in_thread
from rebut.errors import InputError
from rebut.record.events import Listener
from rebut.record.results import Estimate
from rebut.runner import lifecycle
from rebut.runner.config import given, merged
from rebut.runner.registry import find_format
from rebut.runner.settings import Name, Settings
from rebut.server.context import Keys, Server
from rebut.server.hosting import Hosting, require_open
from rebut.server.pages.wording import estimate_in_page_words
from rebut.server.schemas import MAX_DOCUMENTS, Body, Casting, Document, RunRef
from rebut.studies.caps import CALL_ALLOWANCE
from rebut.studies.questions import MAX_QUESTIONS, Question, checked
from rebut.studies.registry import STUDIES
from rebut.studies.tournament.file import Entries, Motion
from rebut.text import one_line, storable

router = APIRouter()

MAX_UNITS = 500  # Debates or questions.


class NewStudy(Body):
    budget: float | None = Field(default=None, ge=0, description="In USD, for all of it.")
    documents: list[Document] = Field(default=[], max_length=MAX_DOCUMENTS)


class NewTournament(NewStudy):
    name: Name = "Tournament"
    models: list[Name] = Field(min_length=2, max_length=200)
    motions: list[str | Motion] = Field(min_length=1, max_length=MAX_QUESTIONS)
    jurors: list[Name] = Field(default=[], max_length=200, description="By default, one for each model.")
    motions_per_matchup: int | None = Field(default=None, ge=1, le=MAX_UNITS, description="By default, every motion.")
    options: dict[str, Any] = Field(default={}, description="Those of a match.")


class NewComparison(NewStudy):
    name: Name = "Comparison"
    questions: list[Question] = Field(min_length=1, max_length=MAX_QUESTIONS)
    sample: int | None = Field(default=None, ge=1, description="Ask only so many of them.")
    model: Name | None = None


@dataclass(frozen=True)
class _Request:
    study: str
    name: str
    options: dict[str, Any]
    settings: Settings
    units: int  # Debates or questions.

    @property
    def title(self) -> str:
        return one_line(storable(self.name))

    def estimate(self, on_reading: Listener) -> Estimate:
        if self.units > MAX_UNITS:
            raise InputError(f"That is {self.units:,} debates or questions, and this server plays at most {MAX_UNITS}.")
        settings: Settings = {**self.settings, "on_event": on_reading}
        return estimate_in_page_words(api.estimate(self.study, self.title, self.options, **settings))


@router.post("/tournaments/estimate")
def estimate_tournament(server: Server, asked: NewTournament, keys: Keys) -> Estimate:
    return _tournament(server.hosting, asked, keys).estimate(server.on_reading)


@router.post("/tournaments", status_code=202)
async def start_tournament(server: Server, asked: NewTournament, keys: Keys) -> RunRef:
    """Start a round robin, in which each pair argues both sides. A motion's `documents` are among the uploads."""
    return await _start(server, lambda: _tournament(server.hosting, asked, keys))


@router.post("/comparisons/estimate")
def estimate_comparison(server: Server, asked: NewComparison, keys: Keys) -> Estimate:
    return _comparison(server.hosting, asked, keys).estimate(server.on_reading)


@router.post("/comparisons", status_code=202)
async def start_comparison(server: Server, asked: NewComparison, keys: Keys) -> RunRef:
    """Put each question to a direct answer, a vote, `solo`, `panel` and `decide`."""
    return await _start(server, lambda: _comparison(server.hosting, asked, keys))


def _tournament(hosting: Hosting, asked: NewTournament, keys: Mapping[str, str]) -> _Request:
    require_open(find_format("match"), asked.options)
    hosting.require_offered([*asked.models, *asked.jurors], keys)
    entries = Entries.model_validate(asked.model_dump(include=set(Entries.model_fields)))
    if asked.options.keys() & {"options", "answer"}:
        raise InputError("Each motion has its own options and answer. Give them there.")
    rules = merged(hosting.config.formats, {"match": asked.options | {"jurors": []}})
    settings = _settings(hosting, asked, None, keys, formats=rules)
    return _Request("tournament", asked.name, {"new": True, "entries": entries}, settings, entries.debates)


def _comparison(hosting: Hosting, asked: NewComparison, keys: Mapping[str, str]) -> _Request:
    options = {"new": True, "questions": checked(asked.questions), "sample": asked.sample}
    settings = _settings(hosting, asked, asked.model, keys)
    return _Request("compare", asked.name, options, settings, asked.sample or len(asked.questions))


def _settings(hosting: Hosting, asked: NewStudy, model: str | None, keys: Mapping[str, str], **config: Any) -> Settings:
    settings: Any = hosting.new_settings(Casting(model=model, budget=asked.budget), keys)
    settings |= {"config": settings["config"].model_copy(update=config), "docs": hosting.uploads(asked.documents)}
    return given(settings)  # type: ignore[return-value]


async def _start(server: Server, prepare: Callable[[], _Request]) -> RunRef:
    """Start a study. The server's cap on a run's calls holds for each debate or question, on average."""
    asked = await in_thread(prepare)
    needed = (await in_thread(lambda: asked.estimate(server.on_reading))).usage.calls
    calls = min(CALL_ALLOWANCE * needed, asked.units * server.hosting.max_calls)

    def play(listener: Any) -> Any:
        settings: Settings = {**asked.settings, "max_calls": calls, "on_event": listener}
        return lifecycle.start(STUDIES[asked.study], asked.title, asked.options, settings)

    return RunRef(id=await server.background.start(play, server.on_reading))
