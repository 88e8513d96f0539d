"""Exa, a paid search engine that returns each page's text."""

import os

import httpx2

from rebut.errors import InputError
from rebut.remedies import Remedy
from rebut.sources.web.base import RESULTS, Hit, SearchResults, Service


class Exa(Service):
    url_variable = "EXA_BASE_URL"
    default_url = "https://api.exa.ai"
    in_flight = 4
    price = 0.007  # For up to ten results, with their text.
    price_bound = 0.02
    remedies = {401: Remedy.CHECK_SEARCH_KEY(), 402: "Add credit with Exa"}

    def __init__(self, url: str, timeout: float) -> None:
        super().__init__(url, timeout)
        self._key = os.environ.get("EXA_API_KEY", "").strip()
        if not (self._key and self._key.isascii() and self._key.isprintable()):
            raise InputError(Remedy.SET_SEARCH_KEY())

    async def _search(self, http: httpx2.AsyncClient, query: str) -> SearchResults:
        # Its own `maxCharacters` stops at 10,000, so the whole text is asked for and cut here.
        body = {"query": query, "numResults": RESULTS, "contents": {"text": True}}
        reply = await self._json(http, "POST", f"{self.url}/search", json=body, headers={"x-api-key": self._key})
        hits = [
            Hit.of(result["url"], result.get("title"), result.get("text"), whole=bool(result.get("text")))
            for result in reply["results"]
        ]
        cost = (reply.get("costDollars") or {}).get("total", self.price)
        return SearchResults(hits, cost if isinstance(cost, int | float) and 0 <= cost <= 10 else None)
