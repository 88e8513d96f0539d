"""An option that is declared once reaches every face."""

import asyncio
import inspect
from dataclasses import replace
from typing import Annotated

import pytest
from helpers import MOTION
from pydantic import Field

import rebut
from rebut.api.formats import solo
from rebut.cli import application
from rebut.engine.flags import NO_FLAG, Flag, flag_of
from rebut.mcp import create_server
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

    monkeypatch.setattr(solo, "FORMAT", replace(solo.FORMAT, options=Hinted, protocol=protocol, open_options=["hints"]))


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


def test_requests_take_the_open_settings_and_no_path_or_address():
    tools = {each.name: each.input_schema for each in asyncio.run(create_server(Config(), None).list_tools())}
    assert open_fields(Settings).keys() <= NewRun.model_fields.keys()
    assert {"context", "language", "rounds"} <= tools["decide"]["properties"].keys()
    closed = {"base_url", "web_url", "config", "store", "keys"}
    assert not closed & {*NewRun.model_fields, *tools["decide"]["properties"]}
    assert not {"model", "roles", "max_calls"} & tools["decide"]["properties"].keys()
