"""Cutting a document into passages, which are retrieved. Each is a run of sentences, which are cited."""

import re
from collections.abc import Iterable, Iterator

from rebut.readers.document import PROSE_RULES, Document
from rebut.sources.sentences import MAX_SENTENCE, Span, between, sentences
from rebut.text import NEGATIONS, estimate_tokens

PASSAGE_TOKENS = 150
_HEADING_TOKENS = 20
_BLANK_LINE = re.compile(r"\n\s*\n")
_MARKER = r"(?:[-*+•]|\(?\w{1,4}\)|\d{1,3}(?:\.\d{1,3})*\.|\d{1,3}(?:\.\d{1,3})+|[a-z]\.) "
_LIST = re.compile(rf":[*_ ]*(?:\n\s{{0,40}}{_MARKER}.*(?:\n[ \t]+(?!{_MARKER})\S.*)*)+")
_NEGATION = re.compile(
    rf"\b(?!not limited|not only|t\b)(?:{'|'.join(sorted(NEGATIONS))})\b|n['’]t\b"
    r"|\b(?:none|neither|without|except|exclu\w+|prohibit\w*|forbid\w*)\b",  # These turn a whole list round too.
    re.IGNORECASE,
)


def passages(source: Document | str) -> Iterator[list[Span]]:
    """Yield runs of sentences from one paragraph. A heading or other short line joins what follows it."""
    document = Document(source) if isinstance(source, str) else source
    text = document.text
    current: list[Span] = []
    size = 0
    for paragraph in document.paragraphs or _paragraphs(document):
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
    """Yield the sentences of each paragraph. The rows of a table count as one paragraph."""
    fixed = [[(row.start, row.end) for row in table.rows] for table in document.tables if table.rows]
    position = 0
    for spans in sorted(fixed + [[span] for span in document.whole]):
        yield from _prose(document, position, spans[0][0])
        yield spans
        position = spans[-1][1]
    yield from _prose(document, position, len(document.text))


def _prose(document: Document, start: int, end: int) -> Iterator[Iterable[Span]]:
    """Yield the sentences of each prose paragraph in a span.

    A list after "shall not:" is one sentence with those words, since an item alone would say the opposite.
    """
    text, rules = document.text, document.sentence_rules
    lists = _LIST.finditer(text, start, end) if rules == PROSE_RULES else iter(())
    for items in lists:
        reach = max(start, items.start() - MAX_SENTENCE)
        opening = (max(reach, text.rfind("\n\n", reach, items.start())), items.start() + 1)
        *_, (first, last) = sentences(text, opening, rules)
        if _NEGATION.search(text, first, last) and items.end() - first <= MAX_SENTENCE:
            yield from (sentences(text, paragraph, rules) for paragraph in between(_BLANK_LINE, text, (start, first)))
            yield [(first, first + len(text[first : items.end()].rstrip()))]
            start = items.end()
    yield from (sentences(text, paragraph, rules) for paragraph in between(_BLANK_LINE, text, (start, end)))
