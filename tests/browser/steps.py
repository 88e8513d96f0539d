import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from helpers import ROOT
from playwright.sync_api import expect

AXE = ROOT / "frontend" / "node_modules" / "axe-core" / "axe.min.js"
PHONE = {"width": 375, "height": 700}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def open_tab(page, name):
    page.get_by_role("navigation", name="Views").get_by_role("link", name=name).click()


def start(page):
    """Press Start, and give the id of the run."""
    press(page, "Start")
    expect(page).to_have_url(re.compile("#/runs/"))
    return page.url.rpartition("/")[2]


def choose_format(page, name):
    page.locator(f"input[value={name}]").check()


def upload(page, folder):
    page.get_by_label("Add documents").set_input_files(sorted(folder.iterdir()))
    expect(page.locator("button.chip").first).to_be_visible()


@contextmanager
def hosted(folder):
    """Serve a folder as a static host would, and give its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{host.server_port}"
        finally:
            host.shutdown()


def off_screen(page):
    """The texts that reach past either edge of the window."""
    return page.evaluate(
        """[...document.querySelectorAll("main *")].filter((element) => {
            const box = element.getBoundingClientRect();
            return box.width && !element.closest("thead") && (box.left < 0 || box.right > innerWidth);
        }).map((element) => element.textContent)"""
    )


def axe_faults(page):
    """What axe finds on the page as it is, in both themes. Nothing is checked if axe is not installed."""
    if not AXE.exists():
        return []
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    faults = []
    for theme, rules in {"dark": {"runOnly": ["color-contrast", "link-in-text-block"]}, "light": {}}.items():
        page.emulate_media(color_scheme=theme)
        found = page.evaluate("(rules) => axe.run({ ...rules, resultTypes: ['violations'] })", rules)["violations"]
        faults += [(theme, fault["id"], fault["nodes"][0]["html"][:120]) for fault in found]
    return faults
