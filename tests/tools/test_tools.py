"""Tools: their bounds, their approval, and that none with effects is run twice."""

import os
import socket
import subprocess
import sys
import time
from decimal import Decimal
from pathlib import Path

import pytest
from helpers import ROOT, TASK, cli, configure, executes, start_cli, write_files
from hypothesis import given
from hypothesis import strategies as st
from standin.players import move

import rebut
from rebut.tools.builtin import calculate
from rebut.tools.tool import ToolError
from rebut.tools.workspace import PAGE, Workspace

NOTES = ROOT / "tests" / "standin" / "notes_server.py"
SECRET = "a-long-secret-token"


def test_file_tools_cannot_leave_the_workspace(plan, server, workspace, tmp_path):
    outside = write_files(tmp_path / "outside", {"secret.md": "classified"})
    write_files(tmp_path, {"workspace-2/secret.md": "classified", "workspace/.env": "classified"})
    (workspace / "door").symlink_to(outside)
    (workspace / "soft.md").symlink_to(outside / "secret.md")
    (workspace / "dangling.md").symlink_to(outside / "new.md")
    os.link(outside / "secret.md", workspace / "hard.md")
    paths = ["../outside/secret.md", str(outside / "secret.md"), "door/secret.md", "door/new.md", "soft.md", "hard.md"]
    paths += ["dangling.md", "../workspace-2/secret.md", ".env", "C:\\secret.md", "a\0.md"]
    reads, writes = [move("read_file", path=p) for p in paths], [move("write_file", path=p, content="x") for p in paths]
    server.script = executes(*reads, *writes, move("list_files", folder="door"), move("list_files"))
    result = plan()  # With nobody to ask: a call that is bound to fail is not put up for approval.
    assert [use.ok for use in result.steps] == [False] * (2 * len(paths) + 1) + [True]
    assert not any("classified" in request.text for request in server.requests)
    assert [(path.name, path.read_text()) for path in outside.iterdir()] == [("secret.md", "classified")]


def test_every_overwritten_version_stays_recoverable(plan, server, workspace):
    (workspace / "report.md").write_bytes(b"caf\xe9\r\n")
    server.script = executes(*(move("write_file", path="report.md", content=text) for text in ("one", "two")))
    asked = []
    result = plan(approve=lambda approval: not asked.append(approval))
    assert [(workspace / change.backup).read_bytes() for change in result.files_changed] == [b"caf\xe9\r\n", b"one"]
    assert asked[0].question.startswith("It replaces report.md")


def test_a_linked_backup_folder_stops_the_write(workspace, tmp_path):
    (workspace / ".rebut-backups").symlink_to(tmp_path)
    with pytest.raises(ToolError, match="nothing was written"):
        Workspace(str(workspace)).write_file("figures.txt", "gone")


def test_a_long_file_is_read_in_parts(workspace):
    (workspace / "long.txt").write_text("é" * PAGE + "the end", encoding="utf-16")
    tools = Workspace(str(workspace))
    assert tools.read_file("long.txt").text.endswith(f"read on with start={PAGE}]")
    assert tools.read_file("long.txt", PAGE).text == "the end"


@pytest.mark.parametrize(
    ("settings", "written"),
    [
        ({"yes": True}, True),
        ({"approval": {"write_*": "allow"}}, True),
        ({"approve": lambda _: True}, True),
        ({"approve": lambda _: False}, False),
        ({"approve": lambda _: "no"}, False),
        ({"yes": True, "approval": {"*": "allow", "write_file": "deny"}}, False),
    ],
)
def test_a_write_needs_approval(plan, workspace, settings, written):
    result = plan(**settings)
    assert (result.status, result.steps[1].ok, (workspace / "report.md").exists()) == ("complete", written, written)


def test_a_finished_call_is_not_repeated_and_a_missing_tool_is_named(plan, server):
    sent = []

    async def send(to: str, copy: bool = False) -> dict:
        """Send a letter."""
        sent.append((to, copy))
        return {"sent": to}

    server.script = executes(move("send", to="a", copy="true"), move("send", to="b"))
    stopped = plan(tools=[send], approve=lambda approval: approval.arguments["to"] == "a" or None)
    assert "send, which is missing now" in rebut.resume(stopped.id, yes=True).stop_reason
    assert rebut.resume(stopped.id, tools=[send], yes=True).steps[0].output == '{"sent": "a"}'
    assert sent == [("a", True), ("b", False)]


