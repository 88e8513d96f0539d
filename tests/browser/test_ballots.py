"""A visitor's ballot is counted only if it was blind, and the pages around it say what is so."""

import re

import pytest
from playwright.sync_api import expect
from standin import Answer
from standin.players import ballot

from browser.steps import press, start
from browser.world import MODELS, QUICK_MATCH


def vote(page, stance):
    page.get_by_role("radio", name=stance).check()
    press(page, "Vote")
    expect(page.locator(".turn").first).to_be_visible()


def fill_arena(page, motion, stance):
    page.goto("/#/arena")
    page.get_by_label("Motion").fill(motion)
    page.get_by_role("radio", name=stance).check()
    page.get_by_text("Options", exact=True).click()
    for label, value in {"Rounds": "0", "Audience": "0", "Seats": "1"}.items():
        page.get_by_label(label).fill(value)


def test_a_vote_is_compared_with_the_final_votes_and_a_change_with_the_swing(page, world):
    def script(request):
        if not request.wants("stance"):
            return "## My case\n**Tabs** are *best*, as 2 * 3 * 4 shows.\n* <b>One</b> key"
        return ballot("against" if request.model == "m-5" and "debate is over" in request.prompt else "for")

    world.models.script = script
    run = world.run("match", "Tabs or spaces?", QUICK_MATCH | {"jurors": MODELS[2:]})
    before = world.app.get("agreement").json()["final"]
    page.goto(f"/#/arena/{run.id}")
    vote(page, "spaces")
    speech = page.locator(".turn .prose").first
    expect(speech).to_have_text("My case Tabs are best, as 2 * 3 * 4 shows. • <b>One</b> key")
    expect(speech.locator("strong")).to_have_text(["My case", "Tabs"])

    vote(page, "Tabs")
    own = "2 of 3 jurors ended where you did. You moved towards Tabs, and the jury moved towards spaces."
    expect(page.get_by_text(own)).to_be_visible()
    after = world.app.get("agreement").json()["final"]
    assert round(after["value"] * after["count"] - (before["value"] or 0) * before["count"]) == 1


@pytest.mark.parametrize("where", ["runs", "case", "export"])
def test_a_debate_whose_winner_was_shown_takes_no_vote(page, world, where):
    run = world.match(f"We should peek by way of {where}")
    if where == "export":
        page.goto(f"/#/arena/{run.id}")
        vote(page, "For")
        page.goto(f"/#/cases/{run.case}")
        expect(page.get_by_text("Having heard it")).to_be_visible()
        page.goto(f"/#/runs?q={run.id}")
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_text("Export", exact=True).click()
        with page.expect_download():
            press(page, "Markdown")
    else:
        page.goto(f"/#/runs?q={run.id}" if where == "runs" else f"/#/cases/{run.case}")
        expect(page.get_by_text(re.compile(r"\) wins")).first).to_be_visible()
    page.goto(f"/#/arena/{run.id}")
    expect(page.get_by_text("You have seen")).to_be_visible()


def test_starting_again_after_a_lost_reply_plays_one_match(page, world):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    fill_arena(page, "Lost or found?", "found")
    page.route("**/api/runs", lose_the_reply, times=1)
    press(page, "Start")
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    page.reload()
    run = start(page)
    expect(page.get_by_text("Your first vote: found")).to_be_visible()
    assert [listed["id"] for listed in world.app.get("runs?q=Lost+or+found").json()] == [run]


def test_a_blind_match_tells_of_retries_is_cancelled_and_resumed_and_giving_up_asks_first(page, world):
    rebuttal, failed = world.hold(), set()

    def script(request):
        if "Rebut your" not in request.prompt:
            return None
        if request.model in failed:
            return rebuttal.answer(request)
        failed.add(request.model)
        return Answer(status=500, error="Out of order")

    world.models.script = script
    fill_arena(page, "We should stop half way", "Undecided")
    start(page)
    rebuttal.wait_until_asked()
    expect(page.get_by_role("status")).to_have_text("A model's server has failed 1 time. Trying again.")
    press(page, "Cancel")
    expect(page.get_by_role("button", name="Stopping…")).to_be_visible()
    rebuttal.release()
    expect(page.get_by_text("stopped before its end")).to_be_visible()
    press(page, "Resume")
    expect(page.get_by_text("Having heard it")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("m-1")

    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "Give up my vote, and show everything")
    expect(page.get_by_text("Your first vote")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Give up my vote, and show everything")
    expect(page.locator(".corners")).to_contain_text("m-1")


def test_the_arenas_start_is_above_the_fold(page, world):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto("/#/arena")
    page.get_by_label("Motion").fill("We should see the button")
    expect(page.locator(".estimate b")).to_be_visible()
    expect(page.get_by_role("button", name="Start", exact=True)).to_be_in_viewport(ratio=1)


def test_two_models_with_one_name_are_told_apart(page, world):
    roles = {"for": "compat:qwen3", "against": "openai:qwen3"}
    run = world.run("match", options=QUICK_MATCH | {"jurors": MODELS[:1]}, roles=roles, keys={"openai": "key"})
    page.goto(f"/#/runs/{run.id}")
    expect(page.locator(".corners b")).to_have_text(list(roles.values()))
