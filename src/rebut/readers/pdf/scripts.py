"""Raised and lowered text. An exponent reads 10^5. A footnote's mark is dropped, and its note is kept apart."""

import re
import unicodedata
from collections import defaultdict
from statistics import median

from rebut.readers.inline import raised
from rebut.readers.pdf.lines import gap
from rebut.readers.pdf.shapes import Line, Word

_SUPERSCRIPT = re.compile("([⁰¹²³⁴-⁹⁺⁻]+)")
_MARK = re.compile(r"(\d{1,3}|[a-z]|[*∗†‡§¶]{1,3})[.)]?|[(\[](\d{1,3}|[a-z])[)\]]")
_ORDINARY = re.compile("[°ºª∗′″'’]+")
_TAKES_POWERS = re.compile(r"(?:.*[^\d.,])?10|(?:.*[\W\d])?(?:[kcdm]?m|ft|yd|[a-zA-Z])")


def read_scripts(lines: list[Line]) -> tuple[list[Line], set[Line]]:
    """Spell out raised and lowered text. Return the lines, and those of them that open a note."""
    scripts = [(line, index) for line in lines for index in _find_raised(line)]
    marks: dict[str, list[tuple[Line, int]]] = defaultdict(list)
    for line, index in scripts:
        for mark in line.words[index].text.split(",") if index else []:
            marks[mark.strip("()[]")].append((line, index))
    notes = _notes(lines, marks) if marks else {}
    dropped = {line.words[index] for mark in notes for line, index in _references(marks[mark])}
    for line, index in scripts:
        word = line.words[index]
        if word in dropped and all(mark.strip("()[]") in notes for mark in word.text.split(",") if mark):
            word.text, word.glued = "", True
        elif index:
            _spell_raised(word, line.words[index - 1], line.words[index + 1 : index + 2])
        elif len(line.words) > 1:
            line.words[1].glued = False
    for mark, line in notes.items():
        line.words[0].text = f"Note {mark}:"
        line.words[1].glued = False
    return lines, set(notes.values())


def _find_raised(line: Line) -> list[int]:
    """Flag the raised words of a line, joining those that touch, and return their positions."""
    if all(word.base == line.base and word.text.isascii() for word in line.words):
        return []
    words: list[Word] = []
    anchor: Word | Line = line  # The last word on the line itself.
    for word in (piece for whole in line.words for piece in _without_superscripts(whole)):
        rise, small = (anchor.base - word.base) / anchor.size, word.size < 0.9 * anchor.size
        touches = not words or gap(words[-1], word) < (0.6 if small else 0.15) * anchor.size
        word.raised |= rise > (0.18 if small else 0.28) and touches and word.size < 1.1 * anchor.size
        if not word.raised and not (rise < -0.08 and (small or touches)):
            anchor = word
        if word.raised and words and words[-1].raised and (word.glued or words[-1].text.endswith(",")):
            words[-1].text, words[-1].right = words[-1].text + word.text, word.right
            continue
        if rise < -0.08 and small and word.glued and words[-1].text[-1].isdigit() and word.text[0].isdigit():
            word.text = f"_{word.text}"
        words.append(word)
    line.words = words
    return [index for index, word in enumerate(words) if word.raised]


def _without_superscripts(word: Word) -> list[Word]:
    """Split characters such as ⁵ off as raised words, like those that are set higher."""
    if not _SUPERSCRIPT.search(word.text):
        return [word]
    found: list[Word] = []
    for index, text in enumerate(_SUPERSCRIPT.split(word.text)):
        if text:
            plain = unicodedata.normalize("NFKC", text) if index % 2 else text
            glued = word.glued or bool(found)
            found.append(
                Word(plain, word.left, word.right, word.base, word.size, word.order, word.bold, glued, index % 2 == 1)
            )
    return found


def _notes(lines: list[Line], marks: dict[str, list[tuple[Line, int]]]) -> dict[str, Line]:
    """Find the lines that open notes.

    A note opens with a mark that is raised elsewhere on the page, and is in small type or has its own mark raised.
    """
    usual = median(line.size for places in marks.values() for line, _ in places)
    notes = {}
    for line in sorted(lines, key=lambda line: line.base):
        match = _MARK.fullmatch(line.words[0].text)
        if not match or len(line.words) < 2 or (mark := match.group(1) or match.group(2)) not in marks:
            continue
        below = any(other.base < line.base or not other.overlaps(line) for other, _ in marks[mark])
        worded = sum(map(str.isalpha, line.text)) > 3
        if below and worded and (line.words[0].raised or (line.size < 0.93 * usual and mark not in notes)):
            notes[mark] = line
    return notes


def _references(marks: list[tuple[Line, int]]) -> list[tuple[Line, int]]:
    """Choose the marks that refer to a note.

    Beside a footnote 2, the 2 of m² or 10² is still a power if something else refers to the note.
    """
    others = [(line, index) for line, index in marks if not _TAKES_POWERS.fullmatch(line.words[index - 1].text)]
    return others or (marks if len(marks) == 1 else [])


def _spell_raised(word: Word, before: Word, after: list[Word]) -> None:
    if not _ORDINARY.fullmatch(word.text):
        word.text, word.glued = raised(before.text, word.text.replace("−", "-")), True
    if after and after[0].text[:1].isalnum() and word.text.startswith("^"):
        after[0].glued = False
