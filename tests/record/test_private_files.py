"""What Rebut keeps on disk is its owner's alone, and cached text that no run uses does not stay."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import MOTION, write_files

import rebut
from rebut.cli import documents
from rebut.errors import InputError
from rebut.record import cache
from rebut.record.home import home
from rebut.record.store import Store
from rebut.runner.workspaces import new_workspace
from rebut.server.token import access_token
from rebut.sources.candidates import Upload

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
SALARY = "The harbourmaster is paid 91,337 a year."


@pytest.fixture(autouse=True)
def permissive_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def open_to_others(folder):
    """Name what other users can open under a folder, and in the folders under it that they can enter."""
    found = set()
    for path in folder.iterdir():
        if path.stat().st_mode & 0o077:
            found |= {path.name, *(open_to_others(path) if path.is_dir() else ())}
    return found


def files_with(text):
    return [path for path in home().rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def age_cache(days):
    then = time.time() - days * 24 * 60 * 60
    for entry in cache.entries():
        os.utime(entry, (then, then))


@pytest.fixture
def dry_run(hosted, tmp_path):
    payroll = write_files(tmp_path / "payroll", {"pay.txt": SALARY})
    rebut.estimate("decide", MOTION, **hosted | {"docs": payroll})
    assert files_with("harbourmast")


def test_all_that_is_made_in_an_existing_data_folder_is_private(decide):
    home().chmod(0o755)
    with Store():  # It keeps the side files in being.
        decide()
        new_workspace([Upload("pay.txt", SALARY.encode())])
        access_token()
        assert {"rebut.db-wal", "rebut.db-shm", "cache", "token"} < {path.name for path in home().iterdir()}
        assert [path.name for path in home().rglob("*") if path.stat().st_mode & 0o077] == ["config.toml"]
    assert home().stat().st_mode & 0o777 == 0o755


def test_what_was_left_open_is_closed_by_any_use(decide):
    with Store():
        decide()
        new_workspace([Upload("pay.txt", SALARY.encode())])
        for path in home().rglob("*"):
            path.chmod(0o755 if path.is_dir() else 0o644)
        assert len(rebut.runs()) == 1
        assert open_to_others(home()) == {"config.toml"}


@pytest.mark.parametrize("through_a_link", [False, True])
def test_a_named_store_is_private_and_the_users_folder_keeps_its_mode(through_a_link, tmp_path):
    folder = write_files(tmp_path / "team", {"notes.txt": "These are not a database, and are the user's own."})
    Path("link.db").symlink_to(folder / "work.db")
    with Store("link.db" if through_a_link else folder / "work.db"):
        assert (folder / "work.db-wal").exists()
        with pytest.raises(InputError, match="Cannot open the store"):
            Store(folder / "notes.txt")
        assert open_to_others(folder) == {"notes.txt"}
    assert folder.stat().st_mode & 0o777 == 0o777


def test_the_token_is_made_once_and_a_weak_one_is_refused(monkeypatch):
    with ThreadPoolExecutor(8) as threads:
        [token] = set(threads.map(lambda _: access_token(), range(8)))
    (home() / "token").chmod(0o644)
    assert (access_token(), open_to_others(home())) == (token, {"config.toml"})
    (home() / "token").unlink()
    assert access_token() != token
    monkeypatch.setenv("REBUT_TOKEN", "short")
    with pytest.raises(InputError, match="REBUT_TOKEN must be at least 16"):
        access_token()


def test_a_dry_runs_text_expires_after_a_day_and_a_runs_index_after_a_month(dry_run, decide):
    stopped = decide(max_calls=2)
    age_cache(0.9)
    rebut.runs()
    assert files_with("harbourmast")

    age_cache(1.1)
    rebut.runs()
    assert (files_with("harbourmast"), len(cache.entries())) == ([], 1)

    age_cache(31)
    rebut.runs()
    assert cache.entries() == []
    assert rebut.resume(stopped.id, max_calls=99).status == "complete"


def test_clearing_takes_only_what_no_run_has_used(dry_run, decide, capsys):
    decide()
    write_files(cache.cache_root(), {"holiday/photo.txt": "Not Rebut's."})
    documents.cache(clear=True, as_json=True)
    assert json.loads(capsys.readouterr().out).items() >= {"deleted": 1, "indexes": 1, "unused": 0}.items()
    assert files_with("harbourmast") == []
    assert files_with("Not Rebut's.")
