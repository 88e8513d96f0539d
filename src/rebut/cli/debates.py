"""The commands that argue a question."""

from typing import Annotated, Any

from typer import Option

from rebut.cli.jobs import estimate, start, watch
from rebut.cli.options import CaseQuestion, FormatOptions, NewRunOptions


def decide(
    question: CaseQuestion = "",
    *,
    options: FormatOptions,
    yes: Annotated[bool, Option("--yes", "-y", help="At a terminal, accept the framing unasked.")] = False,
    shared: NewRunOptions,
) -> None:
    """Choose among options, by a debate whose claims are checked.

    The roles are bull, bear, clerk and judge. With no model named, the embedded one plays them, with no key.
    """
    from rebut import api

    def job(settings: dict[str, Any]) -> Any:
        def consult(pause: Any) -> Any:
            if pause.moment == "framing" and (yes or shared.as_json):
                return None
            return settings["on_event"].consult(pause)

        return api.decide(question, consult=consult, **options | settings)

    if shared.dry_run:
        estimate("decide", question, options, shared)
    else:
        watch(job, shared)


def panel(question: CaseQuestion = "", *, options: FormatOptions, shared: NewRunOptions) -> None:
    """Ask several experts apart, and draw their views together.

    The roles are chair, expert (or expert-1 and so on) and clerk.
    """
    start("panel", question, options, shared)


def solo(question: CaseQuestion = "", *, options: FormatOptions, shared: NewRunOptions) -> None:
    """Have one model argue every side, which costs less.

    The roles are solo and clerk.
    """
    start("solo", question, options, shared)
