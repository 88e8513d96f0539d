"""The cache in the data folder. Each entry is a folder that holds a copy of some documents' text, so entries expire.

Several stores may share the cache, and anything in it can be made again. So an entry itself records whether a run has
used it, and its folder's modification time is that of its last use.
"""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from rebut.record.home import PRIVATE_FILE, home, make_private_folder

_DAY = 24 * 60 * 60
_LIFETIME_WITHOUT_A_RUN = _DAY
_LIFETIME_WITH_A_RUN = 30 * _DAY
_RUN_MARKER = "used-by-a-run"
_NAME_LENGTH = 32


def cache_root() -> Path:
    return home() / "cache"


def entry_path(digest: str) -> Path:
    return cache_root() / digest[:_NAME_LENGTH]


def create_entry(entry: Path) -> None:
    make_private_folder(entry.parent)
    make_private_folder(entry)


def note_use(entry: Path) -> None:
    """Start an entry's lifetime again."""
    with suppress(OSError):
        os.utime(entry)


def note_run(entry: Path) -> None:
    """Give an entry the longer lifetime of one that a stored run uses."""
    with suppress(OSError):
        (entry / _RUN_MARKER).touch(PRIVATE_FILE)


def entries() -> list[Path]:
    """List the entries. Anything with another kind of name is not Rebut's, and is left alone."""
    return list(cache_root().glob("[0-9a-f]" * _NAME_LENGTH))


def has_run(entry: Path) -> bool:
    return (entry / _RUN_MARKER).exists()


def expire() -> None:
    """Delete the entries that have gone unused for their lifetime. Another process may be doing the same."""
    for entry in entries():
        with suppress(OSError):
            lifetime = _LIFETIME_WITH_A_RUN if has_run(entry) else _LIFETIME_WITHOUT_A_RUN
            if time.time() - entry.stat().st_mtime > lifetime:
                shutil.rmtree(entry)


def clear() -> int:
    """Delete the entries that no run has used, and count them."""
    unused = [entry for entry in entries() if not has_run(entry)]
    for entry in unused:
        shutil.rmtree(entry, ignore_errors=True)
    return sum(not entry.exists() for entry in unused)
