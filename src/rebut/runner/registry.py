"""Finding formats by name."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from rebut.engine.format import Format
from rebut.errors import InputError, nearest
from rebut.record.results import Result


@cache
def installed() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="rebut.formats")}


def find_format(name: str) -> Format[Any, Any]:
    if name not in installed():
        raise InputError(f"No format called '{name}' is installed. {nearest(name, installed())}")
    try:
        format: Format[Any, Any] = installed()[name].load()
    except Exception as error:
        raise InputError(f"The format '{name}' cannot be loaded: {error}. Mend or uninstall its package.") from error
    return format


def result_type(name: str) -> type[Result]:
    """Return a format's result class, or the base class so that a run of an uninstalled format can be shown."""
    return find_format(name).result if name in installed() else Result
