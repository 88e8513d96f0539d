"""From the paths, addresses and uploads that the user gave to the files that were read and those that were skipped."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path, PurePath

from rebut.errors import InputError
from rebut.readers import dispatch
from rebut.readers.content import Unreadable
from rebut.readers.document import MASKED, Document
from rebut.readers.masking import masked
from rebut.readers.pdf import ATTACHED, read_pdf
from rebut.readers.repeats import said_once_across
from rebut.readers.visibility import COVERED
from rebut.record.documents import SourceFile
from rebut.record.results import Skipped
from rebut.remedies import Message, Remedy
from rebut.sources import exclusions
from rebut.sources.folders import walk
from rebut.text import digest, storable

MAX_FILES = 10_000
MAX_ENTRIES = 500_000  # Files and folders that are looked at, whether or not they are read.
MAX_URLS = 100
MAX_FILE_BYTES = 200_000_000
MAX_KEPT_BYTES = 50_000_000  # Of a PDF that is stored whole, for the pictures of its pages.
MAX_TOTAL_BYTES = 1_000_000_000
_LISTED_FOR_A_REASON = 200

Extracted = Callable[[str], list[Document]]  # Text already extracted from a file with this digest, if any.


@dataclass(frozen=True)
class Upload:
    """A file that is not on this machine's disk. Its name is only a name."""

    name: str
    data: bytes


Given = str | os.PathLike[str] | Upload


