"""The commands that read or delete stored runs."""

from typing import Annotated

from typer import Option

from rebut.cli.options import AsJson, OutputFile, RunId, StoreUrl, TableName


def runs(store: StoreUrl = None, as_json: AsJson = False) -> None:
    """List the stored runs, newest first."""
    from rebut import public as api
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
    from rebut import public as api
    from rebut.cli import output

    if source is not None:
        output.print_source(api.source_text(run, source, store=store), as_json=as_json)
    elif transcript or calls:
        output.print_record(api.audit(run, store=store), transcript=transcript, calls=calls, as_json=as_json)
    else:
        output.print_result(api.show(run, store=store), as_json=as_json)


def export(
    run: RunId,
    format: Annotated[str | None, Option("--format", "-f", metavar="KIND", help="markdown, json, html or csv.")] = None,
    output: OutputFile = None,
    table: TableName = "ratings",
    store: StoreUrl = None,
    as_json: AsJson = False,
) -> None:
    """Write a run as Markdown, JSON, one HTML file or CSV."""
    from rebut import public as api
    from rebut.cli.output import write

    ending = output.suffix[1:] if output else ""
    write(api.export(run, format or ("json" if as_json else ending or "markdown"), table=table, store=store), output)


def delete(run: RunId, store: StoreUrl = None, as_json: AsJson = False) -> None:
    """Delete a run, and source text that only it uses."""
    from rebut import public as api
    from rebut.cli import output

    deleted = api.delete(run, store=store)
    if as_json:
        output.print_json({"deleted": deleted})
    else:
        print(f"Deleted run {deleted}")
