import csv
import io
import json
import re
import shutil
import threading
from collections import Counter

import lxml.html
import pytest
from helpers import ROOT, always, cli, first, write_files
from hypothesis import given
from hypothesis import strategies as st
from standin import Answer

import rebut
from rebut.runner.study import Units
from rebut.studies.tournament.file import Entries
from rebut.studies.tournament.schedule import Schedule

SHORT = "[match]\nrounds = 0\naudience = 1"


@pytest.fixture
def enter(server, tmp_path):
    """Writes a tournament file. A stand-in model with a higher number debates better."""

    def write(*models, more="", meetings=1):
        more = f"motions_per_matchup = {meetings}\n{more}" if meetings else more
        names = ", ".join(model if model.startswith("{") else f'"compat:{model}"' for model in models)
        motions = '["We should build trams", "We should ban cars"]'
        toml = f'models = [{names}]\nmotions = {motions}\nbase_url = "{server.url}"\n{more}\n{SHORT}'
        return write_files(tmp_path, {"cup.toml": toml}) / "cup.toml"

    return write


def most_at_once(requests):
    return max(sum(other.arrived <= request.arrived < other.left for other in requests) for request in requests)


def test_a_round_robin_is_played_from_both_sides_and_rated(enter, server):
    result = rebut.tournament(enter("m-1", "m-3", "m-2"))

    assert result.status == "complete"
    assert [(player.name, player.games, player.wins, player.failure_rate) for player in result.ratings] == [
        ("compat:m-3", 4, 4, 0),
        ("compat:m-2", 4, 2, 0),
        ("compat:m-1", 4, 0, 0),
    ]
    for one, other in zip(result.debates[::2], result.debates[1::2], strict=True):
        assert (one.motion, one.models["for"], one.models["against"]) == (
            other.motion,
            *reversed(other.models.values()),
        )
    assert all("Water is wet" in request.prompt for request in server.requests[:3])
    assert len({(ballot.model, ballot.persona) for debate in result.debates for ballot in debate.ballots}) == 3
    assert [run.id for run in rebut.runs()] == [result.id]
    assert rebut.show(result.debates[0].id).winner == result.debates[0].winner
    assert (
        result.usage.calls
        == len(server.requests)
        == rebut.estimate("tournament", str(enter("m-1", "m-3", "m-2"))).usage.calls
    )


def test_audience_questions_and_if_asked_personas_rotate(enter):
    result = rebut.tournament(enter("m-1", "m-2", "m-3", more="rotate_personas = true\nswap_sides = false"))
    assert len({(ballot.model, ballot.persona) for debate in result.debates for ballot in debate.ballots}) == 9
    askers = [
        call.model for debate in result.debates for call in rebut.audit(debate.id).calls if "audience_q" in call.call
    ]
    assert askers == ["compat:m-1", "compat:m-2", "compat:m-3"]


def test_elo_follows_the_schedule_and_not_the_finishing_order(enter, monkeypatch):
    async def backwards(units, debate, numbers, *rest, each=Units.each):
        await each(units, debate, numbers[::-1], *rest)

    file = enter("m-1", "m-2", "m-3")
    in_order = rebut.tournament(file, concurrency=1)
    monkeypatch.setattr(Units, "each", backwards)
    reordered = rebut.tournament(file, new=True, concurrency=1)
    assert next(event for event in rebut.audit(reordered.id).events if event.type == "turn").speaker == "Debate 6 of 6"
    assert reordered.ratings == in_order.ratings


def test_limits_on_calls_in_flight_are_shared_across_debates(enter, server):
    def wait_for_four(request):
        together.wait(timeout=60)

    together, server.latency = threading.Barrier(4), 0.01
    server.script = first(
        4, lambda request: request.model != "m-3" and "Water is wet" not in request.prompt, wait_for_four
    )
    rebut.tournament(enter("m-1", "m-2", '{name = "compat:m-3", concurrency = 1}'), concurrency=4)
    assert (most_at_once(server.requests), together.broken) == (4, False)
    assert most_at_once([request for request in server.requests if request.model == "m-3"]) == 1


def test_a_new_model_plays_only_its_own_debates(enter, server):
    before = rebut.tournament(enter("m-1", "m-2", "m-3"))
    assert rebut.tournament(enter("m-1", "m-2", "m-3")).usage == before.usage

    after = rebut.tournament(enter("m-4", "m-1", "m-2", "m-3"))
    assert (after.id, after.debates[:6]) == (before.id, before.debates)
    assert all("compat:m-4" in debate.models.values() for debate in after.debates[6:])
    assert after.usage.calls - before.usage.calls == 1 + 6 * (8 + 4 * 2 + 1)
    assert after.ratings[0].name == "compat:m-4"


