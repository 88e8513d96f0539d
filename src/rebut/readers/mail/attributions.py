"""The lines with which a mail program introduces an earlier message. They are known by their shape, in any language."""

import re
from dataclasses import dataclass, field
from email.utils import getaddresses

ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
TIME = re.compile(r"(?<![\d.:+-])(?:[01]?\d|2[0-3])[:.h]([0-5]\d)(?!\d|\.\d{2,4}\b)")
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|(?<!\d)\d\d?[./-]\d\d?[./-]\d\d(?!\d)")
RULE = re.compile(r"[-_]{10,}|-{2,} ?[^-]{3,50}-{2,}")

_FIELD = re.compile(r"\*?([^\W\d][^\d:：*@<>.,;]{0,24}?)\s?\*?[:：]\*?\s*(.*)")
# As "Re:", "SV:" or "[External]".
_PREFIXES = re.compile(r"(?:[^\W\d]{1,6}(?:\[\d+\])? ?[:：]\s*|\[[^\]]{1,40}\]\s*)*")
_MAX_FIELDS = 8


def topic(subject: str) -> str:
    """Give a subject without the prefixes that replies add."""
    return " ".join(_PREFIXES.sub("", subject.strip(), count=1).casefold().split())


def names_in(addresses: str) -> list[str]:
    """List the names and the addresses in a header such as To, in lower case."""
    pairs = getaddresses([addresses.replace(";", ",")])
    return [part.casefold() for pair in pairs for part in pair if len(part) > 1] or [addresses.casefold()]


def mentions(text: str, name: str) -> bool:
    """Say whether a text has a name or an address. "Holm, Mette" is the same name as "Mette Holm"."""
    if "@" in name:
        return name in ADDRESS.findall(text.casefold())
    words = set(re.findall(r"\w+", name))
    return bool(words) and words <= set(re.findall(r"\w+", ADDRESS.sub("", text.casefold())))


@dataclass
class Thread:
    """What a message's own header says of those that it quotes."""

    subject: str
    people: list[str]
    labels: set[tuple[str, ...]] = field(default_factory=set)  # How the copied headers that were found so far begin.

    def copied_header(self, texts: list[str]) -> int:
        """Count the lines, from the first of `texts`, that are a copy of an earlier message's header."""
        is_ruled = bool(RULE.fullmatch(texts[0]))
        start = next((index for index in range(1, len(texts)) if texts[index]), 0) if is_ruled else 0
        fields, size = self._fields(texts[start:])
        if len(fields) < 2 or not self._is_header(fields, is_ruled):
            return 0
        self.labels.add(tuple(label for label, _ in fields[:3]))
        return start + size

    def opening(self, texts: list[str], is_marked: bool) -> bool:
        """Say whether one or two lines read as "On DATE, NAME wrote:". `is_marked` if a marked quotation follows."""
        text = " ".join(texts)
        if len(text) > 300 or not text.endswith((":", "：")) or not all(texts):
            return False
        if len(texts) == 2:  # The first must be the start of a wrapped line, and not the sender's last words.
            is_whole = YEAR.search(texts[1]) or texts[0].endswith((".", "!", "?"))
            if is_whole or not YEAR.search(texts[0]) or not (TIME.search(texts[0]) or ADDRESS.search(texts[0])):
                return False
        has_year, has_time, has_person = bool(YEAR.search(text)), bool(TIME.search(text)), self._has_person(text)
        if not is_marked:
            return has_year and has_time and bool(ADDRESS.search(text))
        return has_year + has_time + has_person > 1 or (has_person and len(ADDRESS.sub("", text).split()) <= 5)

    def _fields(self, texts: list[str]) -> tuple[list[tuple[str, str]], int]:
        """Read the `Label: value` lines with which `texts` opens, and count the lines that they take."""
        fields: list[tuple[str, str]] = []
        size, is_spaced = 0, texts[1:2] == [""]  # In HTML, each field may be a paragraph.
        for number, text in enumerate(texts):
            if match := _FIELD.fullmatch(text[:2_000]):
                if is_spaced and number == size > 0:  # A block of fields starts here, and the first line was prose.
                    return [], 0
                fields.append((match[1].casefold(), match[2]))
            elif fields and text and size == number and ("@" in text or fields[-1][1].endswith((";", ",", "<"))):
                fields[-1] = (fields[-1][0], f"{fields[-1][1]} {text}")  # A long list of addresses is wrapped.
            elif fields and not text and is_spaced:
                continue
            else:
                break
            size = number + 1
            if len(fields) == _MAX_FIELDS or (is_spaced and len(fields) > 2 and self._is_subject(fields[-1][1])):
                break
        return fields, size

    def _is_header(self, fields: list[tuple[str, str]], is_ruled: bool) -> bool:
        """Tell a header from other labelled lines, such as the time and place of a meeting."""
        labels, values = [label for label, _ in fields], [value for _, value in fields]
        is_standard = {"from", "subject"} <= set(labels) and labels[0] in ("from", "subject", "date")
        if is_standard or tuple(labels[:3]) in self.labels:
            return True
        has_sender, *others = map(self._has_person, values)
        # An opening line such as "Our offer: 9,000" is the sender's own, and the header starts below it.
        may_open = has_sender or self._is_subject(values[0]) or (TIME.search(values[0]) and YEAR.search(values[0]))
        if not may_open and (others[0] or "from" in labels[1:] or any(map(str.isdigit, values[0]))):
            return False
        has_subject = any(map(self._is_subject, values[1:]))
        has_date = any(YEAR.search(value) and (TIME.search(value) or has_subject or is_ruled) for value in values[1:])
        signs = has_sender + any(others) + has_date + is_ruled + (has_subject or self._is_subject(values[0]))
        if has_subject or is_ruled:
            return signs >= 3 and (has_sender or has_subject or sum(others) > 1)
        has_parties = sum(others) > 1 if self._is_subject(values[0]) else has_sender and any(others)
        return has_parties and has_date and len(fields) > 3

    def _is_subject(self, value: str) -> bool:
        return bool(topic(value)) and topic(value) == topic(self.subject)

    def _has_person(self, text: str) -> bool:
        return bool(ADDRESS.search(text)) or any(mentions(text, name) for name in self.people)
