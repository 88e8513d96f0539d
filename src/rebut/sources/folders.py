"""Walking a folder: each file in it, with the reason for leaving it unread if there is one."""

import os
from collections.abc import Iterator
from pathlib import Path

from rebut.readers.credentials import SECRET, is_secret
from rebut.sources.exclusions import IGNORED, Ignored, left_alone

MAX_DEPTH = 50


def walk(root: Path) -> Iterator[tuple[Path, str]]:
    """Yield each file with any reason to skip it.

    A skipped folder comes as one entry. A file that the user named is skipped only if it is a secret.
    """
    real = Path(os.path.realpath(root))
    if root.is_dir():
        yield from _walk(root, real, real, Ignored.above(real))
    else:
        yield root, SECRET if is_secret(root.name) or is_secret(real.name) else _irregular(root)


def _walk(folder: Path, real: Path, root: Path, ignored: Ignored) -> Iterator[tuple[Path, str]]:
    """Walk one folder, which the user wrote as `folder` and which really is at `real`."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield folder, f"it cannot be opened ({error.strerror})"
        return
    ignored = ignored.within(real)
    for path in paths:
        is_folder = os.path.isdir(path)  # noqa: PTH112  Path.is_dir raises where permission is lacking.
        if reason := left_alone(path.name):
            yield path, reason
        elif ignored.covers(real / path.name, is_folder=is_folder):
            yield path, IGNORED
        elif not Path(os.path.realpath(path)).is_relative_to(root):
            yield path, "it is a link that leads out of the folder"
        elif os.path.islink(path) and os.path.exists(path):  # noqa: PTH110, PTH114
            yield path, "it is a link to something else in the folder"
        elif not is_folder:
            yield path, _irregular(path)
        elif len(real.parts) - len(root.parts) >= MAX_DEPTH:
            yield path, f"it is more than {MAX_DEPTH} folders deep"
        else:
            yield from _walk(path, real / path.name, root, ignored)


def _irregular(path: Path) -> str:
    return "" if os.path.isfile(path) else "it is not a regular file"  # noqa: PTH113
