"""The routes that give a run as a file."""

import re
from pathlib import PurePath
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Response

from rebut.api import stored
from rebut.record import reading
from rebut.report.exports import file_name
from rebut.runner.results import superseded_at
from rebut.server.context import Run, Server
from rebut.studies.commented import draft_of

router = APIRouter()

_MEDIA_TYPES = {
    "markdown": "text/markdown",
    "json": "application/json",
    "html": "text/html",
    "csv": "text/csv",
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def _responses(*formats: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {_MEDIA_TYPES[format]: {} for format in formats}}}


@router.get("/runs/{run_id}/export", response_class=Response, responses=_responses(*_MEDIA_TYPES))
def export(
    server: Server,
    run: Run,
    format: Literal["markdown", "json", "html", "csv", "docx", "pdf", "xlsx"] = "markdown",
    table: str = "ratings",
    with_prompts: Annotated[bool, Query(description="Add the prompts and raw replies to JSON.")] = False,
) -> Response:
    """Export the run as a file for others, without what is private. CSV is for a tournament's tables."""
    is_superseded = superseded_at(server.store, run) is not None
    name = file_name(reading.summary(server.store, run), format.replace("markdown", "md"), superseded=is_superseded)
    content = stored.export(run.address, format, table=table, with_prompts=with_prompts, store=server.hosting.store)
    return _attachment(content, format, name)


@router.get("/runs/{run_id}/draft/commented", response_class=Response, responses=_responses("docx", "html"))
def commented(server: Server, run: Run, format: Literal["docx", "html"] | None = None) -> Response:
    """Export an audited draft with comments. By default a Word file comes as Word, and any other as HTML."""
    content = stored.commented(run.address, format, store=server.hosting.store)
    ending = "html" if isinstance(content, str) else "docx"
    added, _ = draft_of(server.store, run)
    return _attachment(content, ending, f"{PurePath(added.path).stem} (commented).{ending}")


def _attachment(content: str | bytes, format: str, name: str) -> Response:
    """Send a file under a name. A header cannot hold every character, so the whole name is also given encoded."""
    plain = re.sub(r"[^\w .()-]", "", name, flags=re.ASCII).lstrip("-")
    encoded = "" if plain == name else f"; filename*=UTF-8''{quote(name, safe='')}"
    headers = {"Content-Disposition": f'attachment; filename="{plain}"{encoded}'}
    return Response(content, media_type=_MEDIA_TYPES[format], headers=headers)
