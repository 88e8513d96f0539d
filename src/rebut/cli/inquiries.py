"""The commands that find out what the sources say."""

from typing import Annotated, Any

from typer import Argument, Option

from rebut.cli.options import NewRunOptions, pairs, start, with_shared_options


@with_shared_options
def research(
    shared: NewRunOptions,
    question: Annotated[str, Argument(metavar="QUESTION")],
    rounds: Annotated[int | None, Option(metavar="N", help="The most rounds. Default: 6.")] = None,
    pages: Annotated[int | None, Option(metavar="N", help="Pages that each side reads a round. Default: 6.")] = None,
    namespace: Annotated[str | None, Option(metavar="NAME", help="A lasting belief graph to extend.")] = None,
    trust: Annotated[list[str] | None, Option(metavar="SOURCE=WEIGHT", help="1 is usual. Repeatable.")] = None,
) -> None:
    """Both sides research into a belief graph.

    It needs --docs, --web or both. The roles are director, extractor, clerk and judge.
    """
    options: dict[str, Any] = {"rounds": rounds, "pages": pages, "namespace": namespace}
    options["trust"] = pairs(trust, "--trust", "SOURCE=WEIGHT") or None
    start("research", question, options, shared)


@with_shared_options
def check(
    shared: NewRunOptions,
    claim: Annotated[str | None, Argument(metavar="[CLAIM]")] = None,
    claims: Annotated[str | None, Option(metavar="FILE", help="Text, CSV or JSON Lines, with id and claim.")] = None,
) -> None:
    """The clerk alone: label claims, with quotations.

    It needs --docs, --web or both.
    """
    from rebut.formats.check.claim_files import question_and_options

    start("check", *question_and_options(claim, claims), shared)
