"""Email. Each message, each attachment and each message that is only quoted is a document of its own."""

import hashlib
import mimetypes
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes, policy
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.utils import parsedate_to_datetime
from itertools import groupby

from rebut.readers.boxes import Block, Grid, placed
from rebut.readers.content import MAX_CHARACTERS, Content, Paragraph, Part, Table, Unreadable, compose
from rebut.readers.credentials import SECRET, is_secret, refuse_credentials
from rebut.readers.document import Document
from rebut.readers.drawn import typed_parts
from rebut.readers.html import html_blocks
from rebut.readers.inline import PICTURES
from rebut.readers.plain import decode, decode_declared, with_typed_boxes
from rebut.readers.text import one_line, shorten, storable
from rebut.readers.threads import QUOTED, Line, Voice, said_once, voices

MAX_MESSAGES = 20_000
MAX_ATTACHMENTS = 100  # Of one message.
MAX_DEPTH = 10  # Of messages and parts within one another.
_FIELDS = ("From", "To", "Cc", "Date", "Subject")
_NEXT_MESSAGE = re.compile(rb"^From .*\r?\n(?=[\w-]+:)", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"(?:>(?![\d=$€£]) ?)*")
_SEALS = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")

ReaderFor = Callable[[str], Callable[[bytes], list[Document]] | None]


def message_documents(data: bytes, reader_for: ReaderFor) -> list[Document]:
    return _Mail(reader_for).read([(None, data)])


def mailbox_documents(data: bytes, reader_for: ReaderFor) -> list[Document]:
    messages = _NEXT_MESSAGE.split(_bare(data), MAX_MESSAGES + 1)
    if messages[0].strip():
        raise Unreadable("it is not a mailbox, which starts with a line `From …`")
    if len(messages) > MAX_MESSAGES + 1:
        raise Unreadable(f"it has more than {MAX_MESSAGES:,} messages; split it")
    unescaped = (re.sub(rb"(?m)^>(>*From )", rb"\1", message) for message in messages[1:])
    return _Mail(reader_for).read([(f"#message {n}", message) for n, message in enumerate(unescaped, 1)])


class _Mail:
    def __init__(self, reader_for: ReaderFor) -> None:
        self._reader_for = reader_for
        self._attached: set[bytes] = set()  # A file that is sent again is read once.
        self._size = 0

    def read(self, messages: list[tuple[str | None, bytes]]) -> list[Document]:
        documents: list[Document] = []
        for name, data in messages:
            try:
                documents += self._message(_parsed(data), name, 0)
            except Unreadable as error:
                if name is None or self._size > MAX_CHARACTERS:
                    raise
                documents.append(Document("[This message was not read.]", name, notices=[f"{name[1:]}: {error}"]))
        return said_once(documents)

    def _message(self, message: Message, name: str | None, depth: int) -> list[Document]:
        fields = {key: value for key in _FIELDS if (value := _header(message, key))}
        content = Content(title=", from ".join(filter(None, (fields.get("Subject"), fields.get("From")))))
        with suppress(ValueError, OverflowError):
            content.date = parsedate_to_datetime(fields.get("Date", "")).date().isoformat()
        parts = list(_parts(message, depth))
        bodies = [part for part in parts if _is_body(part)]
        if len(parts) - len(bodies) > MAX_ATTACHMENTS:
            raise Unreadable(f"it has more than {MAX_ATTACHMENTS} attachments")
        own, *quoted = voices([line for part in bodies for line in [*_lines(part, content), (0, "")]])
        typed = all(part.get_content_type() == "text/plain" for part in bodies)
        within = f"{name}, " if name else "#"
        others = []
        for n, voice in enumerate(quoted, 1):
            title = f"Quoted by {fields.get('From', 'the sender')}: {voice.attribution or 'an earlier message'}"
            document = compose(Content([Paragraph(title, kind="line"), *_body(voice, typed)], title))
            others.append(replace(document, id=f"{within}{QUOTED} {n}"))
        names: list[str] = []
        for part in (part for part in parts if not _is_body(part)):
            if (
                part.get_content_maintype() == "image"
                and part["Content-ID"]
                and part.get_content_disposition() != "attachment"
            ):
                content.unplaced.append((PICTURES, ""))
                continue
            names.append(_file_name(part, names))
            try:
                others += self._attachment(part, within + names[-1], names[-1], depth, content.date)
            except Unreadable as error:
                content.unplaced.append((f"the attachment {names[-1]} was not read: {error}", ""))
        heading = "; ".join(
            f"{key}: {value}" for key, value in (fields | {"Attached": ", ".join(names)}).items() if value
        )
        content.parts = [Paragraph(heading, kind="line"), *_body(own, typed)]
        documents = [replace(compose(content), id=name), *others]
        self._size += 0 if depth else sum(len(document.text) for document in documents)
        if self._size > MAX_CHARACTERS:
            raise Unreadable(f"its text comes to more than {MAX_CHARACTERS // 10**6} million characters; split it")
        return documents

    def _attachment(self, part: Message, name: str, file_name: str, depth: int, date: str) -> list[Document]:
        if isinstance(inner := part.get_payload(), list):
            return [
                document
                for message in inner[:1]
                if isinstance(message, Message)
                for document in self._message(message, name, depth + 1)
            ]
        data = _bytes(part)
        if file_name.lower().endswith(".eml"):
            return self._message(_parsed(data), name, depth + 1)
        if (key := hashlib.sha256(data).digest()) in self._attached:
            return []
        if is_secret(file_name):
            raise Unreadable(SECRET)
        if (reader := self._reader_for(file_name)) is None or file_name.lower().endswith((".mbox", ".mbx")):
            raise Unreadable("its type is not one that is read")
        if (
            part.get_content_maintype() == "text"
            and part.get_content_subtype() != "html"
            and part.get_content_charset()
        ):
            data = decode_declared(data, part.get_content_charset()).encode()
        refuse_credentials(file_name, data)
        if not (found := [document for document in reader(data) if document.text.strip()]):
            raise Unreadable("it holds no text")
        self._attached.add(key)
        return [
            replace(
                document,
                id=f"{name}, {document.id}" if document.id else name,
                date=document.date or date,
                notices=[f"in the attachment {file_name}, {notice}" for notice in document.notices],
            )
            for document in found
        ]


