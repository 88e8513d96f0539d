"""The tools of MCP servers, over stdio or HTTP."""

import asyncio
import json
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import httpx2

from rebut.errors import Stopped
from rebut.options.plan import Server
from rebut.text import one_line, shorten
from rebut.tools.tool import Arguments, Output, Tool, ToolError

if TYPE_CHECKING:
    from mcp import Client, types

_MOST_TOOLS = 500


@asynccontextmanager
async def connected(name: str, server: Server, timeout: float) -> AsyncIterator[list[Tool]]:
    """Connect to a server and yield its tools.

    The connection has a task of its own, since the SDK would wrap whatever the run raises in its own errors.
    """
    ready: asyncio.Future[list[Tool]] = asyncio.get_running_loop().create_future()
    finished = asyncio.Event()

    async def hold() -> None:
        async with AsyncExitStack() as stack:
            client = await _connect(server, timeout, stack)
            ready.set_result([_tool(name, server, client, listed) for listed in await _listed(client)])
            await finished.wait()

    holder = asyncio.create_task(hold())
    try:
        either: list[asyncio.Future[Any]] = [ready, holder]
        await asyncio.wait(either, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
        if not ready.done():
            cause = _first(holder.exception()) if holder.done() else f"no answer within {timeout:g} s"
            raise Stopped(f"Cannot use the MCP server {name}: {shorten(server.scrub(cause), 240)}. Check that it runs.")
        yield ready.result()
    finally:
        if ready.done():
            finished.set()
        else:
            holder.cancel()
        await asyncio.gather(holder, return_exceptions=True)


async def _connect(server: Server, timeout: float, stack: AsyncExitStack) -> "Client":
    from mcp import Client, StdioServerParameters, stdio_client
    from mcp.client.streamable_http import streamable_http_client

    if server.url:
        headers = {"Authorization": f"Bearer {os.environ[server.key_variable]}"} if server.key_variable else {}
        http = await stack.enter_async_context(httpx2.AsyncClient(headers=headers, timeout=timeout))
        transport = streamable_http_client(server.url, http_client=http)
    else:
        program, *arguments = server.command
        launch = StdioServerParameters(command=program, args=arguments, env=server.secrets(), cwd=server.folder)
        # A server's log may hold secrets or terminal escapes.
        transport = stdio_client(launch, stack.enter_context(Path(os.devnull).open("w")))  # noqa: SIM115
    return await stack.enter_async_context(Client(transport, read_timeout_seconds=timeout))


async def _listed(client: "Client") -> list["types.Tool"]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor and len(tools) < _MOST_TOOLS:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return tools


def _tool(name: str, server: Server, client: "Client", listed: "types.Tool") -> Tool:
    """Wrap a server's tool as one that has effects.

    A server's own word that a tool only reads is no ground for leaving out the approval.
    """
    import jsonschema
    import referencing

    async def run(arguments: Arguments) -> Output:
        try:
            result = await client.call_tool(listed.name, arguments)
        except Exception as error:
            raise ToolError(f"No result, so the call may have taken effect: {server.scrub(_first(error))}") from None
        parts = [getattr(part, "text", None) or f"[{part.type} content is left out]" for part in result.content]
        text = server.scrub("\n".join(parts) or json.dumps(result.structured_content, ensure_ascii=False))
        if result.is_error:
            raise ToolError(text)
        return Output(text)

    def vet(arguments: Arguments) -> str:
        # With an empty registry, a schema cannot make us fetch another. One that we cannot read is left to its server.
        with suppress(jsonschema.SchemaError, referencing.exceptions.Unresolvable):
            try:
                jsonschema.validate(arguments, listed.input_schema, registry=referencing.Registry())
            except jsonschema.ValidationError as error:
                raise ToolError(f"Bad arguments. {error.json_path}: {error.message}.") from None
        return ""

    return Tool(f"{name}_{listed.name}", listed.description or listed.name, listed.input_schema, run, vet=vet)


def _first(error: BaseException | None) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return one_line(str(error)).rstrip(".") or type(error).__name__
