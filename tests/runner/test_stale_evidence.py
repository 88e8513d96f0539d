"""A case stays true as its sources are edited, replaced, struck and removed."""

import shutil

import pytest
from helpers import MOTION, always, configure, is_bull_opening, is_ruling, write_files
from openpyxl import Workbook
from pdfs import drawn, lines
from standin import play
from standin.players import cell, point, ruling, shown
from writers import mailbox, message, saved

import rebut
from rebut.sources.candidates import Upload

LIMIT = "Spend at most £550,000"
WATER = "The tram line harms the water main, which runs under its whole route."


def costs(rent, unit="£"):
    book = Workbook()
    for row in (["Item", f"Cost ({unit})"], ["Rent", rent], ["Rates", 14]):
        book.active.append(row)
    return saved(book)


def fit_out(price):
    return drawn(lines((72, 700, f"The fit-out of the depot will cost {price} in all.")))


def cite(request, words):
    return next(key for key, text in shown(request) if words in text)


def adds_up(request, rent=None, price=427_000):
    """A point that adds the workbook's rent to the PDF's fit-out."""
    inputs = [
        {"name": "rent", "cite": cite(request, "Rent"), **(rent or {"value": 96_000})},
        {"name": "fit_out", "cite": cite(request, "fit-out"), "value": price},
    ]
    working = {"label": "First-year cost in £", "inputs": inputs, "expression": "rent + fit_out"}
    return point("It costs £{result}, which is cheap.") | {"calculation": working | {"must_be": "<=", "limit": 550_000}}


def claim_with(result, words):
    [claim] = [claim for claim in result.claims if words in claim.text and not claim.attacks and not claim.defends]
    return claim


@pytest.fixture
def summed(decide, docs, server):
    """Decide on a claim whose sum takes inputs from a workbook and from a PDF."""

    def run(files=None, **inputs):
        write_files(docs, {"Costs.xlsx": costs(96_000), "Fit-out.pdf": fit_out("£427,000")} | (files or {}))
        server.script = always(is_bull_opening, lambda request: {"points": [adds_up(request, **inputs)]})
        first = decide(require=[LIMIT])
        assert first.claims[0].is_established and first.claims[0].calculation.met, first.claims[0].note
        server.script = always(is_ruling, None)
        return first

    return run


@pytest.mark.parametrize(
    ("before", "inputs", "after", "total"),
    [
        pytest.param({}, {}, {"Costs.xlsx": lambda: costs(150_000)}, 577_000, id="cell"),
        pytest.param({}, {}, {"Fit-out.pdf": lambda: fit_out("£480,000")}, 576_000, id="sentence"),
        pytest.param(
            {},
            {"rent": {"take": "sum", "column": "Cost (£)"}},
            {"Costs.xlsx": lambda: costs(150_000)},
            577_014,
            id="column",
        ),
        pytest.param(
            {"Costs.xlsx": lambda: costs(96, "£000")},
            {},
            {"Costs.xlsx": lambda: costs(150, "£000")},
            577_000,
            id="£000",
        ),
        pytest.param(
            {"Fit-out.pdf": lambda: fit_out("£0.4 million")},
            {"price": 400_000},
            {"Fit-out.pdf": lambda: fit_out("£900,000")},
            996_000,
            id="million",
        ),
        pytest.param(
            {"Costs.xlsx": lambda: costs(-96_000)},
            {},
            {"Costs.xlsx": lambda: costs(-150_000)},
            577_000,
            id="printed as an outflow",
        ),
    ],
)
def test_a_sum_is_worked_out_again_from_its_corrected_input(summed, docs, server, before, inputs, after, total):
    first = summed({name: make() for name, make in before.items()}, **inputs)
    write_files(docs, {name: make() for name, make in after.items()})
    sent = len(server.requests)
    reopened = rebut.reopen(first.id)

    claim, was = reopened.claims[0], f"{first.claims[0].calculation.result:,.0f}"
    assert (claim.is_established, claim.calculation.result, claim.calculation.met) == (True, total, False)
    assert "cheap" not in claim.text
    assert f"worked out again: {total:,}, where it was {was}." in rebut.export(reopened.id).replace("£", "")
    told = [request for request in server.requests[sent:] if was in request.text]
    assert [request.wants("points") for request in told] == [True, True]  # Both advocates, and no judge.
    assert f"F1 is now {claim.calculation.figure}, and was {first.claims[0].calculation.figure}." in told[0].text


def test_a_sum_follows_an_upload_that_the_user_says_replaces_its_input(summed):
    first = summed()
    uploaded = rebut.reopen(first.id, docs=Upload("Costs.xlsx", costs(150_000)))
    assert uploaded.claims[0].calculation.result == 523_000
    [notice] = [notice for notice in uploaded.notices if notice.startswith("Does ")]
    assert notice.startswith("Does Costs.xlsx replace docs/Costs.xlsx?")
    confirmed = rebut.reopen(first.case, replaces="Costs.xlsx=docs/Costs.xlsx")
    assert (confirmed.claims[0].calculation.result, confirmed.sources.proposed) == (577_000, [])


