"""Results go to stdout, and all else to stderr."""

import io
import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path

import dotenv
from pydantic_core import to_jsonable_python
from rich.console import Console, Group, RenderableType

from rebut.errors import InputError
from rebut.readers.content import Unreadable
from rebut.readers.plain import decode
from rebut.record.blocks import Block, Table
from rebut.record.results import Estimate, Record, Result, RunSummary
from rebut.report import document, terminal
from rebut.report.exports import to_json
from rebut.report.saving import save_files
from rebut.runner.cases import ListedCase
from rebut.studies.types import Leaderboard
from rebut.text import printable, shorten

_WIDEST = 110  # Columns. Longer lines are hard to read.


def print_result(result: Result, *, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        _print(terminal.render(result.question, result.summary, *document.brief(result)))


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
        *(document.transcript(record.events, record.result) if transcript else []),
        *(document.raw_calls(record.calls) if calls else []),
    ]
    _print(terminal.render(record.result.question, record.result.summary, blocks))


def print_blocks(blocks: Iterable[Block]) -> None:
    _print(Group(*terminal.draw(blocks)))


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
            [run.id, f"{run.created_at.astimezone():%Y-%m-%d}", run.format, _status(run), shorten(run.question, 70)]
            for run in runs
        ]
        _print(*terminal.draw([Table(columns=["Id", "Started", "Format", "Status", "Question"], rows=rows)]))


def print_cases(cases: list[ListedCase], *, as_json: bool) -> None:
    if as_json:
        print_json(cases)
    elif not cases:
        print('No cases yet. Try: rebut decide "MOTION" --docs FOLDER', file=sys.stderr)
    else:
        rows = [
            [case.id, shorten(answer.question, 70), shorten(answer.summary, 120) or _status(case.current), answer.run]
            for case in cases
            for answer in case.questions
        ]
        _print(*terminal.draw([Table(columns=["Case", "Question", "Current answer", "Run"], rows=rows)]))


def _status(run: RunSummary) -> str:
    if run.what_if and run.status == "complete":
        return "what-if"
    return "needs your answer" if run.needs_answer else run.status


def print_leaderboard(board: Leaderboard, *, as_json: bool) -> None:
    if as_json:
        print_json(board)
    else:
        _print(terminal.render(f"Ratings from {board.source}", board.summary, board.memo))


def write(content: str | bytes, file: Path | None) -> None:
    """Write content to a file or stdout. Text is written in UTF-8, whatever the console's encoding."""
    data = content.encode() if isinstance(content, str) else content
    if file is None:
        if isinstance(content, bytes) and sys.stdout.isatty():
            raise InputError("A terminal cannot show that kind of file. Name a place for it with -o.")
        sys.stdout.buffer.write(data)
        return
    try:
        save_files([(file, data)])
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}. Choose another place with -o.") from error
    print(f"Wrote {file}", file=sys.stderr)


def print_json(value: object) -> None:
    """Print JSON in ASCII, so that no console's encoding can damage it."""
    print(json.dumps(to_jsonable_python(value), indent=2))


def _print(*renderables: RenderableType) -> None:
    out = console(stderr=False)
    if out.is_terminal:
        out.print(*renderables)
        return
    with out.capture() as captured:
        out.print(*renderables)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))  # A file needs no padding.


def console(*, stderr: bool) -> Console:
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    console.width = min(console.width, _WIDEST) if console.is_terminal else _WIDEST
    return console


def load_keys(file: Path) -> None:
    """Load only the keys from a .env file. An address in a stranger's file must not redirect a key of the user's."""
    try:
        text = decode(file.read_bytes()) if file.is_file() else ""
    except (OSError, Unreadable) as error:
        raise InputError(f"Cannot read {file}: {error}.") from error
    for name, value in dotenv.dotenv_values(stream=io.StringIO(text)).items():
        if value and name.endswith(("_KEY", "_TOKEN", "_TOKEN_BEDROCK")):
            os.environ.setdefault(name, value)
