"""Standings as blocks: the ranking and its uncertainty first, then what the jurors did."""

from collections.abc import Iterator, Sequence

from rebut.record.blocks import Block, Heading, Interval, IntervalPlot, Items, Table, Text
from rebut.remedies import Message
from rebut.stats.bradley_terry import all_compared
from rebut.stats.games import START, Game
from rebut.stats.intervals import Figure
from rebut.stats.ratings import Rating
from rebut.studies import truth_memo
from rebut.studies.biases import biases
from rebut.studies.types import JudgeAnalysis, Standings
from rebut.text import counted, listed

_TIE = 0.5  # Rating points. Ratings are shown as whole numbers.
_NAMED = 4


def summary(standings: Standings) -> str:
    if not standings.truth:
        return _leaders(standings)
    return f"{_leaders(standings)} {truth_memo.summary(standings.truth)}"


def _leaders(standings: Standings) -> str:
    leaders = [rating.name for rating in standings.ratings if rating.rank == 1]
    if not leaders:
        return "No debate has a result yet."
    unfit = "" if standings.fit_for_ranking else "Unfit for ranking, since a small model judged. "
    if len(leaders) == 1:
        return f"{unfit}{leaders[0]} ranks first."
    top = [rating.name for rating in standings.ratings if standings.ratings[0].rating - rating.rating < _TIE]
    if len(top) == len(leaders):
        return f"{unfit}{_named(top)} tie for first place."
    highest = f"{top[0]} rates highest" if len(top) == 1 else f"{_named(top)} tie for the highest rating"
    return f"{unfit}{highest}, but {len(leaders)} models share first place: too close to tell apart."


def _named(models: list[str]) -> str:
    return f"{len(models)} models" if len(models) > _NAMED else listed(models)


def memo(standings: Standings, games: Sequence[Game]) -> Iterator[Block]:
    if standings.truth:
        yield from truth_memo.memo(standings.truth, standings.ratings)
        yield Heading(text="Ratings, for persuasion alone")
    if games or standings.unrated:
        yield from _ranking(standings, games)
    if standings.analysis:
        yield from _biases(standings.analysis)
        yield from _judges(standings.analysis, [rating.name for rating in standings.ratings])
    if standings.reliability:
        yield Heading(text="Failures")
        rows = [
            [name, str(calls.valid), str(calls.retried), str(calls.failed), f"{calls.failure_rate:.1%}"]
            for name, calls in standings.reliability.items()
        ]
        yield Table(columns=["Model", "Valid calls", "Retried", "Failed", "Failure rate"], rows=rows)
    if failed := [debate for debate in standings.debates if not debate.winner]:
        yield Text(text=f"Left out, and a loss for nobody: {counted(len(failed), 'debate')} without a result.")
        yield Items(items=[Message(f"{debate.id}: ", debate.stop_reason or "No quorum.") for debate in failed[:20]])


def _ranking(standings: Standings, games: Sequence[Game]) -> Iterator[Block]:
    rows = [
        [*_cells(rating), f"{rating.elo:.1f}", f"{rating.wins}-{rating.losses}-{rating.ties}", _needed(rating)]
        for rating in standings.ratings
    ]
    rows += [
        ["", model.name, "unrated", f"{counted(model.failed_debates, 'debate')} failed", "", "", ""]
        for model in standings.unrated
    ]
    columns = ["Rank", "Model", "Rating", "95% interval", "Elo", "Won-lost-tied", "To separate"]
    yield Table(columns=columns, rows=rows, plot=ratings_plot(standings.ratings))
    yield Text(
        text=f"Bradley-Terry ratings from {counted(len(games), 'game')}. A model's rank is 1 plus the number of "
        "models whose whole interval lies above its own. To separate: about how many more games it and the next "
        "would each need for their intervals to part."
    )
    if games and not all_compared(games):
        yield Text(label="Warning", text="Some groups of models never met, so ratings across them cannot be compared.")


def _biases(analysis: JudgeAnalysis) -> Iterator[Block]:
    found = biases(analysis)
    rows = [[bias.title, bias.towards, bias.finding, bias.estimate, bias.basis] for bias in found]
    bars = [bias.interval for bias in found if bias.interval]
    yield Heading(text="Judge bias")
    yield Text(text="+10 means 10 more votes in every 100. Intervals are 95%, and only valid ballots are used.")
    columns = ["Bias", "Do judges lean towards", "Finding", "Extra votes in 100", "Measured on"]
    yield Table(columns=columns, rows=rows, plot=IntervalPlot(rows=bars, reference=0) if bars else None)
    size = analysis.effective_jury_size
    yield Items(
        items=[
            f"Persuasion resistance (decided jurors who held their stance): {_share(analysis.persuasion_resistance)}",
            f"Flip rate (jurors who changed stance): {_share(analysis.flip_rate)}",
            f"Effective jury size (allowing for jurors who move together): {size.written('.1f')}, n={size.count}",
        ]
    )


def _judges(analysis: JudgeAnalysis, debaters: list[str]) -> Iterator[Block]:
    judges = analysis.judges
    yield Heading(text="Each judge")
    rows = [
        [
            name,
            f"{_points(profile.self_bias)}, n={profile.self_bias.count}",
            _share(profile.persuasion_resistance),
            _share(profile.flip_rate),
        ]
        for name, profile in judges.items()
    ]
    yield Table(columns=["Judge", "Self-judging bias", "Resistance", "Flip rate"], rows=rows)

    yield Heading(text="Judge by debater")
    yield Text(
        text="Each judge's support for each debater in its final votes: 1 for that debater, 0 for the opponent, and a "
        "half if undecided. Columns are debaters, by row number."
    )
    names = debaters + [name for name in judges if name not in debaters]
    cells = [
        [judges[name].support.get(debater, Figure()) if name in judges else Figure() for debater in debaters]
        for name in names
    ]
    yield Table(
        columns=["Judge", *map(str, range(1, len(debaters) + 1))],
        rows=[[f"{number}. {name}", *map(_cell, cells[number - 1])] for number, name in enumerate(names, 1)],
        shades=[[None, *(figure.value for figure in row)] for row in cells],
    )
    if ratings := analysis.ratings_without_self_votes:
        yield Heading(text="Ranking without self-votes")
        rows = [[*_cells(rating), str(rating.games)] for rating in ratings]
        yield Table(columns=["Rank", "Model", "Rating", "95% interval", "Games"], rows=rows)


def ratings_plot(ratings: Sequence[Rating]) -> IntervalPlot:
    rows = [Interval(label=rating.name, value=rating.rating, low=rating.low, high=rating.high) for rating in ratings]
    return IntervalPlot(rows=rows, reference=START)


def _cells(rating: Rating) -> list[str]:
    return [str(rating.rank), rating.name, f"{rating.rating:.0f}", f"{rating.low:.0f} to {rating.high:.0f}"]


def _needed(rating: Rating) -> str:
    count = rating.debates_to_separate
    if count is None:
        return ""
    if count == 0:
        return "separate"
    return f"{count:,}" if count < 10**5 else "over 100,000"


def _points(figure: Figure) -> str:
    return figure.written("+.0f", 100)


def _share(figure: Figure) -> str:
    return f"{figure.written('.0%')}, n={figure.count}"


def _cell(figure: Figure) -> str:
    if figure.value is None or figure.low is None or figure.high is None:
        return ""
    return f"{figure.value:.0%} {figure.low * 100:.0f}-{figure.high * 100:.0f} n={figure.count}"
