"""An audited draft, written back with comments. What the comments say comes from the run as others may see it."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from rebut.case.claims import Evidence
from rebut.case.entries import Added
from rebut.errors import InputError
from rebut.formats.check.types import CheckResult
from rebut.readers.document import Document
from rebut.record import runs
from rebut.record.files import load_files, original
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.report.comments import Comment, to_html
from rebut.sources.candidates import Given, Upload
from rebut.studies.exports import shared_run
from rebut.text import one_line, shorten

_MOST_QUOTED = 3
_LONGEST_QUOTE = 500


def draft_of(store: Store, run: StoredRun) -> tuple[Added, Document]:
    """Return the draft that a run audited, with its text."""
    name = run.spec["options"].get("draft") if run.format == "check" else None
    if not name:
        raise InputError(f"Run {run.id} audited no draft.")
    added = runs.case_of(store, runs.find(store, run.id)).sources.drafts[name]
    if added.erased:
        raise InputError(f"The draft of run {run.id} was erased.")
    return added, load_files(store, [added])[0].documents[0]


def format_for(draft: Given | None, output: Path) -> str:
    """Say in which format a draft's copy is to be written. Refuse a place that is the draft itself."""
    if draft is None:
        raise InputError("Only a draft is written back with comments. Export the run instead.")
    name = draft.name if isinstance(draft, Upload) else os.path.expanduser(draft)  # noqa: PTH111
    if not isinstance(draft, Upload) and output.exists() and Path(name).exists() and output.samefile(name):
        raise InputError(f"{output} is the draft itself, which is never overwritten. Name another file.")
    if not output.parent.is_dir():
        raise InputError(f"Cannot write {output}: its folder does not exist.")
    is_word = name.lower().endswith(".docx")
    if output.suffix.lower() in (".html", ".htm"):
        return "html"
    if output.suffix.lower() == ".docx" and is_word:
        return "docx"
    endings = ".docx or .html" if is_word else ".html"
    raise InputError(f"The copy of this draft must end in {endings}, and {output.name} does not.")


def commented_copy(store: Store, run: str, format: str | None) -> str | bytes:
    """Write a Word draft as Word, and any other as HTML, unless `format` says which."""
    added, draft = draft_of(store, runs.find(store, run))
    result = shared_run(store, run).result
    assert isinstance(result, CheckResult)
    if result.status != "complete" or result.draft is None:
        raise InputError(f"Run {result.id} has not finished, so its comments would be incomplete.")
    if format not in (None, "html", "docx") or (format == "docx" and not result.draft.is_word):
        raise InputError('A draft is written back as "html" or, if it is a Word file, as "docx".')
    comments = list(_comments(result))
    if format == "html" or not result.draft.is_word:
        return to_html(result.question, draft, result.summary, comments)
    from rebut.report.word_comments import to_word  # Slow to import.

    return to_word(original(store, added.digest) or _from_disk(added), draft, result.summary, comments)


def _from_disk(draft: Added) -> bytes:
    path = Path(draft.origin)
    data = path.read_bytes() if draft.origin and path.is_file() else b""
    if draft.digest.startswith(hashlib.sha256(data).hexdigest()):
        return data
    raise InputError("The Word file was not kept, since it holds a secret or is very large. Ask for HTML instead.")


def _comments(result: CheckResult) -> Iterator[Comment]:
    for claim in result.claims:
        working = [claim.calculation.working] if claim.calculation and not claim.reason else []
        quoted = [quote for quote in claim.evidence if quote.bearing == "refutes" or not claim.problem]
        lines = [*filter(None, [claim.reason]), *working, *_quoted(quoted)]
        kind = "problem" if claim.problem else claim.label
        yield Comment(claim.verdict, lines, kind, claim.start or 0, claim.end or 0)
    for omission in result.omissions:
        lines = [f"{omission.text} {omission.reasoning}".strip(), *_quoted(omission.evidence)]
        yield Comment("Left out", lines, "omission")


def _quoted(evidence: Sequence[Evidence]) -> list[str]:
    return [
        f"{quote.path or quote.source}, {quote.location}: “{shorten(one_line(quote.quote), _LONGEST_QUOTE)}”"
        for quote in evidence[:_MOST_QUOTED]
    ]
