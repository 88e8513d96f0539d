"""Framing a question, weighing several options against criteria, and the page that comes of it."""

import pytest
from helpers import MOTION, always, configure, first, is_ruling, write_files
from hypothesis import given, settings
from hypothesis import strategies as st
from standin.players import cell, framing, point, ruling, shown

import rebut
from rebut.case.case import Case, Commit
from rebut.case.entries import Framed
from rebut.case.question import choice_among
from rebut.case.rulings import Assessment, Grounds, Judgement, Reason
from rebut.engine.spec import Spec
from rebut.formats.decide.view import decision
from rebut.report.document import WORDS, word_count

QUESTION = "How should people cross the river?"
OPTIONS = ["Ferry", "Bridge", "Tunnel"]
RIVER = {
    "ferry.txt": "The ferry costs 2 million to buy. The ferry cannot sail in the winter floods.",
    "bridge.txt": "The bridge costs 40 million. The bridge carries bicycles. The bridge lasts for a century.",
    "tunnel.txt": "The tunnel costs 90 million.",
    "deed.txt": "No pier may stand on the Abbey meadow.",
}


@pytest.fixture
def choose(decide, tmp_path):
    folder = write_files(tmp_path / "river", RIVER)
    return lambda **given: decide(QUESTION, **{"docs": folder, "options": OPTIONS} | given)


def is_framing(request):
    return request.wants("goals")


def failing(*options, verdict):
    """A judge whose table has these options fail the first requirement, on their own first claims."""

    def rule(request):
        reply = ruling(request, verdict)
        for option in options:
            reply["table"][option]["requirement_1"] = cell("fails", f"{option[0].upper()}1")
        return reply

    return always(is_ruling, rule)


def test_each_option_has_an_advocate_and_the_judge_fills_the_table(choose, server):
    result = choose(require=["Open all year"], context="We must keep the view.")
    assert (result.verdict, result.choice, result.summary) == ("chosen", "Bridge", "Bridge: the judge's ruling.")
    assert [(option.id, option.text) for option in result.options] == list(zip("ABC", OPTIONS, strict=True))
    assert [criterion.text for criterion in result.criteria] == ["Open all year", "keep the view", "Good for the city"]
    assert len({(cell.option, cell.criterion) for cell in result.assessments}) == 9
    assert {claim.side for claim in result.claims} == set("ABC")
    assert [ruling.first for ruling in result.rulings] == ["A", "C"]
    assert "form" not in server.asked("goals")[0].schema["properties"]


def test_the_model_frames_a_question_that_names_no_options(choose, server):
    proposed = {"form": "choice", "options": [*OPTIONS, "Do nothing"]}
    server.script = always(is_framing, lambda request: framing(request) | proposed)
    result = choose(options=None)
    assert [option.text for option in result.options] == proposed["options"]
    assert len(server.asked("goals")) == 1
    assert "Option: Do nothing" in rebut.audit(result.id).events[2].model_dump_json() + rebut.export(result.id, "html")


def test_a_framing_with_one_option_is_asked_for_again(decide, server):
    server.script = first(1, is_framing, lambda request: framing(request) | {"form": "choice", "options": ["a", "A"]})
    result = decide()
    assert (result.verdict, result.health.retried) == ("for", 1)


@pytest.mark.parametrize("options", [["Ferry"], ["Ferry", " ferry"], list("abcdefg")])
def test_too_few_or_too_many_options_are_refused_before_anything_is_spent(choose, server, options):
    with pytest.raises(rebut.InputError, match="options"):
        choose(options=options)
    assert not server.requests


def test_a_small_model_is_not_left_to_guess_the_options(choose):
    configure('[models."compat:stand-in-1"]\nprofile = "small"')
    with pytest.raises(rebut.InputError, match="--option"):
        choose(options=None)


def test_with_a_small_model_code_fills_the_table_from_the_clerks_sorting(choose, docs):
    configure('[models."compat:stand-in-1"]\nprofile = "small"')
    result = choose(docs=docs)
    assert (result.status, result.decided_by, bool(result.assessments)) == ("complete", "table", True)
    assert {name for cell in result.assessments for name in cell.claims} <= {claim.id for claim in result.claims}


@pytest.mark.parametrize(
    ("failed", "verdict", "choice"), [("BC", "chosen", "Ferry"), ("B", "too_close", None), ("ABC", "none_fits", None)]
)
def test_an_option_shown_to_fail_a_requirement_does_not_win(choose, server, failed, verdict, choice):
    server.script = failing(*failed, verdict="B")
    result = choose(require=["Open all year"])
    assert (result.verdict, result.choice) == (verdict, choice)
    assert "cannot be chosen" in result.answer
    assert sum("Both cannot stand" in request.prompt for request in server.requests) == 2


def test_a_failure_that_rests_on_no_claim_rules_nothing_out(choose, server):
    def rule(request):
        reply = ruling(request, "B")
        reply["table"]["B"]["requirement_1"] = cell("fails")
        return reply

    server.script = always(is_ruling, rule)
    result = choose(require=["Open all year"])
    assert (result.choice, result.assessments[1].rating) == ("Bridge", "unknown")


