import json

from helpers import ROOT, cli

import rebut


def test_the_example_is_short_and_is_the_one_in_the_manual():
    example = (ROOT / "examples" / "premortem" / "premortem.py").read_text(encoding="utf-8")
    assert len(example.splitlines()) < 60
    assert example in (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")


def test_an_installed_format_has_a_command_and_outlives_its_package(premortem, server, docs):
    assert "premortem" in cli("--help", env=premortem).stdout
    assert "Causes of failure to find." in cli("premortem", "--help", env=premortem).stdout
    shared = ["premortem", "Build a tram line", "--docs", docs, "-m", "compat:m-1", "--base-url", server.url, "--json"]
    assert cli(*shared, "--causes", "many", env=premortem).returncode == 2

    stopped = json.loads(cli(*shared, "--max-calls", 3, env=premortem).stdout)
    done = json.loads(cli("resume", stopped["id"], "--max-calls", 9, "--json", env=premortem).stdout)
    assert (stopped["status"], done["summary"], len(server.requests)) == ("stopped", "2 of 3 causes stand.", 5)
    assert "Building a tram line harms local shops" in rebut.export(done["id"])
