"""A question is worked through in the app: framed, decided, asked about, reopened and taken further."""

import re

from formats.decide.test_choices import OPTIONS
from helpers import AGAINST, FOR, MOTION, write_files
from playwright.sync_api import expect
from release import frozen
from servers import App

import rebut
from browser.steps import PHONE, off_screen, open_tab, press, start, upload
from browser.world import WAYS

FACT = "The tram line harms the water main, which runs under its whole route."


def reopened(page, world, earlier):
    """Send the open form, and give the result of the run that the page goes on to."""
    press(page, "Reopen the decision")
    expect(page.locator(".changes")).to_contain_text("The answer is still")
    result = world.app.ended(page.url.rpartition("/")[2])
    assert result["parent"] == earlier
    return result


def test_the_framing_is_corrected_with_its_cost_in_view_and_a_person_joins_in(page, world):
    page.goto("/")
    page.locator("textarea.question").fill("Should we choose Ferry or Bridge?")
    page.get_by_label("Choose a folder").set_input_files(world.river)
    page.get_by_label("Pause after the openings").check()
    expect(page.locator("button.chip").first).to_be_visible()
    run = start(page)

    expect(page.get_by_label("Option 2", exact=True)).to_have_value("Bridge")
    for_two = page.locator(".estimate b").inner_text()
    press(page, "Remove option 2")
    press(page, "Begin the debate")
    expect(page.get_by_role("alert")).to_contain_text("at least two different options")
    with page.expect_response(lambda response: "Open all year" in (response.request.post_data or "")):
        for noun, text in [("an option", "Bridge"), ("an option", "Tunnel"), ("a requirement", "Open all year")]:
            press(page, f"Add {noun}")
            expect(page.locator("textarea:focus")).to_have_value("")
            page.keyboard.insert_text(text)
    expect(page.locator(".estimate b")).not_to_have_text(for_two)
    page.reload()
    press(page, "Begin the debate")

    page.get_by_label("Questions for the advocates").fill("Who pays for it?")
    page.locator(".claim.B").first.get_by_text("Object").click()
    page.get_by_label("What is wrong with B1?").fill("That price is old.")
    press(page, "Go on with the debate")
    expect(page.locator(".matrix thead th")).to_contain_text(["Criterion", *OPTIONS])
    result = world.app.ended(run)
    assert result["criteria"][0]["text"] == "Open all year"
    assert [claim["attacks"] for claim in result["claims"] if claim["author"] == "person"] == ["B1"]
    assert "river/ferry.txt" in [file["source"] for file in result["sources"]["read"]]
    assert any("Who pays for it?" in request.prompt for request in world.models.requests)


def test_with_no_runs_the_example_is_offered_and_fills_in_the_form(page):
    page.route("**/api/runs?*", lambda route: route.fulfill(json=[]))
    page.goto("/")
    press(page, "Try the example")
    expect(page.locator("textarea.question")).to_have_value(re.compile("chilled stock"))
    expect(page.get_by_label("Options (optional)")).to_have_value(re.compile("Kiln Lane\nRenew"))
    expect(page.get_by_role("button", name="Remove legal/side-letter-2023.txt")).to_be_visible()


def test_with_no_runs_the_finished_example_can_be_explored_as_a_recording(page):
    page.route("**/api/runs?*", lambda route: route.fulfill(json=[]))
    page.goto("/")
    page.get_by_role("link", name="See the finished case").click()
    expect(page.locator(".offer")).to_contain_text("This is a recording.")
    page.locator(".matrix button", has_text="£1,617,000").click()
    expect(page.get_by_role("dialog")).to_contain_text("465,000")


def test_a_cell_opens_its_claims_a_claim_its_passage_and_a_figure_its_working_on_a_phone(page, world):
    page.set_viewport_size(PHONE)
    page.goto(f"/#/runs/{world.choice.id}")
    expect(page.locator(".verdict li")).to_have_text("The meadow is spared.")
    expect(page.locator(".matrix tbody tr").first.locator("b")).to_have_text(WAYS)
    assert off_screen(page) == []

    page.get_by_role("button", name="Ferry Fails").click()
    page.get_by_role("dialog", name="Ferry").locator("button.point").click()
    expect(page.locator("mark")).to_contain_text("cannot sail in the winter floods")
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")

    press(page, "400,000")
    working = page.get_by_role("dialog").locator(".working-out")
    expect(working.get_by_text("price / 100 = 400,000")).to_be_visible()
    working.get_by_role("button").click()
    expect(page.locator("mark")).to_contain_text("40 million")


