"""The commands of the README, the tutorial and the page on the case, run as they are written against the stand-in."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, configure, is_bull_opening, is_ruling
from standin.players import cell, point, ruling, shown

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
    if word == "CASE":
        return rebut.show(filled("DECISION")).case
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


def depot_script(request):
    """Bull adds up the rent and the fit-out, and the judge goes by the sum that it is shown."""
    if is_ruling(request):
        is_over = "577,000" in request.text
        reply = ruling(request, "against" if is_over else "for")
        reply["table"]["for"]["requirement_1"] = cell("fails" if is_over else "meets", "F1")
        return reply | {"reasons": [{"claims": ["F1"], "reason": f"Three years cost £{577 if is_over else 415},000."}]}
    if is_bull_opening(request) and "what is new" not in request.prompt:
        rent, fit_out = (next(key for key, text in shown(request) if word in text) for word in ("rent", "Fitting"))
        inputs = [
            {"name": "rent", "cite": rent, "value": 96_000},
            {"name": "fit_out", "cite": fit_out, "value": 127_000},
        ]
        total = {"label": "Cost over three years", "inputs": inputs, "expression": "3 * rent + fit_out"}
        total |= {"must_be": "<=", "limit": 450_000}
        return {"points": [point("Three years cost £{result}.", rent, fit_out) | {"calculation": total}]}
    return None


def test_the_worked_example_of_a_case_prints_what_the_manual_shows(server, capsys, monkeypatch):
    def comparable(text):
        return re.sub(r"\b[0-9a-f]{12}\b", "ID", " ".join(text.split()))

    server.script = depot_script
    monkeypatch.setenv("COLUMNS", "120")
    session = "".join(blocks("docs/afterwards.md", "console"))
    for line, expected in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", session):
        if runs := rebut.runs():
            line = line.replace("4cdcc067af11", runs[-1].case).replace("77a670ebc9b0", runs[-1].id)
        match shlex.split(line):
            case ["mkdir", name]:
                Path(name).mkdir()
            case ["echo", text, ">", name]:
                Path(name).write_text(text, encoding="utf-8")
            case ["rebut", command, *arguments]:
                assert not application(command)([command, *arguments], standalone_mode=False), line
            case _:
                pytest.fail(f"This test cannot run: {line}")
        printed = comparable(capsys.readouterr().out)
        assert [shown for shown in expected.splitlines() if comparable(shown) not in printed] == []
    assert [run.what_if for run in rebut.runs()] == [True, False, False]
