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
    from rebut.cli.live import LiveView
    from rebut.text import one_line

    with LiveView(output.console(stderr=True)) as view:
        preview = api.preview(paths, replaces=replaces, source=source, on_event=view)
    if as_json:
        output.print_json(preview)
        return
    if not source:
        output.print_blocks(_overview(preview))
    for passage in preview.passages:
        print()
        for sentence in passage.sentences:
            print(one_line(f"[{sentence.id}] {sentence.quote}") + f"  ({one_line(sentence.location)})")


def _overview(preview: "Preview") -> Iterator["Block"]:
    from rebut.record.blocks import Heading, Items, Table, Text
    from rebut.text import counted, shorten

    paths = {file.source: file.path for file in preview.read}
    total = f"{counted(len(paths), 'file')}, about {sum(file.tokens for file in preview.read):,} tokens."
    yield Text(label="Would read", text=total if paths else "nothing.")
    if paths:
        yield Table(
            columns=["Path", "Read as", "Title", "Date", "Sentences", "Tables", "Tokens"],
            rows=[
                [file.path, file.reader, shorten(file.title, 60), file.date]
                + [f"{count:,}" for count in (file.sentences, file.tables, file.tokens)]
                for file in preview.read
            ],
        )
    sections = {
        "Replaced": [
            f"{paths.get(replacement.old, replacement.old)}, by {paths.get(replacement.new, replacement.new)}"
            + (f": “{replacement.evidence.quote}”" if replacement.evidence else "")
            for replacement in preview.replaced
        ],
        "Left out of files that are read": [f"{file.path}: {note}" for file in preview.read for note in file.notices],
        "Skipped": [f"{skipped.source}: {skipped.reason}" for skipped in preview.skipped],
    }
    for title, items in sections.items():
        if items:
            yield from (Heading(text=title), Items(items=items))


def cache(
    clear: Annotated[bool, Option("--clear", help="Delete the indexes that no run has used.")] = False,
    as_json: AsJson = False,
) -> None:
    """Count or clear the cached text of your documents."""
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
