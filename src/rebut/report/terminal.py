"""Blocks as Rich renderables. Text is never parsed as markup, and is stripped of escape sequences."""

from collections.abc import Iterable, Iterator

from rich import box, table
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text as Styled

from rebut.case.claims import Claim, Evidence
from rebut.record.blocks import Block, Claims, Heading, Items, Quotes, Table
from rebut.report import text_plots
from rebut.report.document import claim_tags
from rebut.report.footnotes import Footnotes, Note, Notes, cells, notes_of
from rebut.text import one_line, printable

# Not green and red, which would read as right and wrong.
SIDE_STYLES = {"for": "blue", "against": "magenta", None: ""}


def render(title: str, summary: str, blocks: Iterable[Block], closing: Iterable[Block] = ()) -> RenderableType:
    """Render a memo for the terminal, with `closing` after the footnotes."""
    head = [Styled(one_line(title), "bold underline"), Styled()]
    answer = [Styled(one_line(summary), "bold"), Styled()] if summary else []
    return Group(*head, *answer, *draw(blocks), *draw(closing))


def draw(blocks: Iterable[Block], *, quotes: bool = True) -> Iterator[RenderableType]:
    notes = Footnotes(blocks)
    for block in notes.parts:
        if isinstance(block, Heading):
            yield Styled("\n" + one_line(block.text), "bold underline")
        elif isinstance(block, Notes):
            yield from (
                _hanging(Styled(f"[{number}]", "dim"), _note(note)) for number, note in enumerate(block.notes, 1)
            )
        elif isinstance(block, Claims):
            yield from (_claim(claim, quotes=quotes) for claim in block.claims)
        elif isinstance(block, Quotes):
            yield Group(Styled(one_line(block.label), "cyan"), *map(_quotation, block.evidence))
        elif isinstance(block, Items):
            yield from (_hanging(Styled("-"), Styled(one_line(item))) for item in block.items)
        elif isinstance(block, Table):
            if plot := text_plots.draw(block):
                yield Styled("\n".join([*plot, ""]), no_wrap=True, overflow="crop")
            yield _table(block, notes)
        else:
            label = f"{one_line(block.label)}: " if block.label else ""
            yield Styled.assemble((label, "bold"), printable(block.text), (notes.mark(notes_of(block)), "dim"))


def _note(note: Note) -> RenderableType:
    if isinstance(note, Evidence):
        return _quoted(note)
    inputs = [Styled(": ").join([Styled(one_line(given.text)), *map(_quoted, given.evidence)]) for given in note.inputs]
    return Group(Styled(f"Working: {one_line(note.text)}"), *(_hanging(Styled("-"), given) for given in inputs))


def _claim(claim: Claim, *, quotes: bool) -> RenderableType:
    tags = (f" ({claim_tags(claim)})", "dim" if claim.stands else "yellow")
    lines: list[RenderableType] = [Styled.assemble(one_line(claim.text), tags)]
    if claim.calculation:
        lines.append(Styled.assemble(("Working: ", "dim"), one_line(claim.calculation.working)))
    if claim.reasoning:
        lines.append(Styled.assemble(("Argument: ", "dim"), one_line(claim.reasoning)))
    if claim.failed:
        lines.append(Styled(f"Clerk: {one_line(claim.note)}", "yellow"))
    lines += map(_quotation, claim.evidence if quotes else [])
    return _hanging(Styled(f"{one_line(claim.id):>3}", f"bold {SIDE_STYLES.get(claim.side, 'cyan')}"), Group(*lines))


def _quotation(evidence: Evidence) -> RenderableType:
    return Padding(_quoted(evidence), (0, 0, 0, 2))


def _quoted(evidence: Evidence) -> Styled:
    place = (f" {one_line(evidence.path or evidence.source)}, {one_line(evidence.location)}", "dim")
    return Styled.assemble((f"“{one_line(evidence.quote)}”", "italic"), place)


def _hanging(marker: Styled, body: RenderableType) -> RenderableType:
    grid = table.Table.grid(table.Column(no_wrap=True), table.Column(overflow="fold"), padding=(0, 1))
    grid.add_row(marker, body)
    return grid


def _table(block: Table, notes: Footnotes) -> RenderableType:
    columns = (table.Column(Styled(one_line(name)), overflow="fold") for name in block.columns)
    drawn = table.Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, show_lines=bool(block.evidence))
    for row in cells(block):
        drawn.add_row(*(Styled.assemble(one_line(text), (notes.mark(cited), "dim")) for text, cited in row))
    return drawn
