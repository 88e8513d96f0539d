"""The search services. Each makes one attempt; retries, cost and recording are the engine's."""

import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

import httpx2

from rebut.errors import InputError
from rebut.text import one_line, shorten, storable

Name = Literal["exa", "wikipedia", "searxng"]

RESULTS = 4
MAX_CHARACTERS = 60_000  # Of one page.
USER_AGENT = "Rebut/0.1 (open-source debate tool; quotes pages to check claims)"
_EXA_PRICE = 0.007  # USD for a search of up to ten results, with their text.
_MOST_REQUESTS = 3  # Pages of SearXNG results.


@dataclass
class Hit:
    url: str
    text: str
    whole: bool = True  # If not, the text is a snippet and the page is worth fetching.


@dataclass
class Found:
    hits: list[Hit] = field(default_factory=list)
    cost_usd: float = 0.0


@dataclass
class SearchError(Exception):
    reason: str
    passing: bool = False  # Whether trying again may help.
    retry_after: float | None = None


@dataclass(frozen=True)
class Service:
    search: Callable[[httpx2.AsyncClient, str, str], Awaitable[Found]]
    url_variable: str
    default_url: str | None
    in_flight: int
    price: float = 0.0
    price_bound: float = 0.0


def address(name: Name, given: str | None) -> str:
    """The service's address. It also refuses a missing key, so that nothing is spent first."""
    service = SERVICES[name]
    url = given or os.environ.get(service.url_variable) or service.default_url
    if not url:
        raise InputError(f"--web {name} needs the address of your instance. Set --web-url or {service.url_variable}.")
    if name == "exa":
        _exa_key()
    return url.rstrip("/")


def _exa_key() -> str:
    key = os.environ.get("EXA_API_KEY", "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise InputError("--web exa needs a key. Set EXA_API_KEY in the environment or in .env.")
    return key


async def _exa(http: httpx2.AsyncClient, url: str, query: str) -> Found:
    body = {"query": query, "numResults": RESULTS, "contents": {"text": {"maxCharacters": MAX_CHARACTERS}}}
    key = _exa_key()
    try:
        reply = await _json(http.post(f"{url}/search", json=body, headers={"x-api-key": key}), key)
    except SearchError as error:
        error.reason += {"HTTP 401": ". Check EXA_API_KEY", "HTTP 402": ". Add credit with Exa"}.get(
            error.reason[:8], ""
        )
        raise
    hits = [_hit(each["url"], each.get("title"), each.get("text"), bool(each.get("text"))) for each in reply["results"]]
    return Found(hits, float((reply.get("costDollars") or {}).get("total", _EXA_PRICE)))


async def _wikipedia(http: httpx2.AsyncClient, url: str, query: str) -> Found:
    """TextExtracts gives one whole article a request, and says how to continue to the next."""
    asked = {"action": "query", "format": "json", "formatversion": "2", "generator": "search", "gsrsearch": query[:300]}
    asked |= {"gsrlimit": str(RESULTS), "prop": "extracts|info", "inprop": "url"}
    asked |= {"explaintext": "1", "exsectionformat": "plain"}
    pages: dict[str, dict[str, Any]] = {}
    onward: dict[str, str] = {}
    for _ in range(RESULTS):
        reply = await _json(http.get(url if url.endswith(".php") else f"{url}/w/api.php", params=asked | onward))
        if error := reply.get("error"):
            passing = error.get("code") in ("ratelimited", "maxlag", "readonly") or "busy" in error.get("code", "")
            raise SearchError(one_line(str(error.get("info"))), passing)
        for page in reply.get("query", {}).get("pages", []):
            pages[page["title"]] = pages.get(page["title"], {}) | page
        if "excontinue" not in (onward := reply.get("continue", {})):
            break
    ranked = sorted(pages.values(), key=lambda page: page.get("index", 0))
    return Found([_hit(page["fullurl"], page["title"], page["extract"]) for page in ranked if page.get("extract")])


async def _searxng(http: httpx2.AsyncClient, url: str, query: str) -> Found:
    hits: dict[str, Hit] = {}
    words = " ".join(word.lstrip("!:<") for word in query.split())  # These would pick an engine, or redirect.
    for number in range(1, _MOST_REQUESTS + 1):
        asked = {"q": words, "format": "json", "pageno": str(number)}
        try:
            reply = await _json(http.get(f"{url.removesuffix('/search')}/search", params=asked))
        except SearchError as error:
            error.reason += ". Its operator must add json to search.formats" * error.reason.startswith("HTTP 403")
            raise
        if not hits and not reply["results"] and reply.get("unresponsive_engines"):
            raise SearchError("it found nothing, and some of its engines did not answer", passing=True)
        new = [each for each in reply["results"] if each.get("url") and each["url"] not in hits]
        hits |= {each["url"]: _hit(each["url"], each.get("title"), each.get("content"), whole=False) for each in new}
        if not new or len(hits) >= RESULTS:
            break
    return Found(list(hits.values())[:RESULTS])


async def _json(request: Awaitable[httpx2.Response], key: str = "") -> Any:
    response = await request
    if response.status_code == 200:
        return response.json()
    wait = None
    with suppress(ValueError):
        wait = float(response.headers.get("Retry-After", ""))
    said = one_line(response.text.replace(key, "[key]") if key else response.text)
    passing = response.status_code in (408, 429) or response.status_code >= 500
    raise SearchError(f"HTTP {response.status_code}: {shorten(said, 160)}", passing, wait)


def _hit(url: str, title: str | None, text: str | None, whole: bool = True) -> Hit:
    return Hit(one_line(storable(url)), storable("\n\n".join(filter(None, [title, text])))[:MAX_CHARACTERS], whole)


SERVICES: dict[Name, Service] = {
    "exa": Service(_exa, "EXA_BASE_URL", "https://api.exa.ai", 4, _EXA_PRICE, price_bound=0.02),
    "wikipedia": Service(_wikipedia, "WIKIPEDIA_URL", "https://en.wikipedia.org", 1),
    "searxng": Service(_searxng, "SEARXNG_URL", None, 2),
}
