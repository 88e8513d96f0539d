"""The commands that call models."""

from typing import Annotated, Literal

from typer import Argument, Option

from rebut.cli.options import NewRunOptions, RunId, RunOptions, with_shared_options
from rebut.cli.plans import ToolOptions


@with_shared_options
def decide(
    shared: NewRunOptions,
    motion: Annotated[str, Argument(metavar="MOTION", help='A statement, a yes-or-no question, or "A or B?".')],
    rounds: Annotated[int | None, Option(metavar="N", help="Rounds of cross-examination. Default: 1.")] = None,
    claims: Annotated[int | None, Option(metavar="N", help="Claims in each opening. Default: 4.")] = None,
) -> None:
    """Bull against Bear, checked by a clerk, ruled by a judge.

    The roles are bull, bear, clerk and judge. With no model named, the embedded one plays them, with no key.
    """
    from rebut import api
    from rebut.cli import output

    if shared.dry_run:
        estimate = api.estimate("decide", motion, {"rounds": rounds, "claims": claims}, **shared.settings())
        output.print_estimate(estimate, as_json=shared.as_json)
    else:
        output.watch(lambda settings: api.decide(motion, rounds=rounds, claims=claims, **settings), shared)


@with_shared_options
def resume(
    shared: RunOptions,
    tools: ToolOptions,
    run: RunId,
    interrupted: Annotated[
        Literal["rerun", "skip"] | None, Option(help="What to do about a plan's tool call that was in flight.")
    ] = None,
    fork: Annotated[bool, Option("--fork", help="Make a linked run that reuses the calls that still match.")] = False,
) -> None:
    """Carry on a stopped run. No finished call is repeated."""
    from rebut import api
    from rebut.cli import output

    output.watch(
        lambda given: api.resume(run, fork=fork, **tools.arguments(given["on_event"], interrupted) | given), shared
    )


@with_shared_options
def rejudge(shared: RunOptions, run: RunId) -> None:
    """Put a finished debate before another judge, named by -m."""
    from rebut import api
    from rebut.cli import output

    output.watch(lambda settings: api.rejudge(run, **settings), shared)
