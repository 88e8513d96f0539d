"""The commands that go on from a stored run."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from typer import Option

from rebut.cli.flags import Declared
from rebut.cli.jobs import watch
from rebut.cli.options import AsJson, Question, RunId, RunOptions, StoreUrl, Temporal
from rebut.cli.plans import ToolOptions


def _answer_fields(command: str) -> Mapping[str, Any]:
    from rebut.options.reopen import Interjection

    return Interjection.model_fields


def _addition_fields(command: str) -> Mapping[str, Any]:
    from rebut.options.reopen import Additions

    return Additions.model_fields


def resume(
    shared: RunOptions,
    tools: ToolOptions,
    answer: Annotated[dict[str, Any], Declared(_answer_fields)],
    run: RunId,
    interrupted: Annotated[
        Literal["rerun", "skip"] | None, Option(help="What to do about a plan's tool call that was in flight.")
    ] = None,
    fork: Annotated[bool, Option("--fork", help="Make a linked run that reuses the calls that still match.")] = False,
    temporal: Temporal = None,
) -> None:
    """Carry on a stopped run, or watch one that is on a cluster. No finished call is repeated."""
    from rebut import api

    def job(given: dict[str, Any]) -> Any:
        view = given["on_event"]
        person: dict[str, Any] = {"answer": answer, "consult": None if tools.yes or shared.as_json else view.consult}
        return api.resume(run, fork=fork, temporal=temporal, **person | tools.arguments(view, interrupted) | given)

    watch(job, shared)


def reopen(
    run: RunId,
    docs: Annotated[list[str] | None, Option(metavar="PATH", help="New or changed documents. Repeatable.")] = None,
    *,
    added: Annotated[dict[str, Any], Declared(_addition_fields)],
    shared: RunOptions,
) -> None:
    """Bring a decision up to date, or add something new to it."""
    from rebut import api

    watch(lambda settings: api.reopen(run, docs=docs, **added | settings), shared)


def ask(run: RunId, question: Question, shared: RunOptions) -> None:
    """Ask a follow-up question. It is answered from the run's case, and alters no verdict."""
    from rebut import api

    watch(lambda settings: api.ask(run, question, **settings), shared)


def rejudge(shared: RunOptions, run: RunId) -> None:
    """Put a finished debate before another judge, named by -m."""
    from rebut import api

    watch(lambda settings: api.rejudge(run, **settings), shared)


def contest(
    shared: RunOptions,
    run: RunId,
    strike: Annotated[list[str] | None, Option(metavar="NAME", help="A source or a claim's id. Repeatable.")] = None,
    docs: Annotated[list[str] | None, Option(metavar="PATH", help="New documents to test. Repeatable.")] = None,
) -> None:
    """Strike a source or claim, or test a verdict on new documents."""
    from rebut import api

    watch(lambda settings: api.contest(run, strike=strike or (), docs=docs, **settings), shared)


def cancel(run: RunId, store: StoreUrl = None, as_json: AsJson = False) -> None:
    """Stop a run, wherever it is being played."""
    from rebut import api
    from rebut.cli import output

    cancelled = api.cancel(run, store=store)
    if as_json:
        output.print_json({"cancelled": cancelled})
    else:
        print(f"Run {cancelled} will stop once its calls in flight have finished. It can be resumed.")