@dataclass
class LoadedFiles:
    files: list[SourceFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


@dataclass(frozen=True)
class _Candidate:
    name: str
    path: str  # Within its folder.
    content: Path | bytes
    refusal: str = ""
    read_as: str = ""  # A file name that chooses the reader, if its own does not.
    origin: str = ""


def as_list(given: Given | Sequence[Given] | None) -> list[Given]:
    return [given] if isinstance(given, str | os.PathLike | Upload) else list(given or [])


def is_url(given: object) -> bool:
    return isinstance(given, str) and given.lower().startswith(("http://", "https://"))


def read_paths(given: Sequence[Given], extracted: Extracted = lambda _: []) -> LoadedFiles:
    reading = try_paths(given, extracted)
    if not reading.files:
        reasons = " ".join(f"{file.source}: {file.reason}." for file in reading.skipped[:3]) or "It holds no files."
        raise InputError(Message(Remedy.NOTHING_READ, f" {reasons} ", Remedy.OTHER_DOCUMENTS))
    return reading


def try_paths(given: Sequence[Given], extracted: Extracted = lambda _: []) -> LoadedFiles:
    """Read paths as `read_paths` does, but without an error if everything is skipped."""
    reading = LoadedFiles()
    on_disk = _on_disk(item for item in given if not isinstance(item, Upload) and not is_url(item))
    uploaded = [_uploaded(upload) for upload in dict.fromkeys(item for item in given if isinstance(item, Upload))]
    for candidate in (*on_disk, *uploaded, *_online([str(url) for url in dict.fromkeys(filter(is_url, given))])):
        name = storable(candidate.name)
        try:
            file_digest, documents, original = _read(candidate, extracted)
            file = SourceFile(
                name, file_digest, documents, storable(candidate.path), original, storable(candidate.origin)
            )
        except Unreadable as error:
            reading.skipped.append(Skipped(source=name, reason=str(error)))
        except OSError as error:
            reading.skipped.append(Skipped(source=name, reason=f"it cannot be opened ({error.strerror})"))
        else:
            reading.files.append(file)
            reading.skipped += _blank_pages(file)
    return LoadedFiles(named_apart(_mail_said_once(reading.files)), _abridged(reading.skipped))


def named_apart(files: Sequence[SourceFile]) -> list[SourceFile]:
    """Return the files, with a second "report.txt" renamed "report (2).txt"."""
    given, kept = {file.name for file in files}, dict[str, SourceFile]()
    for file in files:
        renamed, count = file, 1
        while renamed.name in kept or (count > 1 and renamed.name in given):
            count += 1
            renamed = replace(file, name=_numbered(file.name, count), path=file.path and _numbered(file.path, count))
        kept[renamed.name] = renamed
    return list(kept.values())


def _numbered(name: str, number: int) -> str:
    ending = PurePath(name).suffix
    return f"{name.removesuffix(ending)} ({number}){ending}"


def _on_disk(paths: Iterable[str | os.PathLike[str]]) -> list[_Candidate]:
    """List each file once. Limits are checked before any reading, and only what would be read counts towards them."""
    found: dict[str, _Candidate] = {}
    wanted = size = 0
    for given in paths:
        root = Path(given).expanduser()
        if not os.fspath(given) or not os.path.exists(root):  # noqa: PTH110  Path.exists raises on a name too long.
            raise InputError(f"--docs '{given}' does not exist. Check the path; it is relative to {Path.cwd()}.")
        real_root = root.resolve()
        for path, refusal in walk(root):
            refusal = refusal or dispatch.wrong_type(path.name)
            if (key := str(path) if refusal else os.path.realpath(path)) in found and (
                refusal or not found[key].refusal
            ):
                continue
            if not refusal:
                wanted += 1
                if (length := path.stat().st_size) > MAX_FILE_BYTES:
                    refusal, length = f"it is larger than {MAX_FILE_BYTES // 10**6} MB; split it", 0
                size += length
            within = path.name if path == root else path.relative_to(root).as_posix()
            origin = real_root if path == root else real_root / within
            found[key] = _Candidate(str(path), within, path, refusal, origin=str(origin))
            _require_within_limits(wanted, len(found), size)
    read = {
        candidate.name for candidate in found.values() if not candidate.refusal
    }  # A file that git ignores may be named as well.
    return [candidate for candidate in found.values() if not (candidate.refusal and candidate.name in read)]


def _require_within_limits(wanted: int, entries: int, size: int) -> None:
    if wanted > MAX_FILES:
        raise InputError(f"--docs holds more than {MAX_FILES:,} files that could be read. Name a smaller folder.")
    if entries > MAX_ENTRIES:
        raise InputError(f"--docs holds more than {MAX_ENTRIES:,} files of any kind. Name a smaller folder.")
    if size > MAX_TOTAL_BYTES:
        raise InputError(f"--docs holds more than {MAX_TOTAL_BYTES // 10**6:,} MB of documents. Name fewer.")


def _uploaded(upload: Upload) -> _Candidate:
    """Name an upload. It keeps its folders, but cannot pass for a web address or for a file elsewhere."""
    parts = [part for part in re.split(r"[/\\]", upload.name) if part not in ("", ".", "..")] or ["document"]
    refusal = next(filter(None, map(exclusions.left_alone, parts)), "") or dispatch.wrong_type(parts[-1])
    return _Candidate("/".join(parts), "/".join(parts), upload.data, refusal)


def _online(urls: list[str]) -> Iterator[_Candidate]:
    if not urls:
        return
    if len(urls) > MAX_URLS:
        raise InputError(f"--docs names more than {MAX_URLS} web addresses. Save the pages in a folder instead.")
    from rebut.sources.web.documents import download_all

    for url, answer in zip(urls, download_all(urls), strict=True):
        name = masked(re.sub(r"(?<=://)[^/]*@", "", url, count=1))  # It is stored, and may hold a password or token.
        if isinstance(answer, Unreadable):
            yield _Candidate(name, name, b"", str(answer))
        else:
            yield _Candidate(name, name, answer[0], read_as=f"page{answer[1]}", origin=name)


def _read(candidate: _Candidate, extracted: Extracted) -> tuple[str, list[Document], bytes]:
    """Read a file, and return its digest, its documents and, if its pages are to be shown, its bytes."""
    reader = dispatch.reader_for(candidate.read_as or candidate.path)
    if candidate.refusal or reader is None:
        raise Unreadable(candidate.refusal or dispatch.OTHER_TYPE)
    data = candidate.content.read_bytes() if isinstance(candidate.content, Path) else candidate.content
    file_digest = f"{hashlib.sha256(data).hexdigest()}-{dispatch.version_of(reader)}"
    documents = extracted(file_digest) or dispatch.read(reader, candidate.read_as or candidate.path, data)
    if not documents:
        raise Unreadable("it holds no text")
    is_kept = reader is read_pdf and len(data) <= MAX_KEPT_BYTES and not _conceals(documents[0])
    return file_digest, documents, data if is_kept else b""


def _conceals(pdf: Document) -> bool:
    """Tell whether the file itself holds a secret, a redacted passage or an unread file, which must not be stored."""
    return any(notice.startswith((MASKED, COVERED, ATTACHED)) for notice in pdf.notices)


def _abridged(skipped: list[Skipped]) -> list[Skipped]:
    """Count the skipped files beyond the first few for each reason, since a repository may have thousands."""
    counts: Counter[str] = Counter()
    listed = []
    for file in skipped:
        counts[file.reason] += 1
        if counts[file.reason] <= _LISTED_FOR_A_REASON:
            listed.append(file)
    more = {reason: count - _LISTED_FOR_A_REASON for reason, count in counts.items() if count > _LISTED_FOR_A_REASON}
    return listed + [Skipped(source=f"{count:,} more", reason=reason) for reason, count in more.items()]


def _blank_pages(file: SourceFile) -> list[Skipped]:
    """Report the pages that have no text, since a PDF may be scanned only in part."""
    document = file.documents[0]
    places = pairwise([*document.marks, (len(document.text), "")])
    blank = [name for (start, name), (end, _) in places if not document.text[start:end].strip()]
    if not blank:
        return []
    pages = ", ".join(name.removeprefix("page ") for name in blank)
    source = f"{file.name}, {'pages' if len(blank) > 1 else 'page'} {pages}"
    return [Skipped(source=source, reason="there is no text (blank, a picture or a scan)")]


def _mail_said_once(files: list[SourceFile]) -> list[SourceFile]:
    """Drop quoted mail. A file that loses text gets a digest of its own, since text is stored by digest."""
    mail = [file for file in files if "-read_mail" in file.digest]
    changed = {}
    for file, kept in zip(mail, said_once_across([file.documents for file in mail]), strict=True):
        if kept != file.documents:
            name = f"{file.digest}-{digest([document.text for document in kept])[:16]}"
            changed[id(file)] = replace(file, digest=name, documents=kept)
    return [changed.get(id(file), file) for file in files]
