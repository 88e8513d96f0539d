"""PDF files with known content, typeset by ReportLab, and what the reader makes of them."""

import io

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from rebut.readers.pdf import read_pdf
from rebut.sources.passages import passages

WIDTH, HEIGHT = SIZE = (595, 842)


def drawn(*pages, **options):
    """Each page is a function that draws on a canvas."""
    canvas = Canvas(data := io.BytesIO(), pagesize=SIZE, **options)
    for page in pages:
        canvas.setFont("Helvetica", 10)
        page(canvas)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def lines(*placed):
    """A page of (x, y, text) or (x, y, text, size)."""

    def draw(canvas):
        for x, y, text, *size in placed:
            canvas.setFont("Helvetica", (*size, 10)[0])
            canvas.drawString(x, y, text)

    return draw


def typeset(story, columns=1, height=HEIGHT, decorate=lambda canvas, document: None, **options):
    width = (WIDTH - 80) / columns
    frames = [Frame(40 + n * width, 60, width, height - 120, leftPadding=9, rightPadding=9) for n in range(columns)]
    template = PageTemplate(frames=frames, onPage=decorate, pagesize=(WIDTH, height))
    BaseDocTemplate(data := io.BytesIO(), pageTemplates=[template], **options).build(story)
    return data.getvalue()


def paragraph(markup, size=10, **style):
    return Paragraph(markup, ParagraphStyle("", fontSize=size, leading=1.2 * size, **{"spaceAfter": size} | style))


def read(data):
    [document] = read_pdf(data)
    return document


def sentences(data):
    document = read(data)
    return [document.text[start:end] for passage in passages(document) for start, end in passage]
