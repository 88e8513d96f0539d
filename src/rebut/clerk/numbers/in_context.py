"""The figures that a source gives, read with the help of what stands around them: a table's names, and its scale."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from rebut.clerk.numbers.parse import CURRENCY, LETTERS, SCALES, Figure, find_figures, fold
from rebut.text import words

SAMPLE = 2_000  # Characters of a document from which its way of writing numbers is told.
_SCALE_WORD = "|".join(word for word, value in SCALES.items() if value >= 1_000)
_STATED_SCALE = re.compile(
    rf"(?:(?:{CURRENCY}) ?|\bin |\()(?P<word>{_SCALE_WORD})(?![a-z])"
    rf"|(?<![\d ])(?<![a-z]) ?(?P<before>{_SCALE_WORD})\.? (?:of )?(?:{CURRENCY})|(?P<han>[万萬亿億千])[元円]"
    rf"|(?:{CURRENCY}) ?(?P<letter>{'|'.join(LETTERS)})\b|\b(?P<prefix>[kmt]) ?(?:eur|usd|gbp|chf|[€$£])(?! ?\w)"
    r"|(?P<zeros>(?<![\d.,])(?<!\d[ '’])000s?\b(?![.,]\d))"
)
_NOT_SCALED = re.compile(r"%|\b(?:per|price|rate|ratio|margin|eps|year|date|staff|employees|headcount)\b")
_CELL = re.compile(r"(?:^|(?<=; ))(?:(?P<name>[^;]*?): )?(?P<value>[^;]*)")
_RATIO = re.compile(r" (?:in|of|out of)(?: the| every)? |/")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_NAMED = re.compile(
    rf"\b(?:(?P<ordinal>{_ORDINALS.replace(' ', '|')})|(?P<two>both|twice|doubled?)|(?P<half>half|halved)"
    r"|(?P<month>january|february|march|april|june|july|august|september|october|november|december"
    rf"|{_MONTHS.replace(' ', '|')}))\b"
    r"|(?P<version>\d+\.\d+)(?=\.\d)|\b(?P<one>an?) (?=year|month|week|day|hour|decade)"
)
_UNITS = frozenset([*SCALES, *LETTERS, *words("000 000s usd eur gbp of in the and a per for to by at on no")])


@dataclass(frozen=True)
class Cell:
    """Where a figure stands in a table. Names are sets of word stems."""

    table: str
    column: frozenset[str]
    row: frozenset[str]
    shown: str  # The column's name as it is written.


@dataclass(frozen=True)
class SourceFigure:
    """A figure that a source gives."""

    figure: Figure
    cell: Cell | None = None
    unscaled: bool = False  # It is the bare number of a table that counts in thousands or millions.


@lru_cache(maxsize=8_192)
def source_figures(text: str, before: str = "", within: str = "") -> tuple[SourceFigure, ...]:
    """Read the figures of one sentence.

    `before` is the text that leads up to it, and `within` a sample of its document.
    """
    found = find_figures(text, within)
    placed, scale = _in_row(text, found, before), stated_scale(f"{before} {text}") if found else 1
    read = (given for figure in found for given in placed.get(figure) or _rescaled(SourceFigure(figure), scale, False))
    return (*read, *map(SourceFigure, _implied(fold(text), found)))


def source_figures_in(text: str) -> list[SourceFigure]:
    """Read the figures of a text of any length, in which a table's rows have blank lines between them."""
    paragraphs = text.split("\n\n")
    sample = text[:SAMPLE] if paragraphs[1:] else ""
    return [
        given
        for before, paragraph in pairwise(["", *paragraphs])
        for given in source_figures(paragraph, before, sample)
    ]


def stated_scale(text: str) -> int:
    """Return what the last heading such as "USD thousands" or "£m" in a text multiplies its figures by."""
    scale = 1
    for match in _STATED_SCALE.finditer(fold(text)):
        scale = (SCALES | LETTERS).get(match[str(match.lastgroup)], 1_000)
    return scale


def cell_scale(column: str, label: str, caption: str, before: str) -> tuple[int, bool]:
    """Return a cell's scale, and whether that is certain. A table's scale may not be meant for its prices or rates."""
    if (own := next((scale for scale in map(stated_scale, (column, label)) if scale > 1), 1)) > 1:
        return own, True
    if (scale := stated_scale(caption)) > 1:
        return scale, not _NOT_SCALED.search(fold(f"{column} {label}"))
    return stated_scale(before), False


def stems(text: str) -> frozenset[str]:
    return frozenset(
        re.sub(r"(?<=[a-z]{3})(?:ings?|e[ds]?|s)$", "", word)[:5] for word in words(text) if word not in _UNITS
    )


def _in_row(text: str, found: list[Figure], before: str) -> dict[Figure, list[SourceFigure]]:
    """Place a row's figures in their cells.

    A row's sentence is `Caption — Name: value; Name: value`, and any other sentence gives nothing.
    """
    caption, dash, _ = text.partition(" — ")
    offset = len(caption + dash) if dash and "; " not in caption else 0
    caption, cells = text[:offset], [cell for cell in _CELL.finditer(text[offset:]) if cell["value"]]
    if len(cells) < 2 or not any(cell["name"] for cell in cells):
        return {}
    label, placed = cells[0]["value"], {}
    for figure in found:
        cell = next((cell for cell in cells if cell.start("value") <= figure.start - offset < cell.end()), None)
        if cell is None or len(cell["value"]) > len(figure.written) + 8 or (cell is cells[0] and figure.is_year):
            continue
        name = cell["name"] or ""
        kind = "percent" if figure.kind == "plain" and "%" in name else figure.kind
        given = SourceFigure(replace(figure, kind=kind), Cell(caption, stems(name), stems(label), name))
        placed[figure] = _rescaled(given, *cell_scale(name, label, caption, before))
    return placed


def _rescaled(given: SourceFigure, scale: int, certain: bool) -> list[SourceFigure]:
    figure = given.figure
    if scale == 1 or figure.scaled or figure.kind in ("percent", "label", "months", "minutes"):
        return [given]
    return [replace(given, figure=replace(figure.times(scale), scaled=True)), replace(given, unscaled=certain)]


def _implied(text: str, found: list[Figure]) -> Iterator[Figure]:
    """Yield what a sentence gives without writing it as a figure: "half", "3 of 5", "a year", a month's number."""
    for match in _NAMED.finditer(text):
        said = match[str(match.lastgroup)]
        figure = Figure(said, match.start(), match.end(), (), kind="label")
        if match["half"]:
            yield replace(figure, values=(Decimal(50),), kind="percent")
        elif match["one"]:
            yield from find_figures(f"1 {text[match.end() : match.end() + 8]}")[:1]
        elif match["version"]:
            yield replace(figure, values=(Decimal(said),))
        else:
            names, name = (_MONTHS, said[:3]) if match["month"] else (_ORDINALS, said)
            yield replace(figure, values=(Decimal(2 if match["two"] else names.split().index(name) + 1),))
    for part, whole in pairwise(found):
        if (share := ratio(part, whole, text)) is not None:
            yield replace(part, values=(share,), kind="percent")


def ratio(part: Figure, whole: Figure, text: str) -> Decimal | None:
    """Return the percentage that "3 of 5" or "one in four" comes to."""
    joined = _RATIO.fullmatch(text, part.end, whole.start) and not whole.is_year and part.kind != "percent"
    return 100 * part.values[0] / whole.values[0] if joined and 0 < part.values[0] < whole.values[0] else None
