"""What a run would read of some documents, and how, found with no model."""

from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel, Field

from rebut.case.entries import Replacement
from rebut.case.sources import CaseSources, named_by
from rebut.errors import InputError
from rebut.record import cache
from rebut.record.documents import SourceFile
from rebut.record.events import Listener
from rebut.record.results import FileRead, Skipped
from rebut.sources.candidates import Given
from rebut.sources.corpus import Corpus, Passage
from rebut.sources.editions.replacements import Told, one_source, settle
from rebut.sources.files import LoadedFiles, try_paths


class FilePreview(FileRead):
    reader: str = Field(description="What it was read as.")
    sentences: int
    tables: int
    tokens: int = Field(description="An estimate of its size in a prompt.")
    notices: list[str] = Field(description="What the reader left out or could not place.")


class Preview(BaseModel):
    read: list[FilePreview] = []
    skipped: list[Skipped] = []
    replaced: list[Replacement] = []
    proposed: list[Replacement] = Field(default=[], description="Replacements that would wait for the user's word.")
    passages: list[Passage] = Field(default=[], description="Those of the one source that was asked for.")


def look_through(given: Sequence[Given], replaces: Told | None, source: str | None, listener: Listener) -> Preview:
    """Preview some documents. A lone document comes with its passages unasked."""
    cache.expire()
    reading = try_paths(given, listener=listener)
    if source:
        _require_read(source, reading)
    if not reading.files:
        return Preview(skipped=reading.skipped)
    corpus = Corpus(reading.files)
    added = [file.as_entry() for file in reading.files]
    sources = CaseSources([*added, *settle(corpus, CaseSources(added), replaces)])
    corpus.observe(sources.replaced.values())
    shown = list(corpus.sources) if len(corpus.sources) == 1 else []
    if source:
        name = one_source(source, corpus)
        shown = [name] if name in corpus.sources else [part.name for part in corpus.parts_of(name)]
    return Preview(
        read=_described(reading.files, corpus),
        skipped=reading.skipped,
        replaced=list(sources.replaced.values()),
        proposed=list(sources.proposed.values()),
        passages=corpus.passages_of(shown),
    )


def _require_read(source: str, reading: LoadedFiles) -> None:
    """Give the reason if the file that was asked for was skipped."""
    skipped = {entry.source: entry.reason for entry in reading.skipped}
    names = named_by(source, [*skipped, *(file.name for file in reading.files)])
    if not reading.files:
        names = names or list(skipped)
        if not names:
            raise InputError(f"There is no '{source}', since there are no files.")
    if names and all(name in skipped for name in names):
        raise InputError(f"{names[0]} was not read: {skipped[names[0]]}.")


def _described(files: list[SourceFile], corpus: Corpus) -> list[FilePreview]:
    sentences = corpus.index.sentence_counts()
    tokens: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for listing, source in zip(corpus.inventory, corpus.sources.values(), strict=True):
        tokens[source.digest][source.position] = listing.tokens
    return [
        FilePreview(
            **dict(FileRead.of(file))
            | {"path": corpus.sources[file.name].path if file.name in corpus.sources else file.path},
            reader=file.digest.split("-")[1].removeprefix("read_"),
            sentences=sum(sentences.get((file.digest, position), 0) for position in range(len(file.documents))),
            tables=sum(len(document.tables) for document in file.documents),
            tokens=sum(tokens[file.digest].values()),
            notices=list(dict.fromkeys(notice for document in file.documents for notice in document.notices)),
        )
        for file in files
    ]
