"""The routes about a case: finding one, its history, and what its framing would cost."""

from typing import Annotated

from fastapi import APIRouter, Query

from rebut.case.question import choice_among, distinct
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.options.reopen import Interjection
from rebut.record import runs
from rebut.record.results import Estimate
from rebut.runner import cases
from rebut.runner.assembly import Assembly
from rebut.runner.cases import CaseView, ListedCase
from rebut.runner.registry import find_format
from rebut.server.actions import in_page_words
from rebut.server.context import Run, Server
from rebut.server.example import Example, example
from rebut.server.reading import Offset
from rebut.server.schemas import RunRef
from rebut.sources.changes import FolderChanges, folder_changes
from rebut.studies.registry import RANKINGS
from rebut.text import storable

router = APIRouter()


@router.get("/cases")
def list_cases(
    server: Server,
    q: str = "",
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=0, le=2**31, description="0 gives all of them.")] = 0,
) -> list[ListedCase]:
    """The cases with their current answers, the one worked on last first. `q` may fit any of a case's runs."""
    return cases.list_cases(server.store, q, offset, limit or None, without=RANKINGS)


@router.get("/runs/{run_id}/case")
def show_case(server: Server, run_id: str) -> CaseView:
    """The case with this id or this run: its current answers, its runs, and the gaps that deleted runs left."""
    return cases.case_view(server.store, storable(run_id))


@router.get("/runs/{run_id}/changes")
def show_changes(server: Server, run: Run) -> FolderChanges:
    """The files that were added, edited or removed in the case's folders since it last read them."""
    known = runs.case_of(server.store, cases.in_latest_state(server.store, run)).sources
    skipped = [file["source"] for earlier in runs.of_case(server.store, run.case) for file in earlier.spec["skipped"]]
    return folder_changes(known, skipped)


@router.post("/runs/{run_id}/adopt")
def adopt(server: Server, run: Run) -> RunRef:
    """Make a what-if the latest state of its case."""
    return RunRef(id=cases.adopt_run(server.store, run.id))


@router.post("/runs/{run_id}/estimate")
def estimate_framed(server: Server, run: Run, answer: Interjection) -> Estimate:
    """What a decision that waits at its framing would take in all, with this answer. Nothing is sent or stored."""
    if run.outcome.get("pending") != "framing":
        raise InputError(f"Run {run.id} is not waiting at its framing.")
    question = runs.case_of(server.store, run).question
    framed = {
        "options": [option.text for option in question.options],
        "require": [criterion.text for criterion in question.requirements],
        "goals": [criterion.text for criterion in question.goals],
    }
    framed |= answer.model_dump(include=set(framed), exclude_none=True)
    choice_among(run.question, framed["options"])  # It refuses too few or too many.
    assembly = Assembly(find_format(run.format), Spec.model_validate(run.spec), runs.files_of(server.store, run))
    assembly.options = assembly.options.model_copy(update={name: distinct(texts) for name, texts in framed.items()})
    return in_page_words(assembly.estimate)


@router.get("/example")
def show_example() -> Example:
    """A question with its documents, to try the app on."""
    return example()