def test_the_judge_may_rest_a_reason_on_a_sentence_that_nobody_raised(choose, server):
    def rule(request):
        deed = next(key for key, text in shown(request) if "Abbey" in text)
        own = "J1" if "the ids J1" in request.text else "K1"
        reasons = [{"claims": [own], "reason": "The meadow is closed."}, {"claims": [deed], "reason": "It is so."}]
        return ruling(request) | {"own_points": [point("No pier may be on the meadow.", deed)], "reasons": reasons}

    server.script = always(is_ruling, rule)
    result = choose(claims=1, rounds=0)
    own = {claim.id: claim for claim in result.claims if claim.author == "judge"}
    assert [reason.claims for reason in result.reasons] == [["J1"], ["J2"]]
    assert {(claim.status, claim.evidence[0].quote) for claim in own.values()} == {("supported", RIVER["deed.txt"])}
    assert result.stability.reasons[0].single_source
    assert "Reason 1 rests on one source alone, deed.txt." in rebut.export(result.id)


def test_an_invented_figure_is_asked_for_again_once_and_then_marked(decide, server):
    invented = lambda request: ruling(request) | {"answer": "It gains 20% and saves 77 million."}  # noqa: E731
    server.script = always(is_ruling, invented)
    assert decide().answer == "It gains 20% and saves 77 million [figure not found]."
    assert len(server.asked("verdict")) == 4

    server.script = always(lambda request: is_ruling(request) and "cannot accept" not in request.prompt, invented)
    assert decide().answer == "The record points one way."


def test_the_headline_gives_conditions_and_never_credits_evidence_that_leans_the_other_way(decide, server):
    server.script = always(is_ruling, lambda request: ruling(request, "against") | {"conditions": ["Buses run."]})
    result = decide()
    assert result.evidence_score.favours == "for"
    assert result.summary == "No, on conditions: the judge's ruling."
    struck = rebut.contest(result.id, strike="air.txt")
    assert struck.out_of_date and struck.summary.startswith("Out of date")
    again = rebut.rejudge(struck.id)
    assert (again.out_of_date, again.stability.rejudged) == (False, [])


def test_a_run_with_no_standing_claim_has_nothing_to_judge(decide, tmp_path):
    result = decide(MOTION, docs=write_files(tmp_path / "other", {"bread.txt": "Knead the dough, and let it rest."}))
    with pytest.raises(rebut.InputError, match="nothing to judge"):
        rebut.rejudge(result.id)


def prose(most):
    return st.integers(1, most).map(lambda count: " ".join(["word"] * count))


@settings(max_examples=40)
@given(st.integers(2, 6), st.integers(0, 16), prose(30), prose(300), st.lists(prose(80), max_size=8))
def test_the_first_page_always_fits_and_the_appendix_has_what_it_left_out(options, criteria, finding, answer, texts):
    question = choice_among(QUESTION, [f"Option {n}" for n in range(options)])
    question = question.with_criteria([f"Criterion {n} {finding}" for n in range(criteria)], [])
    cells = [
        Assessment(option=option, criterion=criterion.id, finding=finding, rating="meets")
        for option in question.ids
        for criterion in question.criteria
    ]
    reasons = [Reason(text=text, claims=[]) for text in texts[:3]]
    grounds = Grounds(answer=answer, assessments=cells, reasons=reasons, conditions=texts, missing=texts)
    judgement = Judgement(verdict=question.ids[0], decided_by="judge", grounds=grounds)
    case = Case([Commit("inquiry", [Framed(question=question), judgement])])

    memo = decision(case, Spec(question=QUESTION, cast={})).memo

    end = next(n for n, block in enumerate(memo) if getattr(block, "appendix", False))
    assert word_count(memo[:end]) <= WORDS
    written = " ".join(block.model_dump_json() for block in memo)
    assert all(f'{text}"' in written or f"{text} (" in written for text in (answer, *texts))


def test_a_reason_quotes_each_of_its_claims_before_it_quotes_one_twice(choose, server):
    def rule(request):
        ids = {text: key for key, text in shown(request)}
        bridge = [key for text, key in ids.items() if text.startswith("The bridge")]
        own = "J1" if "the ids J1" in request.text else "K1"
        said = "The bridge costs 40 million, carries bicycles and lasts for a century"
        reasons = [{"claims": [own, ids[RIVER["deed.txt"]]], "reason": f"{said}, if it avoids the meadow."}]
        return ruling(request) | {"own_points": [point(f"{said}.", *bridge)], "reasons": reasons}

    server.script = always(is_ruling, rule)
    reason = next(block for block in choose(claims=1, rounds=0).memo if getattr(block, "label", "") == "Reason 1")
    assert RIVER["deed.txt"] in [evidence.quote for evidence in reason.evidence]
