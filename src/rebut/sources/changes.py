"""What has changed on the disk since a case read its folders. Files are hashed, and none is parsed."""

import hashlib
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel, Field

from rebut.case.sources import CaseSources, version_of
from rebut.sources.candidates import MAX_FILES, Candidate, list_candidates
from rebut.sources.intake import folders_to_read


class FolderChanges(BaseModel):
    added: list[str] = Field(default=[], description="Paths within their folders.")
    edited: list[str] = Field(default=[], description="Sources, as the case names them.")
    removed: list[str] = []


def folder_changes(known: CaseSources, skipped: Collection[str]) -> FolderChanges:
    """Compare a case's files with its folders. A file that could not be read, and was `skipped`, is not new."""
    on_disk = {file.origin: file for file in list_candidates(folders_to_read(known)) if not file.refusal}
    versions = {origin: _version(file) for origin, file in on_disk.items()}
    changes = FolderChanges()
    for name, file in known.files.items():
        if name in known.withheld or not any(Path(file.origin).is_relative_to(folder) for folder in known.folders):
            continue
        version = version_of(file.digest)
        if file.origin in versions:
            if versions[file.origin] not in (version, None):
                changes.edited.append(name)
        elif version not in versions.values() and not Path(file.origin).exists():  # It was not just renamed.
            changes.removed.append(name)

    present = [file for name, file in known.files.items() if name not in known.removed]
    origins, contents = {file.origin for file in present}, {version_of(file.digest) for file in present}
    unreadable = {Path(source).name for source in skipped}
    for origin, candidate in on_disk.items():
        if origin not in origins and versions[origin] not in contents and Path(origin).name not in unreadable:
            changes.added.append(candidate.path)
    return changes


def _version(file: Candidate) -> str | None:
    """Name a file's content as the case does, or return None if it cannot be opened."""
    if isinstance(file.content, bytes):
        return version_of(hashlib.sha256(file.content).hexdigest())
    try:
        status = file.content.stat()
        return _version_on_disk(file.content, status.st_mtime_ns, status.st_size)
    except OSError:
        return None


@lru_cache(MAX_FILES)
def _version_on_disk(path: Path, modified: int, size: int) -> str:
    """Hash a file. The time and the size are only there to key the cache."""
    with path.open("rb") as file:
        return version_of(hashlib.file_digest(file, "sha256").hexdigest())
