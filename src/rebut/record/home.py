"""The data folder, and keeping what Rebut writes from the other users of the machine."""

import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

PRIVATE_FILE = 0o600
PRIVATE_FOLDER = 0o700
_GROUP_AND_OTHERS = 0o077


def home() -> Path:
    """Find the data folder: `REBUT_HOME`, or the platform's usual place."""
    return Path(os.environ.get("REBUT_HOME") or user_data_path("rebut", appauthor=False)).expanduser()


def make_private_folder(folder: Path) -> None:
    """Create a folder of Rebut's own, or close an existing one to other users.

    The folder above it may be the user's own, so that is private only if it has to be created.
    """
    folder.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    folder.mkdir(PRIVATE_FOLDER, exist_ok=True)
    close_to_others(folder)


def close_to_others(path: Path) -> None:
    """Take all access to a path away from other users, if it exists and its mode is ours to change."""
    with suppress(OSError):
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & _GROUP_AND_OTHERS:
            path.chmod(mode & ~_GROUP_AND_OTHERS)


def write_privately(file: Path, text: str) -> None:
    """Replace a file in one step, with a copy that only its owner can read."""
    file.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8", newline="") as stream:
            stream.write(text)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)
