"""Each format from the form to its result, and the pages of a static site."""

import re

from helpers import MOTION, TASK, always, cli, first, is_bull_opening, is_ruling, until, write_files
from playwright.sync_api import expect
from server.test_source_view import SENTENCE, STUDY
from standin import play

import rebut
from browser.steps import PHONE, choose_format, hosted, open_tab, press, start, upload

HOSTILE = '<img src=pixel.png onerror="window.hacked=1"><script>window.hacked=1</script> ![x](pixel.png)'


def ask(page, format, question, docs=None, url="/"):
    """Fill in the form and start a run. Give its id."""
    page.goto(url)
    choose_format(page, format)
    page.locator("textarea.question").fill(question)
    if docs:
        upload(page, docs)
    expect(page.locator(".estimate b")).to_contain_text("call")
    run = start(page)
    if format == "decide":
        press(page, "Begin the debate")
    return run


def tournament(server, folder):
    lines = f'models = ["compat:m-1", "compat:m-2", "compat:m-3"]\nmotions = ["{MOTION}"]\nbase_url = "{server.url}"'
    return rebut.tournament(write_files(folder, {"cup.toml": f"{lines}\n[match]\nrounds = 0"}) / "cup.toml")


def test_decide_survives_a_reload_in_mid_stream_and_can_be_audited_and_contested(page, world):
    opening = world.hold()
    world.models.script = first(1, is_bull_opening, opening.answer)
    run = ask(page, "decide", MOTION, world.docs)
    expect(page.locator(".speaking.for")).to_contain_text("tram")
    page.reload()
    expect(page.locator(".speaking.for")).to_contain_text("tram")
    opening.release()

    expect(page.locator(".verdict h2")).to_contain_text("Yes")
    open_tab(page, "Debate")
    turns = [event.speaker for event in rebut.audit(run, store=world.store).events if event.type == "turn"]
    expect(page.locator(".turn h3")).to_have_text(turns)
    bull, bear = (page.locator(f".turn.{side}").nth(1) for side in ("for", "against"))
    assert bull.bounding_box()["y"] == bear.bounding_box()["y"]

    bull.get_by_role("button", name="Raw call").click()
    expect(page.get_by_role("dialog")).to_contain_text("You are the Bull")
    page.keyboard.press("Escape")
    page.locator("button.point", has_text="journey times").first.press("Enter")
    expect(page.locator("mark")).to_have_text(re.compile("^The tram line improves journey times"))
    expect(page.locator(".source")).to_contain_text("Traffic study")
    press(page, "Strike this source")
    expect(page.locator(".verdict")).to_contain_text("Out of date")
    open_tab(page, "Debate")
    expect(page.locator(".claim", has_text="journey times").first.locator(".badge").first).to_have_text("struck")
    open_tab(page, "Decision")
    press(page, "Rejudge")
    press(page, "Go on")
    expect(page.locator(".history li", has_text="current answer")).to_contain_text("Rejudged")


def test_research_has_its_scorecard_rounds_and_graph(page, world):
    result = world.research
    page.goto(f"/#/runs/{result.id}")
    expect(page.locator(".verdict h2")).to_contain_text("It depends on the district.")
    expect(page.locator(".figures dd").first).to_have_text(str(len(result.beliefs)))
    page.locator("summary", has_text="conflict").first.click()
    expect(page.locator(".conflict").first).to_contain_text("south district")
    page.get_by_role("link", name="Graph").click()
    page.get_by_role("button", name=re.compile(f"^{result.contradictions[0].beliefs[0]},")).press("Enter")
    expect(page.get_by_role("heading", name="Contradicted by")).to_be_visible()


def test_a_plan_asks_before_it_writes(page):
    ask(page, "plan", TASK)
    expect(page.locator(".verdict")).to_contain_text("report.md")
    press(page, "Approve")
    expect(page.locator(".verdict h2")).to_contain_text("1 file changed")
    expect(page.locator(".beside h3")).to_have_text(["Planner", "Critic"])


def test_the_arena_shows_the_jury_before_and_after(page):
    page.goto("/#/arena")
    page.get_by_label("Motion").fill(MOTION)
    press(page, "Start")
    expect(page.locator(".verdict")).to_contain_text("+100 points")
    expect(page.locator(".votes .undecided")).to_have_count(10)
    expect(page.locator(".votes .against")).to_have_count(10)


