import os

import pytest
from playwright.sync_api import expect, sync_playwright
from servers import App, program
from standin import StandIn

from browser.world import MODELS, TOKEN, World

expect.set_options(timeout=45_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker runs them all, so that the server and the browser start once."""
    for item in items:
        if {"chromium", "world"} & set(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="package")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    with StandIn() as models:
        keyless = {name: "" for name in os.environ if name.endswith(("_API_KEY", "_BASE_URL", "REBUT_STORE"))}
        env = keyless | {"REBUT_HOME": str(folder), "REBUT_TOKEN": TOKEN, "OPENAI_BASE_URL": models.url}
        offered = [word for model in MODELS for word in ("-m", model)]
        with App(*offered, "--base-url", models.url, env=env, cwd=folder) as app:
            yield World(folder, models, app)


@pytest.fixture(scope="package")
def chromium():
    executable = program("chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable) as browser:
        yield browser


@pytest.fixture
def page(chromium, world):
    """A new visitor, signed in. It fails the test on any script error or breach of the content policy."""
    faults = []
    stored = {"origins": [{"origin": world.app.url, "localStorage": [{"name": "token", "value": TOKEN}]}]}
    with chromium.new_context(base_url=world.app.url, storage_state=stored) as context:
        opened = context.new_page()
        opened.set_default_timeout(45_000)
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        yield opened
    world.settle()
    assert faults == []
