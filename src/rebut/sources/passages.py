"""Cutting a document into sentences, which are cited, and passages, which are retrieved."""

import re
from collections.abc import Iterator

import sentencex

from rebut.text import estimate_tokens

Span = tuple[int, int]

MAX_SENTENCE = 700  # Characters.
PASSAGE_TOKENS = 150
_HEADING_TOKENS = 20
_MAX_BLOCK = 20_000
_BLANK_LINE = re.compile(r"\n\s*\n")
_LINE_END = re.compile(r"\n[ \t]*")
_OPENS_BLOCK = re.compile(r"[-*+•>] |[#|]|\d{1,3}[.)] ")


def passages(text: str) -> Iterator[list[Span]]:
    """Runs of sentences from one paragraph. A heading or other short line joins what follows it."""
    current: list[Span] = []
    size = 0
    for paragraph in _between(_BLANK_LINE, text, (0, len(text))):
        for start, end in sentences(text, paragraph):
            tokens = estimate_tokens(text[start:end])
            if size > _HEADING_TOKENS and size + tokens > PASSAGE_TOKENS:
                yield current
                current, size = [], 0
            current.append((start, end))
            size += tokens
        if size > _HEADING_TOKENS:
            yield current
            current, size = [], 0
    if current:
        yield current


def sentences(text: str, span: Span) -> Iterator[Span]:
    for block in _unwrapped(text, span):
        for start, end in _at_most(_MAX_BLOCK, text, block):
            for found in sentencex.get_sentence_boundaries("en", text[start:end].replace("\n", " ")):
                yield from _at_most(MAX_SENTENCE, text, (start + found["start_index"], start + found["end_index"]))


def _unwrapped(text: str, span: Span) -> Iterator[Span]:
    """Split a paragraph at the line ends that are real, such as those of headings and lists, not mere wrapping."""
    start = line_start = span[0]
    for match in _LINE_END.finditer(text, *span):
        line, following = text[line_start : match.start()], text[match.end() : match.end() + 6]
        long_or_unfinished = estimate_tokens(line) > 10 or following[:1].islower()
        if not long_or_unfinished or line.startswith(("#", "|")) or _OPENS_BLOCK.match(following):
            yield start, match.start()
            start = match.end()
        line_start = match.end()
    yield start, span[1]


def _between(separator: re.Pattern[str], text: str, span: Span) -> Iterator[Span]:
    start = span[0]
    for match in separator.finditer(text, *span):
        yield start, match.start()
        start = match.end()
    yield start, span[1]


def _at_most(length: int, text: str, span: Span) -> Iterator[Span]:
    """The span without surrounding space, in pieces of at most `length`, cut at the best place on offer."""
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
