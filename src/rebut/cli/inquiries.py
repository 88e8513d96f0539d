"""The commands that find out what the sources say."""

from typing import Annotated

from typer import Argument, Option

from rebut.cli.jobs import start
from rebut.cli.options import CaseQuestion, FormatOptions, NewRunOptions


def research(question: CaseQuestion = "", *, options: FormatOptions, shared: NewRunOptions) -> None:
    """Gather the evidence for and against into a belief graph.

    It needs --docs, --web or both. The roles are director, extractor, clerk and judge.
    """
    start("research", question, options, shared)


def check(
    *,
    claim: Annotated[str | None, Argument(metavar="[CLAIM]")] = None,
    claims: Annotated[str | None, Option(metavar="FILE", help="Text, CSV or JSON Lines, with id and claim.")] = None,
    options: FormatOptions,
    shared: NewRunOptions,
) -> None:
    """The clerk alone: label claims, with quotations.

    It needs --docs, --web or both.
    """
    from rebut.formats.check.claim_files import question_and_options

    question, listed = question_and_options(claim, claims)
    start("check", question, options | listed, shared)
