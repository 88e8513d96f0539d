"""From debates or bare games to standings. A tournament and a stranger with its bundle take this same path."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from rebut.formats.match.scoring import tally
from rebut.formats.match.truth import measure
from rebut.formats.match.types import Debated
from rebut.stats.games import Game
from rebut.stats.ratings import rate_games
from rebut.studies import judges, leaderboard
from rebut.studies.types import ModelRating, Standings, Unrated

_SCORES = {"for": 1.0, "tie": 0.5, "against": 0.0}


def from_games(games: Sequence[Game], standings: Standings) -> Standings:
    """Fill in the ratings and the memo."""
    rates: Mapping[str, float] = {name: calls.failure_rate for name, calls in standings.reliability.items()}
    failed = Counter(model for debate in standings.debates if not debate.winner for model in debate.models.values())
    standings.ratings = [
        ModelRating(**dict(rating), failure_rate=rates.get(rating.name), failed_debates=failed[rating.name])
        for rating in rate_games(games, standings.regularisation)
    ]
    places = {rating.name: place for place, rating in enumerate(standings.ratings)}
    standings.unrated = [
        Unrated(name=name, failure_rate=rates.get(name), failed_debates=count)
        for name, count in sorted(failed.items())
        if name not in places
    ]
    if standings.truth:
        standings.truth.models.sort(key=lambda model: places[model.name])
    standings.summary, standings.memo = leaderboard.summary(standings), list(leaderboard.memo(standings, games))
    return standings


def from_ballots(standings: Standings) -> Standings:
    """Fill in all that follows from the debates' ballots. Their recorded winners are not taken on trust."""
    standings.debates = [_scored(debate) for debate in standings.debates]
    standings.truth = measure(standings.debates)
    if games := games_of(standings.debates):
        impartial = games_of(_scored(debate, leave_out=debate.models.values()) for debate in standings.debates)
        standings.analysis = judges.analyse(standings.debates, standings.vendors, rate_games(impartial))
    return from_games(games, standings)


def games_of(debates: Iterable[Debated]) -> list[Game]:
    return [
        Game(debate.models["for"], debate.models["against"], _SCORES[debate.winner], debate.matchup)
        for debate in debates
        if debate.winner
    ]


def _scored(debate: Debated, leave_out: Iterable[str] = ()) -> Debated:
    excluded = set(leave_out)
    ballots = [ballot for ballot in debate.ballots if ballot.model not in excluded]
    return debate.model_copy(update={"winner": None if debate.stop_reason else tally(ballots).winner})
