"""Web search against a stand-in, and page fetching with a stubbed resolver and transport."""

import asyncio
import gzip
import re
from types import SimpleNamespace

import httpx2
import pytest
from helpers import AGAINST, FOR, MOTION, is_bull_opening, reads, substance
from protocols import play
from standin.search import SearchStandIn

import rebut
from rebut.readers.content import Unreadable
from rebut.sources.web import fetch, wikipedia

KEY = "exa-0123456789abcdef"
PUBLIC = "93.184.216.34"
PAGES = {f"https://{name[:-4]}.example/a": (FOR | AGAINST)[name] for name in ("air.txt", "jobs.txt", "cost.txt")}
SERVICES = ["exa", "wikipedia", "searxng"]


class Body(httpx2.AsyncByteStream):
    def __init__(self, data, pause=0):
        self.data, self.pause = data, pause

    async def __aiter__(self):
        await asyncio.sleep(self.pause)
        yield self.data


@pytest.fixture(autouse=True)
def internet(monkeypatch):
    """No socket is opened: names resolve from a table, and `sites` answers by host name."""

    class Internet:
        addresses, sites, reached = {}, {}, []

    async def resolve(host):
        return Internet.addresses.get(host, [PUBLIC if host.endswith(".example") else host])

    def answer(request):
        Internet.reached.append(request.url.host)
        status, headers, body = Internet.sites.get(request.headers["Host"], (404, {}, b""))
        stream = body if isinstance(body, Body) else Body(body)
        return httpx2.Response(status, headers={"Content-Type": "text/plain"} | headers, stream=stream)

    monkeypatch.setattr(fetch, "resolve", resolve)
    monkeypatch.setattr(fetch, "connect", lambda: httpx2.AsyncClient(transport=httpx2.MockTransport(answer)))
    return Internet


@pytest.fixture
def search(monkeypatch):
    monkeypatch.setenv("EXA_API_KEY", KEY)
    with SearchStandIn(dict(PAGES)) as running:
        yield running


@pytest.fixture
def online(decide, search):
    return lambda web, **settings: decide(**{"docs": None, "web": web, "web_url": search.url} | settings)


@pytest.mark.parametrize("web", SERVICES)
def test_every_page_of_results_is_read_quoted_and_kept(online, search, server, web):
    result = online(web)

    evidence = [cited for claim in result.claims for cited in claim.evidence]
    assert (result.verdict, {cited.source for cited in evidence}) == ("for", set(PAGES))
    assert all(rebut.source_text(result.id, cited.source)[cited.start : cited.end] == cited.quote for cited in evidence)
    assert [file.source for file in result.sources.read] == sorted(PAGES)
    assert (result.usage.calls, result.usage.searches > 0) == (len(server.requests), True)
    assert all(headers["User-Agent"].startswith("Rebut/") for _, headers in search.requests)


@pytest.mark.parametrize("web", SERVICES)
def test_an_empty_search_is_insufficient_evidence(online, search, web):
    search.pages.clear()
    assert online(web).verdict == "insufficient_evidence"


@pytest.mark.parametrize(
    ("web", "fault"),
    [
        *[(web, (429, {"Retry-After": "0.2"}, "Slow down.")) for web in SERVICES],
        *[(web, (200, {}, "<html>Maintenance")) for web in SERVICES],
        ("exa", (503, {}, "")),
        ("wikipedia", (200, {}, {"error": {"code": "ratelimited", "info": "Too fast."}})),
        ("searxng", (200, {}, {"results": [], "unresponsive_engines": [["x", "timeout"]]})),
    ],
)
def test_a_passing_fault_is_retried(online, search, web, fault):
    search.faults = [fault]
    result = online(web)
    assert result.verdict == "for"
    assert [call.state for call in rebut.audit(result.id).calls if call.role == "search"].count("retried") == 1


@pytest.mark.parametrize(
    ("web", "status", "remedy"),
    [
        ("exa", 401, "EXA_API_KEY"),
        ("exa", 402, "Add credit"),
        ("searxng", 403, "search.formats"),
        ("wikipedia", 500, "500"),
    ],
)
def test_a_failed_search_stops_the_run_and_is_no_finding(online, search, web, status, remedy):
    search.faults = [(status, {}, f"No, {KEY if web == 'exa' else ''}.")] * 500
    stopped = online(web)
    assert (stopped.status, stopped.verdict, remedy in stopped.stop_reason) == ("stopped", None, True)
    assert KEY not in rebut.export(stopped.id, "json")
    search.faults.clear()
    assert rebut.resume(stopped.id).verdict == "for"


