"""What people add to a page: the values of form fields, ticks in boxes, typed remarks and strokes through text."""

import re
from dataclasses import dataclass, field
from typing import Any

from pypdfium2 import raw

from rebut.readers.document import TICKED, UNTICKED
from rebut.readers.inline import COMMENTS
from rebut.readers.pdf.drawings import Drawings
from rebut.readers.pdf.pdfium import string
from rebut.readers.pdf.shapes import Box, Word, upright_box
from rebut.readers.text import BOXES

_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_VALUES = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_NO_COVERS = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_STRIKEOUT, raw.FPDF_ANNOT_UNDERLINE)
_MAX_SQUARES = 500
_TICKS = frozenset("xX×✓✔✗✘✕✖")
_TYPED_BOX = re.compile(r"\[[xX✓✔]\]|\[\]")


@dataclass(frozen=True)
class FormEntry:
    text: str
    box: Box
    name: str = ""  # For a field that has no label on the page.


@dataclass
class Annotations:
    entries: list[FormEntry] = field(default_factory=list)
    strokes: list[Box] = field(default_factory=list)
    covers: list[Box] = field(default_factory=list)  # Marks that may hide what is under them.
    redactions: list[Box] = field(default_factory=list)  # What was marked for removal, but is still in the file.
    left_out: list[str] = field(default_factory=list)


def read_annotations(page: Any, turns: int) -> Annotations:
    found = Annotations()
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        if not raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN:
            _add(found, annotation, page.formenv, turns)
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def _add(found: Annotations, annotation: Any, form: Any, turns: int) -> None:
    kind, edges = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
    if kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
        return
    raw.FPDFAnnot_GetRect(annotation, edges)
    box = upright_box(edges.left, edges.bottom, edges.right, edges.top, turns)
    remark = string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents").strip()
    if kind == raw.FPDF_ANNOT_REDACT:
        found.redactions += _marked_boxes(annotation, turns) or [box]
    elif kind not in _NO_COVERS:
        found.covers.append(box)
    if kind == raw.FPDF_ANNOT_WIDGET:
        found.entries += _field(annotation, form, box)
    elif kind == raw.FPDF_ANNOT_FREETEXT and remark:
        found.entries.append(FormEntry(remark, box))
    elif kind == raw.FPDF_ANNOT_STRIKEOUT:
        found.strokes += _marked_boxes(annotation, turns) or [box]
    elif kind in (raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_STAMP):
        found.left_out.append("a stamp or handwriting was not read")
    elif remark:
        found.left_out.append(COMMENTS)


def _marked_boxes(annotation: Any, turns: int) -> list[Box]:
    boxes, quad = [], raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        boxes.append(upright_box(min(xs), min(ys), max(xs), max(ys), turns))
    return boxes


