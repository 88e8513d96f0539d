"""A run's tool calls: checked, approved, made at most once, and recorded."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, Literal

from pydantic import BaseModel, Field, computed_field

from rebut.engine.approval import Approval, NeedsApproval
from rebut.engine.debate import Debate
from rebut.errors import InputError, Stopped, nearest
from rebut.options.plan import Rule
from rebut.record.journal import Step
from rebut.text import digest, printable, storable
from rebut.tools.moves import ENDINGS, Move, Offer
from rebut.tools.tool import Change, Output, Tool, ToolError, explained

_ROLE = "tool"
MAX_OUTPUT = 20_000  # Characters.
_REFUSED = "The user refused this call. Do not seek the same effect in another way."


class ToolUse(BaseModel):
    number: int
    step: int | None = Field(description="The step of the plan that it was made for.")
    tool: str
    arguments: dict[str, Any]
    ok: bool
    output: str = Field(description="The result, or the error.")
    changes: list[Change] = []

    @property
    def path(self) -> str:
        """Return the file or folder that a file tool was called on."""
        return str(self.arguments.get("path", self.arguments.get("folder", "")))

    @computed_field(description="The user or a rule did not allow it, so it was never made.")  # type: ignore[prop-decorator]
    @property
    def refused(self) -> bool:
        return not self.ok and self.output == _REFUSED


class Toolbox:
    """A run's tools, with the user's rules for them. `offers` lists those that are not denied, once it is open."""

    def __init__(self, debate: Debate, tools: Sequence[Tool], rules: Mapping[str, Rule]) -> None:
        names = [*ENDINGS, *(tool.name for tool in tools)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"Two tools are called {twice[0]}. Rename one.")
        self._debate, self._journal, self._rules = debate, debate.gateway.journal, rules
        self._tools = {tool.name: tool for tool in tools}
        self.offers: list[Offer] = []

    async def open(self) -> None:
        """Load the tools' descriptions as they were when the run began, so that its prompts replay."""

        async def describe() -> list[Offer]:
            usable = (tool for tool in self._tools.values() if self._rule(tool) != "deny")
            return [Offer(tool.name, tool.description, tool.schema) for tool in usable]

        self.offers = await self._debate.step(_ROLE, "tools", "", list[Offer], describe)

    def offers_tool(self, name: str) -> bool:
        return any(offer.name == name for offer in self.offers)

    async def use(self, number: int, move: Move, *, series: str = "tool") -> ToolUse:
        """Make a tool call once, and record it.

        A failure comes back as a use that is not `ok`. Only a missing approval or a cap stops the run.
        """
        key = f"{series}/{number}/{digest(move.tool, move.arguments)[:16]}"
        if key not in self._journal.steps:
            try:
                output, ok = await self._make(key, move), True
            except Stopped:
                raise
            except Exception as error:
                output, ok = Output(explained(error)), False
            for notice in output.notices:
                self._debate.notice(notice)
            text = printable(storable(output.text))
            if len(text) > MAX_OUTPUT:
                text = f"{text[:MAX_OUTPUT]}\n[{len(text) - MAX_OUTPUT:,} more characters are left out]"
            self._note(key, ToolUse(**dict(move), number=number, ok=ok, output=text, changes=output.changes))
        return ToolUse.model_validate(self._journal.steps[key].value)

    async def _make(self, key: str, move: Move) -> Output:
        tool = self._find(move.tool)
        rule, begun = self._rule(tool), f"{key}/begun"
        if begun in self._journal.steps:
            question = f"A call to {tool.name} was interrupted, and may or may not have taken effect. Make it again?"
            if rule == "deny" or not await self._ask(key, "interrupted", question, move):
                raise ToolError("This call was interrupted, and may or may not have taken effect. Do not repeat it.")
            return await tool.run(move.arguments)
        warning = tool.vet(move.arguments)
        question = f"{warning} Allow this call to {tool.name}?".strip()
        if rule == "deny" or (rule == "ask" and not await self._ask(key, "tool", question, move)):
            raise ToolError(_REFUSED)
        if tool.effects:
            self._note(begun, move)
        return await tool.run(move.arguments)

    def _find(self, name: str) -> Tool:
        offered = [offer.name for offer in self.offers]
        if name not in offered:
            raise ToolError(f"There is no tool called '{name}'. {nearest(name, [*offered, *ENDINGS])}")
        if name not in self._tools:
            raise Stopped(f"This run began with a tool called {name}, which is missing now. Resume with that tool.")
        return self._tools[name]

    def _rule(self, tool: Tool) -> Rule:
        """Find the tool's own rule, or else that of the longest pattern that fits it."""
        if fitting := [pattern for pattern in self._rules if fnmatchcase(tool.name, pattern)]:
            return self._rules[max(fitting, key=lambda pattern: (pattern == tool.name, len(pattern)))]
        return "ask" if tool.effects else "allow"

    async def _ask(self, key: str, kind: Literal["tool", "interrupted"], question: str, move: Move) -> bool:
        name = digest(self._journal.run_id, key, kind)[:16]
        approval = Approval(id=name, kind=kind, question=question, tool=move.tool, arguments=move.arguments)
        try:
            answer = await self._debate.supervisor.ask(approval)
        except Exception as error:  # The caller's fault, which must not reach the model as the tool's.
            raise Stopped(f"Asking for approval failed: {explained(error)}") from error
        if answer is None:
            raise NeedsApproval(approval)
        return answer

    def _note(self, key: str, value: BaseModel) -> None:
        self._journal.add_steps([Step(key, _ROLE, key, value.model_dump(mode="json"))])
