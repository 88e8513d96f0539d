"""Standings as blocks: the ranking and its uncertainty first, then what the jurors did."""

from collections.abc import Iterator, Sequence

from rebut.record.blocks import Block, Heading, Interval, IntervalPlot, Items, Table, Text
from rebut.stats.bradley_terry import all_compared
from rebut.stats.games import START, Game
from rebut.stats.intervals import Figure
from rebut.stats.ratings import Rating
from rebut.studies.types import JudgeAnalysis, Standings
from rebut.text import counted

_BIASES = {
    "self_bias": ("Self-judging", "its own model, against unrelated jurors"),
    "provider_bias": ("Provider", "its maker's other models, against unrelated jurors"),
    "side_bias": ("Side", "the For side"),
    "order_bias": ("Order", "the side read first"),
    "length_bias": ("Length", "a side that says twice as much"),
}


def summary(standings: Standings) -> str:
    leaders = [each.name for each in standings.ratings if each.rank == 1]
    if not leaders:
        return "No debate has a result yet."
    unfit = "" if standings.fit_for_ranking else "Unfit for ranking, since a small model judged. "
    if len(leaders) == 1:
        return f"{unfit}{leaders[0]} ranks first."
    return f"{unfit}{leaders[0]} rates highest, but {len(leaders)} models share first place: too close to tell apart."


def memo(standings: Standings, games: Sequence[Game]) -> Iterator[Block]:
    if games:
        yield from _ranking(standings, games)
    if standings.analysis:
        yield from _biases(standings.analysis)
        yield from _judges(standings.analysis, [each.name for each in standings.ratings])
    if standings.reliability:
        yield Heading(text="Failures")
        rows = [
            [name, str(each.valid), str(each.retried), str(each.failed), f"{each.failure_rate:.1%}"]
            for name, each in standings.reliability.items()
        ]
        yield Table(columns=["Model", "Valid calls", "Retried", "Failed", "Failure rate"], rows=rows)
    if failed := [each for each in standings.debates if not each.winner]:
        yield Text(text=f"Left out, and a loss for nobody: {counted(len(failed), 'debate')} without a result.")
        yield Items(items=[f"{each.id}: {each.stop_reason or 'No quorum.'}" for each in failed[:20]])


def _ranking(standings: Standings, games: Sequence[Game]) -> Iterator[Block]:
    rows = [
        [*_cells(each), f"{each.elo:.1f}", f"{each.wins}-{each.losses}-{each.ties}", _needed(each)]
        for each in standings.ratings
    ]
    columns = ["Rank", "Model", "Rating", "95% interval", "Elo", "Won-lost-tied", "To separate"]
    yield Table(columns=columns, rows=rows, plot=_plot(standings.ratings))
    yield Text(
        text=f"Bradley-Terry ratings from {counted(len(games), 'game')}. A model ranks below another only if their "
        "intervals do not overlap. To separate: about how many more games it and the next would each need for that."
    )
    if not all_compared(games):
        yield Text(label="Warning", text="Some groups of models never met, so ratings across them cannot be compared.")


def _biases(analysis: JudgeAnalysis) -> Iterator[Block]:
    figures: dict[str, Figure] = {name: getattr(analysis, name) for name in _BIASES}
    rows = [
        [title, towards, _points(figures[name]), str(figures[name].count), _finding(figures[name])]
        for name, (title, towards) in _BIASES.items()
    ]
    bars = [
        Interval(label=_BIASES[name][0], value=100 * each.value, low=100 * each.low, high=100 * each.high)
        for name, each in figures.items()
        if each.value is not None and each.low is not None and each.high is not None
    ]
    yield Heading(text="Judge bias")
    yield Text(text="In percentage points of a juror's vote, with 95% intervals. Only valid ballots are used.")
    plot = IntervalPlot(rows=bars, reference=0) if bars else None
    yield Table(columns=["Bias", "Towards", "Estimate", "Count", "Finding"], rows=rows, plot=plot)
    size = analysis.effective_jury_size
    yield Items(
        items=[
            f"Persuasion resistance (decided jurors who held their stance): {_share(analysis.persuasion_resistance)}",
            f"Flip rate (jurors who changed stance): {_share(analysis.flip_rate)}",
            f"Effective jury size (allowing for jurors who move together): {_written(size, '.1f')}, n={size.count}",
        ]
    )


def _judges(analysis: JudgeAnalysis, debaters: list[str]) -> Iterator[Block]:
    judges = analysis.judges
    yield Heading(text="Each judge")
    rows = [
        [
            name,
            f"{_points(each.self_bias)}, n={each.self_bias.count}",
            _share(each.persuasion_resistance),
            _share(each.flip_rate),
        ]
        for name, each in judges.items()
    ]
    yield Table(columns=["Judge", "Self-judging bias", "Resistance", "Flip rate"], rows=rows)

    yield Heading(text="Judge by debater")
    yield Text(
        text="The share of each judge's final votes that went to each debater. Columns are debaters, by row number."
    )
    names = debaters + [name for name in judges if name not in debaters]
    cells = [
        [judges[name].support.get(each, Figure()) if name in judges else Figure() for each in debaters]
        for name in names
    ]
    yield Table(
        columns=["Judge", *map(str, range(1, len(debaters) + 1))],
        rows=[[f"{n}. {name}", *map(_cell, row)] for n, (name, row) in enumerate(zip(names, cells, strict=True), 1)],
        shades=[[None, *(each.value for each in row)] for row in cells],
    )
    if ratings := analysis.ratings_without_self_votes:
        yield Heading(text="Ranking without self-votes")
        rows = [[*_cells(each), str(each.games)] for each in ratings]
        yield Table(columns=["Rank", "Model", "Rating", "95% interval", "Games"], rows=rows)


def _plot(ratings: Sequence[Rating]) -> IntervalPlot:
    rows = [Interval(label=each.name, value=each.rating, low=each.low, high=each.high) for each in ratings]
    return IntervalPlot(rows=rows, reference=START)


def _cells(rating: Rating) -> list[str]:
    return [str(rating.rank), rating.name, f"{rating.rating:.0f}", f"{rating.low:.0f} to {rating.high:.0f}"]


def _needed(rating: Rating) -> str:
    count = rating.debates_to_separate
    return "" if count is None else "separate" if count == 0 else f"{count:,}" if count < 10**5 else "over 100,000"


def _finding(figure: Figure) -> str:
    return "too few data" if figure.low is None else "found" if figure.found else "not shown"


def _written(figure: Figure, form: str, scale: float = 1) -> str:
    if figure.value is None:
        return "unknown"
    if figure.low is None or figure.high is None:
        return format(figure.value * scale, form)
    return f"{figure.value * scale:{form}} ({figure.low * scale:{form}} to {figure.high * scale:{form}})"


def _points(figure: Figure) -> str:
    return _written(figure, "+.0f", 100)


def _share(figure: Figure) -> str:
    return f"{_written(figure, '.0%')}, n={figure.count}"


def _cell(figure: Figure) -> str:
    if figure.value is None or figure.low is None or figure.high is None:
        return ""
    return f"{figure.value:.0%} {figure.low * 100:.0f}-{figure.high * 100:.0f} n={figure.count}"
