"""After the verdict: asking, reopening, joining in, and starting one format from another's case."""

import json

import pytest
from helpers import AGAINST, MOTION, always, cli, configure, is_bull_opening, is_ruling, write_files
from standin import play
from standin.players import point, ruling, shown

import rebut
from rebut.cli.consulting import consult

FACT = "The tram line harms the water main, which runs under its whole route."


def against_on(claim):
    reasons = [{"claims": [claim], "reason": "The water main is at risk."}]
    return always(is_ruling, lambda request: ruling(request, "against") | {"reasons": reasons})


@pytest.mark.quick
def test_a_fact_is_argued_alone_and_a_fresh_judge_says_what_changed(decide, server):
    original = decide()
    sent, server.script = len(server.requests), against_on("A4")
    reopened = rebut.reopen(original.id, facts=FACT)

    assert (reopened.parent, reopened.verdict, reopened.cast) == (original.id, "against", original.cast)
    assert reopened.usage.calls <= 0.6 * original.usage.calls
    [new] = reopened.claims[len(original.claims) :]
    assert (new.id, new.evidence[0].quote) == ("A4", FACT)
    assert "by the person who asked" in new.evidence[0].source
    assert reopened.memo[1].text == (
        "The answer changes from “Yes” to “No”. What is new bears on it: The water main is at risk."
    )
    assert not any("The record points one way" in request.text for request in server.requests[sent:])
    assert rebut.show(original.id) == original


def test_a_chain_of_reopenings_outlives_its_first_run(decide, tmp_path):
    original = decide()
    second = rebut.reopen(original.id, docs=write_files(tmp_path / "new", {"bikes.txt": AGAINST["bikes.txt"]}))
    third = rebut.reopen(second.id, require="Costs no trees", options="A cable car")
    assert "is still “Yes”" in second.changes[0].text
    assert ([option.id for option in third.options], third.verdict) == (["for", "against", "B"], "chosen")
    assert third.criteria[0].text == "Costs no trees"

    rebut.delete(original.id)
    rebut.delete(second.id)
    phases = [event.title for event in rebut.audit(third.id).events if event.type == "phase"]
    assert phases == ["Reopening 2", "Judgement 3"]
    assert [claim.text for claim in rebut.show(third.id).claims] == [claim.text for claim in third.claims]
    assert rebut.rejudge(third.id).choice == third.choice


def test_an_objection_is_an_attack_whose_author_no_judge_is_told(decide, server):
    original = decide()
    withdraw = {"responses": {"F2": {"action": "withdraw", "point": None}}}
    server.script = always(lambda request: "newly attacked" in request.prompt, lambda request: play(request) | withdraw)
    reopened = rebut.reopen(original.id, objections=["f2=The survey was paid for by the tram's makers."])

    objection = reopened.claims[-1]
    assert (objection.author, objection.attacks, objection.side) == ("person", "F2", "against")
    assert any(change.text.endswith("was withdrawn.") for change in reopened.changes)
    for request in server.asked("verdict")[-2:]:
        assert f"{objection.id}, attacking F2 [unverified]: The survey was paid" in request.prompt
        assert "object" not in request.prompt.partition("Reply with")[0].lower()


def test_a_changed_file_replaces_its_earlier_text(decide, docs):
    original = decide()
    (docs / "air.txt").write_text("A tram line harms the air, because its works raise dust for years.")
    reopened = rebut.reopen(original.id, docs=docs)
    [old] = [claim for claim in reopened.claims if "thousands of drivers" in claim.text]
    assert (old.stands, len(reopened.sources.read)) == (False, len(original.sources.read))
    assert any("raise dust" in claim.text and claim.stands for claim in reopened.claims)
    [quoted] = old.evidence
    assert rebut.source_text(reopened.id, quoted.source, version=quoted.version).startswith(quoted.quote)
    assert "raise dust" in rebut.source_text(reopened.id, quoted.source)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "Nothing here is new"),
        ({"objections": {"Z9": "No."}}, "no claim of this run"),
        ({"objections": "F1"}, "CLAIM=REASON"),
        ({"options": list("abcde")}, "at most 6"),
    ],
)
def test_a_bad_reopening_is_refused_and_stores_nothing(decide, given, message):
    with pytest.raises(rebut.InputError, match=message):
        rebut.reopen(decide().id, **given)
    assert len(rebut.runs()) == 1


