"""Telling a message's own words from those that it quotes, so that each earlier message counts once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rebut.readers.boxes import Grid
from rebut.readers.content import Content, Paragraph, compose
from rebut.readers.document import Document

Line = tuple[int, str | Grid]  # How deeply it is quoted, and its text or a whole table.

QUOTED = "quoted message"  # In the id of a document that a message only quotes.
_WROTE = re.compile(
    r"(?:On|Am|Le|El|Il|Op|Em) .*\b(?:wrote|schrieb|a écrit|escribió|scritto|schreef|escreveu)\b.*:|.* wrote:"
)
_DIVIDER = re.compile(
    r"-{2,} ?(?:Original|Forwarded|Ursprüngliche|Weitergeleitete|Message).{0,30}-{2,}|Begin forwarded message:", re.I
)
_SENDER = re.compile(r"\*?(?:From|Von|De|Van|Da) ?:\*? *(.+)")
_FIELD = re.compile(r"\*?(?:Sent|Date|To|Cc|Subject|Gesendet|Datum|An|Betreff|Envoyé|À|Objet|Enviado|Para|Asunto) ?:")
_RULE = re.compile(r"[_-]{10,}")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


@dataclass
class Voice:
    """What one writer says in a message. `attribution` is how the message introduces a writer whom it quotes."""

    attribution: str = ""
    lines: list[str | Grid] = field(default_factory=list)


def voices(lines: list[Line]) -> list[Voice]:
    """Split a message's lines by writer: the sender first, then each quoted message."""
    found = [Voice()]
    speaking = {0: found[0]}
    texts = [line.strip() if isinstance(line, str) else "[table]" for _, line in lines]
    n = 0
    while n < len(lines):
        depth, line = lines[n]
        if size := _introduction(texts[n : n + 16]):
            following = next((lines[m][0] for m in range(n + size, len(lines)) if texts[m]), depth)
            words = (text for text in texts[n : n + size] if text and not _DIVIDER.fullmatch(text))
            attribution = ("; " if _FIELD.match(texts[n + size - 1]) else " ").join(words)
            # "She wrote:" in the sender's own prose introduces no message, unless what follows is marked as quoted.
            if following > depth or not attribution.endswith(":") or re.search(r"\d.*[:@].*:$", attribution):
                found.append(Voice(attribution))
                speaking = {level: voice for level, voice in speaking.items() if level < following} | {
                    following: found[-1]
                }
                n += size
                continue
        if depth not in speaking:
            found.append(speaking.setdefault(depth, Voice()))
        if n and lines[n - 1][0] != depth:
            speaking[depth].lines.append("")
            if not depth and (question := _question(lines, texts, n)):
                speaking[0].lines += [f"> {question}", ""]
        if not (_RULE.fullmatch(texts[n]) and _introduction(texts[n + 1 : n + 17])):
            speaking[depth].lines.append(line)
        n += 1
    return found


def _introduction(texts: list[str]) -> int:
    """Count the lines that introduce an earlier message: "On …, Ann wrote:", or a copy of its header."""
    if not texts or not texts[0] or len(texts[0]) > 400:
        return 0
    wrapped = texts[0].startswith(("On ", "Am ", "Le ")) and not texts[0].endswith(".")
    if _WROTE.fullmatch(texts[0]) or (wrapped and _WROTE.fullmatch(" ".join(texts[:2])[:400])):
        return 1 if _WROTE.fullmatch(texts[0]) else 2
    divided = bool(_DIVIDER.fullmatch(texts[0]))
    if not divided and not _SENDER.fullmatch(texts[0]):
        return 0
    size = 1
    for n, text in enumerate(texts[1:], 1):
        if _FIELD.match(text) or (divided and _SENDER.fullmatch(text) and size == 1):
            size = n + 1
        elif text:
            break
    return size if divided or size > 2 else 0


def _question(lines: list[Line], texts: list[str], n: int) -> str:
    """Find the quoted question that line `n` answers. Without it, "No." would mean nothing."""
    asked = [texts[m] for m in range(max(0, n - 3), n) if lines[m][0] == 1 and texts[m]]
    last = _SENTENCE_END.split(" ".join(asked))[-1]
    return last if last.endswith("?") and any(texts[n : n + 3]) else ""


def said_once(documents: list[Document]) -> list[Document]:
    """Drop the quoted paragraphs that are also in a message itself, or in an earlier quotation."""
    if not any(map(_is_quoted, documents)):
        return documents
    seen = {key for document in documents if not _is_quoted(document) for key in _keys(document.text)}
    return list(_unseen(documents, seen))


def said_once_across(files: list[list[Document]]) -> list[list[Document]]:
    """Drop repeated quotations as `said_once` does, across several files' documents."""
    seen = {key for file in files for document in file if not _is_quoted(document) for key in _keys(document.text)}
    return [list(_unseen(file, seen)) for file in files]


def _unseen(documents: list[Document], seen: set[int]) -> Iterator[Document]:
    for document in documents:
        if not _is_quoted(document):
            yield document
            continue
        heading, *paragraphs = re.split(r"\n\s*\n", document.text)
        new = [paragraph for paragraph in paragraphs if not seen.issuperset(_keys(paragraph, by_line=False))]
        new = [
            paragraph for paragraph in new if not all(seen.issuperset(_keys(line)) for line in paragraph.split("\n"))
        ]
        seen.update(_keys(document.text))
        if new and len(new) == len(paragraphs):
            yield document
        elif new:
            rest = compose(
                Content([Paragraph(heading, kind="line"), *map(Paragraph, new)], document.title, document.date)
            )
            yield replace(rest, id=document.id, notices=document.notices)


def _keys(text: str, by_line: bool = True) -> set[int]:
    """Make a key for each sentence, whatever its wrapping and emphasis. Lines have keys too, as in a signature."""
    pieces = re.split(r"\n\s*\n", text) + (text.split("\n") if by_line else [])
    found = (
        re.sub(r"[\s*_•]+|<(?:https?|mailto):\S*>", "", sentence)
        for piece in pieces
        for sentence in _SENTENCE_END.split(piece)
    )
    return {hash(key) for key in found if key}


def _is_quoted(document: Document) -> bool:
    return bool(re.search(rf"{QUOTED} \d+$", document.id or ""))
