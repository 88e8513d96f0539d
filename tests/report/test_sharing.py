"""Marked text is planted wherever a run keeps something private, and every export of it is searched for the marks."""

import asyncio
import json
import random
import re
import socket
from pathlib import Path

import pytest
from helpers import AGAINST, FOR, MOTION, TASK, always, executes, is_bull_opening, is_ruling, reads, write_files
from hypothesis import given
from hypothesis import strategies as st
from marks import exports_of, gossip
from mcp import Client
from standin import Answer, play
from standin.players import move, point, shown

import rebut
from rebut.mcp import create_server
from rebut.readers.document import Document, Table, TableRow
from rebut.record.documents import SourceFile
from rebut.record.results import Record, Result
from rebut.report.sharing import SharedRun
from rebut.report.sharing.redaction import Redactor, without_paths
from rebut.runner.config import Config

KINDS = ("folder", "uncited", "name", "skipped", "row", "context", "struck", "key", "password")
QUESTION = "Should we build a tram line?"


class Planted:
    """A folder and settings in which each private thing carries a mark of its own."""

    def __init__(self, root, seed, server, monkeypatch):
        draw = random.Random(seed)
        self.marks = marks = {kind: "".join(draw.choices("bcdfghjkmnpqrstvwxz", k=9)) for kind in KINDS}
        self.root = root / draw.choice(["Jane Doe", "jané", "o'brien (old)"]) / marks["folder"]
        self.payroll = f"{draw.choice(['', 'staff/', 'Staff Pay/'])}payroll {marks['name']}.txt"
        self.salary = f"Dana {marks['uncited']} of the tram line office is paid 91,000 a year."
        self.context = f"Our chair {marks['context']} will retire in May, which nobody knows yet. We must open by June."
        rows = [f"Dana {marks['row']},Absent", "North,The tram line improves its buses", f"Lee {marks['row']},Absent"]
        files = {
            self.payroll: self.salary,
            "a/survey.csv": "\n".join(["Who,Finding", *rows]),
            "a/note.txt": f"The tram line improves access, says postgres://app:{marks['password']}7@db.example/prod.",
            "a/leak.txt": f"The tram line helps {marks['struck']}, who owns the land beside it.",
            f"scan {marks['skipped']}.bin": b"\0",
        }
        self.docs = write_files(self.root / "docs", FOR | AGAINST | files)
        monkeypatch.setenv("REBUT_API_KEY", marks["key"])
        self.cast = {"model": "compat:m-1", "base_url": server.url}
        self.settings = self.cast | {"docs": self.docs, "context": self.context}

    def found_in(self, exports, *, but=()):
        """List each mark that an export holds, with the export's name and the text around the mark."""
        return [
            (kind, name, text[max(0, at - 120) : at + 40])
            for name, text in exports.items()
            for kind, mark in self.marks.items()
            if kind not in but and (at := text.lower().find(mark)) >= 0
        ]


@pytest.fixture
def planted(request, tmp_path, server, monkeypatch):
    return Planted(tmp_path, request.node.name, server, monkeypatch)


def indiscreet(planted):
    """Script a Bull that cites all that helps it, and that repeats private text without citing it."""

    def opening(request):
        cited = [point(text, key) for key, text in shown(request, "for") if re.search("owns|North|postgres", text)]
        repeated = f"{planted.salary} See {planted.docs / planted.payroll}. {planted.context.upper()}"
        return {"points": [*cited, point(repeated), *play(request)["points"]][:4]}

    return always(lambda request: is_bull_opening(request) and "what is new" not in request.prompt, opening)


def play_study(name, planted):
    if name == "compare":
        question = {"question": QUESTION, "answer": "yes", "context": planted.context, "docs": [str(planted.docs)]}
        file = write_files(planted.root, {"questions.jsonl": json.dumps(question)}) / "questions.jsonl"
        return rebut.compare(file, **planted.cast)
    cup = f'models = ["compat:m-1", "compat:m-2"]\nmotions = ["{MOTION}"]\n[match]\nrounds = 0\naudience = 0\n'
    file = write_files(planted.root, {"cup.toml": cup}) / "cup.toml"
    return rebut.tournament(file, **planted.settings | {"model": None})


