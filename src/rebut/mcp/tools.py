"""What all of the server's tools have in common."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from rebut.errors import RebutError
from rebut.mcp.reach import Reach
from rebut.tools import tool as seat_tool

Tool = Callable[..., Awaitable[Any]]
READ_ONLY = ToolAnnotations(read_only_hint=True)


def explained(tool: Tool) -> Tool:
    """Pass Rebut's own errors on, without this machine's paths. The SDK keeps the text of any other to itself."""

    @wraps(tool)
    async def explaining(*, reach: Reach, **arguments: Any) -> Any:
        try:
            return await tool(reach=reach, **arguments)
        except (RebutError, seat_tool.ToolError) as error:
            raise ToolError(reach.redact(str(error))) from None

    return explaining
