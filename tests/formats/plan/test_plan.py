"""The debate over a plan, and the executor's loop."""

import json
import re

import pytest
from helpers import TASK, always, cli, configure, executes, first
from standin import Answer
from standin.players import move

import rebut


def is_critique(request):
    return request.wants("critique_score")


def critique(score, *concerns, blocking=False):
    listed = [{"text": text, "blocking": blocking} for text in concerns]
    return {"concerns": listed, "suggestions": ["Be brief."], "critique_score": score}


@pytest.mark.quick
def test_an_agreed_plan_is_carried_out_and_the_report_maps_it_to_what_was_done(plan, workspace, stream):
    result = plan(yes=True, stream=stream)
    assert (result.status, result.consensus, result.done) == ("complete", True, True)
    assert [(use.step, use.tool, use.ok) for use in result.steps] == [
        (1, "calculate", True),
        (2, "write_file", True),
    ]
    assert (workspace / "report.md").read_text() == "# Total\n\n5\n"
    memo = rebut.export(result.id)
    assert '| 1 | Add the figures. | calculate(expression="2 + 3") |' in memo
    assert "report.md: created" in memo


def test_the_planner_revises_with_the_whole_history_and_answers_each_concern(plan, server):
    server.script = first(2, is_critique, critique(0.5, "No check.", "No title."))
    result = plan(execute=False)
    assert [round.score for round in result.rounds] == [0.5, 0.5, 0.9]
    assert [list(round.answers) for round in result.rounds] == [[], ["C1", "C2"], ["C3", "C4"]]
    assert all(words in server.asked("steps")[-1].text for words in ("C1: No check.", "C4: No title.", "Be brief."))
    assert "C4 is mended." in server.asked("critique_score")[-1].prompt
    assert not any("You are the planner" in request.text for request in server.asked("critique_score"))


def test_a_revision_that_skips_a_concern_is_asked_for_again(plan, server):
    skips = first(1, lambda request: request.wants("answers"), {"answers": {"C1": "Done."}, "steps": [{"text": "Go."}]})
    objects = first(1, is_critique, critique(0.1, "One.", "Two."))
    server.script = lambda request: objects(request) or skips(request)
    assert plan(execute=False).health.retried == 1


@pytest.mark.parametrize(("concerns", "score"), [(0, 1.0), (2, 0.8), (3, 0.7), (12, 0.0)])
def test_a_critique_without_a_score_loses_a_tenth_for_each_concern(plan, server, concerns, score):
    server.script = always(is_critique, {"concerns": [f"Fault {n}." for n in range(concerns)], "suggestions": []})
    result = plan(rounds=1, execute=False)
    assert (result.rounds[0].score, result.consensus) == (score, score >= 0.8)
    assert "1.0 less 0.1 for each concern" in result.notices[-1]


@pytest.mark.parametrize("reply", ["", "Looks fine to me!", "{}", '{"concerns": [', critique(8)])
def test_an_unreadable_critique_is_a_failure_and_never_consent(plan, server, workspace, reply):
    server.script = always(is_critique, Answer(reply))
    result = plan(yes=True)
    assert (result.status, result.consensus, result.rounds, result.steps) == ("stopped", False, [], [])
    assert [failure.role for failure in result.failures] == ["critic"]


def test_a_blocking_concern_prevents_consensus_and_yes_does_not_overrule_it(plan, server, workspace):
    server.script = always(is_critique, critique(1.0, "It would lose data.", blocking=True))
    result = plan(yes=True)
    assert (result.status, result.consensus, result.executed, len(result.rounds)) == ("complete", False, False, 3)
    assert "C3 (blocking): It would lose data." in rebut.export(result.id)
    assert not server.asked("tool")

    asked = len(server.requests)
    approved = rebut.resume(result.id, approve_plan=True, yes=True)
    assert (approved.id, approved.consensus, approved.done) == (result.id, False, True)
    assert len(server.requests) == asked + 4  # Three moves and the review.
    assert "the user approved the plan anyway" in rebut.export(result.id)


def test_approving_a_plan_without_consensus_is_remembered(plan, server):
    server.script = always(is_critique, critique(0.2))
    stopped = plan(rounds=1, approve=lambda approval: True if approval.kind == "plan" else None)
    assert (stopped.status, stopped.pending.tool) == ("stopped", "write_file")
    assert rebut.resume(stopped.id, yes=True).done


def test_the_lowest_of_several_critics_counts_and_each_has_its_own_guidance(plan, server):
    configure('[plan.critics]\ncost = "Count the money."\nlaw = "Mind the law."\n[guidance]\ncritic = "Be terse."')
    server.script = always(lambda request: "Mind the law." in request.text, critique(0.6, "Illegal."))
    result = plan(rounds=1, roles={"critic-law": "compat:lawyer"})
    assert ([critique.score for critique in result.rounds[0].critiques], result.rounds[0].score) == ([0.9, 0.6], 0.6)
    seen = {request.model: request.text for request in server.asked("critique_score")}
    assert "Count the money." in seen["m"] and "Count the money." not in seen["lawyer"]
    assert all("Be terse." in text for text in seen.values())


