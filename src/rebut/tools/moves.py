"""The reply in which a plan's executor chooses its next tool call, or ends its work.

A reply that names a wrong tool or has wrong arguments is still read, and goes back to the model as an error.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field, field_validator

from rebut.engine.replies import Reply, shown
from rebut.text import storable

FINISH, GIVE_UP = "finish", "give_up"


@dataclass(frozen=True)
class Offer:
    """A tool as a model sees it."""

    name: str
    description: str
    schema: dict[str, Any]

    @property
    def signature(self) -> str:
        return shown(self.schema)


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_ACCOUNT = _object(summary={"type": "string"})
ENDINGS = {
    FINISH: Offer(FINISH, "Declare that the whole task is done, and say what was done.", _ACCOUNT),
    GIVE_UP: Offer(GIVE_UP, "Declare that the task cannot be finished, and say why.", _ACCOUNT),
}


class Move(Reply):
    step: int | None = None
    tool: str = Field(min_length=1)
    arguments: dict[str, Any] = {}

    @field_validator("arguments", mode="before")
    @classmethod
    def _as_object(cls, given: object) -> object:
        """Parse the arguments if they are a string, which is how models trained on function calls often send them."""
        return json.loads(storable(given if isinstance(given, str) else json.dumps(given or {}, ensure_ascii=False)))

    @property
    def summary(self) -> str:
        return str(self.arguments.get("summary", ""))


def move_schema(offers: Sequence[Offer]) -> dict[str, Any]:
    """Build the schema of a move for a model that finds each tool's arguments in its rules."""
    return {"title": "Move"} | _object(
        step={"type": ["integer", "null"], "description": "The step of the plan that this serves."},
        tool={"type": "string", "enum": [offer.name for offer in offers]},
        arguments={"type": "object"},
    )


def exact_move_schema(offers: Sequence[Offer]) -> dict[str, Any]:
    """Build the schema of a move for a model that must be held to each tool's arguments as it writes."""
    choices, definitions = [], {}
    for offer in offers:
        arguments = dict(offer.schema)
        definitions.update(arguments.pop("$defs", {}))
        choices.append(_object(tool={"const": offer.name}, arguments=arguments))
    return {"title": "Move", "anyOf": choices} | ({"$defs": definitions} if definitions else {})
