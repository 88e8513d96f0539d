"""The README's and the tutorial's commands, run as they are written against the stand-in."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, configure

import rebut
from rebut.cli import application

PLACEHOLDERS = {"RESEARCH": "research", "DECISION": "decide", "RUN": "decide"}


@pytest.fixture(autouse=True)
def clone(server, tmp_path, monkeypatch):
    """A folder with the examples, in which every provider and the default model are the stand-in."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    configure(f'model = "compat:m-1"\nbase_url = "{server.url}"')
    for provider in ("anthropic", "openai"):
        monkeypatch.setenv(f"{provider.upper()}_API_KEY", "the-right-key")
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.settings(f"{provider}:")["base_url"])
    monkeypatch.setattr("sys.stdin", None)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"))


def filled(word):
    """A word with what the reader is told to put in its place."""
    if word in PLACEHOLDERS:
        return next(each.id for each in reversed(rebut.runs()) if each.format == PLACEHOLDERS[word])
    if word.startswith("CLAIM="):
        return word.replace("CLAIM", rebut.show(filled("DECISION")).claims[-1].id)
    return os.path.expandvars(word)


@pytest.mark.parametrize(
    ("page", "formats"),
    [
        ("README.md", {"decide", "ask", "research", "check", "plan", "match"}),
        ("docs/tutorial.md", {"research", "decide", "ask", "plan"}),
    ],
)
def test_every_command_runs(page, formats, serve, monkeypatch):
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        match [filled(word) for word in shlex.split(line, comments=True)]:
            case [] | ["python", "scripts/start.py", _]:  # These install Rebut, and run these very tests.
                pass
            case ["export", setting]:
                monkeypatch.setenv(*setting.split("="))
            case ["mkdir", name]:
                Path(name).mkdir()
            case ["rebut", "serve"]:
                assert len(serve().get("runs").json()) == len(rebut.runs())
            case ["rebut", command, *arguments]:
                assert not application(command)([command, *arguments], standalone_mode=False), line
            case _:
                pytest.fail(f"This test cannot run: {line}")
    assert {(each.format, each.status) for each in rebut.runs()} == {(name, "complete") for name in formats}


def test_the_readmes_program_runs(capsys):
    [program] = blocks("README.md", "python")
    exec(program)
    assert "supported" in capsys.readouterr().out
