"""Blocks as a PDF, set by Typst in this machine's fonts. Text reaches the template as data, never as markup."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, replace
from importlib.resources import as_file, files

import typst

from rebut.errors import InputError
from rebut.record.blocks import Block
from rebut.report.paper import PrintGrid, PrintLine, Span, lay_out, line
from rebut.text import shorten

_MOST_WITHOUT_A_FONT = 0.05  # Of the memo's characters.
_NOT_SHOWN = re.compile(r'the text `"(.+?)"`')
_RUST_ESCAPE = re.compile(r"\\u\{(\w+)\}")
_REMEDY = "Install a font that has them, such as Noto, or export as DOCX or HTML."


def render(title: str, summary: str, blocks: Iterable[Block], *, dateline: str = "") -> bytes:
    """Set the memo as a PDF. A few characters that no font has are written as their codes, with a warning.

    With many, it refuses.
    """
    pieces = lay_out(title, summary, blocks, dateline)
    try:
        return _compile(pieces)
    except typst.TypstError as error:
        named = "".join(_NOT_SHOWN.findall(error.diagnostic))
    missing = dict.fromkeys(
        character
        for character in _RUST_ESCAPE.sub(lambda code: chr(int(code[1], 16)), named)
        if not character.isascii()
    )
    text = "".join(span.text for piece in pieces for paragraph in _lines(piece) for span in paragraph.spans)
    if sum(character in missing for character in text) > len(text) * _MOST_WITHOUT_A_FONT:
        examples = shorten("".join(missing), 12)
        raise InputError(f"No font on this machine has this memo's characters, such as {examples}. {_REMEDY}")
    codes = {ord(character): f"[U+{ord(character):04X}]" for character in missing}
    for piece in pieces:
        for paragraph in _lines(piece):
            paragraph.spans[:] = [replace(span, text=span.text.translate(codes)) for span in paragraph.spans]
    warning = f"Some characters had no font, and are written as their Unicode numbers. {_REMEDY}"
    pieces.insert(1, line("text", Span(warning, "quiet")))
    try:
        return _compile(pieces)
    except typst.TypstError as error:
        raise InputError(f"This memo cannot be set as a PDF: {error.message}. Export it as DOCX or HTML.") from error


def _compile(pieces: list[PrintLine | PrintGrid]) -> bytes:
    """Compile to PDF/A, which forbids the empty box that would otherwise stand for a character without a font."""
    data = json.dumps(list(map(asdict, pieces)))
    with as_file(files("rebut.report") / "templates" / "memo.typ") as template:
        return typst.compile(template, sys_inputs={"pieces": data}, pdf_standards=["a-2b"])


def _lines(piece: PrintLine | PrintGrid) -> list[PrintLine]:
    return [cell for row in piece.rows for cell in row] if isinstance(piece, PrintGrid) else [piece]
