"""The pages can be read: on a phone, by keyboard, and by axe's rules."""

import pytest
from helpers import MOTION, always
from playwright.sync_api import expect

import rebut
from browser.steps import AXE, PHONE, axe_faults, off_screen, press


@pytest.mark.parametrize("width", [375, 1280])
def test_a_leaderboard_of_ten_long_names_fits(page, world, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(f"/#/runs/{world.tournament.id}")
    expect(page.locator(".shade")).to_have_count(100)
    assert off_screen(page) == []
    assert page.locator(".wide").evaluate("(frame) => frame.scrollWidth <= frame.clientWidth")


def test_the_keyboard_crosses_the_heat_map_in_one_step_and_closes_menus(page, world):
    page.goto(f"/#/runs/{world.tournament.id}")
    page.locator(".shade button").first.press("ArrowDown")
    expect(page.locator(".shade button").nth(10)).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Towards their own model?")).to_be_focused()
    page.get_by_text("Export", exact=True).click()
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Markdown")).to_be_hidden()
    expect(page.get_by_text("Export", exact=True)).to_be_focused()


def test_live_research_shows_its_work_and_not_zeros_and_cancel_keeps_the_focus(page, world):
    reading = world.hold()
    world.models.script = always(lambda request: request.wants("findings"), reading.answer)
    documents = [{"name": file.name, "text": file.read_text()} for file in world.docs.iterdir()]
    page.goto(f"/#/runs/{world.app.start(format='research', question=MOTION, documents=documents)}")
    reading.wait_until_asked()
    expect(page.locator(".speaking").first).to_be_visible()
    expect(page.locator(".figures")).to_have_count(0)
    press(page, "Cancel")
    expect(page.get_by_text("Stopping…")).to_be_visible()
    reading.release()
    expect(page.locator(".stopped")).to_contain_text("Cancelled")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Resume")).to_be_focused()


def test_on_a_phone_a_chosen_belief_comes_into_view(page, world):
    page.set_viewport_size(PHONE)
    page.goto(f"/#/runs/{world.research.id}/graph")
    page.locator(".node circle").first.click()
    expect(page.locator(".chosen .point").first).to_be_in_viewport()


def test_the_turns_end_with_the_ruling(page, world):
    solo = world.run("solo", docs=world.docs)
    page.goto(f"/#/runs/{solo.id}/turns")
    expect(page.locator(".turn").first).to_be_visible()
    expect(page.locator(".verdict h2")).to_have_text(solo.summary)


def test_axe_finds_no_fault_in_either_theme(page, world):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run npm install in frontend/")
    unheard, research = world.match().id, world.research.id
    runs = [world.decision.id, f"{world.decision.id}/memo", research, f"{research}/beliefs", f"{research}/graph"]
    forms = ["start", "arena", "tournament", "compare", "models", f"arena/{unheard}", "runs?format=decide"]
    choice, pauses = world.choice.id, [world.paused(**{name: True}).id for name in ("confirm", "join")]
    rebut.ask(choice, "What of the floods?", store=world.store)
    runs += [choice, *pauses]
    forms += ["cases?q=river", f"cases/{choice}", f"start/{choice}/panel"]
    faults = []
    page.goto("/")
    for route in [*forms, *(f"runs/{run}" for run in [*runs, unheard, world.plan.id, world.tournament.id])]:
        page.evaluate("location.hash = '#/leaderboard?tournament=none'")  # So that the next heading is a new one.
        expect(page.locator("h1")).to_have_count(0)
        page.evaluate("(route) => { location.hash = `#/${route}` }", route)
        expect(page.locator("h1")).to_be_visible()
        faults += [(route, *fault) for fault in axe_faults(page)]
    assert faults == []
