"""JSON. A chat's export is read a message at a time, with its speaker and time. Other JSON is read as it is."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from rebut.readers.content import Content, Paragraph, compose
from rebut.readers.document import LINE_RULES, Document
from rebut.readers.html.page import html_blocks
from rebut.readers.inline import STRUCK
from rebut.readers.plain import decode
from rebut.readers.tables.boxes import placed
from rebut.readers.text import storable
from rebut.readers.values import iso_date

# The fields in which Slack, Teams, Discord, Telegram, Google Chat, Messenger and chat assistants keep each thing.
_TEXT = ("text", "content", "body", "message")
_SPEAKER = (
    "user_profile", "user_name", "username", "sender_name", "displayName", "from", "author", "sender", "creator",
    "speaker", "user", "actor", "role",
)  # fmt: skip
_NAME = (
    "real_name", "displayName", "display_name", "nickname", "name", "username", "user", "application", "role", "id",
)  # fmt: skip
_TIME = (
    "date", "timestamp", "ts", "timestamp_ms", "createdDateTime", "originalarrivaltime", "created_date", "created_at",
    "create_time", "time", "datetime", "sent_at",
)  # fmt: skip
_ESCAPES = re.compile(r"\\\\|((?:\\u(?!00[0-9]|202[89])[0-9a-fA-F]{4})+)")  # Of characters beyond ASCII.
_ATTACHED = ("text", "fallback", "description", "title", "name", "filename")
_IDENTIFIER = re.compile(r"(?=.*\d)(?:[\w.:/@=+-]{17,}|[A-Z][A-Z\d]{8,})")
_SAYS_NOTHING = {("type", "message"), ("type", "default"), ("messageType", "message")}
_MAX_DEPTH = 5  # At which messages are looked for.

Message = dict[str, Any]


def read_json(data: bytes) -> list[Document]:
    text = decode(data)
    with suppress(ValueError, RecursionError):
        if chat := read_chat(json.loads(text)):
            return chat
    readable = _ESCAPES.sub(lambda match: json.loads(f'"{match[1]}"') if match[1] else match[0], text)
    return [Document(storable(readable), sentence_rules=LINE_RULES)]


def read_chat(value: Any) -> list[Document]:
    """Read parsed JSON as a chat. Return nothing if it holds no list of messages."""
    if not _has_messages(value, 0):
        return []
    chat = _Chat()
    chat.read(value, "", 0)
    return [compose(chat.content)]


def _has_messages(value: Any, depth: int) -> bool:
    if _is_chat(value):
        return True
    if depth >= _MAX_DEPTH or not isinstance(value, dict | list):
        return False
    return any(_has_messages(item, depth + 1) for item in (value.values() if isinstance(value, dict) else value))


def _is_chat(value: Any) -> bool:
    """Say whether at least half of a list's items are messages."""
    if not value or not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        return False
    return 2 * sum(map(_is_message, value)) >= len(value)


def _is_message(item: Message) -> bool:
    """Say whether an item has a text, a speaker and a time. Transcripts need no time."""
    return bool(_key(item, _TEXT) and _key(item, _SPEAKER) and _key(item, (*_TIME, "speaker", "role")))


