"""A zip file as a folder. It is unpacked in memory, so the names in it are only names, and nothing is written."""

import io
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from rebut.readers import dispatch
from rebut.readers.content import Unreadable
from rebut.readers.plain import decode
from rebut.sources.exclusions import IGNORED, MAX_IGNORE_BYTES, Ignored, left_alone
from rebut.sources.folders import MAX_DEPTH

MAX_MEMBERS = 10_000  # These two limits count the zips inside a zip too.
MAX_UNPACKED_BYTES = 300_000_000
MAX_NESTING = 3  # A zip in a zip in a zip.

_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)


class Member(NamedTuple):
    path: str
    data: bytes = b""
    refusal: str = ""


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def wrong_type(name: str) -> str:
    """Say why a file of this name is neither read nor unpacked, or return an empty string."""
    return "" if is_zip(name) else dispatch.wrong_type(name)


def harmless_path(name: str) -> PurePosixPath:
    """Return a path that keeps its folders, but cannot pass for a web address or for a file elsewhere."""
    return PurePosixPath(*[part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")] or ["document"])


def unpack(file: IO[bytes]) -> list[Member]:
    """List a zip's files, each with its content or with the reason for leaving it unread."""
    members = list(_Unpacker().members(file, depth=1))
    if not members:
        raise Unreadable("it holds no files")
    return members


class _TooLarge(Unreadable):
    """A limit on the whole zip was passed, wherever in it that happened."""


class _Unpacker:
    def __init__(self) -> None:
        self._count = 0
        self._size = 0

    def members(self, file: IO[bytes], depth: int) -> Iterator[Member]:
        try:
            archive = zipfile.ZipFile(file)
        except _DAMAGE as error:
            raise Unreadable("it is corrupt, or not a zip file") from error
        with archive:
            entries = [(_path_of(entry), entry) for entry in archive.infolist() if not _is_folder(entry)]
            entries.sort(key=lambda listed: listed[0].parts)
            self._admit([entry for path, entry in entries if not _refusal(path, entry)], len(entries))
            ignored = _ignore_rules(archive, entries)
            for path, entry in entries:
                try:
                    yield from self._member(archive, path, entry, ignored, depth)
                except _TooLarge:
                    raise
                except Unreadable as error:
                    yield Member(str(path), refusal=str(error))

    def _member(
        self, archive: zipfile.ZipFile, path: PurePosixPath, entry: zipfile.ZipInfo, ignored: Ignored, depth: int
    ) -> Iterator[Member]:
        if refusal := _refusal(path, entry):
            raise Unreadable(refusal)
        if ignored.covers(path, is_folder=False):
            raise Unreadable(IGNORED)
        if not is_zip(path.name):
            yield Member(str(path), _content(archive, entry))
            return
        if depth >= MAX_NESTING:
            raise Unreadable(f"it is a zip more than {MAX_NESTING} zips deep; unpack it")
        for inner in self.members(io.BytesIO(_content(archive, entry)), depth + 1):
            yield inner._replace(path=f"{path}/{inner.path}")

    def _admit(self, wanted: list[zipfile.ZipInfo], count: int) -> None:
        """Check the limits before anything is unpacked. No entry is unpacked beyond the size that it declares."""
        self._count += count
        self._size += sum(entry.file_size for entry in wanted)
        if self._count > MAX_MEMBERS:
            raise _TooLarge(f"it holds more than {MAX_MEMBERS:,} files; unpack it, and name a smaller folder")
        if self._size > MAX_UNPACKED_BYTES:
            raise _TooLarge(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB; unpack it, and name the folder")


def _is_folder(entry: zipfile.ZipInfo) -> bool:
    return entry.filename.endswith("/") and not entry.file_size  # `ZipInfo.is_dir` raises for an entry with no name.


def _path_of(entry: zipfile.ZipInfo) -> PurePosixPath:
    if entry.flag_bits & _NAMED_IN_UTF8 or entry.filename.isascii():
        return harmless_path(entry.filename)
    return harmless_path(decode(entry.filename.encode("cp437")))  # The zip does not say how its names are encoded.


def _refusal(path: PurePosixPath, entry: zipfile.ZipInfo) -> str:
    if reason := next(filter(None, map(left_alone, path.parts)), ""):
        return reason
    if len(path.parts) > MAX_DEPTH + 1:
        return f"it is more than {MAX_DEPTH} folders deep"
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "it is a link"
    return wrong_type(path.name)


def _content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise Unreadable("it is encrypted; unpack the zip with its password")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # Others cannot be held to a size.
        raise Unreadable("it is compressed in an unusual way; unpack the zip")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except _DAMAGE as error:
        raise Unreadable("it is corrupt in its zip") from error


def _ignore_rules(archive: zipfile.ZipFile, entries: list[tuple[PurePosixPath, zipfile.ZipInfo]]) -> Ignored:
    ignored = Ignored()
    for path, entry in sorted(entries, key=lambda listed: len(listed[0].parts)):
        if path.name == ".gitignore" and entry.file_size <= MAX_IGNORE_BYTES:
            with suppress(Unreadable):
                ignored = ignored.with_rules(path.parent, _content(archive, entry))
    return ignored
