"""RTF as a tree of groups, and the tables at its head.

striprtf gives only bare text, with hidden and struck words left in and no tables, so only its lists of control words
and code pages are used. rtfparse decodes a byte at a time, and so fails on Chinese, Japanese and Korean.
"""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from rebut.readers.content import Unreadable

MAX_NESTING = 200

_TOKEN = re.compile(rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2})+)|\\(.)|([{}])|([^\\{}]+)", re.DOTALL)


class Word(NamedTuple):
    """A control word or symbol."""

    name: str
    value: int | None = None


Group = list["Word | bytes | Group"]


def parsed(data: bytes) -> Group:
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    if not data.startswith(b"{\\rtf"):
        raise Unreadable("it is corrupt, or not in Rich Text Format")
    open_groups: list[Group] = [[]]
    position = 1
    while token := _TOKEN.match(data, position):
        name, value, escaped, symbol, brace, text = token.groups()
        position, group = token.end(), open_groups[-1]
        if name == b"bin":
            position += max(0, int(value or 0))
        elif name:
            group.append(Word(name.decode(), None if value is None else int(value)))
        elif symbol and symbol not in b"\\{}":
            group.append(Word(symbol.decode("latin-1")))
        elif brace == b"{":
            open_groups.append([])
            group.append(open_groups[-1])
            if len(open_groups) > MAX_NESTING:
                raise Unreadable(f"its groups are nested more than {MAX_NESTING} deep")
        elif brace:
            if len(open_groups) == 1:
                return group
            open_groups.pop()
        else:
            _add_bytes(group, bytes.fromhex(escaped.replace(b"\\'", b"").decode()) if escaped else None, symbol or text)
    raise Unreadable("it is cut short")


def _add_bytes(group: Group, escaped: bytes | None, plain: bytes) -> None:
    """Add text. A character of two bytes may be written half escaped, so short neighbours are joined."""
    piece = plain.translate(None, b"\r\n\0") if escaped is None else escaped
    if group and isinstance(group[-1], bytes) and len(group[-1]) < 100_000:
        group[-1] += piece
    elif piece:
        group.append(piece)


def name_of(group: Group) -> str:
    """Give the control word that says what a group is."""
    return next((item.name for item in group[:2] if isinstance(item, Word) and item.name != "*"), "")


def groups_in(group: Group, name: str) -> Iterator[Group]:
    for item in group:
        if isinstance(item, list):
            yield from [item] if name_of(item) == name else groups_in(item, name)


def words_in(group: Group) -> dict[str, int]:
    """Give the values of the control words in a group and in those inside it."""
    found: dict[str, int] = {}
    for item in group:
        if isinstance(item, Word):
            found[item.name] = item.value or 0
        elif isinstance(item, list):
            found |= words_in(item)
    return found


def bytes_in(group: Group) -> bytes:
    return b"".join(item if isinstance(item, bytes) else bytes_in(item) for item in group if not isinstance(item, Word))


class Head:
    """A file's code page, fonts, colours and heading styles."""

    def __init__(self, root: Group) -> None:
        from striprtf.striprtf import charset_map

        top = {item.name: item.value or 0 for item in root[:50] if isinstance(item, Word)}
        self.encoding = _known(f"cp{top.get('ansicpg')}", "mac_roman" if "mac" in top else "cp1252")
        self.usual_font = top.get("deff", 0)
        self.fonts: dict[int, tuple[str, str]] = {}  # The name and the code page of each.
        for words, name in _entries(root, "fonttbl"):
            encoding = charset_map.get(words.get("fcharset", 1), "")
            self.fonts[words.get("f", 0)] = name, _known(encoding, self.encoding)
        self.colours = [
            "#{:02x}{:02x}{:02x}".format(*(words.get(part, 0) % 256 for part in ("red", "green", "blue")))
            if "red" in words
            else ""
            for words, _ in _entries(root, "colortbl")
        ]
        styles = _entries(root, "stylesheet")
        self.headings = {
            words["s"] for words, name in styles if "s" in words and re.fullmatch(r"heading \d|title", name)
        }

    def colour(self, number: int) -> str:
        """Give a colour as #rrggbb, or "" for the automatic one."""
        return self.colours[number] if 0 <= number < len(self.colours) else ""

    def font(self, number: int | None) -> tuple[str, str]:
        return self.fonts.get(self.usual_font if number is None else number, ("", self.encoding))


def _entries(root: Group, table: str) -> Iterator[tuple[dict[str, int], str]]:
    """Yield the control words and the name of each entry in a table. Each ends with a semicolon."""
    words: dict[str, int] = {}
    group = next((item for item in root if isinstance(item, list) and name_of(item) == table), [])
    for item in (inner for entry in group for inner in (entry if isinstance(entry, list) else [entry])):
        if isinstance(item, Word):
            words[item.name] = item.value or 0
        elif isinstance(item, bytes):
            for name in item.split(b";")[:-1]:
                yield words, name.decode("latin-1").strip().lower()
                words = {}


def _known(encoding: str, default: str) -> str:
    try:
        return codecs.lookup(encoding).name
    except LookupError:
        return default
