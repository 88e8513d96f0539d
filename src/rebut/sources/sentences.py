"""Cutting a paragraph into the sentences that models cite."""

import re
from collections.abc import Iterator

import sentencex

from rebut.readers.document import LINE_RULES, PROSE_RULES, TICKED, UNTICKED
from rebut.text import estimate_tokens

Span = tuple[int, int]

MAX_SENTENCE = 2_000  # Characters. It is generous, since a cut may part a long clause from its "not".
_MAX_BLOCK = 20_000
_LINE_END = re.compile(r"\n[ \t]*")
_OPENS_BLOCK = re.compile(r"[-*+•>] |[#|]|\d{1,3}[.)] ")
_BOX = f"(?:{re.escape(TICKED)}|{re.escape(UNTICKED)})"
_HAS_BOX = re.compile(_BOX)
_BEFORE_BOX = re.compile(rf"(?<=[^\W\d]{{2}}[.!]) (?={_BOX} \w)")
_OPENS_ITEM = re.compile(rf"{_BOX}|\(\w{{1,4}}\) [A-Z]")
_UNFINISHED = re.compile(r"(?:,|\b(?:that|not|no|nor|never|the|a|an|of|to|by|for|than|and|or|if|unless|without))\s*$")
_COMMENT = re.compile(r"(#|//+|--|\*|;+) .*[\w,]$")
_PROSE = re.compile(r"[^=:;(){}\[\]<>]*\w \w+ [^=;{}]*[\w,.]$")
_LABEL = re.compile(
    r"[#*_•\s-]*(?:(?:Article|Section|Clause|Table|Figure|§) ?)?(?:\d{1,3}\.|[A-Za-z]\.|[IVXivx]{1,5}\.)+[*_\s]*"
)
_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:(?i:approx|incl|excl|est|avg|vs|ca|bzw|gem|ggf|vgl|inkl|exkl|zzgl|abzgl|evtl|rd|env|aprox|ok|np)"
    r"|Abs|Nr|Ziff|Tsd|Mio|Mrd|Sra?|tys|mln|mld|млн|млрд|тыс)\.\s*$"
)
_ORDINAL = re.compile(r"\b(?i:am|im|vom|zum|zur|beim|ab|bis|seit|dem|den|der|des|das|ihr|sein|bzw\.) \d{1,3}\.\s*$")
_AFTER_ORDINAL = re.compile(r"(?:Januar|Februar|März|Mai|Juni|Juli|Oktober|Dezember|Quartal|Halbjahr)\b")
_SHORT_WORD = re.compile(r"(?<![\w.])[^\W\d]{1,4}\.\s*$")
_LONG_WORD = re.compile(r"[^\W\d]{7}\. ")  # Ends most sentences, and is no abbreviation.
_NEW_SENTENCE = re.compile(r"(?:The|This|It|We|Der|Die|Das|Dies|Es|Im|Wir|Sie|Er|Eine?)\b")


def sentences(text: str, span: Span, rules: int = PROSE_RULES) -> Iterator[Span]:
    if rules == LINE_RULES:
        for line_span in _lines(text, span):
            yield from _at_most(MAX_SENTENCE, text, line_span)
        return
    for block in _unwrapped(text, span):
        for start, end in _at_most(_MAX_BLOCK, text, block):
            line = text[start:end].replace("\n", " ")
            for first, last in _whole(line):
                yield from _at_most(MAX_SENTENCE, text, (start + first, start + last))


def between(separator: re.Pattern[str], text: str, span: Span) -> Iterator[Span]:
    start = span[0]
    for match in separator.finditer(text, *span):
        yield start, match.start()
        start = match.end()
    yield start, span[1]


def _found(line: str) -> list[Span]:
    return [
        (boundary["start_index"], boundary["end_index"]) for boundary in sentencex.get_sentence_boundaries("en", line)
    ]


def _whole(line: str) -> list[Span]:
    """Split a line into sentences, without cutting at a clause's number, an abbreviation, an ordinal or a tick box."""
    if _HAS_BOX.search(line):
        return list(between(_BEFORE_BOX, line, (0, len(line))))
    spans: list[Span] = []
    for start, end in _found(line):
        if spans and _runs_on(line[max(spans[-1][0], start - 60) : start], line[start : start + 20].lstrip()):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _runs_on(before: str, after: str) -> bool:
    if _LONG_WORD.fullmatch(before[-9:]):
        return False
    if _LABEL.fullmatch(before):
        return True
    before = before.rstrip()[-12:]  # The other patterns are shorter than this, and searching is what takes the time.
    if after[:1].islower() and _SHORT_WORD.search(before):
        return True
    if _AFTER_ORDINAL.match(after) and re.search(r"\b\d\d?\.\s*$", before):
        return True
    return bool(_ABBREVIATION.search(before) or _ORDINAL.search(before)) and not _NEW_SENTENCE.match(after)


def _unwrapped(text: str, span: Span) -> Iterator[Span]:
    """Split a paragraph at the line ends that are real, such as those of headings and lists, not mere wrapping."""
    start = line_start = span[0]
    for match in _LINE_END.finditer(text, *span):
        line, following = text[line_start : match.start()], text[match.end() : match.end() + 12]
        wrapped = estimate_tokens(line) > 10 or following[:1].islower()
        wrapped = (wrapped or bool(_UNFINISHED.search(line[-12:]))) and not _OPENS_ITEM.match(following)
        both_quoted = line.startswith(">") and following.startswith("> ")
        if not wrapped or line.startswith(("#", "|")) or (_OPENS_BLOCK.match(following) and not both_quoted):
            yield start, match.start()
            start = match.end()
        line_start = match.end()
    yield start, span[1]


def _lines(text: str, span: Span) -> Iterator[Span]:
    """Yield each line, except that a sentence wrapped over lines, as in a comment, stays whole."""
    start = end = span[0]
    above = ""
    for first, last in between(_LINE_END, text, span):
        line = text[first : min(last, first + 200)].strip()
        comment = _COMMENT.match(above)
        wrapped = line[:1].islower() and not above.endswith(".") and _PROSE.match(above) and _PROSE.match(f"a a {line}")
        if not (wrapped or (comment and line.startswith(f"{comment[1]} "))):
            yield start, end
            start = first
        end, above = last, line
    yield start, end


def _at_most(length: int, text: str, span: Span) -> Iterator[Span]:
    """Yield a span without surrounding space, in pieces of at most `length`, cut at the best place on offer."""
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
