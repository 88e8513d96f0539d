"""What of a run may leave the machine. Every export, site and MCP result takes its content from here.

Every string of a run is searched for what is private, whichever field holds it, so a new field or a new format is
covered without being listed. docs/sharing.md gives the rules.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel

from rebut.case.claims import Evidence
from rebut.readers.document import Document
from rebut.readers.masking import secret_spans
from rebut.record.blocks import Heading, Items
from rebut.record.documents import SourceFile, reader_notices
from rebut.record.events import Notice, StoredEvent
from rebut.record.messages import CODED
from rebut.record.results import Call, Record, Result, Sources, Unnamed
from rebut.report.footnotes import with_quotations
from rebut.report.sharing.passages import Excerpts, Surroundings, at_its_cell, excerpt_of
from rebut.report.sharing.private import UNCITED, Node, Private, returned_a_source
from rebut.report.sharing.redaction import WITHHELD, Redactor, is_quotation
from rebut.text import counted

Model = TypeVar("Model", bound=BaseModel)

_REACH = 200  # Characters of a source on each side of a quotation.
_LINE_BREAK = re.compile(r"(?<!\n)\n(?!\n)")  # As against a blank line, which ends a paragraph.
_ABRIDGED = re.compile(r"([\d,]+) more")  # Stands in a list of skipped files for all the rest.


class SharedRun:
    """A run as others may see it. `files` are those that it read, and `struck` names those that were struck or removed.

    `earlier` are the versions that its files had before they were edited. `before_strike` is the JSON of what models
    wrote while they could still read a struck file.

    `result` and `events` are ready to leave. Pass anything else that speaks of the run through `filter`.
    """

    def __init__(
        self,
        record: Record,
        files: Sequence[SourceFile],
        struck: Collection[str] = (),
        earlier: Sequence[SourceFile] = (),
        before_strike: Sequence[Node] = (),
    ) -> None:
        self._record, self._files = record, files
        self._private = Private(record, files, struck, earlier)
        self._redactor = self._private.redactor(before_strike)
        self.result = self._result()
        self.events = self._events()

    def filter(self, model: Model) -> Model:
        whole = model.model_dump(mode="json", context=CODED)
        return type(model).model_validate(self._redactor.redact_json(self._emptied(whole)))

    def record(self, *, with_prompts: bool = False) -> Record:
        """Give the result, the events and the calls. A call has its text only `with_prompts`."""
        result = self.result
        if with_prompts:
            redactor = Redactor(self._private.machine_names())
            calls = [Call.model_validate(redactor.redact_json(call.model_dump())) for call in self._record.calls]
            result = result.model_copy(update={"notices": [*result.notices, prompts_notice(self.files_in_prompts())]})
        else:
            calls = [self.filter(_without_text(call)) for call in self._record.calls]
        return Record(result=result, events=self.events, calls=calls, superseded_at=self._record.superseded_at)

    def files_in_prompts(self) -> list[str]:
        if not self._record.calls:
            return []
        unseen = set(self._record.result.sources.unseen)
        shown = [file.path for file in self._files if file.documents and file.name not in unseen]
        draft = self._record.result.model_dump(include={"draft"}).get("draft")
        return [*([draft["name"]] if draft else []), *shown, *self._private.workspace_files]

    def surroundings(self) -> Iterator[Surroundings]:
        """Yield each quotation's place in its source, with the context that may be shown."""
        private = self._private
        places = {
            (node["source"], node["start"], node["end"], node["quote"])
            for node in private.quotations
            if private.may_quote(node)
        }
        for source, start, end, quote in sorted(places):
            document = private.sources[source].document if source in private.sources else Document("")
            if document.text[start:end] == quote:
                first, last = _context(document, start, end)
                yield Surroundings(self._redactor.redact(source), document, start, end, first, last)

    def excerpts(self) -> Excerpts:
        places = list(self.surroundings())
        return Excerpts((place, self.filter(excerpt_of(place, places))) for place in places)

    def _at_its_cell(self, evidence: Evidence, words: str) -> Evidence:
        source = self._private.sources.get(evidence.source)
        return at_its_cell(evidence, words, source.document) if source else evidence

    def _result(self) -> Result:
        stored = self._record.result
        notices = [notice for notice in stored.notices if not self._is_about_private_file(notice)]
        if left_out := len(stored.notices) - len(notices):
            notices.append(f"This leaves out {counted(left_out, 'note')} on uncited or struck files.")
        memo = [with_quotations(block, self._at_its_cell) for block in stored.memo]
        if stored.context and (criteria := stored.model_dump().get("criteria")):
            framed = [f"{criterion['kind'].capitalize()}: {criterion['text']}" for criterion in criteria]
            memo += [Heading(text="Goals and constraints, as framed"), Items(items=framed)]
        return self.filter(stored.model_copy(update={"sources": self._sources(), "notices": notices, "memo": memo}))

    def _events(self) -> list[StoredEvent]:
        return [
            self.filter(event)
            for event in self._record.events
            if not (isinstance(event, Notice) and self._is_about_private_file(event.text))
        ]

    def _is_about_private_file(self, notice: str) -> bool:
        """Tell whether a notice is about a struck or uncited file, whose text it may quote."""
        struck_files = [file for file in self._files if file.name in self._private.struck]
        is_about_struck = any(notice in reader_notices([file]) for file in struck_files)
        return is_about_struck or UNCITED in self._redactor.redact(notice)

    def _sources(self) -> Sources:
        """List the cited files, and count the rest."""
        stored, named = self._record.result.sources, self._private.named_files
        unread_pages = [skipped for skipped in stored.skipped if skipped.source.rpartition(", page")[0] in named]
        unread_files = [skipped for skipped in stored.skipped if not (skipped.is_clutter or skipped in unread_pages)]
        unnamed = Unnamed(
            read=sum(file.source not in named for file in stored.read),
            unseen=len(set(stored.unseen) - named),
            skipped=sum(_files_meant(skipped.source) for skipped in unread_files),
        )
        read = [file.model_copy() for file in stored.read if file.source in named]
        for file in read:
            if file.source in self._private.struck:
                file.title = ""
        return Sources(
            read=read,
            skipped=unread_pages,
            unseen=[name for name in stored.unseen if name in named],
            coverage={name: share for name, share in stored.coverage.items() if name in named},
            replaced=[replacement for replacement in stored.replaced if named & {replacement.old, replacement.new}],
            proposed=[proposal for proposal in stored.proposed if named & {proposal.old, proposal.new}],
            unnamed=unnamed,
        )

    def _emptied(self, value: Any) -> Any:
        """Copy some JSON without the fields that are private as a whole."""
        if isinstance(value, list):
            return [self._emptied(inner) for inner in value if not self._quotes_only_uncited(inner)]
        if not isinstance(value, dict):
            return value
        blanks = self._blanks(value)
        return {field: blanks[field] if field in blanks else self._emptied(inner) for field, inner in value.items()}

    def _blanks(self, node: Node) -> Node:
        """Say what stands for each private field of one object."""
        private = self._private
        blanks: Node = {}
        if isinstance(node.get("context"), str):
            blanks |= {"context": ""}
        if isinstance(node.get("documents"), list):  # A comparison's question lists the paths that it was given.
            blanks |= {"documents": []}
        if is_quotation(node) and not private.may_quote(node):
            blanks |= {"quote": WITHHELD, "location": "place withheld"}
        if private.cites_withdrawn_text(node):
            blanks |= {"text": WITHHELD, "reasoning": "", "note": "", "calculation": None, "inputs": [], "workings": []}
        if returned_a_source(node):
            blanks |= {"output": WITHHELD}
        if node.get("label") in ("Result", "Error") and node.get("text") in private.tool_outputs:
            blanks |= {"text": WITHHELD}
        return blanks

    def _quotes_only_uncited(self, block: Any) -> bool:
        if not (isinstance(block, dict) and block.get("type") == "quotes" and block.get("evidence")):
            return False
        return all(quotation["source"] not in self._private.cited for quotation in block["evidence"])


