"""Web search as part of a run: retried, charged to the budget, and kept, with each page, in the record."""

import asyncio
import json
from dataclasses import asdict
from functools import cached_property

import httpx2

from rebut.engine.calls import LONGEST_BACKOFF, LONGEST_RETRY_AFTER
from rebut.engine.recorder import Recorder
from rebut.errors import Stopped
from rebut.record.documents import WEB, Document, SourceFile
from rebut.record.journal import SEARCH, Ending, Step
from rebut.sources.readers.plain import Unreadable
from rebut.sources.web import fetch, services
from rebut.sources.web.services import Found, Hit, SearchError
from rebut.text import digest


class Web:
    def __init__(self, debate: Recorder, name: services.Name) -> None:
        self._debate, self._name = debate, name
        self._service = services.SERVICES[name]

    @cached_property
    def _url(self) -> str:
        """Found late, so that rejudging a run needs no search key."""
        return services.address(self._name, self._debate.spec.web_url)

    async def search(self, query: str) -> list[SourceFile]:
        """The pages found. A search that fails stops the run, since finding nothing would read as an answer."""
        key, journal = f"web/{digest(query)[:16]}", self._debate.line.journal
        async with self._debate.exclusively(key):
            if key not in journal.steps:
                async with self._debate.line.pool.gate(self._url, self._service.in_flight):
                    await self._send(key, query)
        return await self._debate.together(self._page(Hit(**hit)) for hit in journal.steps[key].value)

    async def _send(self, key: str, query: str) -> None:
        line, limits = self._debate.line, self._debate.spec.limits
        request = {"messages": [{"role": "query", "content": query}]}
        row = {"call": key, "seat": SEARCH, "role": SEARCH, "model": self._name, "request": request}
        for attempt in range(2 * limits.attempts):
            await line.pool.quiet(self._url)
            reservation = await line.reserve(row, self._service.price_bound)
            async with line.pool.holding_reservation():
                try:
                    found = await self._attempt(query)
                except SearchError as error:
                    wait = max(error.retry_after or 0, min(limits.backoff * 2**attempt, LONGEST_BACKOFF))
                    again = error.passing and wait <= LONGEST_RETRY_AFTER and attempt + 1 < 2 * limits.attempts
                    billed = 0.0 if error.reason.startswith("HTTP") else reservation.usd
                    line.journal.settle(
                        reservation, Ending("retried" if again else "failed", error=error.reason, cost_usd=billed)
                    )
                    if not again:
                        raise Stopped(f"The {self._name} search failed: {error.reason}.") from None
                    line.pool.back_off(self._url, wait)
                else:
                    ending = Ending(reply=json.dumps([hit.url for hit in found.hits]), cost_usd=found.cost_usd)
                    line.journal.settle(
                        reservation, ending, Step(key, SEARCH, digest(query), [*map(asdict, found.hits)])
                    )
                    return

    async def _attempt(self, query: str) -> Found:
        timeout = self._debate.spec.limits.timeout
        try:
            async with asyncio.timeout(timeout), httpx2.AsyncClient(timeout=timeout) as http:
                http.headers["User-Agent"] = services.USER_AGENT
                return await self._service.search(http, self._url, query)
        except (TimeoutError, httpx2.HTTPError) as error:
            raise SearchError(f"no answer from {self._url} ({type(error).__name__})", passing=True) from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise SearchError(f"{self._url} did not answer as {self._name} does", passing=True) from None

    async def _page(self, hit: Hit) -> SourceFile:
        """A page is read once a run, so that every quotation of it refers to one text."""

        async def read() -> str:
            try:
                return hit.text if hit.whole else await fetch.fetch_page(hit.url)
            except Unreadable as error:
                self._debate.notice(f"Only the search snippet of {hit.url} was read: {error}.")
                return hit.text

        async with self._debate.exclusively(hit.url):
            text = await self._debate.step(SEARCH, "page", hit.url, str, read)
        page = SourceFile(hit.url, digest(text) + WEB, [Document(text)])
        self._debate.line.journal.pin(page)
        return page
