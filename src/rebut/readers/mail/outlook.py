"""Outlook's .msg files, turned into standard messages. python-oxmsg reads the container and its properties."""

import io
import struct
from email import message_from_bytes
from email.message import Message
from email.mime.base import MIMEBase
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.parser import HeaderParser
from email.utils import format_datetime
from typing import Any

from rebut.readers.content import Unreadable
from rebut.readers.plain import decode
from rebut.readers.word.rtf import wrapped_html

MAX_NESTING = 10

# The numbers of properties. Where there are several, the first that is set counts.
_CLASS, _RECEIVED_HEADER, _SUBJECT, _DATES = 0x1A, 0x7D, 0x37, (0x39, 0xE06)
_SENDER_NAME, _SENDER_ADDRESS = (0x42, 0xC1A), (0x5D02, 0x65, 0x5D01, 0xC1F)
_RECIPIENT_NAME, _RECIPIENT_ADDRESS, _RECIPIENT_KIND = 0x3001, (0x39FE, 0x3003), 0xC15
_PLAIN_BODY, _RTF_BODY, _HTML_BODY, _HTML_CODE_PAGE, _CODE_PAGE = 0x1000, 0x1009, 0x1013, 0x3FDE, 0x3FFD
_FILE_NAME, _FILE, _FILE_TYPE, _CONTENT_ID, _ATTACHED_AS = (0x3707, 0x3704, 0x3001), 0x3701, 0x370E, 0x3712, 0x3705
_RECIPIENTS = {"To": (1, 0xE04), "Cc": (2, 0xE03)}  # The kind of recipient, and the property that lists their names.
_AS_MESSAGE = 5


class _Item:
    """A message, a recipient or an attachment. Each kind has a header of another size before its properties."""

    def __init__(self, storage: Any, header_size: int = 8) -> None:
        from oxmsg.properties import Properties

        self.storage, self.properties = storage, Properties(storage, header_size)
        self._streams: dict[str, bytes] = {stream.name: stream.bytes_ for stream in storage.streams}

    def data(self, number: int, kind: int = 0x102) -> bytes:
        return self._streams.get(f"__substg1.0_{number:04X}{kind:04X}", b"")

    def text(self, *numbers: int) -> str:
        """Give the first of these properties that has any text. The library takes old 8-bit text for Latin-9."""
        for number in numbers:
            if wide := self.data(number, 0x1F).decode("utf-16-le", "replace").strip("\0"):
                return wide
            if narrow := self.data(number, 0x1E).strip(b"\0"):
                return decode(narrow, f"windows-{self.properties.int_prop_value(_CODE_PAGE)}")
        return ""


def outlook_message(data: bytes) -> Message:
    from olefile import STGTY_STREAM, OleFileIO
    from oxmsg.domain.model import UnrecognizedCodePageError, UnsupportedEncodingError
    from oxmsg.storage import Storage

    try:
        with OleFileIO(io.BytesIO(data)) as container:
            streams = [entry for entry in container.direntries if entry and entry.entry_type == STGTY_STREAM]
            if sum(stream.size for stream in streams) > len(data):  # Streams that overlap could fill the memory.
                raise ValueError
            return _message(_Item(Storage.from_ole(container), 32), 0)
    except (UnrecognizedCodePageError, UnsupportedEncodingError) as error:
        raise Unreadable("its character set is not known; save it as .eml") from error
    except (OSError, LookupError, ValueError, TypeError, OverflowError, RecursionError, struct.error) as error:
        raise Unreadable("it is corrupt, or not an Outlook message") from error


def _message(item: _Item, depth: int) -> Message:
    if depth > MAX_NESTING:
        raise Unreadable(f"its parts are nested more than {MAX_NESTING} deep")
    if item.text(_CLASS).lower() == "ipm.note.smime":
        raise Unreadable("it is encrypted or sealed; save a plain copy")
    message = MIMEMultipart()
    received = HeaderParser().parsestr(item.text(_RECEIVED_HEADER))
    for name, own in _header(item).items():
        if value := received[name] or own:
            message[name] = " ".join(value.split())
    attachments = [_Item(storage) for storage in item.storage.iter_attachment_storages()]
    if [attachment.text(_FILE_TYPE) for attachment in attachments] == ["multipart/signed"]:
        message.attach(message_from_bytes(attachments[0].data(_FILE)))  # It holds the body and the real attachments.
    else:
        message.set_payload([_body(item), *(_attachment(attachment, depth) for attachment in attachments)])
    return message


def _header(item: _Item) -> dict[str, str]:
    """Build the header from the properties, since a draft or a sent message has no other."""
    header = {"From": _person(item.text(*_SENDER_NAME), item.text(*_SENDER_ADDRESS)), "Subject": item.text(_SUBJECT)}
    recipients = [_Item(storage) for storage in item.storage.iter_recipient_storages()]
    for field, (kind, names) in _RECIPIENTS.items():
        people = [
            _person(person.text(_RECIPIENT_NAME), person.text(*_RECIPIENT_ADDRESS))
            for person in recipients
            if (person.properties.int_prop_value(_RECIPIENT_KIND) or 1) & 3 == kind
        ]
        header[field] = ", ".join(people) or item.text(names)
    stamps = map(item.properties.date_prop_value, _DATES)
    return header | {"Date": next((format_datetime(stamp) for stamp in stamps if stamp), "")}


def _person(name: str, address: str) -> str:
    if "@" not in address or name in ("", address):  # Within an organisation, an address is a directory's long path.
        return name or address
    return f'"{name}" <{address}>' if "," in name else f"{name} <{address}>"


def _body(item: _Item) -> Message:
    """Take the richest form of the body, since the plain one shows struck and hidden words as if they stood."""
    import compressed_rtf

    if page := item.data(_HTML_BODY).rstrip(b"\0"):
        is_declared = item.properties.int_prop_value(_HTML_CODE_PAGE)
        return _part("text/html", page, charset=item.properties.body_encoding if is_declared else "")
    if text := item.text(_HTML_BODY):
        return MIMEText(text, "html", "utf-8")
    if packed := item.data(_RTF_BODY):
        try:
            rich = compressed_rtf.decompress(packed)
        except Exception as error:  # The library raises nothing narrower.
            raise ValueError from error
        if text := wrapped_html(rich):
            return MIMEText(text, "html", "utf-8")
        if b"\\fromtext" not in rich[:200] or not item.text(_PLAIN_BODY):
            return _part("text/rtf", rich)
    return MIMEText(item.text(_PLAIN_BODY), "plain", "utf-8")


def _attachment(item: _Item, depth: int) -> Message:
    inner = [storage for storage in item.storage.storages if storage.name == f"__substg1.0_{_FILE:04X}000D"]
    part: Message
    if inner and item.properties.int_prop_value(_ATTACHED_AS) == _AS_MESSAGE:
        part = MIMEMessage(_message(_Item(inner[0], 24), depth + 1))
    elif item.text(_FILE_TYPE).startswith("image/") and item.text(_CONTENT_ID):  # It is shown in the body.
        part = _part("image/inline", b"")
        part["Content-ID"] = item.text(_CONTENT_ID)
        return part
    else:
        part = _part("application/octet-stream", item.data(_FILE))
    part.add_header("Content-Disposition", "attachment", filename=item.text(*_FILE_NAME))
    return part


def _part(kind: str, data: bytes, charset: str = "") -> Message:
    main_type, subtype = kind.split("/")
    part = MIMEBase(main_type, subtype, charset=charset)
    part.set_payload(data)
    return part
