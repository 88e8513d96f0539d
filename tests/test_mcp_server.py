import asyncio
import os
import sys

from helpers import MOTION, configure
from mcp import Client, StdioServerParameters


def session(server, work, *options):
    arguments = ["-m", "rebut", "mcp", "-m", "compat:m-1", "--base-url", server.url, *options]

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
        tools = {each.name for each in (await client.list_tools()).tools}
        assert tools == {"decide", "research", "check", "resume", "runs", "show"}
        decided = await client.call_tool("decide", {"motion": MOTION, "docs": [str(docs)]}, progress_callback=hear)
        assert (decided.structured_content["verdict"], "## Stability" in decided.content[0].text) == ("for", True)
        for tool, subject in (("research", "question"), ("check", "claim")):
            reply = await client.call_tool(tool, {subject: MOTION, "docs": [str(docs)]})
            assert reply.structured_content["status"] == "complete"
        listed = (await client.call_tool("runs", {})).structured_content["result"]
        assert [each["format"] for each in listed] == ["check", "research", "decide"]
        assert (await client.call_tool("show", {"run": listed[-1]["id"][:6]})).content == decided.content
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
