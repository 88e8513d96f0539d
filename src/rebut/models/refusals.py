"""What to send instead when a server refuses part of a request."""

import re
from collections.abc import Collection
from dataclasses import replace

from rebut.models.base import Request

# For each part that a request can go without: how a server's complaint names it, and what the user is told.
PARTS = {
    "temperature": ("temperature", "takes no temperature, so it samples at its own default"),
    "seed": (r"\bseed\b", "takes no seed, so its replies may differ between runs"),
    "max_tokens": (r"use .?max_completion_tokens", ""),
    "cache": (r"prompt_cache|cache.?(control|point)", "takes no instructions for its cache, so it may cost more"),
    "chat": (r"v1/responses|not a chat model|responses api|chatcompletion operation does not work", ""),
    "level": (r"think value|think level", "has no levels of thinking, so it thinks at its own default"),
    "schema": (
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
        sampling = _SAMPLING & {*sent}
        if not sampling and "schema" not in sent:
            return None
        return _without(request, without | sampling if sampling else without - _SAMPLING | {"schema"})
    if parts := {part for part, (mention, _) in PARTS.items() if part in sent and re.search(mention, complaint)}:
        return _without(request, without | parts)
    room = min(request.max_tokens, request.most_tokens or request.max_tokens)
    return replace(request, most_tokens=room // 2) if _ROOM.search(complaint) and room > 1_024 else None


def unnamed(request: Request, sent: Collection[str]) -> Request | None:
    """Return the request without its schema, if it had one. Some servers refuse a schema without saying so."""
    return _without(request, {*request.without, "schema"}) if "schema" in sent else None


def _without(request: Request, parts: set[str]) -> Request:
    return replace(request, without=tuple(sorted(parts)))
