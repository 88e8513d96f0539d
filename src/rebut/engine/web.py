"""Web search as part of a run: retried, charged to the budget, and kept, with each page, in the record."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from functools import cached_property
from typing import Any

from rebut.case.case import Case
from rebut.engine.calls import Gateway
from rebut.engine.recorder import Recorder
from rebut.engine.retrying import Attempts
from rebut.errors import Stopped
from rebut.network import RequestFailed
from rebut.readers.content import Unreadable
from rebut.readers.document import Document
from rebut.record.documents import WEB, SourceFile, is_finding
from rebut.record.files import load_files
from rebut.record.journal import SEARCH, Ending, Step
from rebut.remedies import Message, with_full_stop
from rebut.sources.web import fetch, services
from rebut.sources.web.base import Hit, Service
from rebut.text import digest, one_line, shorten


class Web:
    def __init__(self, debate: Recorder, case: Case, name: services.Name) -> None:
        self._debate, self._case, self._name = debate, case, name

    @cached_property
    def _service(self) -> Service:
        """Connect to the search service on first use, so that rejudging a run needs no search key."""
        service = services.connect(self._name, self._debate.spec.web_url, self._debate.spec.limits.timeout)
        if service.notice:
            self._debate.notice(service.notice)
        return service

    async def search(self, query: str) -> list[SourceFile]:
        """Search the web and read the pages found.

        A failed search stops the run, since finding nothing would read as an answer.
        """
        key, gateway = f"web/{digest(query)[:16]}", self._debate.gateway
        async with self._debate.exclusively(key):
            if key not in gateway.journal.steps:
                try:
                    await _Search(gateway, self._service, self._name, key, query).run()
                except RequestFailed as failure:
                    raise Stopped(
                        Message(f"The {self._name} search failed: ", with_full_stop(failure.reason))
                    ) from None
        hits = gateway.journal.steps[key].value
        if not hits:
            self._debate.notice(f"The {self._name} search found nothing for: {shorten(one_line(query), 120)}")
        allowed = [Hit(**hit) for hit in hits if hit["url"] not in self._case.sources.withheld]
        return await self._debate.together(map(self._page, allowed))

    async def _page(self, hit: Hit) -> SourceFile:
        """Read a page. A case reads it once, so that every quotation of it refers to one text."""

        async def read() -> str:
            found = Document(hit.text, notices=hit.notices)
            try:
                found = found if hit.whole else await fetch.fetch_page(hit.url)
            except Unreadable as error:
                self._debate.notice(f"Only the search snippet of {hit.url} was read: {error}.")
            for notice in filter(is_finding, found.notices):
                self._debate.notice(f"In {hit.url}, {notice}.")
            return found.text

        async with self._debate.exclusively(hit.url):
            journal = self._debate.gateway.journal
            if known := self._case.sources.files.get(hit.url):
                return load_files(journal.store, [known])[0]
            text = await self._debate.step(SEARCH, "page", hit.url, str, read)
            page = SourceFile(hit.url, digest(text) + WEB, [Document(text, title=hit.title)], hit.url, origin=hit.url)
            self._case.enter(page.as_entry())
            journal.keep_page(page)
        return page


class _Search(Attempts):
    def __init__(self, gateway: Gateway, service: Service, name: str, key: str, query: str) -> None:
        super().__init__(gateway.journal, gateway.pool, service.url)
        self._service, self._name, self._key, self._query = service, name, key, query

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        async with self.pool.gate(self.endpoint, self._service.in_flight):
            await self.pool.quiet(self.endpoint)
            yield

    def prepare(self) -> tuple[dict[str, Any], float | None]:
        request = {"messages": [{"role": "query", "content": self._query}]}
        row = {"call": self._key, "seat": SEARCH, "role": SEARCH, "model": self._name, "request": request}
        return row, self._service.price_bound

    async def send(self, ending: Ending) -> Step:
        found = await self._service.search(self._query)
        ending.reply = json.dumps([hit.url for hit in found.hits])
        if found.cost_usd is not None:
            ending.cost_usd = ending.charge_usd = found.cost_usd
        return Step(self._key, SEARCH, digest(self._query), [asdict(hit) for hit in found.hits])
