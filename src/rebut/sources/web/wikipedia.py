"""Wikipedia, or another MediaWiki site, through its Action API."""

import asyncio
import os
import re
import time
from collections import deque
from typing import Any
from urllib.parse import urlsplit

import httpx2

from rebut.errors import InputError
from rebut.network import RequestFailed
from rebut.remedies import Message, Remedy
from rebut.sources.keywords import search_terms
from rebut.sources.web.base import RESULTS, Hit, SearchResults, Service
from rebut.text import one_line

WIKIMEDIA = re.compile(r"(^|\.)wik(ipedia|ibooks|inews|isource|ivoyage|tionary)\.org$")
MINUTE = 61  # Seconds, with one to spare.
_ANONYMOUS, _IDENTIFIED = 10, 200  # Requests that Wikimedia allows in a minute.
_LONGEST_QUERY = 300
_ASKED = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "generator": "search",
    "gsrlimit": str(RESULTS),
    "prop": "extracts|info",
    "inprop": "url",
    "explaintext": "1",
    "exsectionformat": "plain",
}
_sent: deque[float] = deque(maxlen=_IDENTIFIED)  # When each request goes. The limit is shared by all runs.


class Wikipedia(Service):
    url_variable = "WIKIPEDIA_URL"
    default_url = "https://en.wikipedia.org"
    in_flight = 1
    remedies = dict.fromkeys((403, 429), Remedy.SET_CONTACT())

    def __init__(self, url: str, timeout: float) -> None:
        super().__init__(url, timeout)
        self._contact = os.environ.get("REBUT_CONTACT", "").strip()
        if not (self._contact.isascii() and self._contact.isprintable()):
            raise InputError("REBUT_CONTACT must be an email or web address in plain ASCII.")
        self._paced = bool(WIKIMEDIA.search(urlsplit(url).hostname or ""))
        self._articles: dict[str, str] = {}  # By title. Searches on one subject keep finding the same ones.
        if self._paced and not self._contact:
            slow = f"Wikipedia allows {_ANONYMOUS} requests a minute without a contact, so searches may wait."
            self.notice = Message(f"{slow} ", Remedy.SET_CONTACT, ".")

    async def _search(self, http: httpx2.AsyncClient, query: str) -> SearchResults:
        """Search for articles that match most words, and failing that any.

        By default every word must match, which a sentence never does.
        """
        if self._contact:
            http.headers["User-Agent"] = f"Rebut/0.1 ({self._contact})"
        terms, hits = _terms(query), []
        if terms:
            most = {"gsrsearch": _joined(terms, " "), "gsrqdprofile": "perfield_builder_relaxed"}
            hits = await self._read(http, most)
        if not hits and len(terms) > 1:
            hits = await self._read(http, {"gsrsearch": _joined(terms, " OR ")})
        return SearchResults(hits)

    async def _read(self, http: httpx2.AsyncClient, search: dict[str, str]) -> list[Hit]:
        """Read the articles that a search finds.

        Each request lists them all, with the text of only the one at `excontinue`.
        """
        pages, onward = await self._request(http, search)
        unread = [page["title"] not in self._articles for page in pages]
        for offset in sorted(range(1, len(pages)), key=lambda n: not unread[n]):
            if "excontinue" in onward and any(page["title"] not in self._articles for page in pages):
                await self._request(http, search | onward | {"excontinue": offset})
        ranked = sorted(pages, key=lambda page: page.get("index", 0))
        return [
            Hit.of(page["fullurl"], page["title"], text)
            for page in ranked
            if (text := self._articles.get(page["title"]))
        ]

    async def _request(self, http: httpx2.AsyncClient, asked: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
        await self._pace()
        url = self.url if self.url.endswith(".php") else f"{self.url}/w/api.php"
        reply = await self._json(http, "GET", url, params=_ASKED | asked)
        if error := reply.get("error"):
            passing = error.get("code") in ("ratelimited", "maxlag", "readonly") or "busy" in error.get("code", "")
            raise RequestFailed("busy" if passing else "rejected", one_line(str(error.get("info"))))
        pages = reply.get("query", {}).get("pages", [])
        self._articles |= {page["title"]: page["extract"] for page in pages if "extract" in page}
        return pages, reply.get("continue", {})

    async def _pace(self) -> None:
        if self._paced:
            allowed, now = _IDENTIFIED if self._contact else _ANONYMOUS, time.monotonic()
            _sent.append(max(now, _sent[-allowed] + MINUTE) if len(_sent) >= allowed else now)
            await asyncio.sleep(_sent[-1] - now)


def _terms(query: str) -> list[str]:
    """List a query's telling words, in lower case and without the marks that CirrusSearch reads as operators."""
    words = (word.strip(".,;'’-+") for word in re.split(r'[\s"“”*?~:!()\\|&]+', query.lower()))
    return [word for word in dict.fromkeys(words) if search_terms(word)]


def _joined(terms: list[str], between: str) -> str:
    """Join as many whole terms as a query may hold."""
    text = between.join(terms)
    return text if len(text) <= _LONGEST_QUERY else text[: _LONGEST_QUERY + 1].rsplit(between, 1)[0][:_LONGEST_QUERY]