def test_a_decision_is_asked_about_objected_to_and_given_a_fact(page, world):
    first = world.run("decide", docs=world.docs).id
    page.goto(f"/#/runs/{first}")
    page.get_by_label("Ask about this answer").fill("What does it do to shops?")
    press(page, "Ask")
    page.locator(".follow-ups").get_by_role("button", name="shops.txt").click()
    expect(page.locator("mark")).to_contain_text("shops")
    page.reload()
    expect(page.locator(".follow-ups h3")).to_have_text("What does it do to shops?")

    open_tab(page, "Debate")
    press(page, "Object to F2")
    page.get_by_label("What is wrong with it?").fill("The survey was paid for by the makers.")
    second = reopened(page, world, first)
    expect(page.locator(".changes")).to_contain_text("After your objection")
    press(page, "Add a fact")
    page.get_by_label("What do you know?").fill(FACT)
    press(page, "Reopen the decision")
    expect(page.locator(".changes")).to_contain_text(FACT)

    page.goto(f"/#/runs/{second['id']}")
    expect(page.get_by_text("This case has a later answer.")).to_be_visible()


def test_a_case_outlives_its_first_run_takes_a_file_and_goes_on_as_a_panel(page, world, tmp_path):
    first = world.run("decide", "We should lay a tram line", docs=[world.docs, world.river / "scan.pdf"]).id
    asked = rebut.ask(first, "What of the shops?", store=world.store)
    rebut.rejudge(first, store=world.store)
    rebut.delete(first, store=world.store)
    page.goto("/#/cases?q=lay")
    page.get_by_role("link", name="We should lay a tram line").click()
    expect(page.locator(".history a")).to_contain_text(["Rejudged"])
    page.get_by_text("1 follow-up about other answers").click()
    expect(page.get_by_text(asked.summary)).to_be_visible()
    expect(page.locator(".shelf > div").first).to_contain_text("scan.pdfskipped")

    press(page, "Add a file")
    page.get_by_label("Add documents").set_input_files(write_files(tmp_path, {"main.txt": FACT}) / "main.txt")
    expect(page.locator("button.chip")).to_be_visible()
    press(page, "Reopen the decision")
    expect(page.locator(".changes")).to_contain_text("New source: main.txt")
    page.get_by_role("link", name="Ask a panel").click()
    panel = world.app.ended(start(page))
    assert (panel["format"], panel["status"], len(panel["sources"]["read"])) == ("panel", "complete", 7)

    page.goto(f"/#/cases/{first}")
    expect(page.locator(".history a")).to_contain_text(["Rejudged", "Reopened", "Panel"])
    expect(page.locator(".history li").first).to_contain_text("A deleted run")
    expect(page.locator(".history li", has_text="current answer")).to_contain_text("Panel")


def test_a_struck_decision_is_out_of_date_and_tested_documents_reopen_it(page, world, tmp_path):
    first = world.run("decide", MOTION, docs=world.docs).id
    page.goto(f"/#/runs/{rebut.contest(first, strike=['air.txt'], store=world.store).id}")
    expect(page.locator(".verdict")).to_contain_text("Evidence was struck or changed after this ruling")

    tested = rebut.contest(first, docs=write_files(tmp_path, {"main.txt": FACT}), store=world.store)
    page.goto(f"/#/runs/{tested.id}")
    expect(page.locator(".verdict h2")).to_have_text("Reopen the question.")
    press(page, "Reopen")
    assert "main.txt" in reopened(page, world, first)["changes"][1]["text"]


