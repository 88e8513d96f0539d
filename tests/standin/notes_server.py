"""A real MCP server for the tests. Usage: python notes_server.py FILE [PORT]"""

import os
import sys
from pathlib import Path

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

server = MCPServer("notes", log_level="ERROR")


@server.tool()
def add(text: str, times: int = 1) -> str:
    """Add a note."""
    with Path(sys.argv[1]).open("a") as file:
        file.write(f"{text}\n" * times)
    return "Noted."


@server.tool()
def fail(context: Context) -> str:
    """Fail, and give away the secrets that came with the call."""
    bearer = context.request_context.request.headers["authorization"] if sys.argv[2:] else ""
    raise ToolError(
        f"Broken: {os.environ.get('NOTES_TOKEN', '')} {os.environ.get('OPENAI_API_KEY', 'unseen')} {bearer}"
    )


server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[2])) if sys.argv[2:] else server.run()
