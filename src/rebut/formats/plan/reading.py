"""What the planner and the critics read of the workspace. Whatever one of them reads, all of them are shown."""

from collections.abc import Callable, Sequence

from rebut.tools.moves import Move
from rebut.tools.toolbox import Toolbox, ToolUse
from rebut.tools.workspace import PAGE, has_more

MOST_AT_ONCE = 20  # Names in one request.


class WorkspaceReader:
    def __init__(self, toolbox: Toolbox, files: Sequence[str], room: int, show: Callable[[str, ToolUse], None]) -> None:
        self.uses: list[ToolUse] = []
        self._toolbox, self._files, self._show = toolbox, files, show
        self._room = room  # Characters, for all of it.

    def unread(self, besides: Sequence[ToolUse] = ()) -> list[str]:
        """Return the listed files of which more can be read. There are none once the room is used up."""
        if self._is_full() or not self._toolbox.offers_tool("read_file"):
            return []
        whole = {
            path_of(use) for use in (*self.uses, *besides) if use.tool != "list_files" and not has_more(use.output)
        }
        return [name for name in self._files if name not in whole]

    async def read(self, role: str, names: Sequence[str]) -> list[ToolUse]:
        """Read each file, or on from where it was left. A name that ends in a slash lists that folder."""
        before = len(self.uses)
        for name in list(dict.fromkeys(names))[:MOST_AT_ONCE]:
            earlier = [use for use in self.uses if path_of(use) == name]
            if self._is_full() or (earlier and not has_more(earlier[-1].output)):
                continue
            if name.endswith("/"):
                move = Move(tool="list_files", arguments={"folder": name})
            else:
                start = {"start": len(earlier) * PAGE} if earlier else {}
                move = Move(tool="read_file", arguments={"path": name, **start})
            self.uses.append(await self._toolbox.use(len(self.uses) + 1, move, series="reading"))
            self._show(role, self.uses[-1])
        return self.uses[before:]

    def _is_full(self) -> bool:
        return sum(len(use.output) for use in self.uses) >= self._room


def path_of(use: ToolUse) -> str:
    return str(use.arguments.get("path", use.arguments.get("folder", "")))
