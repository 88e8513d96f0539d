import json
from functools import partial

from helpers import ROOT, cli_process

import rebut


def test_the_example_is_short_and_is_the_one_in_the_manual():
    example = (ROOT / "examples" / "premortem" / "premortem.py").read_text(encoding="utf-8")
    assert len(example.splitlines()) < 60
    assert example in (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")


def test_an_installed_format_has_a_command_and_outlives_its_package(premortem, server, docs):
    cli = partial(cli_process, env=premortem)
    assert "premortem" in cli("--help").stdout
    assert "Causes of failure to find." in cli("premortem", "--help").stdout
    shared = ["premortem", "Build a tram line", "--docs", docs, "-m", "compat:m-1", "--base-url", server.url, "--json"]

    stopped = json.loads(cli(*shared, "--causes", 3, "--max-calls", 3).stdout)
    done = json.loads(cli("resume", stopped["id"], "--max-calls", 9, "--json").stdout)
    assert (stopped["status"], done["summary"], len(server.requests)) == ("stopped", "2 of 3 causes stand.", 5)
    assert "Building a tram line harms local shops" in rebut.export(done["id"])
