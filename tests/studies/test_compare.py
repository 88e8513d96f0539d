import json
from collections import Counter
from pathlib import Path

import pytest
from helpers import always, cli, configure, write_files
from marks import places_holding

import rebut
from rebut.engine.templates import Prompt
from rebut.studies.comparison.estimate import votes_for
from rebut.studies.questions import Question, draw, read_questions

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
    scores = {score.name: score for score in result.formats}
    assert (result.status, list(scores)) == ("complete", ["direct", "vote", "solo", "panel", "decide"])
    assert (scores["direct"].accuracy.value, scores["direct"].coverage.value) == (0.3333, 1)
    assert [question.attempts["decide"].verdict for question in result.questions[:2]] == ["for", "for"]
    assert result.disagreements[:2] == ["1", "2"]
    assert scores["vote"].versus["direct"].model_dump() == {"value": 0, "low": -1, "high": 1, "count": 3}
    assert sum(score.calls * 3 for score in result.formats) == pytest.approx(len(server.requests), abs=0.1)
    assert all(score.seconds > 0 and score.cost_usd is None for score in result.formats)
    assert [run.id for run in rebut.runs()] == [result.id]
    page = rebut.export(result.id, "html")
    assert (page.count("<circle"), "Tokens a question" in page, "Where the formats disagree" in page) == (5, True, True)
    assert all(
        words in page for words in ("Debate got", "<td>Debate</td>", "Advocates attack", "no (wrong)", "no (right)")
    )


def test_the_vote_costs_what_the_debate_did(compare):
    configure('[models."compat:m-1"]\ninput_price = 1\noutput_price = 4')
    used = {way: attempt.usage for way, attempt in compare(sample=1).questions[0].attempts.items()}
    assert used["vote"].calls == votes_for(used["decide"].cost_usd, used["direct"].cost_usd)
    assert [votes_for(cost, 1) for cost in (0, 4.2, 5.9, 6.1, 400)] == [3, 5, 5, 7, 25]


def test_it_keeps_to_one_budget_and_resumes_without_repeating(compare, server):
    stopped = compare(sample=2, max_calls=40)
    assert (stopped.status, len(server.requests)) == ("stopped", 40)
    done = compare(sample=2, max_calls=1_000)
    assert (done.id, done.status, done.usage.calls) == (stopped.id, "complete", len(server.requests))
    assert compare(sample=2, new=True).usage.calls == done.usage.calls


