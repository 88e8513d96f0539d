"""Spelling a command's parameters out as flags. It is done only for the command that is invoked."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, is_dataclass
from operator import itemgetter
from typing import Annotated, Any, get_args, get_origin

from typer import Option

from rebut.errors import InputError

_METAVARS = {int: "N", float: "X"}
ArgumentGetter = Callable[[dict[str, Any]], Any]  # From all of a command's values to one of its arguments.


@dataclass(frozen=True)
class Declared:
    """Marks a parameter that gathers fields which the library declares. `load` takes the command's name."""

    load: Callable[[str], Mapping[str, Any]]


def with_flags(name: str, command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command for Typer, with a flag for each field of a parameter that is a dataclass or `Declared`."""
    parameters, call = _spell(name, command)

    def flat(**values: Any) -> None:
        call(values)

    flat.__signature__, flat.__doc__ = inspect.Signature(parameters), command.__doc__  # type: ignore[attr-defined]
    return flat


def pairs(given: list[str] | None, usage: str) -> dict[str, str]:
    """Parse a repeated NAME=VALUE flag, whose `usage` is as in "--role ROLE=MODEL"."""
    if malformed := [pair for pair in given or [] if "=" not in pair]:
        raise InputError(f"{usage.split()[0]} {malformed[0]} has no '='. Write {usage}.")
    return dict(pair.split("=", 1) for pair in given or [])


def _spell(name: str, function: Callable[..., Any]) -> tuple[list[inspect.Parameter], ArgumentGetter]:
    """Return a function's parameters as flat flags, and a way to call it with the values of those flags."""
    flags: list[inspect.Parameter] = []
    readers: dict[str, ArgumentGetter] = {}
    for key, parameter in inspect.signature(function).parameters.items():
        mark = getattr(parameter.annotation, "__metadata__", [None])[-1]  # The last argument of an Annotated.
        if is_dataclass(parameter.annotation):
            more, readers[key] = _spell(name, parameter.annotation)  # type: ignore[arg-type]
        elif isinstance(mark, Declared):
            more, readers[key] = _declared(key, mark.load(name))
        else:
            more, readers[key] = [parameter.replace(kind=parameter.KEYWORD_ONLY)], itemgetter(key)
        flags += more
    return flags, lambda values: function(**{key: read(values) for key, read in readers.items()})


def _declared(group: str, fields: Mapping[str, Any]) -> tuple[list[inspect.Parameter], ArgumentGetter]:
    """Make flags of declared fields.

    A flag that is not given yields None, so that the configuration file has its say.
    """
    from rebut.options.flags import Flag, flag_of

    flags, tables = {}, {}
    for key, field in fields.items():
        flag, kind = flag_of(field) or Flag(_usage(key, field.annotation)), _kind(field.annotation)
        if not flag.usage:
            continue
        names = [word for word in flag.usage.split() if word.startswith("-")]
        metavar = " ".join(flag.usage.split()[len(names) :])
        if "=" in metavar and kind != list[str]:  # A list keeps its pairs, which may repeat a name.
            kind, tables[key] = list[str], flag.usage
        notes = [flag.help or field.description]
        if kind == list[str]:
            notes.append("Repeatable.")
        if kind in (int, float) and isinstance(field.default, int | float):
            notes.append(f"Default: {field.default}.")
        option = Option(*names, metavar=metavar or None, help=" ".join(filter(None, notes)))
        flags[key] = inspect.Parameter(
            f"{group}_{key}", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
        )

    def read(values: dict[str, Any]) -> dict[str, Any]:
        given = {key: values[flag.name] for key, flag in flags.items()}
        return given | {key: pairs(given[key], usage) or None for key, usage in tables.items()}

    return list(flags.values()), read


def _usage(key: str, annotation: Any) -> str:
    name, kind = key.replace("_", "-"), _kind(annotation)
    return f"--{name}/--no-{name}" if kind is bool else f"--{name} {_METAVARS.get(kind, 'TEXT')}"


def _kind(annotation: Any) -> Any:
    """Return the type that the command line reads a field as. The library validates the rest."""
    members = [
        get_args(argument)[0] if get_origin(argument) is Annotated else argument for argument in get_args(annotation)
    ]
    if any(get_origin(member) in (list, Sequence) for member in (annotation, *members)):
        return list[str]
    return next((kind for kind in (bool, int, float) if annotation in (kind, kind | None)), str)
