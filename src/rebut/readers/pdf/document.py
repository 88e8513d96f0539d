"""Reading a PDF from its first page to its last."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from rebut.readers.content import Content, Paragraph, Unreadable, compose
from rebut.readers.document import Document
from rebut.readers.inline import PICTURES
from rebut.readers.pages import page_listener
from rebut.readers.pdf import ATTACHED
from rebut.readers.pdf.assembly import DocumentBuilder
from rebut.readers.pdf.extra import has_ocr, ocr_advice
from rebut.readers.pdf.extraction import extract
from rebut.readers.pdf.lines import lines_of
from rebut.readers.pdf.margins import PageLines, page_lines_of
from rebut.readers.pdf.ocr import MAX_SCANS, frames, picture_of, recognise
from rebut.readers.pdf.pdfium import LOCK, opened, page_of
from rebut.readers.pdf.shapes import Page
from rebut.readers.values import iso_date

MAX_PAGES = 5_000
_NEARBY = 2  # Pages on each side that show what recurs in the margins. Facing pages may differ.
_NO_TITLE = re.compile(
    r"[\W\d]*|\W*(?:untitled|anonymous|unspecified|about:blank|document\d*|microsoft \w+ - .*|.*\.\w{3,4})?\W*", re.I
)


def read(data: bytes) -> Document:
    with opened(data) as pdf:
        with LOCK:
            count, attached, facts = len(pdf), pdf.count_attachments(), pdf.get_metadata_dict()
            dynamic = pdf.get_formtype() > 1
        if count > MAX_PAGES:
            raise Unreadable(f"it has more than {MAX_PAGES:,} pages; split it")
        content = _assemble(_pages(pdf, count))
    if all(isinstance(part, Paragraph) and part.kind == "blank" for part in content.parts):
        advice = "OCR found no text on it" if has_ocr() else ocr_advice()
        raise Unreadable(f"it has no text layer, so it is blank or scanned; {advice}")
    if attached:
        content.report(ATTACHED)
    if dynamic:
        content.report("it is an XFA form, whose values may be missing; print it to a PDF")
    content.title = content.title if _NO_TITLE.fullmatch(facts["Title"].strip()) else facts["Title"]
    content.date = iso_date(facts["CreationDate"].removeprefix("D:")[:8])
    content.date_is_of_file = bool(content.date)
    return compose(content)


def read_pictures(data: bytes) -> Document:
    document = compose(_assemble(recognise(picture, number) for number, picture in enumerate(frames(data), 1)))
    if not document.text.strip():
        raise Unreadable("it is an image in which OCR found no text")
    return document


def _pages(pdf: Any, count: int) -> Iterator[Page]:
    scans = 0
    for number in range(1, count + 1):
        with page_of(pdf, number) as source:
            page = extract(source, number)
            scans += page.scanned
            picture = picture_of(source) if page.scanned and has_ocr() and scans <= MAX_SCANS else None
        if picture is not None:
            recognised = recognise(picture, number)
            if sum(len(word.text) for word in recognised.words) > 1.2 * sum(len(word.text) for word in page.words):
                page = recognised
            else:
                page.left_out.append(PICTURES)
        elif page.scanned:
            advice = f"OCR stops after {MAX_SCANS} pages" if has_ocr() else ocr_advice()
            page.left_out.append(f"a scan or picture was not read; {advice}")
        page_listener.get()(number, count)
        yield page


def _assemble(pages: Iterable[Page]) -> Content:
    """Assemble pages into content, holding only a few at a time."""
    assembly = DocumentBuilder()
    done: deque[PageLines] = deque(maxlen=_NEARBY)
    waiting: deque[PageLines] = deque()

    def add_next() -> None:
        page_lines = waiting.popleft()
        assembly.add(page_lines, [*done, *waiting])
        done.append(page_lines)

    for page in pages:
        waiting.append(page_lines_of(page, lines_of(page.words)))
        if len(waiting) > _NEARBY:
            add_next()
    while waiting:
        add_next()
    content = assembly.content()
    content.title = assembly.heading
    return content
