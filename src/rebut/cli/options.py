"""The options that several commands share."""

import functools
import os
import stat
import sys
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

from typer import Argument, Option

from rebut.cli.flags import Declared
from rebut.errors import InputError

RunId = Annotated[str, Argument(metavar="RUN", help="A run's id, or a unique prefix of it.")]
Question = Annotated[str, Argument(metavar="QUESTION")]
CaseQuestion = Annotated[str, Argument(metavar="QUESTION", help="With --from, that run's question is the default.")]
Motion = Annotated[str, Argument(metavar="MOTION", help='A statement, a yes-or-no question, or "A or B?".')]
Temporal = Annotated[str | None, Option(metavar="ADDRESS", help="Hand the work to this Temporal server's workers.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON result.")]
StoreUrl = Annotated[str | None, Option("--store", metavar="URL", help="A SQLite file, or a PostgreSQL URL.")]
OutputFile = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Its ending sets the format.")]
TableName = Annotated[
    str, Option("--table", metavar="NAME", help="For CSV: ratings, truth, debates, ballots or judges.")
]

# Asking a format for its options would load its protocol, and with it the whole library.
BUILT_IN_OPTIONS = {
    "decide": "rebut.options.decide:DecideOptions",
    "panel": "rebut.options.decide:PanelOptions",
    "solo": "rebut.options.decide:SoloOptions",
    "research": "rebut.options.research:ResearchOptions",
    "check": "rebut.options.check:CheckOptions",
    "plan": "rebut.options.plan:PlanOptions",
    "match": "rebut.options.match:MatchOptions",
}


def _format_options(command: str) -> Mapping[str, Any]:
    if command in BUILT_IN_OPTIONS:
        options = resolve_name(BUILT_IN_OPTIONS[command])
    else:
        from rebut.runner.registry import find_format

        options = find_format(command).options
    fields: Mapping[str, Any] = options.model_fields
    return fields


def _settings(command: str, *, new: bool) -> Mapping[str, Any]:
    from rebut.options.flags import flag_of
    from rebut.runner.settings import RunSettings, Settings, fields_of

    return {name: field for name, field in fields_of(Settings if new else RunSettings).items() if flag_of(field)}


FormatOptions = Annotated[dict[str, Any], Declared(_format_options)]  # Those of the format that has the command's name.


@dataclass
class RunOptions:
    given: Annotated[dict[str, Any], Declared(functools.partial(_settings, new=False))]
    as_json: AsJson = False

    def settings(self) -> dict[str, Any]:
        """Return the library's keyword arguments."""
        return self.given


@dataclass
class NewRunOptions(RunOptions):
    given: Annotated[dict[str, Any], Declared(functools.partial(_settings, new=True))]
    dry_run: Annotated[bool, Option("--dry-run", help="Estimate calls and cost, and spend nothing.")] = False

    def settings(self) -> dict[str, Any]:
        if self.given["context"] is None:
            return self.given | {"context": _piped_text() or None}
        return self.given


def _piped_text() -> str:
    from rebut.options.base import MAX_CONTEXT
    from rebut.readers.content import Unreadable
    from rebut.readers.plain import decode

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