def test_a_fork_finishes_it_in_place_after_prompts_have_changed(compare, monkeypatch):
    stopped = compare(sample=1, max_calls=4)
    monkeypatch.setattr(Prompt, "render", lambda *given, real=Prompt.render: f"{real(*given)}\nReworded.")
    assert "--fork" in rebut.resume(stopped.id, max_calls=200).stop_reason
    done = rebut.resume(stopped.id, fork=True)
    assert (done.id, done.status) == (stopped.id, "complete")
    assert "may not all have had the same prompts" in " ".join(done.notices)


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
    assert "cannot measure accuracy" in " ".join(result["notices"])
    assert result["summary"] == "The formats disagree on 0 of 1 question."
    assert {score["accuracy"]["value"] for score in result["formats"]} == {None}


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
    assert [(question.id, question.answer) for question in questions] == [("1", "for"), ("2", "against"), ("3", None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question,answer\nIs it wet?,perhaps\n", "'perhaps' on line 2"),
        ("question,answer\nIs it wet?,-1\n", "'-1' on line 2"),
        ("question\nWhy is it wet?\n", "line 2: An open question"),
        ("id,question\n7,Is it wet?\n7,Is it far?\n", "used twice"),
        ("question,answer,label\nIs it wet?,yes,no\n", "two different answers"),
        ("text\nIs it wet?\n", "no header"),
        ("question,options,answer\nWhich?,a|b|c,1\n", "'1' on line 2 is none of the options"),
        ("question,options,answer\nWhich?,tea|milk,yes\n", "none of the options"),
        ("question,answer\nWhich site is best?,Oak\n", "needs a column of options"),
        ("question,options\nWhich?,1|2|3|4|5|6|7\n", "line 2: There are 7 options"),
        ("question,options\nWhich?,Oak\n", "at least two"),
        ("question,docs\nIs it wet?,nowhere\n", "line 2: there is no 'nowhere'"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, text, message):
    with pytest.raises(rebut.InputError, match=message):
        rebut.compare(write_files(tmp_path, {"q.csv": text}) / "q.csv")


OWN = {
    "oak/rent.txt": "Oak saves on rent. Oak improves deliveries. Elm helps with hiring.",
    "vans/lease.txt": "Leasing saves cash.",
    "set.csv": "question,options,context,docs,answer\n"
    "Where should the depot go?,Elm | Oak | Ash,We ship at night.,oak,oak\n"
    "How should we get vans?,Buying; Renting; Leasing,,vans\\lease.txt,A\n"
    "Should we choose tea or coffee or milk?,,,,\n",
}


def test_each_question_has_its_own_options_context_and_documents(hosted, server, tmp_path):
    file = write_files(tmp_path / "set", OWN) / "set.csv"
    result = rebut.compare(file, **hosted | {"context": "Money is short."})
    depot, vans, drinks = result.questions
    assert (result.status, depot.choice, vans.choice, drinks.options) == (
        "complete",
        "Oak",
        "Buying",
        ["tea", "coffee", "milk"],
    )
    assert [(depot.attempts[way].choice, vans.attempts[way].choice) for way in ("direct", "vote", "solo")] == [
        ("Oak", "Leasing")
    ] * 3
    assert result.formats[0].accuracy.value == 0.5
    assert "Direct answer: Leasing (wrong)" in " ".join(str(event) for event in rebut.audit(result.id).events)
    for request in server.requests:
        assert not ("Oak saves" in request.text and "Leasing saves" in request.text)
        assert not ("We ship at night" in request.text and "How should we get vans" in request.text)
    direct = rebut.show(depot.attempts["direct"].run)
    assert direct.context == "Money is short.\n\nWe ship at night."
    read = {Path(file.source).name for file in direct.sources.read}
    assert ({"air.txt", "rent.txt"} <= read, "lease.txt" in read, direct.sources.unseen) == (True, False, [])

    rebut.delete(result.id)
    assert places_holding("saves cash") == []


def test_over_http_a_questions_documents_are_uploads_and_never_paths(serve, docs):
    app, uploads = serve(), [{"name": name, "text": text} for name, text in OWN.items() if name != "set.csv"]
    depot = {"id": "1", "text": "Where should the depot go?", "options": ["Elm", "Oak", "Ash"], "choice": "oak"}
    refused = app.post("comparisons", json={"questions": [depot | {"documents": [str(docs)]}], "documents": uploads})
    assert "Nothing in" in refused.json()["error"]
    started = app.post("comparisons", json={"questions": [depot | {"documents": ["oak"]}], "documents": uploads})
    assert app.ended(started.json()["id"])["formats"][0]["accuracy"]["value"] == 1


def test_small_models_take_three_options_in_every_format(hosted, tmp_path):
    configure('[models."compat:m-1"]\nprofile = "small"')
    files = OWN | {"set.csv": "\n".join(OWN["set.csv"].splitlines()[:2])}
    result = rebut.compare(write_files(tmp_path / "set", files) / "set.csv", **hosted | {"docs": None})
    assert result.status == "complete"
    assert list(result.questions[0].attempts) == ["direct", "vote", "solo", "panel", "decide"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Question,Options,Answer\nWhich?,"Elm, Oak, C++",oak.\n'),
        ("a.csv", 'question;choices;correct answer\r\nWhich?;"- Elm\n- Oak\n- C++";B\r\n'),
        ("a.csv", "question,options,answer\nWhich?,\"['Elm', 'Oak', 'C++']\",Oak\n"),
        ("a.csv", "question,Option 1,Option 2,Option 3,Option 4,answer\nWhich?,Elm,Oak,C++,,2\n"),
        ("a.tsv", "question\tA\tB\tC\tanswer\nWhich?\tElm\tOak\tC++\tOption B\n"),
        ("a.jsonl", '{"question": "Which?", "options": ["Elm", "Oak", "C++"], "answer": "OAK"}'),
        ("a.json", '[{"question": "Which?", "choices": {"A": "Elm", "B": "Oak", "C": "C++"}, "answer": "b"}]'),
    ],
)
def test_options_as_people_save_them(tmp_path, name, text):
    [question] = read_questions(write_files(tmp_path, {name: text}) / name)
    assert (question.options, question.answer, question.choice) == (["Elm", "Oak", "C++"], "chosen", "Oak")


def test_a_sample_has_as_many_of_each_answer_and_follows_its_seed():
    answers = ["for"] * 50 + ["against"] * 12 + ["insufficient_evidence"] * 20
    questions = [Question(id=str(n), text="", answer=answer) for n, answer in enumerate(answers)]
    assert set(Counter(question.answer for question in draw(questions, 30, 1)).values()) == {10}
    assert draw(questions, 30, 1) == draw(questions, 30, 1) != draw(questions, 30, 2)
    assert draw(questions, 82, 1) == questions
