"""Getting the text of many files: from the store or the cache if it is there, and otherwise on all cores."""

import hashlib
import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import LifoQueue

from rebut.blocking import on_waiting_loop
from rebut.readers import dispatch
from rebut.readers.content import Unreadable
from rebut.readers.document import MASKED, Document
from rebut.readers.markdown import read_markdown
from rebut.readers.pages import OnPage
from rebut.readers.pdf import ATTACHED, read_pdf
from rebut.readers.plain import read_code, read_text
from rebut.readers.tabular import read_corpus, read_csv
from rebut.readers.visibility import COVERED
from rebut.readers.worker import Worker, read_here
from rebut.record.documents import SourceFile
from rebut.record.events import Listener, Progress
from rebut.record.results import Skipped
from rebut.sources.candidates import Candidate
from rebut.sources.index import CachedText
from rebut.text import counted, storable

MAX_KEPT_BYTES = 50_000_000  # Of a PDF that is stored whole, for the pictures of its pages.
_LITTLE_TEXT = 500_000  # Bytes of plain text, which take less time to read than a process takes to start.
_PLAIN_READERS = (read_text, read_markdown, read_code, read_csv, read_corpus)
_REPORT_EVERY = 0.1  # Seconds.

Stored = Callable[[str], list[Document]]  # Gives the text of the file with this digest, if a run has read it.


def extract_all(candidates: Sequence[Candidate], stored: Stored, listener: Listener) -> list[SourceFile | Skipped]:
    """Read each file, or say why it is skipped, in the order given."""
    sizes = {position: file.size for position, file in enumerate(candidates) if not file.refusal}
    wanted = [candidates[position] for position in sizes]
    with _Extractor(stored, None if is_little_text(wanted) else _cores()) as extractor:
        tally = _Tally(sizes, on_waiting_loop(listener))

        def extract(position: int) -> SourceFile | Skipped:
            outcome = extractor.extract(candidates[position], lambda done, total: tally.page(position, done, total))
            tally.file(position)
            return outcome

        largest_first = sorted(sizes, key=lambda position: -sizes[position])  # So that the cores finish together.
        outcomes = dict(zip(largest_first, extractor.threads.map(extract, largest_first), strict=True))
    return [
        outcomes.get(position) or Skipped(source=storable(file.name), reason=file.refusal)
        for position, file in enumerate(candidates)
    ]


def is_little_text(files: Sequence[Candidate]) -> bool:
    is_plain = all(dispatch.reader_for(file.read_as or file.path) in _PLAIN_READERS for file in files)
    return is_plain and sum(file.size for file in files) <= _LITTLE_TEXT


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Extractor:
    """A thread for each worker process. With no processes, one thread reads the files itself."""

    def __init__(self, stored: Stored, processes: int | None) -> None:
        self.threads = ThreadPoolExecutor(processes or 1)
        self._stored = stored
        self._cached = CachedText() if processes else None
        self._workers = [Worker() for _ in range(processes or 0)]
        self._idle: LifoQueue[Worker] = LifoQueue()  # The last one used has already started.
        for worker in self._workers:
            self._idle.put(worker)

    def __enter__(self) -> "_Extractor":
        return self

    def __exit__(self, *_: object) -> None:
        self.threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def extract(self, file: Candidate, on_page: OnPage) -> SourceFile | Skipped:
        try:
            return self._source_file(file, on_page)
        except Unreadable as error:
            return Skipped(source=storable(file.name), reason=str(error))
        except OSError as error:
            return Skipped(source=storable(file.name), reason=f"it cannot be opened ({error.strerror})")

    def _source_file(self, file: Candidate, on_page: OnPage) -> SourceFile:
        name = file.read_as or file.path
        if (reader := dispatch.reader_for(name)) is None:
            raise Unreadable(dispatch.OTHER_TYPE)
        data = file.data()
        digest = f"{hashlib.sha256(data).hexdigest()}-{dispatch.version_of(reader)}"
        documents = self._stored(digest) or self._documents(digest, name, data, on_page)
        if not documents:
            raise Unreadable("it holds no text")
        is_kept = reader is read_pdf and len(data) <= MAX_KEPT_BYTES and not _conceals(documents[0])
        original = data if is_kept else b""
        return SourceFile(storable(file.name), digest, documents, storable(file.path), original, storable(file.origin))

    def _documents(self, digest: str, name: str, data: bytes, on_page: OnPage) -> list[Document]:
        if self._cached is None:
            return read_here(name, data)
        if documents := self._cached.documents(digest):
            return documents
        worker = self._idle.get()
        try:
            return worker.read(name, data, on_page)
        finally:
            self._idle.put(worker)


def _conceals(pdf: Document) -> bool:
    """Tell whether the file itself holds a secret, a redacted passage or an unread file, which must not be stored."""
    return any(notice.startswith((MASKED, COVERED, ATTACHED)) for notice in pdf.notices)


class _Tally:
    """Counts the files and pages that were read. Each file's share of the work is taken to be that of its bytes."""

    def __init__(self, sizes: dict[int, int], listener: Listener) -> None:
        self._sizes, self._listener = sizes, listener
        self._bytes_read = dict.fromkeys(sizes, 0.0)
        self._files = self._pages = 0
        self._lock = threading.Lock()
        self._reported = 0.0
        self._report()

    def page(self, position: int, done: int, total: int) -> None:
        with self._lock:
            self._pages += 1
            self._bytes_read[position] = self._sizes[position] * done / total
            self._report()

    def file(self, position: int) -> None:
        with self._lock:
            self._files += 1
            self._bytes_read[position] = self._sizes[position]
            self._report()

    def _report(self) -> None:
        is_due = time.monotonic() - self._reported >= _REPORT_EVERY or self._files == len(self._sizes)
        if not self._sizes or not is_due:
            return
        self._reported = time.monotonic()
        text = f"Reading the documents: {self._files:,} of {counted(len(self._sizes), 'file')}"
        if self._pages:
            text += f", {counted(self._pages, 'page')}"
        share = sum(self._bytes_read.values()) / (sum(self._sizes.values()) or 1)
        self._listener(Progress(text=text, share=share))
