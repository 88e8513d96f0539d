import re

from playwright.sync_api import expect

PHONE = {"width": 375, "height": 700}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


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


def off_screen(page):
    """The texts that reach past either edge of the window."""
    return page.evaluate(
        """[...document.querySelectorAll("main *")].filter((each) => {
            const box = each.getBoundingClientRect();
            return box.width && !each.closest("thead") && (box.left < 0 || box.right > innerWidth);
        }).map((each) => each.textContent)"""
    )
