"""Running a job from the command line: the live view, the result, and the exit status."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import typer

from rebut.cli.options import NewRunOptions, RunOptions

if TYPE_CHECKING:
    from rebut.record.results import Result

STOPPED = 3


def start(format: str, question: str, options: dict[str, Any], shared: NewRunOptions) -> "Result | None":
    """Run a format, or only estimate it."""
    from rebut import api

    if shared.dry_run:
        estimate(format, question, options, shared)
        return None
    return watch(lambda settings: api.run(format, question, options, **settings), shared)


def estimate(job: str, question: str, options: dict[str, Any], shared: NewRunOptions) -> None:
    from rebut import api
    from rebut.cli import output
    from rebut.cli.live import LiveView

    with LiveView(output.console(stderr=True)) as view:
        settings: dict[str, Any] = shared.settings() | {"on_event": view}
        estimated = api.estimate(job, question, options, **settings)
    output.print_estimate(estimated, as_json=shared.as_json)


def watch(job: Callable[[dict[str, Any]], "Result"], shared: RunOptions) -> "Result":
    """Run a job under the live view, print its result, and exit as its status requires."""
    from rebut.cli import output
    from rebut.cli.live import LiveView
    from rebut.text import one_line

    output.load_keys(Path(".env"))
    view = LiveView(output.console(stderr=True))
    stream = view.console.is_terminal if shared.given["stream"] is None else shared.given["stream"]
    try:
        with view:
            result = job(shared.settings() | {"on_event": view, "stream": stream})
    except KeyboardInterrupt:
        _interrupted(view.run_id, shared)
    output.print_result(result, as_json=shared.as_json)
    if result.status != "complete":
        state = "Needs your answer" if result.needs_answer else "Stopped"
        print(f"{state}: {one_line(result.stop_reason or '')}\n{_resume_hint(result.id, shared)}", file=sys.stderr)
        raise typer.Exit(STOPPED)
    return result


def _resume_hint(run_id: str, shared: RunOptions) -> str:
    from rebut.record.databases import without_password

    store = shared.given["store"]
    words = ["rebut", "resume", run_id, *(["--store", without_password(store)] if store else [])]
    return f"To carry on: {subprocess.list2cmdline(words) if os.name == 'nt' else shlex.join(words)}"


def _interrupted(run_id: str | None, shared: RunOptions) -> NoReturn:
    from rebut import api
    from rebut.cli import output

    if run_id is None:
        print("Interrupted before the run began. Nothing was spent.", file=sys.stderr)
    else:
        result = api.show(run_id, store=shared.given["store"])
        state = "The cluster carries on; `rebut cancel` stops it" if result.cluster else "Finished calls are kept"
        print(f"Interrupted. {state}.\n{_resume_hint(run_id, shared)}", file=sys.stderr)
        if shared.as_json:
            output.print_json(result)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(STOPPED if run_id else 130)  # A normal exit would wait for a download or a model that is loading.
