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
from rebut.sources.readers.plain import Unreadable
from rebut.sources.records import Record, read_file, records
from rebut.stats.games import Game
from rebut.studies import standings
from rebut.studies.types import Leaderboard, Standings
from rebut.text import one_line

_LAYOUTS = [("left", "right", "winner"), ("model_a", "model_b", "winner")]
_SAME_TASK = ("matchup", "question_id", "prompt", "motion")
_SCORES = {
    **dict.fromkeys(["left", "model_a", "model a", "a"], 1.0),
    **dict.fromkeys(["right", "model_b", "model b", "b"], 0.0),
    **dict.fromkeys(["tie", "draw", "tie (bothbad)", "both_bad", "bothbad"], 0.5),
}
_BUNDLED = ("debates", "vendors", "reliability", "fit_for_ranking", "regularisation")


def rate_file(path: Path, regularisation: float | None) -> Leaderboard:
    if regularisation is not None and not (math.isfinite(regularisation) and regularisation >= 0):
        raise InputError("The regularisation must be 0 or more.")
    chosen: dict[str, Any] = {} if regularisation is None else {"regularisation": regularisation}
    try:
        text = read_file(path)
        if bundle := _bundle(text):
            result = standings.from_ballots(bundle.model_copy(update=chosen))
        else:
            result = standings.from_games(_games(records(text, _LAYOUTS)), Standings(**chosen))
    except Unreadable as error:
        raise InputError(f"Cannot rate {path}: {error}.") from error
    return Leaderboard(source=str(path), **dict(result))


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


def _games(rows: Sequence[Record]) -> list[Game]:
    """Names that differ only in how they were typed are one player, under the commonest spelling."""
    cells = [next([row[n] for n in each] for each in _LAYOUTS if row.keys() >= set(each)) for _, row in rows]
    typed = Counter(name for left, right, _ in cells for name in (left, right))
    usual = {_folded(name): one_line(name) for name, _ in reversed(typed.most_common())}
    return [
        _game(place, row, usual[_folded(left)], usual[_folded(right)], winner)
        for (place, row), (left, right, winner) in zip(rows, cells, strict=True)
    ]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", one_line(name)).casefold().rstrip(".")


def _game(place: str, row: Mapping[str, str], left: str, right: str, winner: str) -> Game:
    if not left or not right:
        raise Unreadable(f"{place} lacks a model's name")
    if left == right:
        raise Unreadable(f"{place} sets {left} against itself; remove such rows")
    by_name, by_label = {_folded(left): 1.0, _folded(right): 0.0}.get(_folded(winner)), _SCORES.get(_folded(winner))
    if by_name is not None and by_label is not None and by_name != by_label:
        raise Unreadable(f"the winner '{winner}' on {place} is both a model's name and a label; write left or right")
    score = by_label if by_name is None else by_name
    if score is None:
        raise Unreadable(f"the winner on {place} is '{winner}'; write left, right, model_a, model_b or tie")
    task = next((row[name] for name in _SAME_TASK if row.get(name)), place)
    return Game(left, right, score, json.dumps([sorted((left, right)), task]))
