"""The same known content, saved in each type of file. Office files are written by libraries that Rebut does not use."""

import csv
import io
import zipfile
from dataclasses import dataclass
from email.message import EmailMessage

import docx
import openpyxl
import pptx
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from outlook import HTML, outlook

from rebut.readers.dispatch import reader_for
from rebut.sources.passages import passages

ABOVE = None  # In a row, a cell that is merged with the one above.


@dataclass
class Known:
    """A paragraph is runs of (text, look), where the look is "", "struck" or "raised". A table follows."""

    paragraphs: list
    caption: str
    rows: list  # The header is the first.

    def flat_rows(self):
        rows = [self.rows[0]]
        for row in self.rows[1:]:
            rows.append([rows[-1][c] if cell is ABOVE else cell for c, cell in enumerate(row)])
        return rows

    def down(self, r):
        """How many rows the first cell of this row spans."""
        return 1 + next((n for n, row in enumerate([*self.rows[r + 1 :], [""]]) if row[0] is not ABOVE))


def documents(name, data):
    return reader_for(name)(data.encode() if isinstance(data, str) else data)


def sentences(document):
    return [document.text[start:end] for passage in passages(document) for start, end in passage]


def said(name, data):
    return [each for document in documents(name, data) for each in sentences(document)]


def saved(file):
    file.save(data := io.BytesIO())
    return data.getvalue()


def archive(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, text in parts.items():
            file.writestr(name, text)
    return data.getvalue()


def _marked(runs, **forms):
    return "".join(forms.get(look, "{}").format(text) for text, look in runs)


def word(known):
    file = docx.Document()
    for runs in known.paragraphs:
        paragraph = file.add_paragraph()
        for text, look in runs:
            font = paragraph.add_run(text).font
            font.strike, font.superscript = look == "struck", look == "raised"
    file.add_heading(known.caption)
    _fill(file.add_table(len(known.rows), len(known.rows[0])), known)
    return saved(file)


def _fill(table, known):
    for r, row in enumerate(known.rows):
        for c, text in enumerate(row):
            table.cell(r, c).text = text or ""
    for r, row in enumerate(known.rows):
        if row[0] is not ABOVE and known.down(r) > 1:
            table.cell(r, 0).merge(table.cell(r + known.down(r) - 1, 0))


def deck(known):
    file = pptx.Presentation()
    frame = file.slides.add_slide(file.slide_layouts[1]).placeholders[1].text_frame
    for runs in known.paragraphs:
        paragraph = frame.add_paragraph()
        for text, look in runs:
            (run := paragraph.add_run()).text = text
            run.font._element.attrib.update(
                {"struck": {"strike": "sngStrike"}, "raised": {"baseline": "30000"}}.get(look, {})
            )
    slide = file.slides.add_slide(file.slide_layouts[5])
    slide.shapes.title.text = known.caption
    _fill(slide.shapes.add_table(len(known.rows), len(known.rows[0]), 0, 0, 10**6, 10**6).table, known)
    return saved(file)


def workbook(known):
    file = openpyxl.Workbook()
    fonts = {"": InlineFont(sz=9), "struck": InlineFont(strike=True), "raised": InlineFont(vertAlign="superscript")}
    for runs in known.paragraphs:
        file.active.append([CellRichText(*(TextBlock(fonts[look], text) for text, look in runs))])
    sheet = file.create_sheet(known.caption)
    for r, row in enumerate(known.rows):
        for c, text in enumerate(row):
            cell = sheet.cell(r + 1, c + 1, text or None)
            if r and c and text and not text[0].isalpha():
                cell.value = float(text.replace(",", "").rstrip("%")) / (100 if "%" in text else 1)
                cell.number_format = "0.0%" if "%" in text else "#,##0"
    for r, row in enumerate(known.rows):
        if row[0] is not ABOVE and known.down(r) > 1:
            sheet.merge_cells(f"A{r + 1}:A{r + known.down(r)}")
    return saved(file)


def old_workbook(known):
    file = xlwt.Workbook()
    styles = {"": "", "struck": "struck_out on", "raised": "escapement superscript"}
    sheet = file.add_sheet("Sheet1")
    for r, runs in enumerate(known.paragraphs):
        sheet.write_rich_text(r, 0, [(text, xlwt.easyfont(styles[look])) for text, look in runs if text])
    sheet = file.add_sheet(known.caption)
    for r, row in enumerate(known.rows):
        if row[0] is not ABOVE:
            sheet.write_merge(r, r + known.down(r) - 1, 0, 0, row[0])
        for c, text in enumerate(row[1:], 1):
            if r and text and not text[0].isalpha():
                value = float(text.replace(",", "").rstrip("%")) / (100 if "%" in text else 1)
                sheet.write(r, c, value, xlwt.easyxf(num_format_str="0.0%" if "%" in text else "#,##0"))
            else:
                sheet.write(r, c, text)
    return saved(file)


def page(known):
    text = "".join(
        f"<p>{_marked(runs, struck='<del>{}</del>', raised='<sup>{}</sup>')}</p>" for runs in known.paragraphs
    )
    rows = "".join(
        "<tr>"
        + "".join(f"<td rowspan={1 if c else known.down(r)}>{each}" for c, each in enumerate(row) if each is not ABOVE)
        for r, row in enumerate(known.rows)
    )
    return f"{text}<h2>{known.caption}</h2><table>{rows}</table>"


def markdown(known):
    spaced = [[(text.rstrip(), look) if look else (text, look) for text, look in runs] for runs in known.paragraphs]
    text = "\n\n".join(_marked(runs, struck="~~{}~~", raised="<sup>{}</sup>") for runs in spaced)
    header, *rows = (f"| {' | '.join(row)} |" for row in known.flat_rows())
    return "\n".join([text, "", f"## {known.caption}", "", header, "|---" * len(known.rows[0]) + "|", *rows])


def delimited(known):
    csv.writer(data := io.StringIO()).writerows([[known.caption], [], *known.flat_rows()])
    return data.getvalue()


def message(text="", html="", sender="Depot <depot@example.org>", attachments=()):
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Date"] = sender, "Coûts", "Tue, 3 Nov 2026 09:00:00 +0000"
    mail.set_content(text)
    if html:
        mail.add_alternative(html, subtype="html")
    for name, data in attachments:
        mail.add_attachment(data, maintype="application", subtype="octet-stream", filename=name)
    return mail.as_bytes()


def mailbox(*messages):
    return b"".join(b"From depot Tue Nov  3 09:00:00 2026\n" + each + b"\n" for each in messages)


def open_document(kind, body, styles=""):
    names = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"'
        for each in ("office", "text", "table", "style")
    )
    for name, setting in {"struck": 'text-line-through-style="solid"', "raised": 'text-position="super 58%"'}.items():
        styles += f'<style:style style:name="{name}"><style:text-properties style:{setting}/></style:style>'
    inner = f"<office:automatic-styles>{styles}</office:automatic-styles>"
    inner += f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return archive({"content.xml": f"<office:document-content {names}>{inner}</office:document-content>"})


