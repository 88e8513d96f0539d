"""The `rebut` command. Its modules import the library inside their functions, so that `--help` is quick."""

import atexit
import gc
import io
import json
import os
import sys
from collections.abc import Callable
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from rebut.cli import (
    continuing,
    debates,
    documents,
    inquiries,
    models,
    plans,
    plugins,
    rankings,
    servers,
    setup,
    stored,
)
from rebut.cli.flags import with_flags
from rebut.errors import RebutError

GROUPS: dict[str, list[Callable[..., None]]] = {
    "Get started": [setup.setup, servers.serve, documents.sources, models.models],
    "Make a decision": [debates.decide, debates.panel, debates.solo, plans.plan],
    "Find out what is true": [inquiries.check, inquiries.research],
    "Go on with a case": [continuing.ask, continuing.reopen, continuing.contest, continuing.rejudge, stored.adopt],
    "Read and share results": [stored.cases, stored.show, stored.export, stored.runs],
    "Rank models": [rankings.match, rankings.tournament, rankings.rate, rankings.compare],
    "Look after runs and data": [continuing.resume, continuing.cancel, stored.delete, documents.cache],
    "Connect other programs": [servers.mcp, servers.token, servers.worker],
}
COMMANDS = [command for group in GROUPS.values() for command in group]


class _GroupedHelp(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """List the commands by what people want to do. Typer can group them only with rich, which is slow to load."""
        names = {title: [command.__name__ for command in group] for title, group in GROUPS.items()}
        own = {command.__name__ for command in COMMANDS}
        names["Formats from other packages"] = [name for name in self.commands if name not in own]
        width = max(map(len, self.commands))
        for title, group in names.items():
            if group:
                rows = [(name.ljust(width), (self.commands[name].help or "").partition("\n")[0]) for name in group]
                with formatter.section(title):
                    formatter.write_dl(rows)


def application(invoked: str) -> typer.Typer:
    """Build the application. Only the invoked command gets its flags, since that loads pydantic."""
    app = typer.Typer(cls=_GroupedHelp, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})(_root)
    own = {command.__name__: command for command in COMMANDS}
    abouts = plugins.abouts() | {name: command.__doc__ for name, command in own.items()}
    for name, about in abouts.items():
        if name == invoked:
            app.command(name)(with_flags(name, own.get(name) or plugins.command(name)))
        else:
            app.command(name, help=about)(lambda: None)
    return app


def _root(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False
) -> None:
    """Language models argue a question and return a result that a sceptic can check.

    Exit status: 0 for a result, 2 for bad input, 3 for a run that stopped and can be resumed, 4 for check --fail-on.
    """
    if version:
        import rebut

        print(f"rebut {rebut.__version__}")  # type: ignore[attr-defined]
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> NoReturn:
    gc.set_threshold(50_000)  # Imports make many objects and no garbage, and looking for it slows every command.
    atexit.register(gc.freeze)  # Skip the last garbage collection as the process ends.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in its legacy code page. A terminal shows what it can.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        app = application(next((word for word in sys.argv[1:] if not word.startswith("-")), ""))
        sys.exit(app(prog_name="rebut", standalone_mode=False))
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(130)
    except RebutError as error:
        _refuse(str(error))
    except typer.TyperException as error:
        _refuse(f"{error.format_message()} See `rebut --help`.")


def _refuse(message: str) -> NoReturn:
    from rebut.text import one_line

    if "--json" in sys.argv:
        print(json.dumps({"error": message}))
    print(f"Error: {one_line(message)}", file=sys.stderr)
    sys.exit(2)
