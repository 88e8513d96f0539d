"""The folders that the server makes for plans, in the data folder."""

import hashlib
import re
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from rebut.case.erasing import strings_in
from rebut.record import runs
from rebut.record.erasure import Erased
from rebut.record.home import PRIVATE_FILE, PRIVATE_FOLDER, home, make_private_folder
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.sources.candidates import Upload
from rebut.sources.folders import MAX_DEPTH

# A file's or a folder's name that every system takes and that is not hidden.
_PLAIN = re.compile(r'(?!(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$)|\.|~\$)[^\\/:*?"<>|\x00-\x1f]+(?<![. ])')
_LONGEST = 200  # Bytes in a name.


def workspaces() -> Path:
    make_private_folder(home() / "workspaces")
    return (home() / "workspaces").absolute()


def new_workspace(uploads: Iterable[Upload]) -> tuple[str, dict[str, str]]:
    """Make a folder with these files. Return its path, and the old name of each renamed file by its new name."""
    folder, renamed = workspaces() / secrets.token_hex(8), {}
    folder.mkdir(PRIVATE_FOLDER)
    for number, upload in enumerate(uploads, 1):
        name = upload.name
        if not _is_plain(name) or _is_taken(folder, name):
            name = re.sub(r"[^\w.-]+", "_", name)[-48:].strip(".") or "document"
            while not _is_plain(name) or _is_taken(folder, name):
                name = f"{number}-{name}"
            renamed[name] = upload.name
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch(PRIVATE_FILE)
        (folder / name).write_bytes(upload.data)
    return str(folder), renamed


def drop_workspace(store: Store, folder: str) -> None:
    """Delete a workspace, if the server made it and no stored plan works in it."""
    if _is_made_here(folder) and all(
        run.spec["options"]["workspace"] != folder for run in runs.of_format(store, "plan")
    ):
        shutil.rmtree(folder, ignore_errors=True)


def erase_from_workspace(plan: StoredRun, erased: Erased) -> None:
    """Take an erased file out of a workspace that the server made, with the lines that the plan wrote from it."""
    folder = plan.spec["options"]["workspace"]
    if not _is_made_here(folder):
        return
    contents = {file.digest.partition("-")[0] for file in erased.files}
    written = set(strings_in(plan.outcome.get("files_changed")))
    for path in list(Path(folder).rglob("*")):
        if path.is_symlink() or not path.is_file():
            continue
        data = path.read_bytes()
        if hashlib.sha256(data).hexdigest() in contents:
            path.unlink()
        elif path.relative_to(folder).as_posix() in written:
            lines = erased.eraser.applied(data.decode(errors="surrogateescape").split("\n"), "text")
            path.write_bytes("\n".join(lines).encode(errors="surrogateescape"))


def _is_made_here(folder: str) -> bool:
    return Path(folder).parent == (home() / "workspaces").absolute() and Path(folder).name != ".."


def _is_plain(name: str) -> bool:
    parts = name.split("/")
    return len(parts) <= MAX_DEPTH and all(_PLAIN.fullmatch(part) and len(part.encode()) <= _LONGEST for part in parts)


def _is_taken(folder: Path, name: str) -> bool:
    return (folder / name).exists() or any((folder / above).is_file() for above in PurePosixPath(name).parents)
