"""What happens during a run. Stored events carry a version, so that later releases can still read them."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from rebut.case.claims import OptionId
from rebut.record.blocks import Block
from rebut.record.messages import MessageField

VERSION = 1


class Phase(BaseModel):
    type: Literal["phase"] = "phase"
    title: str


class Turn(BaseModel):
    """A finished contribution, as the other seats get to see it."""

    type: Literal["turn"] = "turn"
    phase: str
    speaker: str
    side: OptionId | None = None
    blocks: list[Block]
    by: str = Field(default="", description="The seat or role whose calls in this phase it comes from.")


class Notice(BaseModel):
    """Something that a reader of the result should know."""

    type: Literal["notice"] = "notice"
    text: MessageField


class Started(BaseModel):
    """The run exists in the store from now on. Not stored."""

    type: Literal["started"] = "started"
    id: str
    question: str


class Progress(BaseModel):
    """What is being worked on. Not stored."""

    type: Literal["progress"] = "progress"
    text: str
    share: float | None = Field(default=None, description="How much of it is done, from 0 to 1, if that is known.")
    seat: str = Field(default="", description="The seat that is reading, if this tells of one of its tool calls.")


class Speaking(BaseModel):
    """The visible part of a reply so far, not yet checked. The last one of a call is `done`. Not stored."""

    type: Literal["speaking"] = "speaking"
    call: str
    seat: str
    text: str = ""
    done: bool = False
    retries: int = Field(
        default=0, description="How often the model's server has failed this call, which is sent again."
    )


StoredEvent = Annotated[Phase | Turn | Notice, Field(discriminator="type")]
Event = Phase | Turn | Notice | Started | Progress | Speaking
Listener = Callable[[Event], None]

STORED_EVENT: TypeAdapter[StoredEvent] = TypeAdapter(StoredEvent)


def ignore(event: Event) -> None:
    """Discard an event. This is the listener of a run that nobody watches."""
