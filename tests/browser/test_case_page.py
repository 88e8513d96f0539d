"""The case is the page: its answer, its figures and their sources, and a debate as it runs."""

import re

from helpers import always, is_bull_opening, is_ruling, until, write_files
from openpyxl import Workbook
from pdfs import drawn, lines
from playwright.sync_api import expect
from standin import Answer
from standin.players import cell, framing, point, ruling, shown

import rebut
from browser.steps import PHONE, axe_faults, hosted, off_screen, open_tab, press

QUESTION = "Should we choose Ferry or Bridge?"
TERMS = {"options": ["Ferry", "Bridge"], "require": ["No more than £100,000 a year"], "rounds": 0}
STEEL = "The whole crossing, of whichever kind the council picks in the end, needs 160 tonnes of steel a year."
FILES = {
    "costs.csv": "Crossing,Crew,Upkeep\nFerry,12,70000\nBridge,2,50000\n",
    "steel.txt": "Steel costs £200 a tonne.",
    "survey.pdf": drawn(lines((40, 700, STEEL))),
}


def crossing(request):
    """The analyst adds the same steel to each option's upkeep, which only the bridge keeps within the limit."""

    def term(name, words, value, unit):
        cite = next(key for key, text in shown(request) if words in text)
        return {"name": name, "cite": cite, "value": value, "unit": unit}

    def figure(name, upkeep):
        inputs = [
            term("upkeep", str(upkeep), upkeep, "£"),
            term("steel_price", "£200", 200, "£"),
            term("tonnes", "160 tonnes", 160, ""),
        ]
        steps = [{"name": "steel", "expression": "round(steel_price * tonnes)", "unit": "£"}]
        return {"inputs": inputs, "steps": steps, "claim": f"{name} would cost {{result}} a year."}

    if request.wants("measures"):
        options = {"for": figure("Ferry", 70_000), "against": figure("Bridge", 50_000)}
        measure = {"label": "Cost", "definition": "All told.", "expression": "upkeep + steel", "options": options}
        return {"measures": {"requirement_1": measure}}
    if is_ruling(request):
        reply = ruling(request, "against")
        reply["table"]["for"]["requirement_1"] = cell("fails", "M1", finding="It costs £102,000.")
        reply["table"]["against"]["requirement_1"] = cell("meets", "M2", finding="It costs £82,000.")
        return reply | {"answer": "Build the bridge, for £82,000 a year."}
    return None


def font_size(locator):
    return locator.evaluate("element => parseFloat(getComputedStyle(element).fontSize)")


def test_a_changed_input_turns_requirements_without_a_call_and_each_input_opens_its_place(page, world, tmp_path):
    world.models.script = crossing
    decided = world.run("decide", QUESTION, TERMS, docs=write_files(tmp_path, FILES))
    calls = len(world.models.requests)
    page.goto("/")
    page.locator(".recent").get_by_role("link", name=QUESTION).first.click()
    expect(page.locator(".verdict h2")).to_have_text(decided.summary)
    assert font_size(page.locator(".verdict h2")) > font_size(page.locator("h1"))
    expect(page.locator("main")).not_to_contain_text(re.compile(f"compat:|unpriced|valid call|{decided.id}"))
    expect(page.locator(".flips li").first).to_contain_text("Upkeep (Ferry) falls from £70,000 to £68,000")

    press(page, "£82,000")
    working = page.get_by_role("dialog", name="How £82,000 was worked out")
    working.get_by_label("Steel price").fill("150")
    expect(working.locator(".consequences li")).to_have_text(
        [
            "Cost (Ferry): £102,000 → £94,000 now meets at most £100,000",
            "Cost (Bridge): £82,000 → £74,000 still meets at most £100,000",
        ]
    )
    working.get_by_label("Steel price").fill("312.5")
    expect(working.locator(".consequences")).to_contain_text("no requirement turns")
    working.get_by_label("Steel price").fill("313")
    expect(working.locator(".consequences li").first).to_contain_text("£82,000 → £100,080 now misses")
    assert axe_faults(page) == []

    page.set_viewport_size(PHONE)
    working.get_by_role("button", name="from costs.csv").click()
    expect(page.locator(".source mark")).to_have_text("50000")
    expect(page.locator(".source th")).to_have_text(["Crossing", "Crew", "Upkeep"])
    assert axe_faults(page) == []
    page.keyboard.press("Escape")
    working.get_by_role("button", name="from survey.pdf").click()
    until(lambda: (span := page.locator("canvas").evaluate(MARKED_SPAN)) and 0 <= span[0] < span[1] <= PHONE["width"])
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")

    expect(page.locator(".matrix td.won").first).to_contain_text("Meetswould miss it")
    expect(page.locator(".verdict h2")).to_have_text(decided.summary)
    assert off_screen(page) == []
    press(page, "Put the figures back")
    expect(page.get_by_text("would miss it")).to_have_count(0)
    open_tab(page, "Details")
    expect(page.locator(".facts")).to_contain_text("unpriced, so the cap on calls")
    assert axe_faults(page) == []
    assert len(world.models.requests) == calls


