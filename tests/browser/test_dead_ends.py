"""No typed work is lost, and every refusal leads somewhere."""

import re

from helpers import MOTION, TASK, write_files
from playwright.sync_api import expect

import rebut
from browser.steps import choose_format, press, start, upload
from browser.world import MODELS, TOKEN

COMMAND_LINE = re.compile(r"--[a-z]|\.env|`rebut |_API_KEY")


def test_a_draft_outlives_a_reload_and_a_stopped_run_but_not_a_finished_one(page, world):
    page.goto("/")
    choose_format(page, "solo")
    page.locator("textarea.question").fill(MOTION)
    upload(page, world.docs)
    page.get_by_label("Most calls").fill("1")
    expect(page.locator(".estimate")).to_contain_text("over the cap of 1 call")
    page.reload()
    start(page)
    expect(page.locator(".stopped")).to_contain_text("Press Resume and allow more calls.")
    page.go_back()
    expect(page.locator("textarea.question")).to_have_value(MOTION)
    expect(page.locator("button.chip")).to_have_count(6)

    page.get_by_label("Most calls").fill("")
    start(page)
    expect(page.locator(".verdict h2")).to_be_visible()
    page.go_back()
    expect(page.locator("textarea.question")).to_have_value("")


def test_errors_and_notes_speak_of_the_page(page, world):
    page.goto("/")
    choose_format(page, "research")
    page.locator("textarea.question").fill(MOTION)
    press(page, "Start")
    expect(page.get_by_role("alert")).to_contain_text("Add documents, or switch web search on.")
    page.goto(f"/#/runs/{world.decision.id}/memo")
    expect(page.locator(".memo .headline")).to_have_text(world.decision.summary)
    expect(page.locator("main")).not_to_contain_text(COMMAND_LINE)


def test_ones_own_model_must_be_named_and_its_key_is_asked_for_again_after_a_reload(page, world):
    page.goto("/")
    choose_format(page, "solo")
    page.locator("textarea.question").fill("We should bring a key")
    upload(page, world.docs)
    picker, before = page.get_by_role("combobox", name="Model", exact=True), len(world.models.requests)
    picker.select_option("other")
    press(page, "Start")
    expect(page.get_by_role("alert")).to_contain_text("Name the model")
    picker.select_option(MODELS[1])
    expect(page.get_by_label("Its name")).to_have_count(0)
    assert len(world.models.requests) == before

    picker.select_option("other")
    page.get_by_label("Its name").fill("openai:gpt-4o-mini")
    page.get_by_label("Your openai key").fill("the-right-key")
    page.get_by_label("Budget").fill("0.000001")
    expect(page.locator(".estimate")).to_contain_text("over the budget")
    start(page)
    expect(page.locator(".stopped")).to_contain_text("raise the budget")
    page.reload()
    press(page, "Resume")
    expect(page.locator(".estimate")).to_contain_text(re.compile(r"needs a budget of \$0\.\d\d to go on\. To finish"))
    page.get_by_label("Budget").fill(re.search(r"allow about \$(\d+\.\d\d)", page.locator(".estimate").inner_text())[1])
    press(page, "Go on")
    asking = page.get_by_role("dialog", name="This needs your key")
    asking.get_by_label("Your openai key").fill("the-right-key")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict h2")).to_be_visible()


def test_an_invalid_option_opens_with_its_error(page):
    page.goto("/")
    page.locator("textarea.question").fill(MOTION)
    folded = page.get_by_text("Settings and roles")
    folded.click()
    page.get_by_label("Rounds").first.fill("99")
    folded.click()
    press(page, "Start")
    expect(page.get_by_role("alert")).to_contain_text("less than or equal to")
    expect(page.get_by_label("Rounds").first).to_be_focused()


