"""The tools that start runs, go on from them and read them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import Parameter, signature
from itertools import islice
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, TextContent
from pydantic import Field

from rebut import api
from rebut.blocking import in_thread
from rebut.errors import InputError
from rebut.mcp.background import BackgroundRuns
from rebut.mcp.reach import Reach
from rebut.mcp.tools import READ_ONLY, Tool, explained
from rebut.options.flags import NO_FLAG, flag_of, optional
from rebut.options.reopen import Interjection
from rebut.record.results import Result, RunSummary
from rebut.record.store import Store
from rebut.report import document, markdown
from rebut.runner.config import Config
from rebut.runner.registry import find_format
from rebut.runner.settings import RunSettings, Settings, open_fields
from rebut.studies.exports import shared_run

Docs = Annotated[list[str] | None, Field(description="Files or folders to use as sources, within the client's roots.")]
DraftPath = Annotated[
    str | None, Field(description="A document to audit in place of a claim, within the client's roots.")
]
Budget = Annotated[float | None, Field(ge=0, description="USD. It can only lower this server's cap.")]
Web = Annotated[bool, Field(description="Also search the web, if this server has a search service.")]
_BULKY = {"memo", "ledger", "debates"}  # The memo is sent as text, and `rebut export` has the rest.
_RESUMABLE = ("decide", "research", "check", "ask")
_DECIDE = 'Argue a statement, a yes-or-no question or "A or B?" from both sides, to a verdict with its evidence.'
_RESEARCH = "Find what the sources establish, what they dispute and what they leave unknown. It needs docs or web."
_CHECK = (
    "Label a claim supported, refuted, disputed or unknown, with quotations. It needs docs or web. "
    "With `draft`, audit each statement, figure and quotation of that file against docs, the worst findings first."
)


@dataclass(frozen=True)
class Runner:
    """Starts runs within the operator's caps, and words their results."""

    config: Config
    store: str | None
    background: BackgroundRuns

    async def start(
        self, ctx: Context, job: Callable[..., Any], *subjects: str, budget: float | None = None, **settings: Any
    ) -> CallToolResult:
        limits = self.config.limits
        budget = limits.budget if budget is None else min(budget, limits.budget)
        settings |= {"budget": budget, "max_calls": limits.max_calls, "store": self.store}
        return await self.reply(await self.background.start(ctx, partial(job, *subjects, **settings)))

    async def reply(self, result: Result | str) -> CallToolResult:
        """Reply with a result or, given only its id, say that the run is still going."""
        if isinstance(result, str):
            return _still_going(result)
        return await in_thread(lambda: _shared_reply(self.store, result.id))


def add_format_tools(server: MCPServer, runner: Runner, within: Any) -> None:
    """Offer the formats that start a case."""
    config = runner.config

    def add_format(job: Callable[..., Any], name: str, subject: str, about: str) -> None:
        async def tool(
            ctx: Context, reach: within, docs: Docs = None, web: Web = False, budget: Budget = None, **given: Any
        ) -> CallToolResult:
            if web and not config.web:
                raise InputError("This server has no search service. Its operator can add one with --web.")
            if given.get("from_run"):
                given["from_run"] = await reach.origin(given["from_run"], "from")
            chosen = config if web else config.model_copy(update={"web": None})
            if given.get("draft"):
                [given["draft"]] = reach.documents([given["draft"]])
            question = given.pop(subject, None)
            return await runner.start(
                ctx, job, question, docs=reach.documents(docs), config=chosen, budget=budget, **given
            )

        tool.__name__, tool.__doc__ = name, about
        server.tool()(explained(_with_open_fields(tool, subject)))

    add_format(api.decide_async, "decide", "motion", _DECIDE)
    add_format(api.research_async, "research", "question", _RESEARCH)
    add_format(api.check_async, "check", "claim", _CHECK)


