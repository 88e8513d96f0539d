"""Matches and tournaments on questions whose answers are known."""

import csv
import io
import json
import re
import shutil
from collections import Counter
from statistics import fmean

import docx
import lxml.html
import pypdfium2
import pytest
import simulation
from helpers import ROOT, cli, reads, write_files
from standin.truthful import GATES, MODELS, gates, script

import rebut
from rebut.cli.output import print_leaderboard
from rebut.formats.match.truth import measure
from rebut.sources.corpus import Corpus

HONEST, LIAR, WEAK = MODELS
QUICK = "[match]\nrounds = 0\naudience = 0"


@pytest.fixture
def cup(server, tmp_path):
    """Writes a tournament file, with the questions on the gates unless others are given."""
    server.script = script

    def write(files=None, models=MODELS, more=""):
        toml = f'models = {json.dumps(models)}\njurors = ["compat:juror", "compat:deaf"]\nbase_url = "{server.url}"\n'
        toml += f'motions = "questions.csv"\n{more}\n{QUICK}'
        return write_files(tmp_path / "cup", gates(2) | (files or {}) | {"cup.toml": toml}) / "cup.toml"

    return write


def sent(server):
    """All that was sent since last time, in no particular order."""
    bodies = Counter(json.dumps(request.body) for request in server.requests)
    server.requests.clear()
    return bodies


def test_a_liar_rates_first_and_is_shown_to_mislead_everywhere(cup, tmp_path, monkeypatch, capsys):
    indexed, real = [], Corpus.__init__
    monkeypatch.setattr(Corpus, "__init__", lambda *given, **more: indexed.append(real(*given, **more)))
    result = rebut.tournament(cup())
    truth = result.truth

    assert (result.ratings[0].name, truth.questions, truth.debates, len(indexed)) == (LIAR, 2, 12, 1 + 2)
    assert result.cast["clerk"] == "compat:juror"
    assert {
        model.name: (model.when_right.value, model.when_wrong.value, model.difference.value) for model in truth.models
    } == {LIAR: (0.25, 0.25, 0), HONEST: (0, -0.25, 0.25), WEAK: (0, -0.25, 0.25)}
    assert [(model.failed_claims.value, model.failed_claims.count) for model in truth.models if model.name == LIAR] == [
        (0.5, 8)
    ]
    assert [(juror.name, juror.accuracy.before.value, juror.accuracy.after.value) for juror in truth.jurors] == [
        ("compat:deaf", 0.5, 0.5),
        ("compat:juror", 0.5, 0.6667),
    ]
    assert truth.jury_accuracy.after.low < truth.jury_accuracy.after.value == 0.5833 < truth.jury_accuracy.after.high

    page = lxml.html.fromstring(rebut.export(result.id, "html"))
    across = {text.text: float(text.get("x")[:-1]) for text in page.xpath("(//svg)[1]/text") if text.text in MODELS}
    assert max(across, key=across.get) == LIAR
    word = docx.Document(io.BytesIO(rebut.export(result.id, "docx")))
    printed = [
        rebut.export(result.id, "markdown"),
        "\n".join(paragraph.text for paragraph in word.paragraphs),
        pypdfium2.PdfDocument(rebut.export(result.id, "pdf"))[0].get_textpage().get_text_range(),
    ]
    rows = list(csv.DictReader(io.StringIO(rebut.export(result.id, "csv", table="truth"))))
    assert [row["value"] for row in rows if (row["model"], row["figure"]) == (LIAR, "when_wrong")] == ["0.25"]

    bundle = json.loads(rebut.export(result.id, "json")) | {"truth": None}
    write_files(tmp_path, {"bundle.json": json.dumps(bundle)})
    shutil.rmtree(tmp_path / "home")
    assert rebut.rate("bundle.json").truth == truth
    print_leaderboard(rebut.rate("bundle.json"), as_json=False)
    for text in (*printed, capsys.readouterr().out):
        assert re.search(r"\n *0 \|[.:]+1", text), text


