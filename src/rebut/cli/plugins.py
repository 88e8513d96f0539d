"""Commands for the formats that other packages install."""

import inspect
from collections.abc import Callable, Iterator
from importlib.metadata import entry_points
from typing import Annotated, Any, get_origin

from typer import Argument, Option

from rebut.cli.options import NewRunOptions, start, with_shared_options


def commands(invoked: str) -> Iterator[tuple[str, Callable[..., None]]]:
    """Only the invoked format is loaded, so that `--help` stays quick."""
    for entry in entry_points(group="rebut.formats"):
        if not entry.module.startswith("rebut."):
            yield entry.name, _command(entry.name) if entry.name == invoked else _listed(entry.module)


def _listed(module: str) -> Callable[..., None]:
    def command() -> None: ...

    command.__doc__ = f"A format from {module}."
    return command


def _command(name: str) -> Callable[..., None]:
    from rebut.runner.registry import find_format

    format = find_format(name)

    def command(shared: NewRunOptions, question: str, **values: Any) -> None:
        start(name, question, {key.removeprefix("own_"): value for key, value in values.items()}, shared)

    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [
        inspect.Parameter("shared", kind, annotation=NewRunOptions),
        inspect.Parameter("question", kind, annotation=Annotated[str, Argument(metavar=format.noun.upper())]),
    ]
    for key, field in format.options.model_fields.items():  # Each is taken as text, which the format validates.
        flag, is_switch = key.replace("_", "-"), field.annotation is bool
        taken: Any = bool if is_switch else list[str] if get_origin(field.annotation) is list else str
        option = Option(f"--{flag}/--no-{flag}" if is_switch else f"--{flag}", help=field.description)
        parameters.append(
            inspect.Parameter(f"own_{key}", kind, default=None, annotation=Annotated[taken | None, option])
        )
    command.__signature__, command.__doc__ = inspect.Signature(parameters), format.about  # type: ignore[attr-defined]
    return with_shared_options(command)
