"""PDF files: paragraphs in reading order, without running headers, footers or page numbers."""

import re
import threading
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any

from rebut.record.documents import Document
from rebut.sources.readers.plain import Unreadable, marked
from rebut.text import UNSPACED, storable

MAX_PAGES = 5_000
_PDFIUM = threading.Lock()  # PDFium is not thread-safe.
_BREAK = "\ufffe"  # PDFium's mark for a hyphen at the end of a line.
_LINE = re.compile(f"[^\r\n{_BREAK}\\s][^\r\n{_BREAK}]*{_BREAK}?")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
_WRAPPED_UNSPACED = re.compile(f"(?<=[{UNSPACED}，。])\n(?=[{UNSPACED}])")


@dataclass(frozen=True)
class _Line:
    text: str
    bottom: float
    size: float
    in_margin: bool


def read_pdf(data: bytes) -> list[Document]:
    import pypdfium2

    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            if len(pdf) > MAX_PAGES:
                raise Unreadable(f"it has more than {MAX_PAGES:,} pages; split it")
            pages = [_lines(page) for page in pdf]
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower() or "security" in str(error).lower()
        reason = "it is encrypted; save a copy without a password" if locked else "it is corrupt, or not a PDF"
        raise Unreadable(reason) from error
    if not any(pages):
        raise Unreadable("it has no text layer, so it is probably scanned; run OCR on it first")
    texts = [_reflow(_footnotes_last(lines)) for lines in _without_furniture(pages)]
    compounds = set(re.findall(r"\b\w+-\w+", " ".join(texts).lower()))
    return [marked((f"page {n}", _mend_hyphens(text, compounds)) for n, text in enumerate(texts, 1))]


def _lines(page: Any) -> list[_Line]:
    """Lines in the order in which the file draws them, which follows the columns."""
    width, height = page.get_size()
    characters = page.get_textpage()
    last = characters.count_chars() - 1
    lines = []
    for match in _LINE.finditer(characters.get_text_range()):
        # Raised footnote numbers and run-in headings have other sizes, so sample several characters.
        inked = [min(n, last) for n, character in enumerate(match.group(), match.start()) if not character.isspace()]
        boxes = [characters.get_charbox(inked[len(inked) * n // 5], loose=True) for n in range(5)]
        left, bottom, size = boxes[0][0], median(box[1] for box in boxes), median(box[3] - box[1] for box in boxes)
        in_margin = bottom > 0.92 * height or bottom + size < 0.09 * height or left < 0.05 * width
        lines.append(_Line(storable(match.group().strip()), bottom, size, in_margin))
    page.close()
    return lines


def _without_furniture(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Drop page numbers, and margin lines that recur on other pages with at most their numbers changed."""

    def shape(line: _Line) -> tuple[str, int]:
        return re.sub(r"[\d\W]+", "", line.text), round(line.bottom / 10)

    seen = Counter(each for lines in pages for each in {shape(line) for line in lines if line.in_margin})

    def is_furniture(line: _Line, lines: list[_Line], number: int) -> bool:
        if _PAGE_NUMBER.fullmatch(line.text):
            return line.in_margin or (line is lines[-1] and line.text == str(number))
        is_sentence = line.text.endswith((".", "。")) and len(line.text) > 30
        return line.in_margin and bool(shape(line)[0]) and seen[shape(line)] > 1 and not is_sentence

    return [[line for line in lines if not is_furniture(line, lines, n)] for n, lines in enumerate(pages, 1)]


def _footnotes_last(lines: list[_Line]) -> list[_Line]:
    """Some typesetters draw the footnotes first: small lines that come before the body text above them."""
    if not lines:
        return lines
    body_size = sorted(line.size for line in lines)[len(lines) * 3 // 4]
    first = next(n for n, line in enumerate(lines) if line.size > 0.95 * body_size)
    drawn_early = first and all(line.bottom < lines[first].bottom for line in lines[:first])
    return lines[first:] + lines[:first] if drawn_early else lines


def _reflow(lines: list[_Line]) -> str:
    """Join lines into paragraphs, which end at a gap, a change of type size or a short line."""
    if not lines:
        return ""
    usual_length = median(len(line.text) for line in lines)
    usual_drop = median([a.bottom - b.bottom for a, b in pairwise(lines) if a.bottom > b.bottom] or [0])
    text = lines[0].text
    for above, line in pairwise(lines):
        resized = abs(above.size - line.size) > 0.15 * above.size
        apart = above.bottom - line.bottom > 1.4 * usual_drop or len(above.text) < 0.6 * usual_length
        continues = above.text.endswith(_BREAK) or line.text[0].islower() or not (resized or apart)
        text += ("\n" if continues else "\n\n") + line.text
    return re.sub(r"(?<!\n)\n(?!\n)", " ", _WRAPPED_UNSPACED.sub("", text).replace(_BREAK + "\n", _BREAK))


def _mend_hyphens(text: str, compounds: set[str]) -> str:
    """Keep a line-end hyphen only if it looks like the word's own."""

    def mend(match: re.Match[str]) -> str:
        head, tail = match.groups()
        split_word = head[-1:].isalpha() and tail[:1].islower() and f"{head}-{tail}".lower() not in compounds
        return head if split_word else f"{head}-"

    return re.sub(rf"(\w{{0,40}}){_BREAK}(?=(\w*))", mend, text)
