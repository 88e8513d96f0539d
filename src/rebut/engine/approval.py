"""Asking a person before something is done."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field

from rebut.blocking import called
from rebut.engine.pauses import Consultant
from rebut.errors import Stopped
from rebut.remedies import Message, Remedy


class Approval(BaseModel):
    """A question for a person. Yes makes the call, makes the interrupted call again, or executes the plan."""

    id: str = Field(description="The same each time that a run asks this question.")
    kind: Literal["tool", "interrupted", "plan"]
    question: str
    tool: str = ""
    arguments: dict[str, Any] = {}


# True approves and False refuses. None means that there is nobody to ask.
Approver = Callable[[Approval], bool | Awaitable[bool | None] | None]


class NeedsApproval(Stopped):
    def __init__(self, approval: Approval) -> None:
        remedy = Remedy.SETTLE if approval.kind == "interrupted" else Remedy.APPROVE
        super().__init__(Message(f"Approval is needed. {approval.question} ", remedy))
        self.approval = approval


@dataclass(frozen=True)
class Supervisor:
    """What the caller lends a run for as long as it lasts. None of it is stored."""

    tools: Sequence[Any] = ()  # The engine passes these on without using them. See `rebut.tools`.
    approve: Approver | None = None
    yes: bool = False  # Approve every tool call. Plans and interrupted calls still need an answer.
    consult: Consultant | None = None

    async def ask(self, approval: Approval) -> bool | None:
        if self.yes and approval.kind == "tool":
            return True
        answer = await called(self.approve, approval) if self.approve else None
        return None if answer is None else answer is True  # A string such as "no" must not pass for consent.
