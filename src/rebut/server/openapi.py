"""The API's routes and their schema. `python -m rebut.server.openapi` prints it, for the front end's types."""

import json
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI

from rebut.server import actions, arena, cases, downloads, lists, models, owner, reading, studies
from rebut.server.feeds import Streamed
from rebut.server.schemas import Problem

_PROBLEMS = {
    400: "Bad input. Nothing was spent.",
    401: "The access token is missing or wrong.",
    403: "The Host or Origin is not allowed, or the route is for the server's owner.",
    404: "There is no such run or source.",
    413: "The request is too large.",
    422: "The request does not fit its schema.",
    429: "Too many runs are under way.",
    503: "The store cannot be used.",
}


def routed(lifespan: Any = None) -> FastAPI:
    pages: Any = {"openapi_url": "/api/openapi.json", "docs_url": None, "redoc_url": None}  # Those two use a CDN.
    app = FastAPI(title="Rebut", version=version("rebut"), lifespan=lifespan, redirect_slashes=False, **pages)
    api = APIRouter(responses={code: {"model": Problem, "description": text} for code, text in _PROBLEMS.items()})
    for routes in (reading, downloads, actions, cases, studies, lists, arena, models, owner):
        api.include_router(routes.router)
    app.include_router(api, prefix="/api")
    return app


if __name__ == "__main__":
    described = routed()
    described.get("/event", response_model=Streamed)(lambda: None)  # OpenAPI 3.1 cannot give a stream's items a type.
    print(json.dumps(described.openapi()))
