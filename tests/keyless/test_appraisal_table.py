"""How code decides from the clerk's appraisal, and the parts of that appraisal which need no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut import Evidence
from rebut.case.question import choice_among, yes_or_no
from rebut.clerk.meaning.notes import Names, notes
from rebut.keyless.table import Effect, verdict
from rebut.readers.dispatch import read, reader_for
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
        (effects(A=[0.5] * 20 + [-2], B=[0.4]), "B"),
        (effects(A=[1, -0.2], B=[0.3, 0.3]), "A"),
        (effects(A=[-2], B=[-1]), "C"),
        (effects(A=[0.5], B=[0.8]), "too_close"),
        ([*effects(A=[1], B=[0.4]), failing("A")], "B"),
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
    ("text", "named"),
    [
        ("elm hall is shut, and so is the Quay.", ["A", "B"]),
        ("Site A is wet.", ["C"]),
        ("A hall in the centre of town is free.", []),
    ],
)
def test_an_option_is_found_by_its_name(text, named):
    assert Names(SITES).found_in(text) == named


def test_a_row_of_figures_is_a_note_apart_however_short():
    table = b"Site,Rent\nElm Hall,126000\nQuay Centre,not yet known at all\n"
    [document] = read(reader_for("a.csv"), "a.csv", table)
    cut = [make_passage(n, "a", document, spans) for n, spans in enumerate(passages(document.text), 1)]
    found = notes(Names(SITES), cut, {"a": document})
    assert [(note.named, note.is_row) for note in found] == [(["A"], True), (["B"], False)]


def test_a_sentence_that_names_no_option_stays_with_the_one_before_or_its_heading():
    document = Document("# Elm Hall\n\nThe roof leaks badly.\n\nThe Quay Centre is large. It has no lift at all.")
    cut = [make_passage(n, "a", document, spans) for n, spans in enumerate(passages(document.text), 1)]
    assert [(each.text, each.named or each.implied) for each in notes(Names(SITES), cut, {"a": document})] == [
        ("The roof leaks badly.", ["A"]),
        ("The Quay Centre is large. It has no lift at all.", ["B"]),
    ]
