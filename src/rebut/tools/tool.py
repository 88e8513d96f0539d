"""What a tool is, and how a typed Python function becomes one."""

import inspect
import json
import pkgutil
import re
import runpy
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict, PydanticUserError, ValidationError, create_model
from pydantic_core import to_jsonable_python

from rebut.blocking import called
from rebut.errors import InputError

Arguments = dict[str, Any]


class ToolError(Exception):
    """Why a call did not work, in words for the model that made it."""


def explained(error: Exception) -> str:
    """Word a failed call for the model that made it."""
    if isinstance(error, ValidationError):
        problems = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
        return f"Bad arguments. {'; '.join(problems)}."
    return str(error) if isinstance(error, ToolError) else f"{type(error).__name__}: {error}"


class Change(BaseModel):
    """A file that a tool wrote. Both paths are relative to the workspace."""

    path: str
    backup: str | None = None  # Where the content that it replaced is kept.


@dataclass(frozen=True)
class Output:
    text: str
    changes: list[Change] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # For the user, and not for the model.


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: dict[str, Any]
    run: Callable[[Arguments], Awaitable[Output]]
    effects: bool = True  # Whether it writes or acts outside the run, and so needs approval.
    # Raises `ToolError` for a call that is bound to fail, so that nobody is asked to approve it. Gives any warning.
    vet: Callable[[Arguments], str] = lambda arguments: ""


def tool(function: Callable[..., Any], *, effects: bool = True) -> Tool:
    """Make a tool of a typed function, plain or async.

    Its docstring describes it. With `effects`, calls need approval.
    """
    name = getattr(function, "__name__", "")
    if not re.fullmatch(r"\w+", name) or not callable(function):
        raise InputError(f"A tool must be a function with a name, not {function!r}.")
    kind = _parameters(function, name)

    def values(arguments: Arguments) -> Arguments:
        checked = kind.model_validate(arguments)
        return {str(spec.alias): getattr(checked, key) for key, spec in kind.model_fields.items()}

    async def run(arguments: Arguments) -> Output:
        result = await called(function, **values(arguments))
        if isinstance(result, Output):
            return result
        if isinstance(result, str):
            return Output(result)
        return Output(json.dumps(to_jsonable_python(result, fallback=str), ensure_ascii=False))

    def vet(arguments: Arguments) -> str:
        values(arguments)
        return ""

    return Tool(name, inspect.getdoc(function) or name, kind.model_json_schema(), run, effects, vet)


def load_tool(reference: str) -> Tool:
    """Load the function that FILE.py:NAME or MODULE:NAME refers to, as a tool."""
    place, _, name = reference.rpartition(":")
    try:
        found = runpy.run_path(place)[name] if place.endswith(".py") else pkgutil.resolve_name(reference)
    except Exception as error:  # Importing runs the user's code.
        raise InputError(f"Cannot load the tool {reference}: {type(error).__name__}: {error}.") from error
    return found if isinstance(found, Tool) else tool(found)


def _parameters(function: Callable[..., Any], name: str) -> type[BaseModel]:
    """Build a model of a function's parameters.

    Fields go by alias, so that a parameter may have a name that Pydantic keeps for itself.
    """
    try:
        parameters = inspect.signature(function, eval_str=True).parameters
        if any(
            parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
            for parameter in parameters.values()
        ):
            raise ValueError("each parameter must be one that can be given by name")
        if untyped := [key for key, parameter in parameters.items() if parameter.annotation is parameter.empty]:
            raise ValueError(f"its parameter '{untyped[0]}' has no type")
        fields: dict[str, Any] = {
            f"p_{key}": (parameter.annotation, ... if parameter.default is parameter.empty else parameter.default)
            for key, parameter in parameters.items()
        }
        config = ConfigDict(extra="forbid", alias_generator=lambda key: key.removeprefix("p_"))
        kind: type[BaseModel] = create_model(name, __config__=config, **fields)
        kind.model_json_schema()
    except (ValueError, NameError, PydanticUserError) as error:
        raise InputError(f"Cannot make a tool of {name}: {str(error).splitlines()[0].rstrip('.')}.") from error
    return kind
