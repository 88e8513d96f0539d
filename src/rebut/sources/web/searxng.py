"""SearXNG, a search engine that users host themselves. It returns snippets, so the pages are fetched afterwards."""

import httpx2

from rebut.network import RequestFailed
from rebut.sources.web.base import RESULTS, Hit, SearchResults, Service

_MOST_PAGES = 3


class SearXNG(Service):
    url_variable = "SEARXNG_URL"
    in_flight = 2
    remedies = {
        403: "Its operator must add json to search.formats",
        429: "Its operator must add this machine's address to pass_ip in limiter.toml, or set server.limiter to false",
    }

    async def _search(self, http: httpx2.AsyncClient, query: str) -> SearchResults:
        hits: dict[str, Hit] = {}
        words = " ".join(word.lstrip("!:<") for word in query.split())  # These would pick an engine, or redirect.
        for number in range(1, _MOST_PAGES + 1):
            asked = {"q": words, "format": "json", "pageno": str(number)}
            reply = await self._json(http, "GET", f"{self.url.removesuffix('/search')}/search", params=asked)
            if not hits and not reply["results"] and reply.get("unresponsive_engines"):
                raise RequestFailed("busy", "it found nothing, and some of its engines did not answer")
            new = [result for result in reply["results"] if result.get("url") and result["url"] not in hits]
            hits |= {
                result["url"]: Hit.of(result["url"], result.get("title"), result.get("content"), whole=False)
                for result in new
            }
            if not new or len(hits) >= RESULTS:
                break
        return SearchResults(list(hits.values())[:RESULTS])