def test_searches_count_towards_the_budget_and_are_not_repeated_on_resuming(online, search, server):
    searches = [("search", {"query": query}) for query in ("improves", "harms")]
    server.script = reads(*searches, when=is_bull_opening)
    whole = online("exa")
    assert whole.usage.priced_cost_usd == pytest.approx(0.007 * len(search.requests))
    assert search.requests[0][1]["x-api-key"] == KEY

    stopped = online("exa", budget=0.03)
    assert ("--budget" in stopped.stop_reason, stopped.usage.priced_cost_usd) == (True, 0.014)
    resumed = rebut.resume(stopped.id, budget=1)
    assert (substance(resumed), resumed.usage) == (substance(whole), whole.usage)


def test_the_web_is_off_unless_named_and_refused_without_its_key_or_address(decide, server, monkeypatch):
    assert decide().usage.searches == 0
    monkeypatch.delenv("SEARXNG_URL", raising=False)
    for web, message in [("exa", "EXA_API_KEY"), ("searxng", "SEARXNG_URL"), ("bing", "'wikipedia'")]:
        with pytest.raises(rebut.InputError, match=message):
            decide(web=web)


def test_work_that_goes_on_from_web_research_has_its_pages_as_sources(decide, search, server):
    settings = {"model": "compat:m-1", "base_url": server.url, "web": "exa", "web_url": search.url}
    research, sent = rebut.research(MOTION, **settings), len(server.requests)
    decided = decide("", from_run=research.id, docs=None)
    assert [file.source for file in decided.sources.read] == sorted(PAGES)
    assert not any("There are no documents" in request.text for request in server.requests[sent:])
    assert {claim.status for claim in decided.claims} == {"supported"}


def test_a_footnote_names_a_page_by_its_title_and_its_address(decide, internet):
    for town, text in {"harbour": FOR["air.txt"], "mill": AGAINST["cost.txt"]}.items():
        page = f"<title>{town.title()} news</title><p>{text}</p>"
        internet.sites[f"{town}.example"] = (200, {"Content-Type": "text/html"}, page.encode())
    result = decide(docs=["https://harbour.example/index.html", "https://mill.example/index.html"])
    for format in ("markdown", "html"):
        memo = rebut.export(result.id, format).replace("\\", "")
        assert "Harbour news (https://harbour.example/index.html), " in memo
        assert "Mill news (https://mill.example/index.html), " in memo


def test_documents_and_the_web_serve_every_format_together(search, server, docs):
    search.pages = {"https://news.example/a": "A tram line harms the view, say the people who live beside it."}
    settings = {"model": "compat:m-1", "base_url": server.url, "docs": docs, "web": "exa", "web_url": search.url}
    sources = {source for belief in rebut.research(MOTION, **settings).beliefs for source in belief.sources}
    assert {"https://news.example/a", str(docs / "air.txt")} <= sources
    server.requests.clear()
    rebut.match(MOTION, rounds=0, **settings)
    assert any("harms the view" in request.text and "You are a debater" in request.text for request in server.requests)


def test_a_results_page_is_fetched_and_a_private_one_keeps_its_snippet(online, internet):
    internet.sites["air.example"] = (200, {}, b"The whole page says that a tram improves sleep.")
    internet.addresses["cost.example"] = ["10.0.0.5"]
    result = online("searxng")
    assert "improves sleep" in rebut.source_text(result.id, "https://air.example/a")
    assert any("cost.example/a was read: it leads to a private address" in notice for notice in result.notices)
    assert set(internet.reached) == {PUBLIC}


PRIVATE = ["127.0.0.1", "10.1.2.3", "192.168.0.1", "169.254.0.9", "100.64.0.1", "0.0.0.0", "::1", "fd00::1"]


@pytest.mark.parametrize("address", [*PRIVATE, "::ffff:127.0.0.1", "64:ff9b::a00:1", "224.0.0.1"])
def test_a_private_address_is_refused_directly_by_name_and_after_a_redirect(internet, address):
    internet.addresses["inside.example"] = [PUBLIC, address]
    internet.sites["open.example"] = (302, {"Location": "//inside.example/x"}, b"")
    literal = f"[{address}]" if ":" in address else address
    for url in (f"http://{literal}/", "http://inside.example/", "https://open.example/"):
        with pytest.raises(Unreadable, match="private address"):
            asyncio.run(fetch.fetch_page(url))
    assert internet.reached == [PUBLIC]


