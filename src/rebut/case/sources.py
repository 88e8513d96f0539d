"""The sources of a case: which there are, in which version, and whether each stands, is replaced or is struck."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from rebut.case.claims import Evidence
from rebut.case.entries import Added, Entry, Kept, Proposed, Removed, Replaced, Replacement, Struck, Watched

STATEMENT = "Statement {} by the person who asked.txt"  # The name of the source that holds a person's fact.
_VERSION_LENGTH = 12


def is_statement(source: str) -> bool:
    return bool(re.fullmatch(STATEMENT.format(r"\d+"), source))


def version_of(digest: str) -> str:
    """Return the name of a file's content. It does not change when a newer reader extracts the text."""
    return digest[:_VERSION_LENGTH]


def named_by(name: str, sources: Collection[str]) -> list[str]:
    """Find the source of that name, or else those whose path ends with it."""
    endings = (f"/{name.removeprefix('./')}", f"\\{name}")
    return [name] if name in sources else sorted(source for source in sources if source.endswith(endings))


def file_name(source: str) -> str:
    """Shorten a file's path to its name. A web address stays whole, since it says who is speaking."""
    return source if source.startswith(("http://", "https://")) else source.replace("\\", "/").rpartition("/")[2]


def short_names(paths: Mapping[str, str]) -> dict[str, str]:
    """Given each source's path within its folder, lengthen the paths that are shared until they differ."""
    sharing: defaultdict[str, list[str]] = defaultdict(list)
    for name, path in paths.items():
        sharing[path or file_name(name)].append(name)
    short: dict[str, str] = {}
    for path, names in sharing.items():
        short.update(zip(names, _told_apart(path, names) if len(names) > 1 else [path], strict=True))
    return short


def _told_apart(path: str, names: list[str]) -> list[str]:
    """Return as much of the end of each name as it takes to tell them apart."""
    parts = [re.split(r"[/\\]", name) for name in names]
    for length in range(path.count("/") + 1, max(map(len, parts)) + 1):
        endings = ["/".join(name[-length:]) for name in parts]
        if len(set(endings)) == len(names):
            return endings
    return names


