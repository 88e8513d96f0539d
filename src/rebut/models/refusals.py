"""What to send instead when a server refuses part of a request."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from rebut.models.base import Request


class Part(NamedTuple):
    """Something that a request can go without."""

    mention: str  # A pattern for how a server's complaint names it.
    notice: str = ""  # What the user is told once it is left out.


PARTS = {
    "temperature": Part("temperature", "takes no temperature, so it samples at its own default"),
    "seed": Part(r"\bseed\b", "takes no seed, so its replies may differ between runs"),
    "max_tokens": Part(r"use .?max_completion_tokens"),
    "cache": Part(r"prompt_cache|cache.?(control|point)", "takes no instructions for its cache, so it may cost more"),
    "chat": Part(r"v1/responses|not a chat model|responses api|chatcompletion operation does not work"),
    "level": Part(r"think value|think level", "has no levels of thinking, so it thinks at its own default"),
    "schema": Part(
        r"response_format|schema|structured.output|grammar",
        "cannot be held to a schema, so each is only described to it",
    ),
}
_SAMPLING = {"temperature", "seed"}
_ROOM = re.compile(r"max.?(completion.|output.)?tokens")


def named(request: Request, sent: Collection[str], complaint: str) -> Request | None:
    """Return the request without the part that the complaint is about, if it is about one."""
    without = set(request.without)
    if "requested parameters" in complaint:  # OpenRouter does not say which. The schema is worth the most.
        if sampling := _SAMPLING.intersection(sent):
            return _without(request, without | sampling)
        if "schema" in sent:  # Then sampling was not the trouble, and is tried again.
            return _without(request, (without - _SAMPLING) | {"schema"})
        return None
    if parts := {part for part in sent if re.search(PARTS[part].mention, complaint)}:
        return _without(request, without | parts)
    if _ROOM.search(complaint) and request.room > 1_024:
        return replace(request, lower_cap=request.room // 2)
    return None


def unnamed(request: Request, sent: Collection[str]) -> Request | None:
    """Return the request without its schema, if it had one. Some servers refuse a schema without saying so."""
    return _without(request, {*request.without, "schema"}) if "schema" in sent else None


def _without(request: Request, parts: set[str]) -> Request:
    return replace(request, without=tuple(sorted(parts)))
