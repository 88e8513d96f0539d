"""Word documents, with their tables and footnotes."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from rebut.record.documents import Document
from rebut.sources.readers.plain import Unreadable, marked
from rebut.text import shorten

MAX_UNPACKED_BYTES = 100_000_000
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = ("p", "li", "tr", "ul", "ol", "table", "thead", "tbody", *_HEADINGS)


def read_docx(data: bytes) -> list[Document]:
    import lxml.html
    import mammoth

    if data.startswith(_OLE_SIGNATURE):
        raise Unreadable("it is encrypted, or in Word's old format; save it as .docx without a password")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            raise Unreadable(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB; split it")
        html = mammoth.convert_to_html(io.BytesIO(data), convert_image=lambda _: []).value
    except Unreadable:
        raise
    except Exception as error:  # A damaged archive fails in many ways, in the zip, XML and Word layers alike.
        raise Unreadable("it is corrupt, or not a Word document") from error
    body = lxml.html.fragment_fromstring(html.replace("<br />", " ").replace("</p>", " </p>"), create_parent=True)
    for link in body.xpath("//a[contains(@href, 'note-ref-')]"):
        link.drop_tree()
    return [marked(_located(body))]


def _located(body: Any) -> Iterator[tuple[str, str]]:
    """A Word file has no fixed pages, so a place is a line of the extracted text and the heading above it."""
    line, heading = 1, ""
    for tag, raw in _paragraphs(body):
        if text := " ".join(raw.split()):
            heading = f", under {shorten(text, 60)}" if tag in _HEADINGS else heading
            yield f"line {line}{heading}", text
            line += 2


def _paragraphs(element: Any) -> Iterator[tuple[str, str]]:
    if element.tag == "tr":
        yield "tr", " | ".join(cell.text_content() for cell in element) if element.text_content().strip() else ""
        return
    text = element.text or ""
    for child in element:
        if child.tag in _BLOCKS:
            yield element.tag, text
            yield from _paragraphs(child)
            text = child.tail or ""
        else:
            text += child.text_content() + (child.tail or "")
    yield element.tag, text
