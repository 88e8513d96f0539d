"""Plain text, and code, data and logs, which are read a line at a time."""

import re

from rebut.readers.content import Content, Unreadable, compose
from rebut.readers.document import LINE_RULES, TICKED, UNTICKED, Document
from rebut.readers.tables.typed import typed_parts

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_WINDOWS = [f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))]
_ENCODINGS = ["ascii", *_UNICODE, *_WINDOWS, "gb18030", "big5hkscs", "euc_jis_2004"]
# A table of figures fits every code page about equally badly. Without this, its "£" often becomes "Ł" or a Thai letter.
_HEAD_START = 0.005
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # Of a terminal. Its digits are no figures.
_TYPED_BOX = re.compile(r"^([ \t>]*(?:[-*+] |\d+[.)] )?)\[([ xX])\](?= )", re.MULTILINE)


def decode(data: bytes) -> str:
    """Turn bytes into text with Unix line endings."""
    import chardet

    # Rows of plain figures would drown the few words that show the encoding. UTF-16 cannot be cut into lines yet.
    lines = [] if b"\0" in data else data.splitlines(keepends=True)
    sample = b"".join(line for line in lines if not line.isascii()) or data
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, max_bytes=len(sample) or 1, compat_names=False, include_encodings=_ENCODINGS
    )
    best = max(guesses, key=lambda guess: guess["confidence"] + (_HEAD_START if guess["encoding"] == "cp1252" else 0))
    text = data.decode(best["encoding"] or "utf-8", "replace")  # chardet names none for a log with control codes.
    if "\0" in text:
        raise Unreadable("it is binary, and not text")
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
