import asyncio
import os
import sys
import threading

from helpers import MOTION, configure, first
from mcp import Client, StdioServerParameters
from standin import Answer

from rebut.mcp import create_server
from rebut.runner.config import Config


def session(server, work, *options):
    arguments = ["-m", "rebut", "mcp", "-m", "compat:m-1", "--base-url", server.url, "--root", ".", *options]

    async def run():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            await work(client)

    asyncio.run(run())


def test_an_assistant_decides_researches_checks_and_reads_stored_runs(server, docs):
    progress = []

    async def hear(count, total, message):
        progress.append((count, message))

    async def work(client):
        tools = {tool.name for tool in (await client.list_tools()).tools}
        for_runs = {"decide", "research", "check", "ask", "reopen", "resume", "wait", "cancel", "runs", "show"}
        assert tools == for_runs | {"sources", "search", "find", "open", "query", "calculate", "verify"}
        decided = await client.call_tool("decide", {"motion": MOTION, "docs": [str(docs)]}, progress_callback=hear)
        assert (decided.structured_content["verdict"], "## Stability" in decided.content[0].text) == ("for", True)
        assert decided.structured_content["memo"] == decided.content[0].text
        for tool, subject in (("research", "question"), ("check", "claim")):
            reply = await client.call_tool(tool, {subject: MOTION, "docs": [str(docs)]})
            assert reply.structured_content["status"] == "complete"
        listed = (await client.call_tool("runs", {})).structured_content["result"]
        assert [summary["format"] for summary in listed] == ["check", "research", "decide"]
        assert (await client.call_tool("show", {"run": listed[-1]["id"][:6]})).content == decided.content
        asked = await client.call_tool("ask", {"run": listed[-1]["id"], "question": "What about the air?"})
        reopened = await client.call_tool("reopen", {"run": listed[-1]["id"], "facts": ["Fares are free."]})
        assert {reply.structured_content["parent"] for reply in (asked, reopened)} == {listed[-1]["id"]}
        paused = await client.call_tool("decide", {"motion": MOTION, "docs": [str(docs)], "confirm": True})
        answered = await client.call_tool("resume", {"run": paused.structured_content["id"], "answer": {}})
        assert [reply.structured_content["status"] for reply in (paused, answered)] == ["stopped", "complete"]
        refused = await client.call_tool("decide", {"motion": MOTION, "docs": ["nowhere"]})
        assert (refused.is_error, "does not exist" in refused.content[0].text) == (True, True)

    session(server, work)
    assert "Openings" in [message for _, message in progress]
    assert [count for count, _ in progress] == list(range(1, len(progress) + 1))


def test_a_tool_call_can_lower_the_budget_but_not_raise_it(server):
    configure('[models."compat:m-1"]\ninput_price = 1\noutput_price = 100\nreasoning_tokens = 0')

    async def work(client):
        for budget, cap in ((0, "$0 "), (99, "$0.1 ")):
            result = (await client.call_tool("decide", {"motion": MOTION, "budget": budget})).structured_content
            assert (result["status"], cap in result["stop_reason"]) == ("stopped", True)
        resumed = (await client.call_tool("resume", {"run": result["id"]})).structured_content
        assert resumed["usage"]["cost_usd"] <= 0.1

    session(server, work, "--budget", "0.1")


def test_a_slow_run_returns_its_id_outlives_a_client_that_gives_up_and_is_waited_for(server, docs):
    slow = threading.Event()
    server.script = first(1, lambda _: True, Answer(hold=slow))

    async def work():
        async with Client(create_server(Config(model="compat:m-1", base_url=server.url), None, 0.2, [docs])) as client:
            reply = (await client.call_tool("check", {"claim": MOTION, "docs": [str(docs)]})).structured_content
            assert (reply["status"], "`wait`" in reply["next"]) == ("running", True)
            waiting = asyncio.create_task(client.call_tool("wait", {"run": reply["id"]}))
            await asyncio.sleep(0.05)
            waiting.cancel()
            slow.set()
            while reply["status"] == "running":
                reply = (await client.call_tool("wait", {"run": reply["id"]})).structured_content
            assert (reply["status"], reply["health"]["lost"], MOTION in reply["memo"]) == ("complete", 0, True)
            assert (await client.call_tool("wait", {"run": reply["id"][:6]})).structured_content == reply

    asyncio.run(work())
