"""What a plan's critic sees before execution, and its review of what was delivered."""

import pytest
from helpers import always, configure, executes, first, reads, write_files
from sqlalchemy import delete, update
from standin.players import move, moves_made

import rebut
from rebut.record.store import Store
from rebut.record.tables import steps

CLAIMS = {"hotel.txt": "Hotel: 612.00 euros", "train.txt": "Train: 184.50 euros"}
FINISH = move("finish", summary="Finished.")


def planner_reads(*paths):
    return reads(*(("read_file", {"path": path}) for path in paths), when=lambda request: request.wants("steps"))


READ_BOTH = planner_reads(*CLAIMS)


def is_review(request):
    return request.wants("faults")


def fault(text, blocking=True):
    return {"finding": "I compared it with the claims.", "faults": [{"text": text, "blocking": blocking}]}


def write(content):
    return move("write_file", 2, path="report.md", content=content)


def scripted(*scripts):
    return lambda request: next(filter(None, (script(request) for script in scripts)), None)


def test_the_critic_and_the_executor_see_what_the_planner_read_and_nothing_else(plan, server, workspace):
    write_files(workspace, {"diary.txt": "Private musings."})
    server.script = planner_reads("figures.txt")
    result = plan(yes=True)
    assert [use.arguments for use in result.read] == [{"path": "figures.txt"}]
    assert all("South: 3" in server.asked(key)[-1].text for key in ("steps", "critique_score", "tool", "faults"))
    assert not any("musings" in request.text for request in server.requests)
    assert (result.done, result.says_done) == (True, ["executor", "critic"])
    assert result.summary.startswith("Done, according to the executor and the critic.")


def test_reading_keeps_to_the_workspace_to_the_rules_and_away_from_secrets(plan, server, workspace):
    write_files(workspace.parent, {"outside.txt": "Elsewhere.", "workspace/credentials.json": '{"key": "hunter2"}'})
    server.script = planner_reads("../outside.txt", "credentials.json")
    assert [use.ok for use in plan(execute=False).read] == [False, False]
    assert plan(execute=False, approval={"read_file": "deny"}).read == []
    server.script = reads(("write_file", {"path": "early.md", "content": "Too soon."}))
    assert (plan(execute=False, yes=True).read, (workspace / "early.md").exists()) == ([], False)
    server.script = planner_reads("figures.txt")
    waiting = plan(approval={"read_file": "ask"})
    assert (waiting.needs_answer, waiting.pending.tool) == (True, "read_file")
    assert not any(word in request.text for request in server.requests for word in ("Elsewhere", "hunter2", "South"))


def test_a_long_file_is_read_on_and_a_resumed_run_keeps_what_was_read(plan, server, workspace):
    write_files(workspace, {"figures.txt": "Filler here. " * 1_000 + "The end is 77."})
    parts = [("read_file", {"path": "figures.txt"}), ("read_file", {"path": "figures.txt", "start": 12_000})]
    server.script = reads(*parts, when=lambda request: request.wants("steps"))
    debated = plan(execute=False)
    assert [use.arguments.get("start") for use in debated.read] == [None, 12_000]
    write_files(workspace, {"figures.txt": "Changed."})
    assert rebut.resume(debated.id, approve_plan=True, yes=True).read == debated.read
    assert "The end is 77." in server.asked("tool")[0].text


def test_the_critic_reads_what_the_planner_passed_over_and_may_cite_it(plan, server, workspace):
    write_files(workspace, {"note-0110.txt": "An advance of 200 euros was paid."})
    reading = reads(("read_file", {"path": "note-0110.txt"}), when=lambda request: request.wants("concerns"))
    server.script = scripted(reading, always(is_review, fault("note-0110.txt gives 200, not 170.", blocking=False)))
    result = plan(yes=True)
    assert "An advance of 200" in server.asked("tool")[0].text
    assert result.reviews[0].faults[0].text == "note-0110.txt gives 200, not 170 [figure not found]."


def test_a_decision_is_the_brief_of_a_plan_that_starts_from_it(plan, decide, server):
    decided = decide()
    result = plan(from_run=decided.id, yes=True)
    assert result.decision.question == decided.question
    for key in ("steps", "critique_score", "tool"):
        assert f"Risk: {result.decision.risks[0]}" in server.asked(key)[0].text
    assert "The decision behind it" in rebut.export(result.id)