class CaseSources:
    """A view of a case's entries. A source is a file, or a part of one such as an attachment."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.versions: dict[str, list[Added]] = {}  # By the file's name, oldest first.
        self.drafts: dict[str, Added] = {}  # What was given to be audited. It is among no other view.
        self.folders: dict[str, str] = {}  # From the real path to the user's spelling of it.
        self.removed: set[str] = set()
        self.struck: set[str] = set()
        self.kept: set[str | None] = set()  # What the user said is not replaced. None stands for every source.
        self.statements: dict[str, str] = {}  # The words of those that stand. Set by whoever reads a result.
        self._replaced: dict[str, Replaced] = {}
        self._proposed: dict[str, Proposed] = {}
        self._name_by_version: dict[str, str] = {}
        for entry in entries:
            self._apply(entry)

    def _apply(self, entry: Entry) -> None:
        if isinstance(entry, Added) and entry.draft:
            self.drafts[entry.name] = entry
        elif isinstance(entry, Added):
            self.versions.setdefault(entry.name, []).append(entry)
            self._name_by_version[version_of(entry.digest)] = entry.name
            self.removed.discard(entry.name)
            if entry.erased:
                self.struck.add(entry.name)
        elif isinstance(entry, Removed):
            self.removed.add(entry.name)
        elif isinstance(entry, Watched):
            self.folders[entry.folder] = entry.named
        elif isinstance(entry, Struck):
            self.struck.update(entry.sources)
        elif isinstance(entry, Proposed):
            self._proposed[entry.old] = entry
        elif isinstance(entry, Replaced):
            self._replaced[entry.old] = entry
            self._proposed.pop(entry.old, None)
        elif isinstance(entry, Kept):
            self._keep(entry.source)

    def _keep(self, source: str | None) -> None:
        self.kept.add(source)
        if source is None:
            self._proposed.clear()
            self._replaced = {old: entry for old, entry in self._replaced.items() if entry.evidence is None}
        else:
            self._proposed.pop(source, None)
            self._replaced.pop(source, None)

    @cached_property
    def files(self) -> dict[str, Added]:
        """Return the current version of every file, struck and removed ones too."""
        return {name: versions[-1] for name, versions in self.versions.items()}

    @cached_property
    def earlier_versions(self) -> list[Added]:
        """List the contents that files had before they were edited, each once."""
        earlier = {
            (name, version_of(version.digest)): version
            for name, versions in self.versions.items()
            for version in versions
            if version_of(version.digest) != version_of(self.files[name].digest)
        }
        return list(earlier.values())

    @cached_property
    def withheld(self) -> set[str]:
        """Return the sources that no model may be shown."""
        return self.struck | self.removed

    @cached_property
    def replaced(self) -> dict[str, Replacement]:
        """Return the replacements in force, by the name of the old source."""
        return self._in_force(self._replaced.values())

    @cached_property
    def proposed(self) -> dict[str, Replacement]:
        """Return the replacements that wait for the user's word, by the name of the old source."""
        return self._in_force(self._proposed.values())

    def _in_force(self, entries: Iterable[Replacement]) -> dict[str, Replacement]:
        """Keep the replacements that have not lapsed.

        One lapses when either source is withheld, or when the text that stated it has changed.
        """
        return {
            entry.old: Replacement(old=entry.old, new=entry.new, evidence=entry.evidence)
            for entry in entries
            if self.withheld.isdisjoint([entry.old, entry.new, self.file_of(entry.old), self.file_of(entry.new)])
            and not (entry.evidence and self._has_changed(entry.evidence))
        }

    def file_of(self, source: str, version: str = "") -> str:
        """Return the name of the file that holds a source. A document of a corpus is known only by its version."""
        if source in self.versions:
            return source
        prefixes = (source[:position] for position, character in enumerate(source) if character == "#")
        if whole := next((prefix for prefix in prefixes if prefix in self.versions), None):
            return whole
        return self._name_by_version.get(version, source)

    def is_struck(self, evidence: Evidence) -> bool:
        return evidence.source in self.struck or self.file_of(evidence.source, evidence.version) in self.struck

    def why_stale(self, evidence: Evidence) -> str:
        """Say why a quotation is no longer evidence, or return an empty string if it still is."""
        file = self.file_of(evidence.source, evidence.version)
        name = self.path_of(evidence.source) if evidence.source.startswith(file) else evidence.path
        if self.is_struck(evidence):
            return f"It cites {name}, which was struck."
        if file in self.removed:
            return f"It cites {name}, which is no longer in its folder."
        if replacement := self.replaced.get(evidence.source) or self.replaced.get(file):
            return f"It cites {name}, which is replaced by {self.path_of(replacement.new)}."
        if self._has_changed(evidence):
            return f"It cites {name}, which has changed since."
        return ""

    def version_called(self, file: str, version: str) -> Added | None:
        """Return the version of a file that a quotation names. An empty name stands for the first."""
        return next((added for added in self.versions[file] if added.digest.startswith(version)), None)

    def path_of(self, source: str) -> str:
        """Return a short name for a source that no other file has: its path within its folder, or more if need be."""
        file = self.file_of(source)
        if file not in self.files:
            return file_name(source)
        return self._short_names[file] + source.removeprefix(file)

    @cached_property
    def _short_names(self) -> dict[str, str]:
        return short_names({name: added.path for name, added in self.files.items()})

    def _has_changed(self, evidence: Evidence) -> bool:
        versions = self.versions.get(self.file_of(evidence.source, evidence.version))
        if not versions:  # Research may recall a finding from a namespace, whose source is in another case.
            return False
        return (evidence.version or version_of(versions[0].digest)) != version_of(versions[-1].digest)

    def since(self, earlier: "CaseSources") -> "SourceChanges":
        """Compare with an earlier state of the same case."""
        present = [name for name in self.files if name not in self.withheld]
        known = earlier.files.keys() - earlier.withheld
        return SourceChanges(
            added=[name for name in present if name not in known],
            edited=[
                name
                for name in present
                if name in known and version_of(self.files[name].digest) != version_of(earlier.files[name].digest)
            ],
            removed=sorted(self.removed - earlier.withheld),
            struck=sorted(self.struck - earlier.struck),
            replaced=[entry for old, entry in self.replaced.items() if earlier.replaced.get(old) != entry],
            restored=[old for old in earlier.replaced if old not in self.replaced and old not in self.withheld],
        )


class SourceChanges(NamedTuple):
    """How the sources differ between two states of a case."""

    added: list[str]
    edited: list[str]
    removed: list[str]
    struck: list[str]
    replaced: list[Replacement]
    restored: list[str]  # They were replaced, and stand again.
