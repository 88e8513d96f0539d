"""The routes about a case: finding one, its history, and what its unfinished run would cost."""

from fastapi import APIRouter

from rebut.case.question import Question, choice_among, distinct
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.options.reopen import Interjection
from rebut.record import runs
from rebut.record.results import Estimate
from rebut.runner import cases
from rebut.runner.assembly import Assembly
from rebut.runner.cases import CaseView, ListedCase
from rebut.server.context import Limit, Offset, Run, Server
from rebut.server.example import Example, example
from rebut.server.pages.wording import estimate_in_page_words
from rebut.server.schemas import RunRef
from rebut.sources.changes import FolderChanges, folder_changes
from rebut.studies.registry import RANKINGS, find_job
from rebut.text import storable

router = APIRouter()


@router.get("/cases")
def list_cases(server: Server, q: str = "", offset: Offset = 0, limit: Limit = 0) -> list[ListedCase]:
    """List the cases with their current answers, the one worked on last first. `q` may fit any of a case's runs."""
    return cases.list_cases(server.store, q, offset, limit or None, without=RANKINGS)


@router.get("/runs/{run_id}/case")
def show_case(server: Server, run_id: str) -> CaseView:
    """Read the case with this id or this run: its answers, its runs, and the gaps that deleted runs left."""
    return cases.case_view(server.store, storable(run_id))


@router.get("/runs/{run_id}/changes")
def show_changes(server: Server, run: Run) -> FolderChanges:
    """List the files that were added, edited or removed in the case's folders since it last read them."""
    known = runs.case_of(server.store, cases.in_latest_state(server.store, run)).sources
    skipped = [file["source"] for earlier in runs.of_case(server.store, run.case) for file in earlier.spec["skipped"]]
    return folder_changes(known, skipped)


@router.post("/runs/{run_id}/adopt")
def adopt(server: Server, run: Run) -> RunRef:
    """Make a what-if the latest state of its case."""
    return RunRef(id=cases.adopt_run(server.store, run.id))


@router.post("/runs/{run_id}/estimate")
def estimate_stored(server: Server, run: Run, answer: Interjection | None = None) -> Estimate:
    """Estimate a stored run from start to finish. One that waits at its framing takes an answer to that.

    Nothing is sent or stored.
    """
    assembly = Assembly(find_job(run.format), Spec.model_validate(run.spec), runs.files_of(server.store, run))
    if run.outcome.get("pending") == "framing":
        framing = _corrected_framing(runs.case_of(server.store, run).question, answer or Interjection())
        choice_among(run.question, framing["options"])  # It refuses too few or too many.
        assembly.options = assembly.options.model_copy(update=framing)
    elif answer:
        raise InputError(f"Run {run.id} is not waiting at its framing.")
    return estimate_in_page_words(assembly.estimate)


def _corrected_framing(question: Question, answer: Interjection) -> dict[str, list[str]]:
    framed = {
        "options": [option.text for option in question.options],
        "require": [criterion.text for criterion in question.requirements],
        "goals": [criterion.text for criterion in question.goals],
    }
    framed |= answer.model_dump(include=set(framed), exclude_none=True)
    return {name: distinct(texts) for name, texts in framed.items()}


@router.get("/example")
def show_example() -> Example:
    """Give a question with its documents, to try the app on."""
    return example()
