"""The search services, by name."""

import os
from typing import Literal

from rebut import network
from rebut.errors import InputError
from rebut.sources.web.base import Service
from rebut.sources.web.exa import Exa
from rebut.sources.web.searxng import SearXNG
from rebut.sources.web.wikipedia import Wikipedia

Name = Literal["exa", "wikipedia", "searxng"]
SERVICES: dict[Name, type[Service]] = {"exa": Exa, "wikipedia": Wikipedia, "searxng": SearXNG}


def connect(name: Name, url: str | None, timeout: float) -> Service:
    """Set a service up without sending anything, so that a missing key or a bad setting shows at once."""
    kind = SERVICES[name]
    url = url or os.environ.get(kind.url_variable) or kind.default_url
    if not url:
        raise InputError(f"--web {name} needs the address of your instance. Set --web-url or {kind.url_variable}.")
    network.client(timeout)
    return kind(url.rstrip("/"), timeout)


def address(name: Name, url: str | None) -> str:
    return connect(name, url, 1).url
