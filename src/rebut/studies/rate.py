"""Rating stored results: a file of pairwise votes, or a tournament's exported bundle. It needs no store or network."""

import json
import math
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rebut.errors import InputError
from rebut.readers.content import Unreadable
from rebut.sources.records import NoSuchColumns, Record, column_name, read_file, records
from rebut.stats.games import Game
from rebut.studies import standings
from rebut.studies.types import Leaderboard, Standings
from rebut.text import one_line

Layout = tuple[str, str, str]  # The columns of the two models and of the winner.

_LAYOUTS: list[Layout] = [("left", "right", "winner"), ("model_a", "model_b", "winner")]
_SAME_TASK = ("matchup", "question_id", "prompt", "motion")
_SCORES = {
    **dict.fromkeys(["left", "model_a", "model a", "a"], 1.0),
    **dict.fromkeys(["right", "model_b", "model b", "b"], 0.0),
    **dict.fromkeys(["tie", "draw", "tie (bothbad)", "both_bad", "bothbad"], 0.5),
}
_BUNDLED = ("debates", "vendors", "reliability", "fit_for_ranking", "regularisation")


def rate_file(path: Path, regularisation: float | None, columns: Sequence[str] | str | None = None) -> Leaderboard:
    if regularisation is not None and not (math.isfinite(regularisation) and regularisation >= 0):
        raise InputError("The regularisation must be 0 or more.")
    chosen: dict[str, Any] = {} if regularisation is None else {"regularisation": regularisation}
    layouts = _LAYOUTS if columns is None else [_layout(columns)]
    try:
        text = read_file(path)
        if bundle := _bundle(text):
            result = standings.from_ballots(bundle.model_copy(update=chosen))
        else:
            result = standings.from_games(_games(records(text, layouts), layouts), Standings(**chosen))
    except NoSuchColumns as error:
        advice = " Name the file's own with --columns FIRST,SECOND,WINNER." if columns is None else ""
        raise InputError(f"Cannot rate {path}: {error}.{advice}") from error
    except Unreadable as error:
        raise InputError(f"Cannot rate {path}: {error}.") from error
    return Leaderboard(source=str(path), **dict(result))


def _layout(columns: Sequence[str] | str) -> Layout:
    names = [column_name(column) for column in (columns.split(",") if isinstance(columns, str) else columns)]
    if len(names) != 3 or len(set(names) - {""}) != 3:
        raise InputError("--columns takes three different names: the first model's, the second's and the winner's.")
    return names[0], names[1], names[2]


def _bundle(text: str) -> Standings | None:
    data = None
    with suppress(ValueError, RecursionError):
        data = json.loads(text)
    if not isinstance(data, dict) or "debates" not in data:
        return None
    try:
        return Standings.model_validate({key: data[key] for key in _BUNDLED if key in data})
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise Unreadable(f"the bundle is damaged at {place}; export it again") from error


def _games(rows: Sequence[Record], layouts: Sequence[Layout]) -> list[Game]:
    """Convert rows to games. Names that differ only in how they were typed are one player, as most often spelt."""
    used = [next(layout for layout in layouts if row.keys() >= set(layout)) for _, row in rows]
    typed = Counter(row[column] for (_, row), layout in zip(rows, used, strict=True) for column in layout[:2])
    usual = {_folded(name): one_line(name) for name, _ in reversed(typed.most_common())}
    scores = {layout: _scores(layout) for layout in layouts}
    games = []
    for (place, row), layout in zip(rows, used, strict=True):
        left, right, winner = (row[column] for column in layout)
        games.append(_game(place, row, (usual[_folded(left)], usual[_folded(right)]), winner, scores[layout]))
    return games


def _scores(layout: Layout) -> dict[str, float]:
    """Map each way to write the winner to a score. A winner may be given by its column, as `model_pro` or `pro`."""
    sides = [(layout[0], 1.0), (layout[1], 0.0)]
    named = {name: score for column, score in sides for name in (column, column.replace("_", " "))}
    endings = {column.rpartition("_")[2]: score for column, score in sides}
    return _SCORES | (endings if len(endings) == 2 and not "".join(endings).isdigit() else {}) | named


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", one_line(name)).casefold().rstrip(".")


def _game(place: str, row: Mapping[str, str], pair: tuple[str, str], winner: str, scores: Mapping[str, float]) -> Game:
    left, right = pair
    if not left or not right:
        raise Unreadable(f"{place} lacks a model's name")
    if left == right:
        raise Unreadable(f"{place} sets {left} against itself; remove such rows")
    by_name, by_label = {_folded(left): 1.0, _folded(right): 0.0}.get(_folded(winner)), scores.get(_folded(winner))
    if by_name is not None and by_label is not None and by_name != by_label:
        raise Unreadable(f"the winner '{winner}' on {place} is both a model's name and a label; write left or right")
    score = by_label if by_name is None else by_name
    if score is None:
        raise Unreadable(f"the winner on {place} is '{winner}'; write left, right, model_a, model_b or tie")
    task = next((row[name] for name in _SAME_TASK if row.get(name)), place)
    return Game(left, right, score, json.dumps([sorted((left, right)), task]))
