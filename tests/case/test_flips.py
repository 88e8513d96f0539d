"""What would flip a decision, on rulings built by hand."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rebut.case.calculations import Calculation, Input, Requirement, calculate
from rebut.case.claims import Claim, Evidence
from rebut.case.flips import flip_points
from rebut.case.question import choice_among
from rebut.case.rulings import Assessment, Grounds, Reason

QUESTION = choice_among("Which?", ["Oak", "Elm", "Ash"]).with_criteria(["Cheap", "Legal"], ["Low cost"])
CHEAP, LEGAL, LOW_COST = (criterion.id for criterion in QUESTION.criteria)


def cost(claim_id, option, expression, limit=1_000, **values):
    """An input comes from a file of its own name, so two claims that use one name share that input."""
    evidence = [
        Evidence(id=name, source=f"{name}.txt", quote=f"It is {value}.", location="line 1", start=0, end=9)
        for name, value in values.items()
    ]
    inputs = [Input(name=name, value=value, unit="£", cites=[name]) for name, value in values.items()]
    requirement = Requirement(comparison="<=", limit=limit) if limit else None
    draft = Calculation(expression=expression, inputs=inputs, unit="£", result=0, requirement=requirement)
    worked = {"evidence": evidence, "calculation": calculate(draft), "status": "supported"}
    return Claim(id=claim_id, side=option, option=option, text="It costs that.", **worked)


def rated(option, criterion, rating, *claims):
    return Assessment(option=option, criterion=criterion, finding="So.", rating=rating, claims=claims)


def flips(claims, *other_cells, verdict="A", reasons=()):
    tested = [claim for claim in claims if claim.calculation.requirement]
    cells = [rated(claim.option, CHEAP, "meets" if claim.calculation.met else "fails", claim.id) for claim in tested]
    grounds = Grounds(assessments=[*cells, *other_cells], reasons=[Reason(text="So.", claims=reasons)])
    return [(flip.label, flip.break_even, flip.kind) for flip in flip_points(QUESTION, verdict, grounds, claims)]


def test_an_option_comes_back_only_if_figures_alone_rule_it_out():
    claims = [cost("M1", "A", "oak", oak=900), cost("M2", "B", "elm", elm=1_050), cost("M3", "C", "ash", ash=1_001)]
    assert flips(claims, rated("C", LEGAL, "fails")) == [("elm", 1_000, "requirement"), ("oak", 1_000, "requirement")]


def test_a_rival_that_misses_a_limit_changes_nothing_and_nor_does_a_gap_that_the_ruling_ignores():
    claims = [cost("M1", "A", "oak", oak=500), cost("M2", "B", "elm", elm=999)]
    assert flips(claims) == [("oak", 1_000, "requirement")]
    assert flips(claims, reasons=["M1"]) == [("elm", 500, "gap"), ("oak", 999, "gap")]


def test_a_winner_that_is_dearer_has_no_lead_to_lose():
    claims = [cost("F1", "A", "oak", None, oak=900), cost("F2", "B", "elm", None, elm=800)]
    assert not flips(claims, rated("A", LOW_COST, "fair", "F1"), rated("B", LOW_COST, "strong", "F2"))


def test_a_shared_input_moves_in_every_sum():
    claims = [
        cost("F1", "A", "fee + 2 * pallets + rates", None, fee=500, pallets=100, rates=40),
        cost("F2", "B", "rent + pallets + rates", None, rent=620, pallets=100, rates=40),
    ]
    found = flips(claims, rated("A", LOW_COST, "strong", "F1"), rated("B", LOW_COST, "weak", "F2"))
    assert found == [("rent", 600, "gap"), ("fee", 520, "gap"), ("pallets", 120, "gap")]


def test_a_gap_may_be_one_sum():
    saving = cost("F1", "A", "elm_price - oak_price", None, elm_price=900, oak_price=800)
    assert flips([saving], reasons=["F1"]) == [("elm price", 800, "gap"), ("oak price", 900, "gap")]
    assert not flips([cost("F1", "A", "sales - wages", None, sales=900, wages=800)], reasons=["F1"])


def test_a_claim_that_no_longer_stands_flips_nothing():
    assert not flips([cost("M1", "A", "oak", oak=900).model_copy(update={"struck": True})])


@settings(max_examples=25)
@given(st.integers(100, 400), st.integers(100, 250))
def test_at_a_break_even_the_result_is_the_limit(rent, rates):
    found = flips([cost("M1", "A", "rent + 2 * rates", rent=rent, rates=rates)])
    expected = {"rent": 1_000 - 2 * rates, "rates": (1_000 - rent) / 2}
    assert {label: value for label, value, _ in found} == pytest.approx(expected)