def _bare(data: bytes) -> bytes:
    """Strip the byte-order mark or empty first line that an editor may have added."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = decode(data).encode()
    return data.removeprefix(b"\xef\xbb\xbf").lstrip()


def _parsed(data: bytes) -> Message:
    try:
        message = message_from_bytes(_bare(data), policy=policy.compat32)
    except RecursionError:
        raise Unreadable(f"its parts are nested more than {MAX_DEPTH} deep") from None
    if not any(key in message for key in _FIELDS):
        raise Unreadable("it is not an email, since it has no sender, date or subject")
    return message


def _parts(message: Message, depth: int) -> Iterator[Message]:
    """Yield a message's parts. Of the forms of one body it takes the HTML, since plain text shows struck words as if
    they stood.
    """
    if depth > MAX_DEPTH:
        raise Unreadable(f"its parts are nested more than {MAX_DEPTH} deep")
    kind, inner = message.get_content_type(), message.get_payload()
    if kind in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise Unreadable("it is encrypted or sealed; save a plain copy")
    if message.get_content_maintype() != "multipart" or not isinstance(inner, list):
        if kind not in _SEALS:
            yield message
        return
    forms = [list(_parts(child, depth + 1)) for child in inner if isinstance(child, Message)]
    if kind == "multipart/alternative":
        with_body = [form for form in forms if any(_is_body(part) and _bytes(part).strip() for part in form)]
        rich = [form for form in with_body if any(part.get_content_type() == "text/html" for part in form)]
        forms = (rich or with_body)[-1:] + [form for form in forms if not any(map(_is_body, form))]
    yield from (part for form in forms for part in form)


def _is_body(part: Message) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    return is_text and part.get_content_disposition() != "attachment" and not part.get_filename()


def _lines(part: Message, content: Content) -> list[Line]:
    text = decode_declared(_bytes(part), part.get_content_charset()) if _bytes(part).strip() else ""
    lines: list[Line] = []
    if part.get_content_type() == "text/html":
        for block in html_blocks(text, content):
            depth = block.quoted if isinstance(block, Paragraph) else lines[-1][0] if lines else 0
            lines += [
                (depth, line) for line in ([*block.text.split("\n"), ""] if isinstance(block, Paragraph) else [block])
            ]
        return lines
    flowed, joins = (
        str(part.get_param("format", "")).lower() == "flowed",
        str(part.get_param("delsp", "")).lower() == "yes",
    )
    for line in text.split("\n"):
        marks = match[0] if (match := _QUOTE_MARKS.match(line)) else ""
        depth, words = marks.count(">"), line[len(marks) :]
        above = lines[-1][1] if flowed and lines and lines[-1][0] == depth else ""
        if isinstance(above, str) and above.endswith(" ") and above != "-- " and len(above) < 20_000:
            lines[-1] = (depth, (above[:-1] if joins else above) + words)
        else:
            lines.append((depth, words))
    return lines


def _body(voice: Voice, typed: bool) -> list[Part]:
    if typed:
        parts: list[Part] = []
        for part in typed_parts(with_typed_boxes("\n".join(map(str, voice.lines)))):
            if isinstance(part, Table):
                parts.append(replace(part, rows=[replace(row, location="") for row in part.rows]))
            else:
                parts += map(Paragraph, re.split(r"\n\s*\n", part.text))
        return parts
    blocks: list[Block] = []
    for is_text, group in groupby(voice.lines, key=lambda line: isinstance(line, str) and bool(line)):
        lines = list(group)
        blocks += (
            [Paragraph("\n".join(map(str, lines)))] if is_text else [line for line in lines if isinstance(line, Grid)]
        )
    return placed(blocks)


def _header(message: Message, key: str) -> str:
    raw = next((value for name, value in message.raw_items() if name.lower() == key.lower()), "")
    return _decoded(str(raw))


def _decoded(raw: str) -> str:
    """Decode a header. Headers are meant to be ASCII with encoded words, but many are plain UTF-8."""
    with suppress(UnicodeError, Unreadable):
        raw = raw if raw.isascii() else decode(raw.encode("utf-8", "surrogateescape"))
    with suppress(LookupError, UnicodeError, MessageError):
        raw = str(make_header(decode_header(raw[:5_000])))
    return shorten(one_line(storable(raw)), 500)


def _file_name(part: Message, taken: list[str]) -> str:
    suffix = ".eml" if part.get_content_maintype() == "message" else mimetypes.guess_extension(part.get_content_type())
    name = re.split(r"[/\\]", _decoded(part.get_filename() or ""))[-1] or f"attachment{suffix or ''}"
    return f"{len(taken) + 1} {name}" if name in taken else name


def _bytes(part: Message) -> bytes:
    return data if isinstance(data := part.get_payload(decode=True), bytes) else b""
