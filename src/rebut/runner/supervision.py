"""What a caller lends a run: tools and approvals for a plan, and answers for a decision that pauses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rebut.blocking import called
from rebut.engine.approval import Approver, Supervisor
from rebut.engine.pauses import Consultant, Pause
from rebut.errors import InputError
from rebut.options.reopen import Interjection
from rebut.record.runs import StoredRun
from rebut.runner.config import given, validated
from rebut.tools.tool import Tool, tool

ToolLike = Tool | Callable[..., Any] | str  # A string is FILE.py:FUNCTION or MODULE:FUNCTION.


def supervision(
    tools: Sequence[ToolLike],
    approval: Mapping[str, str] | None,
    approve: Approver | None,
    yes: bool,
    approve_plan: bool,
    max_steps: int | None,
) -> tuple[dict[str, Any], Supervisor]:
    """Return the options to store with the run, and the supervisor, which holds what cannot be stored."""
    named, lent = [], []
    for offered in tools:
        if isinstance(offered, str):
            named.append(offered)
        else:
            lent.append(offered if isinstance(offered, Tool) else tool(offered))
    options = {
        "functions": named or None,
        "approval": dict(approval) if approval else None,
        "execute": "always" if approve_plan else None,
        "max_steps": max_steps,
    }
    return given(options), Supervisor(lent, approve, yes)


def with_answer(
    supervisor: Supervisor, run: StoredRun, answer: Interjection | Mapping[str, Any] | None, consult: Consultant | None
) -> Supervisor:
    """Return a supervisor that gives `answer` at the pause where the run stopped, and at no later one."""
    said = answer if isinstance(answer, Interjection) else validated(Interjection, given(answer or {}))
    pending = run.outcome.get("pending")
    if not said.suits(pending):
        waits = {"framing": "for its framing", "openings": "for questions and objections"}.get(str(pending))
        raise InputError(f"Run {run.id} is waiting only {waits}." if waits else f"Run {run.id} has not paused.")

    async def answered(pause: Pause) -> Interjection | None:
        if pause.moment == pending and said != Interjection():
            return said
        asked: Interjection | None = await called(consult, pause) if consult else None
        return asked or (said if pause.moment == pending else None)

    return replace(supervisor, consult=answered)
