"""Finding what is private in a run: which sources, names and passages.

It reads the run's JSON, and knows a value by its shape, so that it also covers formats that are not installed here.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import PureWindowsPath
from typing import Any

from rebut.case.claims import PERSON
from rebut.case.sources import file_name, is_statement, short_names, version_of
from rebut.case.traces import Traces
from rebut.record.documents import SourceFile, source_name
from rebut.record.erasure import own_wording
from rebut.record.results import Record
from rebut.report.sharing.redaction import Redactor, is_quotation, without_paths
from rebut.sources.identity import identify
from rebut.text import one_line, words

Node = dict[str, Any]  # An object in a run's JSON.

UNCITED = "[uncited file"
_SHORTEST_PASSAGE = 8  # Characters.
_SHORTEST_SENTENCE = 7  # Words. A shorter one could be anybody's.
_SEARCH_RESULTS = ("evidence_score", "nearest", "editions", "sources")  # Code found these; nobody cited them.
_BLOCKS = ("memo", "events")
_NOT_PROSE = ("evidence", "calculation", "workings", "label", "speaker", "phase")  # Other rules cover these fields.
_SHORTEST_PROSE = 3  # Words.
_OWN_WORK = ("calculate", "write_file")  # What any other tool returns is a source's text.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_LATER_CONTEXT = re.compile(r"\n\nAdded later, [^:]*: ")
_NEW_CONTEXT = "New context: "
_ADDRESS = re.compile(r"\w+://\S*[\w/]")


class Private:
    """What one run keeps from its readers. `files` are those that it read."""

    def __init__(
        self, record: Record, files: Sequence[SourceFile], struck: Collection[str], earlier: Sequence[SourceFile]
    ) -> None:
        self._run = record.result.model_dump(mode="json") | record.model_dump(mode="json", include={"events"})
        self._files, self._earlier = files, earlier
        self._earlier_versions = {version_of(file.digest) for file in earlier}
        self._nodes = list(_nodes(self._run))
        self._asked = _asked(self._run)

        self.sources = identify(files)
        self.quotations = [node for node in self._nodes if is_quotation(node)]
        self.cited = _cited_sources(self._run) | set(filter(is_statement, self.sources))  # A memo gives their words.
        self.struck = {*struck, *(name for name, source in self.sources.items() if source.file in struck)}
        self.quotable = self.cited - self.struck
        self.named_files = {file.name for file in files if self._is_named(file)}
        self.tool_outputs = {one_line(node["output"]) for node in self._nodes if returned_a_source(node)}
        self.workspace_files = {
            node["arguments"]["path"]: node["output"]
            for node in self._nodes
            if returned_a_source(node) and node["tool"] == "read_file" and node["ok"]
        }

    def redactor(self, before_strike: Sequence[Node]) -> Redactor:
        names = self.machine_names() | self._uncited_names() | self._cited_names()
        passages = [*self._passages(), *self._from_struck_sources(before_strike)]
        long_enough = [passage for passage in passages if len(passage) >= _SHORTEST_PASSAGE]
        return Redactor(names, long_enough, "\n".join(self._public_texts()))

    def may_quote(self, quotation: Node) -> bool:
        return quotation["source"] in self.cited and not self._is_withdrawn(quotation)

    def _is_withdrawn(self, quotation: Node) -> bool:
        """Tell whether a quotation is from a struck source, or is a sentence that an edit has taken out of one."""
        if quotation["source"] in self.struck:
            return True
        source = self.sources.get(quotation["source"])
        if source is None:  # An edit may take a whole part out of a file, such as a message.
            return quotation.get("version") in self._earlier_versions
        return bool(self._earlier) and quotation["quote"] not in source.document.text

    def cites_withdrawn_text(self, node: Node) -> bool:
        evidence = node.get("evidence")
        if not isinstance(evidence, list):
            return False
        return any(is_quotation(quotation) and self._is_withdrawn(quotation) for quotation in evidence)

    def machine_names(self) -> dict[str, str]:
        """Say what stands for the workspace, for models' folders, and for the addresses that messages give."""
        messages = [*self._run["notices"], *(failure["reason"] for failure in self._run["failures"])]
        messages += [str(node["stop_reason"]) for node in self._nodes if node.get("stop_reason")]
        addresses = set(_ADDRESS.findall(" ".join(messages))) - self.sources.keys()
        names = dict.fromkeys(addresses, "[an address]")
        on_disk = [model for model in dict.fromkeys(self._run["cast"].values()) if without_paths(model) != model]
        short = _told_apart(f"{model.partition(':')[0]}:{PureWindowsPath(model).name}" for model in on_disk)
        names |= zip(on_disk, short, strict=True)
        if workspace := self._run.get("workspace"):
            names |= {workspace: "the workspace", f"{workspace}/": ""}
        return names

    def _is_named(self, file: SourceFile) -> bool:
        """Tell whether the run cites any part of a file, or the question itself names it."""
        parts = {source_name(file.name, document.id, ()) for document in file.documents}
        return bool(parts & self.cited) or file_name(file.name) in self._asked

    def _cited_names(self) -> dict[str, str]:
        """Name each cited source by its path within its folder, or by more where two would be the same."""
        every = short_names({file.name: file.path for file in self._files})
        paths = {name: path for name, path in every.items() if name in self.named_files}
        for quotation in self.quotations:
            if quotation["source"] not in self.sources:  # A belief graph recalls what other runs read.
                paths[quotation["source"]] = quotation.get("path") or file_name(quotation["source"])
        shared = short_names(paths)
        as_models_saw = {self.sources[name].path: shared[name] for name in shared if name in self.sources}
        known = [*shared.values(), *(path for path in self.workspace_files if path in self._asked)]
        unchanged = {name: name for path in known for name in (path, file_name(path))}
        return unchanged | as_models_saw | shared

    def _uncited_names(self) -> dict[str, str]:
        """Give each uncited file a number, which stands for every spelling of its name."""
        spellings = []
        for file in self._files:
            if file.name not in self.named_files:
                as_models_saw = [self.sources[file.name].path] if file.name in self.sources else []
                parts = [file.name + (part.id or "") for part in file.documents if not part.in_corpus]
                spellings.append([file.name, file.path, *as_models_saw, *parts])
        others = [*self.workspace_files, *(skipped["source"] for skipped in self._run["sources"]["skipped"])]
        for name in others:  # A folder's name has no suffix, and may be an ordinary word.
            if PureWindowsPath(name).suffix[1:].isalnum() and file_name(name) not in self._asked:
                spellings.append([name])
        return {
            spelling: f"{UNCITED} {number}]"
            for number, names in enumerate(spellings, 1)
            for name in names
            for spelling in (name, file_name(name))
        }

    def _passages(self) -> Iterator[str]:
        """Yield the text that must not leave, even where a model repeats it."""
        contexts = {node["context"] for node in self._nodes if isinstance(node.get("context"), str)}
        changes = (str(change.get("text")) for change in _nodes(self._run.get("changes")))
        contexts |= {change.removeprefix(_NEW_CONTEXT) for change in changes if change.startswith(_NEW_CONTEXT)}
        for context in contexts:
            for part in _LATER_CONTEXT.split(context):
                yield part
                yield from _sentences(part)
        for name, source in self.sources.items():
            if name not in self.quotable:
                yield from _sentences(source.document.text)
        for file in self._earlier:
            yield from (sentence for document in file.documents for sentence in _sentences(document.text))
        for path, text in self.workspace_files.items():
            if file_name(path) not in self._asked:
                yield from _sentences(text)
        yield from self.tool_outputs
        yield from (quotation["quote"] for quotation in self.quotations if not self.may_quote(quotation))
        yield from self._from_withdrawn_text()

    def _from_withdrawn_text(self) -> Iterator[str]:
        """Yield the claims that cite withdrawn text, and the reasons and findings that rest on those claims."""
        claims = [node for node in self._nodes if self.cites_withdrawn_text(node)]
        renewed = [claim.get("id") for claim in self._standing_claims()]
        ids = [claim["id"] for claim in claims if "id" in claim and claim["id"] not in renewed]
        resting = [node for node in self._nodes if any(claim in ids for claim in _list_at(node, "claims"))]
        for node in (*claims, *resting):
            yield from (node[field] for field in ("text", "finding") if isinstance(node.get(field), str))

    def _from_struck_sources(self, before_strike: Sequence[Node]) -> Iterator[str]:
        """Yield the prose that has a name, figure or phrase of a struck source, by the rule that keeps it from seats.

        What was written after the strike is passed over, since it can share such a word only by chance.
        """
        if not before_strike:
            return
        struck = [source.document.text for name, source in self.sources.items() if name in self.struck]
        others = [source.document.text for name, source in self.sources.items() if name not in self.struck]
        others += [str(claim.get("text")) for claim in _nodes(list(before_strike)) if self._stands(claim)]
        others += [*self._framing(), *(file.name for file in self._files), *own_wording()]
        traces = Traces(struck, others)
        yield from filter(traces.found_in, set(_prose(before_strike)))

    def _standing_claims(self) -> list[Node]:
        """Return the claims that stand on current text. One may have rested on an earlier version before."""
        return list(filter(self._stands, _nodes(self._run.get("claims"), ["original"])))

    def _stands(self, node: Node) -> bool:
        return node.get("status") == "supported" and bool(node.get("evidence")) and not self.cites_withdrawn_text(node)

    def _public_texts(self) -> Iterator[str]:
        """Yield the text that may leave, even if a private source or the context has it too."""
        yield from self._framing()
        objections = (node for node in self._nodes if node.get("author") == PERSON and node.get("attacks"))
        yield from (str(objection.get("text")) for objection in objections if not self.cites_withdrawn_text(objection))
        renewed = {claim.get("id") for claim in self._nodes if self.cites_withdrawn_text(claim)}
        yield from (str(claim.get("text")) for claim in self._standing_claims() if claim.get("id") in renewed)
        yield from (source.document.text for name, source in self.sources.items() if name in self.quotable)

    def _framing(self) -> Iterator[str]:
        yield self._run["question"]
        for field in ("options", "criteria"):
            yield from (str(node.get("text")) for node in _nodes(self._run.get(field)))


