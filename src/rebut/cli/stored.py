"""The commands that read or delete stored runs."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rebut.cli.options import AsJson, OutputFile, RunId, StoreUrl, TableName
from rebut.errors import InputError


def runs(store: StoreUrl = None, as_json: AsJson = False) -> None:
    """List the stored runs, newest first."""
    from rebut import api
    from rebut.cli import output

    output.print_runs(api.runs(store=store), as_json=as_json)


def show(
    run: RunId,
    transcript: Annotated[bool, Option("--transcript", help="Show every turn.")] = False,
    calls: Annotated[bool, Option("--calls", help="Show every prompt and raw reply.")] = False,
    source: Annotated[str | None, Option(metavar="NAME", help="Show a source as the run read it.")] = None,
    store: StoreUrl = None,
    as_json: AsJson = False,
) -> None:
    """Show a stored run's memo, or the record behind it."""
    from rebut import api
    from rebut.cli import output

    if source is not None:
        output.print_source(api.source_text(run, source, store=store), as_json=as_json)
    elif transcript or calls:
        output.print_record(api.audit(run, store=store), transcript=transcript, calls=calls, as_json=as_json)
    else:
        output.print_result(api.show(run, store=store), as_json=as_json)


def export(
    run: Annotated[list[str], Argument(metavar="RUN...", help="A run's id or its prefix. With --site, one or more.")],
    format: Annotated[
        str | None, Option("--format", "-f", metavar="KIND", help="markdown, html, docx, pdf, xlsx, json or csv.")
    ] = None,
    output: OutputFile = None,
    table: TableName = "ratings",
    site: Annotated[Path | None, Option(metavar="DIR", help="Write the web app's pages as a static site.")] = None,
    with_prompts: Annotated[
        bool, Option("--with-prompts", help="Add the prompts and raw replies, and so whole files, to JSON or a site.")
    ] = False,
    store: StoreUrl = None,
    as_json: AsJson = False,
) -> None:
    """Write a run as a memo, a workbook, JSON, CSV or a site."""
    from rebut import api
    from rebut.cli.output import print_json, write

    if (site and (format or output)) or (not site and len(run) > 1):
        raise InputError("Export one run with --format or -o, or any number with --site alone.")
    if site:
        written = api.export_site(run, site, with_prompts=with_prompts, store=store)
        print(f"Wrote {site}", file=sys.stderr)
        if as_json:
            print_json({"site": str(site), "runs": written})
    else:
        kind = format or ("json" if as_json else (output.suffix[1:] if output else "") or "markdown")
        write(api.export(run[0], kind, table=table, with_prompts=with_prompts, store=store), output)


def cases(store: StoreUrl = None, as_json: AsJson = False) -> None:
    """List the cases, with each question's current answer."""
    from rebut import api
    from rebut.cli import output

    output.print_cases(api.cases(store=store), as_json=as_json)


def adopt(run: RunId, store: StoreUrl = None, as_json: AsJson = False) -> None:
    """Make a what-if the latest state of its case."""
    from rebut import api
    from rebut.cli import output

    adopted = api.adopt(run, store=store)
    if as_json:
        output.print_json({"adopted": adopted})
    else:
        print(f"The case now goes on from run {adopted}")


def delete(
    run: RunId,
    source: Annotated[
        str | None, Option(metavar="NAME", help="Erase only this file from the case, and all text taken from it.")
    ] = None,
    store: StoreUrl = None,
    as_json: AsJson = False,
) -> None:
    """Delete a run, a whole case, or one source of a case."""
    from rebut import api
    from rebut.cli import output
    from rebut.text import one_line

    deleted = api.delete(run, source=source, store=store)
    if as_json:
        output.print_json({"deleted": deleted})
    else:
        print(f"Deleted {deleted}" if source is None else f"Erased {one_line(deleted)} and the text taken from it")
