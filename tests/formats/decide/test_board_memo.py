"""The memo of the cold store example, argued by scripted replies, as a board would receive it."""

import io
import re
import tomllib

import docx
import lxml.html
import pypdfium2
import pytest
from helpers import ROOT, configure, is_ruling
from standin import play
from standin.players import cell, point, shown

import rebut

EXAMPLE = ROOT / "examples/cold-store"
ASKED = tomllib.loads((EXAMPLE / "question.toml").read_text())
FACT = "The landlord told me on Tuesday that he will pay for the roof at Dock Road."


def cite(request, words):
    return next(key for key, text in shown(request) if words in text)


def measures(request):
    def total(row):
        return {"name": "cost sheet total", "cite": cite(request, row), "take": "sum", "column": "Three years"}

    def amount(name, words, value):
        return {"name": name, "cite": cite(request, words), "value": value, "unit": "£"}

    def option(name, expression, *inputs):
        steps = [{"name": "all_costs", "expression": expression, "unit": "£"}]
        return {"inputs": inputs, "steps": steps, "claim": f"{name} costs {{result}} over three years."}

    supply = amount("electricity supply", "plus VAT, fixed", 31_000)
    refits = amount("old refit", "Per survey", 210_000), amount("new refit", "465,000", 465_000)
    options = {
        "A": option("Polarline", "cost_sheet_total", total("Pallet storage")),
        "B": option("Kiln Lane", "cost_sheet_total + electricity_supply", total("Extra shuttle"), supply),
        "C": option("Dock Road", "cost_sheet_total - old_refit + new_refit", total("Per survey"), *refits),
    }
    measure = {"label": "Three-year cost", "definition": "All costs.", "expression": "all_costs", "options": options}
    return {"measures": {"requirement_1": measure}}


def opening(request):
    if "You argue for Lease" not in request.task:
        return {"points": [point("The side letter is in force until 31 March 2031.", cite(request, "31 March 2031"))]}
    nuts = [cite(request, words) for words in ("at no time", "terminate the Supply", "cashews")]
    return {
        "points": [
            point("Marlow's goods may never share a building with nuts, and Eastfield handles nuts.", *nuts),
            point("Power comes on 21 May 2027 if it is paid for by 29 January 2027.", cite(request, "energise")),
        ]
    }


def ruling(request):
    def column(*cells):
        names = ["requirement_1", "requirement_2", "requirement_3", "goal_4", "goal_5"]
        return {
            name: cell(rating, *claims, finding=finding)
            for name, (rating, finding, *claims) in zip(names, cells, strict=True)
        }

    table = {
        "A": column(
            ("meets", "£1,226,000 over three years", "M1"),
            ("fails", "Nuts are handled in the same building, which Marlow forbids", "B1"),
            ("unknown", "No start date is confirmed"),
            ("strong", "The cheapest", "M1"),
            ("unknown", "The sources do not say whether staff would transfer"),
        ),
        "B": column(
            ("meets", "£1,483,000 with the new supply", "M2"),
            ("meets", "No other occupier", "B1"),
            ("meets", "If the supply is paid for by 29 January 2027", "B2"),
            ("fair", "Dearer than Polarline", "M2"),
            ("unknown", "The team's view of the move is not recorded"),
        ),
        "C": column(
            ("fails", "£1,617,000 with the revised refit", "M3"),
            ("meets", "As today", "B1"),
            ("unknown", "The programme for the refit is not agreed"),
            ("weak", "The dearest", "M3"),
            ("unknown", "No move, but the sources are silent"),
        ),
    }
    reasons = [
        (["B1"], "Polarline would break the side letter with Marlow, which could then end its agreement at once."),
        (["M3"], "The revised survey takes Dock Road to £1,617,000, which is over the limit."),
        (["M2", "B2"], "Kiln Lane is within the limit, and has power in time if the offer is accepted."),
    ]
    return play(request) | {
        "table": table,
        "verdict": "B",
        "answer": "Lease Kiln Lane. At £1,483,000 it is the only option that meets every requirement.",
        "conditions": ["Accept and pay for the electricity supply by 29 January 2027."],
        "reasons": [{"claims": claims, "reason": reason} for claims, reason in reasons],
        "missing": ["Whether Marlow would consent to a sealed chamber at Eastfield."],
        "next_step": "Sign the electricity offer, and instruct solicitors on the lease.",
    }


