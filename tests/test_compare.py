import json
from collections import Counter

import pytest
from helpers import always, cli, configure, write_files

import rebut
from rebut.engine.templates import Prompt
from rebut.studies.comparison.estimate import votes_for
from rebut.studies.comparison.questions import draw, read_questions
from rebut.studies.comparison.types import Question

QUESTIONS = (
    "question,answer\nShould we build a tram line?,yes\nWe should extend the tram line,no\nIs soup salty?,unknown\n"
)


@pytest.fixture
def compare(hosted, tmp_path):
    file = write_files(tmp_path, {"questions.csv": QUESTIONS}) / "questions.csv"
    return lambda **settings: rebut.compare(file, **hosted | settings)


def is_direct(request):
    return request.wants("reason") and request.wants("verdict")


def test_five_formats_answer_each_question_and_are_scored(compare, server):
    server.script = always(is_direct, {"reason": "", "verdict": "against"})
    result = compare()
    scores = {each.name: each for each in result.formats}
    assert (result.status, list(scores)) == ("complete", ["direct", "vote", "solo", "panel", "decide"])
    assert (scores["direct"].accuracy.value, scores["direct"].coverage.value) == (0.3333, 1)
    assert [each.attempts["decide"].verdict for each in result.questions[:2]] == ["for", "for"]
    assert result.disagreements[:2] == ["1", "2"]
    assert scores["vote"].versus["direct"].model_dump() == {"value": 0, "low": -1, "high": 1, "count": 3}
    assert sum(each.calls * 3 for each in result.formats) == pytest.approx(len(server.requests), abs=0.1)
    assert all(each.seconds > 0 and each.cost_usd is None for each in result.formats)
    assert [each.id for each in rebut.runs()] == [result.id]
    page = rebut.export(result.id, "html")
    assert (page.count("<circle"), "Tokens a question" in page, "Where the formats disagree" in page) == (5, True, True)


def test_the_vote_costs_what_the_debate_did(compare):
    configure('[models."compat:m-1"]\ninput_price = 1\noutput_price = 4')
    used = {way: each.usage for way, each in compare(sample=1).questions[0].attempts.items()}
    assert used["vote"].calls == votes_for(used["decide"].cost_usd, used["direct"].cost_usd)
    assert [votes_for(cost, 1) for cost in (0, 4.2, 5.9, 6.1, 400)] == [3, 5, 5, 7, 25]


def test_it_keeps_to_one_budget_and_resumes_without_repeating(compare, server):
    stopped = compare(max_calls=40)
    assert (stopped.status, len(server.requests)) == ("stopped", 40)
    done = compare(max_calls=1_000)
    assert (done.id, done.status, done.usage.calls) == (stopped.id, "complete", len(server.requests))
    assert compare(new=True).usage.calls == done.usage.calls


def test_a_fork_finishes_it_in_place_after_prompts_have_changed(compare, server, monkeypatch):
    stopped = compare(sample=1, max_calls=14)
    monkeypatch.setattr(Prompt, "render", lambda *given, real=Prompt.render: f"{real(*given)}\nReworded.")
    assert "--fork" in rebut.resume(stopped.id, max_calls=200).stop_reason
    done = rebut.resume(stopped.id, fork=True)
    assert (done.id, done.status) == (stopped.id, "complete")
    assert not any(request.wants("case_for") for request in server.requests[14:])  # `solo` had finished.


def test_a_failed_run_is_neither_wrong_nor_an_abstention(compare, server):
    server.script = always(lambda request: request.wants("case_for") and "extend" in request.text, "")
    stopped = compare()
    solo = stopped.formats[2]
    assert (stopped.status, solo.failed, solo.finished, solo.accuracy.count) == ("stopped", 1, 2, 2)
    server.script = lambda _: None
    assert rebut.resume(stopped.id).formats[2].finished == 3


def test_without_right_answers_it_reports_disagreement_and_cost(server, docs, tmp_path):
    write_files(tmp_path, {"q.jsonl": '{"question": "Should we build a tram line?"}\n'})
    shared = ["q.jsonl", "--docs", docs, "-m", "compat:m-1", "--base-url", server.url, "--json"]
    assert json.loads(cli("compare", *shared, "--dry-run").stdout)["usage"]["calls"] > 30
    assert not server.requests
    result = json.loads(cli("compare", *shared).stdout)
    assert result["summary"] == "The formats disagree on 0 of 1 question."
    assert {each["accuracy"]["value"] for each in result["formats"]} == {None}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "question,answer\nIs it wet?,yes\nTea or coffee?,against\nIs it far?,\n"),
        (
            "a.CSV",
            "My questions\r\n\r\nQuestion ; Right answer\r\n"
            "Is it wet?;TRUE\r\n;\r\nTea or coffee?;Coffee\r\nIs it far?\r\n",
        ),
        (
            "a.jsonl",
            '{"claim": "Is it wet?", "label": "supported"}\n\n{"claim": "Tea or coffee?", "label": false}\n'
            '{"claim": "Is it far?", "label": null}',
        ),
    ],
)
def test_questions_as_people_save_them(tmp_path, name, text):
    questions = read_questions(write_files(tmp_path, {name: text}) / name)
    assert [(each.id, each.answer) for each in questions] == [("1", "for"), ("2", "against"), ("3", None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question,answer\nIs it wet?,perhaps\n", "'perhaps' on line 2"),
        ("question,answer\nIs it wet?,-1\n", "'-1' on line 2"),
        ("question\nWhy is it wet?\n", "line 2: An open question"),
        ("id,question\n7,Is it wet?\n7,Is it far?\n", "used twice"),
        ("question,answer,label\nIs it wet?,yes,no\n", "two different answers"),
        ("text\nIs it wet?\n", "no header"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, text, message):
    with pytest.raises(rebut.InputError, match=message):
        rebut.compare(write_files(tmp_path, {"q.csv": text}) / "q.csv")


def test_a_sample_has_as_many_of_each_answer_and_follows_its_seed():
    answers = ["for"] * 50 + ["against"] * 12 + ["insufficient_evidence"] * 20
    questions = [Question(id=str(n), text="", answer=each) for n, each in enumerate(answers)]
    assert set(Counter(each.answer for each in draw(questions, 30, 1)).values()) == {10}
    assert draw(questions, 30, 1) == draw(questions, 30, 1) != draw(questions, 30, 2)
    assert draw(questions, 82, 1) == questions
