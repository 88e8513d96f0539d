"""Dropping the quotation of a message that is also there itself, so that each message counts once."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime

from rebut.readers.content import Content, Paragraph, compose
from rebut.readers.document import Document
from rebut.readers.mail.attributions import ADDRESS, TIME, YEAR, mentions, names_in, topic
from rebut.readers.mail.threads import ADDED, SENTENCE_END, as_added

QUOTED = "quoted message"  # In the id of a document that a message only quotes.
MAY_BE_ALTERED = ", who may have typed answers into it"
NO_ATTRIBUTION = "an earlier message"

_QUOTED_ID = re.compile(rf"(.*?)(?:#|, ){QUOTED} (\d+)")
_FIELD = re.compile(r"(?:^|; )(From|To|Cc|Date|Subject|Attached): ")
_MAX_CANDIDATES = 100  # Messages on one subject with one sentence in common, such as "Thanks", that are compared.


@dataclass(eq=False)
class _Message:
    """A message or a quotation of one. `header` is its own, or that of the message that quotes it."""

    header: dict[str, str]
    keys: set[int]
    attribution: str | None = None


def said_once_across(files: list[list[Document]]) -> list[list[Document]]:
    """Drop the quoted paragraphs that are also in the message itself, or in an earlier quotation, in any file."""
    if not any(_QUOTED_ID.fullmatch(document.id or "") for file in files for document in file):
        return files
    index = _Index()
    headers = [{document.id or "": _header(document) for document in file} for file in files]
    for file, own in zip(files, headers, strict=True):
        for document in file:
            if own[document.id or ""]:
                index.add(_Message(own[document.id or ""], _keys(document.text)))
    return [
        [kept for document in file if (kept := _unsaid(document, own, index))]
        for file, own in zip(files, headers, strict=True)
    ]


class _Index:
    """Messages by their subject and their sentences."""

    def __init__(self) -> None:
        self._holders: dict[tuple[str, int], list[_Message]] = defaultdict(list)

    def add(self, message: _Message) -> None:
        subject = topic(message.header.get("Subject", ""))
        for key in message.keys:
            self._holders[subject, key].append(message)

    def copies_of(self, quotation: _Message) -> list[_Message]:
        subjects = {topic(quotation.header.get("Subject", ""))}
        subjects |= {topic(field.partition(":")[2]) for field in (quotation.attribution or "").split("; ")[1:]}
        candidates = {
            message
            for subject in subjects
            for key in quotation.keys
            for message in self._holders.get((subject, key), [])[:_MAX_CANDIDATES]
        }
        return [message for message in candidates if _is_same(quotation, message)]


def _unsaid(document: Document, headers: dict[str, dict[str, str]], index: _Index) -> Document | None:
    """Return what no other copy of a quoted message says. Any other document is returned as it is."""
    if not (quoted := _QUOTED_ID.fullmatch(document.id or "")):
        return document
    heading, *paragraphs = re.split(r"\n\s*\n", document.text)
    header = headers.get(quoted[1], {})
    attribution = heading.removeprefix(f"Quoted by {header.get('From', 'the sender')}").removeprefix(MAY_BE_ALTERED)[2:]
    quotation = _Message(header, _keys("\n\n".join(paragraphs)), attribution.removeprefix(NO_ATTRIBUTION))
    copies = index.copies_of(quotation)
    seen = {key for copy in copies for key in copy.keys}
    new = [paragraph for paragraph in paragraphs if not _is_among(paragraph, seen)]
    if not new:
        return None
    index.add(quotation)
    if MAY_BE_ALTERED in heading and any(copy.attribution is None for copy in copies):
        writer = name_of(header.get("From", ""))
        new = [_with_additions_marked(paragraph, seen, writer) for paragraph in new]
    if new == paragraphs:
        return document
    rest = compose(Content([Paragraph(heading, kind="line"), *map(Paragraph, new)], document.title, document.date))
    return replace(rest, id=document.id, notices=document.notices)


def name_of(sender: str) -> str:
    """Give the name in a From header, or the address if it has no name."""
    return sender.partition("<")[0].strip(' "') or sender.strip("<>") or "the sender"


def _header(document: Document) -> dict[str, str]:
    """Read back the header with which a message's text opens. Other documents have none."""
    _, *pieces = _FIELD.split(opening := document.text.partition("\n")[0])
    return dict(zip(pieces[::2], pieces[1::2], strict=True)) if _FIELD.match(opening) else {}


def _is_same(quotation: _Message, other: _Message) -> bool:
    """Say whether a quotation is of the other message, given that they share a subject and a sentence."""
    said = quotation.attribution or ""
    if other.attribution is not None:
        return _facts(said) == _facts(other.attribution)
    if other.header is quotation.header:
        return False
    if not said:
        return True
    # In a copied header the sender is the first person named. The recipients follow.
    fields = said.split("; ")
    author = fields[0] if topic(fields[0].partition(":")[2]) != topic(other.header.get("Subject", "")) else said
    names = names_in(other.header.get("From", ""))
    if ADDRESS.search(author):
        names = [name for name in names if "@" in name] or names
    return any(mentions(author, name) for name in names) and _fits_date(said, other.header.get("Date", ""))


def _facts(attribution: str) -> list[str]:
    return sorted(set(re.findall(r"\w+", attribution.casefold())) - {"mailto"})


def _fits_date(attribution: str, stamp: str) -> bool:
    """Say whether the numbers in an attribution fit a message's date, in some time zone. Months' names are not read."""
    sent: datetime | None = None
    with suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(stamp)
    dated = next((field for field in ADDRESS.sub("", attribution).split("; ") if YEAR.search(field)), "")
    if sent is None or not dated:
        return True
    times = TIME.findall(dated)
    if times and all((int(minute) - sent.minute) % 30 not in (29, 0, 1) for minute in times):
        return False
    numbers = {int(number) for number in re.findall(r"\d{1,4}", TIME.sub("", dated))}
    days = [sent + timedelta(hours=shift) for shift in ((-12, 0, 12) if times else (0,))]
    return any(day.day in numbers and not numbers.isdisjoint({day.year, day.year % 100}) for day in days)


def _is_among(paragraph: str, seen: set[int]) -> bool:
    if seen.issuperset(_keys(paragraph, by_line=False)):
        return True
    return all(seen.issuperset(_keys(line)) for line in paragraph.split("\n"))


def _with_additions_marked(paragraph: str, seen: set[int], writer: str) -> str:
    """Mark the sentences that the message itself lacks."""
    sentences = SENTENCE_END.split(paragraph)
    marked = [sentence if _is_among(sentence, seen) else as_added(sentence, writer) for sentence in sentences]
    return paragraph if marked == sentences else " ".join(marked)


def _keys(text: str, by_line: bool = True) -> set[int]:
    """Make a key for each sentence, whatever its wrapping and emphasis. Lines have keys too, as in a signature."""
    text = ADDED.sub("", text)
    pieces = re.split(r"\n\s*\n", text) + (text.split("\n") if by_line else [])
    found = (
        re.sub(r"[\s*_•]+|<(?:https?|mailto):\S*>", "", sentence)
        for piece in pieces
        for sentence in SENTENCE_END.split(piece)
    )
    return {hash(key) for key in found if key}