def _open_paragraphs(known):
    forms = {look: f'<text:span text:style-name="{look}">{{}}</text:span>' for look in ("struck", "raised")}
    return [f"<text:p>{_marked(runs, **forms)}</text:p>" for runs in known.paragraphs]


def _open_table(known):
    def cell(text, down):
        if text is ABOVE:
            return "<table:covered-table-cell/>"
        return f'<table:table-cell table:number-rows-spanned="{down}"><text:p>{text}</text:p></table:table-cell>'

    rows = (
        "".join(cell(text, 1 if c else known.down(r)) for c, text in enumerate(row)) for r, row in enumerate(known.rows)
    )
    return open_table(known.caption, rows)


def open_table(name, rows):
    inner = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    return f'<table:table table:name="{name}">{inner}</table:table>'


def open_text(known):
    return open_document(
        "text", "".join(_open_paragraphs(known)) + f"<text:h>{known.caption}</text:h>" + _open_table(known)
    )


def open_sheet(known):
    notes = open_table("Sheet1", (f"<table:table-cell>{each}</table:table-cell>" for each in _open_paragraphs(known)))
    return open_document("spreadsheet", notes + _open_table(known))


def open_deck(*slides, styles=""):
    """Write a presentation whose slides have these shapes. A slide whose text has "Skipped" is hidden."""
    styles += '<style:style style:name="off"><style:drawing-page-properties visibility="hidden"/></style:style>'
    pages = (f'<page style-name="{"off" if "Skipped" in shapes else ""}">{shapes}</page>' for shapes in slides)
    return open_document("presentation", "".join(pages), styles)


def open_frame(inner, left=0, top=0, width=8, attributes=""):
    return f'<frame x="{left}cm" y="{top}cm" width="{width}cm" height="2cm" {attributes}>{inner}</frame>'


def open_slides(known):
    title = open_frame(f"<text:p>{known.caption}</text:p>", attributes='class="title"')
    prose = open_frame("".join(_open_paragraphs(known)))
    return open_deck(prose, title + open_frame(_open_table(known) + "<image/>", top=3))


def rich_text(body, tables=""):
    escaped = "".join(letter if letter.isascii() else f"\\u{ord(letter)}?" for letter in body)
    colours = r"{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}"
    return rf"{{\rtf1\ansi{tables}{colours}{escaped}}}"


def rich_row(cells, shapes=None):
    edges = "".join(rf"{shape}\cellx{900 * n}" for n, shape in enumerate(shapes or [""] * len(cells), 1))
    return rf"\trowd{edges}" + "".join(rf"\pard\intbl {cell}\cell" for cell in cells) + r"\row\pard "


def rich(known):
    forms = {"struck": r"{{\strike {}}}", "raised": r"{{\super {}}}"}
    body = "".join(rf"{_marked(runs, **forms)}\par " for runs in known.paragraphs)
    body += rf"\outlinelevel0 {known.caption}\par"
    for row in known.rows:
        body += rich_row([cell or "" for cell in row], [r"\clvmrg" if cell is ABOVE else "" for cell in row])
    return rich_text(body)


WRITERS = {
    "docx": word,
    "pptx": deck,
    "xlsx": workbook,
    "xls": old_workbook,
    "html": page,
    "md": markdown,
    "csv": delimited,
    "odt": open_text,
    "ods": open_sheet,
    "odp": open_slides,
    "rtf": rich,
    "msg": lambda known: outlook({HTML: page(known).encode(), 0x3FDE: 65001}),
    "eml": lambda known: message("See the other form.", page(known)),
    "mbox": lambda known: mailbox(message(attachments=[("costs.xlsx", workbook(known))])),
}
