"""Reading the documents that the user gave: the files that were read, and those that were skipped."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import PurePath

from rebut.errors import InputError
from rebut.readers.mail.repeats import said_once_across
from rebut.record.documents import SourceFile
from rebut.record.events import Listener, ignore
from rebut.record.results import Skipped
from rebut.remedies import Message, Remedy
from rebut.sources.candidates import Given, list_candidates
from rebut.sources.extraction import Stored, extract_all
from rebut.text import digest

_LISTED_FOR_A_REASON = 200


@dataclass
class LoadedFiles:
    files: list[SourceFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def read_paths(given: Sequence[Given], stored: Stored = lambda _: [], listener: Listener = ignore) -> LoadedFiles:
    reading = try_paths(given, stored, listener)
    if not reading.files:
        reasons = " ".join(f"{file.source}: {file.reason}." for file in reading.skipped[:3]) or "It holds no files."
        raise InputError(Message(Remedy.NOTHING_READ, f" {reasons} ", Remedy.OTHER_DOCUMENTS))
    return reading


def try_paths(given: Sequence[Given], stored: Stored = lambda _: [], listener: Listener = ignore) -> LoadedFiles:
    """Read paths as `read_paths` does, but without an error if everything is skipped."""
    reading = LoadedFiles()
    for outcome in extract_all(list_candidates(given), stored, listener):
        if isinstance(outcome, Skipped):
            reading.skipped.append(outcome)
        else:
            reading.files.append(outcome)
            reading.skipped += _blank_pages(outcome)
    return LoadedFiles(named_apart(_mail_said_once(reading.files)), _abridged(reading.skipped))


def named_apart(files: Sequence[SourceFile]) -> list[SourceFile]:
    """Return the files, with a second "report.txt" renamed "report (2).txt"."""
    given = {file.name for file in files}
    kept: dict[str, SourceFile] = {}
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