def cold_store(request):
    if request.wants("goals"):
        limit = {"requirement": ASKED["require"][0], "comparison": "<=", "value": 1_500_000, "unit": "£"}
        return play(request) | {"limits": [limit], "goals": ["Keep costs low", "Keep the warehouse team"]}
    if request.wants("measures"):
        return measures(request)
    if request.wants("points") and "what is new" not in request.prompt:
        return opening(request)
    return ruling(request) if is_ruling(request) else None


@pytest.fixture
def decided(decide, server):
    configure('[models."compat:stand-in-1"]\ncontext_window = 64_000')
    server.script = cold_store
    given = {name: ASKED[name] for name in ("context", "options", "require")}
    return decide(ASKED["question"], docs=EXAMPLE / "documents", rounds=0, **given)


def footnotes(markdown, words):
    """The text of the notes that hang on these words."""
    marks = re.search(rf"{re.escape(words)}[^\[|\n]*\[([\d,–]+)\]", markdown)[1]
    spans = [list(map(int, span.split("–"))) for span in marks.split(",")]
    notes = re.split(r"^\d+\. ", markdown.split("## Evidence\n")[1].split("\n## ")[0], flags=re.M)
    return " ".join(notes[number] for span in spans for number in range(span[0], span[-1] + 1))


def test_the_memo_can_go_to_a_board(decided):
    memo = rebut.export(decided.id)
    page = memo.split("## Appendix")[0]
    assert len(page.split()) <= 450
    assert f"*{decided.created_at.day} {decided.created_at:%B %Y}*" in page
    assert "Lease the unit at Kiln Lane (chosen)" in page
    assert "Meets: If the supply is paid for by 29 January 2027" in page
    assert "meets the requirement of at most £1.5 million by £17,000" in page
    assert not re.search(r"--[a-z]|rebut |pip |uncited file \d|_[a-z]|/examples", memo)

    working = footnotes(memo, "£1,483,000 with the new supply")
    assert all(part in working for part in ("£1,452,000 + £31,000", "storage costs", "plus VAT, fixed", "supply.eml"))
    condition = footnotes(memo, "pay for the electricity supply by 29 January 2027")
    assert ("29 January 2027" in condition, "cashews" in condition) == (True, False)
    assert "Three years" in footnotes(memo, "£1,226,000 over three years")
    assert all(part in footnotes(memo, "break the side letter") for part in ("at no time", "terminate", "cashews"))

    flips = [(flip.label, flip.break_even) for flip in decided.flips]
    assert flips == [
        ("cost sheet total (Lease the unit at Kiln Lane)", 1_469_000),
        ("cost sheet total (Renew Dock Road and refit it)", 1_245_000),
        ("new refit", 348_000),
        ("electricity supply", 48_000),
    ]
    assert "What would flip it" in page

    pages = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(rebut.export(decided.id, "pdf"))]
    assert pages[1].startswith("Appendix")
    assert len(docx.Document(io.BytesIO(rebut.export(decided.id, "docx"))).inline_shapes) >= len(flips)

    html = lxml.html.fromstring(rebut.export(decided.id, "html"))
    [table, *_] = html.xpath("//ol//details[.//mark[. = '£210,000']]")
    assert all(part in table.text_content() for part in ("Dock Road: costs, excluding VAT", "One-off"))
    assert "Business rates" not in table.text_content()
    assert html.xpath("//details/p[contains(., 'road closure')]/mark[contains(., '£31,000')]")
    assert not html.xpath("//script | //link | //img")


def test_a_reopening_gives_the_persons_words_and_marks_the_earlier_memo(decided, serve):
    later = rebut.reopen(decided.id, facts=[FACT])
    page, appendix = rebut.export(later.id).split("## Appendix")
    assert "Meets: If the supply is paid for by 29 January 2027" in page
    assert "## Conditions" in appendix.split("## The ruling in full")[1]
    assert (FACT in page, "Statement 1" in page, "Superseded" in page) == (True, False, False)
    assert "Superseded" in rebut.export(decided.id).split("## ")[0]
    name = serve().get(f"runs/{decided.id}/export", params={"format": "pdf"}).headers["content-disposition"]
    assert re.search(r'"where-should-we-hold-our-chilled-stock[a-z-]*-\d{4}-\d\d-\d\d-superseded\.pdf"', name)

    struck = rebut.contest(later.id, strike="Statement 1 by the person who asked.txt")
    assert "Tuesday" not in rebut.export(struck.id, "json")