def test_a_plan_debated_before_planners_could_read_is_executed_as_the_user_saw_it(plan, server):
    debated = plan(execute=False)
    with Store() as store, store.writing() as connection:  # That release had no such steps, and other prompts.
        connection.execute(delete(steps).where(steps.c.key.startswith("settled/")))
        connection.execute(update(steps).where(steps.c.role != "tool").values(digest="another prompt"))
    assert rebut.resume(debated.id, approve_plan=True).needs_answer
    done = rebut.resume(debated.id, yes=True)
    assert (done.done, done.plan, len(server.asked("steps"))) == (True, debated.plan, 1)


def test_a_fault_is_mended_once_and_reviewed_again(plan, server, workspace):
    write_files(workspace, CLAIMS)
    moves = [move("calculate", 1, expression="612 + 148.5"), write("Total: 760.5"), FINISH]
    moves += [move("calculate", 1, expression="612 + 184.5"), write("1. Total: 796.50 euros")]
    server.script = scripted(READ_BOTH, first(1, is_review, fault("The train cost 184.50.")), executes(*moves))
    result = plan(yes=True)
    before, after = (request.prompt for request in server.asked("faults"))
    assert "no calculation on what was read: 760.5" in before and "Code found" not in after
    assert "The train cost 184.50." in server.asked("tool")[3].prompt
    assert ([review.accepted for review in result.reviews], result.done, result.untraced) == ([False, True], True, {})
    assert [use.number for use in result.steps] == [1, 2, 3, 4]
    assert "after one round of mending" in result.summary
    assert rebut.export(result.id).count("report.md: ") == 1


@pytest.mark.parametrize(("blocking", "reviews", "says_done"), [(True, 2, []), (False, 1, ["critic"])])
def test_the_executors_word_is_not_enough(plan, server, blocking, reviews, says_done):
    server.script = always(is_review, fault("It has no title.", blocking))
    result = plan(yes=True)
    assert (result.status, result.done, len(result.reviews)) == ("complete", not blocking, reviews)
    assert result.says_done == ["executor", *says_done]
    assert result.summary.startswith("Not done: the executor says that it is" if blocking else "Done")
    assert "It has no title." in rebut.export(result.id)


@pytest.mark.parametrize("reply", ["Looks good!", {"finding": "Fine."}, {"finding": "", "faults": []}])
def test_an_unreadable_review_is_never_acceptance(plan, server, reply):
    server.script = always(is_review, reply)
    result = plan(yes=True)
    assert (result.status, result.done, result.reviews) == ("stopped", False, [])


def test_a_refusal_is_called_that_and_is_not_asked_about_again(plan, server):
    asked = []
    server.script = always(is_review, fault("There is no report."))
    result = plan(approve=lambda approval: asked.append(approval) or False)
    assert ([use.refused for use in result.steps], len(asked), result.done) == ([False, True], 1, False)
    assert "which was refused" in rebut.export(result.id)


def test_the_memo_says_when_code_computed_a_score(plan, server):
    server.script = always(lambda request: request.wants("critique_score"), {"concerns": ["No title."]})
    assert "0.90, computed by code" in rebut.export(plan(execute=False).id)


@pytest.mark.parametrize(
    ("expression", "content", "told"),
    [("612 + 184.5", "Total: 769.5", "report.md gives 769.5"), ("612", "Total: 612", "train.txt are left out")],
)
def test_code_reviews_a_small_models_figures(hosted, server, workspace, expression, content, told):
    configure('[models."compat:m-1"]\nprofile = "small"')
    write_files(workspace, CLAIMS)
    moves = [*(move("read_file", path=name) for name in CLAIMS), move("calculate", expression=expression)]
    moves += [write(content), FINISH, move("calculate", expression="612 + 184.5"), write("Total: 796.5"), FINISH]
    acts = always(
        lambda request: "step" in request.prompt and not request.wants("answer"), lambda e: moves[moves_made(e)]
    )
    server.script = scripted(always(lambda request: request.wants("files"), {"files": list(CLAIMS)}), acts)
    result = rebut.plan("Read the claims, add them up, then write a report", workspace=workspace, yes=True, **hosted)
    assert any("Train: 184.50" in request.prompt for request in server.asked("answer")[:5])
    assert [told in fault.text for fault in result.reviews[0].faults] == [True]
    assert (result.done, [use.step for use in result.steps]) == (True, [1, 2, 3, 4, 3, 4])
