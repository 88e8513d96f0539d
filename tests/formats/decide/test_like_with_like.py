"""Numeric requirements, figures that conflict, and claims that are repaired."""

import pytest
from helpers import always, is_bull_opening, is_ruling, write_files
from standin import play
from standin.players import point, shown

import rebut
from rebut.case.claims import Claim
from rebut.formats.decide.conflicts import conflicts_among
from rebut.options.reopen import Interjection

LIMIT = "No more than £500,000"
FILES = {
    "quotes.txt": "Oak would cost £480,000. Oak improves deliveries. Elm would cost £520,000. Elm harms the vans.",
    "email.txt": "Oak needs a new roof, for £45,000. The old yard could simply be extended.",
}


@pytest.fixture
def choose(decide, tmp_path):
    folder = write_files(tmp_path / "sites", FILES)
    return lambda **given: decide("Should we choose Oak or Elm?", **{"docs": folder, "require": [LIMIT]} | given)


def cite(request, words):
    return next(key for key, text in shown(request) if words in text)


def with_roof(request):
    inputs = [{"name": "quote", "cite": "M1"}, {"name": "roof", "cite": cite(request, "roof"), "value": 45_000}]
    written = {"label": "Cost of Oak", "inputs": inputs, "expression": "quote + roof", "unit": "£"}
    about = {
        "option": "for",
        "criterion": "requirement_1",
        "calculation": written | {"must_be": "<=", "limit": 500_000},
    }
    return point("With its roof, Oak costs {result}.") | about


def test_every_option_is_measured_before_the_openings_and_code_compares_it_with_the_limit(choose, server):
    result = choose()
    assert str(result.criteria[0].limit) == "at most £500,000"
    measured = [(claim.id, claim.text, claim.calculation.met) for claim in result.claims[:2] if claim.is_established]
    assert measured == [("M1", "Oak would cost £480,000.", True), ("M2", "Elm would cost £520,000.", False)]
    assert all(
        "misses the requirement of at most £500,000 by £20,000" in request.text for request in server.asked("points")
    )
    # The stand-in's judge says that every option meets every requirement, even when it is asked again.
    assert "code finds that M2, at £520,000, misses the limit" in server.asked("marks")[-1].prompt
    assert [cell.rating for cell in result.assessments[:2]] == ["meets", "fails"]
    assert {"own_points", "conditions", "missing", "next_step"} <= set(server.asked("marks")[0].schema["required"])

    struck = rebut.contest(result.id, strike="M1")
    assert [claim.stands for claim in struck.claims[:2]] == [False, True]


def test_the_judge_must_settle_a_figure_that_an_advocate_disputes(choose, server):
    def script(request):
        if request.wants("attacks") and "You are the Bear" in request.prompt:
            return {"attacks": [{"target": "M1", "point": with_roof(request)}]}
        if is_ruling(request):
            return play(request) | {"conflicts": {"conflict_1": {"reason": "It needs the roof.", "accepted": rival()}}}
        return None

    def rival():
        return server.asked("marks")[0].prompt.split("conflict_1, ")[2].split(":")[0]

    server.script = script
    result = choose()
    [conflict], disputed = result.conflicts, next(claim for claim in result.claims if claim.attacks == "M1")
    assert (disputed.text, disputed.status) == ("With its roof, Oak costs £525,000.", "supported")
    assert (conflict.claims, conflict.accepted) == (["M1", disputed.id], disputed.id)
    assert [cell.rating for cell in result.assessments[:2]] == ["fails", "fails"]
    assert "It needs the roof." in rebut.export(result.id)

    struck = rebut.contest(result.id, strike="M1")
    assert not next(claim for claim in struck.claims if claim.id == disputed.id).stands


def test_a_failed_claim_is_repaired_before_a_rival_reads_it_and_a_new_fact_needs_no_target(choose, server):
    def script(request):
        if is_bull_opening(request):
            return {"points": [point("Oak needs a new roof, for £54,000.", cite(request, "roof"))]}
        if request.wants("repairs"):
            assert "does not give 54,000" in request.prompt
            assert "closer in wording" not in request.prompt
            return {"repairs": {"F1": point("Oak needs a new roof, for £45,000.", cite(request, "roof"))}}
        if request.wants("concession") and "You are the Bull" in request.prompt:
            return play(request) | {"new_points": [point("The old yard could be extended.", cite(request, "yard"))]}
        return None

    server.script = script
    result = choose(require=[])
    repaired = result.claims[0]
    assert (repaired.status, repaired.original.status) == ("supported", "unsupported")
    assert any("F1 [supported; amended]" in request.prompt for request in server.asked("attacks"))
    new = next(claim for claim in result.claims if "yard" in claim.text)
    assert (new.is_established, new.side, new.attacks) == (True, "for", None)


def test_a_speaker_that_cites_the_wrong_sentence_is_shown_the_right_one(choose, server):
    def miscounts(request):
        return {"points": [point("Oak needs a new roof, for £45,000.", cite(request, "vans"))]}

    server.script = lambda request: miscounts(request) if is_bull_opening(request) else None
    choose(require=[])
    [repair] = server.asked("repairs")
    suggested = [line.partition(" is ")[2] for line in repair.prompt.splitlines() if "closer in wording" in line]
    assert suggested[0] == f"{cite(repair, 'new roof')}: Oak needs a new roof, for £45,000."


def test_another_course_is_offered_and_a_limit_that_the_user_adds_is_measured(choose, server):
    def framer(request):
        limit = {"requirement": "Cheap", "comparison": "<", "value": 123_456, "unit": "£"}  # Nobody typed that.
        course = {"cites": [cite(request, "yard")], "option": "Extend the old yard"}
        return play(request) | {"requirements": ["Cheap"], "limits": [limit], "other_course": course}

    def accept(pause):
        assert pause.question.criteria[0].limit is None
        return Interjection(options=["Oak", "Elm", pause.question.offered], require=[LIMIT])

    server.script = always(lambda request: request.wants("form"), framer)
    result = choose(require=[], consult=accept, rounds=0)
    assert ([option.text for option in result.options], result.offered) == (["Oak", "Elm", "Extend the old yard"], "")
    assert [claim.option for claim in result.claims if claim.author == "analyst"] == ["A", "B"]


@pytest.mark.parametrize(
    ("other", "conflict"),
    [
        ("Amcor's net debt ratio was 0.61 in 2023.", True),
        ("Amcor's debt ratio was 0.76 in 2023.", False),
        ("Amcor's debt ratio was 0.61 in 2022.", False),
        ("Boeing's debt ratio was 0.61 in 2023.", False),
    ],
)
def test_claims_conflict_if_only_their_amounts_differ(other, conflict):
    texts = {"F1": "Amcor's debt ratio was 0.76 in 2023.", "A1": other}
    claims = [Claim(id=name, side=None, text=text, status="supported") for name, text in texts.items()]
    assert conflicts_among(claims) == ([claims] if conflict else [])
