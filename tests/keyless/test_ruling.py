"""When code may name a winner, and what it says when it may not."""

import pytest
from helpers import configure, write_files

import rebut
from rebut import Evidence
from rebut.case.case import Case
from rebut.case.claims import CLERK, Claim
from rebut.case.entries import Claimed, Framed, Struck
from rebut.case.question import choice_among, yes_or_no
from rebut.case.rulings import Unweighed, Weight
from rebut.keyless.ruling import rule

GOALS = ["Benefits", "Risks"]
SITES = choice_among("Where?", ["Elm", "Quay", "Abbey"]).with_criteria([], GOALS)
OPEN_SITES = SITES.with_criteria(["Open all year"], GOALS)
PROPOSAL = yes_or_no("Move?", "We should move.", "choice").with_criteria([], GOALS)
LEAD = [("A", 0.9), ("B", -2), ("C", -2)]
TABLE = Unweighed(kind="table", sources=["costs.csv"])


def ruled(question, notes, unweighed=(), struck=()):
    """Rule on notes, each an option and a weight, or an option and whether it meets the requirement."""
    case, weights = Case(), []
    case.enter(Framed(question=question))
    for number, (option, weight) in enumerate(notes, 1):
        criterion = question.goals[weight < 0]
        if isinstance(weight, bool):
            criterion, weight = question.requirements[0], 1 if weight else -1
        quote = Evidence(
            id=f"S{number}.1", source=f"{number}.txt", quote=f"Note {number}.", location="", start=0, end=7
        )
        claim = Claim(id=f"N{number}", side=None, text=quote.quote, evidence=[quote], author=CLERK, status="supported")
        case.enter(Claimed(claim=claim))
        weights.append(Weight(claim=claim.id, option=option, criterion=criterion.id, weight=weight))
    case.enter(Struck(sources=list(struck)))
    return rule(case, weights, list(unweighed), [], "table")


def prices(*options, sentences=()):
    return Unweighed(kind="figures", sources=["quotes.txt"], options=list(options), sentences=list(sentences))


@pytest.mark.parametrize(
    ("notes", "verdict"),
    [
        (LEAD, "insufficient_evidence"),
        ([*LEAD, ("A", True)], "A"),
        ([*LEAD, ("B", True)], "insufficient_evidence"),
        ([*LEAD, ("A", True), ("A", False)], "insufficient_evidence"),
        ([*LEAD, ("B", False), ("C", False)], "insufficient_evidence"),
        ([*LEAD, ("A", False), ("B", True), ("C", False)], "B"),
    ],
    ids=["unchecked", "met", "met by a rival", "notes disagree", "last one left, unchecked", "last one left"],
)
def test_a_winner_is_shown_to_meet_every_requirement(notes, verdict):
    assert ruled(OPEN_SITES, notes).verdict == verdict


@pytest.mark.parametrize(
    ("unweighed", "verdict"),
    [
        (TABLE, "insufficient_evidence"),
        (Unweighed(kind="notes", sources=["long.txt"]), "insufficient_evidence"),
        (Unweighed(kind="measure"), "insufficient_evidence"),
        (prices("A", "B", sentences=["S1.1", "S2.1"]), "insufficient_evidence"),
        (prices("A", "B"), "A"),
        (prices("B", "C", sentences=["S2.1", "S3.1"]), "A"),
    ],
    ids=[
        "table",
        "unread notes",
        "a measure",
        "the rival's flaw is its price",
        "the rival has another flaw",
        "between rivals",
    ],
)
def test_what_went_unweighed_stops_a_winner_only_if_it_could_decide(unweighed, verdict):
    assert ruled(SITES, LEAD, [unweighed]).verdict == verdict


def test_among_suspects_nobody_wins_and_no_note_counts_for_or_against():
    judgement = ruled(SITES, LEAD, [Unweighed(kind="cause")])
    assert judgement.verdict == "insufficient_evidence"
    assert "a cause or a culprit" in judgement.grounds.answer
    assert [reason.text.partition(":")[0] for reason in judgement.grounds.reasons] == [
        "About Elm",
        "About Quay",
        "About Abbey",
    ]
    assert judgement.grounds.assessments == []


def test_striking_the_table_lets_the_notes_decide():
    assert ruled(SITES, LEAD, [TABLE], struck=["costs.csv"]).verdict == "A"


def test_an_undecided_result_gives_the_evidence_what_is_ruled_out_and_what_was_not_checked():
    grounds = ruled(OPEN_SITES, [("A", 0.9), ("A", -0.2), ("B", -2), ("B", True), ("C", False)], [TABLE]).grounds
    assert [reason.text for reason in grounds.reasons] == [
        "For Elm: Note 1.",
        "Against Elm: Note 2.",
        "Against Quay: Note 3.",
        "Abbey fails a requirement (Open all year): Note 5.",
    ]
    assert grounds.missing == [
        "Could not be checked: “Open all year” for Elm.",
        "Tables of figures were not weighed, in costs.csv.",
    ]
    assert "rules out Abbey" in grounds.answer
    assert "Elm" not in grounds.answer
    assert "capable model" in grounds.next_step


@pytest.mark.parametrize(("question", "notes"), [(SITES, LEAD), (PROPOSAL, [("for", 0.9), ("for", -2)])])
def test_every_cell_quotes_a_note(question, notes):
    cells = ruled(question, notes).grounds.assessments
    assert sorted(cell.finding for cell in cells) == [f"Note {number}." for number in range(1, len(notes) + 1)]


def test_a_whole_run_says_why_it_is_undecided_and_names_only_the_models_that_it_used(decide, docs):
    configure('[models."compat:stand-in-1"]\nprofile = "small"')
    (docs / "cost.txt").unlink()
    result = decide(docs=write_files(docs, {"prices.csv": "Item,Cost\nTram line,9000000\nBus lane,400000\n"}))

    assert (result.choice, result.summary.split(":")[0]) == (None, "Undecided")
    assert result.missing == ["Tables of figures were not weighed, in prices.csv."]
    assert any("rebut setup" in notice for notice in result.notices)
    assert result.cast == {"clerk": "compat:stand-in-1"}
    assert rebut.contest(result.id, strike="prices.csv").verdict == "for"
