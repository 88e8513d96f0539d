"""What every search service takes and gives. Each makes one attempt; retries, cost and recording are the engine's."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, ClassVar

import httpx2

from rebut import network
from rebut.network import RequestFailed
from rebut.readers.document import Document
from rebut.readers.masking import masked
from rebut.readers.screening import screened
from rebut.remedies import Message
from rebut.text import one_line, shorten, storable

RESULTS = 4
MAX_CHARACTERS = 60_000  # Of one page.
USER_AGENT = "Rebut/0.1 (open-source debate tool; quotes pages to check claims)"


@dataclass
class Hit:
    url: str
    text: str
    whole: bool = True  # If not, the text is a snippet and the page is worth fetching.
    notices: list[str] = field(default_factory=list)  # What was left out of the text.
    title: str = ""

    @classmethod
    def of(cls, url: str, title: str | None, text: str | None, *, whole: bool = True) -> "Hit":
        page = screened(Document(storable("\n\n".join(filter(None, [title, text])))))
        heading = one_line(screened(Document(storable(title or ""))).text)
        return cls(masked(one_line(storable(url))), page.text[:MAX_CHARACTERS], whole, page.notices, heading)


@dataclass
class SearchResults:
    hits: list[Hit] = field(default_factory=list)
    cost_usd: float | None = 0.0  # None if the service's figure cannot be believed.


class Service(ABC):
    """A search service. Making one raises `InputError` if a setting that it needs is missing."""

    url_variable: ClassVar[str]
    default_url: ClassVar[str | None] = None
    in_flight: ClassVar[int]
    price: ClassVar[float] = 0.0  # USD.
    price_bound: ClassVar[float] = 0.0
    remedies: ClassVar[dict[int, str]] = {}  # By HTTP status.

    def __init__(self, url: str, timeout: float) -> None:
        self.url = url
        self.notice = ""  # Something that the user should know before the first search.
        self._timeout = timeout
        self._key = ""

    async def search(self, query: str) -> SearchResults:
        """Make one attempt at a search, or raise `RequestFailed`."""
        try:
            async with network.client(self._timeout) as http:
                http.headers["User-Agent"] = USER_AGENT
                return await self._search(http, query)
        except (TimeoutError, httpx2.HTTPError) as error:
            lost = RequestFailed("busy", f"no answer from {self.url} ({type(error).__name__})", maybe_billed=True)
            raise network.unreachable(error, self.url) or lost from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise RequestFailed("busy", f"{self.url} did not answer as that service does", maybe_billed=True) from None

    @abstractmethod
    async def _search(self, http: httpx2.AsyncClient, query: str) -> SearchResults: ...

    async def _json(self, http: httpx2.AsyncClient, method: str, url: str, **options: Any) -> Any:
        async with asyncio.timeout(self._timeout):
            response = await http.request(method, url, **options)
        status, wait = response.status_code, None
        if status == 200:
            return response.json()
        with suppress(ValueError):
            wait = float(response.headers.get("Retry-After", ""))
        said = shorten(one_line(response.text.replace(self._key, "[key]") if self._key else response.text), 160)
        reason = f"HTTP {status}: {said}".rstrip(".: ")
        if status in self.remedies:
            reason = Message(reason, ". ", self.remedies[status])
        kind: Any = "busy" if status in (408, 429) or status >= 500 else "denied"
        raise RequestFailed(kind, reason, wait, network.may_follow_work(status))
