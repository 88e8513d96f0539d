"""The pages of checked claims, of a draft's audit and of the belief graph."""

from itertools import pairwise

from formats.check.test_draft import SOURCES
from helpers import write_files
from playwright.sync_api import expect

from browser.steps import PHONE, axe_faults, choose_format, off_screen, press, start, upload

RIGHT, WRONG = "The yearly rent of the depot is £48,000.", "The depot at Ashford opened in 2017."
PAPER = f"# The depot 🚚\n\n{RIGHT} {WRONG}\n\nWe should all be proud of it.\n\nVans cost £55,000."


def test_a_draft_is_shown_with_its_statements_marked_filtered_and_downloaded(page, world, tmp_path):
    page.goto("/#/start")
    choose_format(page, "check")
    page.get_by_label("audit a whole draft").set_input_files(write_files(tmp_path, {"paper.md": PAPER}) / "paper.md")
    upload(page, write_files(tmp_path / "sources", SOURCES))
    start(page)
    expect(page.locator(".audit mark").first).to_have_text(RIGHT)
    expect(page.locator(".audit .heading")).to_contain_text("The depot")
    expect(page.locator(".audit")).to_contain_text("We should all be proud of it.")
    assert axe_faults(page) == []

    page.get_by_role("button", name="Problems").click()
    expect(page.locator(".audit mark.bad").first).to_have_text(WRONG)
    expect(page.locator(".audit mark.good")).to_have_count(0)
    found = page.locator(".paragraph .checked").first
    expect(found).to_contain_text("Wrong figure or date")
    expect(found).to_contain_text("opened in 2019")
    with page.expect_download() as saved:
        press(page, "Download the draft with comments")
    assert saved.value.suggested_filename == "paper (commented).html"
    assert "2019" in saved.value.path().read_text(encoding="utf-8")
    page.set_viewport_size(PHONE)
    assert off_screen(page) == []


def test_the_graph_has_words_that_never_collide_and_contradictions_that_open(page, world):
    beliefs = {belief.id: belief.text for belief in world.research.beliefs}
    pair = world.research.contradictions[0].beliefs
    page.goto(f"/#/runs/{world.research.id}")
    expect(page.locator(".pairing").first).to_contain_text(beliefs[pair[0]])
    page.get_by_role("link", name="Graph").click()
    expect(page.locator(".node:not(.origin) .words")).to_have_count(len(beliefs))
    assert sorted(page.locator(".node:not(.origin) .words").all_text_contents()) == sorted(beliefs.values())
    for kind in (".node:not(.origin)", ".node.origin"):
        boxes = page.locator(kind).evaluate_all("(all) => all.map((node) => node.getBoundingClientRect().toJSON())")
        boxes.sort(key=lambda box: box["top"])
        assert all(above["bottom"] <= below["top"] for above, below in pairwise(boxes))

    arc = page.locator(".clash").first
    arc.scroll_into_view_if_needed()
    middle = arc.locator("path").first.evaluate(
        "(path) => DOMPoint.fromPoint(path.getPointAtLength(path.getTotalLength() / 2))"
        ".matrixTransform(path.getScreenCTM()).toJSON()"
    )
    page.mouse.click(middle["x"], middle["y"])
    expect(page.locator(".chosen h2")).to_have_text("A contradiction")
    expect(page.locator(".chosen .point")).to_have_count(2)
    assert axe_faults(page) == []
