"""What a server of the user's own says about its models."""

import ipaddress
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel

from rebut import network

OLLAMA_URL = "http://localhost:11434"
_TIMEOUT = 5  # Seconds. These requests load no model.
_PRIVATE_DOMAINS = (".localhost", ".local", ".lan", ".internal", ".home.arpa")


class Served(BaseModel):
    """One model, as its server describes it. None means that the server did not say."""

    parameters: int | None = None
    context: int | None = None  # The most that the server will give it.
    thinks: bool | None = None
    version: str = ""  # It changes when the weights do.


def is_local(url: str) -> bool:
    """Tell whether an address is on this machine or on a private network."""
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return not ipaddress.ip_address(host).is_global
    return "." not in host or host.endswith(_PRIVATE_DOMAINS)


def ollama_root(url: str) -> str:
    """Return the address of Ollama's own API, also if given that of its OpenAI endpoint."""
    return url.rstrip("/").removesuffix("/v1").removesuffix("/api")


def ask_ollama(url: str, model: str, key: str | None) -> Served | None:
    """Ask Ollama about a model. Return None if it does not answer, or lacks the model."""
    shown = _fetch(f"{ollama_root(url)}/api/show", key, {"model": model})
    if not shown:
        return None
    info, abilities = _table(shown.get("model_info")), shown.get("capabilities")
    return Served(
        parameters=_count(info.get("general.parameter_count")),
        context=_count(info.get(f"{info.get('general.architecture')}.context_length")),
        thinks="thinking" in abilities if isinstance(abilities, list) else None,
        version=str(shown.get("modified_at", "")),
    )


def ask_compatible(url: str, model: str, key: str | None) -> Served | None:
    """Read a model's entry in an OpenAI-compatible server's list. Return None if the server does not answer.

    llama.cpp gives the size and the context there, and vLLM the context.
    """
    listing = _fetch(f"{url.rstrip('/')}/models", key)
    if listing is None:
        return None
    entries = _tables(listing.get("data"))
    named = [entry for entry in entries if entry.get("id") == model]
    if not named and len(entries) != 1:  # A server with one model answers to any name.
        return Served()
    entry = (named or entries)[0]
    meta = _table(entry.get("meta"))
    return Served(
        parameters=_count(meta.get("n_params")),
        context=_count(meta.get("n_ctx") or entry.get("max_model_len")),
        version=f"{entry.get('id')} {meta.get('size', '')}",
    )


def ollama_models(url: str) -> list[str]:
    """List the models that an Ollama has installed, the largest first."""
    installed = _tables((_fetch(f"{ollama_root(url)}/api/tags") or {}).get("models"))
    return [str(entry.get("name")) for entry in sorted(installed, key=lambda entry: -(_count(entry.get("size")) or 0))]


def compatible_models(url: str) -> list[str]:
    return [str(entry.get("id")) for entry in _tables((_fetch(f"{url.rstrip('/')}/models") or {}).get("data"))]


def _fetch(url: str, key: str | None = None, body: object = None) -> dict[str, Any] | None:
    """Return the server's JSON object. It is empty if the server sent anything else, and None if it sent nothing."""
    import httpx2

    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        with network.blocking_client(_TIMEOUT) as client:
            reply = client.request("POST" if body else "GET", url, json=body, headers=headers)
    except (httpx2.HTTPError, httpx2.InvalidURL):
        return None
    with suppress(ValueError, RecursionError):
        return _table(reply.json()) if reply.is_success else {}
    return {}


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _tables(value: object) -> list[dict[str, Any]]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def _count(value: object) -> int | None:
    return value if type(value) is int and value > 0 else None
