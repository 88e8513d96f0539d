import json

import pytest
from helpers import MOTION, always, cli, configure, first, is_ruling, write_files
from standin import Answer, play
from standin.players import cell, ruling

import rebut


def is_brief_of(title):
    return lambda request: f"Your role: {title}" in request.prompt


def test_sealed_briefs_are_written_at_once_checked_and_attributed(hosted, server, stream):
    server.latency = 0.1
    result = rebut.panel(MOTION, stream=stream, **hosted)
    assert (result.status, result.verdict, result.split, result.escalation) == ("complete", "for", True, None)
    assert [(brief.title, brief.stance, brief.confidence) for brief in result.briefs] == [
        ("Transport planner", "for", 70),
        ("Shopkeeper", "against", 70),
        ("Economist", "for", 70),
    ]
    assert {(claim.status, len(claim.evidence)) for claim in result.claims} == {("supported", 1)}
    briefs = server.asked("blind_spots")
    assert max(brief.arrived for brief in briefs) < min(brief.left for brief in briefs)
    assert not any("I am for it" in brief.text or "I am against it" in brief.text for brief in briefs)
    assert [point.experts for point in result.disagreement] == [["expert-1", "expert-3"], ["expert-2"]]
    assert "It is for. (Transport planner, Economist)" in rebut.export(result.id)
    assert result.usage.calls == rebut.estimate("panel", MOTION, **hosted).usage.calls


def test_named_experts_are_seated_and_may_have_their_own_model(hosted, server):
    result = rebut.panel(MOTION, experts=["Nurse", "Nurse"], size=4, roles={"expert-2": "compat:m-2"}, **hosted)
    assert [expert.title for expert in result.experts] == ["Nurse", "Nurse (2)", "Economist", "Resident"]
    assert [request.model for request in server.asked("blind_spots")].count("m-2") == 1


@pytest.mark.parametrize(
    "options", [{"size": 2}, {"size": 6}, {"size": 3, "experts": list("abcd")}, {"experts": [" "]}]
)
def test_a_panel_of_the_wrong_size_is_refused(hosted, server, options):
    with pytest.raises(rebut.InputError):
        rebut.panel(MOTION, **options, **hosted)
    assert not server.requests


def test_one_failed_expert_is_disclosed_and_two_stop_the_run(hosted, server):
    server.script = always(is_brief_of("Shopkeeper"), "")
    result = rebut.panel(MOTION, **hosted)
    assert (result.status, result.absent, len(result.failures)) == ("complete", ["expert-2"], 1)
    assert "The Shopkeeper gave no usable brief" in rebut.export(result.id)

    server.script = always(lambda request: request.wants("blind_spots") and not is_brief_of("Economist")(request), "")
    stopped = rebut.panel(MOTION, **hosted)
    assert (stopped.status, stopped.verdict) == ("stopped", None)
    server.script = lambda _: None
    assert rebut.resume(stopped.id).absent == []


def test_the_chair_cannot_invent_agreement_or_lean_on_another_experts_claim(hosted, server):
    lone = {"experts": ["expert-2"], "claims": ["A1", "B1"], "text": "Shops close."}
    server.script = always(
        lambda r: r.wants("not_covered"), lambda r: play(r) | {"agreement": [lone], "disagreement": [lone]}
    )
    result = rebut.panel(MOTION, **hosted)
    assert result.agreement == []
    assert result.disagreement[0].claims == ["B1"]
    assert "cites A1, which is no standing claim of theirs" in result.disagreement[0].text


def test_only_a_split_on_a_yes_or_no_question_escalates(hosted, server):
    split = rebut.panel(MOTION, escalate=True, **hosted)
    debate = rebut.show(split.escalation.id)
    assert (debate.format, debate.verdict, debate.study) == ("decide", split.escalation.verdict, split.id)
    assert split.usage.calls == len(server.requests)
    assert [run.id for run in rebut.runs()] == [split.id]

    assert rebut.panel(MOTION, escalate=True, experts=["Nurse", "Cyclist"], **hosted).escalation is None
    open_question = rebut.panel("How should the city move people?", escalate=True, **hosted)
    assert (open_question.status, open_question.verdict, open_question.escalation) == ("complete", None, None)


def test_an_escalation_keeps_to_the_panels_cap_and_resumes(hosted, server):
    stopped = rebut.panel(MOTION, escalate=True, max_calls=14, **hosted)
    assert (stopped.status, len(server.requests), stopped.split) == ("stopped", 14, True)
    server.script = first(1, is_ruling, Answer(status=401, error="No."))
    assert "--role judge=MODEL" in rebut.resume(stopped.id, max_calls=100).stop_reason
    done = rebut.resume(stopped.id, roles={"judge": "compat:m-2"})
    assert (done.status, done.health.valid) == ("complete", len(server.requests) - 1)


