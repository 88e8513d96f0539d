"""The routes that only read."""

from contextlib import suppress
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Response
from fastapi.responses import StreamingResponse
from sse_starlette import EventSourceResponse

from rebut.errors import InputError
from rebut.record import listing, reading
from rebut.record.events import Progress
from rebut.record.listing import ListedRun
from rebut.record.results import Call, Result, RunStatus
from rebut.runner.cases import in_latest_state
from rebut.runner.registry import installed, result_type
from rebut.server.context import Limit, Offset, Run, Server
from rebut.server.pages import passages, views
from rebut.server.pages.passages import PagePicture, Passage
from rebut.server.pages.views import View
from rebut.server.schemas import DraftText, Setup
from rebut.studies.commented import draft_of
from rebut.studies.comparison.types import CompareResult
from rebut.studies.registry import any_result
from rebut.studies.types import TournamentResult
from rebut.text import storable

router = APIRouter()

_REACH = 6_000  # Characters on each side of a quotation.
_EVENTS: Any = {200: {"content": {"text/event-stream": {}}}}


def _result_types() -> list[Any]:
    """List each format's result type, so that the schema describes its fields."""
    found: list[Any] = [TournamentResult, CompareResult]
    for name in sorted(installed()):
        with suppress(InputError):
            found.append(result_type(name))
    return [*found, Result]


@router.get("/setup")
def setup(server: Server) -> Setup:
    """List the formats, models and limits that this server offers."""
    return server.hosting.setup()


@router.get("/progress")
async def progress(server: Server, key: str) -> Progress | None:
    """Say how far the request with this `Idempotency-Key` has read its documents. Null until it begins to."""
    return server.preparations.latest(key)


@router.get("/runs")
def list_runs(
    server: Server,
    q: str = "",
    format: str = "",
    status: RunStatus | Literal[""] = "",
    offset: Offset = 0,
    limit: Limit = 0,
) -> list[ListedRun]:
    """List runs, newest first. Each word of `q` must be in a run's id, question, summary, models, claims or debates."""
    return listing.search(server.store, q, storable(format), status, offset, limit or None)


@router.get("/runs/{run_id}", response_model=reduce(or_, _result_types()))
def show(server: Server, run: Run) -> Response:
    """Read the result so far, as `rebut show --json` prints it."""
    return Response(any_result(server.store, run).model_dump_json(), media_type="application/json")


@router.get("/runs/{run_id}/view", response_model=View)
def view(server: Server, run: Run, latest: bool = False) -> Response:
    """Read the result, with its whole memo as blocks and what may be done with it.

    With `latest`, a run that no other has carried on is shown in its case's latest state.
    """
    if latest:
        run = in_latest_state(server.store, run)
    shown = views.view(server.store, run, any_result(server.store, run))
    return Response(shown.model_dump_json(), media_type="application/json")


@router.get("/runs/{run_id}/events", response_class=StreamingResponse, responses=_EVENTS)
async def events(server: Server, run: Run, last_event_id: Annotated[int, Header(ge=-1)] = -1) -> Response:
    """Stream the events, as JSON with a `type`. Stored ones (phase, turn, notice) have ids. The last is `end`."""
    return EventSourceResponse(server.feeds.stream(run.id, last_event_id + 1), sep="\n")


@router.get("/runs/{run_id}/calls")
def calls(server: Server, run: Run) -> list[Call]:
    """List every request to a model, retries included, with its prompt and raw reply."""
    return reading.stored_calls(server.store, run.id)


@router.get("/runs/{run_id}/passage")
def passage(server: Server, run: Run, source: str, start: Offset, end: Offset, version: str | None = None) -> Passage:
    """Show an item of evidence in the text and tables of its source. Give its `version` too, as files change."""
    return passages.stored_passage(server.store, run, source, version, start, end, _REACH)


@router.get("/runs/{run_id}/page")
def page(
    server: Server, run: Run, source: str, start: Offset, end: Offset, page: Offset, version: str | None = None
) -> PagePicture:
    """Show an item of evidence from a PDF on the picture of one of the pages that its passage lists."""
    return passages.page_picture(server.store, run, source, version, start, end, page)


@router.get("/runs/{run_id}/draft")
def draft(server: Server, run: Run) -> DraftText:
    """Read the text of the draft that a run audited."""
    added, document = draft_of(server.store, run)
    return DraftText(name=added.path, text=document.text, headings=document.headings)
