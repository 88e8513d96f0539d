"""What requests to models and to search services have in common: the client, and the ways in which one fails."""

import os
import ssl
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal, TypeVar
from urllib.parse import urlsplit
from urllib.request import getproxies

from rebut.errors import InputError
from rebut.remedies import Message, Remedy

if TYPE_CHECKING:
    import httpx2

Client = TypeVar("Client", "httpx2.Client", "httpx2.AsyncClient")

_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR")
_PROXY_SCHEMES = {"all", "http", "https"}
_THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]")


@dataclass(eq=False)
class RequestFailed(Exception):
    """A request that brought nothing of use. The kind says what to do next.

    busy      the endpoint is limiting or failing: everyone waits, then tries again
    lost      the reply was under way and never finished: the same, with fewer attempts
    unusable  the reply came whole, and cannot be read
    adapted   the server refused a parameter, so the next attempt leaves it out
    too_long  the prompt does not fit the context
    rejected  the server will not take this request, though it may take others
    denied    no request will work until the user acts
    """

    kind: Literal["busy", "lost", "unusable", "adapted", "too_long", "rejected", "denied"]
    reason: str
    retry_after: float | None = None
    maybe_billed: bool = False


def may_follow_work(status: int) -> bool:
    """Say whether a server may have done the work, and charged for it, before it or a gateway sent this status."""
    return status in (408, 499) or (status >= 500 and status not in (501, 503, 529))


def client(timeout: float | None) -> "httpx2.AsyncClient":
    """Create a client with the environment's proxy and certificate settings. Raise `InputError` if they are wrong."""
    import httpx2  # Slow to import, and a run on embedded models never needs it.

    return _configured(httpx2.AsyncClient, timeout)


def blocking_client(timeout: float) -> "httpx2.Client":
    import httpx2

    return _configured(httpx2.Client, timeout)


def _configured(kind: type[Client], timeout: float | None) -> Client:
    import httpx2

    try:
        limits = httpx2.Limits(max_connections=None)
        return kind(verify=certificates(), timeout=timeout, limits=limits, mounts=_unproxied())
    except (ValueError, httpx2.InvalidURL):  # Its message is left out, since it may quote the proxy's password.
        raise InputError(Message("The proxy's address cannot be used. ", Remedy.CHECK_PROXY)) from None


def _unproxied() -> dict[str, None]:
    """Keep requests to this machine from a proxy on another, which could not deliver them and should not read them."""
    proxies = [address for scheme, address in getproxies().items() if scheme in _PROXY_SCHEMES]
    hosts = {urlsplit(address if "://" in address else f"//{address}").hostname for address in proxies}
    if hosts <= {name.strip("[]") for name in _THIS_MACHINE}:
        return {}
    return {f"all://{name}": None for name in _THIS_MACHINE}


def certificates() -> ssl.SSLContext:
    """Load the system's trust store, unless the environment names another."""
    return _certificates(*map(os.environ.get, _CERTIFICATE_VARIABLES))


@cache
def _certificates(file: str | None, folder: str | None) -> ssl.SSLContext:
    import httpx2

    try:
        return httpx2.create_ssl_context()
    except OSError:
        raise InputError(
            Message(f"No certificates can be read from {file or folder}. ", Remedy.CHECK_CERTIFICATES)
        ) from None


def unreachable(error: BaseException, address: str) -> RequestFailed | None:
    """Describe the failure if the error shows that the request never left, and otherwise return None."""
    import httpx2

    chain = list(causes(error))
    if untrusted := next((cause for cause in chain if isinstance(cause, ssl.SSLCertVerificationError)), None):
        cause = f"the certificate of {address} is not trusted ({untrusted.verify_message})"
        return RequestFailed("denied", Message(f"{cause}. ", Remedy.TRUST_CERTIFICATE))
    # Bedrock's client has errors of its own, which are caused by the socket's.
    if not any(isinstance(cause, httpx2.ConnectError | httpx2.ProxyError | ConnectionRefusedError) for cause in chain):
        return None
    targets = "it and the proxy" if getproxies().keys() & _PROXY_SCHEMES else "it"
    return RequestFailed("busy", f"cannot connect to {address}; check that {targets} can be reached")


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """Yield the error, then what caused it, and so on."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