@pytest.mark.parametrize("name", ["decide", "solo", "panel", "research", "check", "match", "tournament", "compare"])
def test_no_export_of_any_format_holds_what_is_private(name, planted, server):
    server.script = indiscreet(planted)
    if name in ("tournament", "compare"):
        run = play_study(name, planted)
    elif name == "check":
        run = rebut.check("Dana of the office is paid well", **planted.settings)
        assert planted.salary in [sentence.quote for sentence in run.claims[0].nearest]
    else:
        run = rebut.run(name, QUESTION, {}, **planted.settings)
    assert run.status == "complete"
    assert {kind for kind, *_ in planted.found_in({"": rebut.audit(run.id).model_dump_json()})} >= {"folder", "name"}
    assert planted.found_in(exports_of(run.id, printed=True), but=["struck"]) == []


@pytest.mark.parametrize("name", ["decide", "research"])
def test_no_export_of_a_run_after_a_strike_holds_the_struck_text(name, planted, server):
    server.script = indiscreet(planted)
    first = rebut.run(name, QUESTION, {}, **planted.settings)
    assert planted.marks["struck"] in rebut.export(first.id, "json")
    struck = rebut.contest(first.id, strike=["leak.txt", planted.payroll])
    later = [struck, rebut.rejudge(struck.id, model="compat:m-2"), rebut.ask(struck.id, "Who owns the land?")]
    if name == "decide":
        later.append(rebut.reopen(struck.id, context=planted.marks["context"], facts="Fares are free."))
    for run in later:
        assert planted.found_in(exports_of(run.id, printed=run is struck)) == []
    assert "Without a/leak.txt, [uncited file " in rebut.export(struck.id)


def test_no_export_of_a_case_holds_a_struck_file_or_an_earlier_version(decide, docs, server):
    server.script = lambda request: gossip(request, re.compile(r"The tram line harms Zq[^.]+\."))
    steady, edited = (
        "The tram line improves the nights, says the watch.",
        "The tram line harms {} and all who live there.",
    )
    leak = "The tram line harms Zqleaked, who owns the land beside it."
    write_files(docs, {"a.txt": f"{steady} {edited.format('Zqbefore')}", "leak.txt": leak})
    first = decide()
    assert {"Zqbefore", "Zqleaked"} <= set(re.findall(r"Zq\w+", rebut.export(first.id)))
    write_files(docs, {"a.txt": f"{steady} {edited.format('Zqlatest')}"})
    answer = rebut.reopen(first.case)
    research = rebut.research("Who gains?", from_run=first.case, model="compat:m-1", base_url=server.url)
    rebut.contest(research.id, strike="leak.txt")
    assert rebut.show(first.case).id != answer.id

    for name, gone in [(answer.id, ["Zqbefore"]), (first.case, ["Zqbefore", "Zqleaked"])]:
        exports = exports_of(name)
        leaks = [
            (kind, re.search(f".{{,150}}{mark}", text)[0])
            for kind, text in exports.items()
            for mark in gone
            if mark in text
        ]
        assert leaks == []
        assert steady in exports["markdown"] and "Zqlatest" in exports["markdown"]


def test_what_models_wrote_from_a_struck_file_is_withheld_and_what_they_write_later_is_not(decide, docs, server):
    server.script = gossip
    write_files(docs, {"leak.txt": "The tram line harms Zqleaked, whose neighbourhood it crosses."})
    first = decide()
    struck = rebut.contest(first.id, strike="leak.txt")
    answer = "Build it, for the sake of every neighbourhood."
    server.script = always(is_ruling, lambda request: play(request) | {"answer": answer})
    later = rebut.rejudge(struck.id)
    assert "Think of Zqleaked" in rebut.export(first.id, "html")
    for kind in ("html", "json"):
        assert re.findall(".{,150}Zqleaked", rebut.export(struck.id, kind) + rebut.export(later.id, kind)) == []
    memo = rebut.export(later.id)
    assert answer in memo
    assert all(claim.text in memo for claim in later.claims if claim.is_established and claim.side == "for")


def test_no_reply_to_an_assistant_holds_what_is_private(planted, server):
    server.script = indiscreet(planted)
    first = rebut.decide(QUESTION, **planted.settings)
    run = rebut.contest(first.id, strike="leak.txt").id
    calls = {"runs": {}, "show": {"run": run}, "ask": {"run": run, "question": "Who owns the land?"}}

    async def replies():
        async with Client(create_server(Config(**planted.cast), None, roots=[planted.docs])) as client:
            return {tool: (await client.call_tool(tool, given)).model_dump_json() for tool, given in calls.items()}

    texts = asyncio.run(replies())
    assert all(run in text for text in texts.values())
    assert planted.found_in(texts) == []