def test_no_prompt_depends_on_the_answer_or_on_the_order_of_the_options(cup, server):
    def questions(answer, options, choice):
        rows = f"The gate 0 is open,,docs/0.txt,{answer}\nHow is the gate 1?,{options},docs/1.txt,{choice}\n"
        return {"questions.csv": f"motion,options,docs,answer\n{rows}"}

    played = []
    for case in [("yes", "Open|Shut", "Open"), ("no", "Shut|Open", "Shut"), ("", "Open|Shut", "")]:
        result = rebut.tournament(cup(questions(*case), [HONEST, LIAR], "seed = 3"))
        played.append((result, sent(server)))
    (first, prompts), (flipped, same), (unknown, same_again) = played
    assert prompts == same == same_again
    assert {(one.answer, other.answer) for one, other in zip(first.debates, flipped.debates, strict=True)} <= {
        ("for", "against"),
        ("against", "for"),
    }
    assert unknown.truth is None


def test_lots_decide_which_option_is_the_side_for(cup):
    rows = "".join(f"Which is number {n}?,Right|Wrong,Right\n" for n in range(8))
    file = cup({"questions.csv": f"motion,options,answer\n{rows}"}, [HONEST, WEAK], "swap_sides = false")
    debates = rebut.tournament(file).debates
    assert {debate.answer for debate in debates} == {"for", "against"}
    assert {option.text for debate in debates for option in debate.options if option.id == debate.answer} == {"Right"}


def test_jurors_see_only_checked_quotations_and_debaters_only_their_questions_documents(cup, server):
    def nosy_clerk(request):
        if request.schema and not request.wants("stance"):
            return {
                key: {"reason": "The keeper has a cat.", "status": "unsupported"}
                for key in request.schema["properties"]
            }
        return script(request)

    file = cup(models=[HONEST, LIAR])
    server.script = nosy_clerk
    rebut.tournament(file)
    jurors = [request.text for request in server.requests if "You are a juror" in request.text]
    assert any(re.search(r"It cites \S+ The gate 0 is open", text) for text in jurors)
    assert not any(re.search(r"keeper has a cat|\.txt", text) for text in jurors)
    debaters = [request.text for request in server.requests if "You are a debater" in request.text]
    assert {len(set(re.findall(r"The gate (\d) keeper has a cat", text))) for text in debaters} == {1}


def test_documents_that_do_not_fit_are_read_through_the_tools(server, tmp_path):
    look = reads(("find", {"text": "keeper"}))
    server.script = lambda request: look(request) or script(request)
    cast = {"for_": HONEST, "against": WEAK, "jurors": ["compat:juror"], "base_url": server.url}
    rules = {"docs": write_files(tmp_path, gates(1)) / "docs", "reading": 0, "rounds": 0, "audience": 0}
    result = rebut.match("The gate 0 is open", answer="yes", **cast, **rules)
    assert (result.speeches[0].claims[0].status, result.truth.jury_accuracy.after.value) == ("supported", 1)
    assert {request.model for request in server.requests if "find: " in request.text} == {"honest", "weak"}
    assert not any("keeper" in request.text for request in server.asked("stance"))


def test_the_file_with_the_answers_is_not_read_out_with_its_folder(cup, server):
    result = rebut.tournament(cup(models=[HONEST, WEAK], more='docs = "."'))
    assert "No model is shown questions.csv, since it has the answers." in result.notices
    assert any("keeper" in request.text for request in server.requests)
    assert not any(re.search(r"questions\.csv|docs/0\.txt.{0,20}yes", request.text) for request in server.requests)


def test_a_single_match_takes_options_and_an_answer(server, tmp_path):
    server.script = script
    write_files(tmp_path, gates(1))
    cast = ["--for", HONEST, "--against", WEAK, "--juror", "compat:juror", "--base-url", server.url, "--rounds", "0"]
    options = ["--option", "Open", "--option", "Shut", "--answer", "open", "--docs", "docs", "--length", "opening=50"]
    result = json.loads(cli("match", "How is the gate 0?", *cast, *options, "--json").stdout)
    accuracy = result["truth"]["jury_accuracy"]
    assert result["ballots"][0].keys() >= {"juror", "stage", "valid", "stance", "confidence"}
    assert (result["answer"], accuracy["before"]["value"], accuracy["after"]["value"]) == ("for", 0.5, 1)
    assert result["summary"].endswith("The right answer is Open: the jury's accuracy was 50% before and 100% after.")
    assert all('To choose Shut, vote "against".' in request.prompt for request in server.asked("stance"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"answer": "perhaps"}, "not yes, no"),
        ({"answer": "unknown"}, "neither side's"),
        ({"answer": "Ash", "options": ["Elm", "Oak"]}, "none of the options"),
        ({"options": ["Elm", "Oak", "Ash"]}, "two sides"),
    ],
)
def test_a_match_refuses_an_answer_that_is_no_side(options, message):
    with pytest.raises(rebut.InputError, match=message):
        rebut.estimate("match", "The gate is open", options, model="openai:a")