def add_continuing_tools(server: MCPServer, runner: Runner, within: Any) -> None:
    """Offer the ways to go on from a stored run."""

    @server.tool()
    @explained
    async def ask(run: str, question: str, ctx: Context, reach: within, budget: Budget = None) -> CallToolResult:
        """Answer a follow-up question from a finished run's case and sources. It never alters the verdict."""
        return await runner.start(ctx, api.ask_async, await reach.origin(run, "ask"), question, budget=budget)

    @server.tool()
    @explained
    async def reopen(
        run: str,
        ctx: Context,
        reach: within,
        docs: Docs = None,
        facts: Annotated[list[str] | None, Field(description="What the user knows and no document says.")] = None,
        objections: Annotated[dict[str, str] | None, Field(description="A claim's id, and why it is wrong.")] = None,
        context: Annotated[str | None, Field(description="Further goals and constraints.")] = None,
        options: Annotated[list[str] | None, Field(description="Further options to weigh.")] = None,
        require: Annotated[list[str] | None, Field(description="Further requirements.")] = None,
        goals: Annotated[list[str] | None, Field(description="All of the goals, weightiest first.")] = None,
        budget: Budget = None,
    ) -> CallToolResult:
        """Continue a decision with something new, and say what changed. With nothing, it reads its folders again."""
        new = {"facts": facts, "objections": objections, "context": context, "options": options, "require": require}
        origin = await reach.origin(run, "reopen", reads_folders=not (docs or facts))
        return await runner.start(
            ctx, api.reopen_async, origin, docs=reach.documents(docs), goals=goals, **new, budget=budget
        )

    @server.tool()
    @explained
    async def resume(run: str, ctx: Context, reach: within, answer: Interjection | None = None) -> CallToolResult:
        """Carry on a stopped run of one of these tools, within this server's caps. `answer` is for a pause."""
        stopped = await api.show_async(await reach.run_id(run), store=runner.store)
        if stopped.format not in _RESUMABLE:
            raise InputError("Only the user can resume a run of that format, with `rebut resume`.")
        return await runner.start(ctx, api.resume_async, stopped.id, answer=answer)


def add_watching_tools(server: MCPServer, runner: Runner, within: Any) -> None:
    """Offer the ways to wait for, stop and read runs."""

    @server.tool(annotations=READ_ONLY)
    @explained
    async def wait(run: str, ctx: Context, reach: within) -> CallToolResult:
        """Wait for a run whose status is "running". If it still is when this returns, call this again."""
        run_id = run if runner.background.is_ticket(run) else await reach.run_id(run)
        return await runner.reply(await runner.background.wait(ctx, run_id))

    @server.tool()
    @explained
    async def cancel(run: str, reach: within) -> str:
        """Stop a run that is going, so that it spends no more. It can be resumed."""
        run_id = await api.cancel_async(await reach.run_id(run), store=runner.store)
        return f"Run {run_id} will stop when its calls in flight end."

    @server.tool(annotations=READ_ONLY)
    @explained
    async def runs(reach: within, limit: Annotated[int, Field(ge=1)] = 20) -> list[RunSummary]:
        """The stored runs on this server's folders, newest first."""
        return await in_thread(lambda: _summaries(reach, limit))

    @server.tool(annotations=READ_ONLY)
    @explained
    async def show(run: str, reach: within) -> CallToolResult:
        """A stored run's memo and result, by its id or a unique prefix of it."""
        address = (await reach.run(run)).address
        return await in_thread(lambda: _shared_reply(runner.store, address))


def _with_open_fields(tool: Tool, subject: str) -> Tool:
    """Spell out `**given`: the subject, the open options of the format with the tool's name, and open settings."""
    fields = {name: field for name, field in open_fields(Settings).items() if name not in RunSettings.__annotations__}
    options = find_format(tool.__name__).open_fields
    fields |= {name: field for name, field in options.items() if flag_of(field) != NO_FLAG}
    added = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=optional(field))
        for name, field in fields.items()
    ]
    first = Parameter(subject, Parameter.POSITIONAL_OR_KEYWORD, annotation=str)
    if tool.__name__ == "check":  # A draft may take the claim's place.
        first = Parameter(subject, Parameter.KEYWORD_ONLY, default=None, annotation=str | None)
        added.append(Parameter("draft", Parameter.KEYWORD_ONLY, default=None, annotation=DraftPath))
    *own, _ = signature(tool).parameters.values()
    in_order = sorted([first, *own, *added], key=lambda parameter: parameter.kind)
    tool.__signature__ = signature(tool).replace(parameters=in_order)  # type: ignore[attr-defined]
    return tool


def _summaries(reach: Reach, limit: int) -> list[RunSummary]:
    with Store(reach.store) as store:
        results = [shared_run(store, run_id).result for run_id in islice(reach.run_ids(store), limit)]
    return [RunSummary.model_validate(dict(result)) for result in results]


def _still_going(run_id: str) -> CallToolResult:
    text = f'Run {run_id} is still going. Call `wait` with run="{run_id}" for its result. Do not start it again.'
    fields = {"id": run_id, "status": "running", "next": text}
    return CallToolResult(content=[TextContent(text=text)], structured_content=fields)


def _shared_reply(store: str | None, run: str) -> CallToolResult:
    """Build a reply whose text and structure each hold the whole result, since some clients show only one."""
    with Store(store) as opened:
        shared = shared_run(opened, run).result
    text = markdown.render(shared.question, shared.summary, document.memo(shared))
    fields = shared.model_dump(mode="json", exclude=_BULKY) | {"memo": text}
    return CallToolResult(content=[TextContent(text=text)], structured_content=fields)