def stacked_costs(path):
    """Write a sheet whose table starts in column B, with two years that have the same headings under them."""
    book = Workbook()
    rows = [
        ["Crossing", "2025", None, "2026", None],
        [None, "Crew", "Upkeep", "Crew", "Upkeep"],
        ["Ferry", 12, 65_000, 14, 70_000],
        ["Bridge", 2, 45_000, 3, 50_000],
    ]
    for row in rows:
        book.active.append([None, *row])
    for cells in ("B1:B2", "C1:D1", "E1:F1"):
        book.active.merge_cells(cells)
    book.save(path)
    return path


def shares(request):
    """The ferry's advocate divides its upkeep in 2026 by the sum of that column."""
    if is_bull_opening(request):
        row = next(key for key, text in shown(request) if "Ferry" in text and "14" in text)
        inputs = [
            {"name": "own_upkeep", "cite": f"{row}:E", "value": 70_000},
            {"name": "all_upkeep", "cite": row, "take": "sum", "column": "E"},
        ]
        calculation = {"label": "Share", "inputs": inputs, "expression": "own_upkeep / all_upkeep"}
        return {"points": [point("The ferry's share of the upkeep is {result}.", row) | {"calculation": calculation}]}
    return None


def test_an_input_is_marked_under_stacked_headings_and_can_be_changed_on_a_static_site(page, world, tmp_path):
    world.models.script = shares
    terms = {"options": ["Ferry", "Bridge"], "rounds": 0}
    decided = world.run("decide", QUESTION, terms, docs=stacked_costs(tmp_path / "costs.xlsx"))

    def open_working(origin):
        page.goto(f"{origin}/#/runs/{decided.id}/debate")
        page.locator(".working-out summary").first.click()
        press(page, "Try other figures")
        return page.get_by_role("dialog", name="Share")

    working = open_working("")
    working.locator("li", has_text="Own upkeep").get_by_role("button").click()
    expect(page.locator(".source thead tr")).to_have_text(["BCDEF", "Crossing20252026", "CrossingCrewUpkeepCrewUpkeep"])
    expect(page.locator(".source .marked")).to_have_count(1)
    expect(page.locator(".source .quoted td").last).to_contain_class("marked")
    page.keyboard.press("Escape")
    working.locator("li", has_text="All upkeep").get_by_role("button").click()
    expect(page.locator(".source mark")).to_have_text(["2026", "Upkeep"])
    expect(page.locator(".source th").last.locator("mark")).to_be_visible()

    rebut.export_site([decided.id], tmp_path / "site", store=world.store)
    with hosted(tmp_path / "site") as site:
        working = open_working(site)
        working.get_by_label("Own upkeep").fill("60000")
        expect(working.locator(".consequences li")).to_have_text("Share: 0.5833 → 0.5")
        expect(working.locator(".consequences")).to_contain_text("All upkeep is worked out from a table")
        working.get_by_label("All upkeep").fill("110000")
        expect(working.locator(".consequences li")).to_have_text("Share: 0.5833 → 0.5455")
        expect(working.locator(".consequences .clerk")).to_have_count(0)


