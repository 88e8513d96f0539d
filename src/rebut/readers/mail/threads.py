"""Telling a message's own words from those that it quotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from rebut.readers.mail.attributions import RULE, Thread
from rebut.readers.tables.boxes import Grid

SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
ADDED = re.compile(r"\[possibly added by [^\]]*\] ")

_LOOK_AHEAD = 24  # Lines that a copied header takes at the most.
_EMPHASIS = re.compile(r"[a-z ]+")  # A look that is bold or italic, and has no colour.


class Line(NamedTuple):
    depth: int  # How deeply it is quoted.
    content: str | Grid
    looks: Sequence[tuple[str, str]] = ()  # The stretches of its paragraph, each with its look.


@dataclass
class Voice:
    """What one writer says in a message. `attribution` is how the message introduces a writer whom it quotes."""

    attribution: str = ""
    is_copied: bool = False  # It stands under a copied header, so nothing marks where its writer's words end.
    lines: list[Line] = field(default_factory=list)


def voices(lines: list[Line], thread: Thread) -> list[Voice]:
    """Split a message's lines by writer: the sender first, then each quoted message."""
    lines = [spread for line in lines for spread in _spread(line, thread)]
    found = [Voice()]
    speaking = {0: found[0]}
    texts = [line.content.strip() if isinstance(line.content, str) else "[table]" for line in lines]
    index = 0
    while index < len(lines):
        depth = lines[index].depth
        if texts[index] and (introduction := _introduction(lines, texts, index, thread)):
            voice, index = introduction
            following = _next_depth(lines, texts, index, depth)
            found.append(voice)
            speaking = {level: other for level, other in speaking.items() if level < following} | {following: voice}
            continue
        if depth not in speaking:
            found.append(speaking.setdefault(depth, Voice()))
        if index and lines[index - 1].depth != depth:
            speaking[depth].lines.append(Line(depth, ""))
            if not depth and (question := _question(lines, texts, index)):
                speaking[0].lines += [Line(0, f"> {question}"), Line(0, "")]
        speaking[depth].lines.append(lines[index])
        index += 1
    return found


def _spread(line: Line, thread: Thread) -> list[Line]:
    """Turn a header that was copied as a table into its lines."""
    if isinstance(line.content, Grid):
        rows = line.content.rows[:_LOOK_AHEAD]
        texts = [" ".join(cell for cell in row.cells if isinstance(cell, str)) for row in rows]
        if texts and thread.copied_header(texts) == len(line.content.rows):
            return [Line(line.depth, text) for text in [*texts, ""]]
    return [line]


def _introduction(lines: list[Line], texts: list[str], index: int, thread: Thread) -> tuple[Voice, int] | None:
    """If an earlier message is introduced at line `index`, return its voice and the line at which its words start."""
    depth = lines[index].depth
    level = [texts[other] for other, line in enumerate(lines[index : index + 2], index) if line.depth == depth]
    if size := thread.copied_header(texts[index : index + _LOOK_AHEAD]):
        fields = (text.replace("*", "") for text in texts[index : index + size] if text and not RULE.fullmatch(text))
        return Voice("; ".join(fields), is_copied=True), index + size
    for size in range(1, len(level) + 1):
        if level[size - 1].endswith((":", "：")):
            is_marked = _next_depth(lines, texts, index + size, depth) > depth
            if thread.opening(level[:size], is_marked):
                return Voice(" ".join(level[:size]), is_copied=not is_marked), index + size
    return None


def _next_depth(lines: list[Line], texts: list[str], index: int, default: int) -> int:
    return next((lines[other].depth for other in range(index, len(lines)) if texts[other]), default)


def _question(lines: list[Line], texts: list[str], index: int) -> str:
    """Find the quoted question that line `index` answers. Without it, "No." would mean nothing."""
    asked = [texts[other] for other in range(max(0, index - 3), index) if lines[other].depth == 1 and texts[other]]
    last = SENTENCE_END.split(" ".join(asked))[-1]
    return last if last.endswith("?") and any(texts[index : index + 3]) else ""


def as_added(text: str, writer: str) -> str:
    """Mark each sentence as one that `writer` may have typed into a quotation."""
    mark = f"[possibly added by {writer.replace(']', ')')}] "
    return " ".join(sentence if ADDED.search(sentence) else mark + sentence for sentence in SENTENCE_END.split(text))


def with_answers_marked(voice: Voice, writer: str, sender: str) -> list[Line]:
    """Mark what `writer` may have typed into a quotation: text with another look, or after the sender's initials."""
    tag = _tag_of(sender)
    usual = next((look for line in voice.lines if line.content for text, look in line.looks if text.strip()), "")
    lines, before = [], ""
    for line in voice.lines:
        if isinstance(text := line.content, str) and text.strip():
            start = tagged.start() if tag and (tagged := tag.search(text)) else len(text)
            text = text[:start] + (as_added(text[start:], writer) if text[start:] else "")
            for answer in _answers(line.looks, usual, before):
                if answer in text and not ADDED.search(text[: text.rindex(answer)][-200:].rpartition(". ")[2]):
                    head, _, tail = text.rpartition(answer)
                    text = head + as_added(answer, writer) + tail
            before = text
        lines.append(line._replace(content=text))
    return lines


def _answers(looks: Sequence[tuple[str, str]], usual: str, before: str) -> list[str]:
    """List the stretches that stand out as answers do. Words that are only stressed, and signatures, do not."""
    found: list[str] = []
    stretches = groupby((pair for pair in looks if pair[0].strip()), key=lambda pair: pair[1])
    for number, (look, group) in enumerate(stretches):
        pieces = [" ".join(text.split()) for text, _ in group]
        ends_sentence, follows_sentence = pieces[-1].endswith((".", "!", "?")), number and before.endswith(".")
        is_coloured_reply = not _EMPHASIS.fullmatch(look) and (ends_sentence or follows_sentence)
        if look not in ("", usual) and (before.endswith("?") or is_coloured_reply):
            found += pieces
        before = pieces[-1]
    return found


def _tag_of(sender: str) -> re.Pattern[str] | None:
    """Make a pattern for the ways in which people sign an answer: "[MH]", "MH:", "Mette:" or "[Mette Holm]"."""
    words = re.findall(r"[^\W\d]+", sender.partition("@")[0])[:4]
    if not words:
        return None
    initials = "".join(word[0] for word in words).upper()
    forms = [" ".join(words), *(word for word in words if len(word) > 2)]
    forms += [initials, initials[::-1]] if len(initials) > 1 else []
    name = "|".join(map(re.escape, forms))
    return re.compile(rf"[\[<(](?:{name})(?:[\]>)]|:)|(?:^|(?<=[.?!] ))(?:{name}) ?(?::|>)")
