"""Email. Each message, each attachment and each message that is only quoted is a document of its own."""

import hashlib
import mimetypes
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import Message
from email.utils import parsedate_to_datetime
from itertools import groupby

from rebut.readers.content import MAX_CHARACTERS, Content, Paragraph, Part, Unreadable, compose
from rebut.readers.credentials import SECRET, is_secret, refuse_credentials
from rebut.readers.document import Document
from rebut.readers.html.page import StyledParagraph, decode_page, html_blocks
from rebut.readers.inline import PICTURES
from rebut.readers.mail.attributions import Thread, names_in
from rebut.readers.mail.outlook import outlook_message
from rebut.readers.mail.repeats import MAY_BE_ALTERED, NO_ATTRIBUTION, QUOTED, name_of, said_once_across
from rebut.readers.mail.threads import Line, Voice, voices, with_answers_marked
from rebut.readers.office.package import OLE_SIGNATURE
from rebut.readers.plain import decode, with_typed_boxes
from rebut.readers.rows import ArrangedTable
from rebut.readers.tables.boxes import Block, Grid, placed
from rebut.readers.tables.typed import typed_parts
from rebut.readers.text import one_line, shorten, storable
from rebut.readers.word.rtf import rtf_blocks

MAX_MESSAGES = 20_000
MAX_ATTACHMENTS = 100  # Of one message.
MAX_DEPTH = 10  # Of messages and parts within one another.
_FIELDS = ("From", "To", "Cc", "Date", "Subject")
_NEXT_MESSAGE = re.compile(rb"^From .*\r?\n(?=[\w-]+:)", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"(?:>(?![\d=$€£]) ?)*")
_RICH = ("text/html", "text/rtf")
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
    return _Mail(reader_for).read([(f"#message {number}", message) for number, message in enumerate(unescaped, 1)])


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
        return said_once_across([documents])[0]

    def _message(self, message: Message, name: str | None, depth: int) -> list[Document]:
        fields = {key: value for key in _FIELDS if (value := _header(message, key))}
        content = Content(title=", from ".join(filter(None, (fields.get("Subject"), fields.get("From")))))
        with suppress(ValueError, OverflowError):
            content.date = parsedate_to_datetime(fields.get("Date", "")).date().isoformat()
        parts = list(_parts(message, depth))
        bodies = [part for part in parts if _is_body(part)]
        if len(parts) - len(bodies) > MAX_ATTACHMENTS:
            raise Unreadable(f"it has more than {MAX_ATTACHMENTS} attachments")
        people = [name for key in ("From", "To", "Cc") if key in fields for name in names_in(fields[key])]
        lines = [line for part in bodies for line in [*_lines(part, content), Line(0, "")]]
        own, *quoted = voices(lines, Thread(fields.get("Subject", ""), people))
        typed = all(part.get_content_type() == "text/plain" for part in bodies)
        within = f"{name}, " if name else "#"
        others: list[Document] = []
        for number, voice in enumerate(quoted, 1):
            quotation = _quotation(voice, fields.get("From", "the sender"), number == 1, typed)
            others.append(replace(quotation, id=f"{within}{QUOTED} {number}"))
        names: list[str] = []
        for part in (part for part in parts if not _is_body(part)):
            if _is_picture_in_body(part):
                content.report(PICTURES)
                continue
            names.append(_file_name(part, names))
            try:
                others += self._attachment(part, within + names[-1], names[-1], depth, content.date)
            except Unreadable as error:
                content.report(f"the attachment {names[-1]} was not read: {error}")
        heading = "; ".join(
            f"{key}: {value}" for key, value in (fields | {"Attached": ", ".join(names)}).items() if value
        )
        content.parts = [Paragraph(heading, kind="line"), *_body(own.lines, typed)]
        documents = [replace(compose(content), id=name), *others]
        if not depth:  # An attached message is counted with the outer one.
            self._size += sum(len(document.text) for document in documents)
        if self._size > MAX_CHARACTERS:
            raise Unreadable(f"its text comes to more than {MAX_CHARACTERS // 10**6} million characters; split it")
        return documents

    def _attachment(self, part: Message, name: str, file_name: str, depth: int, date: str) -> list[Document]:
        if part.is_multipart() and part.get_payload():
            inner = part.get_payload(0)
            return self._message(inner, name, depth + 1) if isinstance(inner, Message) else []
        data = _bytes(part)
        if file_name.lower().endswith((".eml", ".msg")):
            return self._message(_parsed(data), name, depth + 1)
        if (key := hashlib.sha256(data).digest()) in self._attached:
            return []
        if is_secret(file_name):
            raise Unreadable(SECRET)
        if (reader := self._reader_for(file_name)) is None or file_name.lower().endswith((".mbox", ".mbx")):
            raise Unreadable("its type is not one that is read")
        charset = part.get_content_charset()
        if charset and part.get_content_maintype() == "text" and part.get_content_subtype() != "html":
            data = decode(data, charset).encode()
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
    if data.startswith(OLE_SIGNATURE):
        return outlook_message(data)
    try:
        message = message_from_bytes(_bare(data), policy=policy.compat32)
    except RecursionError:
        raise Unreadable(f"its parts are nested more than {MAX_DEPTH} deep") from None
    if not any(key in message for key in _FIELDS):
        raise Unreadable("it is not an email, since it has no sender, date or subject")
    return message


