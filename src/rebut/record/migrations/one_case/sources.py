"""A run's pinned files as entries, and its quotations with the version of the file that each is from."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from rebut.record.migrations.one_case.old_runs import WEB, Json, OldRun

_VERSION_LENGTH = 12
_QUOTATION = {"id", "source", "quote", "location", "start", "end"}


def version_of(pin: Json) -> str:
    return str(pin["file_digest"][:_VERSION_LENGTH])


def path_of(pin: Json) -> str:
    """Return a file's path within its folder. The first release kept none, and models knew the file by its name."""
    if pin["file_digest"].endswith(WEB):
        return str(pin["name"])
    return str(pin["path"] or PureWindowsPath(pin["name"]).name)


def added(pin: Json, origin: str | None = None) -> Json:
    """Enter a file. Only an absolute name or an address says where it came from."""
    name = pin["name"]
    if origin is None:
        is_absolute = PurePosixPath(name).is_absolute() or PureWindowsPath(name).is_absolute()
        origin = name if is_absolute or name.startswith(("http://", "https://")) else ""
    return {"type": "added", "name": name, "digest": pin["file_digest"], "path": path_of(pin), "origin": origin}


def source_changes(run: OldRun, base: OldRun | None) -> tuple[list[Json], list[Json]]:
    """Return the entries that turn the sources of `base` into this run's, and apart from those the pages it found."""
    before = {pin["name"]: pin for pin in base.pins} if base else {}
    pins = {pin["name"]: pin for pin in run.pins}
    replaced_before = {pair["old"]: pair for pair in base.spec.get("replaced", [])} if base else {}
    replaced = {pair["old"]: pair for pair in run.spec.get("replaced", [])}

    new = {
        name: added(pin)
        for name, pin in pins.items()
        if name not in before or before[name]["file_digest"] != pin["file_digest"]
    }
    entries = []
    for old, pair in replaced.items():
        if pair == replaced_before.get(old):
            continue
        entries.append({"type": "replaced", **pair})
        # An edited file was stored as "report (2).txt". That is the one which is now on the disk as "report.txt".
        first = _unnumbered(pair["new"])
        if first != pair["new"] and first == _unnumbered(old) and old in before and pair["new"] in new:
            new[pair["new"]]["origin"] = added(before[old] | {"name": first})["origin"]
            entries.append(added(before[old], origin=""))
    entries += [{"type": "kept", "source": old} for old in replaced_before if old not in replaced and old in pins]
    entries += [{"type": "removed", "name": name} for name in before if name not in pins]

    files = [entry for entry in new.values() if not entry["digest"].endswith(WEB)]
    pages = [entry for entry in new.values() if entry["digest"].endswith(WEB)]
    return [*files, *entries], pages


def _unnumbered(name: str) -> str:
    suffix = PurePosixPath(name).suffix
    stem, bracket, number = name.removesuffix(suffix).rpartition(" (")
    return stem + suffix if bracket and number.endswith(")") and number[:-1].isdigit() else name


class Quotations:
    """Brings the quotations and claims in any JSON to the form in which a run would now write them."""

    def __init__(self, pins: Sequence[Json], corpus_ids: Mapping[str, Sequence[str]]) -> None:
        """`corpus_ids` are those of each file's documents, by the file's digest."""
        self._files: dict[str, Json] = {}  # By the name of a source.
        for pin in pins:
            if pin["file_digest"].endswith(WEB):
                continue
            self._files[pin["name"]] = pin
            for corpus_id in corpus_ids.get(pin["file_digest"], []):
                name = pin["name"] + corpus_id if corpus_id.startswith("#") else corpus_id
                self._files[f"{pin['name']}#{name}" if name in self._files else name] = pin

    def updated(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.updated(item) for item in value]
        # What research recalled from a namespace may be from another case's file of the same name.
        if not isinstance(value, dict) or (value.get("type") == "researched" and value.get("recalled")):
            return value
        updated = {key: self.updated(item) for key, item in value.items()}
        if updated.keys() >= _QUOTATION:
            pin = self._files.get(updated["source"])
            is_whole_file = pin is not None and pin["name"] == updated["source"]
            updated.setdefault("path", path_of(pin) if pin and is_whole_file else "")
            updated["version"] = version_of(pin) if pin else ""
        elif {"id", "side", "text", "status", "evidence"} <= updated.keys():
            defaults = {"calculation": None, "caveat": "", "author": "", "option": None, "criterion": None}
            updated = defaults | {"stale": False} | updated
        return updated