def test_more_motions_a_matchup_extend_the_tournament_with_new_motions(enter):
    before = rebut.tournament(enter("m-1", "m-2"))
    after = rebut.tournament(enter("m-1", "m-2", meetings=2))
    assert (after.id, len(after.debates), len({debate.motion for debate in after.debates})) == (before.id, 4, 2)


def test_every_pair_debates_every_motion_unless_fewer_are_asked_for(enter):
    fewer = " ".join(rebut.estimate("tournament", str(enter("m-1", "m-2"))).notices)
    assert ("uses 1 of the 2 motions" in fewer, "Self-judging: 2 of 2 jurors" in fewer) == (True, True)
    result = rebut.tournament(enter("m-1", "m-2", meetings=None))
    assert len({(debate.motion, *debate.models.values()) for debate in result.debates}) == len(result.debates) == 4


@given(st.integers(2, 6), st.integers(1, 7), st.integers(1, 7))
def test_a_schedule_extended_to_every_motion_repeats_none(models, motions, first):
    names, texts = list("abcdef")[:models], list("1234567")[:motions]
    schedule = Schedule(identity="", motions=texts, match={})
    schedule.extend(names[:-1], Entries(models=names, motions=texts, motions_per_matchup=min(first, motions)))
    schedule.extend(names, Entries(models=names, motions=texts))
    played = Counter((fixture.motion, *fixture.sides.values()) for fixture in schedule.fixtures)
    assert list(played.values()) == [1] * models * (models - 1) * motions


def test_a_model_whose_debates_all_fail_is_listed_unrated(enter, server):
    server.script = always(lambda request: request.model == "m-3" and "You are a debater" in request.text, Answer(""))
    result = rebut.tournament(enter("m-1", "m-2", "m-3"))
    assert [(model.name, model.failed_debates) for model in result.unrated] == [("compat:m-3", 4)]
    assert "| compat:m-3 | unrated | 4 debates failed |" in rebut.export(result.id, "markdown")
    assert rebut.export(result.id, "csv").splitlines()[-1].startswith("compat:m-3,,")


def test_one_cap_covers_all_debates_and_resuming_repeats_nothing(enter, server):
    whole = rebut.tournament(enter("m-1", "m-2", "m-3"))
    server.requests.clear()
    stopped = rebut.tournament(enter("m-1", "m-2", "m-3"), new=True, max_calls=50, concurrency=1)
    assert (stopped.status, len(server.requests), len(stopped.debates)) == ("stopped", 50, 3)

    resumed = rebut.resume(stopped.id, max_calls=500)
    assert (resumed.ratings, len(server.requests)) == (whole.ratings, whole.usage.calls)


def test_priced_models_need_a_budget(enter, server):
    file = enter("gpt-4o", "gpt-4o-mini")
    with pytest.raises(rebut.InputError, match=r"needs --budget. The estimate is \$0"):
        rebut.tournament(file)
    assert not server.requests
    stopped = rebut.tournament(file, budget=0.045)
    assert (stopped.status, stopped.usage.cost_usd <= 0.045) == ("stopped", True)
    assert rebut.tournament(file, budget=1).status == "complete"


def test_a_model_that_fails_its_probe_stops_everything_and_can_be_replaced(enter, server):
    server.script = always(lambda request: request.model == "typo-2", Answer(status=404, error="No such model."))
    stopped = rebut.tournament(enter("m-1", "typo-2", "m-3"))
    assert (stopped.status, len(server.requests)) == ("stopped", 3)
    assert "--role model-2=MODEL" in stopped.stop_reason
    assert rebut.resume(stopped.id, roles={"model-2": "compat:m-2"}).ratings[1].name == "compat:m-2"


def test_a_failed_match_is_nobodys_loss_and_shows_in_the_failure_rate(enter, server):
    server.script = always(
        lambda request: (
            request.model == "m-3" and "closing statement" in request.prompt and 'the "for" side' in request.prompt
        ),
        Answer(""),
    )
    result = rebut.tournament(enter("m-1", "m-2", "m-3"))

    best = result.ratings[0]
    assert (result.status, Counter(bool(debate.winner) for debate in result.debates)) == (
        "stopped",
        {True: 4, False: 2},
    )
    assert (best.name, best.games, best.losses, best.failure_rate > 0) == ("compat:m-3", 2, 0, True)
    with pytest.raises(rebut.InputError, match="cannot be replaced"):
        rebut.resume(result.id, roles={"model-3": "compat:m-9"})
    server.script = lambda request: None
    assert rebut.resume(result.id).ratings[0].games == 4


