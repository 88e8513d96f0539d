"""The arguments about tools that `plan` and `resume` share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rebut.engine.approval import Approver, Supervisor
from rebut.runner.config import given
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
    """The options that are stored with the run, and what the run only borrows."""
    options = {
        "functions": [each for each in tools if isinstance(each, str)] or None,
        "approval": dict(approval) if approval else None,
        "execute": "always" if approve_plan else None,
        "max_steps": max_steps,
    }
    lent = [each if isinstance(each, Tool) else tool(each) for each in tools if not isinstance(each, str)]
    return given(options), Supervisor(lent, approve, yes)
