"""The text of sources, in the form in which runs keep it."""

from bisect import bisect_right
from collections.abc import Collection, Container
from dataclasses import dataclass, field

WEB = "-web"  # Ends the digest of a page that a run found, as against a file that it was given.


@dataclass(frozen=True, slots=True)
class Document:
    """Extracted text. A file holds one, or, if it is a corpus, many that carry ids."""

    text: str
    id: str | None = None
    # Named places (pages, rows) as (offset, name), in order. Without them a place is a line of the text.
    marks: list[tuple[int, str]] = field(default_factory=list)

    def locate(self, offset: int) -> str:
        if self.marks:
            return self.marks[max(0, bisect_right(self.marks, offset, key=lambda mark: mark[0]) - 1)][1]
        line = self.text.count("\n", 0, offset) + 1
        return f"line {line}"


@dataclass(frozen=True, slots=True)
class SourceFile:
    """A file under the name that the user knows it by. `digest` is a hash of its content."""

    name: str
    digest: str
    documents: list[Document]


def by_source(files: list[SourceFile]) -> dict[str, Document]:
    named: dict[str, Document] = {}
    for file in files:
        for document in file.documents:
            named[source_name(file.name, document.id, named)] = document
    return named


def source_name(file: str, corpus_id: str | None, taken: Container[str]) -> str:
    """The path, or the corpus id (with the path if two corpora share it)."""
    name = corpus_id or file
    return f"{file}#{name}" if name in taken else name


def named_by(name: str, sources: Collection[str]) -> list[str]:
    """The source of that name, or else those whose path ends with it."""
    endings = (f"/{name.removeprefix('./')}", f"\\{name}")
    return [name] if name in sources else sorted(each for each in sources if each.endswith(endings))
