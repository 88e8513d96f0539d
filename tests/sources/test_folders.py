"""What is read of a repository, of uploads and of web addresses."""

import httpx2
import pytest
from helpers import write_files

from rebut import InputError
from rebut.sources.candidates import Upload
from rebut.sources.files import read_paths
from rebut.sources.web import fetch

KEY = "-----BEGIN PRIVATE KEY-----\n" + "A" * 64


def read(*given):
    reading = read_paths(given)
    return [file.path for file in reading.files], {file.source.split("/")[-1]: file.reason for file in reading.skipped}


@pytest.fixture
def repository(tmp_path):
    texts = ["a.md", "draft.txt", "keep.txt", "build/out.md", "docs/b.md", "docs/c.txt", "docs/d.txt", "data/e.txt"]
    rules = {".gitignore": "*.txt\n!keep.txt\nbuild/\n!\n/data/*\n", "docs/.gitignore": "!d.txt", ".git/HEAD": "main"}
    return write_files(tmp_path / "repository", dict.fromkeys(texts, "Text.") | rules)


def test_what_git_ignores_is_skipped_unless_it_is_named(repository):
    paths, skipped = read(repository)
    assert paths == ["a.md", "docs/b.md", "docs/d.txt", "keep.txt"]
    assert {name for name in skipped if "git ignores" in skipped[name]} == {"build", "draft.txt", "c.txt", "e.txt"}
    assert read(repository / "docs")[0] == ["b.md", "d.txt"]
    assert read(repository / "data")[0] == ["e.txt"]
    paths, skipped = read(repository, repository / "draft.txt")
    assert "draft.txt" in paths and "draft.txt" not in skipped


@pytest.mark.parametrize(
    ("name", "text"),
    [(".env.txt", "A=1"), ("prod.env", "A=1"), ("id_rsa.txt", "x"), ("secrets.yaml", "a: 1"), ("notes.txt", KEY)],
)
def test_a_secret_is_never_read_however_it_is_given(tmp_path, name, text):
    folder = write_files(tmp_path / "in", {name: text, "secrets of success.txt": "Work."})
    for given in (folder, folder / name, Upload(name, text.encode())):
        paths, skipped = read(given, folder / "secrets of success.txt")
        assert paths == ["secrets of success.txt"] and "key" in skipped[name]


def test_what_is_not_read_does_not_count_towards_the_limit(repository, monkeypatch):
    write_files(repository, {f"{n}.o": "x" for n in range(205)} | {"node_modules/x/readme.md": "A package."})
    monkeypatch.setattr("rebut.sources.candidates.MAX_FILES", 4)
    paths, skipped = read(repository)
    assert len(paths) == 4 and "its type" in skipped["5 more"]


def test_uploads_keep_their_folders_and_two_of_one_name_are_told_apart():
    sent = [("a/r.txt", "1"), ("r.txt", "2"), ("r.txt", "3"), ("r.txt", "3"), ("r (2).txt", "4"), ("..\\b\\r.txt", "5")]
    reading = read_paths([Upload(name, text.encode()) for name, text in [*sent, ("https://a.example/r.txt", "6")]])
    names = ["a/r.txt", "r.txt", "r (3).txt", "r (2).txt", "b/r.txt", "https:/a.example/r.txt"]
    assert [(file.name, file.path) for file in reading.files] == [(name, name) for name in names]


@pytest.fixture
def internet(monkeypatch):
    """No socket is opened: names resolve from a table, and a function answers."""
    pages = {
        "/long": ("text/html", "<p>Eels climb weirs. " * 4_000 + "<p>The end."),
        "/rows.csv": ("text/plain", "Site,Cost\nOak,5"),
        "/film": ("video/mp4", "x"),
    }

    async def resolve(host):
        return ["127.0.0.1" if host == "intranet.example" else "93.184.216.34"]

    def answer(request):
        kind, text = pages[request.url.path]
        return httpx2.Response(200, headers={"Content-Type": kind}, stream=httpx2.ByteStream(text.encode()))

    monkeypatch.setattr(fetch, "resolve", resolve)
    monkeypatch.setattr(fetch, "connect", lambda: httpx2.AsyncClient(transport=httpx2.MockTransport(answer)))


def test_a_web_address_is_read_whole_by_its_type(internet):
    page, rows = read_paths(["https://a.example/long", "https://a.example/rows.csv?v=2"]).files
    assert page.name == "https://a.example/long" and page.documents[0].text.endswith("The end.")
    assert "Site: Oak; Cost: 5" in rows.documents[0].text


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("http://intranet.example/long", "private address"),
        ("https://a.example/film", "not a web page"),
        ("https://me:hunter2@a.example/long", r"read\. https://a\.example/long: it is not a plain web address"),
    ],
)
def test_a_web_address_is_held_to_the_limits_on_fetching(internet, url, reason):
    with pytest.raises(InputError, match=reason):
        read_paths([url])