def test_a_sum_whose_input_cannot_be_found_again_is_stale(summed, docs):
    first = summed()
    write_files(docs, {"Fit-out.pdf": drawn(lines((72, 700, "We no longer offer to do this work.")))})
    reopened = rebut.reopen(first.id)
    assert (reopened.claims[0].stale, reopened.claims[0].status) == (True, "unsupported")
    assert "meets the requirement" not in rebut.export(reopened.id)


@pytest.mark.parametrize(
    ("before", "after"),
    [("Rent 1,96000\nRent 2,50000", "Rent 2,50000"), ("Rent Q1,96000", "Rent Q2,50000")],
    ids=["its neighbour", "another quarter"],
)
def test_another_row_is_not_taken_for_a_corrected_input(summed, docs, before, after):
    first = summed({"Costs.xlsx": b"", "Costs.csv": f"Item,Cost\n{before}\nRates,14\n"})
    write_files(docs, {"Costs.csv": f"Item,Cost\n{after}\nRates,14\n"})
    assert rebut.reopen(first.id).claims[0].stale


def test_with_no_change_nothing_is_spent(decide, docs, server):
    first, sent = decide(), len(server.requests)
    (docs / "air.txt").write_bytes((docs / "air.txt").read_bytes())
    for given in (None, docs):
        with pytest.raises(rebut.InputError, match="Nothing here is new"):
            rebut.reopen(first.id, docs=given)
    assert (len(server.requests), len(rebut.runs())) == (sent, 1)


def test_a_sentence_that_survives_an_edit_still_supports_its_claim(decide, docs):
    first = decide()
    (docs / "air.txt").write_text("Second printing.\n\n" + (docs / "air.txt").read_text())
    reopened = rebut.reopen(first.id)
    [evidence] = reopened.claims[0].evidence
    assert (reopened.claims[0].is_established, evidence.start) == (True, 18)


def test_a_removed_file_is_no_evidence_until_it_returns(decide, docs, server, tmp_path):
    first = decide()
    shutil.move(docs / "air.txt", tmp_path)
    sent = len(server.requests)
    without = rebut.reopen(first.id)
    assert claim_with(without, "drivers").stale
    assert "No longer in its folder: air.txt" in [change.text for change in without.changes]
    assert not any("drivers" in request.text for request in server.requests[sent:])

    shutil.move(tmp_path / "air.txt", docs)
    assert rebut.reopen(first.case).claims[0].is_established


@pytest.mark.parametrize("format", ["research", "decide", "solo"])
def test_a_source_struck_in_research_stays_struck(hosted, server, format):
    struck = rebut.contest(rebut.research(MOTION, **hosted).id, strike="air.txt")
    sent = len(server.requests)
    later = rebut.run(format, "", from_run=struck.id, **hosted)
    assert not any("drivers" in request.text for request in server.requests[sent:])
    assert not any("drivers" in belief.text for belief in getattr(later, "beliefs", []))
    assert any("struck" in notice and "air.txt" in notice for notice in later.notices)


@pytest.mark.parametrize("format", ["decide", "solo", "panel"])
def test_any_decision_can_be_struck_rejudged_reopened_and_planned_from(hosted, server, workspace, format):
    first = rebut.run(format, MOTION, **hosted)
    assert first.choice and any("drivers" in claim.text for claim in first.claims)
    struck, sent = rebut.contest(first.id, strike="air.txt"), len(server.requests)
    rejudged = rebut.rejudge(struck.id)
    assert (struck.out_of_date, rejudged.out_of_date) == (True, False)
    assert "Struck: air.txt" in [change.text for change in rejudged.changes]

    reopened = rebut.reopen(rejudged.id, facts=WATER)
    assert claim_with(reopened, "water main").is_established
    planned = rebut.plan("", from_run=first.case, workspace=workspace, execute=False, **hosted | {"docs": None})
    assert planned.decision.verdict == reopened.choice
    assert not any("drivers" in request.text for request in server.requests[sent:])


def test_work_goes_on_from_the_latest_state(decide, hosted, tmp_path):
    first = decide()
    rebut.research("", from_run=first.id, **hosted | {"docs": write_files(tmp_path / "new", {"water.txt": WATER})})
    again = decide("", from_run=first.case, docs=None)
    assert (again.what_if, "water.txt" in [file.path for file in again.sources.read]) == (False, True)
    assert any(claim.id.startswith("P") and claim.text == WATER for claim in again.claims)


