"""Plain text, and code, data and logs, which are read a line at a time."""

import re

from rebut.readers.content import Content, Unreadable, compose
from rebut.readers.document import LINE_RULES, TICKED, UNTICKED, Document
from rebut.readers.tables.typed import typed_parts

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_WINDOWS = [f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))]
_ENCODINGS = [*_UNICODE, *_WINDOWS, "gb18030", "big5hkscs", "euc_jis_2004"]
# Pages and emails often declare one of the first three, and are in another. Python has no codec for the last two.
_UNTRUSTED = ("utf-8", "utf-16le", "windows-1252", "x-user-defined", "replacement")
_BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # Of a terminal. Its digits are no figures.
_TYPED_BOX = re.compile(r"^([ \t>]*(?:[-*+] |\d+[.)] )?)\[([ xX])\](?= )", re.MULTILINE)


def decode(data: bytes, charset: str | None = None) -> str:
    """Turn bytes into text with Unix line endings. `charset` is what a page or an email declares."""
    text = data.decode(_encoding(data, charset), "replace")
    if "\0" in text:
        raise Unreadable("it is binary, and not text")
    return re.sub(r"\r\n?", "\n", text)


def _encoding(data: bytes, charset: str | None) -> str:
    import chardet
    import webencodings

    declared = webencodings.lookup(charset or "")
    if declared and declared.name not in _UNTRUSTED and not data.startswith(_BYTE_ORDER_MARKS):
        return str(declared.codec_info.name)
    # Figures would drown the few letters that show the encoding, and "£" would become "Ł". UTF-16 cannot be cut.
    sample = data
    if b"\0" not in data:
        sample = b"\n".join(line for line in data.splitlines() if not line.isascii()).translate(None, b"0123456789")
    encodings = [*_UNICODE, "cp1252"] if declared and declared.name == "windows-1252" else _ENCODINGS
    found = chardet.detect(sample, max_bytes=len(sample) or 1, compat_names=False, include_encodings=encodings)
    return found["encoding"] or "utf-8"


def read_text(data: bytes) -> list[Document]:
    return [compose(Content(typed_parts(with_typed_boxes(_COLOUR.sub("", decode(data)))), keeps_lines=True))]


def read_code(data: bytes) -> list[Document]:
    return [Document(_COLOUR.sub("", decode(data)), sentence_rules=LINE_RULES)]


def with_typed_boxes(text: str) -> str:
    return _TYPED_BOX.sub(lambda match: match[1] + (UNTICKED if match[2] == " " else TICKED), text)
