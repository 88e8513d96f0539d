"""The command that serves a coding assistant."""

from pathlib import Path
from typing import Annotated

from typer import Option

from rebut.cli.servers import Offered


def mcp(
    offered: Offered,
    root: Annotated[
        list[Path] | None, Option(metavar="DIR", help="A folder that the tools may read. Repeatable.")
    ] = None,
) -> None:
    """Offer Rebut's tools to an assistant, over MCP.

    The tools read only within the client's roots and each --root, and see only the runs on those folders.
    """
    from rebut.mcp import create_server

    create_server(offered.configuration(), offered.store, roots=root or []).run()
