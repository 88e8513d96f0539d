"""What the pages are given to show, without a browser."""

import ast
import json
import re

import pytest
from helpers import MOTION, ROOT

import rebut
from rebut.record import ballots, listing
from rebut.record.store import Store
from rebut.remedies import Remedy, for_pages, remedy_in
from rebut.server.pages.arena import agreement
from rebut.server.pages.site import write_site
from rebut.stats.games import Game
from rebut.stats.intervals import Figure
from rebut.studies import standings
from rebut.studies.judges import within_a_vote
from rebut.studies.types import Standings

COMMAND_LINE = re.compile(r"(?<![\w-])--[a-z]|\.env\b|`rebut |_API_KEY")
# These speak only to someone at a terminal: of paths, files and options that no request can name.
COMMAND_ONLY = re.compile(
    r"^(cli|mcp|api|studies/(cluster|rate|tournament/assembly)|sources/(files|exclusions|editions|web/services))"
    r"|^(remedies|record/store|report/document|models/(catalog|providers)|server/(app|guard))"
    r"|^(runner/(assembly|casting|checkup)|formats/(check/claim_files|plan/estimate))"
)


def messages(source):
    """Each string that the code builds, with "x" in its blanks. Docstrings, flags, fields and patterns are left out."""
    passed = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr):
            passed.add(node.value)
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("Flag", "Field", "re.compile"):
            passed.update(ast.walk(node))
        elif isinstance(node, ast.JoinedStr) and node not in passed:
            passed.update(node.values)
            yield "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
        elif isinstance(node, ast.Constant) and node not in passed and " " in str(node.value):
            yield str(node.value)


def test_no_message_that_can_reach_a_page_keeps_advice_for_the_command_line():
    root = ROOT / "src" / "rebut"
    files = [each for each in root.rglob("*.py") if not COMMAND_ONLY.search(each.relative_to(root).as_posix())]
    said = [text for file in files for text in messages(file.read_text(encoding="utf-8")) if COMMAND_LINE.search(text)]
    assert [text for text in said if COMMAND_LINE.search(for_pages(text))] == []


@pytest.mark.parametrize("remedy", Remedy)
def test_each_remedy_is_recognised_and_reworded_with_its_cause_kept(remedy):
    message = f"The cause. {remedy(**dict.fromkeys(remedy.pattern.groupindex, 'juror-1'))}"
    assert remedy_in(message) is remedy
    assert for_pages(message).startswith("The cause. ")
    assert not COMMAND_LINE.search(for_pages(message))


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
        assert [each.id for each in listing.search(store, "GAMMA tram", "match", "complete", limit=1)] == [match.id]
        assert listing.search(store, "tram delta") == listing.search(store, status="stopped") == []
        ballots.vote_after(store, match.id, ballots.vote_before(store, match.id, "undecided").id, match.winner)
        assert agreement(ballots.cast_in(store)).moved.value == 1
        rebut.delete(match.id)
        assert ballots.cast_in(store) == []


def test_an_export_marks_what_was_struck_and_a_site_links_only_to_what_it_holds(decide, tmp_path):
    first = decide()
    struck = rebut.contest(first.id, strike=["air.txt"])
    debates = [rebut.export(each.id, "html").partition("The whole debate")[2] for each in (first, struck)]
    assert ["struck" in each for each in debates] == [False, True]
    with Store() as store:
        for published, linked in ([first.id], []), ([first.id, struck.id], [struck.id]):
            write_site(store, published, tmp_path / "site")
            view = json.loads((tmp_path / "site" / "data" / f"{first.id}-view.json").read_bytes())
            assert [each["id"] for each in view["links"]] == linked