def test_mistakes_go_back_to_the_executor_as_errors(plan, server):
    def explode(fuse: int) -> str:
        """Go wrong."""
        raise KeyError("boom")

    mistakes = [move("calculat", expression="1"), move("calculate", sum="1"), move("explode", fuse=1)]
    server.script = executes(*mistakes, {"tool": "Read File", "arguments": '{"path": "figures.txt"}'})
    result = plan(tools=[rebut.tool(explode, effects=False)])
    assert [use.ok for use in result.steps] == [False, False, False, True]
    told = [request.prompt for request in server.asked("tool")[1:]]
    expected = ["Did you mean 'calculate'?", "expression: Field required", "KeyError: 'boom'", "North: 2\n    South: 3"]
    assert all(words in prompt for words, prompt in zip(expected, told, strict=True))
    assert "No call worked for step 1, 2 of the plan." in result.summary


def test_an_unreadable_move_is_never_done(plan, server):
    server.script = always(lambda request: request.wants("tool"), "The task is done.")
    result = plan(yes=True)
    assert (result.status, result.done, result.summary) == ("stopped", False, "")


def test_the_step_limit_is_never_done_and_can_be_raised(plan, server):
    server.script = executes(*(move("calculate", expression=str(n)) for n in range(3)))
    result = plan(max_steps=2)
    assert (result.status, result.done, len(result.steps)) == ("stopped", False, 2)
    assert rebut.resume(result.id, max_steps=3).done


def test_giving_up_is_a_result_and_is_not_done(plan, server):
    server.script = executes(move("give_up", summary="The figures are missing."))
    result = plan()
    assert (result.status, result.done, result.account) == ("complete", False, "The figures are missing.")


def test_documents_reach_the_planner_and_can_be_searched(plan, server, docs):
    server.script = executes(move("search_documents", query="cyclists shops"), move("search_web", query="trams"))
    result = plan(docs=docs)
    assert "harms local shops" in result.steps[0].output and not result.steps[1].ok
    assert re.search(r"\[S\d+\.1\]", server.asked("steps")[0].text)


def test_a_small_model_is_led_through_the_plan(hosted, server, workspace):
    configure('[models."compat:m-1"]\nprofile = "small"')
    result = rebut.plan("Add up the figures, and then write a report", workspace=workspace, yes=True, **hosted)
    assert (result.done, [use.step for use in result.steps]) == (True, [1, 2])
    assert "Now do step 2" in server.requests[-3].prompt


def test_a_small_critic_blocks_a_step_that_has_the_wrong_tool(hosted, server, workspace):
    configure('[models."compat:m-1"]\nprofile = "small"')
    server.script = always(lambda request: "Is write_file the right tool" in request.prompt, {"answer": "no"})
    result = rebut.plan("Read the figures, then write a report", workspace=workspace, yes=True, **hosted)
    assert [step.text for step in result.plan] == ["Read figures.txt", "Write a report"]
    assert (result.consensus, result.executed, result.open_concerns[0].blocking) == (False, False, True)


def test_the_command_stops_for_approval_and_resumes_with_it(server, workspace):
    started = cli("plan", TASK, "--workspace", workspace, "-m", "compat:m", "--base-url", server.url, "--json")
    result = json.loads(started.stdout)
    assert (started.returncode, result["pending"]["arguments"]["path"]) == (3, "report.md")
    assert "--yes" in started.stderr and not (workspace / "report.md").exists()
    resumed = cli("resume", result["id"], "--allow", "write_file")
    assert (resumed.returncode, (workspace / "report.md").exists()) == (0, True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"workspace": None}, "Add --workspace"),
        ({"workspace": "nowhere"}, "is not a folder"),
        ({"threshold": 8}, "threshold"),
        ({"tools": ["missing.py:f"]}, "Cannot load the tool"),
        ({"tools": [lambda: 1]}, "function with a name"),
        ({"approval": {"write_fiel": "deny"}}, "Did you mean 'write_file'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_spent(plan, server, settings, message):
    with pytest.raises(rebut.InputError, match=message):
        plan(**settings)
    assert not server.requests


def test_a_quotation_from_nowhere_is_marked_in_the_memo(plan, server):
    said = 'You said "add up the figures", but the file says "never add these up".'
    critique = {"concerns": [{"text": said, "blocking": True}], "suggestions": [], "critique_score": 0.2}
    server.script = always(lambda request: request.wants("concerns"), critique)
    assert said.replace('up".', 'up" [quotation not found].') in rebut.export(plan(rounds=1).id)