def test_a_changed_folder_is_read_again_and_a_what_if_is_adopted(page, world, tmp_path):
    first = world.run("solo", docs=write_files(tmp_path, FOR | {"shops.txt": AGAINST["shops.txt"]}))
    write_files(tmp_path, {"traffic.txt": "The tram line helps to calm the traffic."})
    page.goto(f"/#/cases/{first.case}")
    expect(page.locator(".on-disk")).to_contain_text("1 file has changed since this answer.traffic.txt was edited.")
    expect(page.locator(".shelf > div").first).to_contain_text("changed")
    press(page, "Read the folders again")
    second = reopened(page, world, first.id)
    expect(page.locator(".on-disk")).to_have_count(0)
    page.locator(".verdict").get_by_role("button", name="stale").click()
    stale = page.locator(".claim", has_text="journey times").first
    expect(stale.locator(".badge")).to_have_text(["stale"])
    stale.locator("button.point").click()
    expect(page.locator("mark")).to_contain_text("journey times by 20%")
    expect(page.get_by_role("dialog").last).to_contain_text("This is an earlier version")

    page.goto(f"/#/runs/{first.id}")
    expect(page.get_by_text("Whatever you start from this page is a what-if.")).to_be_visible()
    press(page, "Change the terms")
    page.get_by_label("The goals").fill("Clean air\nQuiet streets")
    what_if = reopened(page, world, first.id)
    assert [criterion["text"] for criterion in what_if["criteria"]] == ["Clean air", "Quiet streets"]
    expect(page.get_by_text("This is a what-if, and not the case's answer.")).to_be_visible()
    page.get_by_role("link", name="Go to the current answer").click()
    expect(page.get_by_text("This is a what-if, and not the case's answer.")).to_have_count(0)
    marked = page.locator(".history li", has_text="what-if").locator("a")
    expect(marked).to_have_attribute("href", f"#/runs/{what_if['id']}")
    press(page, "Adopt")
    expect(marked).to_have_attribute("href", f"#/runs/{second['id']}")


def test_two_files_of_one_name_are_asked_about_and_one_is_erased_and_the_case_deleted(page, world):
    def quote(supplier, text):
        return {"documents": [{"name": f"{supplier}/quote.txt", "text": text}]}

    first = world.app.ended(world.app.start(format="solo", question=MOTION, **quote("Harbour", FOR["air.txt"])))
    asked = {"format": "decide", "question": "We should lay rails", "options": {"confirm": True}}
    paused = world.app.start(**asked, from_run=first["case"], **quote("Mill", FOR["jobs.txt"]))
    page.goto(f"/#/runs/{paused}")
    question = page.get_by_role("group", name="Does Mill/quote.txt replace Harbour/quote.txt?")
    question.get_by_role("button", name="Keep both").click()
    press(page, "Begin the debate")
    expect(page.locator(".verdict h2")).to_be_visible()
    expect(question).to_have_count(0)

    world.app.ended(world.app.post(f"runs/{paused}/reopen", json=quote("Dock", FOR["money.txt"])).json()["id"])
    page.goto(f"/#/cases/{first['case']}")
    expect(page.locator(".asked b")).to_have_text([MOTION, "We should lay rails"])
    press(page, "Replace it")
    expect(page.locator(".changes")).to_contain_text("Dock/quote.txt replaces Mill/quote.txt")

    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Erase Harbour/quote.txt")
    expect(page.locator(".shelf > div > span:first-child")).to_have_text(["Mill/quote.txt", "Dock/quote.txt"])
    open_tab(page, "Details")
    press(page, "Delete the case")
    expect(page.locator("h1")).to_have_text("Cases")
    assert world.app.get(f"runs/{first['id']}").status_code == 404


def test_a_file_added_to_a_check_tests_the_same_claims(page, world, tmp_path):
    claims = [{"id": 1, "claim": "The tram line improves the air."}, {"id": 2, "claim": FACT}]
    first = world.run("check", "2 claims", {"claims": claims}, docs=world.docs)
    page.goto(f"/#/cases/{first.case}")
    page.get_by_role("link", name="Add a file").click()
    upload(page, write_files(tmp_path / "more", {"main.txt": FACT}))
    again = world.app.ended(start(page))
    assert [checked["claim"] for checked in again["claims"]] == [given["claim"] for given in claims]
    assert (again["case"], again["what_if"], len(again["sources"]["read"])) == (first.case, False, 7)


def test_a_decision_that_the_release_stored_has_its_answer_and_its_case(page, tmp_path):
    frozen.write_sqlite(frozen.script(frozen.FIRST), tmp_path / "old.db", tmp_path)
    old = frozen.shown(frozen.FIRST, tmp_path)["runs"]["decide-capable-finished"]
    with App("--store", tmp_path / "old.db", "-m", "openai:gpt-4o-mini") as app:
        page.goto(f"{app.sign_in(page)}/#/runs/{old['id']}")
        expect(page.locator(".verdict")).to_contain_text(old["rulings"][0]["answer"])
        expect(page.locator(".verdict .bar")).to_have_count(2)
        expect(page.get_by_role("heading", name=f"{len(old['sources']['read'])} documents")).to_be_visible()
