"""The folders that an assistant may read, and the stored runs that rest on nothing else."""

import hashlib
import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp.server.mcpserver import Context, ListRoots
from mcp.types import ListRootsResult

from rebut.blocking import in_thread
from rebut.case.entries import Added
from rebut.case.sources import is_statement
from rebut.errors import InputError, NoSuchRun
from rebut.record import listing, runs
from rebut.record.history import Link
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.report.sharing.redaction import Redactor
from rebut.runner.origins import find_origin
from rebut.sources.candidates import is_url

_WIDEN = "Its operator can name a folder with `rebut mcp --root DIR`."


def client_roots(ctx: Context) -> ListRoots | ListRootsResult:
    """Ask the client for its roots, if it has any. The SDK asks in the way that the protocol's version needs."""
    capabilities = ctx.client_capabilities
    return ListRoots() if capabilities and capabilities.roots is not None else ListRootsResult(roots=[])


def root_paths(listed: ListRootsResult) -> list[Path]:
    addresses = [urlsplit(str(root.uri)) for root in listed.roots]
    return [real_path(url2pathname(address.path)) for address in addresses if address.netloc in ("", "localhost")]


def real_path(path: str | Path) -> Path:
    """Follow every link, `~` and `..` in a path."""
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111  Path.expanduser raises for an unknown user.


@dataclass(frozen=True)
class Reach:
    """What one tool call may read. `own_runs` are the ids of those that this server began."""

    roots: Sequence[Path]
    web: bool
    own_runs: Collection[str]
    store: str | None

    def documents(self, docs: Sequence[str] | None) -> list[str]:
        """Give the real path of each document, or refuse one that is out of reach."""
        return [self._document(given) for given in docs or []]

    async def run_id(self, prefix: str) -> str:
        """Give a run's whole id. A run that is out of reach gets the same answer as one that does not exist."""
        return (await self.run(prefix)).id

    async def run(self, prefix: str) -> StoredRun:
        return await in_thread(lambda: self._find(prefix))

    async def origin(self, prefix: str, link: Link, *, reads_folders: bool = False) -> str:
        """Give the id of a run or case to go on from, if all that the new run would read is within reach."""
        address = (await self.run(prefix)).address
        await in_thread(lambda: self._require_origin(address, link, reads_folders=reads_folders))
        return address

    def _require_origin(self, address: str, link: Link, *, reads_folders: bool) -> None:
        with Store(self.store) as store:
            origin = find_origin(store, address, link)
            base = runs.get(store, origin.base)
            is_within = self._has_run(store, origin.run) and (base is None or self._has_run(store, base))
        folders = origin.case.sources.folders if reads_folders else {}
        if not (is_within and all(map(self._places, folders))):
            raise InputError(f"That case also reads outside the folders that this server may read. {_WIDEN}")

    def _find(self, prefix: str) -> StoredRun:
        with Store(self.store) as store:
            try:
                run = runs.find(store, prefix)
            except InputError:
                run = None
            if run and self._has_run(store, run):
                return run
        raise NoSuchRun(f"'{prefix}' names no single run within this server's folders. `runs` lists them. {_WIDEN}")

    def run_ids(self, store: Store) -> Iterator[str]:
        """Yield the runs within reach, newest first."""
        for listed in listing.matching(store, ""):
            run = runs.get(store, listed.id)
            if run and self._has_run(store, run):
                yield run.id

    def redact(self, message: str) -> str:
        return Redactor({f"{root}{os.sep}": "" for root in self.roots}).redact(message)

    def _document(self, given: str) -> str:
        if is_url(given):
            if not self.web:
                raise InputError("This server does not fetch web pages. Its operator can allow that with --web.")
            return given
        places = self._places(given) if given and "\0" not in given else []
        if not places:
            raise InputError(f"'{given}' is outside the folders that this server may read. {_WIDEN}")
        for place in places:
            if os.path.exists(place):  # noqa: PTH110  Path.exists raises on a name too long.
                return str(place)
        raise InputError(f"'{given}' does not exist.")

    def _places(self, path: str) -> list[Path]:
        """List the places within the roots that a path may mean. A relative one is tried in each root."""
        expanded = os.path.expanduser(path)  # noqa: PTH111
        candidates = [real_path(folder / expanded) for folder in (*self.roots, Path.cwd())]
        return [place for place in candidates if any(place.is_relative_to(root) for root in self.roots)]

    def _has_run(self, store: Store, run: StoredRun) -> bool:
        """Say whether a run is within reach.

        It carries on its parent's claims and context, so the parent must be too.
        """
        parent = runs.get(store, run.parent) if run.parent else None
        if parent and not self._has_run(store, parent):
            return False
        options, is_own = run.spec["options"], run.id in self.own_runs
        if (options.get("namespace") and not is_own) or (run.format == "contest" and not parent):
            return False  # It holds what other runs read, and nothing says where.
        sources = runs.case_of(store, run).sources
        read = [file for file in (*sources.files.values(), *sources.drafts.values()) if not file.erased]
        if not self.web and any(is_url(file.name) for file in read):
            return False
        workspace = options.get("workspace")
        if workspace and not self._places(workspace):
            return False
        files = [file for file in read if not (is_url(file.name) or is_statement(file.name))]
        if not files:
            return bool(workspace) or is_own
        return all(map(self._has_file, files))

    def _has_file(self, file: Added) -> bool:
        """Tell whether a file was read within the roots. For an upload, a file there must have the same content."""
        if file.origin:
            return bool(self._places(file.origin))
        return any(_has_content(place, file.digest) for name in (file.name, file.path) for place in self._places(name))


def _has_content(path: Path, digest: str) -> bool:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113  Never raises.
        return False
    with path.open("rb") as file:
        content = hashlib.file_digest(file, "sha256").hexdigest()
    return digest.startswith(content)
