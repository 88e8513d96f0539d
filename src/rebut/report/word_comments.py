"""A copy of a Word draft, with comments at its statements and its text unchanged."""

import copy
import io
import re
from collections.abc import Sequence
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from rebut.readers.document import Document
from rebut.report.comments import Comment
from rebut.report.paper import fit_for_xml

_AUTHOR = "Rebut"
_LETTER = re.compile(r"[^\W_]")
_OPENING = 24  # Letters by which a sentence is found if the reader gave it other text than Word stores.
_CLOSING_MARKS = ".!?%)]\"”’'"
_OPENING_MARKS = "$€£¥([\"“‘'-−"


def to_word(original: bytes, draft: Document, summary: str, comments: Sequence[Comment]) -> bytes:
    """Add comments to a Word file. Runs are split where a statement begins or ends, and no text changes."""
    word = docx.Document(io.BytesIO(original))
    body = _Body(word)
    placed = body.find(draft, [comment for comment in comments if comment.end])
    notes = [comment for comment in comments if comment.kind != "supported"]
    for comment in [Comment(summary, [], "summary"), *notes]:
        span, lines = placed.get((comment.start, comment.end)), comment.lines
        if span is None and comment.end:  # It is in a footnote, a header or a text box, which can hold no comment.
            lines = [f"On “{draft.text[comment.start : comment.end]}”", *lines]
        if runs := body.runs(span or body.opening):
            added = word.add_comment(runs, author=_AUTHOR, initials="R")
            added.paragraphs[0].add_run(fit_for_xml(comment.title)).bold = True
            for line in lines:
                added.add_paragraph(fit_for_xml(line))
    saved = io.BytesIO()
    word.save(saved)
    return saved.getvalue()


class _Body:
    """The text of a Word file's body and tables, in which a statement is found by its letters and digits alone."""

    def __init__(self, word: Any) -> None:
        self._word = word
        self._runs: list[tuple[int, Any]] = []  # Each with the offset of its text.
        texts, size = [], 0
        for paragraph in word.element.body.xpath(".//w:p[not(ancestor::w:txbxContent)]"):
            for run in paragraph.xpath(".//w:r[not(ancestor::w:txbxContent or ancestor::w:moveFrom)]"):
                if (text := _text_of(run)) and not run.xpath("w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]"):
                    self._runs.append((size, run))
                    texts.append(text)
                    size += len(text)
            texts.append("\n")
            size += 1
        self._text = "".join(texts)
        self._offsets = [match.start() for match in _LETTER.finditer(self._text)]
        self._letters = _letters(self._text)
        first = self._offsets[0] if self._offsets else 0
        self.opening = (first, self._text.find("\n", first))

    def find(self, draft: Document, comments: Sequence[Comment]) -> dict[tuple[int, int], tuple[int, int]]:
        """Map spans of the draft's text to spans of the body. Both are walked in order, since a text may recur."""
        rows = [row for table in draft.tables for row in table.rows]
        placed, position, done = {}, 0, 0
        for start, end in sorted({(comment.start, comment.end) for comment in comments}):
            row = next((row for row in rows if row.start <= start < row.end), None)
            if row and done <= row.start:
                position = self._into_row(row.cells, position)
            elif not row:
                position = self._after(draft.text[done:start], position)
            if found := self._search(_letters(draft.text[start:end]), position):
                placed[start, end], position, done = self._with_marks(*found), found[1], end
        return placed

    def runs(self, span: tuple[int, int]) -> list[Run]:
        """Return the first and the last run of a span, after splitting those that cross its ends."""
        for offset in span:
            self._split(offset)
        inside = [run for start, run in self._runs if span[0] <= start < span[1]]
        return [Run(run, Paragraph(run.getparent(), self._word)) for run in (*inside[:1], *inside[-1:])]

    def _into_row(self, cells: Sequence[str], position: int) -> int:
        """Move to a table's row, and past its label if it has other cells."""
        found = self._letters.find(_letters("".join(cells)), position)
        if found < 0:
            return position
        return found + len(_letters(cells[0])) if any(cells[1:]) else found

    def _after(self, passed: str, position: int) -> int:
        """Move past the line that comes just before a sentence, such as a heading with the same words."""
        letters = _letters(passed.strip().rpartition("\n")[2])
        found = self._letters.find(letters, position)
        return found + len(letters) if letters and 0 <= found - position <= len(passed) else position

    def _search(self, letters: str, position: int) -> tuple[int, int] | None:
        if not letters:
            return None
        if (start := self._letters.find(letters, position)) >= 0:
            return start, start + len(letters)
        # The reader may have added a list's number or a note's mark, or masked a secret.
        for skipped in range(4):
            opening = letters[skipped : skipped + _OPENING]
            if len(letters) > _OPENING // 2 and (start := self._letters.find(opening, position)) >= 0:
                closing = self._letters.find(letters[-_OPENING // 2 :], start, start + 2 * len(letters))
                return start, closing + _OPENING // 2 if closing >= 0 else start + len(opening)
        return None

    def _with_marks(self, first: int, last: int) -> tuple[int, int]:
        start, end = self._offsets[first], self._offsets[last - 1] + 1
        while start and self._text[start - 1] in _OPENING_MARKS:
            start -= 1
        while self._text[end] in _CLOSING_MARKS:
            end += 1
        return start, end

    def _split(self, offset: int) -> None:
        for position, (start, run) in enumerate(self._runs):
            if start < offset < start + len(_text_of(run)):
                self._runs.insert(position + 1, (offset, _split_run(run, offset - start)))
                return


def _letters(text: str) -> str:
    return "".join(letter.lower()[0] for letter in _LETTER.findall(text))


def _text_of(run: Any) -> str:
    return "".join(part.text or "" for part in run.findall(qn("w:t")))


def _split_run(run: Any, length: int) -> Any:
    """Move all that follows a run's first `length` characters into a new run with the same formatting."""
    rest = run.makeelement(qn("w:r"), {})
    if run.rPr is not None:
        rest.append(copy.deepcopy(run.rPr))
    for part in list(run):
        if length <= 0:
            rest.append(part)
        elif part.tag == qn("w:t"):
            text = part.text or ""
            if length < len(text):
                part.set(qn("xml:space"), "preserve")
                tail = copy.deepcopy(part)
                part.text, tail.text = text[:length], text[length:]
                rest.append(tail)
            length -= len(text)
    run.addnext(rest)
    return rest
