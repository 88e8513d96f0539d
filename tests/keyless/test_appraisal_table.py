"""How code decides from the clerk's appraisal, and the parts of that appraisal which need no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut import Evidence
from rebut.case.question import choice_among, yes_or_no
from rebut.clerk.meaning.notes import Names, notes
from rebut.keyless.limits import is_within
from rebut.keyless.table import Effect, verdict
from rebut.readers.document import Document
from rebut.sources.corpus import make_passage
from rebut.sources.passages import passages

SITES = choice_among("Where?", ["Elm Hall", "Quay Centre", "Site A"]).with_criteria(["Open"], ["Benefits", "Risks"])
PROPOSAL = yes_or_no("Move?", "We should move.", "choice").with_criteria([], ["Benefits", "Risks"])
NOTE = [Evidence(id="S1.1", source="a", quote="A note.", location="", start=0, end=7)]


def effects(**weights):
    return [
        Effect(option=option, criterion=None, weight=w, evidence=NOTE) for option in weights for w in weights[option]
    ]


def failing(option):
    return Effect(option=option, criterion=SITES.requirements[0].id, weight=-1, evidence=NOTE)


@pytest.mark.parametrize(
    ("found", "chosen"),
    [
        (effects(A=[0.5] * 20 + [-2], B=[0.1]), "B"),
        (effects(A=[0.9, -0.2], B=[0.3, 0.3]), "A"),
        (effects(A=[-2], B=[-1]), "C"),
        (effects(A=[0.5], B=[0.51]), "too_close"),
        ([*effects(A=[1], B=[0.2]), failing("A")], "B"),
        ([failing(each) for each in "ABC"], "none_fits"),
        ([*effects(A=[1], B=[0.2]), effects(A=[-2])[0].model_copy(update={"withdrawn_by": NOTE})], "A"),
        ([], "insufficient_evidence"),
    ],
    ids=["grave flaw", "minor flaw", "last one left", "tie", "requirement", "all fail", "withdrawn", "nothing"],
)
def test_the_table_decides(found, chosen):
    assert verdict(SITES, found) == chosen


def test_a_grave_harm_outweighs_mild_benefits_of_a_proposal_but_not_large_ones():
    verdicts = [verdict(PROPOSAL, effects(**{"for": [benefit] * 5 + [-2]})) for benefit in (0.5, 0.8)]
    assert verdicts == ["against", "too_close"]


@given(st.lists(st.integers(-25, 10), max_size=6), st.randoms())
def test_a_mirrored_folder_mirrors_the_verdict_in_any_order(tenths, random):
    weights, mirror = [each / 10 for each in tenths], {"for": "against", "against": "for"}
    plain = verdict(PROPOSAL, effects(**{"for": weights}))
    random.shuffle(weights)
    assert verdict(PROPOSAL, effects(**{"for": [-each for each in weights]})) == mirror.get(plain, plain)


@pytest.mark.parametrize(
    ("requirement", "note", "met"),
    [
        ("Costs at most £1.5 million", "The lease costs £1,483,000.", True),
        ("Costs no more than £1.5m", "In 2027 the lease will cost £1.6 million.", False),
        ("Must not cost more than $900", "It costs $900.", True),
        ("Under $900", "It costs $900.", False),
        ("At least 400 seats", "The hall has 250 seats.", False),
        ("Uptime of 99% or more", "Uptime was 99.5%.", True),
        ("At most £1.5 million", "Rent is £1 million, and rates are £0.7 million.", None),
        ("At most £1.5 million", "It costs $1.6 million.", None),
        ("Ready by June 2027", "It will be ready in March 2027.", None),
    ],
)
def test_a_limit_is_compared_by_code_or_left_open(requirement, note, met):
    assert is_within(requirement, note) is met


@given(st.integers(1, 10**7), st.integers(-3, 3) | st.integers(0, 10**7), st.sampled_from(["£{:,}", "{:,} seats"]))
def test_negating_a_limit_flips_it(limit, excess, form):
    value = max(1, limit + excess)
    note = f"It comes to {form.format(value)}."
    for comparison, is_met in {"more than": value > limit, "less than": value < limit}.items():
        assert is_within(f"Must be {comparison} {form.format(limit)}", note) is is_met
        assert is_within(f"Must not be {comparison} {form.format(limit)}", note) is (not is_met)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("elm hall is shut, and so is the Quay.", ["A", "B"]),
        ("Site A is wet.", ["C"]),
        ("A hall in the centre of town is free.", []),
    ],
)
def test_an_option_is_found_by_its_name(text, named):
    assert Names(SITES).found_in(text) == named


def test_a_row_of_figures_is_a_note_apart():
    document = Document("Elm Hall — Item: Rent; 2027: £126,000; 2028: £130,000\n\nThe rent is due each March.")
    cut = [make_passage(n, "a", document, spans) for n, spans in enumerate(passages(document.text), 1)]
    assert [each.is_row for each in notes(Names(SITES), cut, {"a": document})] == [True, False]


def test_a_sentence_that_names_no_option_stays_with_the_one_before_or_its_heading():
    document = Document("# Elm Hall\n\nThe roof leaks badly.\n\nThe Quay Centre is large. It has no lift at all.")
    cut = [make_passage(n, "a", document, spans) for n, spans in enumerate(passages(document.text), 1)]
    assert [(each.text, each.named or each.implied) for each in notes(Names(SITES), cut, {"a": document})] == [
        ("The roof leaks badly.", ["A"]),
        ("The Quay Centre is large. It has no lift at all.", ["B"]),
    ]
