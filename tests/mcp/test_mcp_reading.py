"""An assistant reads, adds up and has its claims checked, on a server that has no model."""

import asyncio
import re

from helpers import write_files
from mcp import Client

import rebut
from rebut.mcp import create_server
from rebut.runner.config import Config

FILES = {
    "lease.txt": "The rent is £4,200 a month.",
    "costs.csv": "Depot,Cost\n" + "".join(f"{'Leeds' if n % 2 else 'York'},{n}\n" for n in range(1, 101)),
}


def test_the_tools_and_the_checks_need_no_model_and_keep_within_the_roots(tmp_path):
    folder = write_files(tmp_path / "papers", FILES)
    outside = write_files(tmp_path / "private", {"pay.txt": "The rent goes to the chair."})

    async def work():
        async with Client(create_server(Config(), None, roots=[folder])) as client:

            async def text(tool, **arguments):
                return (await client.call_tool(tool, arguments)).content[0].text

            assert "costs.csv" in await text("sources")
            rent = re.search(r"\[(S[\d.]+)\] The rent", await text("search", query="rent"))[1]
            row = re.search(r"\[(S[\d.]+)\] York \| 2", await text("open", file="costs.csv", place="rows 2-4"))[1]
            assert "2,500" in await text("query", sql=f"SELECT sum(Cost) FROM \"{row}\" WHERE Depot = 'Leeds'")
            year = {
                "label": "A year",
                "inputs": [{"name": "rent", "cite": rent, "value": 4200}],
                "expression": "rent*12",
            }
            assert "50,400" in await text("calculate", calculation=year)

            said = [
                "The rent is £4,200 a month.",
                "The rent is £4,300 a month.",
                'It calls the rent "far too low for us".',
            ]
            claims = [{"claim": claim, "cites": [rent]} for claim in said]
            checked = (await client.call_tool("verify", {"claims": claims})).structured_content["result"]
            assert [claim["status"] for claim in checked] == ["passed", "failed", "failed"]

            assert "outside the folders" in await text("find", text="rent", docs=[str(outside)])
            assert "no file called" in await text("open", file=str(outside / "pay.txt"))
            write_files(folder, {"lease.txt": "The rent is now £4,900 a month."})
            assert "4,900" in await text("find", text="rent")

    asyncio.run(work())
    assert rebut.runs() == []
