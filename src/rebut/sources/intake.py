"""Which file is which: matching the files that were just read with those that a case already has."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from rebut.case.entries import Added, Entry, Kept, Proposed, Removed, Replaced, Watched
from rebut.case.sources import CaseSources, file_name, version_of
from rebut.errors import InputError
from rebut.record.documents import SourceFile
from rebut.remedies import Message, Remedy
from rebut.sources.candidates import Given, Upload, is_url
from rebut.sources.files import named_apart
from rebut.text import storable


@dataclass
class Intake:
    entries: list[Entry] = field(default_factory=list)
    files: list[SourceFile] = field(default_factory=list)  # New files and new versions, under their names in the case.
    still_struck: list[str] = field(default_factory=list)


def watched(given: Iterable[Given]) -> list[Watched]:
    """Return those of the documents that are on this machine's disk."""
    paths = [Path(path).expanduser() for path in given if not isinstance(path, Upload) and not is_url(path)]
    return [Watched(folder=storable(str(path.resolve())), named=storable(str(path))) for path in paths]


def folders_to_read(known: CaseSources) -> list[str]:
    """Return the case's folders and files that can be read again. A missing folder is an error, not an empty one."""
    origins = [file.origin for name, file in known.files.items() if name not in known.withheld]
    for folder in known.folders:
        if not Path(folder).exists() and any(origin != folder and _is_within(origin, folder) for origin in origins):
            raise InputError(Message(f"The folder {folder} is no longer there. ", Remedy.NAME_MOVED_FOLDER))
    return [folder for folder in known.folders if Path(folder).exists()]


def take_in(known: CaseSources, incoming: Sequence[SourceFile], folders: Collection[str]) -> Intake:
    """Work out what the incoming files add to a case. `folders` are the real paths that were read for them."""
    matcher, intake = _Matcher(known, incoming), Intake()
    seen, new = set(), []
    for file in incoming:
        same = matcher.same_file(file)
        if same is None:
            new.append(_as_the_user_names_it(file, known))
            continue
        seen.add(same.name)
        if same.name in known.struck:
            intake.still_struck.append(same.name)
        else:
            _update(intake, known, same, file)

    _add(intake, known, new)
    unseen = [file for name, file in known.files.items() if name not in seen and name not in known.withheld]
    intake.entries += [Removed(name=file.name) for file in unseen if _was_looked_for(file, known, folders)]
    return intake


def _update(intake: Intake, known: CaseSources, same: Added, file: SourceFile) -> None:
    """Enter a new version of a file, or its new place, or its return."""
    has_changed = version_of(file.digest) != version_of(same.digest)
    has_moved = bool(file.origin) and file.origin != same.origin and not (same.origin and _is_there(same.origin))
    origin = file.origin if has_moved else same.origin
    if has_changed or same.name in known.removed:  # The store may have let go of a removed file's text.
        intake.files.append(replace(file, name=same.name, path=same.path, origin=origin))
        intake.entries.append(intake.files[-1].as_entry())
    elif has_moved:
        intake.entries.append(same.model_copy(update={"origin": origin}))
    elif not file.origin and (replacement := known.replaced.get(same.name)) and replacement.evidence is None:
        # The user has uploaded the earlier version again, so it takes its place back.
        intake.entries += [Kept(source=same.name), Replaced(old=replacement.new, new=same.name)]


def _add(intake: Intake, known: CaseSources, new: Sequence[SourceFile]) -> None:
    """Enter new files. One with the name of an earlier file may be its next version, so the user is asked."""
    taken = [SourceFile(name, "", []) for name in known.files]
    standing = [file for name, file in known.files.items() if name not in known.withheld and name not in known.replaced]
    for file, renamed in zip(new, named_apart([*taken, *new])[len(taken) :], strict=True):
        intake.files.append(renamed)
        intake.entries.append(renamed.as_entry())
        if namesakes := [earlier for earlier in standing if _is_namesake(earlier, file)]:
            intake.entries.append(Proposed(old=namesakes[-1].name, new=renamed.name))


class _Matcher:
    def __init__(self, known: CaseSources, incoming: Sequence[SourceFile]) -> None:
        self._known = known
        self._by_origin = {file.origin: file for file in known.files.values() if file.origin}
        self._by_content = {version_of(file.digest): file for file in known.files.values()}
        self._by_past_content = {
            version_of(version.digest): known.files[name]
            for name, versions in known.versions.items()
            for version in versions
        }
        self._moved = self._moved_folders(incoming)
        self._edited = {
            earlier.name
            for file in incoming
            if (earlier := self._by_origin.get(file.origin)) and version_of(earlier.digest) != version_of(file.digest)
        }

    def same_file(self, file: SourceFile) -> Added | None:
        """Return the case's file that this one is a version of. A shared name alone is not enough."""
        if in_place := self._by_origin.get(file.origin):
            return in_place
        if (folder := self._moved.get(_folder_of(file))) and (
            moved := self._by_origin.get(str(Path(folder, file.path)))
        ):
            return moved
        twin = self._by_content.get(version_of(file.digest))
        if twin and twin.name not in self._edited:  # Otherwise this is a copy that was kept of its old version.
            return twin
        earlier = self._by_past_content.get(version_of(file.digest))
        if earlier and (earlier.name in self._known.struck or (not file.origin and _is_namesake(earlier, file))):
            return earlier
        # An uploaded folder has no place on this disk, but its files have their paths.
        uploaded = (known for known in self._known.files.values() if not known.origin and "/" in known.name)
        return next((known for known in uploaded if f"/{file.origin or file.name}".endswith(f"/{known.name}")), None)

    def _moved_folders(self, incoming: Sequence[SourceFile]) -> dict[str, str]:
        """Map each folder to its old place, if one of its files is unchanged and has gone from there."""
        moved = {}
        for file in incoming:
            twin = self._by_content.get(version_of(file.digest))
            if twin and twin.origin and file.origin and twin.path == file.path and not _is_there(twin.origin):
                moved[_folder_of(file)] = _folder_of(twin)
        return moved


def _as_the_user_names_it(file: SourceFile, known: CaseSources) -> SourceFile:
    """Name a new file in a known folder like its neighbours, however that folder was reached this time."""
    named = known.folders.get(_folder_of(file))
    return replace(file, name=str(Path(named, file.path))) if named else file


def _is_namesake(earlier: Added, file: SourceFile) -> bool:
    """Tell whether two files have one path within their folders or, if either is an upload, one name."""
    if earlier.origin and file.origin:
        return earlier.path.casefold() == file.path.casefold()
    return file_name(earlier.name).casefold() == file_name(file.name).casefold()


def _was_looked_for(file: Added, known: CaseSources, folders: Collection[str]) -> bool:
    """Tell whether reading these folders should have found the file. One that was named alone may be ignored by git."""
    if file.origin in known.folders:
        return file.origin in folders
    return any(_is_within(file.origin, folder) for folder in folders)


def _is_there(origin: str) -> bool:
    """Tell whether a file is still on the disk or, if it came from a zip, whether the zip is."""
    return Path(origin).exists() or any(parent.is_file() for parent in Path(origin).parents)


def _is_within(origin: str, folder: str) -> bool:
    return bool(origin) and Path(origin).is_relative_to(folder)


def _folder_of(file: Added | SourceFile) -> str:
    """Return the real path of the folder that a file's `path` starts from."""
    if not file.origin or is_url(file.origin):
        return ""
    return str(Path(*Path(file.origin).parts[: -len(PurePosixPath(file.path).parts)]))
