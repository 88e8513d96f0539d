"""The reply in which a model calls tools, in place of the answer that it was asked for."""

import json
from typing import Any

from pydantic import Field, ValidationError, model_validator

from rebut.engine import replies
from rebut.models.base import Completion
from rebut.text import storable

TOKENS = 1_200  # Room for one turn's calls.
_SCHEMA = {
    "description": "Tool calls. If there are any, the other fields are ignored.",
    "type": "array",
    "items": {
        "type": "object",
        "properties": {"tool": {"type": "string"}, "arguments": {"type": "object"}},
        "required": ["tool", "arguments"],
    },
}


class Call(replies.Reply):
    tool: str = Field(min_length=1)
    arguments: dict[str, Any] = {}

    @model_validator(mode="before")
    @classmethod
    def _in_any_usual_form(cls, given: object) -> object:
        """Accept `name` for the tool, and arguments that stand beside it or come as a string of JSON."""
        if not isinstance(given, dict):
            return given
        rest = dict(given)
        tool = rest.pop("tool", None) or rest.pop("name", None)
        arguments = rest.get("arguments", rest) or {}
        text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        return {"tool": storable(tool) if isinstance(tool, str) else tool, "arguments": json.loads(storable(text))}


class Calls(replies.Reply):
    """If there are none, the model is ready to answer."""

    calls: list[Call]


def allowed_in(schema: dict[str, Any]) -> dict[str, Any]:
    """Add the calls to an answer's schema, so that a server which enforces it still lets the model make them."""
    return schema | {"properties": {"calls": _SCHEMA, **schema["properties"]}}


def read(completion: Completion) -> Calls | None:
    """Return the calls in a reply, or None if it is an answer."""
    replies.require_finished(completion)
    if '"calls"' not in completion.text:
        return None
    calling = [found for found in replies.candidates(completion.text) if found.get("calls") or [*found] == ["calls"]]
    if not calling:
        return None
    try:
        # A model that sends several turns at once wrote the later ones without the results that they need.
        return Calls.model_validate(calling[0])
    except (ValidationError, RecursionError):
        raise replies.Unusable('each of the calls must be {"tool": "...", "arguments": {...}}') from None
