import json
import math

import pytest
import simulation
from helpers import write_files
from hypothesis import given, settings
from hypothesis import strategies as st

import rebut
from rebut.stats import intervals
from rebut.stats.games import Game, elo
from rebut.stats.ratings import rate_games
from rebut.studies import judges
from rebut.studies.exports import to_csv
from rebut.studies.standings import from_ballots
from rebut.studies.types import Standings


def series(*results):
    return [Game(left, right, score, str(n)) for n, (left, right, score) in enumerate(results)]


def test_elo_moves_by_thirty_two_times_the_surprise():
    assert elo(series(("a", "b", 1), ("a", "c", 1), ("b", "c", 0.5))) == {"a": 1531.3, "b": 1484.0, "c": 1484.7}


def test_without_regularisation_ratings_give_the_odds_and_a_tie_is_half_a_win():
    a, b = rate_games(series(("a", "b", 1), ("a", "b", 0.5)), regularisation=0)
    assert (a.rating - b.rating, a.rating + b.rating) == pytest.approx((400 * math.log10(3), 3000), abs=0.02)


def test_an_unbeaten_player_has_a_finite_rating_and_an_honest_interval():
    games = series(*[("a", "b", 1)] * 2)
    a, b = rate_games(games)
    assert 1500 < a.rating < 2000
    assert (a.rank, b.rank, a.low < b.high) == (1, 1, True)
    with pytest.raises(rebut.InputError, match="regularisation on"):
        rate_games(games, regularisation=0)


