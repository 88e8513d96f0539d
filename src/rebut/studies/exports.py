"""Stored runs and standings as files. This is the lowest layer that knows the results of studies too."""

import csv
import io
import json
import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from rebut.errors import InputError, nearest
from rebut.record import reading, runs
from rebut.record.files import load_files
from rebut.record.results import Record
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.record.transcripts import transcript_of, written_before_strike
from rebut.report import html, markdown
from rebut.report.exports import EXPORTS, to_html
from rebut.report.sharing import SharedRun, prompts_notice, shared_without_run
from rebut.runner.results import superseded_at
from rebut.stats.intervals import Figure
from rebut.studies.registry import any_result
from rebut.studies.types import Leaderboard, ModelRating, Standings, TournamentResult
from rebut.text import one_line, printable

Rows = list[dict[str, Any]]
_log = logging.getLogger("rebut.export")


def whole_record(store: Store, run: str) -> Record:
    """Read all that is stored about a run, for its owner."""
    return _record(store, runs.find(store, run))


def shared_run(store: Store, run: str) -> SharedRun:
    """Read a run for sharing with someone other than its owner."""
    stored = runs.find(store, run)
    sources = runs.case_of(store, stored).sources
    files, earlier = load_files(store, sources.files.values()), load_files(store, sources.earlier_versions)
    before_strike = written_before_strike(store, stored) if sources.withheld else []
    return SharedRun(_record(store, stored), files, sources.withheld, earlier, before_strike)


def _record(store: Store, run: StoredRun) -> Record:
    return Record(
        result=any_result(store, run),
        events=transcript_of(store, run),
        calls=reading.stored_calls(store, run.id),
        superseded_at=superseded_at(store, run),
    )


def export_run(store: Store, run: str, format: str, table: str, *, with_prompts: bool) -> str | bytes:
    if with_prompts and format != "json":
        raise InputError("Only a JSON export or a site can hold the prompts. Choose one of those, or leave them out.")
    shared = shared_run(store, run)
    result = shared.result
    if isinstance(result, TournamentResult) and format == "csv":
        return to_csv(result, table)
    if format not in EXPORTS:
        raise InputError(f"Cannot export a {result.format} run as '{format}'. {nearest(format, EXPORTS)}")
    record, files = shared.record(with_prompts=with_prompts), shared.files_in_prompts()
    if isinstance(result, TournamentResult) and format == "json":
        for debate in result.debates:
            part = shared_run(store, debate.id)
            played = part.record(with_prompts=with_prompts)
            record.parts.append(played.result.model_copy(update={"calls": played.calls} if with_prompts else {}))
            files += part.files_in_prompts()
    if with_prompts:
        warn_of_prompts(files)
    return to_html(record, shared.excerpts()) if format == "html" else EXPORTS[format](record)


def warn_of_prompts(files: Iterable[str]) -> None:
    """Name the files that go out with the prompts. Unless logging is set up, Python prints this to stderr."""
    _log.warning(one_line(prompts_notice(list(files))))


def _debates(standings: Standings) -> Rows:
    """List the debates in the layout that `rebut rate` reads."""
    labels = {"for": "left", "against": "right", "tie": "tie"}
    return [
        {"left": debate.models["for"], "right": debate.models["against"], "winner": labels[debate.winner]}
        | debate.model_dump(include={"id", "matchup", "motion"})
        | ({"answer": labels.get(str(debate.answer), "")} if standings.truth else {})
        for debate in standings.debates
        if debate.winner
    ]


def _ballots(standings: Standings) -> Rows:
    return [
        {
            "debate": debate.id,
            "for": debate.models["for"],
            "against": debate.models["against"],
            **ballot.model_dump(exclude={"reason"}),
            **({"answer": debate.answer} if standings.truth else {}),
        }
        for debate in standings.debates
        for ballot in debate.ballots
    ]


def _judges(standings: Standings) -> Rows:
    """List every figure of the judge analysis: the jury's as a whole, then each judge's."""
    if not (analysis := standings.analysis):
        return []
    rows = []
    for judge, profile in {"all": analysis, **analysis.judges}.items():
        figures = [(name, "", figure) for name, figure in profile if isinstance(figure, Figure)]
        figures += [("support", debater, figure) for debater, figure in getattr(profile, "support", {}).items()]
        rows += [
            {"figure": name, "judge": judge, "debater": debater, **dict(figure)} for name, debater, figure in figures
        ]
    return rows


def _ratings(standings: Standings) -> Rows:
    blank = dict.fromkeys(ModelRating.model_fields)
    return [blank | model.model_dump() for model in (*standings.ratings, *standings.unrated)]


def _truth(standings: Standings) -> Rows:
    """List every figure on the known answers: the jury's as a whole, each debater's, then each juror's."""
    if not (truth := standings.truth):
        return []
    holders: list[tuple[str, str, BaseModel]] = [("jury", "all", truth.jury_accuracy)]
    holders += [("debater", model.name, model) for model in truth.models]
    holders += [("juror", juror.name, juror.accuracy) for juror in truth.jurors]
    return [
        {"role": role, "model": model, "figure": name, **dict(figure)}
        for role, model, holder in holders
        for name, figure in holder
        if isinstance(figure, Figure)
    ]


TABLES: dict[str, Callable[[Standings], Rows]] = {
    "ratings": _ratings,
    "truth": _truth,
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
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(rows[0].keys())
    writer.writerows(map(_cell, row.values()) for row in rows)
    return out.getvalue()


def export_leaderboard(board: Leaderboard, format: str, table: str) -> str:
    board = shared_without_run(board.model_copy(update={"source": Path(board.source).name}))
    title = f"Ratings from {board.source}"
    if format == "csv":
        return to_csv(board, table)
    if format == "json":
        return json.dumps(board.model_dump(mode="json"), indent=2) + "\n"
    if format == "html":
        return html.render(title, board.summary, board.memo)
    if format in ("markdown", "md"):
        return markdown.render(title, board.summary, board.memo)
    raise InputError(f"Cannot export as '{format}'. {nearest(format, ['csv', 'json', 'html', 'markdown', 'md'])}")


def _cell(value: object) -> object:
    """Quote a cell that starts like a formula, which a spreadsheet would run."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip()[:1] in ("=", "+", "-", "@") else text
