"""Finding keys, tokens and passwords in text, so that they are never stored or sent.

Kingfisher's rules know several hundred vendors' keys. The patterns here add the secrets that no vendor owns, which are
known by their label or by their place in an address.
"""

import re
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any

MASK = "[secret masked]"

Span = tuple[int, int]

_ADDRESS = re.compile(r"""://[^\s/:@"'<>]{0,100}:(?P<secret>(?!\d+[/?#,;])[^\s"'<>]{1,200})@(?=[\w\[])""")
# Many vendors' keys start with "sk-", and new ones appear faster than rules do. Amazon's id is half of its key.
_USUAL_KEY = re.compile(r"(?<![\w/.-])(?P<secret>sk[-_](?=[\w-]*[A-Za-z\d]{16})[\w-]{20,}|AKIA[A-Z\d]{16})")
_LABEL = re.compile(r"pass(?:word|wd|phrase)|pwd|secret|token|key|bearer|authorization: basic|[?&]sig", re.IGNORECASE)
_PASSWORD = re.compile(
    r"""["'*`]{0,3} (?:[ ](?:for|of|to)[ ][^\n:=,.;]{1,40}?)? (?:[ \t]*[:=]+>? | [ ]is[: ]) [ \t*]*
    (?: (?P<quote>["'`])(?P<quoted>[^\s"'`]{4,200})(?P=quote) | [“‘]?(?P<bare>[^\s"'`;“”‘’]{4,200}) )""",
    re.VERBOSE | re.IGNORECASE,
)
_KEY = re.compile(r"""["'*`]{0,3}(?:[ \t]*[:=]+>?| is:?| )[ \t*]*["'`“‘]?(?P<secret>[\w+/~.-]{15,}[\w+/~-]=*)""")
_PLAIN_WORDS = re.compile(r"(?:[^\W\d][a-zß-ÿ]*|[A-Z]+|\d{1,2})(?:[-/–](?:[A-Za-z]+|\d{1,3}))*\+?")
# A bare "key" is often a record's, so it counts only after a word such as these.
_KIND_OF_KEY = re.compile(r"(?:api|access|secret|private|account|auth|subscription|signing)[ _-]?\Z", re.IGNORECASE)
_CONTINUATION = re.compile(r"\s{1,3}([A-Za-z\d_+/=-]{12,})")
_PLACEHOLDER = re.compile(r"[$%]?[{<\[(].*|\$[A-Z_]+|%\w+%?|[*•xX.]+|(?i:password)")
_CODE = re.compile(r"[A-Za-z_][\w.]*[(\[].*|[a-z_]+(?:[._][a-z_]+)+\d?|\w+://.*")
_LONG_WORD = re.compile(r"[A-Za-z\d_+/-]{20}")
_PROSE_PUNCTUATION = re.compile(rb"[.,:!?)\]>*|]+(?=\s|\Z)|\xe2\x80[\x98\x99\x9c\x9d]")
_LOADING = threading.Lock()


def masked(text: str) -> str:
    """Replace each secret in `text` with `MASK`."""
    for start, end in reversed(secret_spans(text)):
        text = text[:start] + MASK + text[end:]
    return text


def secret_spans(text: str) -> list[Span]:
    """Find the secrets in `text`, in order and without overlaps."""
    spans = [*_labelled_secrets(text), *_vendors_keys(text)]
    for pattern in (_ADDRESS, _USUAL_KEY):
        spans += [match.span("secret") for match in pattern.finditer(text) if not _is_placeholder(match["secret"])]
    return merged([(start, _end_of_key(text, end)) for start, end in spans])


def merged(spans: list[Span]) -> list[Span]:
    """Sort spans, and join those that overlap."""
    found: list[Span] = []
    for start, end in sorted(spans):
        if found and start <= found[-1][1]:
            found[-1] = (found[-1][0], max(end, found[-1][1]))
        else:
            found.append((start, end))
    return found


def _labelled_secrets(text: str) -> Iterator[Span]:
    for label in _LABEL.finditer(text):
        name = label[0].lower()
        if name.startswith("p"):
            yield from _password_after(text, label.end())
        elif name != "key" or _KIND_OF_KEY.search(text[max(0, label.start() - 13) : label.start()]):
            match = _KEY.match(text, label.end())
            if match and _is_key(match["secret"]):
                yield match.span("secret")


def _password_after(text: str, position: int) -> Iterator[Span]:
    """Find the password that follows a label.

    A plain word there is usually prose, as in "Password: required", unless code quotes or assigns it.
    """
    match = _PASSWORD.match(text, position)
    if not match:
        return
    group = "quoted" if match["quoted"] else "bare"
    value = match[group] if match["quoted"] else match[group].rstrip(".,:?)*")
    if not value or _is_placeholder(value) or (group == "bare" and _CODE.fullmatch(value)):
        return
    is_setting = text[position] == "=" and value == match[group] and text[match.end() : match.end() + 1] in ";\n"
    if match["quoted"] or is_setting or not _PLAIN_WORDS.fullmatch(value):
        yield match.start(group), match.start(group) + len(value)


def _is_key(value: str) -> bool:
    """Tell a key from a long name or path, whose digits do not mingle with its letters."""
    return bool(re.search(r"[A-Za-z]\d+[A-Za-z]|[A-Za-z]{3}\d{3}", value)) or _is_random(value)


def _is_random(value: str) -> bool:
    """Count the changes between small letters, capitals and digits. A name in camel case has only the first kind."""
    changes = re.findall(r"[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]", value)
    return len(changes) >= max(3, len(value) / 8) and bool(re.search(r"\d|[A-Z]{2}", value))


def _is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(value))


def _end_of_key(text: str, end: int) -> int:
    """Follow a key on to the next line, where a page has wrapped it."""
    while (following := _CONTINUATION.match(text, end)) and _is_random(following[1]):
        end = following.end()
    return end


def _vendors_keys(text: str) -> Iterator[Span]:
    if not _LONG_WORD.search(text):  # Most prose has nothing of a key's length, and the rules take time to load.
        return
    data = text.encode(errors="replace")
    # The rules were written for code, and expect a space or a straight quotation mark after a key.
    spaced = _PROSE_PUNCTUATION.sub(lambda match: b" " * len(match[0]), data)
    with _LOADING:
        scanner = _scanner()
    # A finding that is not "visible" is an id or a host that goes with a key. Addresses have their own pattern.
    places = [
        (finding.location["start_offset"], finding.location["end_offset"])
        for finding in scanner.scan(spaced)
        if finding.visible and not _ADDRESS.search(finding.secret)
    ]
    offset = characters = 0
    for start, end in merged(places):
        characters += len(data[offset:start].decode(errors="ignore"))
        secret, offset = data[start:end].decode(errors="ignore"), start
        if not _is_placeholder(secret):
            yield characters, characters + len(secret)


@cache
def _scanner() -> Any:
    """Load Kingfisher's scanner. It uses no network, and keeps its compiled rules in the user's cache folder."""
    from kingfisher_sdk import Scanner

    return Scanner(base64=False)
