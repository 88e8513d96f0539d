"""The commands that rank models and formats."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rebut.cli.options import (
    AsJson,
    Motion,
    NewRunOptions,
    OutputFile,
    TableName,
    Temporal,
    pairs,
    start,
    with_shared_options,
)

New = Annotated[bool, Option("--new", help="Start afresh, even if this file was run before.")]


@with_shared_options
def match(
    shared: NewRunOptions,
    motion: Motion,
    for_: Annotated[str | None, Option("--for", metavar="MODEL", help="The debater for the motion.")] = None,
    against: Annotated[str | None, Option(metavar="MODEL", help="The debater against it.")] = None,
    juror: Annotated[list[str] | None, Option(metavar="MODEL", help="One juror. Repeatable. Default: ten.")] = None,
    persona: Annotated[list[str] | None, Option(metavar="TEXT", help="The next juror's persona. Repeatable.")] = None,
    rounds: Annotated[int | None, Option(metavar="N", help="Rounds of cross-examination. Default: 3.")] = None,
    audience: Annotated[int | None, Option(metavar="N", help="Jurors who ask a question. Default: 5.")] = None,
    length: Annotated[list[str] | None, Option(metavar="PHASE=TOKENS", help="As in opening=400. Repeatable.")] = None,
) -> None:
    """One Oxford-style debate before a jury."""
    lengths = pairs(length, "--length", "PHASE=TOKENS") or None
    options: dict[str, Any] = {
        "jurors": juror,
        "personas": persona,
        "rounds": rounds,
        "audience": audience,
        "lengths": lengths,
    }
    shared.role = [
        *(shared.role or []),
        *(f"{r}={m}" for r, m in (("for", for_), ("against", against)) if m is not None),
    ]
    start("match", motion, options, shared)


@with_shared_options
def tournament(
    shared: NewRunOptions,
    file: Annotated[str, Argument(metavar="FILE", help="A TOML file with models and motions.")],
    new: New = False,
    temporal: Temporal = None,
) -> None:
    """Rank models by a round robin of debates.

    Running the file again resumes its tournament, and plays only the debates of any models added since.
    """
    from rebut import public as api
    from rebut.cli import output

    if shared.dry_run:
        output.print_estimate(
            api.estimate("tournament", file, {"new": new}, **shared.settings()), as_json=shared.as_json
        )
    else:
        shared.stream = bool(shared.stream)  # Nobody watches these replies arrive.
        output.watch(lambda settings: api.tournament(file, new=new, temporal=temporal, **settings), shared)


@with_shared_options
def compare(
    shared: NewRunOptions,
    file: Annotated[str, Argument(metavar="FILE", help="CSV or JSON Lines, with question and, if known, answer.")],
    sample: Annotated[int | None, Option(metavar="N", help="Draw N by --seed, as many of each answer.")] = None,
    new: New = False,
    temporal: Temporal = None,
) -> None:
    """Is debate worth its cost on your questions?

    It runs a direct answer, a vote, solo, panel and decide on each. Running the file again resumes it.
    """
    from rebut import public as api
    from rebut.cli import output

    if shared.dry_run:
        estimate = api.estimate("compare", file, {"new": new, "sample": sample}, **shared.settings())
        output.print_estimate(estimate, as_json=shared.as_json)
    else:
        shared.stream = bool(shared.stream)
        output.watch(lambda settings: api.compare(file, sample=sample, new=new, temporal=temporal, **settings), shared)


def rate(
    file: Annotated[Path, Argument(metavar="FILE", help="Pairwise CSV or JSON Lines, or a tournament's JSON export.")],
    regularisation: Annotated[float | None, Option(metavar="X", help="0 turns it off. Default: 0.2.")] = None,
    output: OutputFile = None,
    table: TableName = "ratings",
    as_json: AsJson = False,
) -> None:
    """Rate stored pairwise results, offline."""
    from rebut import public as api
    from rebut.cli import output as show
    from rebut.studies.exports import export_leaderboard

    board = api.rate(file, regularisation=regularisation)
    if output:
        show.write(export_leaderboard(board, output.suffix[1:].lower(), table), output)
    show.print_leaderboard(board, as_json=as_json)
