"""Marks on an option or a setting, from which the command line, the HTTP API and MCP are built."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_origin

from pydantic import Field
from pydantic.fields import FieldInfo


@dataclass(frozen=True)
class Flag:
    """How a field is written on the command line, where its name and description will not do.

    `usage` is as in "-m --model MODEL". A list is a repeatable flag, and so is a table, as in "--role ROLE=MODEL".
    """

    usage: str
    help: str = ""


NO_FLAG = Flag("")
OPEN = "open"  # On a setting: a request over HTTP or MCP may give it.


def flag_of(field: FieldInfo) -> Flag | None:
    return next((mark for mark in field.metadata if isinstance(mark, Flag)), None)


def is_plain(field: FieldInfo) -> bool:
    """Say whether a field is a number, a switch or a fixed choice, and so cannot be a path, address or command."""
    if get_origin(field.annotation) is Literal:
        return True
    return any(field.annotation in (plain, plain | None) for plain in (int, float, bool))


def optional(field: FieldInfo) -> Any:
    """Build the type by which a request gives a field: with its bounds and description, and null for its default."""
    flag = flag_of(field)
    bounds = [mark for mark in field.metadata if mark not in (flag, OPEN)]
    described = Field(description=field.description or (flag.help if flag else None))
    kind: Any = field.annotation
    return Annotated[kind | None, *bounds, described]
