"""The command that plans and acts, and the options about tools that it shares with `resume`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from rebut.cli.jobs import estimate, watch
from rebut.cli.options import FormatOptions, NewRunOptions

if TYPE_CHECKING:
    from rebut.cli.live import LiveView
    from rebut.engine.approval import Approval


@dataclass
class ToolOptions:
    yes: Annotated[bool, Option("--yes", "-y", help="Approve every tool call that no rule denies.")] = False
    allow: Annotated[list[str] | None, Option(metavar="TOOL", help="Approve this tool's calls. Repeatable.")] = None
    deny: Annotated[list[str] | None, Option(metavar="TOOL", help="Withhold this tool. Repeatable.")] = None
    tool: Annotated[list[str] | None, Option(metavar="FILE.py:FUNCTION", help="Add a tool. Repeatable.")] = None
    max_steps: Annotated[int | None, Option(metavar="N", help="The most tool calls. Default: 30.")] = None
    approve_plan: Annotated[bool, Option("--approve-plan", help="Execute the last plan, agreed or not.")] = False

    def arguments(self, view: "LiveView", interrupted: Literal["rerun", "skip"] | None = None) -> dict[str, Any]:
        def approve(approval: "Approval") -> bool | None:
            if interrupted and approval.kind == "interrupted":
                return interrupted == "rerun"
            return view.confirm(approval)

        rules = dict.fromkeys(self.allow or [], "allow") | dict.fromkeys(self.deny or [], "deny")
        chosen = {"yes": self.yes, "max_steps": self.max_steps, "approve_plan": self.approve_plan}
        return chosen | {"tools": self.tool or [], "approval": rules, "approve": approve}


def plan(
    task: Annotated[str, Argument(metavar="TASK", help="With --from a decision, the default is to carry it out.")] = "",
    *,
    options: FormatOptions,
    no_execute: Annotated[bool, Option("--no-execute", help="Stop after the plan.")] = False,
    tools: ToolOptions,
    shared: NewRunOptions,
) -> None:
    """Debate a plan to consensus, then carry it out with tools.

    The roles are planner, critic and executor. Whatever writes or has outside effects needs your approval.
    """
    from rebut import api

    if shared.dry_run:
        options |= {"max_steps": tools.max_steps, "execute": "never" if no_execute else None}
        estimate("plan", task, options, shared)
    else:
        options["execute"] = not no_execute
        watch(lambda given: api.plan(task, **options | tools.arguments(given["on_event"]) | given), shared)
