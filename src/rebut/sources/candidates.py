"""From the paths, addresses and uploads that the user gave to a list of files, each with any reason to skip it."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rebut.errors import InputError
from rebut.readers.content import Unreadable
from rebut.readers.masking import masked
from rebut.sources import exclusions
from rebut.sources.archives import harmless_path, is_zip, unpack, wrong_type
from rebut.sources.folders import walk

MAX_FILES = 10_000
MAX_ENTRIES = 500_000  # Files and folders that are looked at, whether or not they are read.
MAX_URLS = 100
MAX_FILE_BYTES = 200_000_000
MAX_TOTAL_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Upload:
    """A file that is not on this machine's disk. Its name is only a name."""

    name: str
    data: bytes


Given = str | os.PathLike[str] | Upload


@dataclass(frozen=True)
class Candidate:
    name: str
    path: str  # Within its folder.
    content: Path | bytes
    refusal: str = ""
    read_as: str = ""  # A file name that chooses the reader, if its own does not.
    origin: str = ""
    is_named: bool = False  # The user gave this very file, and not a folder that it is in.

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    def data(self) -> bytes:
        return self.content.read_bytes() if isinstance(self.content, Path) else self.content


def as_list(given: Given | Sequence[Given] | None) -> list[Given]:
    return [given] if isinstance(given, str | os.PathLike | Upload) else list(given or [])


def is_url(given: object) -> bool:
    return isinstance(given, str) and given.lower().startswith(("http://", "https://"))


def list_candidates(given: Sequence[Given]) -> list[Candidate]:
    """List each file once. Limits are checked before any reading, and only what would be read counts towards them."""
    on_disk = _on_disk(item for item in given if not isinstance(item, Upload) and not is_url(item))
    uploaded = [_uploaded(upload) for upload in dict.fromkeys(item for item in given if isinstance(item, Upload))]
    found: list[Candidate] = []
    wanted = size = 0
    for listed in (*on_disk, *uploaded):
        for candidate in map(_checked, _unpacked(listed)):
            found.append(candidate)
            if not candidate.refusal:
                wanted, size = wanted + 1, size + candidate.size
                _require_within_limits(wanted, size)
    return [*found, *_online([str(url) for url in dict.fromkeys(filter(is_url, given))])]


def _on_disk(paths: Iterable[str | os.PathLike[str]]) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    wanted = 0
    for given in paths:
        root = Path(given).expanduser()
        if not os.fspath(given) or not os.path.exists(root):  # noqa: PTH110  Path.exists raises on a name too long.
            raise InputError(f"--docs '{given}' does not exist. Check the path; it is relative to {Path.cwd()}.")
        real_root = root.resolve()
        for path, refusal in walk(root):
            refusal = refusal or wrong_type(path.name)
            key = str(path) if refusal else os.path.realpath(path)
            if key in found and (refusal or not found[key].refusal):
                continue
            is_named = path == root
            within = path.name if is_named else path.relative_to(root).as_posix()
            origin = real_root if is_named else real_root / within
            found[key] = Candidate(str(path), within, path, refusal, origin=str(origin), is_named=is_named)
            wanted += not refusal
            _require_within_limits(wanted, size=0)
            if len(found) > MAX_ENTRIES:
                raise InputError(f"--docs holds more than {MAX_ENTRIES:,} files of any kind. Name a smaller folder.")
    # A file that git ignores in its folder is still read if it is also named alone.
    read = {candidate.name for candidate in found.values() if not candidate.refusal}
    return [candidate for candidate in found.values() if not (candidate.refusal and candidate.name in read)]


def _uploaded(upload: Upload) -> Candidate:
    path = harmless_path(upload.name)
    refusal = next(filter(None, map(exclusions.left_alone, path.parts)), "") or wrong_type(path.name)
    return Candidate(str(path), str(path), upload.data, refusal)


def _unpacked(file: Candidate) -> list[Candidate]:
    """Return the files in a zip, as if it were a folder of that name. Any other file stands for itself."""
    if file.refusal or not is_zip(file.path):
        return [file]
    try:
        with file.content.open("rb") if isinstance(file.content, Path) else io.BytesIO(file.content) as packed:
            members = unpack(packed)
    except Unreadable as error:
        return [replace(file, refusal=str(error))]
    except OSError as error:
        return [replace(file, refusal=f"it cannot be opened ({error.strerror})")]
    return [
        Candidate(
            name=f"{file.name}/{member.path}",
            path=member.path if file.is_named else f"{file.path}/{member.path}",
            content=member.data,
            refusal=member.refusal,
            origin=str(Path(file.origin, member.path)) if file.origin else "",
        )
        for member in members
    ]


def _checked(file: Candidate) -> Candidate:
    if not file.refusal and file.size > MAX_FILE_BYTES:
        return replace(file, content=b"", refusal=f"it is larger than {MAX_FILE_BYTES // 10**6} MB; split it")
    return file


def _require_within_limits(wanted: int, size: int) -> None:
    if wanted > MAX_FILES:
        raise InputError(f"--docs holds more than {MAX_FILES:,} files that could be read. Name a smaller folder.")
    if size > MAX_TOTAL_BYTES:
        raise InputError(f"--docs holds more than {MAX_TOTAL_BYTES // 10**6:,} MB of documents. Name fewer.")


def _online(urls: list[str]) -> Iterator[Candidate]:
    if not urls:
        return
    if len(urls) > MAX_URLS:
        raise InputError(f"--docs names more than {MAX_URLS} web addresses. Save the pages in a folder instead.")
    from rebut.sources.web.documents import download_all

    for url, answer in zip(urls, download_all(urls), strict=True):
        name = masked(re.sub(r"(?<=://)[^/]*@", "", url, count=1))  # It is stored, and may hold a password or token.
        if isinstance(answer, Unreadable):
            yield Candidate(name, name, b"", str(answer))
        else:
            yield Candidate(name, name, answer[0], read_as=f"page{answer[1]}", origin=name)
