"""What a memo says of its sources: which were read, which the verdict leaves out, and what to call each."""

import os
import re
from collections.abc import Iterator

from rebut.case.claims import Evidence
from rebut.case.sources import file_name, is_statement, short_names
from rebut.record.blocks import Block, Heading, Items, Table, Text
from rebut.record.results import FileRead, Sources
from rebut.remedies import change_text
from rebut.report.footnotes import with_quotations
from rebut.report.sharing.private import UNCITED
from rebut.text import counted, listed, shorten

REPLACED = "Replaced"
_LISTED_FILES = 40
_LISTED_UNSEEN = 500


def left_out_lines(sources: Sources, most: int) -> Iterator[Text]:
    """List what the verdict does not take into account. Hidden files and lock files appear only with the sources."""
    folder = _shared_folder(sources)
    skipped = [file.source for file in sources.skipped if not file.is_clutter]
    unseen = [name for name in sources.unseen if all(name != replacement.old for replacement in sources.replaced)]
    groups = {"Not read": skipped, "Shown to no model": unseen, REPLACED: _replaced(sources)}
    for label, names in groups.items():
        if names:
            named = _listed([name.removeprefix(folder) for name in names], most)
            yield Text(label=label, text=named if most else f"{counted(len(names), 'file')}, named under Sources")
    if in_part := _seen_in_part(sources, most):
        yield Text(label="Seen in part", text=in_part)
    if sources.proposed:
        short = short_names({file.source: file.path for file in sources.read})
        asked = [
            f"Does {short.get(pair.new, pair.new)} replace {short.get(pair.old, pair.old)}?"
            for pair in sources.proposed
        ]
        text = _listed(asked, most) if most else f"{counted(len(asked), 'replacement')} to confirm, under Notes"
        yield Text(label="Both stand until you say", text=text)
    if sources.unnamed:
        for label, count in {"Not read": sources.unnamed.skipped, "Shown to no model": sources.unnamed.unseen}.items():
            if count:
                yield Text(label=label, text=counted(count, "file"))


def _replaced(sources: Sources) -> list[str]:
    """List the replacements. An export does not name a file that nothing cites."""
    folder = _shared_folder(sources)

    def name(source: str, if_uncited: str) -> str:
        return if_uncited if source.startswith(UNCITED) else source.removeprefix(folder)

    return [f"{name(pair.old, 'an earlier file')} (by {name(pair.new, 'a later file')})" for pair in sources.replaced]


def _seen_in_part(sources: Sources, most: int) -> str:
    """Say how much models saw of each file that they saw only part of. It names `most` files at most."""
    replaced, folder = {replacement.old for replacement in sources.replaced}, _shared_folder(sources)
    shares = {name: share for name, share in sources.coverage.items() if 0 < share < 1 and name not in replaced}
    if not shares:
        return ""
    parts = [f"{_percent(share)} of {name.removeprefix(folder)}" for name, share in list(shares.items())[:most]]
    if rest := list(shares.values())[most:]:
        amount = " to ".join(dict.fromkeys([_percent(min(rest)), _percent(max(rest))]))
        parts.append(f"{amount} of {counted(len(rest), 'other file' if most else 'file')}")
    return f"the models saw {listed(parts)}"


def _percent(share: float) -> str:
    return "under 1%" if share < 0.01 else f"{min(share, 0.99):.0%}"


def _listed(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + (f", and {len(names) - most:,} more" if len(names) > most else "")


def sources_section(sources: Sources) -> Iterator[Block]:
    uncited = sources.unnamed.read if sources.unnamed else 0
    if not (sources.read or uncited):
        return
    folder = _shared_folder(sources)
    names = [file.source.removeprefix(folder) + _particulars(file) for file in sources.read]
    yield Heading(text="Sources")
    if names:
        label = f"{'Cited' if sources.unnamed else 'Read'} {counted(len(names), 'source')}"
        label += f" in {folder}" if folder else ""
        yield Text(label=label, text=f"the first {_LISTED_FILES} are" if len(names) > _LISTED_FILES else "")
        yield Items(items=names[:_LISTED_FILES])
    if uncited:
        yield Text(label="Read, but not cited", text=counted(uncited, "file"))
    if replaced := _replaced(sources):
        yield Text(label=REPLACED, text=_listed(replaced, _LISTED_UNSEEN))
    if in_part := _seen_in_part(sources, _LISTED_FILES):
        yield Text(label="Seen in part", text=in_part)
    if sources.unseen:
        unseen = [name.removeprefix(folder) for name in sources.unseen]
        yield Text(label="Shown to no model", text=_listed(unseen, _LISTED_UNSEEN))
    if sources.skipped:
        yield Items(items=[f"Skipped {file.source.removeprefix(folder)}: {file.reason}." for file in sources.skipped])


def _particulars(file: FileRead) -> str:
    told = [
        file.title and f"“{shorten(file.title, 80)}”",
        file.date,
        f"{file.documents:,} documents" if file.documents > 1 else "",
    ]
    return f" ({', '.join(filter(None, told))})" if any(told) else ""


def _shared_folder(sources: Sources) -> str:
    if sources.unnamed:  # An export's paths are already those within the folder.
        return ""
    # A web page is in no folder, and nor is a statement or a file that was uploaded alone.
    in_folders = [file.source for file in sources.read if file_name(file.source) != file.source]
    folder = re.sub(r"[^/\\]*$", "", os.path.commonprefix(in_folders))  # noqa: RUF071  Cut back to a folder.
    return "" if folder == "/" else folder


def _footnote_names(sources: Sources) -> dict[str, str]:
    """Name a web page by its title with its address, and a file by enough of its path."""
    names = short_names({file.source: file.path for file in sources.read})
    for file in sources.read:
        if file.title and file.source.startswith(("http://", "https://")):
            names[file.source] = f"{shorten(file.title, 80)} ({file.source})"
        elif is_statement(file.source):
            names[file.source] = file.source.removesuffix(".txt")
    return names


def with_short_names(blocks: list[Block], sources: Sources) -> list[Block]:
    """Leave out the folder that the Sources section names. A quotation's `path` becomes what a reader calls it."""
    folder, names = _shared_folder(sources), _footnote_names(sources)

    def short(text: str) -> str:
        return change_text(text, lambda part: part.replace(f" {folder}", " "))

    def renamed(quoted: Evidence, _: str) -> Evidence:
        source = quoted.source.removeprefix(folder)
        return quoted.model_copy(update={"source": source, "path": names.get(quoted.source, source)})

    blocks = [with_quotations(block, renamed) for block in blocks]
    for block in blocks:
        if isinstance(block, Text):
            block.label, block.text = short(block.label), short(block.text)
        elif isinstance(block, Items):
            block.items = list(map(short, block.items))
        elif isinstance(block, Table):
            block.rows = [[short(cell).removeprefix(folder) for cell in row] for row in block.rows]
    return blocks
