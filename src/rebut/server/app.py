"""The application, and serving it."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from pathlib import PurePosixPath

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, RedirectResponse, Response
from starlette.exceptions import HTTPException
from starlette.routing import compile_path

from rebut.errors import InputError, NoSuchRun, RebutError
from rebut.models.catalog import PROVIDERS
from rebut.record import cache
from rebut.record.store import Store
from rebut.remedies import Remedy, advice_in
from rebut.server.background import Background
from rebut.server.context import ServerState
from rebut.server.feeds import Feeds
from rebut.server.guard import Guard
from rebut.server.hosting import Hosting
from rebut.server.openapi import routed
from rebut.server.pages.site import STATIC
from rebut.server.pages.wording import page_words
from rebut.server.preparing import Preparations
from rebut.server.recording import recorded_site
from rebut.server.repeats import Once
from rebut.server.schemas import Problem
from rebut.text import shorten, storable

_EXPIRE_EVERY = 3_600  # Seconds.
_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # Browsers do not open an address that means "all of them".
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(hosting: Hosting, store: Store) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        expiring = asyncio.create_task(_expire_cache())
        yield
        expiring.cancel()
        await app.state.server.background.close()

    app = routed(lifespan)
    feeds = Feeds(store)
    app.state.server = ServerState(hosting, store, feeds, Background(store, feeds, hosting.max_runs), Preparations())
    for file in STATIC.iterdir():
        app.add_route("/" if file.name == "index.html" else f"/{file.name}", _page(file.name, _TYPES[file.suffix]))
    app.add_route("/example", _to_recording)
    app.add_route("/example/{path:path}", _recorded_file)
    for kind in (RebutError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _problem)
    app.add_middleware(Once)
    app.add_middleware(Guard, hosting=hosting)
    return app


def serve(hosting: Hosting, host: str, port: int, ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `ready` is given an address at which this machine reaches the server."""
    hosting.setup()
    try:
        listening = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port.") from error
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listening, Store(hosting.store) as store:
        app = create_app(hosting, store)
        ready(_address(listening))
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listening])


def _address(listening: socket.socket) -> str:
    host, port = listening.getsockname()[:2]
    host = _LOOPBACK_FOR.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


async def _expire_cache() -> None:
    """Expire cached text also while the server is idle. Otherwise that happens only when a store is opened."""
    while True:
        await asyncio.sleep(_EXPIRE_EVERY)
        await asyncio.to_thread(cache.expire)


def _page(name: str, media_type: str) -> Callable[[Request], FileResponse]:
    return lambda _: FileResponse(STATIC / name, media_type=media_type)


async def _to_recording(request: Request) -> Response:
    run_id, _ = await recorded_site()
    return RedirectResponse(f"example/index.html#/runs/{run_id}")


async def _recorded_file(request: Request) -> Response:
    path = request.path_params["path"]
    _, files = await recorded_site()
    if path not in files:
        raise HTTPException(404)
    return Response(files[path], media_type=_TYPES.get(PurePosixPath(path).suffix, "application/json"))


def _problem(request: Request, error: Exception) -> JSONResponse:
    """Turn an error into a reply. It never repeats a rejected value, which could be a key in the wrong place."""
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = shorten(".".join(map(str, first["loc"])), 80)
        return _reply(422, f"{place}: {first['msg']}.")
    if isinstance(error, HTTPException):
        headers = _allowed_methods(request) if error.status_code == 405 else None
        return _reply(error.status_code, error.detail, headers or error.headers)
    if isinstance(error, NoSuchRun):
        return _reply(404, str(error))
    return _reply(400 if isinstance(error, InputError) else 503, str(error))


def _allowed_methods(request: Request) -> dict[str, str]:
    """Make an Allow header with all the methods of a path. Starlette names only those of its first route."""
    for path, methods in request.app.openapi()["paths"].items():
        if compile_path(path)[0].match(request.url.path):
            return {"Allow": ", ".join(methods).upper()}
    return {}


def _reply(status: int, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    problem = Problem(error=storable(page_words(message)))
    if advice := advice_in(message):
        problem.remedy = advice.remedy.name.lower()
        if advice.remedy is Remedy.SET_KEY:
            variable = advice.blanks["variable"]
            providers = (name for name, provider in PROVIDERS.items() if variable in provider.key_variables)
            problem.provider = next(providers, None)
    return JSONResponse(problem.model_dump(exclude_none=True), status, headers)
