"""Plain text, and code, data and logs, which are read a line at a time."""

import re

from charset_normalizer import from_bytes

from rebut.readers.content import Content, Unreadable, compose
from rebut.readers.document import LINE_RULES, TICKED, UNTICKED, Document
from rebut.readers.drawn import typed_parts

_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # Of a terminal. Its digits are no figures.
_TYPED_BOX = re.compile(r"^([ \t>]*(?:[-*+] |\d+[.)] )?)\[([ xX])\](?= )", re.MULTILINE)


def decode(data: bytes) -> str:
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # Valid UTF-8 is UTF-8, however odd it looks. Ranked by looks alone, a true minus sign may become three letters.
    match = min(matches, key=lambda guess: "utf_8" not in guess.could_be_from_charset, default=None)
    if match is None or "\0" in (text := str(match)):
        raise Unreadable("it is binary, or not in UTF-8, UTF-16 or Windows-1252; save it as UTF-8 text")
    return re.sub(r"\r\n?", "\n", text)


def decode_declared(data: bytes, label: str | None) -> str:
    """Decode a page or an email that names its character set. The commonest names are often wrong, and not needed."""
    import webencodings

    encoding = webencodings.lookup(label or "")
    if encoding is None or encoding.name in ("utf-8", "windows-1252") or data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return decode(data)
    return re.sub(r"\r\n?", "\n", webencodings.decode(data, encoding)[0])


def read_text(data: bytes) -> list[Document]:
    return [compose(Content(typed_parts(with_typed_boxes(_COLOUR.sub("", decode(data)))), keeps_lines=True))]


def read_code(data: bytes) -> list[Document]:
    return [Document(_COLOUR.sub("", decode(data)), sentence_rules=LINE_RULES)]


def with_typed_boxes(text: str) -> str:
    return _TYPED_BOX.sub(lambda match: match[1] + (UNTICKED if match[2] == " " else TICKED), text)
