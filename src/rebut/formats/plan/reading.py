"""What the planner and the critics read with the tools. Whatever one of them reads, all of them are shown."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from rebut.engine.tool_calls import Call
from rebut.text import listed
from rebut.tools.loop import ToolResult
from rebut.tools.moves import Move
from rebut.tools.toolbox import Toolbox, ToolUse

MOST_AT_ONCE = 20  # Calls in one turn.


class WorkspaceReader:
    """`uses` holds what has been shared. Critics read at once, so theirs wait for `share`, which fixes their order."""

    def __init__(self, toolbox: Toolbox, tools: Sequence[str], room: int, show: Callable[[str, ToolUse], None]) -> None:
        self.uses: list[ToolUse] = []
        self.tools = [name for name in tools if toolbox.offers_tool(name)]  # Those that only read.
        self._toolbox, self._show = toolbox, show
        self._room = room  # Characters, for all of it.
        self._unshared: defaultdict[str, list[ToolUse]] = defaultdict(list)
        self._seen: defaultdict[str, list[ToolUse]] = defaultdict(list)

    def is_open_to(self, role: str) -> bool:
        """Say whether there is a tool to read with, and room for more."""
        return bool(self.tools) and sum(len(use.output) for use in (*self.uses, *self._unshared[role])) < self._room

    async def make_calls(self, role: str, calls: Sequence[Call]) -> list[ToolResult]:
        return [await self._make(role, call) for call in calls]

    def share(self) -> None:
        for role in sorted(self._unshared):
            self.uses += self._unshared.pop(role)

    def news_for(self, role: str) -> list[ToolUse]:
        """Return what others have read that this role has not been shown, and mark it shown."""
        new = [use for use in self.uses if use not in self._seen[role]]
        self._seen[role] += new
        return new

    async def _make(self, role: str, call: Call) -> ToolResult:
        said = f"{call.tool}: {', '.join(map(str, call.arguments.values()))}"
        if call.tool not in self.tools:
            return ToolResult(call=said, ok=False, text=f"You can call only {listed(self.tools)}.")
        if not self.is_open_to(role):
            return ToolResult(call=said, ok=False, text="There is no room to read more. Go on with what you have.")
        own = self._unshared[role]
        move = Move(tool=call.tool, arguments=call.arguments)
        use = await self._toolbox.use(len(self.uses) + len(own) + 1, move, series=f"reading/{role}")
        own.append(use)
        self._seen[role].append(use)
        self._show(role, use)
        return ToolResult(call=said, ok=use.ok, text=use.output)
