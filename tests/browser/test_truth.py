"""What the pages say is so."""

from helpers import MOTION, TASK, always
from playwright.sync_api import expect
from standin import Answer, play

import rebut
from browser.steps import press
from browser.world import MODELS, QUICK_MATCH


def test_what_was_not_read_stands_beside_the_verdict_and_notes_on_models_are_under_details(page, world):
    page.goto(f"/#/runs/{world.decision.id}")
    for words in ("scan.pdf", "minutes.docx"):
        expect(page.locator(".verdict").get_by_text(words)).to_be_visible()
    page.goto(f"/#/runs/{world.decision.id}/calls")
    expect(page.get_by_text("share one model")).to_be_visible()


def test_the_first_vote_shows_once_it_is_in_and_the_bars_hold_only_jurors_who_count(page, world):
    closing = world.hold()

    def script(request):
        if "The debate is over" in request.prompt:
            return Answer(status=400, error="No.") if request.model == "m-4" else closing.answer(request)
        return None

    world.models.script = script
    options = QUICK_MATCH | {"jurors": [MODELS[2], MODELS[2], MODELS[3]]}
    run = world.app.start(format="match", question=MOTION, roles={"against": MODELS[1]}, options=options)
    page.goto(f"/#/runs/{run}")
    expect(page.get_by_text("3 undecided")).to_be_visible()
    closing.release()
    expect(page.locator(".verdict h2")).to_contain_text("(compat:m-2) wins")
    expect(page.locator(".votes i")).to_have_count(4)
    expect(page.get_by_text("1 juror with an invalid ballot")).to_be_visible()


def test_a_score_that_code_computed_says_so(page, world, tmp_path):
    world.models.script = always(lambda r: r.wants("concerns"), lambda r: play(r) | {"critique_score": None})
    page.goto(f"/#/runs/{world.run('plan', TASK, {'workspace': str(tmp_path), 'execute': 'never'}).id}")
    expect(page.get_by_text("code computed this one")).to_be_visible()


def test_hiding_a_tier_hides_no_contradiction(page, world):
    disputed = {belief.id: belief for belief in world.research.beliefs}
    one, other = (disputed[name] for name in world.research.contradictions[0].beliefs)
    page.goto(f"/#/runs/{world.research.id}/graph?chosen={one.id}")
    page.get_by_label(other.tier, exact=True).uncheck()
    expect(page.locator(".clash")).to_have_count(0)
    expect(page.locator(".chosen")).to_contain_text(f"Contradicted by{other.id}")


def test_what_was_struck_is_marked_in_the_rounds_and_the_runs_link_both_ways(page, world):
    struck = rebut.contest(world.research.id, strike=["air.txt"], store=world.store)
    page.goto(f"/#/runs/{world.research.id}")
    page.get_by_role("link", name="Without air.txt").click()
    expect(page.locator(".rounds s")).to_have_text("air.txt")
    assert page.url.endswith(struck.id)
    page.locator(".history").get_by_role("link", name="Research").click()
    expect(page.locator(".rounds s")).to_have_count(0)


def test_the_leaderboard_states_the_rule_that_its_ranks_follow(page, world):
    ratings = world.tournament.ratings
    page.goto(f"/#/runs/{world.tournament.id}")
    expect(page.get_by_text("1 plus the number of models whose whole interval lies above")).to_be_visible()
    shown = page.locator("td[data-column=Rank]").all_inner_texts()
    ranks = [1 + sum(other.low > own.high for other in ratings) for own in ratings]
    assert shown == [f"{rank}, shared" if ranks.count(rank) > 1 else str(rank) for rank in ranks]
    press(page, "Towards their own model?")
    expect(page.locator("tr", has_text="Towards their own model?")).to_contain_text("Yes")
