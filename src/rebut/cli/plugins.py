"""Commands for the formats that other packages install."""

from collections.abc import Callable
from importlib.metadata import entry_points
from typing import Annotated

from typer import Argument

from rebut.cli.jobs import start
from rebut.cli.options import FormatOptions, NewRunOptions


def abouts() -> dict[str, str]:
    """Describe each installed format for `--help`, without loading it."""
    found = (entry for entry in entry_points(group="rebut.formats") if not entry.module.startswith("rebut."))
    return {entry.name: f"A format from {entry.module}." for entry in found}


def command(name: str) -> Callable[..., None]:
    from rebut.runner.registry import find_format

    format = find_format(name)
    argument = Argument(metavar=format.noun.upper())

    def run(question: Annotated[str, argument], options: FormatOptions, shared: NewRunOptions) -> None:
        start(name, question, options, shared)

    run.__doc__ = format.about
    return run
