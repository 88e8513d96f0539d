"""The commands that run until they are interrupted, and the server's token."""

import logging
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

from typer import Option

from rebut.cli.flags import pairs
from rebut.cli.options import AsJson, StoreUrl

if TYPE_CHECKING:
    from rebut.runner.config import Config

# Unless the operator names a cap, a request may raise the default this many times, to finish a run that reached it.
_HEADROOM = 4
Models = Annotated[list[str] | None, Option("--model", "-m", metavar="MODEL", help="The first is the default.")]


@dataclass
class ServerOptions:
    model: Models = None
    role: Annotated[list[str] | None, Option(metavar="ROLE=MODEL", help="The model for one role. Repeatable.")] = None
    base_url: Annotated[str | None, Option(metavar="URL", help="The server for compat: models.")] = None
    web: Annotated[str | None, Option(metavar="NAME", help="Offer web search: exa, wikipedia or searxng.")] = None
    web_url: Annotated[str | None, Option(metavar="URL", help="That service's address.")] = None
    budget: Annotated[float | None, Option(metavar="USD", help="The cap on a run's cost. Default: 5.")] = None
    max_calls: Annotated[int | None, Option(metavar="N", help="The cap on a run's requests. Default: 300.")] = None
    config: Annotated[str | None, Option(metavar="FILE", help="A TOML file of cast, endpoints and options.")] = None
    store: StoreUrl = None

    def configuration(self) -> "Config":
        """Load the configuration file, with these options laid over it."""
        from rebut.cli import output
        from rebut.runner import casting
        from rebut.runner.config import Config, given, load_config, validated

        output.load_keys(Path(".env"))
        config, roles = load_config(self.config), pairs(self.role, "--role ROLE=MODEL")
        names = [*(self.model or filter(None, [config.model])), *(config.roles | roles).values(), *config.models]
        over = {
            "model": next(iter(self.model or []), None),
            "roles": config.roles | roles,
            "models": casting.model_options(names, self.base_url, config),
            "limits": casting.limits(config.limits, {"budget": self.budget, "max_calls": self.max_calls}),
        }
        return validated(Config, dict(config) | given(over | {"web": self.web, "web_url": self.web_url}))


def serve(
    offered: ServerOptions,
    port: Annotated[int, Option(metavar="N", min=0, max=65_535, help="0 takes any that is free.")] = 8642,
    host: Annotated[str, Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[list[str] | None, Option(metavar="NAME", help="A proxy's host name. Repeatable.")] = None,
    max_runs: Annotated[int, Option(metavar="N", min=1, help="Runs at once.")] = 4,
    max_upload: Annotated[float, Option(metavar="MB", min=0, max=200, help="A run's documents together.")] = 25,
    max_budget: Annotated[
        float | None, Option(metavar="USD", min=0, help="The most that a request may ask for.")
    ] = None,
) -> None:
    """Open the web app, and serve the HTTP API.

    It offers the models that -m, which is repeatable, and the configuration name, and the embedded one.
    """
    from rebut.server.app import serve as run
    from rebut.server.hosting import Hosting
    from rebut.server.token import access_token, operators_token

    config = offered.configuration()
    budget, calls = config.limits.budget, config.limits.max_calls
    if max_budget is not None:
        budget = max_budget
    elif offered.budget is None:
        budget *= _HEADROOM
    if offered.max_calls is None:
        calls *= _HEADROOM
    hosts = [name.lower() for name in allow_host or []]
    upload = int(max_upload * 1e6)
    hosting = Hosting(config, offered.store, access_token(), hosts, max_runs, upload, budget, calls, offered.config)

    def announce(address: str) -> None:
        if operators_token():  # A team's secret stays out of the service's log.
            lines = f"Rebut is at {address}\nSign in with the token in REBUT_TOKEN."
        else:  # A browser sends what follows the # to no server.
            link = f"{address}/#token={quote(hosting.token, safe='')}"
            lines = f"Rebut is at {link}\nThat link signs you in, so keep it to yourself."
        print(f"{lines} Ctrl-C stops the server.", file=sys.stderr, flush=True)

    run(hosting, host, port, announce)


def mcp(
    offered: ServerOptions,
    root: Annotated[
        list[Path] | None, Option(metavar="DIR", help="A folder that the tools may read. Repeatable.")
    ] = None,
) -> None:
    """Offer Rebut's tools to an assistant, over MCP.

    The tools read only within the client's roots and each --root, and see only the runs on those folders.
    """
    from rebut.mcp import create_server

    create_server(offered.configuration(), offered.store, roots=root or []).run()


def token(as_json: AsJson = False) -> None:
    """Print the access token of `rebut serve`, for scripts."""
    from rebut.cli import output
    from rebut.server.token import access_token

    output.load_keys(Path(".env"))
    if as_json:
        output.print_json({"token": access_token()})
    else:
        print(access_token())


def worker(
    temporal: Annotated[str, Option(metavar="ADDRESS", help="The Temporal server, as HOST:PORT.")],
    store: StoreUrl = None,
    debates: Annotated[int | None, Option(metavar="N", help="Debates at once. Default: 8.")] = None,
    concurrency: Annotated[int | None, Option(metavar="N", help="Calls in flight. Default: the study's.")] = None,
) -> None:
    """Play debates for a cluster, with this machine's keys."""
    from rebut import api
    from rebut.cli import output

    output.load_keys(Path(".env"))
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("rebut").setLevel(logging.INFO)
    api.worker(temporal, debates=debates, concurrency=concurrency, store=store)
