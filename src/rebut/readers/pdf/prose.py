"""From lines to paragraphs, which may run on over columns and pages."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from rebut.readers.document import TICKED, UNTICKED
from rebut.readers.pdf.cells import joined
from rebut.readers.pdf.lines import BULLET, pieces
from rebut.readers.pdf.shapes import Line
from rebut.readers.text import estimate_tokens

_FINISHED = re.compile(r"[.!?。！？؟][\"'”’)\]]*(?:\[[\w,–-]+\]|[*†‡]+)?$")
_UNFINISHED = re.compile(
    r"(?:[,\-–(]|\b(?:the|a|an|of|to|in|on|at|by|for|from|with|and|or|that|than|not|no|never|is|are|was|were))$"
)
_NUMBERED = re.compile(r"\(?\w{1,5}[.)]")


@dataclass
class Block:
    """A paragraph as it stands on the page. `full` is whether its last line reaches the edge of its column."""

    text: str
    location: str
    first: Line
    last: Line
    full: bool
    kind: Literal["paragraph", "heading", "note"] = "paragraph"
    turns: list[tuple[int, str]] = field(default_factory=list)
    marginal: bool = False  # It may be a header or footer that is on this page only.

    def extend(self, other: "Block") -> None:
        self.text = joined(self.text, other.text)
        if other.location != (self.turns[-1][1] if self.turns else self.location):
            self.turns.append((len(self.text) - len(other.text), other.location))
        self.last, self.full = other.last, other.full

    @property
    def finished(self) -> bool:
        return bool(_FINISHED.search(self.text[-20:]))

    @property
    def is_bold_title(self) -> bool:
        """Say whether it is one bold line, which is how many reports set their headings."""
        return self.kind == "paragraph" and self.first is self.last and self.first.bold and not self.full


def looks_marginal(block: Block, at_top: bool) -> bool:
    """Say whether a line that stands apart in a margin is neither the start nor the end of a broken sentence."""
    if block.text[0].islower() or _is_unfinished(block) or (block.full and block.first.size > 9):
        return False
    return not (at_top and block.finished)


def blocks_of(lines: list[Line], notes: set[Line], location: str) -> list[Block]:
    steps = sorted(
        (lower.base - upper.base) / lower.size
        for upper, lower in pairwise(lines)
        if lower.base > upper.base + 0.7 * lower.size
    )
    usual_step = min(steps[len(steps) // 3], 3) if steps else 1.2
    texts = [line.text for line in lines]
    blocks: list[Block] = []
    for index, line in enumerate(lines):
        if not texts[index]:  # It is struck through from end to end.
            if blocks and not blocks[-1].finished:
                blocks[-1].last = line
            continue
        block = Block(
            texts[index], location, line, line, _is_full(lines, texts, index), "note" if line in notes else "paragraph"
        )
        if blocks and line not in notes and _follows(blocks[-1], block, usual_step):
            blocks[-1].extend(block)
        else:
            blocks.append(block)
    return blocks


def _is_full(lines: list[Line], texts: list[str], index: int) -> bool:
    """Say whether a line is about as wide as its neighbours, or the next word would not have fitted on it."""
    line = lines[index]
    near = [
        other for other in lines[max(0, index - 3) : index + 4] if other.overlaps(line) and other.size > 0.9 * line.size
    ]
    widths, width = [other.right - other.left for other in near], line.right - line.left
    least = 0.72 * max(widths, default=0)
    peers = sum(other_width >= least for other_width in widths) + (
        line.words[-1].text.islower() or texts[index][0].islower()
    )
    long = (width > 8 * line.size and peers > 2) or estimate_tokens(texts[index]) > 9
    following = sum(other.words[0].right - other.words[0].left for other in lines[index + 1 : index + 2])
    return long and (width >= least or width + following >= max(widths))


def _follows(above: Block, block: Block, usual_step: float) -> bool:
    """Say whether a line goes on with the paragraph above it."""
    step = (block.first.base - above.last.base) / block.first.size
    if abs(step) < 0.4 and above.text.endswith(":"):
        return True
    if step < 0.4 or step > 1.35 * usual_step:
        broken_off = above.full or above.first is not above.last or not above.text[0].isupper() or _is_unfinished(above)
        return runs_on(above, block) and (step < 0 or (broken_off and block.text[0].islower()))
    if _stands_alone(above, block) or _is_resized(above, block):
        return False
    if block.text[0].islower() or _is_unfinished(above):
        return True
    indented = block.first.left > above.last.left + 0.8 * block.first.size and above.finished
    return above.full and not indented and above.last.bold == block.first.bold and not _are_entries(above, block)


def runs_on(above: Block, block: Block) -> bool:
    """Say whether a paragraph that is broken off, as at the foot of a column or page, goes on in this one."""
    if above.finished or _stands_alone(above, block) or _is_resized(above, block):
        return False
    if block.text[0].islower() or _is_unfinished(above):
        return True
    return above.full and above.last.bold == block.first.bold and not _are_entries(above, block)


def _is_unfinished(block: Block) -> bool:
    return bool(_UNFINISHED.search(block.text[-8:]))


def _is_resized(above: Block, block: Block) -> bool:
    tolerance = 0.25 if block.text[0].islower() and above.last.base < block.first.base < above.last.base + 30 else 0.08
    upper, lower = above.last, block.first
    if abs(upper.size - lower.size) <= tolerance * upper.size:
        return False
    sizes = {word.size for word in upper.words if not word.raised}
    return sizes.isdisjoint(word.size for word in lower.words if not word.raised)


def _stands_alone(above: Block, block: Block) -> bool:
    """Say whether a line begins a paragraph of its own, as a list's item, a box to tick and a form's field do."""
    words, boxes = block.first.words, (TICKED, UNTICKED)
    if words[0].text in boxes or above.text.endswith(boxes):
        return True
    if len(words) > 1 and BULLET.fullmatch(words[0].text):
        may_be_text = _NUMBERED.fullmatch(words[0].text) or words[0].text in "–—-"
        listed = BULLET.fullmatch(above.first.words[0].text) or above.text.endswith((".", ":", ";"))
        return not may_be_text or not above.full or bool(listed)
    if block.text[0].islower():
        return False
    return any(": " in line.text and _is_field(line) for line in (above.last, block.first))


def _is_field(line: Line) -> bool:
    return any(piece.text.endswith(":") for piece in pieces(line)[:-1]) or any(word.order % 1 for word in line.words)


def _are_entries(above: Block, block: Block) -> bool:
    """Say whether two lines are entries of a ledger or a list of contents, which are alike and end in figures."""
    upper, lower = above.last, block.first
    figures = all(line.words[-1].text[-1:].isdigit() and not line.words[-1].raised for line in (upper, lower))
    is_prose = upper.text[:1].islower() or ". " in upper.text
    return figures and abs(len(upper.words) - len(lower.words)) < 2 and not is_prose
