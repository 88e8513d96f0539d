"""Tables that are typed in text: with bars, with tabs, or in columns lined up by spaces."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

from rebut.readers.content import Paragraph, Part
from rebut.readers.rows import Row
from rebut.readers.tables.boxes import Block, Grid, placed
from rebut.readers.tables.stacks import unstacked
from rebut.readers.values import kind_of

_MAX_LINE = 20_000
_RULE = re.compile(r"(?=.*[-=─═]{2}|.*-.*\|)[-=+|:\s─-╿]+")
_BAR = re.compile(r"(?<!\\)[|│]")
_GAP = re.compile(r"\S(?:  +|\t+)\S")
_CHUNK = re.compile(r"\S+(?: \S+)*")
_MARKER = re.compile(r"[-*•]|\(?\w{1,3}[.)]|[\d.]+\.")


def typed_parts(
    text: str, tidy: Callable[[str], str] = str, known: Mapping[int, tuple[int, list[Block]]] = {}
) -> list[Part]:
    """Split text into parts, each line in its place, except for its tables. `tidy` removes a cell's markup.

    `known` has what the caller has read already: for a first line, the line after it and the blocks.
    """
    lines = text.split("\n")
    blocks: list[Block] = []
    spans = [(0, 0)]
    for start, end, found in _tables(lines, tidy, known):
        blocks += [*_nearby(lines, spans[-1][1], start), *found]
        spans.append((start, end))
    if len(spans) > 1:
        blocks += _nearby(lines, spans[-1][1], len(lines))
    spans.append((len(lines), len(lines)))
    # The paragraphs near a table served only to give it a caption. The text itself is taken whole.
    inside = {f"line {index + 1}" for start, end in spans for index in range(start, end)}
    parts = [part for part in placed(blocks) if _location(part) in inside]
    parts += [Paragraph("\n".join(lines[start:end]), f"line {start + 1}") for (_, start), (end, _) in pairwise(spans)]
    return sorted(parts, key=lambda part: int(_location(part).removeprefix("line ")))


def _location(part: Part) -> str:
    if isinstance(part, Paragraph):
        return part.location
    return part.rows[0].location if part.rows else ""


def _nearby(lines: list[str], start: int, end: int) -> Iterator[Paragraph]:
    """Yield the lines at each end of the text between two tables, which may be their captions or units."""
    for index in range(start, end):
        line = lines[index]
        if (index < start + 8 or index >= end - 8) and line.strip() and not _RULE.fullmatch(line[:200]):
            is_underlined = index + 1 < end and _RULE.fullmatch(lines[index + 1][:200])
            yield Paragraph(line, f"line {index + 1}", "heading" if is_underlined or line[0] == "#" else "paragraph")


def _tables(
    lines: list[str], tidy: Callable[[str], str], known: Mapping[int, tuple[int, list[Block]]]
) -> Iterator[tuple[int, int, list[Block]]]:
    start = 0
    while start < len(lines):
        if start in known:
            yield start, *known[start]
            start = known[start][0]
            continue
        barred = bool(_BAR.search(lines[start])) or lines[start].lstrip().startswith(("+-", "+=", "┌"))
        end, opens = start, _BAR if barred else _GAP
        while end < len(lines) and end not in known and len(line := lines[end]) < _MAX_LINE:
            if not (opens.search(line) or ((barred or end > start) and _RULE.fullmatch(line))):
                break
            end += 1
        numbered = {index: lines[index] for index in range(start, end)}
        if end - start > 1 and (rows := _barred(numbered, tidy) if barred else _aligned(numbered, tidy)):
            yield start, end, [Grid(list(_unstacked(rows)))]
        start = max(end, start + 1)


def _unstacked(rows: list[Row]) -> Iterator[Row]:
    for number, row in enumerate(rows):
        for cells in unstacked(row.cells, is_first=not number, is_header=row.header):
            yield replace(row, cells=cells)


def _barred(lines: dict[int, str], tidy: Callable[[str], str]) -> list[Row]:
    rules = [index for index, line in lines.items() if _RULE.fullmatch(line) and not re.search(r"\|\s*-\s+\|", line)]
    ruled = set(rules)
    # Where each row has its own rule, the lines between two rules are one row.
    boxed = len(rules) > 3 and lines[rules[0]].lstrip().startswith("+")
    rows: list[Row] = []
    for index, line in lines.items():
        if index in ruled:
            if rows and not rows[0].header and len(rows) <= 3 and index + 1 in lines and (not boxed or "=" in line):
                for row in rows:
                    row.header = True
            continue
        bare = re.sub(r"^[>\s]*[|│]?|(?<!\\)[|│]\s*$", "", line)
        cells = [tidy(cell.replace("\\|", "|").strip()) for cell in _BAR.split(bare)]
        if boxed and rows and index - 1 not in ruled and len(cells) == len(rows[-1].cells):
            rows[-1].cells = [f"{above} {below}".strip() for above, below in zip(rows[-1].cells, cells, strict=True)]
        else:
            rows.append(Row([*cells], f"line {index + 1}"))
    regular = len({len(row.cells) for row in rows}) == 1 and len(rows) > 2 and len(rows[0].cells) > 1
    return rows if len(rows) > 1 and (rules or (regular and _has_figures(rows))) else []


def _aligned(lines: dict[int, str], tidy: Callable[[str], str]) -> list[Row]:
    """Read columns that are parted by tabs, or by gutters that run down the whole block. One must hold figures."""
    texts = {index: line for index, line in lines.items() if not _RULE.fullmatch(line)}
    if all("\t" in line.strip() for line in texts.values()):
        split = {index: [cell.strip() for cell in line.split("\t")] for index, line in texts.items()}
        if len({len(cells) for cells in split.values()}) > 1:
            return []
    else:
        chunks = {index: list(_CHUNK.finditer(line.expandtabs())) for index, line in texts.items()}
        columns: list[tuple[int, int]] = []
        for start, end in sorted({chunk.span() for found in chunks.values() for chunk in found}):
            if columns and start <= columns[-1][1]:
                start, end = columns[-1][0], max(end, columns.pop()[1])
            columns.append((start, end))
        if len(columns) != max(map(len, chunks.values()), default=0):
            return []
        split = {
            index: [line.expandtabs()[start:end].strip() for start, end in columns] for index, line in texts.items()
        }
    rows = [Row([tidy(cell) for cell in cells], f"line {index + 1}") for index, cells in split.items()]
    is_list = all(_MARKER.fullmatch(cells[0]) for cells in split.values())
    is_ruled = len(texts) < len(lines)
    return rows if len(rows) > 1 and not is_list and (is_ruled or (len(rows) > 2 and _has_figures(rows))) else []


def _has_figures(rows: list[Row]) -> bool:
    figures = sum(any(kind_of(str(cell)) == "figure" for cell in row.cells[1:]) for row in rows[:30])
    return figures * 2 >= len(rows[:30])
