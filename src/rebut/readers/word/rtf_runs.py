"""RTF as runs of text, each with the formatting in force.

striprtf decodes the text, but forgets how it looks. So a mark is put wherever the formatting changes, and the text that
striprtf returns is cut at those marks.
"""

import re
import secrets
from collections.abc import Iterator

from rebut.readers.content import Unreadable
from rebut.readers.plain import decode

MAX_NESTING = 200

Settings = dict[str, int]  # The values of the control words that are in force.
Run = tuple[str, Settings, str]  # The control word that comes first, the settings, and the text.

# Groups that striprtf drops although they print. Each is a setting inside its group.
ASIDES = ("footnote", "shptxt", *(side + pages for side in ("header", "footer") for pages in ("", "l", "r", "f")))
_UNWRAPPED = (*ASIDES, "field", "listtext", "pntext", "shp", "shpgrp", "shpinst", "htmltag")
NOT_READ = ("annotation", "pict", "shppict", "object", "mmath", "do", "formfield")

_OF_TEXT = {
    "b", "v", "f", "fs", "cf", "chcbpat", "highlight", "strike", "striked", "deleted", "revised", "super", "sub",
}  # fmt: skip
_OF_PARAGRAPH = {"s", "outlinelevel", "intbl", "cbpat"}
_ENDED_BY = {"plain": _OF_TEXT, "pard": _OF_PARAGRAPH, "nosupersub": {"super", "sub"}}
_EVENTS = {"par", "sect", "cell", "row", "nestcell", "trowd", "trhdr", "cellx", "clcbpat", "clmrg", "clvmrg"}
_TOKEN = re.compile(r"(\{\s*(?:\\\*\s*)?)?\\([a-zA-Z]+)(-?\d{1,10})? ?|\\.|[{}]", re.DOTALL)


def source_of(data: bytes) -> str:
    """Give a file's markup, without the pictures that it holds as raw bytes."""
    kept, position = [], 0
    for binary in re.finditer(rb"\\bin(\d{1,10}) ?", data):
        if binary.start() >= position:
            kept.append(data[position : binary.start()])
            position = binary.end() + int(binary[1])
    source = decode(b"".join([*kept, data[position:]]).replace(b"\0", b"")).lstrip()
    if not source.startswith("{\\rtf"):
        raise Unreadable("it is corrupt, or not in Rich Text Format")
    return source


def runs_in(source: str) -> Iterator[Run]:
    from striprtf.striprtf import rtf_to_text

    marker = _Marker()
    marked = _TOKEN.sub(marker.rewritten, source)
    if len(marker.open_groups) > 1:
        raise Unreadable("it is cut short")
    try:
        text = rtf_to_text(marked, errors="replace")
    except (LookupError, ValueError, TypeError, OverflowError) as error:
        raise Unreadable("it is corrupt, or in a character set that is not known") from error
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF writes an emoji in two halves.
    _, *pieces = re.split(rf"{marker.key}(\d+);", text)
    for number, piece in zip(pieces[::2], pieces[1::2], strict=True):
        yield *marker.changes[int(number)], piece


class _Marker:
    def __init__(self) -> None:
        self.key = f"<{secrets.token_hex(4)}"  # A file cannot forge a mark, and so pass hidden text for visible.
        self.changes: list[tuple[str, Settings]] = []
        self.open_groups: list[Settings] = [{}]
        self._form: Settings = {}

    def rewritten(self, token: re.Match[str]) -> str:
        opening, word, value = token[1], token[2], int(token[3] or 1)
        if token[0] == "}":
            closed = self.open_groups.pop() if len(self.open_groups) > 1 else {}
            return "}" + (self._mark("") if closed != self.open_groups[-1] else "")
        if opening or token[0] == "{":
            self.open_groups.append(self.open_groups[-1])
            if len(self.open_groups) > MAX_NESTING:
                raise Unreadable(f"its groups are nested more than {MAX_NESTING} deep")
        settings = self.open_groups[-1]
        if token[0] == "\\\n":  # The end of a paragraph, as TextEdit writes it.
            return self._mark("par")
        if opening and word in (*NOT_READ, "nesttableprops"):
            return self._mark(word) + token[0]
        if word in ("fftype", "ffres", "ffdefres"):
            self._form[word] = value
        if opening and word == "fldrslt":
            return self._form_value() + token[0]
        if opening and word in _UNWRAPPED:
            self.open_groups[-1] = settings | {word: 1}
            return "{" + self._mark(word)
        if word in _EVENTS:
            return ("{" if opening else "") + self._mark(word, value=value)
        if word in _ENDED_BY:
            self.open_groups[-1] = {name: kept for name, kept in settings.items() if name not in _ENDED_BY[word]}
        elif word in _OF_TEXT or word in _OF_PARAGRAPH or word in ("rtf", "htmlrtf", "nonesttables"):
            self.open_groups[-1] = settings | {word: value}
        return token[0] + (self._mark("") if self.open_groups[-1] != settings else "")

    def _form_value(self) -> str:
        """Write the state of the form's box that has just been defined. A result of 25 means that it is not set."""
        form, self._form = self._form, {}
        state = form.get("ffdefres", 0) if form.get("ffres", 25) == 25 else form["ffres"]
        if form.get("fftype") == 1:
            return "{}☒" if state else "{}☐"
        return self._mark("formfield") if form.get("fftype") == 2 else ""

    def _mark(self, word: str, **more: int) -> str:
        self.changes.append((word, self.open_groups[-1] | more))
        return f"{{}}{self.key}{len(self.changes) - 1};"  # The empty group ends the control word before it.
