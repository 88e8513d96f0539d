"""The commands that argue a question."""

from rebut.cli.jobs import start
from rebut.cli.options import FormatOptions, Motion, NewRunOptions, Question


def decide(motion: Motion, options: FormatOptions, shared: NewRunOptions) -> None:
    """Bull against Bear, checked by a clerk, ruled by a judge.

    The roles are bull, bear, clerk and judge. With no model named, the embedded one plays them, with no key.
    """
    start("decide", motion, options, shared)


def panel(question: Question, options: FormatOptions, shared: NewRunOptions) -> None:
    """Experts write sealed briefs, and a chair draws them together.

    The roles are chair, expert (or expert-1 and so on) and clerk.
    """
    start("panel", question, options, shared)


def solo(motion: Motion, options: FormatOptions, shared: NewRunOptions) -> None:
    """One model argues both sides and rules.

    The roles are solo and clerk.
    """
    start("solo", motion, options, shared)
