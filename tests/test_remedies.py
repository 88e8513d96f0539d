"""A remedy is stored as a code, and each face words it."""

import ast
import json
import pickle
import re
from string import Formatter

import pytest
from helpers import ROOT
from sqlalchemy import Text, select, type_coerce

import rebut
from rebut.record import runs, tables
from rebut.record.events import Notice
from rebut.record.journal import Journal
from rebut.record.messages import encode
from rebut.record.store import Store
from rebut.remedies import Message, Remedy, for_pages
from rebut.server.pages.views import view

COMMAND_LINE = re.compile(r"(?<![\w-])--[a-z]|\.env\b|`rebut |_API_KEY")
# These speak only to someone at a terminal: of paths, files and options that no request can name.
COMMAND_ONLY = re.compile(
    r"^(cli|mcp|api|studies/(cluster|rate|tournament/assembly)|sources/(candidates|exclusions|editions|web/services))"
    r"|^(remedies|options/base|record/store|report/document|models/(catalog|providers)|server/(app|guard))"
    r"|^(runner/(assembly|casting|checkup)|formats/(check/claim_files|plan/estimate))"
)


def messages(source):
    """Each string that the code builds, with "x" in its blanks. Docstrings, flags, fields and patterns are left out."""
    passed = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr):
            passed.add(node.value)
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("Flag", "Field", "re.compile"):
            passed.update(ast.walk(node))
        elif isinstance(node, ast.JoinedStr) and node not in passed:
            passed.update(node.values)
            yield "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
        elif isinstance(node, ast.Constant) and node not in passed and " " in str(node.value):
            yield str(node.value)


def test_no_message_that_can_reach_a_page_keeps_advice_for_the_command_line():
    root = ROOT / "src" / "rebut"
    files = [path for path in root.rglob("*.py") if not COMMAND_ONLY.search(path.relative_to(root).as_posix())]
    said = [text for file in files for text in messages(file.read_text(encoding="utf-8")) if COMMAND_LINE.search(text)]
    assert said == []


def test_no_remedy_is_put_in_an_f_string_which_would_lose_its_code():
    found = [
        f"{file.name}:{node.lineno}"
        for file in (ROOT / "src" / "rebut").rglob("*.py")
        if "Remedy." in (source := file.read_text(encoding="utf-8"))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FormattedValue) and ast.unparse(node.value).startswith("Remedy.")
    ]
    assert found == []


@pytest.mark.parametrize("remedy", Remedy)
def test_each_remedy_is_worded_for_both_faces_with_its_cause_kept(remedy):
    blanks = {name: "{a} b" for _, name, _, _ in Formatter().parse(remedy.command) if name}
    message = pickle.loads(pickle.dumps(Message("The cause. ", remedy(**blanks))))
    assert message == "The cause. " + remedy.command.format(**blanks)
    assert for_pages(message) == "The cause. " + remedy.page.format(**blanks)
    assert not COMMAND_LINE.search(for_pages(message))


def page_of(run_id):
    with Store(None) as store:
        return view(store, runs.find(store, run_id), rebut.show(run_id))


def test_a_stored_remedy_is_a_code_that_each_face_words(decide, tmp_path):
    result = decide(max_calls=1)
    with Store(None) as store, store.reading() as connection:
        stored = connection.scalar(select(type_coerce(tables.runs.c.stop_reason, Text)))
        stored += json.dumps(connection.scalars(select(tables.events.c.body)).all())
    assert "MORE_CALLS" in stored and "VARY_CAST" in stored and "--" not in stored

    for_programs = json.loads(rebut.export(result.id, "json"))
    assert result.stop_reason == "The cap of 1 calls is reached. Resume with a higher --max-calls."
    assert for_programs["stop_reason"] == result.stop_reason
    assert any(notice.endswith("Use --role to vary the cast.") for notice in for_programs["notices"])

    rebut.export_site(result.id, tmp_path / "site")
    in_site = json.loads((tmp_path / "site" / "data" / f"{result.id}-view.json").read_text(encoding="utf-8"))
    for page in (page_of(result.id).model_dump(mode="json"), in_site):
        assert page["remedy"] == "more_calls"
        assert page["result"]["stop_reason"] == "The cap of 1 calls is reached. Press Resume and allow more calls."
        assert Remedy.VARY_CAST.page in json.dumps(page["memo"])
        assert not COMMAND_LINE.search(json.dumps(page["memo"]))


def test_text_that_looks_like_a_remedy_stays_text(decide):
    run_id = decide(max_calls=1).id
    coded = encode(Remedy.FORK())
    for text in (Remedy.FORK.command, json.dumps(coded), json.dumps({"message": coded}), '{"message": '):
        with Store(None) as store:
            journal = Journal(store, run_id, run_id)
            journal.add_event(Notice(text=text))
            journal.stop(text)
        page = page_of(run_id)
        assert (page.result.stop_reason, page.result.notices[-1], page.remedy) == (text, text, None)