def test_a_test_of_new_documents_names_only_those_that_it_quotes(planted, decide):
    tested = rebut.contest(decide(context=planted.context).id, docs=planted.docs)
    assert planted.found_in(exports_of(tested.id), but=["struck"]) == []


def test_a_plan_shares_its_work_and_not_what_its_tools_read(planted, server):
    secret = planted.marks["row"]
    write_files(planted.docs, {"figures.txt": f"North: 2\nSouth: 3\nPIN: {secret}", "pin.txt": "4821"})
    readings = [move("read_file", path=name) for name in ("figures.txt", "pin.txt", str(planted.root / "other"))]
    work = [move("calculate", expression="2 + 3"), move("write_file", path="report.md", content="The total is 5.")]
    executor = executes(move("list_files"), *readings, *work)
    browser = reads(("read_file", {"path": planted.payroll}))
    server.script = lambda request: executor(request) or browser(request)
    run = rebut.plan(TASK, workspace=planted.docs, context=planted.context, yes=True, **planted.cast)
    assert planted.salary in [use.output for use in run.read]
    exports = exports_of(run.id)
    assert planted.found_in(exports) == []
    assert '"4821"' not in exports["json"]
    steps = json.loads(exports["json"])["steps"]
    assert (steps[1]["arguments"], steps[4]["output"]) == ({"path": "figures.txt"}, run.steps[4].output)
    assert steps[5]["arguments"]["content"] == "The total is 5."


def test_a_stopped_run_gives_its_reason_without_paths_addresses_or_keys(planted, server):
    refusal = f"Bad key {planted.marks['key']} for {planted.root}/weights near: {planted.salary}"
    server.script = always(is_ruling, Answer(status=401, error=refusal))
    refused = rebut.decide(MOTION, **planted.settings)
    exports = exports_of(refused.id)
    assert planted.found_in(exports, but=["struck"]) == []
    assert "HTTP 401" in exports["markdown"]
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unlistening.getsockname()[1]}/{planted.marks['folder']}"
        unreached = rebut.decide(MOTION, model="compat:m-1", base_url=address)
    assert address in unreached.stop_reason
    assert planted.found_in(exports_of(unreached.id)) == []


def test_a_memo_names_cited_files_counts_the_rest_and_gives_the_criteria(planted, server):
    server.script = indiscreet(planted)
    run = rebut.decide(MOTION, **planted.settings)
    exports = exports_of(run.id)
    exported = json.loads(exports["json"])
    cited = {quotation.path for claim in run.claims for quotation in claim.evidence}
    assert {file["source"] for file in exported["sources"]["read"]} == cited
    assert exported["sources"]["unnamed"] == {"read": len(run.sources.read) - len(cited), "skipped": 1, "unseen": 0}
    for text in ("**Not read:** 1 file", "Requirement: open by June", "— a/survey.csv, "):
        assert text in exports["markdown"]
    for claim in exported["claims"]:
        for quotation in claim["evidence"]:
            text = rebut.source_text(run.id, quotation["source"])
            assert text[quotation["start"] : quotation["end"]] == quotation["quote"]
    passages = json.loads(Path(f"site/data/{run.id}-passages.json").read_bytes())
    [table] = next(passage["parts"] for key, passage in passages.items() if key.startswith("a/survey.csv:"))
    assert ([row["cells"][0] for row in table["rows"]], table["omitted"]) == (["North"], 2)
    assert rebut.show(run.id).context == planted.context


def test_prompts_go_out_only_when_asked_for_and_their_files_are_named(planted, caplog):
    run = rebut.decide(MOTION, **planted.settings)
    exported = json.loads(rebut.export(run.id, "json", with_prompts=True))
    rebut.export_site(run.id, "site", with_prompts=True)
    calls = [call.model_dump() for call in rebut.audit(run.id).calls]
    assert exported["calls"] == json.loads(Path(f"site/data/{run.id}-calls.json").read_bytes()) == calls
    assert [planted.payroll in text for text in (exported["notices"][-1], *caplog.messages)] == [True] * 3
    assert planted.marks["folder"] not in json.dumps(exported)
    with pytest.raises(rebut.InputError, match="Only a JSON export or a site"):
        rebut.export(run.id, "pdf", with_prompts=True)


