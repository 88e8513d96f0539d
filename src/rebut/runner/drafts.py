"""Bringing a draft into a run's case, and keeping it and its copies out of the evidence."""

from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from rebut.case.copies import copy_groups
from rebut.case.sources import file_name, version_of
from rebut.errors import InputError
from rebut.formats.check.draft.statements import statements_of
from rebut.models import embedded
from rebut.readers.document import MASKED, Document
from rebut.record.documents import SourceFile
from rebut.record.events import Listener
from rebut.record.files import stored_documents
from rebut.record.results import Skipped
from rebut.record.store import Store
from rebut.remedies import Message, Remedy
from rebut.runner.assembly import Assembly
from rebut.runner.config import Config
from rebut.runner.sources import load_corpus
from rebut.sources.candidates import Given, Upload, is_url
from rebut.sources.extraction import MAX_KEPT_BYTES
from rebut.sources.files import LoadedFiles, named_apart, try_paths
from rebut.text import estimate_tokens, listed, words

MAX_DRAFT = 500_000  # Characters.
MAX_STATEMENTS = 5_000
_PHRASE = 4  # Words.
_ALIKE = 0.6  # The share of each text's phrases that the other has.
_LONG = 150  # Words. A shorter draft may consist of a source's sentences without being a copy of it.
_A_COPY = "it is the draft or a copy of it, and so no evidence"


def read_draft(store: Store, given: Given, listener: Listener) -> SourceFile:
    """Read the one file that is to be audited. A Word file keeps its bytes, so that comments can be added later."""
    path = None if isinstance(given, Upload) or is_url(given) else Path(given).expanduser()
    if path and path.is_dir():
        raise InputError(f"The draft {path} is a folder. Name one file.")
    reading = try_paths([given], partial(stored_documents, store), listener)
    if not (files := reading.files):
        raise InputError(f"Cannot read the draft: {reading.skipped[0].reason if reading.skipped else 'it is empty'}.")
    file, document = files[0], files[0].documents[0]
    if len(files) > 1 or (document.in_corpus and len(file.documents) > 1):
        raise InputError(f"The draft {file_name(file.name)} holds several documents. Give one at a time.")
    if len(document.text) > MAX_DRAFT or len(statements_of(document)) > MAX_STATEMENTS:
        raise InputError(f"A draft may have {MAX_DRAFT:,} characters and {MAX_STATEMENTS:,} statements. Split it.")
    file = replace(file, path=file_name(file.path or file.name))
    holds_secret = any(notice.startswith(MASKED) for notice in document.notices)
    if holds_secret or not file.path.lower().endswith(".docx"):
        return file
    data = given.data if isinstance(given, Upload) else path.read_bytes() if path else b""
    return replace(file, original=data if len(data) <= MAX_KEPT_BYTES else b"")


def question_about(draft: SourceFile) -> str:
    return f"Audit of {draft.path}"


def without_copies(reading: LoadedFiles, draft: SourceFile, run: Assembly) -> LoadedFiles:
    """Leave out the draft and its copies. Those that the case has already stay in it, and `enter_draft` hides them."""
    known = {file.origin for file in run.case.sources.files.values() if file.origin}
    likeness = _Likeness(draft)
    copies = [
        file.name
        for file in reading.files
        if file.origin not in known and likeness.is_copy(file.name, file.digest, file.documents[0])
    ]
    kept = [file for file in reading.files if file.name not in copies]
    return LoadedFiles(kept, [*reading.skipped, *(Skipped(source=name, reason=_A_COPY) for name in copies)])


def enter_draft(store: Store, run: Assembly, draft: SourceFile, config: Config) -> None:
    """Enter the draft in the case, withhold its copies from this run, and settle who reads what code cannot."""
    spec, likeness = run.spec, _Likeness(draft)
    sources = run.corpus.sources.values() if run.corpus else []
    copies = [source for source in sources if likeness.is_copy(source.name, source.digest, source.document)]
    if copies:
        spec.withheld = [source.name for source in copies]
        run.notes.append(f"Not evidence, as the draft or a copy of it: {listed([source.path for source in copies])}.")
        load_corpus(store, run)
    if not (run.corpus and run.corpus.sources):
        cause = "A draft is checked against other documents, and neither it nor a copy of it counts. "
        raise InputError(Message(cause, Remedy.ADD_DOCUMENTS))

    taken = [SourceFile(name, "", []) for name in run.case.sources.files]
    run.draft = replace(draft, name=named_apart([*taken, draft])[-1].name)
    run.case.enter(run.draft.as_entry().model_copy(update={"draft": True}))
    size = len(statements_of(draft.documents[0])), estimate_tokens(draft.documents[0].text)
    spec.options |= {"draft": run.draft.name, "draft_size": size}
    del run.options  # It is cached, and is read from the spec again.
    if len(draft.documents) > 1:
        run.notes.append("The draft's attachments were not audited.")
    if config.clerk == "auto" and spec.card("clerk").embedded and not embedded.available():
        del spec.cast["clerk"]


class _Likeness:
    """Tells the draft's copies, in any type of file, from the sources that it merely quotes."""

    def __init__(self, draft: SourceFile) -> None:
        self._draft, self._text = draft, draft.documents[0].text
        self._words = words(self._text)
        self._phrases = _phrases(self._words)

    def is_copy(self, name: str, digest: str, document: Document) -> bool:
        draft = self._draft
        if version_of(digest) == version_of(draft.digest) or document.title == question_about(draft):
            return True
        is_long = len(self._words) >= _LONG
        if len(document.text) > 3 * len(self._text) + 1_000:  # Such as a board pack, which may hold all of it.
            rarest = max(self._words, key=len, default="")
            is_possible = is_long and rarest in document.text.casefold()
            return is_possible and " ".join(self._words) in " ".join(words(document.text))
        phrases = _phrases(words(document.text))
        shared = len(phrases & self._phrases)
        if shared < _ALIKE * max(len(phrases), len(self._phrases)):
            return is_long and shared == len(self._phrases)
        stem, own = PurePath(file_name(name)).stem.casefold(), PurePath(draft.path).stem.casefold()
        is_version = is_long or stem.startswith(own) or own.startswith(stem)
        return is_version or len(copy_groups({"draft": self._text, "other": document.text})) == 1


def _phrases(said: list[str]) -> set[tuple[str, ...]]:
    return {tuple(said[start : start + _PHRASE]) for start in range(max(1, len(said) - _PHRASE + 1))}
