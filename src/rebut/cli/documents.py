"""The commands that show how documents would be read, and what is cached of them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from rebut.cli.options import AsJson

if TYPE_CHECKING:
    from rebut.record.blocks import Block
    from rebut.sources.preview import Preview


def sources(
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Files, folders or web addresses, as for --docs.")],
    source: Annotated[str | None, Option(metavar="NAME", help="Show this file's sentences as models get them.")] = None,
    replaces: Annotated[list[str] | None, Option(metavar="NEW=OLD", help="One source replaces another.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what would be read and skipped, with no model."""
    from rebut import api
    from rebut.cli import output
    from rebut.text import one_line

    preview = api.preview(paths, replaces=replaces, source=source)
    if as_json:
        output.print_json(preview)
        return
    if not source:
        output.print_blocks(_overview(preview))
    for passage in preview.passages:
        print()
        for each in passage.sentences:
            print(one_line(f"[{each.id}] {each.quote}") + f"  ({one_line(each.location)})")


def _overview(preview: "Preview") -> Iterator["Block"]:
    from rebut.record.blocks import Heading, Items, Table, Text
    from rebut.text import counted, shorten

    paths = {each.source: each.path for each in preview.read}
    total = f"{counted(len(paths), 'file')}, about {sum(each.tokens for each in preview.read):,} tokens."
    yield Text(label="Would read", text=total if paths else "nothing.")
    if paths:
        yield Table(
            columns=["Path", "Read as", "Title", "Date", "Sentences", "Tables", "Tokens"],
            rows=[
                [each.path, each.reader, shorten(each.title, 60), each.date]
                + [f"{count:,}" for count in (each.sentences, each.tables, each.tokens)]
                for each in preview.read
            ],
        )
    sections = {
        "Replaced": [
            f"{paths.get(each.old, each.old)}, by {paths.get(each.new, each.new)}"
            + (f": “{each.evidence.quote}”" if each.evidence else "")
            for each in preview.replaced
        ],
        "Left out of files that are read": [f"{each.path}: {note}" for each in preview.read for note in each.notices],
        "Skipped": [f"{each.source}: {each.reason}" for each in preview.skipped],
    }
    for title, items in sections.items():
        if items:
            yield from (Heading(text=title), Items(items=items))


def cache(
    clear: Annotated[bool, Option("--clear", help="Delete the indexes that no run has used.")] = False,
    as_json: AsJson = False,
) -> None:
    """Count the cached search indexes, which hold documents' text, or clear them."""
    from rebut.cli import output
    from rebut.record import cache as cached
    from rebut.text import counted

    cached.expire()
    deleted = cached.clear() if clear else 0
    entries = cached.entries()
    unused = sum(not cached.has_run(entry) for entry in entries)
    if as_json:
        output.print_json(
            {"folder": str(cached.cache_root()), "indexes": len(entries), "unused": unused, "deleted": deleted}
        )
        return
    if clear:
        print(f"Deleted {counted(deleted, 'index', 'indexes')} that no run had used.")
    print(f"{cached.cache_root()} holds {counted(len(entries), 'index', 'indexes')}.")
    if unused:
        print(f"No run has used {unused:,} of them. Those expire after a day, or now with --clear.")
