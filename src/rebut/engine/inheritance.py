"""What a linked run takes over from the run that it follows. It has its own copy, and so outlives that run."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from rebut.case.entries import Entry
from rebut.record.events import StoredEvent
from rebut.record.journal import Step

_KEY = "inheritance"


class Inheritance(BaseModel):
    case: list[Entry] = []
    events: list[StoredEvent] = []  # The transcript so far, which the new run's own turns follow.
    outcome: dict[str, Any] = {}

    def step(self) -> Step:
        """It is stored as the run's first step, so that resuming or forking the run finds it."""
        return Step(_KEY, _KEY, "", self.model_dump(mode="json"))


def inheritance_in(steps: Mapping[str, Step]) -> Inheritance:
    return Inheritance.model_validate(steps[_KEY].value) if _KEY in steps else Inheritance()
