"""The first release's way of cutting text into sentences. Its cuts are stored, since claims cite them by number."""

import math
import re
from collections.abc import Iterator

import sentencex
from sqlalchemy import Connection, Table, func, select, update

Span = tuple[int, int]

_FIRST_RULES = 1
_MAX_SENTENCE = 700  # Characters.
_MAX_BLOCK = 20_000
_BLANK_LINE = re.compile(r"\n\s*\n")
_LINE_END = re.compile(r"\n[ \t]*")
_OPENS_BLOCK = re.compile(r"[-*+•>] |[#|]|\d{1,3}[.)] ")


def store_sentences(connection: Connection, documents: Table) -> None:
    """Give its sentences to each document that was cut by the first rules. None of those has tables."""
    rules = func.coalesce(documents.c.layout["sentence_rules"].as_integer(), _FIRST_RULES)
    keys = connection.execute(select(documents.c.file_digest, documents.c.position).where(rules == _FIRST_RULES))
    for file_digest, position in keys.all():
        this = (documents.c.file_digest == file_digest) & (documents.c.position == position)
        text, old_layout = connection.execute(select(documents.c.text, documents.c.layout).where(this)).one()
        layout = {key: value for key, value in (old_layout or {}).items() if key != "sentence_rules"}
        layout["paragraphs"] = [list(_sentences(text, paragraph)) for paragraph in _paragraphs(text)]
        connection.execute(update(documents).where(this).values(layout=layout))


def _paragraphs(text: str) -> Iterator[Span]:
    start = 0
    for match in _BLANK_LINE.finditer(text):
        yield start, match.start()
        start = match.end()
    yield start, len(text)


def _sentences(text: str, paragraph: Span) -> Iterator[Span]:
    for block in _unwrapped(text, paragraph):
        for start, end in _at_most(_MAX_BLOCK, text, block):
            for found in sentencex.get_sentence_boundaries("en", text[start:end].replace("\n", " ")):
                yield from _at_most(_MAX_SENTENCE, text, (start + found["start_index"], start + found["end_index"]))


def _unwrapped(text: str, paragraph: Span) -> Iterator[Span]:
    """Split a paragraph at the line ends that are real, such as those of headings and lists, not mere wrapping."""
    start = line_start = paragraph[0]
    for match in _LINE_END.finditer(text, *paragraph):
        line, following = text[line_start : match.start()], text[match.end() : match.end() + 12]
        plain = len(line.encode("ascii", "ignore"))
        tokens = math.ceil(plain / 4) + len(line) - plain
        wrapped = tokens > 10 or following[:1].islower()
        if not wrapped or line.startswith(("#", "|")) or _OPENS_BLOCK.match(following):
            yield start, match.start()
            start = match.end()
        line_start = match.end()
    yield start, paragraph[1]


def _at_most(length: int, text: str, span: Span) -> Iterator[Span]:
    """Cut a span into pieces of at most `length`, without the space around them."""
    start, end = span
    while start < end:
        cut = end
        if end - start > length:
            places = (text.rfind(mark, start + length // 2, start + length) for mark in (". ", "; ", ", ", "，", " "))
            cut = next((place + 1 for place in places if place > 0), start + length)
        piece = text[start:cut]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            yield first, first + len(stripped)
        start = cut
