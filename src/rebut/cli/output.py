"""Results go to stdout, and all else to stderr."""

import io
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import dotenv
import typer
from pydantic_core import to_jsonable_python
from rich.console import Console, RenderableType

from rebut import public as api
from rebut.cli.live import LiveView
from rebut.cli.options import RunOptions
from rebut.errors import InputError
from rebut.record.blocks import Table
from rebut.record.databases import without_password
from rebut.record.results import Estimate, Record, Result, RunSummary
from rebut.report import document, terminal
from rebut.report.exports import to_json
from rebut.sources.readers.plain import Unreadable, decode
from rebut.studies.types import Leaderboard
from rebut.text import one_line, printable, shorten

_WIDEST = 110  # Columns. Longer lines are hard to read.
STOPPED = 3


def watch(job: Callable[[dict[str, Any]], Result], options: RunOptions) -> None:
    """Run a job under the live view, print its result, and exit as its status requires."""
    load_keys(Path(".env"))
    view = LiveView(_console(stderr=True))
    stream = view.console.is_terminal if options.stream is None else options.stream
    try:
        with view:
            result = job(options.settings() | {"on_event": view, "stream": stream})
    except KeyboardInterrupt:
        _interrupted(view.run_id, options)
    print_result(result, as_json=options.as_json)
    if result.status != "complete":
        print(f"Stopped: {one_line(result.stop_reason or '')}\n{_resume_hint(result.id, options)}", file=sys.stderr)
        raise typer.Exit(STOPPED)


def print_result(result: Result, *, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        _print(terminal.render(result.question, result.summary, document.memo(result)))


def print_estimate(estimate: Estimate, *, as_json: bool) -> None:
    if as_json:
        print_json(estimate)
    else:
        _print(terminal.render(estimate.question, "", document.estimate(estimate)))


def print_record(record: Record, *, transcript: bool, calls: bool, as_json: bool) -> None:
    if as_json:
        print(to_json(record), end="")
        return
    blocks = [
        *(document.transcript(record.events, record.result.sources) if transcript else []),
        *(document.raw_calls(record.calls) if calls else []),
    ]
    _print(terminal.render(record.result.question, record.result.summary, blocks))


def print_source(text: str, *, as_json: bool) -> None:
    if as_json:
        print_json({"text": text})
    else:
        print("\n".join(f"{number:>6}  {printable(line)}" for number, line in enumerate(text.split("\n"), 1)))


def print_runs(runs: list[RunSummary], *, as_json: bool) -> None:
    if as_json:
        print_json(runs)
    elif not runs:
        print('No runs yet. Try: rebut decide "MOTION" --docs FOLDER', file=sys.stderr)
    else:
        rows = [
            [run.id, f"{run.created_at.astimezone():%Y-%m-%d}", run.format, run.status, shorten(run.question, 70)]
            for run in runs
        ]
        _print(*terminal.draw([Table(columns=["Id", "Started", "Format", "Status", "Question"], rows=rows)]))


def print_leaderboard(board: Leaderboard, *, as_json: bool) -> None:
    if as_json:
        print_json(board)
    else:
        _print(terminal.render(f"Ratings from {board.source}", board.summary, board.memo))


def write(text: str, file: Path | None) -> None:
    """In UTF-8, whatever the console's encoding."""
    if file is None:
        sys.stdout.buffer.write(text.encode())
        return
    try:
        file.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}. Choose another place with -o.") from error
    print(f"Wrote {file}", file=sys.stderr)


def print_json(value: object) -> None:
    """In ASCII, so that no console's encoding can damage it."""
    print(json.dumps(to_jsonable_python(value), indent=2))


def _print(*renderables: RenderableType) -> None:
    console = _console(stderr=False)
    if console.is_terminal:
        console.print(*renderables)
        return
    with console.capture() as captured:
        console.print(*renderables)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))  # A file needs no padding.


def _console(*, stderr: bool) -> Console:
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    console.width = min(console.width, _WIDEST) if console.is_terminal else _WIDEST
    return console


def load_keys(file: Path) -> None:
    """Only keys are taken. An address in a stranger's .env must not redirect a key from the environment."""
    try:
        text = decode(file.read_bytes()) if file.is_file() else ""
    except (OSError, Unreadable) as error:
        raise InputError(f"Cannot read {file}: {error}.") from error
    for name, value in dotenv.dotenv_values(stream=io.StringIO(text)).items():
        if value and name.endswith(("_KEY", "_TOKEN")):
            os.environ.setdefault(name, value)


def _resume_hint(run_id: str, options: RunOptions) -> str:
    words = ["rebut", "resume", run_id, *(["--store", without_password(options.store)] if options.store else [])]
    return f"To carry on: {subprocess.list2cmdline(words) if os.name == 'nt' else shlex.join(words)}"


def _interrupted(run_id: str | None, options: RunOptions) -> NoReturn:
    if run_id is None:
        print("Interrupted before the run began. Nothing was spent.", file=sys.stderr)
    else:
        result = api.show(run_id, store=options.store)
        state = "The cluster carries on; `rebut cancel` stops it" if result.cluster else "Finished calls are kept"
        print(f"Interrupted. {state}.\n{_resume_hint(run_id, options)}", file=sys.stderr)
        if options.as_json:
            print_json(result)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(STOPPED if run_id else 130)  # A normal exit would wait for a download or a model that is loading.
