"""Running a bare protocol, for tests of the engine that depend on no format's prompts."""

from types import SimpleNamespace
from unittest.mock import patch

from helpers import configure

import rebut
from rebut.authoring import Format, Options, Outcome, Prompts, Reply, Result
from rebut.runner import registry

prompts = Prompts()
RULES = prompts.inline("rules", "Answer briefly.")
FOUND = {"finding": "It is punctual."}
ASK = prompts.inline("ask", "Is the depot punctual?")


class Finding(Reply):
    finding: str


async def ask_once(debate):
    return (await debate.seat("speaker", RULES).ask(ASK, Finding, tokens=100)).finding


async def ask_twice(debate):
    await ask_once(debate)
    return (await debate.seat("other", RULES, role="speaker").ask(ASK, Finding, tokens=100)).finding


def in_turn(*answers):
    """A script that gives these answers, and then a good one."""
    waiting = list(answers)
    return lambda request: waiting.pop(0) if waiting else FOUND


def play(protocol, server, model="compat:m", options="", **settings):
    """Run `protocol(debate)`, whose one role is "speaker". What it returns is the summary. `options` is TOML."""

    async def whole(debate, _):
        return Outcome(summary=str(await protocol(debate)))

    format = Format("bare", whole, Options, Result, lambda _: ["speaker"], lambda *_: [])
    if options:
        configure(f'[models."{model}"]\n{options}')
    with patch.dict(registry.installed(), bare=SimpleNamespace(load=lambda: format)):
        return rebut.run("bare", "Is the depot punctual?", **server.settings(model) | settings)
