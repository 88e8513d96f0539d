"""A wait is explained, and neither a failure nor a step away loses anything."""

import itertools
import re
import threading

from helpers import MOTION, TASK, until, write_files
from playwright.sync_api import expect
from standin import Answer

import rebut
from browser.steps import open_tab, press, upload
from browser.world import MODELS


def test_a_bar_counts_the_files_that_are_read_and_an_error_goes_when_it_is_mended(page, world, tmp_path):
    held = []
    page.route("**/api/estimate", lambda route: held.append((route, route.fetch())))
    page.goto("/#/start")
    upload(page, world.docs)
    page.locator("textarea.question").fill(MOTION)
    expect(page.locator(".reading")).to_have_text("Reading the documents: 6 of 6 files")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "1")
    for route, reply in held:
        route.fulfill(response=reply)
    page.unroute("**/api/estimate")
    expect(page.locator(".reading")).to_have_count(0)

    press(page, "Remove all 6")
    upload(page, write_files(tmp_path / "bad", {"empty.txt": ""}))
    press(page, "Start")
    expect(page.get_by_role("alert")).to_contain_text("empty.txt")
    press(page, "Remove empty.txt")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_typed_words_are_kept_and_a_failing_server_is_named_and_resumed(page, world):
    page.goto(f"/#/runs/{world.run('decide', options={'rounds': 0}, docs=world.docs).id}")
    press(page, "Add a fact")
    page.get_by_label("What do you know?").fill("The depot is sold.")
    press(page, "Close")
    open_tab(page, "Debate")
    press(page, "Object to F1")
    page.get_by_label("What is wrong with it?").fill("It is out of date.")
    press(page, "Close")
    open_tab(page, "Decision")
    press(page, "Add a fact")
    expect(page.get_by_label("What do you know?")).to_have_value("The depot is sold.")
    press(page, "Close")
    open_tab(page, "Debate")
    press(page, "Object to F1")
    expect(page.get_by_label("What is wrong with it?")).to_have_value("It is out of date.")
    press(page, "Close")

    open_tab(page, "Decision")
    seen, failures = threading.Event(), itertools.count()

    def script(request):
        """Fail once, and then for good when the page has told of the first failure."""
        if next(failures) == 0:
            return Answer(status=500, error="Out of order")
        seen.wait(60)
        return Answer(status=503, error="Out of order", headers={"Retry-After": "900"})

    world.models.script = script
    page.get_by_label("Ask about this answer").fill("Why so?")
    press(page, "Ask")
    asked = page.locator(".follow-ups").first
    expect(asked).to_contain_text("Trying again")
    seen.set()
    expect(asked).to_contain_text(f"The server of {MODELS[0]} failed. The work so far is kept. Press Resume")
    world.models.script = lambda request: None
    press(page, "Resume")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("The budget is .*From start to finish"))
    press(page, "Go on")
    expect(asked.locator(".prose")).to_be_visible()


def test_a_second_tab_follows_an_approval_and_the_plan_says_what_was_refused(page, world):
    run = world.app.start(format="plan", question=TASK)
    page.goto(f"/#/runs/{run}")
    expect(page.get_by_role("button", name="Approve")).to_be_visible()
    world.app.post(f"runs/{run}/approval", json={"id": world.app.ended(run)["pending"]["id"], "approve": False})
    expect(page.locator(".verdict h2")).to_contain_text("The user refused write_file for report.md.")


def test_a_stopped_plan_offers_the_files_that_it_wrote(page, world, tmp_path):
    world.models.script = lambda request: Answer(status=401) if request.wants("faults") else None
    stopped = rebut.plan(TASK, model=MODELS[0], workspace=tmp_path, yes=True, **world.settings)
    assert stopped.status == "stopped"
    page.goto(f"/#/runs/{stopped.id}")
    with page.expect_download() as saved:
        press(page, "Save report.md")
    assert saved.value.path().read_bytes() == (tmp_path / "report.md").read_bytes()


def test_back_returns_to_the_same_place_with_the_same_parts_open(page, world):
    page.goto(f"/#/runs/{world.research.id}")
    page.locator("summary", has_text="conflict").first.click()
    scrolled = page.evaluate("scrollY")
    page.evaluate("location.hash = '#/runs'")
    expect(page.locator(".runs li").first).to_be_visible()
    page.go_back()
    expect(page.locator(".conflict").first).to_be_visible()
    assert scrolled > 0
    until(lambda: page.evaluate("scrollY") == scrolled)


def test_search_finds_a_claim_a_motion_a_debate_and_a_word_without_its_accent(page, world):
    def found(words):
        return [run["id"] for run in world.app.get("runs", params={"q": words}).json()]

    assert world.decision.id in found(world.decision.claims[0].text)
    assert world.tournament.id in found(MOTION)
    assert found(world.tournament.debates[0].id) == [world.tournament.id]
    world.run("check", "The Café is open", docs=world.docs)
    page.goto("/#/runs?q=cafe")
    expect(page.locator(".runs li")).to_contain_text("The Café is open")
