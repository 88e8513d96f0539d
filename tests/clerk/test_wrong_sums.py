"""Sums whose every input is in its source, and which would still be wrong."""

import pytest

from rebut.case.claims import Claim, Evidence
from rebut.clerk.checks.citations import Citations
from rebut.clerk.checks.inspection import Draft, inspect
from rebut.clerk.checks.sums import Sum
from rebut.clerk.search.source_search import Dossier
from rebut.readers.document import Document
from rebut.readers.tabular import read_csv

USER = "Spend at most £1.5 million over 3 years with 4 vans, keep £250,000 back, and earn at least 15%."
SENTENCES = {
    "rent": "The rent is £400 thousand a year.",
    "refit": "The refit costs £90,000.",
    "licence": "The licence costs $20,000.",
    "rate": "A dollar buys £0.79.",
    "saving": "It saves £60,000 a year.",
    "ore": "We ship 4.2 million tonnes.",
    "fleet": "The fleet has 25 lorries.",
}
IDS = {name: f"S{number}.1" for number, name in enumerate(SENTENCES, 1)}
TABLES = {"S8": "Item,Cost (₹ crore)\nLand,120\nPlant,35\n", "S9": "Item,2023\nSales,3634\nCosts,921\n"}


def checked(text, expression, inputs, claims=(), **fields):
    """Check a claim with a sum. An input is a value, a value and a unit, or a term's fields."""
    shown, documents = Dossier(), {name: Document(text) for name, text in SENTENCES.items()}
    for name, quote in SENTENCES.items():
        shown.note([Evidence(id=IDS[name], source=name, quote=quote, location="line 1", start=0, end=len(quote))])
    for name, table in TABLES.items():
        [documents[name]] = read_csv(table.encode())
        for number, row in enumerate(documents[name].tables[0].rows, 1):
            place = {"start": row.start, "end": row.end, "location": row.location}
            quote = documents[name].text[row.start : row.end]
            shown.note([Evidence(id=f"{name}.{number}", source=name, quote=quote, **place)])
    terms = []
    for name, given in inputs.items():
        if isinstance(given, tuple):
            given = {"value": given[0], "unit": given[1]}
        elif not isinstance(given, dict):
            given = {"value": given}
        terms.append({"name": name, "cite": IDS.get(name, "user")} | given)
    written = Sum(label="Result", inputs=terms, expression=expression, **fields)
    claim = Claim(id=f"F{len(claims) + 1}", side="for", text=text)
    return inspect(Draft(claim, [], written), Citations(shown, documents, [USER], claims=claims))


@pytest.mark.parametrize(
    ("expression", "unit"),
    [("refit + licence", "£"), ("refit * 3 - licence / 12", ""), ("max(refit, licence)", "$"), ("refit * 2", "€")],
)
def test_currencies_are_not_mixed_without_a_rate(expression, unit):
    claim = checked("It is {result}.", expression, {"refit": 90_000, "licence": 20_000}, unit=unit)
    assert claim.failed and "rate" in claim.note


@pytest.mark.parametrize(
    ("expression", "note"),
    [("refit * gain", "Divide the percentage"), ("refit * 4% + gain", "no per cent sign"), ("refit * gain / 100", "")],
)
def test_a_percentage_of_money_is_divided_by_100(expression, note):
    claim = checked("It is {result}.", expression, {"refit": 90_000, "gain": 15}, unit="£")
    assert note in claim.note and claim.stands is (not note)


def test_a_sum_that_converts_a_currency_goes_to_the_reader():
    inputs = {"refit": 90_000, "licence": 20_000, "rate": 0.79}
    claim = checked("It is {result}.", "refit + licence * rate", inputs, unit="£")
    assert (claim.text, claim.note) == ("It is £105,800.", "")
    assert "$ and £" in claim.doubts[0]


@pytest.mark.parametrize("count", [{"vans": 4}, {"fleet": 25}])
def test_a_count_with_no_unit_does_not_hide_mixed_scales(count):
    inputs = {"rent": (400, "£ thousand"), "refit": (90_000, "£"), **count}
    assert "scales do not agree" in checked("It is {result}.", f"rent * {min(count)} + refit", inputs, unit="£").note


def test_a_count_with_no_unit_does_not_hide_the_scale_of_the_result():
    claim = checked("It is {result}.", "rent * vans", {"rent": (400, "£ thousand"), "vans": 4}, unit="£ million")
    assert claim.text == "It is £1.6 million."


def test_a_scale_that_only_the_speaker_gives_the_result_is_a_doubt():
    inputs = {"sales": {"cite": "S9.1", "value": 3_634}, "costs": {"cite": "S9.2", "value": 921}}
    assert "billion" in checked("It is {result}.", "sales - costs", inputs, unit="$ billion").doubts[0]


def test_an_input_keeps_the_scale_that_its_sentence_gives_it():
    claim = checked("It is {result}.", "ore * 3", {"ore": (4.2, "tonnes")}, unit="tonnes")
    assert claim.text == "It is 12.6 million tonnes."


def test_a_column_in_crores_is_summed_in_crores():
    claim = checked("It is {result}.", "cost", {"cost": {"cite": "S8.1", "take": "sum", "column": "Cost"}})
    assert (claim.text, claim.note) == ("It is ₹1.55 billion.", "")


@pytest.mark.parametrize(
    ("rent", "unit", "limit", "is_met"),
    [
        ((400, "£ thousand"), "£ thousand", 250_000, False),
        ((400, "£ thousand"), "", 250_000, False),
        ((400, "£ thousand"), "£ thousand", 250, False),
        ((400, "£ thousand"), "£ million", 1.5, True),
        ((400_000, "£"), "£", 1.5, True),
        ((400_000, "£"), "", 1.5, True),
    ],
)
def test_a_limit_is_the_users_figure_in_whatever_scale_it_is_written(rent, unit, limit, is_met):
    claim = checked("It is {result}.", "rent * 3", {"rent": rent}, unit=unit, must_be="<=", limit=limit)
    assert claim.calculation.met is is_met


def test_a_limit_in_per_cent_is_not_taken_as_its_fraction():
    inputs = {"saving": 60_000, "rent": 400_000}
    claim = checked("It is {result}.", "saving / rent / 3 * 100", inputs, unit="%", must_be=">=", limit=0.15)
    assert (claim.calculation.requirement.limit, claim.calculation.met) == (15, False)


@pytest.mark.parametrize(
    ("said", "stands"),
    [("18 months", True), ("1.5 years", True), ("18", True), ("18 years", False), ("18%", False), ("£18", False)],
)
def test_a_claim_gives_a_result_in_its_own_unit(said, stands):
    claim = checked(f"It is {said}.", "refit / saving * 12", {"refit": 90_000, "saving": 60_000}, unit="months")
    assert claim.stands is stands


def test_an_input_of_an_earlier_claim_is_not_taken_for_its_result():
    earlier = checked("It is {result}.", "refit - saving", {"refit": 90_000, "saving": 60_000})
    earlier.status = "supported"
    claim = checked("It is {result}.", "gain * 3", {"gain": {"cite": "F1", "value": 60_000}}, claims=[earlier])
    [gain] = claim.calculation.inputs
    assert (claim.text, gain.origin, gain.cites) == ("It is £180,000.", "from saving, line 1", [IDS["saving"]])
