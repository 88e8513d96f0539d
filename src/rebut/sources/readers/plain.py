"""Plain text, and what the other readers share."""

import re
from collections.abc import Iterable

from charset_normalizer import from_bytes

from rebut.record.documents import Document
from rebut.sources.readers.content import Unreadable as Unreadable


def decode(data: bytes) -> str:
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None or "\0" in (text := str(match)):
        raise Unreadable("it is binary, or not in UTF-8, UTF-16 or Windows-1252; save it as UTF-8 text")
    return re.sub(r"\r\n?", "\n", text)


def read_text(data: bytes) -> list[Document]:
    return [Document(decode(data))]


def marked(parts: Iterable[tuple[str, str]]) -> Document:
    """Join (place, text) pairs into a document that has a blank line between them."""
    texts, marks, offset = [], [], 0
    for place, text in parts:
        marks.append((offset, place))
        texts.append(text)
        offset += len(text) + 2
    return Document("\n\n".join(texts), marks=marks)
