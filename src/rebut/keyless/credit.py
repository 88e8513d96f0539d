"""Saying which models sorted the evidence. Only those that a run really used are named."""

from collections.abc import Awaitable, Callable
from typing import Any

from sqlalchemy import select

from rebut.engine.debate import Debate
from rebut.engine.spec import Spec
from rebut.models.embedded.encoders import Encoders, watching
from rebut.record.results import Outcome
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.record.tables import calls, steps

Protocol = Callable[[Debate, Any], Awaitable[Outcome]]

_JOBS = {  # By the keys of `Encoders`.
    "questions": "answered set questions about each note",
    "embedding": "found the notes that bear on the question",
    "reranker": "ranked the sentences",
    "claims": "tested statements against them",
    "entailment": "compared them",
    "facts": "confirmed contradictions",
}


async def credited(protocol: Protocol, debate: Debate, options: Any) -> Outcome:
    """Play a protocol, and then say what did its reading. Each use is recorded, since a resumed run repeats none."""

    def note_use(model: str) -> None:
        if not debate.recorded("clerk", f"used {model}"):
            debate.record("clerk", f"used {model}")

    with watching(note_use):
        outcome = await protocol(debate, options)
    method = _method(debate, debate.spec.encoders)
    debate.notice(method)
    if debate.case.own_entries:  # A follow-up question adds nothing to the case.
        debate.case.report("method", method)
    return outcome


def models_used(store: Store, run: StoredRun) -> dict[str, str]:
    """Return a finished keyless run's cast: the roles that were called, and the encoders that read, by their keys."""
    with store.reading() as connection:
        called = set(connection.scalars(select(calls.c.role).where(calls.c.run_id == run.id)))
        facts = set(connection.scalars(select(steps.c.key).where(steps.c.run_id == run.id, steps.c.role == "clerk")))
    spec = Spec.model_validate(run.spec)
    encoders = {key: f"local:{model}" for key, model in spec.encoders if f"clerk/used {model}" in facts}
    return {role: model for role, model in spec.cast.items() if role in called} | encoders


def _method(debate: Debate, encoders: Encoders) -> str:
    models = {key: getattr(encoders, key) for key in _JOBS}
    used = [f"{model} {_JOBS[key]}" for key, model in models.items() if debate.recorded("clerk", f"used {model}")]
    if debate.spec.clerk == "model" and "clerk" in debate.spec.cast and debate.has_called_a_model:
        helpers = f" Embedded models helped: {'; '.join(used)}." if used else ""
        return f"No model argued or ruled. {debate.spec.cast['clerk']} sorted the evidence.{helpers}"
    if used:
        return f"No model argued or ruled. Embedded models sorted the evidence: {'; '.join(used)}."
    return "No model argued, ruled or read anything in this run."
