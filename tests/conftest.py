import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from helpers import AGAINST, FOR, MOTION, ROOT, TASK, write_files
from hypothesis import settings
from llama_server import write_gguf
from servers import App, Postgres
from standin import StandIn

import rebut
from rebut.models import embedded
from rebut.sources import extraction

if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"  # torch's threads spin while they wait, which starves the other worker.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Put in the quick tier each test that needs no server, browser or real model, and is not marked slow."""
    for item in items:
        needs_a_server = {"server", "world", "database", "postgres", "premortem"} & set(item.fixturenames)
        if not (needs_a_server or item.get_closest_marker("embedded") or item.get_closest_marker("slow")):
            item.add_marker(pytest.mark.quick)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every server and browser, so a skip there is a fault."""
    report = yield
    if report.skipped and os.environ.get("REBUT_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def isolated(request, tmp_path, monkeypatch):
    """Each test has its own data folder and no keys. Only the embedded tests may leave loopback, to fetch models."""
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL")) or name.startswith(
            ("AWS_", "AZURE_", "GOOGLE_", "TEMPORAL_", "REBUT_STORE", "REBUT_TOKEN")
        ):
            monkeypatch.delenv(name)
    # Without credentials, the clouds' SDKs would ask the machine's metadata service for some.
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    monkeypatch.setenv("REBUT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("REBUT_OCR", "off")
    monkeypatch.chdir(tmp_path)
    if not request.node.get_closest_marker("workers"):  # Starting processes for a few small files would add minutes.
        monkeypatch.setattr(extraction, "is_little_text", lambda files: True)
    write_files(tmp_path / "home", {"config.toml": "[limits]\nbackoff = 0.01\n"})
    if request.node.get_closest_marker("embedded"):
        if not embedded.available():
            pytest.skip("the `local` extra is not installed")
        return
    monkeypatch.setattr(embedded, "available", lambda: False)
    resolve = socket.getaddrinfo

    def only_loopback(host, *args, **kwargs):
        assert host in ("127.0.0.1", b"127.0.0.1"), f"a test tried to reach {host}"
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)


@pytest.fixture
def server():
    with StandIn() as running:
        yield running


@pytest.fixture
def docs(tmp_path):
    return write_files(tmp_path / "docs", FOR | dict(list(AGAINST.items())[:2]))


@pytest.fixture
def decide(server, docs):
    """`rebut.decide` against the stand-in server, on a small folder that favours the motion."""

    def run(motion=MOTION, **settings):
        return rebut.decide(motion, **{"model": "compat:stand-in-1", "base_url": server.url, "docs": docs} | settings)

    return run


@pytest.fixture
def workspace(tmp_path):
    return write_files(tmp_path / "workspace", {"figures.txt": "North: 2\n    South: 3\n"})


@pytest.fixture
def plan(server, workspace):
    """`rebut.plan` against the stand-in server, whose executor adds two figures and writes report.md."""

    def run(**settings):
        return rebut.plan(TASK, **{"model": "compat:m", "base_url": server.url, "workspace": workspace} | settings)

    return run


@pytest.fixture
def hosted(server, docs):
    """The settings of a run against the stand-in server, on the small folder."""
    return {"model": "compat:m-1", "base_url": server.url, "docs": docs}


@pytest.fixture(scope="session")
def premortem(tmp_path_factory):
    """The environment of a process in which the example format is installed."""
    folder = tmp_path_factory.mktemp("premortem")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT / "examples" / "premortem", check=True, capture_output=True)
    shutil.unpack_archive(next(folder.glob("*.whl")), folder / "site", "zip")
    return {"PYTHONPATH": str(folder / "site")}


@pytest.fixture(scope="session")
def smallest_gguf(tmp_path_factory):
    pytest.importorskip("gguf")
    write_gguf(file := tmp_path_factory.mktemp("gguf") / "model.gguf")
    return file


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, monkeypatch):
    """The default store, on each kind of database."""
    if request.param == "postgresql":
        monkeypatch.setenv("REBUT_STORE", request.getfixturevalue("postgres").new_database())


@pytest.fixture
def serve(server):
    """Starts `rebut serve` with two stand-in models, and gives a client for it."""
    with ExitStack() as started:
        models = ["-m", "compat:m-1", "-m", "compat:m-2", "--base-url", server.url]
        yield lambda *options, **popen: started.enter_context(App(*models, *options, **popen))


@pytest.fixture(params=[False, True], ids=["unstreamed", "streamed"])
def stream(request):
    return request.param
