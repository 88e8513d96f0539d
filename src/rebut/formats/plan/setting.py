"""What every seat of a plan starts from: the task, the tools, the workspace's files and the relevant passages."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from rebut.blocking import in_thread
from rebut.clerk.library import Library
from rebut.engine.debate import Debate
from rebut.engine.seat import Seat
from rebut.engine.templates import Prompt, Prompts
from rebut.formats.plan.types import PlanOptions
from rebut.sources.corpus import Passage
from rebut.tools.arithmetic import calculate
from rebut.tools.functions import load_tool
from rebut.tools.moves import Offer
from rebut.tools.searches import search_tools
from rebut.tools.servers import connected
from rebut.tools.tool import tool
from rebut.tools.toolbox import Toolbox
from rebut.tools.workspace import Workspace

prompts = Prompts("rebut.formats.plan")

FILES = 60
_PASSAGES = 8


@dataclass(frozen=True)
class Setting:
    debate: Debate
    tools: list[Offer]
    files: list[str]
    passages: list[Passage]

    def seat(self, role: str, rules: str, temperature: float, **values: object) -> Seat:
        return self.debate.seat(role, self.prompt(role, rules, **values), temperature=temperature)

    def prompt(self, role: str, name: str, **values: object) -> Prompt:
        """Each template has a twin for small models."""
        shared = {"spec": self.debate.spec, "tools": self.tools, "files": self.files, "passages": self.passages}
        return prompts(f"small_{name}" if self.debate.card(role).small else name, most_files=FILES, **shared, **values)


@asynccontextmanager
async def equipped(debate: Debate, options: PlanOptions) -> AsyncIterator[tuple[Toolbox, Setting]]:
    workspace = Workspace(options.workspace)
    tools = [*workspace.tools(), tool(calculate, effects=False), *search_tools(debate), *debate.supervisor.tools]
    tools += map(load_tool, options.functions)
    async with AsyncExitStack() as stack:
        for name, server in options.mcp.items():
            tools += await stack.enter_async_context(connected(name, server, debate.spec.limits.timeout))
        toolbox = Toolbox(debate, tools, options.approval)
        await toolbox.open()
        may_list = any(each.name == "list_files" for each in toolbox.offers)
        files = await debate.step("tool", "files", "", list[str], lambda: in_thread(lambda: workspace.files(FILES + 1)))
        passages = await Library(debate, online=False).look_up(debate.spec.question, _PASSAGES)
        yield toolbox, Setting(debate, toolbox.offers, files if may_list else [], passages)