def returned_a_source(node: Node) -> bool:
    """Tell whether a node is a tool call whose output came from outside the run."""
    is_call = node.keys() >= {"tool", "arguments", "output"}
    return is_call and node["tool"] not in _OWN_WORK and not node.get("refused")


def _cited_sources(run: Node) -> set[str]:
    """Find the sources that somebody quoted. A memo may also show search results, which cite nothing."""

    def spans(value: Any, without: Collection[str] = ()) -> set[tuple[str, int, int]]:
        return {(node["source"], node["start"], node["end"]) for node in _nodes(value, without) if is_quotation(node)}

    in_fields = spans(run, without=[*_SEARCH_RESULTS, *_BLOCKS])
    only_found = spans(run, without=_BLOCKS) - in_fields
    return {source for source, _, _ in spans(run) - only_found}


def _asked(run: Node) -> str:
    """Join the question with a plan's steps and calls. The files that these name are no secret."""
    calls = [node.get("arguments") for node in _nodes(run.get("steps"))]
    return json.dumps([run["question"], run.get("plan"), calls], ensure_ascii=False)


def _nodes(value: Any, without: Collection[str] = ()) -> Iterator[Node]:
    """Yield every object in some JSON, but for those under the fields `without`."""
    if isinstance(value, dict):
        yield value
        value = [inner for field, inner in value.items() if field not in without]
    if isinstance(value, list):
        for inner in value:
            yield from _nodes(inner, without)


def _prose(written: Sequence[Node]) -> Iterator[str]:
    """Yield the strings in some JSON that are neither a quotation, a working nor a heading."""
    for node in _nodes(list(written), without=_NOT_PROSE):
        for field, value in node.items():
            for text in value if isinstance(value, list) else [value]:
                if field not in _NOT_PROSE and isinstance(text, str) and len(words(text)) >= _SHORTEST_PROSE:
                    yield text


def _list_at(node: Node, field: str) -> list[Any]:
    return node[field] if isinstance(node.get(field), list) else []


def _sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if len(words(sentence)) >= _SHORTEST_SENTENCE]


def _told_apart(names: Iterable[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"
