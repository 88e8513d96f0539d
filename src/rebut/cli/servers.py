"""The commands that run until they are interrupted."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from rebut.cli.options import StoreUrl


def worker(
    temporal: Annotated[str, Option(metavar="ADDRESS", help="The Temporal server, as HOST:PORT.")],
    store: StoreUrl = None,
    debates: Annotated[int | None, Option(metavar="N", help="Debates at once. Default: 8.")] = None,
    concurrency: Annotated[int | None, Option(metavar="N", help="Calls in flight. Default: the study's.")] = None,
) -> None:
    """Play debates for a cluster, with this machine's keys."""
    from rebut import public as api
    from rebut.cli import output

    output.load_keys(Path(".env"))
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("rebut").setLevel(logging.INFO)
    api.worker(temporal, debates=debates, concurrency=concurrency, store=store)
