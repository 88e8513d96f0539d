"""The tools with which an assistant reads the sources itself, and has code check what it writes. They call no model."""

from inspect import getdoc
from typing import Annotated, Any

from mcp.server import MCPServer
from pydantic import Field

from rebut.blocking import in_thread
from rebut.clerk.checks.sums import Sum
from rebut.mcp.reading import Checked, OpenFolder, Statement
from rebut.mcp.tools import READ_ONLY, Tool, explained
from rebut.options.base import MAX_CONTEXT
from rebut.tools.sources import Files, SourceTools

ReadDocs = Annotated[
    list[str] | None, Field(description="Files or folders to read. Default: those last named, or else the roots.")
]
UserWords = Annotated[
    str, Field(max_length=MAX_CONTEXT, description='What the user said, for figures that cite "user".')
]


def add_reading_tools(server: MCPServer, opened: OpenFolder, within: Any) -> None:
    """Offer the tools of Rebut's own seats, and the clerk's checks in code."""

    def offer(function: Tool) -> None:
        """Add a tool. One with no docstring is described as it is to the seats."""
        about = getdoc(function) or getdoc(getattr(SourceTools, function.__name__))
        server.tool(annotations=READ_ONLY, description=about)(explained(function))

    @offer
    async def sources(reach: within, docs: ReadDocs = None) -> str:
        """List the documents that search, find, open, query, calculate and verify work on, and what was not read."""
        inventory: str = reach.redact((await opened.folder(reach, docs)).inventory())
        return inventory

    @offer
    async def search(query: str, reach: within, files: Files = None, docs: ReadDocs = None) -> str:
        return await (await opened.folder(reach, docs)).to_read().search(query, files)

    @offer
    async def find(text: str, reach: within, files: Files = None, docs: ReadDocs = None) -> str:
        tools = (await opened.folder(reach, docs)).to_read()
        return await in_thread(lambda: tools.find(text, files))

    @offer
    async def open(file: str, reach: within, place: str | int | None = None, docs: ReadDocs = None) -> str:
        tools = (await opened.folder(reach, docs)).to_read()
        return await in_thread(lambda: tools.open(file, place))

    @offer
    async def query(sql: str, reach: within, docs: ReadDocs = None) -> str:
        return await (await opened.folder(reach, docs)).to_work_on(sql).query(sql)

    @offer
    async def calculate(calculation: Sum, reach: within, context: UserWords = "", docs: ReadDocs = None) -> str:
        tools = (await opened.folder(reach, docs)).to_work_on(calculation.model_dump_json(), context)
        return await tools.calculate(calculation)

    @offer
    async def verify(
        claims: Annotated[list[Statement], Field(min_length=1, max_length=100)],
        reach: within,
        context: UserWords = "",
        docs: ReadDocs = None,
    ) -> list[Checked]:
        """Have code check the quotations, figures and sums of claims against the sentences that they cite.

        No model reads them, so whether a sentence means what its claim says is for you to judge.
        """
        folder = await opened.folder(reach, docs)
        return await in_thread(lambda: [folder.check(claim, context) for claim in claims])
