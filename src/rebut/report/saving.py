"""Writing files for a user, so that a failure leaves the earlier ones as they were."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path


def save_files(files: Iterable[tuple[Path, bytes]]) -> None:
    """Write every file beside its place, and only then rename them all. A link is followed, and permissions stay."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files:
            if path.exists() and not path.is_file():  # A device or a pipe, such as /dev/stdout, must not be replaced.
                path.write_bytes(data)
                continue
            target = Path(os.path.realpath(path))
            draft = target.with_name(f".{secrets.token_hex(8)}.draft")
            drafts[draft] = target
            _write_draft(draft, target, data)
        for draft, target in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


def _write_draft(draft: Path, target: Path, data: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):  # A rename would pass over the file's own protection.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    with draft.open("xb") as file:
        if target.exists():
            shutil.copymode(target, draft)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())  # Some file systems report a full disk only here.
