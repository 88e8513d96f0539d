"""Bringing a run's documents into its case, and making the corpus that its seats read."""

from collections.abc import Sequence
from functools import partial

from rebut.case.entries import Watched
from rebut.record.documents import SourceFile
from rebut.record.events import Listener, ignore
from rebut.record.files import load_files, stored_documents
from rebut.record.store import Store
from rebut.runner.assembly import Assembly
from rebut.sources.candidates import Given
from rebut.sources.corpus import Corpus
from rebut.sources.editions.replacements import Told, settle
from rebut.sources.files import LoadedFiles, read_paths
from rebut.sources.intake import Intake, take_in


def read_documents(store: Store, docs: Sequence[Given], listener: Listener = ignore) -> LoadedFiles:
    """Read what the user named, reusing any text that the store has already extracted."""
    return read_paths(docs, partial(stored_documents, store), listener) if docs else LoadedFiles()


def add_sources(
    store: Store,
    run: Assembly,
    reading: LoadedFiles | None = None,
    folders: Sequence[Watched] = (),
    told: Told | None = None,
) -> Intake:
    """Enter what was read from `folders` or uploaded, and what the user `told` of replacements. Load the corpus."""
    case, reading = run.case, reading or LoadedFiles()
    intake = take_in(case.sources, reading.files, [folder.folder for folder in folders])
    case.enter(*(folder for folder in folders if folder.folder not in case.sources.folders), *intake.entries)
    load_corpus(store, run, intake.files)
    if told or intake.files:
        case.enter(*settle(run.corpus, case.sources, told))
    if run.corpus:
        run.corpus.observe(case.sources.replaced.values())
    skipped = {entry.source: entry for entry in (*run.spec.skipped, *reading.skipped)}
    read_now = {file.name for file in reading.files} - {entry.source for entry in reading.skipped}
    run.spec.skipped = [entry for name, entry in skipped.items() if name not in read_now]
    return intake


def load_corpus(store: Store, run: Assembly, just_read: Sequence[SourceFile] = ()) -> None:
    """Give a run the current text of its case's files, whatever has become of them on the disk."""
    sources = run.case.sources
    files = {file.name: file for file in just_read}
    stored = load_files(store, [added for name, added in sources.files.items() if name not in files])
    files.update((file.name, file) for file in stored)
    in_order = [files[name] for name in sources.files]
    withheld = {*sources.withheld, *run.spec.withheld}
    run.files = [file for file in in_order if file.name not in withheld]
    run.corpus = Corpus(in_order, sources.replaced.values(), withheld=withheld) if in_order else None