def shared_without_run(model: Model) -> Model:
    """Filter what belongs to no stored run, such as the ratings of a file."""
    return type(model).model_validate(Redactor({}).redact_json(model.model_dump(mode="json")))


def prompts_notice(files: Sequence[str]) -> str:
    notice = "This export holds the prompts and raw replies, and so any context and the names of all files."
    if files:
        notice += f" These files go out with them, whole or in part: {', '.join(dict.fromkeys(files))}."
    return notice


def _context(document: Document, start: int, end: int) -> tuple[int, int]:
    """Widen a span. Stop short of a secret, and of the next row or item, which may be about somebody else."""
    first, last = max(0, start - _REACH), min(len(document.text), end + _REACH)
    barriers = [found.span() for found in _LINE_BREAK.finditer(document.text, first, last)]
    barriers += [(row.start, row.end) for table in document.tables for row in table.rows]
    offset = max(0, first - _REACH)  # The label that marks a secret may lie outside the span.
    nearby = document.text[offset : last + _REACH]
    barriers += [(offset + opening, offset + closing) for opening, closing in secret_spans(nearby)]
    for barrier_start, barrier_end in barriers:
        if barrier_end <= start:
            first = max(first, barrier_end)
        elif barrier_start >= end:
            last = min(last, barrier_start)
    return first, last


def _without_text(call: Call) -> Call:
    return call.model_copy(update={"request": {"messages": []}, "reply": "", "reasoning": "", "error": ""})


def _files_meant(skipped: str) -> int:
    abridged = _ABRIDGED.fullmatch(skipped)
    return int(abridged[1].replace(",", "")) if abridged else 1
