"""What the pages are given to show, without a browser."""

import json

import pytest
from helpers import MOTION

import rebut
from rebut.record import ballots, listing
from rebut.record.store import Store
from rebut.server.pages.arena import agreement
from rebut.server.pages.site import write_site
from rebut.stats.games import Game
from rebut.stats.intervals import Figure
from rebut.studies import standings
from rebut.studies.judges import within_a_vote
from rebut.studies.types import Standings


@pytest.mark.parametrize(
    ("wins", "summary"),
    [
        ("ab ba", "a and b tie for first place."),
        ("ab ba ac bc", "a and b tie for the highest rating, but 3 models share first place"),
        ("ab ab ba", "a rates highest, but 2 models share first place"),
    ],
)
def test_a_tie_is_named_as_a_tie(wins, summary):
    games = [Game(winner, loser, 1.0, str(n)) for n, (winner, loser) in enumerate(wins.split())]
    assert standings.from_games(games, Standings()).summary.startswith(summary)


def test_a_bias_of_more_than_a_whole_vote_is_too_few_data():
    assert within_a_vote(Figure(value=5.96, low=2, high=10, count=6)) == Figure(count=6)
    assert within_a_vote(Figure(value=0.2, low=-3, high=3.4, count=6)) == Figure(count=6)
    assert within_a_vote(Figure(value=0.7, low=0.2, high=1.2, count=6)) == Figure(value=0.7, low=0.2, high=1, count=6)


def test_ballots_and_the_list_work_on_each_database_and_ballots_go_with_their_run(database, server):
    cast = {"for_": "compat:alpha-2", "against": "compat:beta-1", "jurors": ["compat:gamma"], "base_url": server.url}
    match = rebut.match(MOTION, rounds=0, audience=0, **cast)
    with Store() as store:
        assert [run.id for run in listing.search(store, "GAMMA tram", "match", "complete", limit=1)] == [match.id]
        assert listing.search(store, "tram delta") == listing.search(store, status="stopped") == []
        assert [run.id for run in listing.search(store, match.id[:6])] == [match.id]
        assert listing.search(store, match.id[:4] + " " + match.id[3:10]) == []  # Words are not sought inside ids.
        ballots.vote_after(store, match.id, ballots.vote_before(store, match.id, "undecided").id, match.winner)
        assert agreement(ballots.cast_in(store)).moved.value == 1
        rebut.delete(match.id)
        assert ballots.cast_in(store) == []


def test_an_export_marks_what_was_struck_and_a_site_links_only_to_what_it_holds(decide, tmp_path):
    first = decide()
    struck = rebut.contest(first.id, strike=["air.txt"])
    debates = [rebut.export(run.id, "html").partition("The whole debate")[2] for run in (first, struck)]
    assert ["struck" in debate for debate in debates] == [False, True]
    with Store() as store:
        for published, linked in ([first.id], []), ([first.id, struck.id], [struck.id]):
            write_site(store, published, tmp_path / "site")
            view = json.loads((tmp_path / "site" / "data" / f"{first.id}-view.json").read_bytes())
            assert [link["id"] for link in view["links"]] == linked