@pytest.mark.parametrize(
    ("site", "reason"),
    [
        ((200, {}, b"x" * 5_000_001), "larger than 5 MB"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 9_000_000)), "larger than 5 MB"),
        ((200, {}, Body(b"Late.", pause=60)), "took more than"),
        ((302, {"Location": "/again"}, b""), "redirects more than 5"),
        ((302, {"Location": "file:///notes.txt"}, b""), "not a plain web address"),
        ((200, {"Content-Type": "image/png"}, b"x"), "not a web page"),
    ],
    ids=["large", "bomb", "slow", "loop", "file", "picture"],
)
def test_fetching_is_limited(internet, monkeypatch, site, reason):
    monkeypatch.setattr(fetch, "MAX_SECONDS", 2)
    internet.sites["a.example"] = site
    with pytest.raises(Unreadable, match=reason):
        asyncio.run(fetch.fetch_page("https://a.example/"))


def find(server, search, *queries, web="wikipedia"):
    async def look(debate):
        return [[page.name for page in await debate.web.search(query)] for query in queries]

    return play(look, server, web=web, web_url=search.url)


@pytest.mark.parametrize(
    "query",
    ["Is it true that the new tram line really improves the air?", 'Drivers -love "fresh" intitle:oxygen NOT smog*'],
)
def test_wikipedia_finds_an_article_that_lacks_some_of_the_words(query, server, search):
    search.matching = True
    assert "https://air.example/a" in find(server, search, query).summary
    assert not any(re.search(r'["*?:]|-\w|NOT', asked["gsrsearch"]) for asked, _ in search.requests)


def test_an_empty_search_is_said(server, search):
    search.matching = True
    assert "The wikipedia search found nothing for: Zebras yawn" in find(server, search, "Zebras yawn").notices


def test_wikipedia_is_not_asked_again_for_an_article_that_it_has_sent(server, search):
    find(server, search, "tram air", "tram jobs", "tram cost")
    assert len(search.requests) == len(PAGES) + 2


@pytest.mark.parametrize(("contact", "waits"), [("", 1), ("me@example.org", 0)])
def test_wikipedia_is_paced_unless_it_is_given_a_contact(contact, waits, server, search, monkeypatch):
    slept = []

    async def sleep(seconds):
        slept.append(seconds)

    monkeypatch.setenv("REBUT_CONTACT", contact)
    monkeypatch.setattr(wikipedia, "WIKIMEDIA", re.compile("127"))
    monkeypatch.setattr(wikipedia, "_sent", [])
    monkeypatch.setattr(wikipedia, "asyncio", SimpleNamespace(sleep=sleep))
    result = find(server, search, *(f"tram {n}" for n in range(9)))
    assert (len(search.requests), sum(seconds > 0 for seconds in slept)) == (11, waits)
    assert sum("REBUT_CONTACT" in notice for notice in result.notices) == waits
    assert contact in search.requests[0][1]["User-Agent"]


def test_searxngs_limiter_is_explained(server, search):
    search.faults = [(429, {}, "Too Many Requests")] * 9
    assert "pass_ip" in find(server, search, "tram", web="searxng").stop_reason


@pytest.mark.parametrize("cost", [-1, float("nan"), 1e20, "free"])
def test_a_search_whose_cost_cannot_be_believed_counts_at_its_bound(cost, server, search):
    search.faults = [(200, {}, {"results": [], "costDollars": {"total": cost}})]
    assert find(server, search, "tram", web="exa").usage.priced_cost_usd == 0.02


@pytest.mark.parametrize("service", SERVICES)
def test_a_secret_on_a_page_is_masked_and_reported(online, server, search, internet, service):
    url, text = "https://air.example/a", f"{PAGES['https://air.example/a']} Log in at ftp://ann:Xk29dhq7@air.example."
    search.pages[url] = text
    internet.sites["air.example"] = (200, {}, text.encode())
    result = online(service)
    assert not any("Xk29dhq7" in request.text for request in server.requests)
    assert any("keys or passwords were masked" in notice for notice in result.notices)
