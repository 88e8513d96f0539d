"""The commands that argue a question."""

from typing import Annotated

from typer import Argument, Option

from rebut.cli.options import Motion, NewRunOptions, start, with_shared_options


@with_shared_options
def decide(
    shared: NewRunOptions,
    motion: Motion,
    rounds: Annotated[int | None, Option(metavar="N", help="Rounds of cross-examination. Default: 1.")] = None,
    claims: Annotated[int | None, Option(metavar="N", help="Claims in each opening. Default: 4.")] = None,
) -> None:
    """Bull against Bear, checked by a clerk, ruled by a judge.

    The roles are bull, bear, clerk and judge. With no model named, the embedded one plays them, with no key.
    """
    start("decide", motion, {"rounds": rounds, "claims": claims}, shared)


@with_shared_options
def panel(
    shared: NewRunOptions,
    question: Annotated[str, Argument(metavar="QUESTION")],
    size: Annotated[int | None, Option(metavar="N", help="Experts, from 3 to 5. Default: 3.")] = None,
    expert: Annotated[list[str] | None, Option(metavar="TITLE", help="Seat this expert. Repeatable.")] = None,
    escalate: Annotated[bool, Option("--escalate", help="Go on to decide if the panel splits.")] = False,
) -> None:
    """Experts write sealed briefs, and a chair draws them together.

    The roles are chair, expert (or expert-1 and so on) and clerk.
    """
    start("panel", question, {"size": size, "experts": expert, "escalate": escalate or None}, shared)


@with_shared_options
def solo(
    shared: NewRunOptions,
    motion: Motion,
    claims: Annotated[int | None, Option(metavar="N", help="Claims on each side. Default: 4.")] = None,
) -> None:
    """One model argues both sides and rules.

    The roles are solo and clerk.
    """
    start("solo", motion, {"claims": claims}, shared)