@pytest.mark.parametrize(("answer", "runs"), [("skip", 1), ("rerun", 2)])
def test_a_call_in_flight_is_asked_about_and_not_rerun(server, workspace, tmp_path, answer, runs):
    source = "import time\ndef pay() -> str:\n    with open('paid', 'a') as f: f.write('x')\n"
    write_files(tmp_path, {"bank.py": source + "    time.sleep(60 * (open('paid').read() == 'x'))\n    return 'Paid.'"})
    server.script = executes(move("pay"))
    options = ["-m", "compat:m", "--base-url", server.url, "--tool", "bank.py:pay", "--allow", "pay"]
    with start_cli("plan", TASK, "--workspace", workspace, *options) as process:
        while not (Path("paid").exists() and Path("paid").read_text()):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        process.kill()
    stopped = rebut.resume(rebut.runs()[0].id, yes=True)
    assert (stopped.status, stopped.pending.kind, Path("paid").read_text()) == ("stopped", "interrupted", "x")
    assert cli("resume", stopped.id, "--interrupted", answer).returncode == 0
    assert (len(Path("paid").read_text()), rebut.show(stopped.id).steps[0].ok) == (runs, answer == "rerun")


@pytest.fixture(params=["stdio", "http"])
def notes(request, tmp_path, monkeypatch):
    """The configuration names a real MCP server process, which writes to the file that this gives."""
    monkeypatch.setenv("NOTES_TOKEN", SECRET)
    command = [sys.executable, str(NOTES), str(tmp_path / "notes")]
    if request.param == "stdio":
        monkeypatch.setenv("OPENAI_API_KEY", "not-for-the-server")
        configure(f'[plan.mcp.notes]\ncommand = {command}\nenv = ["NOTES_TOKEN"]')
        yield tmp_path / "notes"
        return
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    configure(f'[plan.mcp.notes]\nurl = "http://127.0.0.1:{port}/mcp"\nkey_variable = "NOTES_TOKEN"')
    with subprocess.Popen([*command, str(port)]) as process:
        while process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield tmp_path / "notes"
        process.kill()


def test_an_mcp_servers_tools_are_used_with_approval(plan, server, notes):
    server.script = executes(move("notes_add", text=7), move("notes_add", text="hello", times=2), move("notes_fail"))
    stopped = plan()
    assert (stopped.pending.tool, stopped.steps[0].output[:13], notes.exists()) == ("notes_add", "Bad arguments", False)
    result = rebut.resume(stopped.id, yes=True)
    assert ([use.ok for use in result.steps], notes.read_text()) == ([False, True, False], "hello\nhello\n")
    assert "Broken: [key] unseen" in result.steps[2].output and SECRET not in rebut.export(result.id, "json")


def test_an_mcp_server_that_does_not_start_is_named_before_any_call(plan, server):
    configure('[plan.mcp.notes]\ncommand = ["no-such-program"]')
    with pytest.raises(rebut.InputError, match="not installed"):
        plan()
    configure(f"[plan.mcp.notes]\ncommand = {[sys.executable, '-c', 'pass']}")
    assert "Cannot use the MCP server notes" in plan().stop_reason
    assert not server.requests


@pytest.mark.parametrize(
    ("expression", "value"),
    [("0.1 + 0.2", "0.3"), ("round(2.675, 2)", "2.68"), ("sum([100, 200]) * 2^3", "2400"), ("-sqrt(16) / 8", "-0.5")],
)
def test_the_calculator_works_in_decimals(expression, value):
    assert calculate(expression) == value


@pytest.mark.parametrize("expression", ["1/0", "9**9**9", "open('x')", "(1).real", "1,200 + 5", "(" * 900, "0x10", ""])
def test_the_calculator_does_nothing_else(expression):
    with pytest.raises(ToolError):
        calculate(expression)


@given(st.lists(st.decimals(-(10**9), 10**9, places=2), min_size=1, max_size=20))
def test_sums_of_money_are_exact(amounts):
    assert Decimal(calculate(" + ".join(map(str, amounts)))) == sum(amounts)
