"""The command that serves a coding assistant."""

from rebut.cli.servers import Offered


def mcp(offered: Offered) -> None:
    """Offer decide, research, check and stored runs over MCP, on stdio."""
    from rebut.mcp import create_server

    create_server(offered.configuration(), offered.store).run()
