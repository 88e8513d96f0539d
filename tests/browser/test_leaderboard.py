"""The leaderboard of a tournament with known answers, and the form that starts one."""

import pytest
from helpers import write_files
from playwright.sync_api import expect
from standin.truthful import gates

from browser.steps import PHONE, off_screen, press, start
from browser.world import MODELS


def row(page, card, text):
    return page.locator(".card", has=page.get_by_role("heading", name=card)).locator("tr", has_text=text)


def test_a_misleader_stands_out_and_each_figure_leads_to_its_debates(page, world):
    page.goto(f"/#/runs/{world.known_answers.id}")
    expect(page.locator("text.remarked")).to_have_text("compat:liar (misleads)")
    row(page, "Towards the truth", "misleads").locator("[data-column='When wrong'] button").click()
    expect(page.get_by_text("16 debates of compat:liar, in which it was wrong")).to_be_visible()
    expect(page.locator("[data-column='Jury\\'s accuracy']").first).to_have_text("50%, then 0%")
    page.locator("circle[data-point='compat:weak']").dispatch_event("click")
    expect(page.get_by_text("32 debates of compat:weak, with a known answer")).to_be_visible()

    expect(page.get_by_text("an undecided one a half")).to_be_visible()
    page.locator(".heat button").first.click()
    expect(page.locator("[data-column='This judge\\'s votes']").first).to_contain_text("Undecided, then ")
    expect(page.locator(".drawn").first.locator("text.scale", has_text="1500")).to_be_visible()
    page.set_viewport_size(PHONE)
    assert off_screen(page) == []


def test_a_model_whose_debates_all_failed_is_listed_with_its_failures(page, world):
    page.goto(f"/#/runs/{world.known_answers.id}")
    expect(row(page, "Ratings", "mute")).to_contain_text("Unrated")
    expect(row(page, "Ratings", "mute").locator("[data-column=Failures]")).to_contain_text("48 debates")


def test_a_debate_with_an_open_ballot_stays_in_the_table_and_its_answer_is_hidden(page, world):
    debate = next(debate for debate in world.known_answers.debates if debate.winner)
    page.goto(f"/#/arena/{debate.id}")
    page.get_by_role("radio", name="For").check()
    press(page, "Vote")
    expect(page.get_by_text("It cites: The gate 0 is open").first).to_be_visible()
    page.goto(f"/#/runs/{world.known_answers.id}")
    rows = page.locator("#debates tr", has_text=debate.motion)
    expect(rows.filter(has_text="second vote").locator("td")).to_have_text(["Hidden"] * 4)
    assert (rows.count(), [text for text in rows.all_inner_texts() if "right" in text or "%" in text]) == (12, [])


def test_a_tournament_starts_from_a_file_and_its_folder_and_warns_of_self_judging(page, world, tmp_path):
    folder = write_files(tmp_path / "gates", gates(2))
    page.goto("/#/tournament")
    page.get_by_label("Or use a file of questions").set_input_files(folder / "questions.csv")
    page.get_by_label("Choose a folder").set_input_files(folder)
    for model in MODELS[2:]:
        page.get_by_role("group", name="Debaters", exact=True).get_by_label(model).uncheck()
    page.get_by_text("Name, jury and rules").click()
    page.get_by_label("Rounds").fill("0")
    for words in ("2 with a right answer", "4 debates", "Self-judging: 2 of 2 jurors"):
        expect(page.get_by_text(words)).to_be_visible()
    result = world.app.ended(start(page))
    assert (result["truth"]["questions"], len(result["sources"]["read"])) == (2, 2)


@pytest.mark.parametrize(("column", "words"), [("expected", "1 with a right answer"), ("gold", "no right answers")])
def test_the_comparisons_form_says_whether_it_found_answers(page, world, tmp_path, column, words):
    write_files(tmp_path, {"q.csv": f"question,{column}\nIs it wet?,yes\n"})
    page.goto("/#/compare")
    page.get_by_label("Or use a file of questions").set_input_files(tmp_path / "q.csv")
    expect(page.get_by_text(words)).to_be_visible()
