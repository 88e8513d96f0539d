"""The commands that rank models and formats."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rebut.cli.jobs import estimate, start, watch
from rebut.cli.options import (
    AsJson,
    FormatOptions,
    Motion,
    NewRunOptions,
    OutputFile,
    TableName,
    Temporal,
)

New = Annotated[bool, Option("--new", help="Start afresh, even if this file was run before.")]


def match(
    motion: Motion,
    *,
    for_: Annotated[str | None, Option("--for", metavar="MODEL", help="The debater for the motion.")] = None,
    against: Annotated[str | None, Option(metavar="MODEL", help="The debater against it.")] = None,
    options: FormatOptions,
    shared: NewRunOptions,
) -> None:
    """Hold one debate between two models before a jury."""
    sides = {role: model for role, model in (("for", for_), ("against", against)) if model is not None}
    shared.given["roles"] = (shared.given["roles"] or {}) | sides
    start("match", motion, options, shared)


def tournament(
    shared: NewRunOptions,
    file: Annotated[str, Argument(metavar="FILE", help="A TOML file with models and motions.")],
    new: New = False,
    temporal: Temporal = None,
) -> None:
    """Rank models by a round robin of debates.

    Running the file again resumes its tournament, and plays only the debates of any models added since.
    """
    from rebut import api

    if shared.dry_run:
        estimate("tournament", file, {"new": new}, shared)
    else:
        shared.given["stream"] = bool(shared.given["stream"])  # Nobody watches these replies arrive.
        watch(lambda settings: api.tournament(file, new=new, temporal=temporal, **settings), shared)


def compare(
    shared: NewRunOptions,
    file: Annotated[str, Argument(metavar="FILE", help="CSV or JSON Lines, with question and, if known, answer.")],
    sample: Annotated[int | None, Option(metavar="N", help="Draw N by --seed, as many of each answer.")] = None,
    new: New = False,
    temporal: Temporal = None,
) -> None:
    """Measure whether debate is worth its cost on your questions.

    It runs a direct answer, a vote, solo, panel and decide on each. Running the file again resumes it.
    """
    from rebut import api

    if shared.dry_run:
        estimate("compare", file, {"new": new, "sample": sample}, shared)
    else:
        shared.given["stream"] = bool(shared.given["stream"])
        watch(lambda settings: api.compare(file, sample=sample, new=new, temporal=temporal, **settings), shared)


def rate(
    file: Annotated[Path, Argument(metavar="FILE", help="Pairwise CSV or JSON Lines, or a tournament's JSON export.")],
    regularisation: Annotated[float | None, Option(metavar="X", help="0 turns it off. Default: 0.2.")] = None,
    columns: Annotated[
        str | None, Option(metavar="A,B,WINNER", help="The file's own names for the three columns.")
    ] = None,
    output: OutputFile = None,
    table: TableName = "ratings",
    as_json: AsJson = False,
) -> None:
    """Rate stored pairwise results, offline."""
    from rebut import api
    from rebut.cli import output as show
    from rebut.studies.exports import export_leaderboard

    board = api.rate(file, regularisation=regularisation, columns=columns)
    if output:
        show.write(export_leaderboard(board, output.suffix[1:].lower(), table), output)
    show.print_leaderboard(board, as_json=as_json)