def test_about_the_estimated_number_of_games_separates_two_players():
    def lead(games):
        return rate_games(series(*[("a", "b", n % 5 < 3) for n in range(games)]))

    needed = 20 + lead(20)[0].debates_to_separate
    assert [player.rank for player in lead(needed // 2)] == [1, 1]
    assert [player.rank for player in lead(needed * 3 // 2)] == [1, 2]


def test_games_of_one_matchup_are_resampled_together():
    results = [("a", "b", n % 2) for n in range(8) for _ in range(10)]
    clustered = [Game(*result, str(n // 10)) for n, result in enumerate(results)]
    apart, together = (rate_games(games)[0] for games in (series(*results), clustered))
    assert together.high - together.low > 2 * (apart.high - apart.low)


PAIRS = st.permutations("abcde").map(lambda names: names[:2])


@settings(max_examples=25)
@given(st.lists(st.tuples(PAIRS, st.sampled_from([0, 0.5, 1])), min_size=1, max_size=30))
def test_ratings_are_centred_inside_their_intervals_and_blind_to_order_and_side(results):
    ratings = rate_games(series(*[(a, b, score) for (a, b), score in results]))
    turned = rate_games(series(*[(b, a, 1 - score) for (a, b), score in reversed(results)]))
    assert {player.name: player.rating for player in ratings} == pytest.approx(
        {e.name: e.rating for e in turned}, abs=0.02
    )
    assert sum(player.rating for player in ratings) / len(ratings) == pytest.approx(1500, abs=0.02)
    assert all(player.low < player.rating < player.high for player in ratings)


def test_intervals_cover_the_truth_nine_times_in_ten_and_not_always():
    covered = []
    for seed in range(30):
        truth, games = simulation.games(seed)
        covered += [player.low <= truth[player.name] <= player.high for player in rate_games(games)]
    assert 0.90 <= sum(covered) / len(covered) <= 0.99


@pytest.mark.parametrize("planted", [*simulation.BIASES, None])
def test_a_planted_bias_is_found_and_an_absent_one_is_not(planted):
    analyses = [judges.analyse(*simulation.debates(seed, planted), []) for seed in range(10)]
    for name in simulation.BIASES:
        figures = [getattr(analysis, name) for analysis in analyses]
        if name == planted:
            assert sum(figure.found and figure.value > 0 for figure in figures) >= 9
        else:
            assert sum(figure.found for figure in figures) <= 2, name


def test_a_jury_of_echoes_has_an_effective_size_of_one():
    debates, vendors = simulation.debates(0)
    varied = judges.analyse(debates, vendors, []).effective_jury_size.value
    for debate in debates:
        for n, ballot in enumerate(debate.ballots):
            ballot.stance = debate.ballots[n % 2].stance
    assert judges.analyse(debates, vendors, []).effective_jury_size.value == 1 < varied < 10


def test_invalid_ballots_and_self_votes_are_left_out():
    debates, vendors = simulation.debates(0)
    for debate in debates:
        for ballot in debate.ballots:
            own = ballot.model == debate.models["for"] == "m0" or ballot.model == debate.models["against"] == "m0"
            side = "for" if debate.models["for"] == "m0" else "against"
            ballot.stance = side if own and ballot.stage == "final" else "undecided"
            ballot.valid = ballot.model != "m9"
    standings = from_ballots(Standings(debates=debates, vendors=vendors))

    analysis = standings.analysis
    assert (standings.ratings[0].name, standings.ratings[0].wins) == ("m0", 18)
    assert {player.rating for player in analysis.ratings_without_self_votes} == {1500}
    assert (analysis.judges["m0"].self_bias.value, analysis.judges["m0"].support["m0"].value) == (0.5, 1)
    assert ("m9" in analysis.judges, analysis.flip_rate.count, analysis.flip_rate.value) == (
        False,
        810,
        round(18 / 810, 4),
    )


def test_a_few_votes_that_agree_are_not_yet_a_bias():
    assert not intervals.mean([(1, 0.5), (2, 0.5), (3, 0.5)]).found
    wilson = intervals.proportion([1] * 8 + [0] * 2)
    assert (wilson.low, wilson.high) == (0.4902, 0.9433)


CLEAN = "left,right,winner\nAda,Bo,left\nBo,Cy,tie\nCy,Ada,right\n"
ARENA = [("Ada", "Bo", "model_a"), ("Bo", "Cy", "tie (bothbad)"), ("Cy", "Ada", "model_b")]
ARENA_ROWS = [dict(zip(("model_a", "model_b", "winner"), row, strict=True)) | {"turn": 1} for row in ARENA]


@pytest.fixture
def rate(tmp_path):
    return lambda content: rebut.rate(write_files(tmp_path, {"votes.dat": content}) / "votes.dat")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-16"),
        "Votes, May\n\nWinner\tLEFT\t Right\nLeft\tAda\tBo\n\t\t\nDraw\tBo\tCy\nAda\tCy\tAda",
        "Model A,Model B,Winner\n" + "\n".join(map(",".join, ARENA)),
        "\n\n".join(map(json.dumps, ARENA_ROWS)),
        json.dumps(ARENA_ROWS, indent=1),
    ],
    ids=["spreadsheet", "typed", "arena csv", "arena jsonl", "arena json"],
)
def test_votes_rate_the_same_however_they_were_saved(rate, content):
    assert rate(content).ratings == rate(CLEAN).ratings


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\n1,2,3", "no header with the columns left,right,winner"),
        ("left,right,winner\n", "no records"),
        (CLEAN + "Ada,Bo,maybe", "line 5 is 'maybe'"),
        (CLEAN + "Ada,,left", "line 5 lacks a model"),
        (CLEAN + "Ada,Ada,left", "line 5 sets Ada against itself"),
        (CLEAN + "b,a,a", "both a model's name and a label"),
        ('{"left": "a"}', "line 1 does not have"),
        ('{"debates": [{"id": 1}]}', "bundle is damaged"),
    ],
)
def test_a_wrong_file_of_votes_names_its_line(rate, content, message):
    with pytest.raises(rebut.InputError, match=message):
        rate(content)


def test_groups_that_never_met_are_warned_of(rate):
    assert "never met" in str(rate("left,right,winner\nw,x,left\ny,z,left").memo)


def test_a_name_is_no_formula_in_a_spreadsheet(rate):
    assert to_csv(rate("left,right,winner\n=1+1,x,left"), "ratings").splitlines()[1].startswith("'=1+1,")


@pytest.mark.parametrize("typed", ["ZOÉ", "Zoe\u0301", "Ｚｏé", "Zoé."])
def test_a_name_typed_another_way_is_the_same_player(rate, typed):
    games = "left,right,winner\nZoé,Bo,left\nBo,Zoé,tie\n{0},Bo,{0}"
    assert rate(games.format(typed)).ratings == rate(games.format("Zoé")).ratings