def test_a_check_takes_a_claim_on_each_line_or_a_file_and_a_folder_keeps_its_paths(page, world, tmp_path):
    claims = ["The tram line improves journey times.", "The tram line is too expensive.", "The moon is cheese."]
    page.goto("/")
    choose_format(page, "check")
    files = write_files(tmp_path, {"bad.csv": "a,b\n1,2", "good.csv": "id,claim\nk1,Trams are quiet"})
    page.get_by_label("file of claims").set_input_files(files / "bad.csv")
    expect(page.get_by_role("alert")).to_contain_text("the claims in bad.csv")
    page.get_by_label("file of claims").set_input_files(files / "good.csv")
    expect(page.get_by_text("1 claim in good.csv")).to_be_visible()
    press(page, "Remove the file")
    page.locator("textarea.question").fill("\n\n".join(claims))
    page.get_by_label("Choose a folder").set_input_files(world.docs)
    expect(page.locator("button.chip")).to_have_count(6)
    result = world.app.ended(start(page))
    assert [checked["claim"] for checked in result["claims"]] == claims
    assert "docs/air.txt" in [file["source"] for file in result["sources"]["read"]]
    expect(page.locator("h1")).to_have_text(f"Check of “{claims[0]}” and 2 other claims")
    page.get_by_role("button", name="Unknown").click()
    expect(page.locator(".checked .point")).to_have_text(
        [checked["claim"] for checked in result["claims"] if checked["label"] == "unknown"]
    )
    expect(page.locator(".checked").last).to_contain_text("3Unknown")


def test_a_plan_needs_an_answer_calls_a_refusal_so_and_shows_its_files(page, world):
    run = world.app.start(format="plan", question=TASK, documents=[{"name": "my data.json", "text": "[2, 3]"}])
    page.goto(f"/#/runs/{run}")
    expect(page.locator(".head")).to_contain_text("needs your answer")
    press(page, "Refuse")
    expect(page.locator(".call .badge").last).to_have_text("refused")
    page.goto(f"/#/runs/{world.plan.id}")
    with page.expect_download() as saved:
        page.locator(".verdict").get_by_role("button", name="Save report.md").click()
    assert saved.value.path().read_bytes() == (world.folder / "workspace" / "report.md").read_bytes()


def test_every_belief_can_be_found_and_web_sources_have_titles_and_links(page, world):
    found, address = world.research.model_dump(mode="json"), "https://en.wikipedia.org/wiki/Light_rail_in_Z%C3%BCrich"
    many = [
        found["beliefs"][0] | {"id": f"B{n}", "text": f"Finding {n}", "sources": [address]} for n in range(500, 679)
    ]
    copy = rebut.rejudge(world.research.id, store=world.store)
    world.rewrite(copy, **found | {"id": copy.id, "beliefs": found["beliefs"] + many})
    page.goto(f"/#/runs/{copy.id}/beliefs")
    expect(page.locator(".card h2").first).to_contain_text("contradiction")
    page.get_by_label("Search the beliefs").fill("678 finding")
    expect(page.locator(".claim .point")).to_have_text(["Finding 678"])

    page.get_by_role("link", name="Graph").click()
    expect(page.locator(".node circle")).to_have_count(len(found["beliefs"]) + 179)
    page.get_by_role("button", name="Source Light rail in Zürich").press("Enter")
    expect(page.locator(".chosen a")).to_have_attribute("href", address)


def test_back_returns_to_the_same_selection(page, world):
    page.goto(f"/#/leaderboard?tournament={world.tournament.id}")
    page.locator(".shade button").nth(1).click()
    title = page.locator("#debates h2").inner_text()
    page.locator(".debates a").first.click()
    expect(page.locator(".corners")).to_be_visible()
    page.go_back()
    expect(page.locator("#debates h2")).to_have_text(title)
    assert "judged by" in title


def test_the_list_comes_in_pages_finds_words_apart_and_models_and_keeps_its_search(page, world):
    world.add_old_runs(120)
    page.goto("/#/runs")
    with page.expect_response(lambda response: "archived" in response.url) as answered:
        page.get_by_label("Search").fill("M-1 archived")
    assert len(answered.value.json()) == 51
    press(page, "Older")
    page.get_by_role("link", name="Archived 69").click()
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("M-1 archived")
    expect(page.locator(".runs li").first).to_contain_text("Archived 69")
    assert len(world.app.get("runs", params={"q": "archived"}).json()) == 120


def test_an_outage_and_a_changed_token_are_shown_as_what_they_are(page, world):
    page.goto(f"/#/runs?q={world.decision.id}")
    expect(page.locator(".runs li")).to_have_count(1)
    page.route("**/api/runs?*", lambda route: route.abort())
    page.get_by_label("Status").select_option("complete")
    expect(page.get_by_role("alert")).to_contain_text("This list may be out of date")
    expect(page.get_by_label("Search")).to_have_value(world.decision.id)
    page.unroute("**/api/runs?*")

    page.evaluate("localStorage.setItem('token', 'an earlier one')")
    page.get_by_label("Access token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(page.locator(".runs li")).to_have_count(1)
    press(page, "Sign out")
    expect(page.get_by_label("Access token")).to_be_visible()