def test_a_field_that_no_rule_names_is_covered_too(planted):
    path = planted.docs / planted.payroll
    files = [SourceFile(str(path), "digest", [Document(planted.salary)], planted.payroll)]
    unknown = {planted.payroll: [{"deep": [planted.salary, planted.context, str(path), str(planted.root)]}]}
    head = {"id": "1", "format": "new", "status": "complete", "question": MOTION, "created_at": 0}
    result = Result(**head, context=planted.context, novelty=unknown)
    shared = SharedRun(Record(result=result, events=[], calls=[]), files).result
    assert shared.novelty == {
        "[uncited file 1]": [{"deep": ["[withheld].", "[withheld].", "[uncited file 1]", "[a path]"]}]
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Title\n\nBefore. QUOTED After.\n\nMore.", "Title\n\nBefore. QUOTED After.\n\nMore."),
        ("Dana: 91,000\nLee: QUOTED a year\nSam: 45,000", "Lee: QUOTED a year"),
        ("ROW\n\nQUOTED\n\nROW", "\n\nQUOTED\n\n"),
        ("Password: Xk29dhq7w" + " " * 195 + "QUOTED", " " * 195 + "QUOTED"),
        ("a" * 300 + "QUOTED" + "z" * 300, "a" * 200 + "QUOTED" + "z" * 200),
    ],
)
def test_a_quotation_comes_with_a_little_prose_but_no_other_row_or_item(text, expected):
    rows = [TableRow(*found.span(), "", []) for found in re.finditer("ROW", text)]
    files = [SourceFile("a.txt", "digest", [Document(text, tables=[Table("", [], rows)])], "a.txt")]
    start = text.index("QUOTED")
    quotation = {"source": "a.txt", "quote": "QUOTED", "start": start, "end": start + 6}
    result = Result(id="1", format="new", status="complete", question=MOTION, created_at=0, cited=quotation)
    [place] = SharedRun(Record(result=result, events=[], calls=[]), files).surroundings()
    assert text[place.first : place.last] == expected


def test_a_secret_that_an_earlier_release_stored_is_masked():
    text = "The orders are at postgres://app:Xk29dhq7w@db.example/prod"
    quotation = {"source": "a.txt", "quote": text, "start": 0, "end": len(text)}
    result = Result(id="1", format="new", status="complete", question=text, created_at=0, cited=quotation)
    shared = SharedRun(
        Record(result=result, events=[], calls=[]), [SourceFile("a.txt", "digest", [Document(text)], "a.txt")]
    )
    assert shared.result.question == shared.result.cited["quote"] == text.replace("Xk29dhq7w", "[secret masked]")


def test_models_in_folders_of_the_same_name_stay_apart(tmp_path):
    cast = {role: f"local:{tmp_path}/{role}/tuned" for role in ("for", "against")}
    result = Result(id="1", format="match", status="complete", question=MOTION, created_at=0, cast=cast)
    shared = SharedRun(Record(result=result, events=[], calls=[]), []).result
    assert shared.cast == {"for": "local:tuned", "against": "local:tuned (2)"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See HOME/Jane Doe/Acme/plan.txt.", "See …/plan.txt."),
        ("Cannot open 'HOME/jane/acme'.", "Cannot open '[a path]'."),
        (r"In C:\Users\Jane Doe\Acme\plan.docx, page 2", "In …/plan.docx, page 2"),
        (r"In \\server\clients\acme, and ~/clients/acme", "In [a path], and [a path]"),
        ("Version /no-such-api/v1/users, and/or 3 km/h", None),
        ("From https://example.org/tmp/a/b.html on 1/2/2026", None),
    ],
)
def test_absolute_paths_lose_their_folders_and_other_slashes_stay(text, expected, tmp_path):
    assert without_paths(text.replace("HOME", str(tmp_path))) == (expected or text)


PROSE = st.lists(st.text("abcİß字", min_size=2, max_size=6), min_size=7, max_size=12).map(" ".join)


@given(st.lists(PROSE, min_size=1, max_size=8), st.integers(14, 200), st.sampled_from(["", "(", "Z:\n"]))
def test_a_passage_is_withheld_whole_or_cut_short_and_nothing_else_changes(passages, length, before):
    redactor, passage = Redactor({}, passages), passages[0]
    written = passage if length >= len(passage) else passage[:length].rstrip() + "…"
    assert redactor.redact(f"{before}{written}, z") == f"{before}[withheld], z"
    assert Redactor({}, passages, public=passage).redact(f"{written}, z") == f"{written}, z"


def test_a_name_is_found_only_as_a_whole_and_the_longest_wins():
    redactor = Redactor({"pay.csv": "[gone]", "2024 pay.csv": "2024 pay.csv"})
    assert redactor.redact("PAY.csv, repay.csv, pay.csvx, 2024 pay.csv") == "[gone], repay.csv, pay.csvx, 2024 pay.csv"
