"""The settings that all jobs share, each declared once.

A field is a keyword argument in Python. With a `Flag` it is an option of the command, and with `OPEN` it is a field
of an HTTP request and of an MCP tool too. Never mark a path, an address or a command as open.
"""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, TypedDict

from pydantic import Field
from pydantic.fields import FieldInfo

from rebut.options.base import MAX_CONTEXT, MOST_LOOKUPS
from rebut.options.flags import OPEN, Flag

if TYPE_CHECKING:  # `--help` reads these settings, and must not load the library.
    from rebut.record.events import Listener
    from rebut.runner.config import Config
    from rebut.sources.candidates import Upload

PathLike = str | os.PathLike[str]
Name = Annotated[str, Field(min_length=1, max_length=300)]


class RunSettings(TypedDict, total=False):
    """What can be set for a stored run as well as for a new one. None means the default."""

    model: Annotated[Name | None, Flag("-m --model MODEL", "PROVIDER:NAME for every seat."), OPEN]
    roles: Annotated[Mapping[Name, Name] | None, Flag("--role ROLE=MODEL", "The model for one role."), OPEN]
    base_url: Annotated[str | None, Flag("--base-url URL", "The server for compat: models.")]
    budget: Annotated[float | None, Field(ge=0), Flag("--budget USD", "A hard cap on cost in USD. Default: 5."), OPEN]
    max_calls: Annotated[int | None, Field(ge=0), Flag("--max-calls N", "A hard cap on requests. Default: 300."), OPEN]
    lookups: Annotated[
        int | None,
        Field(ge=0, le=MOST_LOOKUPS, description="Turns of searching, opening and querying before a model answers."),
        Flag("--lookups N", "Turns of searching, opening and querying before a model answers. Default: 4."),
        OPEN,
    ]
    concurrency: Annotated[int | None, Flag("--concurrency N", "Calls in flight. Default: 16.")]
    timeout: Annotated[float | None, Flag("--timeout SECONDS", "The deadline for a request. Default: 180.")]
    config: Annotated["PathLike | Config | None", Flag("--config FILE", "A TOML file of cast, endpoints and options.")]
    store: Annotated[PathLike | None, Flag("--store URL", "A SQLite file, or a PostgreSQL URL.")]
    stream: Annotated[bool | None, Flag("--stream/--no-stream", "Stream replies. Default: in a terminal.")]
    keys: Mapping[str, str] | None  # By model or provider. They are never stored.
    on_event: "Listener | None"


class Settings(RunSettings, total=False):
    docs: Annotated[
        PathLike | Sequence["PathLike | Upload"] | None, Flag("--docs PATH", "A file, folder or URL of sources.")
    ]
    replaces: Annotated[
        Sequence[Annotated[str, Field(max_length=2_000)]] | str | None,
        Field(description="Pairs of the documents' names, as NEW=OLD. The old one stays visible and weighs nothing."),
        Flag("--replaces NEW=OLD", "One source replaces another, which then weighs nothing."),
        OPEN,
    ]
    from_run: Annotated[
        Name | None, Flag("--from RUN", "Start from this run's case: its sources, context and standing claims."), OPEN
    ]
    web: Annotated[str | None, Flag("--web NAME", "Search the web: exa, wikipedia or searxng.")]
    web_url: Annotated[str | None, Flag("--web-url URL", "That service's address.")]
    context: Annotated[
        str | None,
        Field(max_length=MAX_CONTEXT, description="The user's goals and constraints."),
        Flag("--context TEXT", "Your goals and constraints. Or pipe them in."),
        OPEN,
    ]
    language: Annotated[Name | None, Flag("--language NAME", "The language that the models write in."), OPEN]
    seed: Annotated[int | None, Field(ge=0, le=2**31), Flag("--seed N", "Makes random choices repeatable."), OPEN]
    retrieval: Annotated[str | None, Flag("--retrieval KIND", "Search by keyword or semantic.")]
    clerk: Annotated[str | None, Flag("--clerk KIND", "Check claims by model or by the embedded nli.")]


def fields_of(kind: type[RunSettings]) -> dict[str, FieldInfo]:
    return {name: FieldInfo.from_annotation(hint) for name, hint in kind.__annotations__.items()}


def open_fields(kind: type[RunSettings]) -> dict[str, FieldInfo]:
    return {name: field for name, field in fields_of(kind).items() if OPEN in field.metadata}


def refuse_unknown(settings: Mapping[str, object], kind: type[RunSettings]) -> None:
    """Raise `TypeError` for an unknown setting, so that a misspelt `budget` does not pass in silence."""
    if unknown := settings.keys() - kind.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{min(unknown)}'")


def listener_of(settings: RunSettings) -> "Listener":
    return settings.get("on_event") or (lambda event: None)
