"""The text of sources, in the form in which runs keep it."""

from collections.abc import Container
from dataclasses import dataclass, field

from rebut.case.entries import Added
from rebut.readers.document import HIDDEN, MASKED, Document
from rebut.remedies import Message, Remedy
from rebut.text import capitalised

WEB = "-web"  # Ends the digest of a page that a run found, as against a file that it was given.


@dataclass(frozen=True, slots=True)
class SourceFile:
    """A file under the name that the user knows it by. `digest` is a hash of its content."""

    name: str
    digest: str
    documents: list[Document]
    path: str = ""  # Within the folder that the user named. A web page's is its address.
    original: bytes = field(default=b"", repr=False, compare=False)  # A PDF or Word draft that was just read.
    origin: str = ""  # Its real path or its address. Empty for an upload.

    def as_entry(self) -> Added:
        return Added(name=self.name, digest=self.digest, path=self.path, origin=self.origin)


def is_finding(notice: str) -> bool:
    """Tell a notice of hidden text or of a secret, which the user must see, from a routine one."""
    return HIDDEN in notice.lower() or MASKED in notice.lower()


def reader_notices(files: list[SourceFile], most: int = 20) -> list[str]:
    """List what the readers left out or could not place, a line for each file."""
    found = []
    for file in files:
        if notices := dict.fromkeys(notice for document in file.documents for notice in document.notices):
            found.append(f"In {file.name}: {'. '.join(map(capitalised, notices))}.")
    found.sort(key=is_finding, reverse=True)
    if len(found) <= most + 1:
        return found
    return [*found[:most], Message(f"Parts of {len(found) - most:,} more files were left out. ", Remedy.LIST_PARTS)]


def by_source(files: list[SourceFile]) -> dict[str, Document]:
    named: dict[str, Document] = {}
    for file in files:
        for document in file.documents:
            named[source_name(file.name, document.id, named)] = document
    return named


def source_name(file: str, corpus_id: str | None, taken: Container[str]) -> str:
    """Name a source by its path or corpus id, or by both if two corpora share the id.

    An id after # names a part of the file.
    """
    name = file + corpus_id if corpus_id and corpus_id.startswith("#") else corpus_id or file
    return f"{file}#{name}" if name in taken else name
