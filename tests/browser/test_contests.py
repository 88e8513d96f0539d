"""The Arena, and tournaments and comparisons that start from the app."""

from helpers import MOTION, always
from playwright.sync_api import expect

from browser.steps import press, start, upload
from browser.world import MODELS


def shorten_the_debate(page, folded):
    page.get_by_text(folded, exact=True).click()
    page.get_by_label("Rounds").fill("0")
    page.get_by_label("Audience").fill("0")


def test_a_visitor_votes_blind_before_and_after_and_apart_from_the_jury(page, world):
    world.models.script = always(lambda request: not request.schema, lambda r: f"I am compat:{r.model}, and strong.")
    page.goto("/#/arena")
    page.get_by_label("Motion").fill("We should vote blind")
    page.get_by_role("radio", name="Undecided").check()
    shorten_the_debate(page, "Options")
    page.get_by_label("Seats").fill("3")
    run = start(page)
    expect(page.get_by_text("Having heard it")).to_be_visible()
    expect(page.locator(".turn").first).to_contain_text("I am [a model]")
    for address in (f"/#/runs?q={run}", f"/#/runs/{run}/calls"):
        page.goto(address)
        expect(page.get_by_text("We should vote blind")).to_be_visible()
        expect(page.locator("main")).not_to_contain_text("m-1")

    before = world.app.get(f"runs/{run}").json()
    assert [model for role, model in before["cast"].items() if role.startswith("juror")] == MODELS[2:]
    page.get_by_role("radio", name="For").check()
    press(page, "Vote")
    expect(page.locator(".corners")).to_contain_text("m-1")
    expect(page.get_by_text("Undecided before, and For after")).to_be_visible()
    assert world.app.get(f"runs/{run}").json() == before


def test_the_leaderboard_says_how_often_people_and_the_jury_agree(page, world):
    debate = world.app.get(f"runs/{world.tournament.debates[0].id}").json()
    assert debate["winner"] == "against"
    ballots = f"runs/{debate['id']}/ballots"
    for before, after in [("for", "for"), ("for", "undecided"), ("against", "against"), ("for", None)]:
        ballot = world.app.post(ballots, json={"stance": before}).json()["id"]
        for stance in (after, "against") if after else ():  # A change of mind after the names were shown is too late.
            assert world.app.post(f"{ballots}/{ballot}", json={"stance": stance}).json()["after"] == after
    page.goto(f"/#/arena/{debate['id']}")
    for stance in ("For", "Against"):
        page.get_by_role("radio", name=stance).check()
        with page.expect_response(lambda response: "ballots" in response.url):
            press(page, "Vote")
        expect(page.locator(".turn").first).to_be_visible()
    expect(page.get_by_text("You moved towards Against, and the jury moved towards Against")).to_be_visible()

    page.goto(f"/#/leaderboard?tournament={world.tournament.id}")
    people = page.locator(".card", has_text="in this tournament")
    expect(people).to_contain_text("67% of 3 final votes")
    expect(people).to_contain_text("100% of 2 changed votes")
    expect(people).to_contain_text("4 visitors' ballots in 1 debate")


def test_a_tournament_starts_with_an_estimate_and_shows_its_standings_so_far(page, world):
    last = world.hold()
    world.models.script = always(lambda r: "ban cars" in r.text and "The debate is over" in r.prompt, last.answer)
    page.goto("/#/tournament")
    page.get_by_label("Motions").fill(f"{MOTION}\nWe should ban cars")
    for model in MODELS[2:]:
        page.get_by_role("group", name="Debaters", exact=True).get_by_label(model).uncheck()
    shorten_the_debate(page, "Name, jury and rules")
    page.get_by_label("Budget").fill("2")
    expect(page.locator(".estimate b")).to_contain_text("42 calls")
    run = start(page)
    expect(page.get_by_role("status").first).to_contain_text("2 of 4 debates")
    expect(page.get_by_role("status").first).to_contain_text("budget of $2.00")
    expect(page.locator("td[data-column=Rating]")).to_have_count(2)
    expect(page.locator("td[data-column=Winner]")).to_have_text(["m-2", "m-2"])
    last.release()
    assert world.app.ended(run)["usage"]["calls"] == 42


def test_a_comparison_starts_from_typed_questions_and_leads_to_its_runs(page, world):
    page.goto("/#/compare")
    page.get_by_label("Questions of yes or no").fill(MOTION)
    page.get_by_role("combobox", name=MOTION).select_option("Yes")
    upload(page, world.docs)
    expect(page.locator(".estimate b")).to_contain_text("calls")
    result = world.app.ended(start(page))
    assert (result["status"], [asked["answer"] for asked in result["questions"]]) == ("complete", ["for"])
    expect(page.locator("tr", has_text="Advocates attack")).to_contain_text("Debate")
    expect(page.locator(".attempts div", has_text="Debate: yes").locator(".badge")).to_have_text("right")
    page.get_by_role("link", name="Solo: yes").click()
    expect(page.get_by_role("link", name="Part of Comparison")).to_be_visible()


def test_a_model_can_be_tried(page, world):
    world.models.script = lambda request: {"city": "Paris"}
    page.goto("/#/models")
    page.locator("tr", has_text=MODELS[1]).get_by_role("button", name="Try it").click()
    expect(page.locator("tr", has_text=MODELS[1])).to_contain_text("worked")


def test_a_study_names_only_what_the_operator_offered(world):
    cup, before = {"models": MODELS[:2], "motions": [MOTION]}, len(world.models.requests)
    comparison = {"questions": [{"id": "1", "text": MOTION, "answer": None}]}
    refused = {
        "tournaments": [
            cup | {"models": [MODELS[0], "compat:other"]},
            cup | {"models": [MODELS[0]] * 2},
            cup | {"jurors": ["local:some/model"]},
            cup | {"docs": [str(world.docs)]},
            cup | {"motions": [" "]},
            cup | {"motions_per_matchup": 251},
            cup | {"options": {"rounds": 99}},
            cup | {"budget": 1_000},
        ],
        "comparisons": [comparison | {"model": "compat:other"}, comparison | {"sample": 2}, {"questions": []}],
    }
    for route, bodies in refused.items():
        for body in bodies:
            assert {world.app.post(path, json=body).status_code for path in (route, f"{route}/estimate")} <= {400, 422}
    assert len(world.models.requests) == before
