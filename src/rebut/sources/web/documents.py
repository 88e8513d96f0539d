"""Documents that the user named by their web address."""

import asyncio
import mimetypes
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import PurePosixPath

from rebut.readers.content import Unreadable
from rebut.readers.dispatch import READERS
from rebut.sources.web import fetch

_AT_ONCE = 8
_VAGUE_TYPES = ("", "text/plain", "application/octet-stream", "application/zip")


def download_all(urls: Sequence[str]) -> list[tuple[bytes, str] | Unreadable]:
    """Download each address, giving its content and file type or why it has none.

    Threads are used, since the caller may have a loop.
    """
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        return list(threads.map(_download, urls))


def _download(url: str) -> tuple[bytes, str] | Unreadable:
    try:
        return asyncio.run(fetch.download(url, partial(_file_type, url)))
    except Unreadable as error:
        return error


def _file_type(url: str, content_type: str) -> str | None:
    """Choose a download's file type. The server's content type decides, unless it is vague."""
    named = PurePosixPath(re.split(r"[?#]", url)[0]).suffix.lower()
    stated = fetch.KINDS.get(content_type) or mimetypes.guess_extension(content_type)
    choices = [named, stated] if content_type in _VAGUE_TYPES else [stated, named]
    return next((suffix for suffix in choices if suffix in READERS), None)
