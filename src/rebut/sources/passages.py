"""Cutting a document into sentences, which are cited, and passages, which are retrieved."""

import re
from collections.abc import Iterable, Iterator

import sentencex

from rebut.record.documents import Document
from rebut.text import estimate_tokens

Span = tuple[int, int]

SENTENCE_RULES = 2  # Those for text that is read today.
MAX_SENTENCE = 700  # Characters.
PASSAGE_TOKENS = 150
_HEADING_TOKENS = 20
_MAX_BLOCK = 20_000
_BLANK_LINE = re.compile(r"\n\s*\n")
_LINE_END = re.compile(r"\n[ \t]*")
_OPENS_BLOCK = re.compile(r"[-*+•>] |[#|]|\d{1,3}[.)] ")


def passages(source: Document | str) -> Iterator[list[Span]]:
    """Runs of sentences from one paragraph. A heading or other short line joins what follows it."""
    document = Document(source) if isinstance(source, str) else source
    text = document.text
    current: list[Span] = []
    size = 0
    for paragraph in _paragraphs(document):
        for start, end in paragraph:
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


def _paragraphs(document: Document) -> Iterator[Iterable[Span]]:
    """The sentences of each paragraph. The rows of a table count as one paragraph."""
    text, position = document.text, 0
    fixed = [[(row.start, row.end) for row in table.rows] for table in document.tables if table.rows]
    for spans in [*sorted(fixed + [[span] for span in document.whole]), []]:
        for paragraph in _between(_BLANK_LINE, text, (position, spans[0][0] if spans else len(text))):
            yield sentences(text, paragraph, document.sentence_rules)
        if spans:
            yield spans
            position = spans[-1][1]


def sentences(text: str, span: Span, rules: int = 1) -> Iterator[Span]:
    for block in _unwrapped(text, span):
        for start, end in _at_most(_MAX_BLOCK, text, block):
            line = text[start:end].replace("\n", " ")
            found = [(each["start_index"], each["end_index"]) for each in sentencex.get_sentence_boundaries("en", line)]
            for first, last in found:
                yield from _at_most(MAX_SENTENCE, text, (start + first, start + last))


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
