from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.case.claims import Claim
from rebut.clerk.checks.tracing import Known
from rebut.clerk.numbers.in_context import source_figures
from rebut.clerk.numbers.match import missing_figures, respelt
from rebut.clerk.numbers.parse import find_figures

ACCOUNTS = "Results (USD thousands) — Item: Revenue; 2023: 3,900; 2024: 4,200"
SITES = "Site: Oak; Staff: 12; Rent (£000): 150; Share: 0.38"

# The evidence, claims that it makes true, and claims whose figures it makes false.
CASES = [
    ("Revenue reached $2.5B.", ["$2.5 billion", "2,500,000,000 dollars", "USD 2500m"], ["$2.5 million", "$2.5"]),
    ("The fund holds ₹12,50,000.", ["1,250,000 rupees", "₹12.5 lakh", "1.25 million"], ["₹125,000"]),
    ("The grant was €5mn.", ["€5 million", "five million euros", "5,000,000"], ["€5", "five billion euros"]),
    ("The rate is ٣٫٥٪ now.", ["3.5%", "3.5 per cent", "0.035"], ["35%", "$3.5"]),
    ("Net income was (450).", ["It was -450", "a loss of 450", "−450"], ["Net income was 450", "-45"]),
    ("All staff (450) voted.", ["450 staff voted"], ["45 staff"]),
    ("The index stands at 1.125 today.", ["1.125", "about 1.1"], ["1125", "1,125"]),
    ("Wir haben 1.125 Kunden und wachsen.", ["1,125 customers"], ["1,215 customers"]),
    ("Margin came to 12,5 %.", ["12.5%", "0.125"], ["125%"]),
    ("Sales: 300万.", ["3 million"], ["300"]),
    ("It costs $22,080.", ["about $22k", "$22k", "roughly $22,000", "over $22,000"], ["$22,000", "about $23k"]),
    ("It costs $21,900.", ["nearly $22,000", "under $22k"], ["over $22,000", "about $30,000", "21,900%"]),
    ("Costs are £1,483,000.", ["£1.5 million", "£1.48m", "one and a half million"], ["£1.4 million", "£1 million"]),
    ("It sold 258,000 copies.", ["more than 100,000 copies"], ["under 100,000 copies", "nearly 900,000 copies"]),
    ("Churn was 0.12.", ["12%", "twelve percent"], ["1.2%", "120%"]),
    ("Churn was 12%.", ["0.12", "about 12 percent"], ["0.12%", "12 months", "$12"]),
    ("We have 12 offices.", ["twelve offices", "a dozen offices"], ["12% of offices", "nine offices", "two offices"]),
    ("It took 17 months.", ["seventeen months", "about 1.4 years"], ["nine months", "17 years", "one year"]),
    ("The term is 36 months.", ["three years", "a three-year term"], ["a two-year term"]),
    ("Notice is a year.", ["one year", "12 months"], ["two years"]),
    ("Of them, 3 in 5 agreed.", ["60% agreed", "three in five agreed"], ["70% agreed"]),
    ("In all 66% agreed.", ["two thirds of them", "two in three"], ["three quarters of them"]),
    ("Two hundred and fifty-one came.", ["251 came"], ["250 came"]),
    ("It costs 40 to 80 million.", ["at least 40 million"], ["60 million"]),
    ("Sales changed by -5%.", ["Sales fell 5%"], ["Sales rose 5%"]),
    ("It opened in 2010.", ["One of the two sites opened in 2010"], ["about 2011", "in 2000"]),
    ("It ends on 3 November 2026.", ["2026-11-03", "Nov 3rd"], ["2026-12-03"]),
    ("FY2024 needs Python 3.14.1.", ["In 2024 it needs 3.14"], ["3.15"]),
    ("The count was 3 × 10^5.", ["300,000"], ["3", "30,000"]),
    (
        ACCOUNTS,
        ["Revenue was $4.2 million in 2024", "It rose from $3.9m in 2023 to $4.2m in 2024", "4,200 thousand"],
        ["Revenue was $4.2 million in 2023", "$4,200", "$4.2 billion", "$4.2m in 2023 and $3.9m in 2024"],
    ),
    (
        ACCOUNTS,
        ["Revenue rose from 3,900 to 4,200 in 2024", "In 2023 and 2024 it was 3,900 and 4,200 respectively"],
        ["2024 revenue was 3,900"],
    ),
    (f"{SITES}\n\n{ACCOUNTS}", ["Revenue was $4.2 million in 2024"], ["Revenue was $4.2 million in 2023"]),
    ("All in USD millions\n\nRevenue 4,200", ["$4.2 billion"], ["$4.2 million"]),
    (SITES, ["Oak has 12 staff", "Oak's rent is £150,000", "Oak has 38% of the rent"], ["Oak has 150 staff"]),
]


@pytest.mark.parametrize(("evidence", "true", "false"), CASES)
def test_true_figures_pass_and_false_ones_fail(evidence, true, false):
    assert {claim: found for claim in true if (found := missing_figures(claim, evidence))} == {}
    assert [claim for claim in false if not missing_figures(claim, evidence)] == []


@given(st.decimals(0, 10**12, places=2), st.sampled_from(["{:,f}", "{:f}", "${:,f}", "{:,f} euros"]))
def test_a_value_is_read_as_it_was_written(value, form):
    assert find_figures(f"It is {form.format(value)} now.")[0].values == (value,)
    assert missing_figures(form.format(value * 2 + Decimal("1.01")), f"It is {form.format(value)}.")


@given(st.lists(st.sampled_from([*"0159.,-()$%/ ;:—İ٣万e", "one ", "a ", "half", " of ", "million", "year", "Q"])))
def test_any_text_gives_its_own_figures(parts):
    text = "".join(parts)
    assert missing_figures(text, text) == []
    assert Known([text]).untraced_figures(text) == []


def test_a_claim_is_respelt_as_its_source_writes_it():
    cited = source_figures("Churn was 0.12, the van cost $22,080 and sales changed by -5%.")
    claim = "Churn was 12%, it cost about $22k, which is over $22,000, and sales fell 5%."
    assert respelt(claim, cited) == "Churn was 0.12, it cost $22,080, which is over $22,000, and sales fell 5%."


def test_prose_is_marked_once_where_it_invents():
    known = Known(["Rent is £90,000 a year.", "The roof is sound."], [Claim(id="F1", side="for", text="It saves 40%.")])
    prose = '1. F1 [S12.3] shows £90k rent, a 7-year term and 40% off in two ways. It says "the roof is new".'
    marked = known.mark(prose)
    assert marked == (
        "1. F1 [S12.3] shows £90k rent, a 7-year [figure not found] term and 40% [figure not found] off in two ways. "
        'It says "the roof is new" [quotation not found].'
    )
    assert known.mark(marked) == marked
    assert Known(said=[marked]).untraced(prose) == ["90k", "7", "40%", "the roof is new"]
