"""The options that several commands share."""

import functools
import inspect
import os
import stat
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from typer import Argument, Option

from rebut.errors import InputError

RunId = Annotated[str, Argument(metavar="RUN", help="A run's id, or a unique prefix of it.")]
Motion = Annotated[str, Argument(metavar="MOTION", help='A statement, a yes-or-no question, or "A or B?".')]
Temporal = Annotated[str | None, Option(metavar="ADDRESS", help="Hand the work to this Temporal server's workers.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON result.")]
StoreUrl = Annotated[str | None, Option("--store", metavar="URL", help="A SQLite file, or a PostgreSQL URL.")]
OutputFile = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Its ending sets the format.")]
TableName = Annotated[str, Option("--table", metavar="NAME", help="For CSV: ratings, debates, ballots or judges.")]


@dataclass
class RunOptions:
    model: Annotated[str | None, Option("--model", "-m", metavar="MODEL", help="PROVIDER:NAME for every seat.")] = None
    role: Annotated[list[str] | None, Option(metavar="ROLE=MODEL", help="The model for one role. Repeatable.")] = None
    base_url: Annotated[str | None, Option(metavar="URL", help="The server for compat: models.")] = None
    budget: Annotated[float | None, Option(metavar="USD", help="A hard cap on cost. Default: 5.")] = None
    max_calls: Annotated[int | None, Option(metavar="N", help="A hard cap on requests. Default: 300.")] = None
    concurrency: Annotated[int | None, Option(metavar="N", help="Calls in flight. Default: 16.")] = None
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="The deadline for a request. Default: 180.")] = None
    config: Annotated[str | None, Option(metavar="FILE", help="A TOML file of cast, endpoints and options.")] = None
    store: StoreUrl = None
    stream: Annotated[bool | None, Option("--stream/--no-stream", help="Stream replies. Default: in a terminal.")] = (
        None
    )
    as_json: AsJson = False

    def settings(self) -> dict[str, Any]:
        """The library's keyword arguments."""
        values = {name: value for name, value in vars(self).items() if name not in ("role", "as_json", "dry_run")}
        return values | {"roles": pairs(self.role, "--role", "ROLE=MODEL")}


@dataclass
class NewRunOptions(RunOptions):
    docs: Annotated[list[str] | None, Option(metavar="PATH", help="A file or folder of sources. Repeatable.")] = None
    web: Annotated[str | None, Option(metavar="NAME", help="Search the web: exa, wikipedia or searxng.")] = None
    web_url: Annotated[str | None, Option(metavar="URL", help="That service's address.")] = None
    context: Annotated[str | None, Option(metavar="TEXT", help="Your goals and constraints. Or pipe them in.")] = None
    language: Annotated[str | None, Option(metavar="NAME", help="The language that the models write in.")] = None
    seed: Annotated[int | None, Option(metavar="N", help="Makes random choices repeatable.")] = None
    retrieval: Annotated[str | None, Option(metavar="KIND", help="Search by keyword or semantic.")] = None
    clerk: Annotated[str | None, Option(metavar="KIND", help="Check claims by model or by the embedded nli.")] = None
    dry_run: Annotated[bool, Option("--dry-run", help="Estimate calls and cost, and spend nothing.")] = False

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"context": _piped_text() or None if self.context is None else self.context}


def start(format: str, question: str, options: dict[str, Any], shared: NewRunOptions) -> None:
    """Run a format, or only estimate it."""
    from rebut import public as api
    from rebut.cli import output

    if shared.dry_run:
        output.print_estimate(api.estimate(format, question, options, **shared.settings()), as_json=shared.as_json)
    else:
        output.watch(lambda settings: api.run(format, question, options, **settings), shared)


def pairs(given: list[str] | None, option: str, form: str) -> dict[str, str]:
    if malformed := [each for each in given or [] if "=" not in each]:
        raise InputError(f"{option} {malformed[0]} has no '='. Write {option} {form}.")
    return dict(each.split("=", 1) for each in given or [])


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Where a command's parameter is a dataclass, give the command that class's fields as options."""
    own = dict(inspect.signature(command).parameters)
    groups = {name: own.pop(name).annotation for name in list(own) if is_dataclass(own[name].annotation)}
    shared = [
        inspect.Parameter(each.name, inspect.Parameter.KEYWORD_ONLY, default=each.default, annotation=hints[each.name])
        for group in reversed(groups.values())
        for hints in [get_type_hints(group, include_extras=True)]
        for each in fields(group)
    ]

    @functools.wraps(command)
    def gather(**values: Any) -> None:
        filled = {name: kind(**{e.name: values.pop(e.name) for e in fields(kind)}) for name, kind in groups.items()}
        command(**filled, **values)

    gather.__signature__ = inspect.Signature([*own.values(), *shared])  # type: ignore[attr-defined]
    gather.__annotations__ = {each.name: each.annotation for each in (*own.values(), *shared)}
    return gather


def _piped_text() -> str:
    from rebut.runner.assembly import MAX_CONTEXT
    from rebut.sources.readers.plain import Unreadable, decode

    mode = os.fstat(sys.stdin.fileno()).st_mode if sys.stdin else 0
    if not (stat.S_ISFIFO(mode) or stat.S_ISREG(mode)):
        return ""
    hint = functools.partial(print, "Waiting for piped context. To do without, pass --context ''.", file=sys.stderr)
    reminder = threading.Timer(3, hint)
    reminder.start()
    try:
        return decode(sys.stdin.buffer.read(4 * MAX_CONTEXT + 4))
    except Unreadable as error:
        raise InputError(f"Cannot use the piped text as context: {error}. Pass files with --docs.") from error
    finally:
        reminder.cancel()