def test_the_other_formats_and_an_installed_one_run_on_a_phone(page, serve, docs, premortem):
    url = serve(env=premortem).sign_in(page)
    page.set_viewport_size(PHONE)
    summaries = {"panel": "Experts: 2 for", "solo": "Yes", "check": "nknown", "premortem": "2 of 3", "decide": "Yes"}
    for format, summary in summaries.items():
        ask(page, format, MOTION, docs, url)
        expect(page.locator(".verdict h2")).to_contain_text(summary)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_hostile_markup_stays_text(page, world, docs):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    write_files(docs, {"<b>bold.txt": f"The tram line improves {HOSTILE} everything."})
    world.models.script = always(is_ruling, lambda request: play(request) | {"answer": HOSTILE})
    ask(page, "decide", f"{MOTION} {HOSTILE}", docs)
    expect(page.locator(".verdict")).to_contain_text("<script>window.hacked=1</script>")
    open_tab(page, "Debate")
    page.locator("button.point", has_text="<b>bold.txt").first.click()
    expect(page.locator(".source")).to_contain_text(HOSTILE)
    page.keyboard.press("Escape")
    for link in ("Memo", "Details", "Runs"):
        page.get_by_role("link", name=link, exact=True).click()
        expect(page.locator("main")).to_contain_text(HOSTILE)
        expect(page.locator("main img, main script")).to_have_count(0)
    assert page.evaluate("window.hacked") is None
    assert not [url for url in requested if url.endswith("/pixel.png")]


def test_runs_from_elsewhere_are_searched_resumed_exported_and_deleted_behind_a_token(page, serve, decide):
    decide("We should ban cars")
    decide(max_calls=3)
    page.goto(f"{serve(env={'REBUT_TOKEN': 'x' * 20}).url}/#/runs")
    page.get_by_label("Access token").fill("x" * 20)
    page.keyboard.press("Enter")
    page.get_by_label("Search").fill("CARS")
    expect(page.locator(".runs li")).to_have_count(1)
    page.get_by_text("Export").click()
    with page.expect_download() as saved:
        press(page, "Markdown")
    assert saved.value.path().read_text(encoding="utf-8").startswith("# We should ban cars")
    assert "ban-cars" in saved.value.suggested_filename
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Delete")
    expect(page.get_by_text("No run fits that.")).to_be_visible()

    page.get_by_label("Search").fill("")
    page.get_by_role("link", name=MOTION).click()
    expect(page.locator(".stopped")).to_contain_text("cap of 3 calls")
    press(page, "Resume")
    expect(page.locator(".estimate")).to_contain_text(re.compile(r"for 3 calls\.From start to finish, .* \d\d calls"))
    page.get_by_label("Most calls").fill("99")
    press(page, "Go on")
    expect(page.locator(".verdict h2")).to_contain_text("Yes")


def test_a_static_site_has_the_leaderboard_its_debates_and_the_passages(page, server, decide, tmp_path):
    cup, decided, private = tournament(server, tmp_path), decide(), decide("We should keep this secret")
    assert cli("export", private.id, "--site", "host/site").returncode == 0
    assert cli("export", cup.id, decided.id, "--site", "host/site").returncode == 0
    assert not list(tmp_path.glob(f"host/site/data/{private.id}*"))
    assert "holds other files" in cli("export", cup.id, "--site", "docs").stderr

    with hosted(tmp_path / "host") as host:
        page.goto(f"{host}/site/#/leaderboard")
        expect(page.locator(".series")).to_have_count(3)
        page.locator(".shade button").first.click()
        expect(page.get_by_role("heading", name="4 debates of compat:m-3, judged by compat:m-3")).to_be_visible()
        page.locator(".debates a").first.click()
        expect(page.locator(".verdict")).to_contain_text("+100 points")

        page.get_by_role("link", name="Runs").click()
        page.get_by_role("link", name=MOTION).click()
        expect(page.locator(".shelf")).to_contain_text("traffic.txt")
        expect(page.get_by_role("button", name=re.compile("Erase|Add a|Ask|Rejudge"))).to_have_count(0)
        open_tab(page, "Debate")
        page.locator("button.point", has_text="journey times").first.click()
        expect(page.locator(".source")).to_contain_text("Traffic study")
        expect(page.get_by_role("button", name=re.compile("Strike|Delete|Object|Ask"))).to_have_count(0)
        page.goto(f"{host}/site/#/cases/{decided.id}")
        expect(page.locator(".verdict h2")).to_have_text(decided.summary)


def test_a_quotation_from_a_pdf_is_marked_on_its_page_and_its_table_stays_a_table(page, world, docs):
    (docs / "traffic.txt").unlink()
    run = world.run("decide", docs=write_files(docs, {"study.pdf": STUDY}))
    page.set_viewport_size(PHONE)
    page.goto(f"/#/runs/{run.id}/debate")
    page.locator("button.point", has_text="journey times").first.click()
    expect(page.get_by_role("dialog").get_by_role("img")).to_have_count(2)
    pixels = "canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data"
    has_yellow = f"canvas => ({pixels})(canvas).some((red, n, all) => n % 4 == 0 && red - all[n + 2] > 90)"
    until(lambda: page.locator("canvas").first.evaluate(has_yellow))
    press(page, "Show the text as read")
    expect(page.locator("mark")).to_have_text(SENTENCE)
    expect(page.locator(".source th")).to_have_text(["Route", "Stops", "Cost"])
