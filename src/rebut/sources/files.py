"""From the paths that the user named to the files that were read and those that were skipped."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from pathlib import Path, PurePath

from rebut.errors import InputError
from rebut.record.documents import Document, SourceFile
from rebut.record.results import Skipped
from rebut.sources import readers
from rebut.sources.readers.plain import Unreadable
from rebut.text import storable

MAX_FILES = 10_000
MAX_FILE_BYTES = 200_000_000
MAX_TOTAL_BYTES = 1_000_000_000
MAX_DEPTH = 50
_OTHER_TYPE = "its type is not text, Markdown, PDF, DOCX, HTML, CSV or JSON Lines"

Extracted = Callable[[str], list[Document]]  # Text already extracted from a file with this digest, if any.


@dataclass(frozen=True)
class Upload:
    """A file that is not on this machine's disk. Its name is only a name."""

    name: str
    data: bytes


Given = str | os.PathLike[str] | Upload


@dataclass
class Reading:
    files: list[SourceFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def read_paths(given: Sequence[Given], extracted: Extracted = lambda _: []) -> Reading:
    reading, uploads = Reading(), [each for each in given if isinstance(each, Upload)]
    on_disk = _survey(each for each in given if not isinstance(each, Upload))
    sent = [(each, each.name, _unwanted(PurePath(each.name))) for each in uploads]
    found: list[tuple[Path | Upload, str, str]] = [*on_disk, *sent]
    for each, within, refusal in found:
        name = storable(each.name if isinstance(each, Upload) else str(each))
        try:
            if refusal:
                raise Unreadable(refusal)
            file = _read(each.data if isinstance(each, Upload) else each.read_bytes(), name, extracted)
        except Unreadable as error:
            reading.skipped.append(Skipped(source=name, reason=str(error)))
        except OSError as error:
            reading.skipped.append(Skipped(source=name, reason=f"it cannot be opened ({error.strerror})"))
        else:
            reading.files.append(replace(file, path=storable(within)))
            reading.skipped += _blank_pages(file)
    if not reading.files:
        reasons = " ".join(f"{each.source}: {each.reason}." for each in reading.skipped[:3]) or "It holds no files."
        raise InputError(f"Nothing under --docs could be read. {reasons} Name other documents, or leave --docs out.")
    return reading


def _survey(paths: Iterable[str | os.PathLike[str]]) -> list[tuple[Path, str, str]]:
    """Each file once, with the reason for leaving it unread if there is one. Limits are met before any reading."""
    found: dict[str, tuple[Path, str, str]] = {}
    for given in paths:
        root = Path(given).expanduser()
        if not os.fspath(given) or not os.path.exists(root):  # noqa: PTH110  Path.exists raises on a name too long.
            raise InputError(f"--docs '{given}' does not exist. Check the path; it is relative to {Path.cwd()}.")
        entries = _walk(root, root.resolve(), 0) if root.is_dir() else iter([(root, _refusal(root))])
        for path, refusal in islice(entries, MAX_FILES + 1):
            within = path.name if path == root else path.relative_to(root).as_posix()
            found.setdefault(str(path) if refusal else os.path.realpath(path), (path, within, refusal))
        if len(found) > MAX_FILES:
            raise InputError(f"--docs holds more than {MAX_FILES:,} files. Name a smaller folder.")
    if sum(path.stat().st_size for path, _, refusal in found.values() if not refusal) > MAX_TOTAL_BYTES:
        raise InputError(f"--docs holds more than {MAX_TOTAL_BYTES // 10**6:,} MB of documents. Name fewer.")
    return list(found.values())


def _walk(folder: Path, root: Path, depth: int) -> Iterator[tuple[Path, str]]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield folder, f"it cannot be opened ({error.strerror})"
        return
    for path in paths:
        if reason := _left_alone(path):
            yield path, reason
        elif not Path(os.path.realpath(path)).is_relative_to(root):
            yield path, "it is a link that leads out of the folder"
        elif path.is_symlink() and path.exists():
            yield path, "it is a link to something else in the folder"
        elif not path.is_dir():
            yield path, _refusal(path)
        elif depth >= MAX_DEPTH:
            yield path, f"it is more than {MAX_DEPTH} folders deep"
        else:
            yield from _walk(path, root, depth + 1)


def _left_alone(path: PurePath) -> str:
    return "it is hidden" if path.name.startswith(".") else "it is an Office lock file" * path.name.startswith("~$")


def _unwanted(name: PurePath) -> str:
    return _left_alone(name) or _OTHER_TYPE * (name.suffix.lower() not in readers.READERS)


def _refusal(path: Path) -> str:
    if not path.is_file():
        return "it is not a regular file"
    if path.suffix.lower() not in readers.READERS:
        return _OTHER_TYPE
    if path.stat().st_size > MAX_FILE_BYTES:
        return f"it is larger than {MAX_FILE_BYTES // 10**6} MB; split it"
    return ""


def _read(data: bytes, name: str, extracted: Extracted) -> SourceFile:
    reader = readers.READERS[PurePath(name).suffix.lower()]
    digest = f"{hashlib.sha256(data).hexdigest()}-{reader.__name__}-{readers.VERSION}"
    documents = extracted(digest) or [each for each in reader(data) if each.text.strip()]
    if not documents:
        raise Unreadable("it holds no text")
    return SourceFile(name, digest, documents)


def _blank_pages(file: SourceFile) -> list[Skipped]:
    """A PDF may be scanned only in part."""
    document = file.documents[0]
    places = pairwise([*document.marks, (len(document.text), "")])
    blank = [name for (start, name), (end, _) in places if not document.text[start:end].strip()]
    if not blank:
        return []
    pages = ", ".join(name.removeprefix("page ") for name in blank)
    source = f"{file.name}, {'pages' if len(blank) > 1 else 'page'} {pages}"
    return [Skipped(source=source, reason="there is no text (blank, a picture or a scan)")]
