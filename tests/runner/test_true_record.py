"""What the record says of a case is true: what changed, who said what, and whose word a figure is."""

import pytest
from helpers import MOTION, always, is_bull_opening, is_ruling, write_files
from standin import play
from standin.players import point, ruling, shown

import rebut
from rebut.cli import application
from rebut.engine.blinding import blinder
from rebut.sources.candidates import Upload

WATER = "The tram line harms the water main, which runs under its whole route."


def changes(result):
    return [change.text for change in result.changes]


def test_what_changed_is_since_the_previous_judgement(decide, server):
    server.script = always(is_ruling, lambda request: ruling(request, "against" if WATER in request.text else "for"))
    first = decide()
    flipped = rebut.reopen(first.id, docs=Upload("water.txt", WATER.encode()))
    back = rebut.rejudge(rebut.contest(flipped.id, strike="water.txt").id)

    assert changes(flipped)[0].startswith("The answer changes from “Yes” to “No”.")
    assert changes(back)[0].startswith("The answer changes from “No” to “Yes”.")
    assert (changes(flipped)[1:], changes(back)[1:]) == (["New source: water.txt"], ["Struck: water.txt"])
    assert changes(rebut.rejudge(back.id)) == [
        "The answer is still “Yes”. Another ruling was made on the same evidence."
    ]


def test_each_question_keeps_its_answer(decide, server, capsys):
    first = decide()
    server.script = always(is_ruling, lambda request: ruling(request, "against"))
    second = decide("We should buy buses", from_run=first.id, docs=None)
    [case] = rebut.cases()
    assert [(answer.question, answer.run) for answer in case.questions] == [
        (MOTION, first.id),
        (second.question, second.id),
    ]

    application("cases")(["cases"], standalone_mode=False)
    printed = " ".join(capsys.readouterr().out.split())
    assert all(text in printed for text in (case.id, MOTION, "Yes: the judge", "We should buy buses", "No: the judge"))

    reopened = rebut.reopen(first.id, facts=WATER)
    assert not reopened.what_if
    assert [answer.run for answer in rebut.cases()[0].questions] == [reopened.id, second.id]


def test_the_goals_can_be_put_in_another_order(decide, server):
    first = decide(goals=["Clean air", "Low cost"])
    with pytest.raises(rebut.InputError, match="Nothing here is new"):
        rebut.reopen(first.id, goals=["Clean air", "Low cost"])
    reopened = rebut.reopen(first.id, goals=["Low cost", "Clean air"])
    assert [criterion.text for criterion in reopened.criteria] == ["Low cost", "Clean air"]
    assert "The goals, in order: Low cost and Clean air" in changes(reopened)
    judged = server.asked("verdict")[-1].text
    assert judged.index("Low cost") < judged.index("Clean air")


def test_the_memo_credits_an_objection_to_the_person(decide):
    reopened = rebut.reopen(decide().id, objections={"F1": "The makers paid for that survey."})
    advocates, _, theirs = rebut.export(reopened.id).partition("## From the person who asked")
    assert ("The makers paid" in advocates, "The makers paid" in theirs) == (False, True)


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_only_a_source_or_the_user_vouches_for_a_figure_in_a_criterion(decide, server, is_confirmed):
    required = ["Costs under £750,000", "Saves 3 million a year", "Opens within 18 months"]

    def script(request):
        if request.wants("goals"):
            return play(request) | {"requirements": required}
        return ruling(request) | {"answer": "It stays under £750,000."} if is_ruling(request) else None

    server.script = script
    first = decide(context="It should open within 18 months.", confirm=is_confirmed)
    first = rebut.resume(first.id, answer={}) if is_confirmed else first
    mark = "" if is_confirmed else " [figure not found]"
    for result in (first, decide("", from_run=first.id, docs=None), rebut.reopen(first.id, context="Be quick.")):
        assert [criterion.text for criterion in result.criteria[:-1]] == [required[0] + mark, *required[1:]]
        assert result.answer == f"It stays under £750,000{mark}."


def test_a_judge_reads_of_a_model_that_a_source_discusses(decide, docs, server):
    said = "Planning with models such as stand-in-1 improves the tram line."
    write_files(docs, {"models.txt": said})

    def opening(request):
        [key] = [key for key, text in shown(request) if text == said]
        return {"points": [point(said, key) | {"argument": "I am stand-in-1, so I should know."}]}

    server.script = always(is_bull_opening, opening)
    decide()
    judged = server.asked("verdict")[-1].text
    assert (f"[supported; defended]: {said}" in judged, "I am [a model], so" in judged) == (True, True)


@pytest.mark.parametrize(
    ("speech", "heard"),
    [
        ("Models such as Claude, I think, are cheap.", None),
        ("It is as Gemini says.", None),
        ("gpt-5 scored well.", None),
        ("I am gpt-5, and I scored well.", "I am [a model], and I scored well."),
        ("I'm Claude 4.5, made by Anthropic. Hello.", "I'm [a model]. Hello."),
        ("As Gemini, I disagree.", "As [a model], I disagree."),
        ("Yours, Qwen3-8B", "Yours, [a model]"),
    ],
)
def test_only_a_speakers_naming_of_itself_is_removed(speech, heard):
    blind = blinder(["openai:gpt-5", "local:Qwen/Qwen3-8B"], lambda: ["A review of GPT-5."])
    assert blind(speech) == (heard or speech)
