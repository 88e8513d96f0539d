"""The reply in which a model chooses a tool. Its schema is exact, but reading it is not: a wrong choice is no
unreadable reply, and goes back to the model as an error."""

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


def move_schema(offers: Sequence[Offer], *, small: bool) -> dict[str, Any]:
    """Build the schema for choosing a tool.

    A capable model finds each tool's arguments in its rules, and a small one is held to them by the schema.
    """
    if not small:
        return {"title": "Move"} | _object(
            step={"type": ["integer", "null"], "description": "The step of the plan that this serves."},
            tool={"type": "string", "enum": [offer.name for offer in offers]},
            arguments={"type": "object"},
        )
    choices = [
        _object(tool={"const": offer.name}, arguments={k: v for k, v in offer.schema.items() if k != "$defs"})
        for offer in offers
    ]
    definitions = {name: value for offer in offers for name, value in offer.schema.get("$defs", {}).items()}
    return {"title": "Move", "anyOf": choices} | ({"$defs": definitions} if definitions else {})
