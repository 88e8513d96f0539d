"""An option that is declared once reaches every face."""

import asyncio
import inspect
import subprocess
import sys
from dataclasses import replace
from pkgutil import resolve_name
from typing import Annotated

import pytest
from helpers import MOTION
from pydantic import Field

import rebut
from rebut.cli import application
from rebut.cli.options import BUILT_IN_OPTIONS
from rebut.formats.decide import solo
from rebut.mcp import create_server
from rebut.options.flags import NO_FLAG, Flag, flag_of
from rebut.options.reopen import Additions
from rebut.record.results import Outcome
from rebut.runner import registry
from rebut.runner.config import Config
from rebut.runner.settings import Settings, open_fields
from rebut.server.schemas import NewRun


@pytest.fixture
def with_hints(monkeypatch):
    """`solo` gains one list, and answers with it."""

    class Hinted(solo.FORMAT.options):
        hints: Annotated[list[str], Flag("--hint TEXT")] = Field(default=[], description="A hint.")

    async def protocol(debate, options):
        return Outcome(summary=" and ".join(options.hints))

    monkeypatch.setattr("rebut.options.decide.SoloOptions", Hinted)
    monkeypatch.setattr(
        solo, "FORMAT", replace(solo.FORMAT, options=Hinted, protocol=protocol, view=None, open_options=["hints"])
    )


def test_a_new_field_is_a_keyword_and_a_repeatable_flag(with_hints, server, capsys):
    assert rebut.solo(MOTION, hints=["a", "b"], model="compat:stand-in-1", base_url=server.url).summary == "a and b"
    flags = ["--hint", "c", "--hint", "d", "--context", "", "-m", "compat:stand-in-1", "--base-url", server.url]
    application("solo")(["solo", MOTION, *flags], standalone_mode=False)
    assert "c and d" in capsys.readouterr().out
    assert "hints" in registry.find_format("solo").open_fields


@pytest.mark.parametrize("name", ["decide", "panel", "solo", "research", "check", "plan", "match"])
def test_a_function_spells_out_each_option_that_has_a_flag(name):
    fields = registry.find_format(name).options.model_fields
    flagged = {key for key, field in fields.items() if flag_of(field) != NO_FLAG}
    assert flagged <= inspect.signature(getattr(rebut, name)).parameters.keys()


def test_reopen_spells_out_each_addition():
    assert Additions.model_fields.keys() <= inspect.signature(rebut.reopen).parameters.keys()


def test_the_command_and_the_format_have_the_same_options():
    for name, reference in BUILT_IN_OPTIONS.items():
        assert resolve_name(reference) is registry.find_format(name).options


EVERY_HELP = """
import sys
from rebut.cli import COMMANDS, application
for name in (command.__name__ for command in COMMANDS):
    application(name)([name, "--help"], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""


def test_no_help_loads_the_library():
    shown = subprocess.run([sys.executable, "-c", EVERY_HELP], capture_output=True, text=True, check=True)
    assert "--rounds" in shown.stdout and "--budget" in shown.stdout
    library = {"rebut.case", "rebut.engine", "rebut.models", "rebut.record", "numpy", "sqlalchemy", "httpx2"}
    assert not library & set(shown.stderr.split())


def test_requests_take_the_open_settings_and_no_path_or_address():
    tools = {tool.name: tool.input_schema for tool in asyncio.run(create_server(Config(), None).list_tools())}
    assert open_fields(Settings).keys() <= NewRun.model_fields.keys()
    assert {"context", "language", "rounds"} <= tools["decide"]["properties"].keys()
    closed = {"base_url", "web_url", "config", "store", "keys"}
    assert not closed & {*NewRun.model_fields, *tools["decide"]["properties"]}
    assert not {"model", "roles", "max_calls"} & tools["decide"]["properties"].keys()
