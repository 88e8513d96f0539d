"""Python functions that the command line or the configuration names as tools."""

import pkgutil
import runpy

from rebut.errors import InputError
from rebut.tools.tool import Tool, tool


def load_tool(reference: str) -> Tool:
    place, _, name = reference.rpartition(":")
    try:
        found = runpy.run_path(place)[name] if place.endswith(".py") else pkgutil.resolve_name(reference)
    except Exception as error:  # Importing runs the user's code.
        raise InputError(f"Cannot load the tool {reference}: {type(error).__name__}: {error}.") from error
    return found if isinstance(found, Tool) else tool(found)