class _Chat:
    def __init__(self) -> None:
        self.content = Content()
        self._count = 0

    def read(self, value: Any, path: str, depth: int) -> None:
        """Read the messages inside a value. Whatever stands beside them, such as a channel's name, is kept as data."""
        if _is_chat(value):
            self._messages(value)
        elif _has_messages(value, depth):
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
                self.read(inner, f"{path} {key}".strip(), depth + 1)
        elif value not in (None, "", [], {}):
            shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            self.content.parts.append(Paragraph(f"{path}: {shown}", path, "line"))

    def _messages(self, messages: list[Message]) -> None:
        names = {str(message.get("user")): _speaker(message) for message in messages if "user_profile" in message}
        places = {str(message.get("ts")): self._count + number for number, message in enumerate(messages, 1)}
        for message in messages:
            self._count += 1
            location, speaker, time = f"message {self._count}", _speaker(message), _time(message)
            opening = [names.get(speaker, speaker), time]
            if (parent := places.get(str(message.get("thread_ts", "")), self._count)) != self._count:
                opening.append(f"in reply to message {parent}")
            text = self._text(message, names, location)
            details = "; ".join(self._details(message))
            line = f"{', '.join(filter(None, opening))}: {text}{f' ({details})' if details else ''}"
            if "timestamp_ms" in message:  # Messenger escapes each byte of UTF-8 as if it were a character.
                with suppress(UnicodeError):
                    line = line.encode("latin-1").decode()
            self.content.parts.append(Paragraph(" ".join(line.split()), location, "line"))
            self.content.date = max(self.content.date, iso_date(time))

    def _text(self, message: Message, names: dict[str, str], location: str) -> str:
        value = message.get(_key(message, _TEXT), "")
        if isinstance(value, dict) and value.get("contentType") == "html":  # Teams.
            inner = Content()
            text = compose(Content(placed(html_blocks(str(value.get("content")), inner)))).text
            self.content.left_out += [(what, location) for what, _ in inner.left_out]
            return text
        text, struck = _plain(value), r"~~[^~\n]+~~"
        if "ts" in message:  # Slack has a markup of its own.
            text = re.sub(r"<@(\w+)(?:\|[^<>]*)?>", lambda match: f"@{names.get(match[1], match[1])}", text)
            text = re.sub(r"<([^<>|]+)\|([^<>]+)>", r"\2 (\1)", text)
            text, struck = html.unescape(text), r"(?<![\w~/])~(?=\S)[^~\n]+(?<=[\w.!?%])~(?![\w~])"
        kept = re.sub(rf"(?P<code>`+[^`]*`+)|{struck}", lambda match: match["code"] or "", text)
        if kept != text:
            self.content.report(STRUCK, location)
        return kept

    def _details(self, message: Message) -> Iterator[str]:
        """Yield a message's other plain values, but for identifiers. Report the fields that are not read."""
        used = {_key(message, names) for names in (_TEXT, _SPEAKER, _TIME)} | {"user", "thread_ts"}
        for key, value in message.items():
            if key in used or value in (None, "", [], {}) or (key, str(value).lower()) in _SAYS_NOTHING:
                continue
            if key in ("attachments", "embeds", "files") and isinstance(value, list):
                named = (item.get(_key(item, _ATTACHED)) if isinstance(item, dict) else item for item in value)
                yield f"{key}: {', '.join(str(name or 'unnamed') for name in named)}"
            elif isinstance(value, dict | list) or _is_identifier(value):
                self.content.report("identifiers and nested fields of messages were left out", key)
            else:
                yield f"{key}: {value if isinstance(value, str) else json.dumps(value)}"


def _is_identifier(value: Any) -> bool:
    return isinstance(value, str) and bool(_IDENTIFIER.fullmatch(value)) and not iso_date(value)


def _key(message: Message, names: tuple[str, ...]) -> str:
    """Find the first of these fields that is set, in any letter case."""
    keys = {key.lower(): key for key, value in message.items() if value is not None}
    return next((keys[name.lower()] for name in names if name.lower() in keys), "")


def _plain(value: Any) -> str:
    """Give the text of a value that may be a list of styled pieces, as Telegram writes it."""
    if isinstance(value, list):
        return "".join(map(_plain, value))
    if isinstance(value, dict):
        key = _key(value, (*_TEXT, "parts"))
        text = _plain(value[key]) if key else json.dumps(value, ensure_ascii=False)
        return f"~~{text}~~" if value.get("type") == "strikethrough" else text
    return "" if value is None else str(value)


def _speaker(message: Message) -> str:
    value = message.get(_key(message, _SPEAKER), "")
    while isinstance(value, dict):
        value = next((value[name] for name in _NAME if value.get(name)), "")
    return str(value)


def _time(message: Message) -> str:
    """Write a count of seconds or milliseconds since 1970 as a time in UTC. Any other time stays as it is."""
    value = str(message.get(_key(message, _TIME), ""))
    if stamp := re.fullmatch(r"(\d{10})(?:\d{3}|\.\d+)?", value):
        return f"{datetime.fromtimestamp(int(stamp[1]), UTC):%Y-%m-%d %H:%M} UTC"
    return value
