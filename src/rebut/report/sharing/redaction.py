"""Taking given names and passages, secrets, and this machine's paths out of text."""

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from pathlib import PureWindowsPath
from typing import Any

from rebut.readers.masking import masked

WITHHELD = "[withheld]"
_CUT = "…"
_SHORTEST_CUT = 12  # Characters. Fewer would match the end of unrelated text.
_WORD_START = re.compile(r"(?<![a-z0-9_])\S")
_INSIDE_WORD = re.compile(r"[a-z0-9_]{2}")

_NAME = r"""[^\s/\\"`\[\]<>,;:]+"""
_FOLDER = rf"{_NAME}(?: {_NAME}){{0,3}}[/\\]+"
_ROOT = rf"~/|[A-Za-z]:[/\\]+|\\\\{_FOLDER}|/+(?P<top>{_NAME})/"
_ADDRESS_OR_PATH = re.compile(rf"(?P<address>https?://\S+)|(?<![\w.])(?:{_ROOT})(?:{_FOLDER})*{_NAME}(?<![.')])")


class Redactor:
    """Finds names and passages whatever their letter case, whole or cut short with an ellipsis.

    `names` maps each name to what stands for it. A passage is left alone where it is also in the `public` text.
    """

    def __init__(self, names: Mapping[str, str], passages: Iterable[str] = (), public: str = "") -> None:
        self._public = _folded(" ".join(public.split()))
        self._replacements: dict[str, str] = {}
        for passage in passages:
            for spelling in (passage.strip(), " ".join(passage.split())):
                self._replacements[_folded(spelling).rstrip(".!?")] = WITHHELD
        self._replacements |= {_folded(name): replacement for name, replacement in names.items()}
        self._phrases = sorted(filter(None, self._replacements))
        self._longest = max(map(len, self._phrases), default=0)
        self._redacted = dict(names)  # By text, since a run repeats most of its strings many times.

    def redact(self, text: str) -> str:
        if text not in self._redacted:
            # Secrets are masked before they are stored, but an earlier release stored them as they were.
            self._redacted[text] = without_paths(masked(self._replaced(text)))
        return self._redacted[text]

    def _replaced(self, text: str) -> str:
        folded, pieces, position = _folded(text), [], 0
        for word in _WORD_START.finditer(folded) if self._phrases else ():
            start = word.start()
            if start < position:
                continue
            rest = folded[start : start + self._longest + len(_CUT)]
            phrase, length = self._cut_phrase(rest) or self._whole_phrase(rest) or ("", 0)
            if phrase:
                pieces += [text[position:start], self._replacement(phrase, text[start : start + length], text)]
                position = start + length
        return "".join(pieces) + text[position:]

    def redact_json(self, value: Any) -> Any:
        """Redact every string in some JSON, keys included. A quotation loses nothing but its secrets."""
        if isinstance(value, list):
            return [self.redact_json(inner) for inner in value]
        if isinstance(value, dict):
            redacted = {self.redact(field): self.redact_json(inner) for field, inner in value.items()}
            return redacted | {"quote": masked(value["quote"])} if is_quotation(value) else redacted
        return self.redact(value) if isinstance(value, str) else value

    def _replacement(self, phrase: str, found: str, text: str) -> str:
        replacement = self._replacements[phrase]
        if replacement != WITHHELD:
            return found if _folded(replacement) == phrase else replacement
        is_identifier = text.isascii() and text.isidentifier()  # Such as a status or the name of a field.
        return found if is_identifier or _folded(found).removesuffix(_CUT) in self._public else WITHHELD

    def _whole_phrase(self, text: str) -> tuple[str, int] | None:
        """Find the longest phrase that the text begins with, and its length."""
        head = text
        while index := bisect_right(self._phrases, head):
            phrase = self._phrases[index - 1]
            if not head.startswith(phrase):
                head = os.path.commonprefix([head, phrase])  # noqa: RUF071  These are not paths.
            elif _INSIDE_WORD.match(text, len(phrase) - 1):
                head = phrase[:-1]
            else:
                return phrase, len(phrase)
        return None

    def _cut_phrase(self, text: str) -> tuple[str, int] | None:
        """Find a phrase that begins with all that the text has before its ellipsis, and the length of that."""
        head, cut, _ = text.partition(_CUT)
        if not cut or len(head) < _SHORTEST_CUT:
            return None
        index = bisect_left(self._phrases, head)
        if index < len(self._phrases) and self._phrases[index].startswith(head):
            return self._phrases[index], len(head) + len(cut)
        return None


def is_quotation(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() >= {"source", "quote", "start", "end"}


def without_paths(text: str) -> str:
    """Remove the folders from each absolute path. Web addresses and routes such as /api/users stay."""

    def shortened(found: re.Match[str]) -> str:
        if found["address"] or (found["top"] and not os.path.isdir(f"/{found['top']}")):  # noqa: PTH112  Never raises.
            return found[0]
        path = PureWindowsPath(found[0])
        is_file = path.suffix and len(path.parts) > 3  # Nearer the root, "jane.doe" is somebody's home.
        return f"…/{path.name}" if is_file else "[a path]"

    return _ADDRESS_OR_PATH.sub(shortened, text)


def _folded(text: str) -> str:
    """Put text in lower case and on one line, with every character still in its place."""
    return text.replace("İ", "i").lower().replace("\n", " ")
