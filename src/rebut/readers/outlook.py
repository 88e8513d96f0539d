"""Outlook's .msg files, turned into standard messages. python-oxmsg reads the container and its properties."""

import io
import struct
from email.message import Message
from email.mime.base import MIMEBase
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.parser import HeaderParser
from email.utils import format_datetime
from typing import Any

from rebut.readers.content import Unreadable
from rebut.readers.rtf import wrapped_html

MAX_NESTING = 10
_ATTACHED_MESSAGE = "__substg1.0_3701000D"
_RECIPIENTS = {"To": 1, "Cc": 2}
_SENDER_SMTP_ADDRESS_IF_DELEGATED = 0x5D02


def outlook_message(data: bytes) -> Message:
    from olefile import OleFileIO
    from oxmsg.storage import Storage

    try:
        with OleFileIO(io.BytesIO(data)) as container:
            if sum(entry.size for entry in container.direntries if entry and entry.entry_type == 2) > len(data):
                raise ValueError("Its streams overlap.")
            return _message(Storage.from_ole(container), 0)
    except (OSError, LookupError, ValueError, TypeError, OverflowError, RecursionError, struct.error) as error:
        raise Unreadable("it is corrupt, or not an Outlook message") from error


def _message(storage: Any, depth: int) -> Message:
    from oxmsg.domain import constants as ids
    from oxmsg.properties import Properties

    if depth > MAX_NESTING:
        raise Unreadable(f"its parts are nested more than {MAX_NESTING} deep")
    properties = Properties(storage, properties_header_offset=24 if depth else 32)
    if _text(properties, ids.PID_MESSAGE_CLASS).lower() == "ipm.note.smime":
        raise Unreadable("it is encrypted or sealed; save a plain copy")
    message = MIMEMultipart()
    received = HeaderParser().parsestr(_text(properties, ids.PID_TRANSPORT_MESSAGE_HEADERS))
    for name, value in _header(storage, properties).items():
        if value := received[name] or value:
            message[name] = " ".join(value.split())
    message.attach(_body(properties))
    for attachment in storage.iter_attachment_storages():
        message.attach(_attachment(attachment, depth))
    return message


def _header(storage: Any, properties: Any) -> dict[str, str]:
    """Build the header from the properties, since a draft or a sent message has no other."""
    from oxmsg.domain import constants as ids
    from oxmsg.properties import Properties

    name = _text(properties, ids.PID_SENT_REPRESENTING_NAME, ids.PID_SENDER_NAME)
    sender = (_SENDER_SMTP_ADDRESS_IF_DELEGATED, ids.PID_SENDER_SMTP_ADDRESS, ids.PID_SENDER_EMAIL_ADDRESS)
    header = {"From": _person(name, _text(properties, *sender)), "Subject": _text(properties, ids.PID_SUBJECT)}
    recipients = [Properties(inner, properties_header_offset=8) for inner in storage.iter_recipient_storages()]
    for field, shown in (("To", ids.PID_DISPLAY_TO), ("Cc", ids.PID_DISPLAY_CC)):
        people = [
            _person(_text(person, ids.PID_DISPLAY_NAME), _text(person, ids.PID_SMTP_ADDRESS, ids.PID_EMAIL_ADDRESS))
            for person in recipients
            if (person.int_prop_value(ids.PID_RECIPIENT_TYPE) or 1) & 3 == _RECIPIENTS[field]
        ]
        header[field] = ", ".join(people) or _text(properties, shown)
    stamps = map(properties.date_prop_value, (ids.PID_CLIENT_SUBMIT_TIME, ids.PID_MESSAGE_DELIVERY_TIME))
    return header | {"Date": next((format_datetime(stamp) for stamp in stamps if stamp), "")}


def _person(name: str, address: str) -> str:
    if "@" not in address or name in ("", address):  # Within an organisation, an address is a directory's long path.
        return name or address
    return f'"{name}" <{address}>' if "," in name else f"{name} <{address}>"


def _body(properties: Any) -> Message:
    """Take the richest form of the body, since the plain one shows struck and hidden words as if they stood."""
    import compressed_rtf
    from oxmsg.domain import constants as ids

    if page := properties.binary_prop_value(ids.PID_HTML):
        return _part("text/html", page, charset=properties.body_encoding)
    if text := _text(properties, ids.PID_BODY_HTML):
        return MIMEText(text, "html", "utf-8")
    if packed := properties.binary_prop_value(ids.PID_RTF_COMPRESSED):
        try:
            rich = compressed_rtf.decompress(packed)
        except Exception as error:  # The library raises nothing narrower.
            raise ValueError from error
        if text := wrapped_html(rich):
            return MIMEText(text, "html", "utf-8")
        if b"\\fromtext" not in rich[:200] or not _text(properties, ids.PID_BODY):
            return _part("text/rtf", rich)
    return MIMEText(_text(properties, ids.PID_BODY), "plain", "utf-8")


def _attachment(storage: Any, depth: int) -> Message:
    from oxmsg.domain import constants as ids
    from oxmsg.properties import Properties

    properties = Properties(storage, properties_header_offset=8)
    name = _text(properties, ids.PID_ATTACH_LONG_FILENAME, ids.PID_ATTACH_FILENAME, ids.PID_DISPLAY_NAME)
    inner = [other for other in storage.storages if other.name == _ATTACHED_MESSAGE]
    part: Message
    if inner and properties.int_prop_value(ids.PID_ATTACH_METHOD) == 5:  # Other methods embed other programs' objects.
        part = MIMEMessage(_message(inner[0], depth + 1))
    else:
        is_shown = _text(properties, ids.PID_ATTACH_MIME_TAG).startswith("image/")
        data = properties.binary_prop_value(ids.PID_ATTACH_DATA_BINARY) or b""
        part = _part("image/inline" if is_shown else "application/octet-stream", data)
        if is_shown and (content_id := _text(properties, ids.PID_ATTACH_CONTENT_ID)):
            part["Content-ID"] = content_id
            return part
    part.add_header("Content-Disposition", "attachment", filename=name)
    return part


def _part(kind: str, data: bytes, **parameters: str) -> Message:
    part = MIMEBase(*kind.split("/"), policy=None, **parameters)
    part.set_payload(data)
    return part


def _text(properties: Any, *ids: int) -> str:
    """Give the first of these properties that has any text."""
    return next(filter(None, ((properties.str_prop_value(number) or "").strip("\0") for number in ids)), "")
