"""Fetching a page. Its address, or a redirect, is a stranger's word, so it may lead only to the public web."""

import asyncio
import ipaddress
import socket
import zlib
from collections.abc import Callable

import httpx2

from rebut import network
from rebut.readers import dispatch
from rebut.readers.content import Unreadable
from rebut.readers.document import Document
from rebut.sources.web.base import MAX_CHARACTERS, USER_AGENT

MAX_BYTES = 5_000_000
MAX_SECONDS = 20.0
MAX_REDIRECTS = 5
KINDS = {"text/html": ".html", "application/xhtml+xml": ".html", "text/plain": ".txt", "application/pdf": ".pdf"}
_TRANSLATED = ipaddress.ip_network("64:ff9b::/96")  # NAT64, which carries an IPv4 address inside.

FileType = Callable[[str], str | None]  # From a content type to an ending such as ".pdf", or None if it is unwanted.


async def fetch_page(url: str) -> Document:
    """Fetch a page's text, with the notices of what was left out of it. Raises `Unreadable`."""
    data, kind = await download(url, KINDS.get)
    documents = await asyncio.to_thread(dispatch.read, dispatch.READERS[kind], f"page{kind}", data)
    if not (text := "".join(document.text for document in documents)[:MAX_CHARACTERS]).strip():
        raise Unreadable("it holds no text")
    return Document(text, notices=[notice for document in documents for notice in document.notices])


async def download(url: str, file_type: FileType) -> tuple[bytes, str]:
    """Download an address, and return its content and file type. Raise `Unreadable` if that fails."""
    try:
        async with asyncio.timeout(MAX_SECONDS), connect() as http:
            return await _follow(http, httpx2.URL(url), file_type)
    except TimeoutError:
        raise Unreadable(f"it took more than {MAX_SECONDS:g} s") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, zlib.error) as error:
        raise Unreadable(f"it cannot be fetched ({type(error).__name__})") from None


def connect() -> httpx2.AsyncClient:
    """Create a client with no proxy, which would look the name up again, and no reuse of a connection across hosts."""
    headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "gzip", "Connection": "close"}
    return httpx2.AsyncClient(headers=headers, verify=network.certificates(), trust_env=False, timeout=MAX_SECONDS)


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(record[4][0]) for record in found]


async def _follow(http: httpx2.AsyncClient, url: httpx2.URL, file_type: FileType) -> tuple[bytes, str]:
    for _ in range(MAX_REDIRECTS + 1):
        if url.scheme not in ("http", "https") or url.userinfo:
            raise Unreadable("it is not a plain web address")
        addresses = await resolve(host := url.raw_host.decode())
        if not addresses or not all(map(_is_public, addresses)):
            raise Unreadable("it leads to a private address")
        # Connect to the address that was checked, since a second look-up could give another.
        named = {"headers": {"Host": url.netloc.decode()}, "extensions": {"sni_hostname": host}}
        async with http.stream("GET", url.copy_with(host=addresses[0]), **named) as response:  # type: ignore[arg-type]
            if not response.has_redirect_location:
                return await _body(response, file_type)
            url = url.join(response.headers["Location"])
    raise Unreadable(f"it redirects more than {MAX_REDIRECTS} times")


async def _body(response: httpx2.Response, file_type: FileType) -> tuple[bytes, str]:
    kind = file_type(response.headers.get("Content-Type", "").partition(";")[0].strip().lower())
    if response.status_code != 200:
        raise Unreadable(f"it answered HTTP {response.status_code}")
    if kind is None:
        raise Unreadable("it is not a web page, text or PDF")
    data = b""
    async for chunk in response.aiter_raw():
        if len(data := data + chunk) > MAX_BYTES:
            break
    if len(data) <= MAX_BYTES and response.headers.get("Content-Encoding") == "gzip":
        data = zlib.decompressobj(wbits=31).decompress(data, MAX_BYTES + 1)  # Bounded, unlike the client's own.
    if len(data) > MAX_BYTES:
        raise Unreadable(f"it is larger than {MAX_BYTES // 10**6} MB")
    return data, kind


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF) if address in _TRANSLATED else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast and not address.is_reserved
