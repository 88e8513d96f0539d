"""Scans and images, with the real OCR models and without them."""

import io

import pypdfium2
import pytest
from helpers import write_files
from pdfs import drawn, lines, paragraph, typeset
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Table

from rebut.readers.content import Unreadable
from rebut.readers.pdf import extra, ocr, read_image
from rebut.readers.pdf.scans import Recognised, set_out
from rebut.sources.files import read_paths


def saved(image, kind="PNG"):
    image.save(data := io.BytesIO(), kind)
    return data.getvalue()


@pytest.mark.slow
def test_a_slanted_scan_in_a_pdf_is_read_and_says_so(tmp_path, monkeypatch):
    monkeypatch.delenv("REBUT_OCR")
    if not extra.has_ocr():
        pytest.skip("the `ocr` extra is not installed")
    monkeypatch.setattr(ocr, "_SIDE", 1_200)  # For speed.
    table = Table([["Site", "Staff", "Cost"], ["Oak", "", "1,200"], ["Elm", "14", "950"]], colWidths=110)
    original = typeset([paragraph("The roof is not safe, and the repair costs 48,000.", 12), table], height=260)
    picture = pypdfium2.PdfDocument(original)[0].render(scale=2).to_pil().rotate(1.5, fillcolor="white")

    def scan(canvas):
        canvas.setPageSize((595, 260))
        canvas.drawImage(ImageReader(picture), 0, 0, 595, 260)

    folder = write_files(tmp_path / "in", {"survey.pdf": drawn(lines((72, 700, "Typed.")), scan)})
    [document] = read_paths([folder]).files[0].documents
    assert document.text.split("\n\n") == [
        "Typed.",
        "The roof is not safe, and the repair costs 48,000.",
        "Site: Oak; Cost: 1,200",
        "Site: Elm; Staff: 14; Cost: 950",
    ]
    assert [document.locate(document.text.index(word)) for word in ("Typed", "roof")] == [
        "page 1",
        "page 2, read by OCR",
    ]


def test_without_the_extra_each_skip_names_it(tmp_path, monkeypatch):
    monkeypatch.setattr(extra, "_is_installed", lambda: False)
    contents = {"a.JPG": saved(Image.new("L", (300, 300)), "JPEG"), "b.pdf": drawn(lines()), "c.txt": "Fine."}
    skipped = read_paths([write_files(tmp_path / "in", contents)]).skipped
    assert ['pip install ".[ocr]"' in skip.reason for skip in skipped] == [True, True]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"\x89PNG and then nothing", "corrupt"),
        (saved(Image.new("L", (32, 32))), "too small"),
        (saved(Image.new("1", (9_000, 9_000))), "million pixels"),
    ],
    ids=["corrupt", "icon", "huge"],
)
def test_an_image_that_cannot_be_a_document_is_refused_before_ocr(data, reason):
    with pytest.raises(Unreadable, match=reason):
        read_image(data)


def test_two_columns_are_read_in_turn_even_where_ocr_took_two_lines_for_one():
    def line(y, *runs):
        def corners(left, right):
            return [[left, y], [right, y], [right, y + 20], [left, y + 20]]

        words = [(text, corners(x, x + 400)) for x, text in runs]
        return Recognised(" ".join(text for _, text in runs), corners(runs[0][0], runs[-1][0] + 400), 1, words)

    left, right = ([(x, f"line {n} of the column that starts at {x}") for n in range(6)] for x in (100, 520))
    found = [line(22 * n, run) for n in (0, 1, 2, 4, 5) for run in (left[n], right[n])] + [line(66, left[3], right[3])]
    assert [word.text for word in set_out(found, 0.5)] == [text for _, text in left + right]
