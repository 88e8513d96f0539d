"""Saying which models sorted the evidence. Only those that a run really used are named."""

from collections.abc import Awaitable, Callable
from typing import Any

from rebut.engine.debate import Debate
from rebut.models.embedded.encoders import Encoders, watching
from rebut.record.results import Outcome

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


def _method(debate: Debate, encoders: Encoders) -> str:
    models = {key: getattr(encoders, key) for key in _JOBS}
    used = [f"{model} {_JOBS[key]}" for key, model in models.items() if debate.recorded("clerk", f"used {model}")]
    if debate.spec.clerk == "model" and "clerk" in debate.spec.cast and debate.has_called_a_model:
        helpers = f" Embedded models helped: {'; '.join(used)}." if used else ""
        return f"No model argued or ruled. {debate.spec.cast['clerk']} sorted the evidence.{helpers}"
    if used:
        return f"No model argued or ruled. Embedded models sorted the evidence: {'; '.join(used)}."
    return "No model argued, ruled or read anything in this run."