def _parts(message: Message, depth: int) -> Iterator[Message]:
    """Yield a message's parts. Of a body's forms, take the HTML: plain text shows struck words as if they stood."""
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
    is_text = part.get_content_type() in ("text/plain", *_RICH) or part.get_content_maintype() == "multipart"
    return is_text and part.get_content_disposition() != "attachment" and not part.get_filename()


def _is_picture_in_body(part: Message) -> bool:
    is_picture = part.get_content_maintype() == "image"
    return is_picture and bool(part["Content-ID"]) and part.get_content_disposition() != "attachment"


def _lines(part: Message, content: Content) -> list[Line]:
    data, kind = _bytes(part), part.get_content_type()
    if not data.strip():
        return []
    if kind == "text/rtf":
        return _rich_lines(rtf_blocks(data, content))
    if kind == "text/html":
        return _rich_lines(html_blocks(decode_page(data, part.get_content_charset()), content))
    return _typed_lines(decode(data, part.get_content_charset()), part)


def _rich_lines(blocks: list[Block]) -> list[Line]:
    lines: list[Line] = []
    for block in blocks:
        if isinstance(block, Grid):
            lines.append(Line(lines[-1].depth if lines else 0, block))
        else:
            looks = block.looks if isinstance(block, StyledParagraph) else []
            lines += [Line(block.quoted, text, looks) for text in [*block.text.split("\n"), ""]]
    return lines


def _typed_lines(text: str, part: Message) -> list[Line]:
    lines: list[Line] = []
    is_flowed = str(part.get_param("format", "")).lower() == "flowed"
    drops_space = str(part.get_param("delsp", "")).lower() == "yes"
    for line in text.split("\n"):
        marks = match[0] if (match := _QUOTE_MARKS.match(line)) else ""
        depth, words = marks.count(">"), line[len(marks) :]
        above = lines[-1].content if is_flowed and lines and lines[-1].depth == depth else ""
        if isinstance(above, str) and above.endswith(" ") and above != "-- " and len(above) < 20_000:
            lines[-1] = Line(depth, (above[:-1] if drops_space else above) + words)
        else:
            lines.append(Line(depth, words))
    return lines


def _quotation(voice: Voice, sender: str, is_latest: bool, typed: bool) -> Document:
    """Make a document of a quoted message. The sender may have typed into the latest, and anyone into the others."""
    attribution = voice.attribution or NO_ATTRIBUTION
    doubt = MAY_BE_ALTERED if voice.is_copied and is_latest else ""
    lines = with_answers_marked(voice, name_of(sender) if is_latest else "a later writer", name_of(sender))
    heading = Paragraph(f"Quoted by {sender}{doubt}: {attribution}", kind="line")
    return compose(Content([heading, *_body(lines, typed)], f"Quoted by {sender}: {attribution}"))


def _body(lines: list[Line], typed: bool) -> list[Part]:
    contents = [line.content for line in lines]
    if typed:
        parts: list[Part] = []
        for part in typed_parts(with_typed_boxes("\n".join(map(str, contents)))):
            if isinstance(part, ArrangedTable):
                parts.append(replace(part, rows=[replace(row, location="") for row in part.rows]))
            else:
                parts += map(Paragraph, re.split(r"\n\s*\n", part.text))
        return parts
    blocks: list[Block] = []
    for is_text, group in groupby(contents, key=lambda line: isinstance(line, str) and bool(line)):
        if is_text:
            blocks.append(Paragraph("\n".join(map(str, group))))
        else:
            blocks += [line for line in group if isinstance(line, Grid)]
    return placed(blocks)


def _header(message: Message, key: str) -> str:
    raw = next((value for name, value in message.raw_items() if name.lower() == key.lower()), "")
    return _decoded(str(raw))


def _decoded(raw: str) -> str:
    """Decode a header. Headers are meant to be ASCII with encoded words, but many are plain text."""
    text = raw if raw.isascii() else decode(raw.replace("\0", "").encode("utf-8", "surrogateescape"))
    return shorten(one_line(storable(policy.default.header_factory("Subject", text[:5_000]))), 500)


def _file_name(part: Message, taken: list[str]) -> str:
    suffix = ".eml" if part.get_content_maintype() == "message" else mimetypes.guess_extension(part.get_content_type())
    name = re.split(r"[/\\]", _decoded(part.get_filename() or ""))[-1] or f"attachment{suffix or ''}"
    return f"{len(taken) + 1} {name}" if name in taken else name


def _bytes(part: Message) -> bytes:
    return data if isinstance(data := part.get_payload(decode=True), bytes) else b""
