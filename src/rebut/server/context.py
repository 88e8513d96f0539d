"""What the routes are given: the server's state, the caller's keys, and the run that a path names."""

from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Depends, Header, Query, Request

from rebut.errors import InputError
from rebut.models.catalog import PROVIDERS
from rebut.record import runs
from rebut.record.events import Listener, ignore
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.server.background import Background
from rebut.server.feeds import Feeds
from rebut.server.hosting import Hosting
from rebut.server.preparing import Preparations


@dataclass(frozen=True)
class ServerState:
    hosting: Hosting
    store: Store
    feeds: Feeds
    background: Background
    preparations: Preparations
    on_reading: Listener = ignore  # It hears how far this request has got with its documents.


async def _server(request: Request) -> ServerState:
    server: ServerState = request.app.state.server
    return replace(server, on_reading=server.preparations.listener(request.headers.get("idempotency-key", "")))


Server = Annotated[ServerState, Depends(_server)]


async def _keys(
    x_provider_key: Annotated[
        str, Header(description="PROVIDER=KEY, or several with commas. It is never stored.")
    ] = "",
) -> dict[str, str]:
    pairs = [pair.strip().partition("=") for pair in x_provider_key.split(",") if pair.strip()]
    if not all(provider in PROVIDERS and key for provider, _, key in pairs):
        raise InputError("Write the X-Provider-Key header as PROVIDER=KEY, such as openai=sk-….")
    return {provider: key for provider, _, key in pairs}


def _run(run_id: str, server: Server) -> StoredRun:
    return runs.find(server.store, run_id)


Keys = Annotated[dict[str, str], Depends(_keys)]
Run = Annotated[StoredRun, Depends(_run)]
Offset = Annotated[int, Query(ge=0, le=2**31)]
Limit = Annotated[int, Query(ge=0, le=2**31, description="0 gives all of them.")]
