"""What in a folder is never read: secrets, hidden files, installed packages, and whatever git ignores."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath

from pathspec import GitIgnoreSpec

from rebut.readers.credentials import SECRET, is_secret

HIDDEN = "it is hidden"
LOCK_FILE = "it is an Office lock file"
PACKAGES = "it holds installed packages or compiled code"
IGNORED = "git ignores it"

MAX_IGNORE_BYTES = 1_000_000


def left_alone(name: str) -> str:
    """Say why a file or folder of this name is passed over, or return an empty string."""
    if is_secret(name):
        return SECRET
    if name in ("node_modules", "__pycache__", "site-packages"):
        return PACKAGES
    if name.startswith("."):
        return HIDDEN
    return LOCK_FILE if name.startswith("~$") else ""


@dataclass(frozen=True)
class Ignored:
    """The .gitignore files that apply in a folder, outermost first, each with the folder that it is in."""

    rules: tuple[tuple[PurePath, GitIgnoreSpec], ...] = ()

    @classmethod
    def above(cls, folder: Path) -> "Ignored":
        """Load the rules of the repository that a folder is in. If they ignore all of it, naming it overrules them."""
        ancestors = [folder, *folder.parents]
        top = next((depth for depth, ancestor in enumerate(ancestors) if (ancestor / ".git").exists()), None)
        if top is None:
            return cls()
        ignored = cls()._with(ancestors[top], ancestors[top] / ".git" / "info" / "exclude")
        for parent in reversed(ancestors[1 : top + 1]):
            ignored = ignored.within(parent)
        return cls() if ignored.covers(folder / "any-file-at-all", is_folder=False) else ignored

    def within(self, folder: Path) -> "Ignored":
        return self._with(folder, folder / ".gitignore")

    def covers(self, path: PurePath, *, is_folder: bool) -> bool:
        for folder, spec in reversed(self.rules):
            if not path.is_relative_to(folder):
                continue
            slash = "/" if is_folder else ""
            verdict = spec.check_file(path.relative_to(folder).as_posix() + slash).include
            if verdict is not None:
                return verdict
        return False

    def with_rules(self, folder: PurePath, ignore_file: bytes) -> "Ignored":
        lines = ignore_file.decode("utf-8-sig", errors="replace").splitlines()
        return Ignored((*self.rules, (folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines)))))

    def _with(self, folder: Path, file: Path) -> "Ignored":
        with suppress(OSError):
            if file.is_file() and file.stat().st_size <= MAX_IGNORE_BYTES:
                return self.with_rules(folder, file.read_bytes())
        return self


def _is_pattern(line: str) -> bool:
    """Say whether a line is a valid pattern. Git passes over a malformed line too."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
