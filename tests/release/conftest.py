import os
from pathlib import Path

import frozen
import pytest
from helpers import write_files

from rebut.runner import registry


@pytest.fixture(autouse=True)
def plugin(monkeypatch):
    """Install the releases' example of a format of one's own."""
    monkeypatch.syspath_prepend(frozen.HERE / "plugin")
    registry.installed.cache_clear()
    yield
    registry.installed.cache_clear()


@pytest.fixture(params=frozen.REVISIONS)
def release(request):
    return request.param


@pytest.fixture
def unmigrated(request, release, server, tmp_path):
    """Make a frozen store the default one, not yet migrated, and return what its release showed of it."""
    if "database" in request.fixturenames:
        request.getfixturevalue("database")
    path = Path(os.environ["REBUT_HOME"], "rebut.db")
    frozen.write_sqlite(frozen.script(release), path, write_files(tmp_path, frozen.FILES), server.url)
    if address := os.environ.get("REBUT_STORE"):
        frozen.copy(path, address, frozen.REVISIONS[release])
    return frozen.shown(release, tmp_path)


@pytest.fixture
def shown(release, server, tmp_path):
    """Do the same with a store that has been migrated, which is done only once for all tests."""
    path = Path(os.environ["REBUT_HOME"], "rebut.db")
    frozen.write_sqlite(frozen.migrated_script(release), path, write_files(tmp_path, frozen.FILES), server.url)
    return frozen.shown(release, tmp_path)