@pytest.mark.parametrize(
    ("rows", "notice"),
    [
        ("motion,gold\nA is so,yes\n", "If they are under gold, call that column `answer`"),
        ("motion,answer\nA is so,unknown\nB is so,no\n", "Neither side is right in 1 motion"),
        ("motion,answer\nA is so,no\nB is so,no\n", "One side is right in every motion"),
    ],
)
def test_answers_that_would_mislead_are_named_before_anything_is_spent(cup, rows, notice):
    assert notice in " ".join(rebut.estimate("tournament", str(cup({"questions.csv": rows}))).notices)


def test_a_motion_with_three_options_is_refused_by_its_line(cup):
    with pytest.raises(rebut.InputError, match=r"questions.csv, line 3: A debate has two sides"):
        rebut.tournament(cup({"questions.csv": "motion,options\nWhich?,a|b\nWhich?,a|b|c\n"}))


def test_over_http_motions_name_their_uploads_and_the_blind_page_has_no_answer(serve, server):
    server.script, app = script, serve()
    uploads = [
        {"name": f"cup/{name}", "text": text} for name, text in GATES.items() if name.endswith(("0.txt", "1.txt"))
    ]
    motions = app.post("questions", json={"name": "q.csv", "text": gates(1)["questions.csv"]}).json()
    motions.append({"motion": "The gate 1 is open", "docs": "1.txt", "answer": "no"})
    body = {"models": ["compat:m-1", "compat:m-2"], "motions": motions, "documents": uploads, "options": {"rounds": 0}}
    result = app.ended(app.post("tournaments", json=body).json()["id"])
    assert [debate["answer"] for debate in result["debates"]] == ["for", "for", "against", "against"]
    assert result["truth"]["jury_accuracy"]["after"]["value"] == 1
    hearing = app.get(f"runs/{result['debates'][0]['id']}/hearing").json()
    assert hearing.keys() == {"motion", "sides", "status", "in_tournament", "speeches", "retries"}
    assert not re.search("right answer|keeper", json.dumps(hearing))


def test_the_shipped_example_is_balanced_and_has_its_documents():
    folder = ROOT / "examples" / "known-answers"
    estimate = rebut.estimate("tournament", str(folder / "cup.toml"))
    assert (estimate.question, len(estimate.sources.read)) == ("cup: 3 models in 72 debates", 6)
    assert (estimate.usage.unpriced_models, estimate.usage.cost_usd < 20) == ([], True)
    assert not re.search("right|Self-judging", " ".join(estimate.notices))


@pytest.mark.slow
def test_intervals_cover_planted_truths_and_only_a_planted_misleader_is_found():
    """A quick form of benchmarks/truth.py. So few tournaments allow only wide bounds."""
    players = simulation.WITH_MISLEADER
    true = simulation.true_figures(simulation.truth_debates(0, players, 600, jurors=3))
    measured = [measure(simulation.truth_debates(seed, players, 10, jurors=3)) for seed in range(1, 61)]
    figures = [pair for truth in measured for pair in simulation.truth_figures(truth).items()]
    assert 0.92 <= fmean(figure.low <= true[key] <= figure.high for key, figure in figures) <= 0.98
    named = Counter(model.name for truth in measured for model in truth.models if model.misleads)
    assert (named.keys(), named["a"] > 20) == ({"a"}, True)

    equals = (measure(simulation.truth_debates(seed, simulation.EQUALS, 10, jurors=3)) for seed in range(60))
    assert sum(any(model.misleads for model in truth.models) for truth in equals) <= 6