# Where the yellow pixels of a page begin and end, across the window.
MARKED_SPAN = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [first, last] = [Infinity, -1];
    for (let n = 0; n < data.length; n += 4)
        if (data[n] - data[n + 2] > 90) {
            const x = (n / 4) % canvas.width;
            [first, last] = [Math.min(first, x), Math.max(last, x)];
        }
    const { left, width } = canvas.getBoundingClientRect();
    return last < 0 ? null : [first, last].map((x) => left + (x / canvas.width) * width);
}"""


def test_a_running_debate_shows_the_reading_and_the_table_and_a_failure_names_the_advocate(page, world):
    openings = world.hold()

    def script(request):
        if not request.wants("points"):
            return crossing(request)
        if "find: " not in request.text:
            return {"calls": [{"tool": "find", "arguments": {"text": "Steel costs"}}]}
        return openings.answer(request)

    world.models.script = script
    documents = [{"name": name, "text": text} for name, text in FILES.items() if name != "survey.pdf"]
    documents.append({"name": "survey.txt", "text": STEEL})
    run = world.app.start(format="decide", question=QUESTION, options=TERMS, documents=documents)
    page.goto(f"/#/cases/{run}")
    expect(page.locator(".readings .for")).to_have_text("Bull (Ferry)Looks for “Steel costs”")
    expect(page.locator(".readings .against")).to_contain_text("Steel costs")
    expect(page.locator(".matrix tbody tr").first).to_contain_text("Bridge would cost £82,000 a year.")
    assert axe_faults(page) == []
    openings.release()
    expect(page.locator(".verdict h2")).to_contain_text("Bridge")

    world.models.script = always(lambda request: "You argue for Ferry" in request.text, Answer(""))
    three = {"options": ["Ferry", "Bridge", "Tunnel"]}
    page.goto(f"/#/runs/{world.app.start(format='decide', question=QUESTION, options=three, documents=documents)}")
    expect(page.locator(".stopped")).to_contain_text("an Advocate")
    expect(page.locator(".stopped")).not_to_contain_text("bull")


def test_a_panel_shows_its_experts_and_says_each_note_once(page, world):
    panel = world.run("panel", docs=[world.docs, world.river / "scan.pdf"])
    page.set_viewport_size(PHONE)
    page.goto(f"/#/cases/{panel.case}")
    expect(page.locator(".sides h3")).to_have_text([brief.title for brief in panel.briefs])
    expect(page.locator(".caveats")).to_have_count(1)
    page.locator(".sides summary").first.click()
    page.locator(".sides button.point").first.click()
    expect(page.locator("mark")).to_have_text(panel.briefs[0].claims[0].evidence[0].quote)
    page.keyboard.press("Escape")
    assert off_screen(page) + axe_faults(page) == []


def test_an_undecided_result_lays_out_the_evidence_and_offers_the_course_that_was_not_debated(page, world):
    def script(request):
        if request.wants("other_course"):
            cite = next(key for key, text in shown(request) if "tunnel" in text.lower())
            return framing(request) | {"other_course": {"cites": [cite], "option": "Tunnel"}}
        return ruling(request, "too_close") if is_ruling(request) else None

    world.models.script = script
    undecided = world.run("decide", "Should we choose Ferry, Bridge or Causeway?", {"rounds": 0}, docs=world.river)
    page.goto(f"/#/cases/{undecided.case}")
    expect(page.locator(".sides h3")).to_have_text(["Ferry", "Bridge", "Causeway"])
    expect(page.locator(".verdict .offer")).to_contain_text("Tunnel")
    press(page, "Debate it too")
    press(page, "Reopen the decision")
    expect(page.locator(".matrix thead th")).to_contain_text(["Ferry", "Bridge", "Causeway", "Tunnel"])
    expect(page.locator(".history a")).to_have_text(["Decision", "Reopened"])
