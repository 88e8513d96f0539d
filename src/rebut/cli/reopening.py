"""The commands that do more with a stored run."""

from typing import Annotated, Literal

from typer import Option

from rebut.cli.jobs import watch
from rebut.cli.options import AsJson, RunId, RunOptions, StoreUrl, Temporal
from rebut.cli.plans import ToolOptions


def resume(
    shared: RunOptions,
    tools: ToolOptions,
    run: RunId,
    interrupted: Annotated[
        Literal["rerun", "skip"] | None, Option(help="What to do about a plan's tool call that was in flight.")
    ] = None,
    fork: Annotated[bool, Option("--fork", help="Make a linked run that reuses the calls that still match.")] = False,
    temporal: Temporal = None,
) -> None:
    """Carry on a stopped run, or watch one that is on a cluster. No finished call is repeated."""
    from rebut import public as api

    watch(
        lambda given: api.resume(
            run, fork=fork, temporal=temporal, **tools.arguments(given["on_event"], interrupted) | given
        ),
        shared,
    )


def rejudge(shared: RunOptions, run: RunId) -> None:
    """Put a finished debate before another judge, named by -m."""
    from rebut import public as api

    watch(lambda settings: api.rejudge(run, **settings), shared)


def contest(
    shared: RunOptions,
    run: RunId,
    strike: Annotated[list[str] | None, Option(metavar="NAME", help="A source or a claim's id. Repeatable.")] = None,
    docs: Annotated[list[str] | None, Option(metavar="PATH", help="New documents to test. Repeatable.")] = None,
) -> None:
    """Challenge a verdict: strike what it rests on, or bring new documents."""
    from rebut import public as api

    watch(lambda settings: api.contest(run, strike=strike or (), docs=docs, **settings), shared)


def cancel(run: RunId, store: StoreUrl = None, as_json: AsJson = False) -> None:
    """Stop a run, wherever it is being played."""
    from rebut import public as api
    from rebut.cli import output

    cancelled = api.cancel(run, store=store)
    if as_json:
        output.print_json({"cancelled": cancelled})
    else:
        print(f"Run {cancelled} will stop once its calls in flight have finished. It can be resumed.")