def test_a_pause_survives_a_restart_and_takes_corrections_questions_and_objections(decide, server):
    paused = decide(confirm=True, join=True)
    assert (paused.pending, paused.needs_answer, paused.usage.calls) == ("framing", True, 1)
    with pytest.raises(rebut.InputError, match="only for its framing"):
        rebut.resume(paused.id, answer={"questions": ["Why?"]})

    done = cli("resume", paused.id, "--require", "Costs no trees", "--json")
    assert (done.returncode, json.loads(done.stdout)["pending"]) == (3, "openings")
    result = rebut.resume(paused.id, answer={"questions": ["Who pays for it?"], "objections": {"F1": "It is old."}})

    assert (result.verdict, result.pending, result.criteria[0].text) == ("for", None, "Costs no trees")
    assert sum("A question for you to answer: Who pays for it?" in request.prompt for request in server.requests) == 2
    assert [claim.attacks for claim in result.claims if claim.author == "person"] == ["F1"]
    assert len(server.requests) == result.usage.calls


def test_at_a_terminal_the_framing_can_be_edited(decide):
    typed = iter(["e", "Trams", "Buses", "Bikes", "", "", "-", "Low fares", ""])
    result = decide(consult=lambda pause: consult(pause, lambda prompt: next(typed)))
    assert [option.text for option in (*result.options, *result.criteria)] == ["Trams", "Buses", "Bikes", "Low fares"]


def test_a_follow_up_is_answered_with_checked_quotations_and_is_remembered(decide, server):
    original = decide()
    answer = rebut.ask(original.id, "What does it do to shops?")
    assert (answer.answered, answer.parent, answer.evidence[0].quote) == (True, original.id, AGAINST["shops.txt"][:-1])
    rebut.ask(answer.id, "For how long?")
    assert "Asked: What does it do to shops?" in server.requests[-1].text
    assert rebut.show(original.id) == original


@pytest.mark.parametrize("profile", ["capable", "small"])
def test_a_supposition_is_worked_out_again_by_code(decide, server, profile):
    def opening(request):
        money = next(key for key, text in shown(request) if "3 million" in text)
        term = {"name": "saving", "cite": money, "value": 3_000_000}
        calculation = {"label": "Saved in a decade", "inputs": [term], "expression": "saving * 10"}
        return {"points": [point("A decade saves {result}.", money) | {"calculation": calculation}]}

    server.script = always(is_bull_opening, opening)
    original = decide()
    supposed = {"facts": [], "what_if": [{"claim": "F1", "values": [{"input": "saving", "value": 1_500_000}]}]}
    server.script = always(lambda request: request.wants("what_if"), supposed)
    configure(f'[models."compat:other"]\nprofile = "{profile}"')
    answer = rebut.ask(original.id, "What if the saving were 1.5 million?", model="compat:other")
    assert [calculation.result for calculation in answer.calculations] == [15_000_000]


def test_a_small_model_explains_the_ruling_or_says_that_the_sources_do_not_tell(decide):
    configure('[models."compat:stand-in-1"]\nprofile = "small"')
    original = decide()
    why = rebut.ask(original.id, "Why?")
    assert (why.answered, why.usage.calls) == (True, 0)
    assert original.reasons[0].text.rstrip(".") in why.answer
    assert rebut.ask(original.id, "Quand ouvre le zoo?").answer == "The case and its sources do not tell."


def test_research_hands_its_beliefs_and_gaps_to_a_decision_which_hands_on_what_it_lacked(hosted, server):
    research = rebut.research(MOTION, context="We are poor.", **hosted)
    server.script = always(is_ruling, lambda request: ruling(request) | {"missing": ["A survey of riders."]})
    bare = hosted | {"docs": None}
    decided = rebut.decide("", from_run=research.id, **bare)

    assert (decided.parent, decided.question, decided.context) == (research.id, MOTION, "We are poor.")
    assert decided.sources.read == research.sources.read
    inherited = [claim for claim in decided.claims if claim.id.startswith("P")]
    assert {claim.text for claim in inherited} == {belief.text for belief in research.beliefs}
    assert all(
        "Noise?" in request.text and "P1 [supported]" in request.text for request in server.asked("verdict")[-2:]
    )

    again = rebut.research("", from_run=decided.id, **bare)
    assert "A survey of riders." in [gap.text for gap in again.gaps]


def test_a_checked_statement_is_a_claim_that_a_decision_can_start_from(hosted, server):
    confirm = lambda request: {"reason": "", "supporting": [shown(request)[0][0]], "refuting": []}  # noqa: E731
    server.script = always(lambda request: request.wants("supporting"), confirm)
    checked = rebut.check("The tram line harms shops", **hosted)
    decided = rebut.decide(MOTION, from_run=checked.id, **hosted | {"docs": None})
    assert (decided.claims[0].id, decided.claims[0].text) == ("P1", "The tram line harms shops")


def test_the_commands(decide):
    run = decide().id
    reopened = json.loads(cli("reopen", run, "--fact", FACT, "--object", "F1=It is old.", "--json").stdout)
    assert (reopened["parent"], {change["kind"] for change in reopened["changes"]}) == (
        run,
        {"verdict", "added", "claim"},
    )
    assert "From the sources" in cli("ask", reopened["id"], "What about shops?").stdout