@pytest.mark.parametrize(
    "act",
    [
        pytest.param(lambda run: rebut.reopen(run, facts="Trams help tourists."), id="fact"),
        pytest.param(lambda run: rebut.contest(run, strike="air.txt"), id="strike"),
        pytest.param(rebut.rejudge, id="rejudge"),
    ],
)
def test_naming_an_older_run_gives_a_what_if_until_it_is_adopted(decide, act):
    first = decide()
    latest = rebut.reopen(first.id, docs=Upload("water.txt", WATER.encode()))
    what_if = act(first.id)
    assert what_if.what_if and any("leaves out" in notice and "water.txt" in notice for notice in what_if.notices)
    assert "What-if" in rebut.export(what_if.id).partition("Appendix")[0]
    assert [answer.run for answer in rebut.cases()[0].questions] == [latest.id]

    rebut.adopt(what_if.id)
    assert [answer.run for answer in rebut.cases()[0].questions] == [what_if.id]
    assert (rebut.show(what_if.id).what_if, rebut.show(latest.id).what_if) == (False, True)


def test_in_a_large_folder_a_judges_sum_stays_in_the_case_and_a_new_file_can_be_searched(decide, docs, server):
    def rules(request):
        table = play(request)["table"]
        if "J1 [supported]" in request.text:
            table["for"]["requirement_1"] = cell("fails", "J1")
        return ruling(request) | {"table": table}

    filler = "\n\n".join(f"On day {day} a van left the yard and came back with nothing." for day in range(400))
    write_files(docs, {"log.txt": filler, "Costs.xlsx": costs(150_000), "Fit-out.pdf": fit_out("£427,000")})
    configure('[models."compat:stand-in-1"]\ncontext_window = 64_000')
    own = lambda request: rules(request) | {"own_points": [adds_up(request, {"value": 150_000})]}  # noqa: E731
    server.script = always(is_ruling, own)
    first = decide(require=[LIMIT], reading=3_000)
    assert any(claim.id == "J1" and claim.stands for claim in first.claims)

    server.script, sent = always(is_ruling, rules), len(server.requests)
    write_files(docs, {"survey.txt": f"{filler.replace('van', 'lorry') * 3}\n\n{WATER}"})
    reopened = rebut.reopen(first.id)
    assert [entry.rating for entry in reopened.assessments if entry.criterion == "requirement_1"] == ["fails", "meets"]
    assert claim_with(reopened, "water main").is_established
    told = [text for request in server.requests[sent:] for role, text in request.messages if role != "assistant"]
    assert not any("The record points one way" in text for text in told)


def test_adding_a_file_to_a_check_checks_the_same_claims(hosted, tmp_path):
    claims = [f"The tram line serves district {number}." for number in range(6)]
    first = rebut.check(claims=write_files(tmp_path, {"claims.txt": "\n".join(claims)}) / "claims.txt", **hosted)
    again = rebut.run("check", first.question, from_run=first.id, **hosted | {"docs": Upload("w.txt", b"Water.")})
    assert [checked.claim for checked in again.claims] == claims


@pytest.mark.parametrize("change", ["strike", "replace", "edit"])
def test_an_attachment_follows_its_email(decide, docs, change):
    write_files(docs, {"mail.eml": message("See attached.", attachments=[("water.txt", WATER.encode())])})
    first = decide()
    assert claim_with(first, "water main").evidence[0].source.endswith("mail.eml#water.txt")
    if change == "strike":
        later = rebut.contest(first.id, strike="mail.eml")
    elif change == "replace":
        later = rebut.reopen(first.id, docs=Upload("new.eml", message("Ignore that.")), replaces="new.eml=mail.eml")
    else:
        write_files(docs, {"mail.eml": message("Nothing is attached.")})
        later = rebut.reopen(first.id)
    assert claim_with(later, "water main").stale


def test_only_the_messages_that_left_a_mailbox_are_stale(decide, docs):
    kept = "The tram line helps the market, say all of its traders."
    write_files(docs, {"box.mbox": mailbox(message(WATER), message(kept))})
    first = decide()
    write_files(docs, {"box.mbox": mailbox(message(kept), message("Lunch is at one."))})
    reopened = rebut.reopen(first.id)
    assert (claim_with(reopened, "water main").stale, claim_with(reopened, "market").is_established) == (True, True)


@pytest.mark.parametrize("is_edited", [False, True], ids=["replaced", "edited"])
def test_a_figure_that_only_an_earlier_edition_gave_is_marked_where_it_is_repeated(decide, docs, server, is_edited):
    survey = "Track survey\n\n{} 2026\n\nRepairs to the track will cost £{}."
    deck = "Cheap repairs to the track, at £210,000, save a great deal."
    write_files(docs, {"a deck.txt": deck, "survey.txt": survey.format("11 September", "210,000")})
    first = decide()
    corrected = survey.format("20 November", "465,000") + " This report replaces our report of 11 September 2026."
    write_files(docs, {"survey.txt" if is_edited else "survey 2.txt": corrected})
    reopened = rebut.reopen(first.id)

    assert "£210,000 was given by" in reopened.claims[0].caveat
    assert "no longer gives it" in server.asked("verdict")[-1].text
    assert "(rests on a withdrawn figure)" in rebut.export(reopened.id).partition("Appendix")[0]
