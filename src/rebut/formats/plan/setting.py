"""What every seat of a plan starts from: the task, the tools, the workspace's files and the relevant passages."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

from rebut.blocking import in_thread
from rebut.clerk.checks.quotes import flag_misquotations
from rebut.clerk.checks.tracing import reworded
from rebut.clerk.search.source_search import SourceSearch
from rebut.engine.debate import Debate
from rebut.engine.seat import Seat
from rebut.engine.templates import Prompt, Prompts
from rebut.formats.plan.case_files import workspace_of
from rebut.formats.plan.reading import WorkspaceReader
from rebut.formats.plan.types import PlanStep, Proposal
from rebut.options.plan import PlanOptions
from rebut.sources.corpus import Passage
from rebut.tools.builtin import calculate, source_tools
from rebut.tools.moves import Offer
from rebut.tools.servers import connected
from rebut.tools.tool import load_tool, tool
from rebut.tools.toolbox import Toolbox, ToolUse

T = TypeVar("T", bound=Proposal)
prompts = Prompts("rebut.formats.plan")

FILES = 60
MOST_READ = 120_000  # Characters.
_PASSAGES = 8


@dataclass(frozen=True)
class Setting:
    debate: Debate
    toolbox: Toolbox
    files: list[str]
    passages: list[Passage]
    reading: WorkspaceReader

    @property
    def tools(self) -> list[Offer]:
        return self.toolbox.offers

    def marked(self, said: T, plan: Sequence[PlanStep] = ()) -> T:
        """Add a warning after each quotation that is not in the task, a file or the plan."""
        texts = [self.debate.spec.question, self.debate.spec.context, *(passage.text for passage in self.passages)]
        texts += [*(step.text for step in plan), *(use.output for use in self.reading.uses)]
        return reworded(said, lambda prose: flag_misquotations(prose, texts), ("text", "answers", "suggestions"))

    def seat(self, role: str, rules: str, temperature: float, **values: object) -> Seat:
        return self.debate.seat(role, self.prompt(rules, **values), temperature=temperature)

    def prompt(self, name: str, **values: object) -> Prompt:
        shared = {"spec": self.debate.spec, "tools": self.tools, "files": self.files, "passages": self.passages}
        earlier = self.debate.admissible
        shared |= {"decision": earlier.decision, "facts": earlier.claims, "unknowns": earlier.unknowns}
        return prompts(name, most_files=FILES, **shared, **values)


@asynccontextmanager
async def equipped(
    debate: Debate, options: PlanOptions, show: Callable[[str, ToolUse], None]
) -> AsyncIterator[Setting]:
    workspace = workspace_of(debate, options)
    users_own = [*debate.supervisor.tools, *map(load_tool, options.functions)]
    taken = {own.name for own in users_own}
    built_in = [*workspace.tools(), tool(calculate, effects=False)]
    built_in += [reading for reading in source_tools(debate) if reading.name not in taken]
    tools = [*built_in, *users_own]
    async with AsyncExitStack() as stack:
        for name, server in options.mcp.items():
            tools += await stack.enter_async_context(connected(name, server, debate.spec.limits.timeout))
        toolbox = Toolbox(debate, tools, options.approval)
        await toolbox.open()
        files = await debate.step("tool", "files", "", list[str], lambda: in_thread(lambda: workspace.files(FILES + 1)))
        passages = await SourceSearch(debate, online=False).look_up(debate.spec.question, _PASSAGES)
        if not toolbox.offers_tool("list_files"):  # The user denied it.
            files = []
        for_reading = [own.name for own in built_in if not own.effects]
        reading = WorkspaceReader(toolbox, for_reading, await _room(debate), show)
        yield Setting(debate, toolbox, files, passages, reading)


async def _room(debate: Debate) -> int:
    """Return how many characters may be read: about a third of the smallest context. It is stored for resuming."""

    async def measure() -> int:
        cards = map(debate.card, debate.spec.cast)
        return min([MOST_READ, *(card.usable_tokens for card in cards if not card.small)])

    return await debate.step("tool", "room", "", int, measure)