def _field(widget: Any, form: Any, box: Box) -> list[FormEntry]:
    kind = raw.FPDFAnnot_GetFormFieldType(form.raw, widget) if form else -1
    if kind < 0:  # Merging files often leaves the fields behind without their form.
        state, value = (string(raw.FPDFAnnot_GetStringValue, widget, key) for key in (b"AS", b"V"))
        text = (UNTICKED if state == "Off" else TICKED) if state else value
        return [FormEntry(text, box, string(raw.FPDFAnnot_GetStringValue, widget, b"T"))] if text.strip() else []
    name = string(raw.FPDFAnnot_GetFormFieldAlternateName, form.raw, widget)
    name = name or string(raw.FPDFAnnot_GetFormFieldName, form.raw, widget)
    if kind in _BOXES:
        return [FormEntry(TICKED if raw.FPDFAnnot_IsChecked(form.raw, widget) else UNTICKED, box, name)]
    if kind not in _VALUES or raw.FPDFAnnot_GetFormFieldFlags(form.raw, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return []
    options = range(raw.FPDFAnnot_GetOptionCount(form.raw, widget))
    chosen = [index for index in options if raw.FPDFAnnot_IsOptionSelected(form.raw, widget, index)]
    value = ", ".join(string(raw.FPDFAnnot_GetOptionLabel, form.raw, widget, index) for index in chosen)
    value = value or string(raw.FPDFAnnot_GetFormFieldValue, form.raw, widget)
    return [FormEntry(value, box, name)] if value.strip() else []


def filled_in(words: list[Word], entries: list[FormEntry], drawings: Drawings) -> list[Word]:
    """Return the words with each box's state spelt out, and each entry beside its label."""
    words = _typed_boxes(words)
    # A solid square is a bullet or a chart's key, unless there is a tick on it.
    solid = [
        square for square in drawings.solid_squares if any(square.holds(*_middle(speck)) for speck in drawings.specks)
    ]
    for square in (drawings.squares + solid)[:_MAX_SQUARES]:
        inside = [word for word in words if square.holds(word.x, word.y)]
        covered = any(entry.box.holds(*_middle(square)) for entry in entries)
        label = _neighbours(words, square)[1]
        if covered or any(word.text not in _TICKS for word in inside):
            continue
        if label and label.left - square.right < 2 * label.size and square.width > 0.6 * label.size:
            ticked = inside or any(square.holds(*_middle(speck)) for speck in drawings.specks)
            entries = [*entries, FormEntry(TICKED if ticked else UNTICKED, square)]
            words = [word for word in words if word not in inside]
    for entry in sorted(entries, key=lambda entry: (entry.box.left, entry.box.top)):
        words = [word for word in words if not (word.text == UNTICKED and entry.box.holds(word.x, word.y))]
        words.append(_placed(entry, words))
    return sorted(words, key=lambda word: word.order) if entries else words


def _typed_boxes(words: list[Word]) -> list[Word]:
    """Spell out the boxes that are characters: ☐, ☒, [x] and [ ]."""
    if not any(word.text[0] == "[" or word.text in BOXES for word in words):
        return words
    found: list[Word] = []
    for word in words:
        if word.text == "]" and found and found[-1].text == "[":
            found[-1].text, found[-1].right = UNTICKED, word.right
            continue
        if word.text in BOXES or (word.text[0] == "[" and _TYPED_BOX.fullmatch(word.text) and not word.glued):
            word.text, word.glued = BOXES.get(word.text, UNTICKED if word.text == "[]" else TICKED), False
        elif found and found[-1].text in (TICKED, UNTICKED):
            word.glued = False
        found.append(word)
    return found


def _placed(entry: FormEntry, words: list[Word]) -> Word:
    """Place a form's entry beside its label.

    A box's label usually follows it, and a value's is to its left or else above it.
    """
    box, text = entry.box, " ".join(entry.text.split())
    before, after = _neighbours(words, box)
    is_box = text in (TICKED, UNTICKED)
    if after and ((is_box and after.left - box.right < 3 * after.size) or (is_box and not before)):
        return Word(text, box.left, box.right, after.base, after.size, after.order - 0.01)
    if before:
        right = box.right if after else min(box.right, box.left + 0.5 * before.size * len(text))
        return Word(text, box.left, right, before.base, before.size, before.order + 0.001)
    above = [word for word in words if 0 < box.top + 2 - word.base < 2 * word.size and word.left < box.right]
    if above := [word for word in above if word.right > box.left]:
        label = max(above, key=lambda word: (round(word.base), word.right))
        colon = "" if label.text.endswith((":", "?")) else ": "
        return Word(
            colon + text, label.right, label.right, label.base, label.size, label.order + 0.001, glued=bool(colon)
        )
    earlier = [word.order for word in words if word.y < box.top]
    named = f"{entry.name}: {text}" if entry.name else text
    return Word(named, box.left, box.right, _middle(box)[1] + 3, 10, max(earlier, default=-1) + 0.002)


def _neighbours(words: list[Word], box: Box) -> tuple[Word | None, Word | None]:
    """Find the nearest words to the left and to the right, level with the box's first line."""
    level = [word for word in words if box.top - 2 <= word.y <= min(box.bottom, box.top + 24) + 1]
    before = [word for word in level if word.right <= box.left + word.size and word.x < box.left]
    after = [word for word in level if word.left >= box.right - word.size and word.x > box.right]
    return max(before, key=lambda word: word.right, default=None), min(after, key=lambda word: word.left, default=None)


def _middle(box: Box) -> tuple[float, float]:
    return (box.left + box.right) / 2, (box.top + box.bottom) / 2
