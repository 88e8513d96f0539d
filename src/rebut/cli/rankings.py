"""The commands that rank models."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rebut.cli.options import AsJson, NewRunOptions, OutputFile, TableName, pairs, with_shared_options


@with_shared_options
def match(
    shared: NewRunOptions,
    motion: Annotated[str, Argument(metavar="MOTION", help='A statement, a yes-or-no question, or "A or B?".')],
    for_: Annotated[str | None, Option("--for", metavar="MODEL", help="The debater for the motion.")] = None,
    against: Annotated[str | None, Option(metavar="MODEL", help="The debater against it.")] = None,
    juror: Annotated[list[str] | None, Option(metavar="MODEL", help="One juror. Repeatable. Default: ten.")] = None,
    persona: Annotated[list[str] | None, Option(metavar="TEXT", help="The next juror's persona. Repeatable.")] = None,
    rounds: Annotated[int | None, Option(metavar="N", help="Rounds of cross-examination. Default: 3.")] = None,
    audience: Annotated[int | None, Option(metavar="N", help="Jurors who ask a question. Default: 5.")] = None,
    length: Annotated[list[str] | None, Option(metavar="PHASE=TOKENS", help="As in opening=400. Repeatable.")] = None,
) -> None:
    """One Oxford-style debate before a jury."""
    from rebut import api
    from rebut.cli import output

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
    if shared.dry_run:
        output.print_estimate(api.estimate("match", motion, options, **shared.settings()), as_json=shared.as_json)
    else:
        output.watch(lambda settings: api.match(motion, **options | settings), shared)


@with_shared_options
def tournament(
    shared: NewRunOptions,
    file: Annotated[str, Argument(metavar="FILE", help="A TOML file with models and motions.")],
    new: Annotated[bool, Option("--new", help="Start afresh, even if this file was run before.")] = False,
) -> None:
    """Rank models by a round robin of debates.

    Running the file again resumes its tournament, and plays only the debates of any models added since.
    """
    from rebut import api
    from rebut.cli import output

    if shared.dry_run:
        output.print_estimate(
            api.estimate("tournament", file, {"new": new}, **shared.settings()), as_json=shared.as_json
        )
    else:
        shared.stream = bool(shared.stream)  # Nobody watches these replies arrive.
        output.watch(lambda settings: api.tournament(file, new=new, **settings), shared)


def rate(
    file: Annotated[Path, Argument(metavar="FILE", help="Pairwise CSV or JSON Lines, or a tournament's JSON export.")],
    regularisation: Annotated[float | None, Option(metavar="X", help="0 turns it off. Default: 0.2.")] = None,
    output: OutputFile = None,
    table: TableName = "ratings",
    as_json: AsJson = False,
) -> None:
    """Rate stored pairwise results, offline."""
    from rebut import api
    from rebut.cli import output as show
    from rebut.studies.exports import export_leaderboard

    board = api.rate(file, regularisation=regularisation)
    if output:
        show.write(export_leaderboard(board, output.suffix[1:].lower(), table), output)
    show.print_leaderboard(board, as_json=as_json)
