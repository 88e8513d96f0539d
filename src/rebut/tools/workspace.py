"""File tools that stay inside one folder."""

import hashlib
import os
import shutil
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path, PureWindowsPath
from typing import Annotated

from pydantic import Field

from rebut.readers import dispatch
from rebut.readers.chats import read_json
from rebut.readers.content import Unreadable
from rebut.readers.credentials import SECRET, is_secret
from rebut.readers.document import HIDDEN, Document
from rebut.readers.inline import COMMENTS
from rebut.readers.markdown import read_markdown
from rebut.readers.masking import MASK
from rebut.readers.pdf import read_image
from rebut.readers.plain import read_code, read_text
from rebut.readers.tabular import read_corpus, read_csv
from rebut.record.documents import is_finding
from rebut.record.home import make_private_folder
from rebut.report.saving import save_files
from rebut.sources.candidates import MAX_FILE_BYTES
from rebut.sources.folders import MAX_DEPTH
from rebut.text import storable
from rebut.tools.tool import Arguments, Change, Output, Tool, ToolError, tool

BACKUPS = ".rebut-backups"
PAGE = 12_000  # Characters that one call reads.
LISTED = 500
_WRITABLE = (".md", ".markdown", ".txt")


def _part(text: str, start: int) -> str:
    end = start + PAGE
    more = f"\n[{len(text) - end:,} more characters; read on with start={end}]" if len(text) > end else ""
    return (text[start:end] + more) or "[nothing more]"


class Workspace:
    def __init__(self, root: str, beneath: Mapping[str, str] | None = None, withheld: Container[Path] = ()) -> None:
        """`beneath` has texts that can be read at paths where the folder has no file. `withheld` has real paths."""
        self._root = Path(root).resolve()
        self._beneath, self._withheld = beneath or {}, withheld

    def tools(self) -> list[Tool]:
        write = tool(self.write_file)

        def vet(arguments: Arguments) -> str:
            write.vet(arguments)
            replaces = self._writable(arguments["path"]).exists()
            return f"It replaces {arguments['path']}, of which a copy is kept." if replaces else ""

        return [tool(self.list_files, effects=False), tool(self.read_file, effects=False), replace(write, vet=vet)]

    def files(self, most: int, folder: str = ".") -> list[str]:
        real = self._inside(folder)
        own = self._walk(real, 0) if real.is_dir() else []
        beneath = (path for path in self._beneath if (self._root / path).is_relative_to(real) and self._shows(path))
        return list(islice(chain(own, beneath), most))

    def list_files(self, folder: str = ".") -> str:
        """List the files in a folder of the workspace and in the folders under it."""
        names = self.files(LISTED + 1, folder)
        if not (names or self._inside(folder).is_dir()):
            raise ToolError(f"There is no folder called {folder}.")
        more = "\n[there are more; list a smaller folder]" if len(names) > LISTED else ""
        return "\n".join(names[:LISTED]) + more if names else "The folder has no files."

    def read_file(self, path: str, start: Annotated[int, Field(ge=0)] = 0) -> Output:
        """Read one file: text, code, PDF, HTML or Office. A long one comes in parts, from the character `start`."""
        if self._shows(plain := path.removeprefix("./")):
            return Output(_part(self._beneath[plain], start))
        file = self._inside(path)
        if not file.is_file():
            raise ToolError(f"There is no file called {path}.")
        try:
            documents = self._read(file)
        except Unreadable as error:
            raise ToolError(f"Cannot read {path}: {error}.") from error
        findings = filter(is_finding, (notice for document in documents for notice in document.notices))
        notices = [f"In {self._name(file)}, {finding}." for finding in findings]
        return Output(_part("\n\n".join(document.text for document in documents), start), notices=notices)

    def _shows(self, path: str) -> bool:
        """Tell whether a text lies beneath this path, and no file of the folder covers it."""
        return path in self._beneath and not os.path.isfile(self._root / path)  # noqa: PTH113  It may be too long.

    def _read(self, file: Path) -> list[Document]:
        """Read text files as they were typed, so that they can be edited, unless that would show what is concealed."""
        if file.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
        if any(map(is_secret, file.relative_to(self._root).parts)):
            raise Unreadable(SECRET)
        reader, data = dispatch.reader_for(file.name), file.read_bytes()
        if reader is None or reader in (read_text, read_code, read_json, read_csv, read_corpus, read_image):
            return dispatch.read(read_code, file.name, data)
        documents = dispatch.read(reader, file.name, data)
        notices = [notice for document in documents for notice in document.notices]
        if reader is read_markdown and not any(notice.startswith((HIDDEN, COMMENTS)) for notice in notices):
            return dispatch.read(read_code, file.name, data)
        return documents

    def write_file(self, path: str, content: str) -> Output:
        """Create or replace a Markdown or text file with this whole content."""
        file = self._writable(path)
        if MASK in content and file.exists() and MASK.encode() not in file.read_bytes():
            raise ToolError(f"Writing {MASK} would erase the secret in {path}. Write to another file.")
        change = Change(path=self._name(file), backup=self._back_up(file) if file.exists() else None)
        file.parent.mkdir(parents=True, exist_ok=True)
        save_files([(file, content.encode())])
        return Output(f"Wrote {change.path}.", [change])

    def _inside(self, path: str) -> Path:
        """Resolve every link and `..` in a path, and refuse it unless it is a visible part of the workspace."""
        real = Path(os.path.realpath(self._root / path))
        if not real.is_relative_to(self._root) or (os.name != "nt" and PureWindowsPath(path).is_absolute()):
            raise ToolError(f"{path} is outside the workspace. Give a path inside it, such as notes/plan.md.")
        if any(part.startswith(".") for part in real.relative_to(self._root).parts):
            raise ToolError(f"{path} is hidden, and the tools leave hidden files alone.")
        if real in self._withheld:
            raise ToolError(f"{path} was struck from the case, and the tools leave it alone.")
        if real.is_file() and real.stat().st_nlink > 1:
            raise ToolError(f"{path} is a hard link, so it may be a file from outside the workspace.")
        return real

    def _writable(self, path: str) -> Path:
        file = self._inside(path)
        if file.suffix.lower() not in _WRITABLE or (file.exists() and not file.is_file()):
            raise ToolError(f"Only files that end in {', '.join(_WRITABLE)} can be written.")
        return file

    def _back_up(self, file: Path) -> str:
        """Copy a file to the backups, under its digest so that a later copy never replaces an earlier one."""
        with file.open("rb") as old:
            copy = self._root / BACKUPS / hashlib.file_digest(old, "sha256").hexdigest()[:12] / self._name(file)
        if Path(os.path.realpath(copy)) != copy:
            raise ToolError(f"{BACKUPS} holds a link, so no copy can be kept there and nothing was written.")
        make_private_folder(self._root / BACKUPS)  # The file may come from a folder that others cannot open.
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.unlink(missing_ok=True)
        shutil.copy2(file, copy)
        return self._name(copy)

    def _walk(self, folder: Path, depth: int) -> Iterator[str]:
        for path in sorted(folder.iterdir()):
            if path.name.startswith((".", "~$")) or path.is_symlink() or path in self._withheld:
                continue
            if path.is_file():
                yield self._name(path)
            elif path.is_dir() and depth < MAX_DEPTH and os.access(path, os.R_OK | os.X_OK):
                yield from self._walk(path, depth + 1)

    def _name(self, path: Path) -> str:
        return storable(path.relative_to(self._root).as_posix())
