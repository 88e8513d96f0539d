"""Running a bare protocol, for tests of the engine that depend on no format's prompts."""

from types import SimpleNamespace
from unittest.mock import patch

from helpers import configure

import rebut
from rebut.authoring import Format, Options, Outcome, Prompts, Result
from rebut.runner import registry

prompts = Prompts()
RULES = prompts.inline("rules", "Answer briefly.")
ASK = prompts.inline("ask", "Is the depot punctual?")


def play(protocol, server, model="compat:m", options="", **settings):
    """Run `protocol(debate)`, whose one role is "speaker". What it returns is the summary. `options` is TOML."""

    async def whole(debate, _):
        return Outcome(summary=str(await protocol(debate)))

    format = Format("bare", whole, Options, Result, lambda _: ["speaker"], lambda *_: [])
    if options:
        configure(f'[models."{model}"]\n{options}')
    with patch.dict(registry.installed(), bare=SimpleNamespace(load=lambda: format)):
        return rebut.run("bare", "Is the depot punctual?", **server.settings(model) | settings)
