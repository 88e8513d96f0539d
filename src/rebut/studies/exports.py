"""Standings as files: CSV tables, and for `rate` the other formats too."""

import csv
import io
import json
from collections.abc import Callable
from typing import Any

from rebut.errors import InputError, nearest
from rebut.report import html, markdown
from rebut.stats.intervals import Figure
from rebut.studies.types import Leaderboard, Standings
from rebut.text import printable

Rows = list[dict[str, Any]]


def _debates(standings: Standings) -> Rows:
    """In the layout that `rebut rate` reads."""
    labels = {"for": "left", "against": "right", "tie": "tie"}
    return [
        {"left": each.models["for"], "right": each.models["against"], "winner": labels[each.winner]}
        | each.model_dump(include={"id", "matchup", "motion"})
        for each in standings.debates
        if each.winner
    ]


def _ballots(standings: Standings) -> Rows:
    return [
        {
            "debate": debate.id,
            **debate.model_dump(include={"models"})["models"],
            **ballot.model_dump(exclude={"reason"}),
        }
        for debate in standings.debates
        for ballot in debate.ballots
    ]


def _judges(standings: Standings) -> Rows:
    """Every figure of the judge analysis: the jury's as a whole, then each judge's."""
    if not (analysis := standings.analysis):
        return []
    rows = []
    for judge, profile in {"all": analysis, **analysis.judges}.items():
        figures = [(name, "", each) for name, each in profile if isinstance(each, Figure)]
        figures += [("support", debater, each) for debater, each in getattr(profile, "support", {}).items()]
        rows += [{"figure": name, "judge": judge, "debater": debater, **dict(each)} for name, debater, each in figures]
    return rows


TABLES: dict[str, Callable[[Standings], Rows]] = {
    "ratings": lambda standings: [each.model_dump() for each in standings.ratings],
    "debates": _debates,
    "ballots": _ballots,
    "judges": _judges,
}


def to_csv(standings: Standings, table: str) -> str:
    if table not in TABLES:
        raise InputError(f"There is no table called '{table}'. {nearest(table, TABLES)}")
    if not (rows := TABLES[table](standings)):
        raise InputError(f"This result has no {table} to export.")
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([list(rows[0]), *([_cell(v) for v in row.values()] for row in rows)])
    return out.getvalue()


def export_leaderboard(board: Leaderboard, format: str, table: str) -> str:
    title = f"Ratings from {board.source}"
    exports: dict[str, Callable[[], str]] = {
        "csv": lambda: to_csv(board, table),
        "json": lambda: json.dumps(board.model_dump(mode="json"), indent=2) + "\n",
        "html": lambda: html.render(title, board.summary, board.memo),
        **dict.fromkeys(["markdown", "md"], lambda: markdown.render(title, board.summary, board.memo)),
    }
    if format not in exports:
        raise InputError(f"Cannot export as '{format}'. {nearest(format, exports)}")
    return exports[format]()


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip()[:1] in ("=", "+", "-", "@") else text
