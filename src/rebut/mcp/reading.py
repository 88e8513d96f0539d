"""The documents that an assistant has open, and the check by code of a claim about them."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from rebut.blocking import in_thread
from rebut.case.claims import Claim
from rebut.case.sources import CaseSources
from rebut.clerk.checks.citations import Citations
from rebut.clerk.checks.inspection import Draft, inspect
from rebut.clerk.checks.sums import Sum
from rebut.clerk.search.source_search import Dossier
from rebut.errors import InputError
from rebut.mcp.reach import Reach
from rebut.record.results import Skipped
from rebut.record.store import Store
from rebut.runner.sources import read_documents
from rebut.sources.candidates import is_url
from rebut.sources.corpus import Corpus
from rebut.sources.editions.replacements import settle
from rebut.sources.folders import walk
from rebut.text import counted
from rebut.tools.sources import SourceTools

_ROOM = 6_000  # Tokens of one result.
_LISTED = 400  # Files.

Stamp = list[tuple[str, int, int]]  # Each file's path, size and time of change.


class Statement(BaseModel):
    claim: str = Field(min_length=1, max_length=2_000, description="One fact. {result} stands for its calculation's.")
    cites: list[str] = Field(default=[], description="Ids of the sentences or rows that state it, such as S12.3.")
    calculation: Sum | None = None


class Quoted(BaseModel):
    id: str
    path: str
    location: str
    quote: str


class Checked(BaseModel):
    claim: str
    status: Literal["passed", "doubtful", "failed"] = Field(
        description="Of its ids, quotations, figures and sums. Nobody has read whether its sentences mean what it says."
    )
    reasons: list[str]
    evidence: list[Quoted]
    working: str = ""


@dataclass
class Folder:
    """Documents as they were read. `dossier` lasts from call to call, so that a result can be cited later."""

    corpus: Corpus
    skipped: list[Skipped]
    dossier: Dossier = field(default_factory=Dossier)

    def to_read(self) -> SourceTools:
        """Make tools that take nothing as already shown, since the assistant may have forgotten it."""
        return SourceTools(self.corpus, Citations(Dossier(), self.corpus.documents, []), None, _ROOM)

    def to_work_on(self, written: str, context: str = "") -> SourceTools:
        """Make tools to which each sentence that is cited in `written` is known."""
        tools = SourceTools(self.corpus, self._citations(context), None, _ROOM)
        tools.admit(written)
        return tools

    def inventory(self) -> str:
        lines = [f"{counted(len(self.corpus.inventory), 'document')}:"]
        for listing in self.corpus.inventory[:_LISTED]:
            about = [listing.title, listing.dateline, f"{listing.tokens:,} tokens"]
            if listing.replaced_by:
                about.append(f"replaced by {listing.replaced_by}")
            lines.append(f"{listing.path}: {', '.join(filter(None, about))}")
        unread = [skipped for skipped in self.skipped if not skipped.is_clutter]
        return "\n".join([*lines, *(f"Not read: {skipped.source}: {skipped.reason}" for skipped in unread[:_LISTED])])

    def check(self, statement: Statement, context: str) -> Checked:
        self.to_work_on(statement.model_dump_json())
        draft = Draft(Claim(id="C1", side=None, text=statement.claim), statement.cites, statement.calculation)
        claim = inspect(draft, self._citations(context))
        return Checked(
            claim=claim.text,
            status="failed" if claim.note else "doubtful" if claim.doubts else "passed",
            reasons=[claim.note] if claim.note else claim.doubts,
            evidence=[Quoted.model_validate(evidence.model_dump()) for evidence in claim.evidence],
            working=claim.calculation.working if claim.calculation else "",
        )

    def _citations(self, context: str) -> Citations:
        return Citations(self.dossier, self.corpus.documents, [context] if context else [])


class OpenFolder:
    """Keeps the documents that were last named, and reads them again when a file changes."""

    def __init__(self, store: str | None, patience: float) -> None:
        self._store, self._patience = store, patience
        self._named: Sequence[str] = ()
        self._latest: tuple[list[str], Stamp, asyncio.Future[Folder]] | None = None

    async def folder(self, reach: Reach, docs: Sequence[str] | None) -> Folder:
        """Return these documents, or else those that were last named, or else all within the roots."""
        paths = reach.documents(docs or self._named or [str(root) for root in reach.roots])
        if not paths:
            raise InputError("This server may read no folder. Its operator can name one with `rebut mcp --root DIR`.")
        self._named = paths if docs else self._named
        stamp = await in_thread(lambda: _stamp(paths))
        if self._latest is None or self._latest[:2] != (paths, stamp):
            self._latest = paths, stamp, asyncio.ensure_future(in_thread(lambda: self._read(paths)))
        reading = self._latest[2]
        await asyncio.wait([reading], timeout=self._patience)
        if not reading.done():
            raise InputError("The documents are still being read. Make the same call again to wait for them.")
        if reading.exception():
            self._latest = None
        return reading.result()

    def _read(self, paths: Sequence[str]) -> Folder:
        with Store(self._store) as store:
            loaded = read_documents(store, paths)
        corpus, added = Corpus(loaded.files), [file.as_entry() for file in loaded.files]
        corpus.observe(CaseSources([*added, *settle(corpus, CaseSources(added), None)]).replaced.values())
        return Folder(corpus, loaded.skipped)


def _stamp(paths: Sequence[str]) -> Stamp:
    files = (file for path in paths if not is_url(path) for file, skipped in walk(Path(path)) if not skipped)
    return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