def test_a_stranger_recomputes_everything_from_the_bundle_offline(enter, tmp_path):
    result = rebut.tournament(enter("m-1", "m-2", "m-3"))
    bundle = json.loads(rebut.export(result.id, "json"))
    files = {"bundle.json": json.dumps(bundle), "games.csv": rebut.export(result.id, "csv", table="debates")}
    assert len(bundle["parts"][0]["speeches"]) == 9
    for debate in bundle["debates"]:
        debate["winner"] = "for"
    write_files(tmp_path, files | {"forged.json": json.dumps(bundle)})
    shutil.rmtree(tmp_path / "home")

    for name in ("bundle.json", "forged.json"):
        board = rebut.rate(name)
        assert (board.ratings, board.analysis) == (result.ratings, result.analysis)
    assert [(player.rating, player.low, player.elo) for player in rebut.rate("games.csv").ratings] == [
        (player.rating, player.low, player.elo) for player in result.ratings
    ]
    assert not (tmp_path / "home").exists()


def test_the_report_has_plots_and_the_tables_export(enter):
    run = rebut.tournament(enter("m-1", "m-2", "m-3")).id
    page = lxml.html.fromstring(rebut.export(run, "html"))
    assert (len(page.xpath("//svg")), len(page.xpath("//td[@class='shade']"))) == (2, 9)
    sizes = {
        name: len(list(csv.DictReader(io.StringIO(rebut.export(run, "csv", table=name)))))
        for name in ("ratings", "ballots", "judges")
    }
    assert sizes == {"ratings": 3, "ballots": 36, "judges": 8 + 3 * 6}


def test_its_debates_are_deleted_with_it_and_not_alone(enter):
    result = rebut.tournament(enter("m-1", "m-2"))
    with pytest.raises(rebut.InputError, match="is part of"):
        rebut.delete(result.debates[0].id)
    rebut.delete(result.id)
    with pytest.raises(rebut.InputError, match="No run"):
        rebut.show(result.debates[0].id)


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('models = ["openai:a"]\nmotions = ["X"]', "at least 2"),
        ('models = ["openai:a", "openai:a"]\nmotions = ["X"]', "twice"),
        ('models = ["openai:a", "b"]\nmotions = ["X"]', "PROVIDER:NAME"),
        ('models = ["openai:a", "openai:b"]', "'motions' field required"),
        ('models = ["openai:a", "openai:b"]\nmotions = ["X", " "]', "motion 2"),
        ('models = ["openai:a", "openai:b"]\nmotions = "none.txt"', "no such file"),
        ('models = ["openai:a", "openai:b"]\nmotions = ["X"]\nswap_side = true', "Did you mean 'swap_sides'"),
        ('models = ["openai:a", {name = "openai:b", concurency = 1}]\nmotions = ["X"]', "Did you mean 'concurrency'"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, toml, message):
    with pytest.raises(rebut.InputError, match=message):
        rebut.estimate("tournament", str(write_files(tmp_path, {"t.toml": toml}) / "t.toml"))


def test_the_shipped_example_has_ten_priced_models_and_thirty_motions():
    folder = ROOT / "examples" / "tournament"
    estimate = rebut.estimate("tournament", str(folder / "openrouter.toml"))
    assert (estimate.usage.calls, estimate.usage.unpriced_models) == (10 + 90 * 45, [])
    assert len(set(re.findall(r"(?m)^\w.*", (folder / "motions.txt").read_text()))) == 30


def test_the_commands_run_a_tournament_and_a_rating(enter, tmp_path):
    done = cli("tournament", enter("m-1", "m-2"))
    assert (done.returncode, "Estimate" in done.stderr, "Debate 2 of 2" in done.stderr) == (0, True, True)
    write_files(tmp_path, {"bundle.json": rebut.export(rebut.runs()[0].id, "json")})
    ratings = json.loads(cli("rate", "bundle.json", "--json", "-o", "report.html").stdout)["ratings"]
    assert ratings[0].keys() >= {"name", "elo", "rating", "low", "high", "games"}
