import io
import zipfile

import pytest
from helpers import write_files
from hypothesis import given, settings
from hypothesis import strategies as st

import rebut
from rebut.errors import InputError
from rebut.sources import archives
from rebut.sources.candidates import Upload
from rebut.sources.files import try_paths

FILES = {"lease.txt": "The rent is £900.", "quotes/a.csv": "Item,Cost\nRoof,1200\n", "quotes/b.md": "# B\n\nNo roof."}


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def texts(reading):
    return {file.path: file.documents[0].text for file in reading.files}


def reasons(data):
    return {entry.source: entry.reason for entry in try_paths([Upload("z.zip", data)]).skipped}


def test_a_zip_reads_as_its_folder_does_and_nothing_is_written(tmp_path):
    folder = texts(try_paths([write_files(tmp_path / "folder", FILES)]))
    (tmp_path / "outer").mkdir()
    (bundle := tmp_path / "outer" / "Bundle.ZIP").write_bytes(zipped(FILES))
    before = set(tmp_path.rglob("*"))

    assert len(folder) == 3
    assert texts(try_paths([bundle])) == folder
    assert texts(try_paths([bundle.parent])) == {f"Bundle.ZIP/{path}": text for path, text in folder.items()}
    assert set(tmp_path.rglob("*")) == before


def test_what_a_folder_would_skip_is_skipped_in_a_zip():
    link = zipfile.ZipInfo("link.txt")
    link.external_attr = 0o120777 << 16
    files = {".env": "A=1", "a/.gitignore": "*.log", "a/x.log": "x", "b/x.log": "x", link: "../x", "film.mov": "x"}
    assert reasons(zipped(files | {"bad.docx": "x"})) == {
        "z.zip/.env": "it may hold keys or passwords",
        "z.zip/a/.gitignore": "it is hidden",
        "z.zip/a/x.log": "git ignores it",
        "z.zip/bad.docx": "it is corrupt, or not a Word document",
        "z.zip/film.mov": "its type is not one that Rebut reads",
        "z.zip/link.txt": "it is a link",
    }


def test_a_name_cannot_lead_out_of_its_zip():
    reading = try_paths([Upload("z.zip", zipped({"../../up.txt": "One.", "/top.txt": "Two.", "a\\b.txt": "Three."}))])
    assert sorted(texts(reading)) == ["z.zip/a/b.txt", "z.zip/top.txt", "z.zip/up.txt"]


def test_a_name_in_utf8_that_is_not_marked_so_is_read():
    data = zipped({"Angebot M__ller f__r K__ln.txt": "Eins."})
    data = data.replace(b"M__ller f__r K__ln", "Müller für Köln".encode())
    assert list(texts(try_paths([Upload("z.zip", data)]))) == ["z.zip/Angebot Müller für Köln.txt"]


def test_nesting_is_limited():
    data = zipped({"4.txt": "Four."})
    for depth in (3, 2, 1):
        data = zipped({f"{depth}.txt": f"Level {depth}.", "in.zip": data})
    assert len(try_paths([Upload("z.zip", data)]).files) == 3
    assert reasons(data) == {"z.zip/in.zip/in.zip/in.zip": "it is a zip more than 3 zips deep; unpack it"}


def test_the_limits_count_inner_zips_and_refuse_the_whole(monkeypatch):
    inner = zipped({"a.txt": "a " * 400_000, "b.txt": "b"})
    data = zipped({"one.zip": inner, "two.zip": inner})
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1_000_000)
    assert reasons(data) == {"z.zip": "it unpacks to more than 1 MB; unpack it, and name the folder"}
    monkeypatch.setattr(archives, "MAX_MEMBERS", 3)
    assert reasons(data) == {"z.zip": "it holds more than 3 files; unpack it, and name a smaller folder"}


def test_a_zip_that_cannot_be_read_says_why():
    assert reasons(b"PK no") == {"z.zip": "it is corrupt, or not a zip file"}
    assert reasons(zipped({})) == {"z.zip": "it holds no files"}
    assert "unusual way" in reasons(zipped({"a.txt": "One."}, zipfile.ZIP_BZIP2))["z.zip/a.txt"]
    locked = bytearray(zipped({"a.txt": "One."}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    assert "encrypted" in reasons(bytes(locked))["z.zip/a.txt"]


@settings(max_examples=60)
@given(st.integers(0, 400), st.integers(0, 255))
def test_a_damaged_zip_gives_true_text_or_a_reason(position, byte):
    data = bytearray(zipped(FILES))
    whole = texts(try_paths([Upload("z.zip", bytes(data))]))
    data[position % len(data)] = byte
    reading = try_paths([Upload("z.zip", bytes(data))])
    assert set(texts(reading).values()) <= set(whole.values())
    assert len(reading.files) == 3 or reading.skipped


def test_a_bare_reopening_sees_what_changed_in_a_zip(decide, server, docs, tmp_path):
    files = {path.name: path.read_text() for path in docs.iterdir()}
    (bundle := tmp_path / "bundle.zip").write_bytes(zipped(files))
    first = decide(docs=bundle)
    with pytest.raises(InputError, match="Nothing here is new"):
        rebut.reopen(first.id)

    gone = min(files)
    bundle.write_bytes(zipped({name: text for name, text in files.items() if name != gone} | {"new.txt": "News."}))
    assert {file.path for file in rebut.reopen(first.id).sources.read} == files.keys() - {gone} | {"new.txt"}


def test_an_entry_with_no_name_is_skipped():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("?.txt", "It has lost its name.")
        archive.writestr("b.txt", "It is read.")
    reading = try_paths([Upload("z.zip", data.getvalue().replace(b"?.txt", b"\0.txt"))])
    assert ([file.path for file in reading.files], len(reading.skipped)) == (["z.zip/b.txt"], 1)
