"""Blocks as Rich renderables. Text is never parsed as markup, and is stripped of escape sequences."""

from collections.abc import Iterable, Iterator

from rich import box, table
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text as Styled

from rebut.record.blocks import Block, Claim, Claims, Evidence, Heading, Items, Quotes, Table
from rebut.report.document import claim_tags
from rebut.text import one_line, printable

# Not green and red, which would read as right and wrong.
SIDE_STYLES = {"for": "blue", "against": "magenta", None: ""}


def render(title: str, summary: str, blocks: Iterable[Block]) -> RenderableType:
    head = [Styled(one_line(title), "bold underline"), Styled()]
    answer = [Styled(one_line(summary), "bold"), Styled()] if summary else []
    return Group(*head, *answer, *draw(blocks))


def draw(blocks: Iterable[Block], *, quotes: bool = True) -> Iterator[RenderableType]:
    for block in blocks:
        if isinstance(block, Heading):
            yield Styled("\n" + one_line(block.text), "bold underline")
        elif isinstance(block, Claims):
            yield from (_claim(claim, quotes=quotes) for claim in block.claims)
        elif isinstance(block, Quotes):
            yield Group(Styled(one_line(block.label), "cyan"), *map(_quotation, block.evidence))
        elif isinstance(block, Items):
            yield from (_hanging(Styled("-"), Styled(one_line(item))) for item in block.items)
        elif isinstance(block, Table):
            yield _table(block)
        else:
            label = f"{one_line(block.label)}: " if block.label else ""
            yield Styled.assemble((label, "bold"), printable(block.text))


def _claim(claim: Claim, *, quotes: bool) -> RenderableType:
    tags = (f" ({claim_tags(claim)})", "dim" if claim.stands else "yellow")
    lines: list[RenderableType] = [Styled.assemble(one_line(claim.text), tags)]
    if claim.reasoning:
        lines.append(Styled.assemble(("Argument: ", "dim"), one_line(claim.reasoning)))
    if claim.failed:
        lines.append(Styled(f"Clerk: {one_line(claim.note)}", "yellow"))
    lines += map(_quotation, claim.evidence if quotes else [])
    return _hanging(Styled(f"{one_line(claim.id):>3}", f"bold {SIDE_STYLES[claim.side]}"), Group(*lines))


def _quotation(evidence: Evidence) -> RenderableType:
    place = (f" {one_line(evidence.source)}, {one_line(evidence.location)}", "dim")
    return Padding(Styled.assemble((f"“{one_line(evidence.quote)}”", "italic"), place), (0, 0, 0, 2))


def _hanging(marker: Styled, body: RenderableType) -> RenderableType:
    grid = table.Table.grid(table.Column(no_wrap=True), table.Column(overflow="fold"), padding=(0, 1))
    grid.add_row(marker, body)
    return grid


def _table(block: Table) -> RenderableType:
    columns = (table.Column(Styled(one_line(name)), overflow="fold") for name in block.columns)
    drawn = table.Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in block.rows:
        drawn.add_row(*(Styled(one_line(cell)) for cell in row))
    return drawn
