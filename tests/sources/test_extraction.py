import io
import sys

import pytest
from helpers import MOTION, write_files
from reportlab.pdfgen.canvas import Canvas

import rebut
from rebut.errors import InputError
from rebut.readers import dispatch, worker
from rebut.sources.files import try_paths

pytestmark = pytest.mark.workers

FAULTY_WORKER = """
import os, time
from rebut.readers import dispatch, worker
real = dispatch.read
def read(reader, name, data):
    print("A library's chatter.", flush=True)
    if name == "crash.html":
        os.abort()
    if name == "hang.html":
        time.sleep(600)
    return real(reader, name, data)
dispatch.read = read
worker.serve()
"""


@pytest.fixture
def folder(tmp_path):
    folder = write_files(tmp_path / "folder", {"a.html": "<p>The rent is low.</p>", "b.txt": "The roof leaks."})
    canvas = Canvas(data := io.BytesIO())
    for text in ("The lease runs for ten years.", "It may be ended after five.", "Notice is six months."):
        canvas.drawString(72, 400, text)
        canvas.showPage()
    canvas.save()
    (folder / "c.pdf").write_bytes(data.getvalue())
    return folder


def test_files_are_counted_as_they_are_read_and_are_read_once(folder, server, monkeypatch):
    heard = []
    preview = rebut.preview(folder, on_event=heard.append)
    assert [file.path for file in preview.read] == ["a.html", "b.txt", "c.pdf"]
    assert (heard[0].text, heard[0].share) == ("Reading the documents: 0 of 3 files", 0)
    assert (heard[-1].text, heard[-1].share) == ("Reading the documents: 3 of 3 files, 3 pages", 1)

    read_again, real = [], worker.Worker.read
    monkeypatch.setattr(worker.Worker, "read", lambda *given: read_again.append(given[1]) or real(*given))
    settings = {"model": "compat:m-1", "base_url": server.url, "docs": folder}
    assert rebut.preview(folder) == preview
    rebut.estimate("decide", MOTION, **settings)
    write_files(folder, {"b.txt": "The roof was mended."})
    assert len(rebut.decide(MOTION, **settings).sources.read) == 3
    assert read_again == ["b.txt"]


@pytest.mark.slow
def test_a_reader_that_crashes_or_hangs_costs_only_its_file(folder, monkeypatch):
    monkeypatch.setattr(worker, "COMMAND", [sys.executable, "-c", FAULTY_WORKER])
    write_files(folder, {"crash.html": "<p>One, and the largest of these pages.</p>"})
    reading = try_paths([folder])
    assert [file.path for file in reading.files] == ["a.html", "b.txt", "c.pdf"]
    assert [entry.reason for entry in reading.skipped] == ["its reader crashed; the file may be damaged"]

    monkeypatch.setattr(worker, "MAX_SILENCE", 1)
    [skipped] = try_paths([write_files(folder / "other", {"hang.html": "<p>Two.</p>"})]).skipped
    assert skipped.reason == "its reader made no progress in 1 seconds"


def test_a_fault_in_a_reader_skips_its_file_and_quotes_nothing(tmp_path, monkeypatch):
    real = dispatch.read
    monkeypatch.setattr(dispatch, "read", lambda *given: {}["private"] if given[1] == "a.txt" else real(*given))
    reading = try_paths([write_files(tmp_path / "folder", {"a.txt": "One.", "b.txt": "Two."})])
    assert [file.path for file in reading.files] == ["b.txt"]
    assert [entry.reason for entry in reading.skipped] == ["it is damaged, or its reader failed (KeyError)"]


@pytest.mark.parametrize("given", ["folder", "folder/old.doc"])
def test_asking_for_a_skipped_file_gives_the_reason(tmp_path, given):
    write_files(tmp_path / "folder", {"a.txt": "One.", "old.doc": "Two."})
    with pytest.raises(InputError, match=r"old\.doc was not read: .* save it as \.docx"):
        rebut.preview(given, source="old.doc")
