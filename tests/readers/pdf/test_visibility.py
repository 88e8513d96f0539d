"""Text that no reader can see, in PDFs."""

import pytest
from hidden_text import CLAIM, cases, is_read
from pdfs import HEIGHT, WIDTH, drawn
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from writers import documents

from rebut.record.documents import is_finding
from rebut.sources.candidates import Upload
from rebut.sources.files import read_paths


def write(colour="black", size=10, alpha=1, mode=0, x=72, text=CLAIM):
    def draw(canvas):
        canvas.setFillColor(colour, alpha)
        written = canvas.beginText(x, 700)
        written.setFont("Helvetica", size)
        written.setTextRenderMode(mode)
        written.textOut(text)
        canvas.drawText(written)

    return draw


def box(colour, alpha=1, frame=(70, 696, 200, 14), blend="Normal"):
    def draw(canvas):
        canvas.setFillColor(colour, alpha)
        canvas.setBlendMode(blend)
        canvas.rect(*frame, stroke=0, fill=1)

    return draw


def picture(colour):
    return lambda canvas: canvas.drawImage(ImageReader(Image.new("RGB", (8, 8), colour)), 70, 690, 200, 24)


def lettering(canvas):
    line = Image.new("L", (200, 16), "white")
    ImageDraw.Draw(line).text((2, 1), CLAIM, fill="black", font_size=11)
    canvas.drawImage(ImageReader(line), 70, 696, 200, 16)


def marker(canvas):
    canvas.setLineWidth(14)
    canvas.line(70, 703, 270, 703)


def clipped(height):
    def draw(canvas):
        (path := canvas.beginPath()).rect(0, 0, WIDTH, height)
        canvas.clipPath(path, stroke=0)
        write()(canvas)

    return draw


def annotation(kind, **entries):
    def draw(canvas):
        given = {"Type": PDFName("Annot"), "Subtype": PDFName(kind), "Rect": PDFArray([70, 696, 270, 710])}
        canvas._addAnnotation(PDFDictionary(given | {name: PDFArray(value) for name, value in entries.items()}))

    return draw


def pdf(*steps, turn=0):
    def draw(canvas):
        canvas.setPageRotation(turn)
        canvas.drawString(72, 500, "Offer.")
        for step in steps:
            canvas.saveState()
            step(canvas)
            canvas.restoreState()

    return drawn(draw)


@cases(
    unseen=[
        *([step] for step in (write("white"), write("#f4f4f4"), write(size=1), write(alpha=0.01), write(x=-900))),
        [write(mode=7)],
        [write(), box("white")],
        [write(), box("black")],
        [write(), box("black"), write("white", text="REDACTED")],
        [write(), box("white"), write(text="Not yet measured, we regret.")],
        [box("black"), write()],
        [box("navy"), write("navy")],
        [box("black"), box("white"), write("white")],
        [picture("white"), write("white")],
        [write(), picture("red")],
        [write(), marker],
        [clipped(100)],
        [picture("white"), write(alpha=0)],
        [write(), annotation("Square", IC=[0, 0, 0])],
        [write(), annotation("Redact")],
    ],
    seen=[
        *([step] for step in (write("#bbbbbb"), write(size=4), write(alpha=0.4), write("white", mode=2))),
        [box("navy"), write("white")],
        [picture("navy"), write("white")],
        [box("white"), write()],
        [clipped(800)],
        [lettering, write(alpha=0)],
        [write(), box("yellow", 0.4)],
        [write(), box("yellow", blend="Multiply")],
        [write(), box("black", frame=(70, 690, 200, 9))],
        [write(), box("white"), write()],
        [box("navy"), write("white"), write("white")],
        [write(), annotation("Square", C=[1, 0, 0])],
    ],
)
def test_pdf(case, expected):
    assert is_read("a.pdf", pdf(*case)) == expected


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_redaction_is_marked_and_its_file_is_not_kept(turn):
    def draw(canvas):
        canvas.translate(300, 400)
        canvas.rotate(turn)
        canvas.drawString(0, 0, "We paid Jane Doe, who then left.")
        canvas.rect(37, -3, 45, 12, stroke=0, fill=1)

    [file] = read_paths([Upload("a.pdf", drawn(draw))]).files
    assert file.documents[0].text == "We paid [blacked out] who then left." and not file.original


def scan(canvas):
    page = Image.new("L", (WIDTH, HEIGHT), "white")
    ImageDraw.Draw(page).text((72, HEIGHT - 710), CLAIM, fill="black", font_size=11)
    canvas.drawImage(ImageReader(page), 0, 0, WIDTH, HEIGHT)


@pytest.mark.parametrize("steps", [[scan, write(mode=3)], [scan, write(alpha=0)], [write(), scan]])
def test_a_scanners_text_is_read_unless_it_was_blacked_out(steps, monkeypatch):
    monkeypatch.setenv("REBUT_OCR", "off")

    def read(*more):
        def draw(canvas):
            for step in (*steps, *more):
                step(canvas)

        return documents("a.pdf", drawn(draw))[0]

    assert read().text == CLAIM and read().locate(0) == "page 1, read by OCR" and not read().notices
    redacted = read(box("black", frame=(112, 696, 37, 14)))
    assert redacted.text == "Uptime is [blacked out] by audit." and is_finding(redacted.notices[0])
