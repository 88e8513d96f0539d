"""Blocks as a Word document, with named styles, so that its reader can restyle it as their own."""

import io
from collections.abc import Iterable
from datetime import UTC, datetime

from docx import Document as new_document
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Length, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph
from PIL import Image

from rebut.record.blocks import Block
from rebut.report.paper import PrintGrid, PrintLine, fit_for_xml, lay_out
from rebut.text import one_line, shorten

_INK, _SOFT = RGBColor(0x1C, 0x21, 0x28), RGBColor(0x59, 0x63, 0x6E)
_CHOSEN, _BAR = "EEF1F5", "#1d5fbf"
_BAR_HEIGHT, _BESIDE_BAR = Pt(7), Mm(19)  # The last is left for the figure.
_PAGE, _MARGIN = (Mm(210), Mm(297)), Mm(18)
# Each style's name in Word, then its size, the space before and after it, and its indent, in points.
_STYLES = {
    "title": ("Title", 15, 0, 8, 0),
    "dateline": ("Date", 9.5, 0, 6, 0),
    "answer": ("Answer", 12, 0, 6, 0),
    "appendix": ("Heading 1", 16, 0, 4, 0),
    "heading": ("Heading 2", 11.5, 8, 2, 0),
    "text": ("Normal", 9.5, 0, 4, 0),
    "item": ("List Bullet", 9.5, 0, 4, 18),
    "note": ("Evidence Note", 9, 0, 3, 20),
    "input": ("Evidence Input", 9, 0, 3, 32),
    "claim": ("Claim", 9.5, 6, 2, 0),
    "detail": ("Claim Detail", 9, 0, 2, 14),
    "quote": ("Quote", 9, 0, 2, 14),
    "plot": ("Plot", 8.5, 4, 8, 0),
    "cell": ("Table Text", 8.5, 1.5, 1.5, 0),
    "small cell": ("Table Text Small", 7, 1, 1, 0),
}


def render(title: str, summary: str, blocks: Iterable[Block], *, dateline: str = "") -> bytes:
    document = _blank(title)
    for piece in lay_out(title, summary, blocks, dateline):
        if isinstance(piece, PrintGrid):
            _table(document, piece)
        else:
            _fill(document.add_paragraph(), piece, piece.style)
    document.save(data := io.BytesIO())
    return data.getvalue()


def _blank(title: str) -> Document:
    document = new_document()
    about, page = document.core_properties, document.sections[0]
    about.title, about.author, about.comments = shorten(one_line(fit_for_xml(title)), 250), "Rebut", ""
    about.created = about.modified = datetime.now(UTC)
    page.page_width, page.page_height = _PAGE
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    for name, size, before, after, indent in _STYLES.values():
        if name not in document.styles:
            document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Normal"]
        font, layout = document.styles[name].font, document.styles[name].paragraph_format
        font.name, font.size, font.color.rgb = "Calibri", Pt(size), _INK
        layout.space_before, layout.space_after, layout.left_indent = Pt(before), Pt(after), Pt(indent)
        layout.line_spacing = 1
    document.styles["Answer"].font.bold = document.styles["Title"].font.bold = True
    document.styles["Plot"].font.name = "Courier New"
    document.styles["Plot"].paragraph_format.keep_together = True
    document.styles["Heading 1"].paragraph_format.page_break_before = True
    document.styles["Evidence Note"].paragraph_format.first_line_indent = Pt(-20)
    document.styles["Claim"].paragraph_format.keep_with_next = True
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    return document


def _table(document: Document, grid: PrintGrid) -> None:
    table = document.add_table(0, len(grid.widths), "Table Grid")
    table.autofit = False
    for column, share in zip(table.columns, grid.widths, strict=True):
        column.width = Length(int(share * (_PAGE[0] - 2 * _MARGIN)))
    for number, lines in enumerate(grid.rows):
        row = table.add_row()
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit" if number else "w:tblHeader"))
        row_cells = row.cells
        if grid.chosen is not None:
            shading = OxmlElement("w:shd", {qn("w:val"): "clear", qn("w:fill"): _CHOSEN})
            row_cells[grid.chosen]._tc.get_or_add_tcPr().append(shading)
        if grid.bars and number:
            room = grid.widths[-1] * (_PAGE[0] - 2 * _MARGIN) - _BESIDE_BAR
            _bar(row_cells[-1].paragraphs[0], Length(int(max(Pt(1), grid.bars[number - 1] * room))))
        for cell, line in zip(row_cells, lines, strict=True):
            _fill(cell.paragraphs[0], line, "small cell" if grid.small else "cell")
    document.add_paragraph(style=_STYLES["small cell"][0])  # Word would join two tables that touch.


def _bar(paragraph: Paragraph, length: Length) -> None:
    """Draw a bar as a picture of one colour, stretched to its length."""
    Image.new("RGB", (8, 8), _BAR).save(picture := io.BytesIO(), "PNG")
    shape = paragraph.add_run().add_picture(picture, length, _BAR_HEIGHT)
    shape._inline.attrib.update({"distL": "0", "distR": "0"})  # LibreOffice would leave a margin.
    paragraph.add_run(" ")


def _fill(paragraph: Paragraph, line: PrintLine, style: str) -> None:
    paragraph._p.style = _STYLES[style][0].replace(" ", "")  # By its id, since finding one by name is slow.
    if line.right_to_left:
        paragraph._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
    if line.note:
        place = {qn("w:id"): str(line.note)}
        paragraph._p.append(OxmlElement("w:bookmarkStart", place | {qn("w:name"): f"note_{line.note}"}))
        paragraph._p.append(OxmlElement("w:bookmarkEnd", place))
        paragraph.add_run(f"{line.note}.\t")
    for span in line.spans:
        run = paragraph.add_run(span.text)
        run.bold = span.style == "bold" or None
        if span.style in ("quiet", "mark"):
            run.font.color.rgb = _SOFT
        if span.style == "mark":
            run.font.superscript = True
            paragraph._p.append(link := OxmlElement("w:hyperlink", {qn("w:anchor"): f"note_{span.note}"}))
            link.append(run._r)
        elif line.right_to_left and span.style == "plain":
            run.font.rtl = True
