"""One call: replayed from the journal, or else sent, and ending in a usable value or a recorded failure."""

from dataclasses import dataclass, field
from typing import Any

from rebut.engine.pool import Pool
from rebut.engine.sending import CallSpec, ModelAttempts
from rebut.errors import Incomplete, Stopped
from rebut.network import RequestFailed
from rebut.record.events import Listener, Speaking
from rebut.record.journal import Journal, Step
from rebut.record.messages import CODED
from rebut.record.results import Failure
from rebut.remedies import Message, Remedy, with_full_stop
from rebut.text import digest


class CallFailed(Incomplete):
    """Every attempt failed. The run stops, unless the protocol can do without this call."""

    def __init__(self, failure: Failure, request_digest: str, *, kind: str = "") -> None:
        message = Message(f"No usable reply from {failure.role} ({failure.model}): ", with_full_stop(failure.reason))
        if kind in ("busy", "lost"):
            message = Message(message, " ", Remedy.AWAIT_SERVER(model=failure.model, role=failure.role))
        super().__init__(message)
        self.unusable = kind == "unusable"  # Whether the model was at fault, and not its server.
        self.step = Step(failure.call, failure.role, request_digest, failure.model_dump(context=CODED), failed=True)


class Diverged(Stopped):
    """A stored call answered another request than the one that the protocol makes now."""


@dataclass(frozen=True)
class Gateway:
    """A run's connection to its models and its record."""

    journal: Journal
    pool: Pool
    emit: Listener
    stream: bool
    redo_changed: bool  # Whether a stored call that no longer matches is made again, rather than reported.
    holders: dict[str, str] = field(default_factory=dict)  # The call under which each shared text is stored.

    async def call(self, call_spec: CallSpec) -> Any:
        # The model is no part of the digest, so recasting a role keeps its finished calls.
        messages = [vars(message) for message in call_spec.conversation.messages()]
        request_digest = digest(messages, call_spec.request.schema, call_spec.request.opening_words)
        if step := self.journal.steps.get(call_spec.key):
            if step.digest == request_digest and step.failed:
                raise CallFailed(Failure.model_validate(step.value), request_digest)
            if step.digest == request_digest:
                return step.value
            if not self.redo_changed:
                raise Diverged(
                    Message(
                        f"The stored call {call_spec.key} no longer matches its request, "
                        "as can happen after an upgrade. ",
                        Remedy.FORK,
                    )
                )
            self.journal.forget(call_spec.key)
        try:
            attempts = ModelAttempts(
                self.journal, self.pool, call_spec, request_digest, self.emit, self.holders, stream=self.stream
            )
            return (await attempts.run()).value
        except RequestFailed as failure:
            if self.holders.get(call_spec.conversation.shared) == call_spec.key:
                del self.holders[call_spec.conversation.shared]
            if failure.kind == "denied":  # No protocol may carry on past something that only the user can mend.
                recast = Remedy.RECAST(role=call_spec.role)
                raise Stopped(
                    Message(f"{call_spec.role} ({call_spec.card.name}): ", failure.reason, ", or ", recast, ".")
                ) from None
            failed = Failure(
                call=call_spec.key,
                seat=call_spec.seat,
                role=call_spec.role,
                model=call_spec.card.name,
                reason=failure.reason,
            )
            raise CallFailed(failed, request_digest, kind=failure.kind) from None
        finally:
            self.emit(Speaking(call=call_spec.key, seat=call_spec.seat, done=True))
