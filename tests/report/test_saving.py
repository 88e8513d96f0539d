"""A write that fails loses nothing, and exporting a site again touches only Rebut's files."""

import errno
import itertools
import os
import stat
from pathlib import Path

import pytest
from helpers import write_files

import rebut
from rebut.cli import output


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def fill_disk(monkeypatch, *, after):
    """Let so many files be written, and then report a full disk."""
    written = itertools.count()

    def fsync(_):
        if next(written) >= after:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)


def test_a_full_disk_leaves_the_earlier_memo_and_no_draft(monkeypatch):
    before = contents(write_files(Path("out"), {"memo.docx": "earlier"}))
    fill_disk(monkeypatch, after=0)
    with pytest.raises(rebut.InputError, match="No space left"):
        output.write(b"later", Path("out/memo.docx"))
    assert contents("out") == before


@pytest.mark.skipif(os.name == "nt", reason="links, modes and pipes differ")
def test_a_file_keeps_its_mode_and_its_links_and_a_pipe_stays_a_pipe():
    memo, link, pipe = write_files(Path(), {"memo.md": "earlier"}) / "memo.md", Path("link.md"), Path("pipe")
    memo.chmod(0o600)
    link.symlink_to(memo)
    output.write("later", link)
    assert (link.is_symlink(), memo.read_text(), stat.S_IMODE(memo.stat().st_mode)) == (True, "later", 0o600)
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        output.write("piped", pipe)
        assert (reader.read(), pipe.is_fifo()) == (b"piped", True)


def test_exporting_a_site_again_replaces_only_rebuts_files_or_else_nothing(decide, monkeypatch):
    first, second = decide(), decide()
    rebut.export_site(first.id, "site", with_prompts=True)
    own = {"CNAME": "a", "data/figures.csv": "b", "data/2026-events.json": "c", "data/more/runs.json": "d"}
    before = contents(write_files(Path("site"), own))
    with monkeypatch.context() as patch:
        fill_disk(patch, after=6)
        for folder in ("site", "new"):
            with pytest.raises(rebut.InputError, match="No space left"):
                rebut.export_site(second.id, folder)
    assert (contents("site"), contents("new")) == (before, {})
    for folder in ("site", "new"):
        rebut.export_site(second.id, folder)
    fresh = {path.relative_to("new").as_posix(): data for path, data in contents("new").items()}
    again = {path.relative_to("site").as_posix(): data for path, data in contents("site").items()}
    assert again == fresh | {name: text.encode() for name, text in own.items()}
