"""The commands that find out what the sources say."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from rebut.cli.jobs import start
from rebut.cli.options import CaseQuestion, FormatOptions, NewRunOptions

FOUND_FAULTS = 4


def research(question: CaseQuestion = "", *, options: FormatOptions, shared: NewRunOptions) -> None:
    """Gather the evidence for and against into a belief graph.

    It needs --docs, --web or both. The roles are director, extractor, clerk and judge.
    """
    start("research", question, options, shared)


def check(
    *,
    claim: Annotated[str | None, Argument(metavar="[CLAIM]")] = None,
    claims: Annotated[str | None, Option(metavar="FILE", help="Text, CSV or JSON Lines, with id and claim.")] = None,
    draft: Annotated[str | None, Option(metavar="FILE", help="A document to audit, statement by statement.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write the draft with comments, as .docx or .html.")
    ] = None,
    fail_on: Annotated[
        Literal["problems", "unconfirmed"] | None,
        Option(metavar="KIND", help="Exit with 4 on any problems, or on anything unconfirmed."),
    ] = None,
    options: FormatOptions,
    shared: NewRunOptions,
) -> None:
    """Label claims, or audit a draft, with quotations.

    It needs --docs, --web or both. A draft needs --docs or --from.
    """
    from rebut import api
    from rebut.cli.output import write
    from rebut.formats.check.claim_files import question_and_options
    from rebut.studies.commented import format_for

    question, listed = question_and_options(claim, claims, draft)
    format = format_for(draft, output) if output else None
    result = start("check", question, options | listed, shared)
    if not isinstance(result, api.CheckResult):
        return
    if output:
        write(api.commented(result.id, format, store=shared.given["store"]), output)
    failing = {"problems": ("refuted", "disputed"), "unconfirmed": ("refuted", "disputed", "unknown")}
    if fail_on and any(checked.label in failing[fail_on] for checked in result.claims):
        raise Exit(FOUND_FAULTS)