def test_solo_makes_both_cases_and_rules_on_what_the_clerk_passed(hosted, server):
    result = rebut.solo(MOTION, **hosted)
    assert (result.verdict, result.decided_by) == ("for", "model")
    assert [claim.id for claim in result.claims] == ["F1", "F2", "F3", "F4", "A1", "A2"]
    assert result.usage.calls == rebut.estimate("solo", MOTION, **hosted).usage.calls == 5

    unsourced = rebut.solo(MOTION, **hosted | {"docs": None}, max_calls=1)
    assert (unsourced.status, unsourced.verdict) == ("stopped", None)


SITES = {
    "oak.txt": "Oak saves on rent. Oak improves deliveries.",
    "elm.txt": "Elm helps with hiring.",
    "lease.txt": "The tenant of the first site may not run lorries at night.",
}
CHOICE = {"options": ["Elm", "Oak", "Ash"], "require": ["Lorries run at night"]}


@pytest.fixture
def sites(hosted, tmp_path):
    return hosted | {"docs": write_files(tmp_path / "sites", SITES)}


@pytest.mark.parametrize("format", ["solo", "panel", "direct"])
def test_a_choice_among_three_is_made_from_the_whole_folder(format, sites, server):
    result = rebut.run(format, "Where should the depot go?", CHOICE, **sites)
    assert (result.verdict, result.choice, [option.id for option in result.options]) == (
        "chosen",
        "Oak",
        ["A", "B", "C"],
    )
    assert result.summary.startswith("Oak: ") and result.criteria[0].text == "Lorries run at night"
    speakers = [request for request in server.requests if any(map(request.wants, ("case_A", "blind_spots", "reason")))]
    assert speakers and all("lorries at night." in speaker.text for speaker in speakers)
    assert result.usage.calls <= rebut.estimate(format, "Where should the depot go?", CHOICE, **sites).usage.calls


@pytest.mark.parametrize(("job", "claim"), [(rebut.solo, "B1"), (rebut.panel, "V1")])
def test_an_option_that_the_ruling_shows_to_fail_a_requirement_does_not_win(job, claim, sites, server):
    def rule(request):
        reply = ruling(request, "B")
        reply["table"]["B"]["requirement_1"] = cell("fails", claim)
        return reply

    server.script = always(is_ruling, rule)
    result = job("Where should the depot go?", **CHOICE, **sites)
    assert (result.verdict, result.choice) == ("too_close", None)
    assert "cannot be chosen" in result.answer


def test_an_invented_figure_in_a_soloists_answer_is_marked(hosted, server):
    server.script = always(
        lambda request: request.wants("would_reverse"), lambda e: play(e) | {"answer": "It saves $4,321."}
    )
    assert rebut.solo(MOTION, **hosted).answer == "It saves $4,321 [figure not found]."


def test_an_escalation_keeps_the_panels_options_and_requirements(sites):
    result = rebut.panel("Where should the depot go?", escalate=True, **CHOICE, **sites)
    debate = rebut.show(result.escalation.id)
    assert (debate.options, debate.criteria, debate.choice) == (
        result.options,
        result.criteria,
        result.escalation.choice,
    )


@pytest.mark.parametrize("job", [rebut.solo, rebut.panel])
def test_among_three_options_small_models_give_the_table_that_decide_gives(job, sites):
    configure('[models."compat:m-1"]\nprofile = "small"')
    result, decided = (
        run("Where should the depot go?", options=CHOICE["options"], **sites) for run in (job, rebut.decide)
    )
    assert (result.status, result.decided_by) == ("complete", "table")
    assert (result.verdict, result.assessments) == (decided.verdict, decided.assessments)
    assert result.claims and all(claim.evidence for claim in result.claims)


@pytest.mark.parametrize("job", [rebut.solo, rebut.panel])
def test_with_a_small_model_code_decides(job, hosted, tmp_path):
    configure('[models."compat:m-1"]\nprofile = "small"')
    assert job(MOTION, **hosted).verdict == "for"
    unrelated = write_files(tmp_path / "other", {"soup.txt": "The soup needs two carrots and an onion."})
    assert job(MOTION, **hosted | {"docs": unrelated}).verdict == "insufficient_evidence"


def test_the_commands(server, docs):
    shared = ["--docs", docs, "-m", "compat:m-1", "--base-url", server.url]
    assert "Experts: 2 for, 1 against" in cli("panel", MOTION, "--expert", "Nurse", *shared).stdout
    assert "Brief: Nurse" in rebut.export(rebut.runs()[0].id)
    assert len(json.loads(cli("solo", MOTION, "--claims", 1, "--json", *shared).stdout)["claims"]) == 2
