import pytest

from rebut.case.calculations import what_if
from rebut.case.claims import Claim, Evidence
from rebut.clerk.checks.citations import Citations
from rebut.clerk.checks.inspection import Draft, inspect
from rebut.clerk.checks.sums import Sum
from rebut.clerk.search.source_search import Dossier
from rebut.readers.tabular import read_csv

TABLES = {
    "S1": "Item,2023 ($ million)\nCash from operations,11379\nCapital spending,10811\nDividends,1722\n",
    "S2": "Item,2023\nOperating income,3634\nInterest,921\n",
    "S3": "Item,Amount\nOld bill,$40672\nNew bill,$30000\nRefit,$14700\n",
}
CASH, SPENDING = (
    {"name": "cash", "cite": "S1.1", "value": 11_379},
    {"name": "spending", "cite": "S1.2", "value": 10_811},
)
FREE_CASH = {"label": "Free cash flow", "inputs": [CASH, SPENDING], "expression": "cash - spending"}


def checked(text, written, claims=(), cites=()):
    dossier, documents = Dossier(), {}
    for name, table in TABLES.items():
        [documents[name]] = read_csv(table.encode())
        for number, row in enumerate(documents[name].tables[0].rows, 1):
            place = {"start": row.start, "end": row.end, "location": row.location}
            quote = documents[name].text[row.start : row.end]
            dossier.note([Evidence(id=f"{name}.{number}", source=name, quote=quote, **place)])
    citations = Citations(dossier, documents, ["Cover must be at least 1."], claims=claims)
    claim = Claim(id=f"F{len(claims) + 1}", side="for", text=text)
    return inspect(Draft(claim, cites, Sum(**written) if written else None), citations)


def in_full(term):
    return term | {"value": term["value"] * 10**6}


@pytest.mark.parametrize(
    "text", ["It is {result}.", "It is ${result}.", "It is ${result} million.", "It is ${result}bn."]
)
@pytest.mark.parametrize("inputs", [[CASH, SPENDING], [in_full(CASH), in_full(SPENDING)]], ids=["printed", "in full"])
@pytest.mark.parametrize("declared", [False, True])
def test_a_result_has_its_scale_once(text, inputs, declared):
    unit = ("$" if inputs[0]["value"] > 10**6 else "$ million") if declared else ""
    claim = checked(text, FREE_CASH | {"inputs": [term | {"unit": unit} for term in inputs], "unit": unit})
    assert (claim.text, claim.note, claim.doubts) == ("It is $568 million.", "", [])


def test_a_claim_may_state_a_step():
    inputs = [
        {"name": name, "cite": f"S3.{row}", "value": value, "unit": "$"}
        for row, (name, value) in enumerate({"old_bill": 40_672, "new_bill": 30_000, "refit": 14_700}.items(), 1)
    ]
    steps = [{"name": "yearly_saving", "expression": "old_bill-new_bill", "unit": "$"}]
    written = {"label": "Payback", "inputs": inputs, "steps": steps, "unit": "months"}
    written["expression"] = "refit / yearly_saving * 12"
    for text in ("It takes {result} months, from {yearly_saving}.", "It takes 16.53 months, from $10,672."):
        claim = checked(text, written)
        assert (claim.text, claim.note) == ("It takes 16.53 months, from $10,672.", "")
    assert claim.calculation.working.startswith(
        "Yearly saving = old bill − new bill = $40,672 − $30,000 = $10,672. "
        "Payback = refit / yearly saving × 12 = $14,700 / $10,672 × 12 = 16.53 months. Here old bill is from S3"
    )


def test_an_input_in_full_from_a_row_with_no_unit_is_a_doubt_and_no_fault():
    inputs = [
        in_full({"name": "income", "cite": "S2.1", "value": 3_634}),
        in_full({"name": "interest", "cite": "S2.2", "value": 921}),
    ]
    claim = checked(
        "Cover is {result}.", {"label": "Cover", "inputs": inputs, "expression": "income / interest", "unit": "times"}
    )
    assert (claim.text, claim.note) == ("Cover is 3.95 times.", "")
    assert "cannot tell the scale" in claim.doubts[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"inputs": [CASH, in_full(SPENDING)]}, "scales do not agree"),
        ({"inputs": [CASH | {"unit": "$ thousand"}, SPENDING]}, "in millions"),
        ({"inputs": [CASH | {"unit": "€ million"}, SPENDING]}, "not in €"),
        ({"expression": "spending / cash", "unit": "%"}, "Multiply it by 100"),
        ({"steps": [{"name": "a", "expression": "b"}, {"name": "b", "expression": "cash"}]}, "earlier steps"),
    ],
)
def test_units_that_cannot_be_right_fail_the_claim(change, cause):
    assert cause in checked("It is {result}.", FREE_CASH | change).note


def test_a_result_and_its_limit_take_the_scale_of_the_inputs():
    claim = checked("It is {result}.", FREE_CASH | {"unit": "$ billion", "must_be": ">=", "limit": 1})
    assert (claim.text, claim.calculation.requirement.limit, claim.calculation.met) == (
        "It is $568 million.",
        1_000,
        False,
    )


@pytest.mark.parametrize("supposed", [12_000, 12_000_000_000])
def test_a_supposed_input_may_be_given_as_printed_or_in_full(supposed):
    calculation = checked("It is {result}.", FREE_CASH).calculation
    assert what_if(calculation, {"Cash": supposed}).figure == "$1,189 million"


def test_a_calculation_builds_on_another_claims_result():
    first = checked("It is {result}.", FREE_CASH).model_copy(update={"status": "supported"})
    inputs = [{"name": "free_cash", "cite": "F1"}, {"name": "dividends", "cite": "S1.3", "value": 1_722}]
    written = {"label": "Cover", "inputs": inputs, "expression": "free_cash / dividends", "unit": "times"}
    second = checked("Cover is {result}.", written | {"must_be": ">=", "limit": 1}, [first])
    assert (second.text, second.calculation.uses) == ("Cover is 0.33 times.", ["F1"])
    assert {row.id for row in second.evidence} == {"S1.1", "S1.2", "S1.3"}
    assert "misses the requirement of at least 1 times by 0.67 times" in second.calculation.working
    assert "with cash at $12,533 million" in second.calculation.working
    failed = first.model_copy(update={"status": "unsupported"})
    assert "no supported claim" in checked("Cover is {result}.", written, [failed]).note


def test_a_claim_may_cite_a_supported_claim_and_is_held_to_its_working():
    unchecked = checked("It is {result}.", FREE_CASH)
    earlier = unchecked.model_copy(update={"status": "supported"})
    claim = checked("Free cash flow was $568 million.", None, [earlier], ["F1"])
    assert (claim.note, claim.evidence, claim.calculation.uses) == ("", earlier.evidence, ["F1"])
    assert checked("Free cash flow was $586 million.", None, [earlier], ["F1"]).status == "unsupported"
    failed = unchecked.model_copy(update={"status": "contradicted"})
    assert checked("Free cash flow was $568 million.", None, [failed], ["F1"]).status == "unsupported"


def test_a_working_names_each_place_once():
    inputs = [CASH, CASH | {"name": "same_cash"}]
    working = checked(
        "It is {result}.", FREE_CASH | {"inputs": inputs, "expression": "cash + same_cash"}
    ).calculation.working
    assert "Here cash and same cash are from S1" in working
