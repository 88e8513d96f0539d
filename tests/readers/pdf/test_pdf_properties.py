"""Seeded PDFs with known content: every sentence and row comes back, and nothing else does."""

import io
import os
import random

import pypdfium2
import pytest
from pdfs import drawn, paragraph, read, sentences, typeset
from reportlab.platypus import Table

SEEDS = range(int(os.environ.get("REBUT_PDF_SEEDS", 25)))
TEXT = "the depot found no evidence that rent was not paid and never rose above its agreed level in Leeds"
WORDS = TEXT.split()
NAMES = ["Staff", "Cost (£)", "Vans", "Share", "Net profit", "Days lost"]


def sentence(rng):
    """As it is typeset, and as it should be read."""
    pairs = [("Then", "Then")]
    for _ in range(rng.randint(5, 25)):
        word, figure = rng.choice(WORDS), f"{rng.randint(2, 99_999):,}"
        unusual = [(figure, figure), (f"10<super>{len(word)}</super>", f"10^{len(word)}")]
        unusual += [
            (f"<strike>{rng.choice(['not', figure])}</strike> {word}", word),
            (f"<u>{word}</u>", word),
            (f"<b>{word}</b>", word),
        ]
        pairs.append(rng.choice(unusual) if rng.random() < 0.2 else (word, word))
    return [" ".join(forms) + " today." for forms in zip(*pairs, strict=True)]


def turned(data, rng):
    """The same pages, shown sideways, or drawn sideways as a landscape page often is."""
    pdf = pypdfium2.PdfDocument(data)
    degrees, redrawn = rng.choice([0, 0, 90, 180, 270]), rng.random() < 0.5
    for page in pdf:
        if redrawn:
            matrix = pypdfium2.PdfMatrix().rotate(degrees, ccw=True)
            pypdfium2.raw.FPDFPage_TransFormWithClip(page, matrix.to_raw(), None)
            page.set_mediabox(*matrix.on_rect(*page.get_mediabox()))
        page.set_rotation(rng.choice([0, degrees]))
    pdf.save(saved := io.BytesIO())
    return saved.getvalue()


def numbered(canvas, document):
    canvas.setFont("Helvetica", 8)
    canvas.drawCentredString(297, 25, f"Page {document.page}")


@pytest.mark.parametrize("seed", SEEDS)
def test_prose_comes_back_whole_from_any_columns_and_pages(seed):
    rng = random.Random(seed)
    paragraphs = [[sentence(rng) for _ in range(rng.randint(1, 6))] for _ in range(12)]
    style = {"alignment": rng.choice([0, 4]), "fontName": rng.choice(["Helvetica", "Times-Roman"])}
    size = rng.randint(9, 12)
    story = [paragraph(" ".join(markup for markup, _ in written), size, **style) for written in paragraphs]
    data = typeset(story, columns=rng.randint(1, 3), height=rng.randint(300, 500), decorate=numbered)
    assert sentences(turned(data, rng)) == [text for written in paragraphs for _, text in written]


@pytest.mark.parametrize("seed", SEEDS)
def test_each_value_comes_back_under_its_name(seed):
    rng = random.Random(seed)
    names = ["Site", *rng.sample(NAMES, rng.randint(1, 4))]
    units, rows = rng.choices(["{}", "{}.5%", "£{}"], k=len(names) - 1), []
    for n in range(rng.randint(3, 45)):
        values = [rng.choice(["{}", "-{}", "({})"]).format(unit.format(f"{rng.randint(1, 1_800):,}")) for unit in units]
        kept = rng.randrange(len(values))
        label = f"Depot {n} " + " ".join(rng.choices(WORDS, k=rng.choice([1, 1, 1, 7])))
        rows.append([label, *(value if c == kept or rng.random() < 0.8 else "" for c, value in enumerate(values))])
    rules = rng.choice([[], ["GRID"], ["LINEBELOW"], ["BOX"], ["BOX", "LINEAFTER"], ["INNERGRID"]])
    style = [(rule, (0, 0), (-1, -1), 0.5, "black") for rule in rules]
    style += [("ALIGN", (1, rng.randint(0, 1)), (-1, -1), rng.choice(["LEFT", "RIGHT", "CENTER"]))]
    style += [("VALIGN", (0, 0), (-1, -1), rng.choice(["TOP", "MIDDLE", "BOTTOM"]))]
    cells = [names, *([paragraph(row[0]), *row[1:]] for row in rows)]
    table = Table(
        cells, colWidths=[150] + [75] * len(names[1:]), style=style, repeatRows=rng.randint(0, 1), spaceAfter=12
    )
    before, after = "These are the figures that the depots sent to us in the spring.", "None of them has been audited."
    data = turned(
        typeset([paragraph(before), table, paragraph(after)], height=rng.randint(350, 600), decorate=numbered), rng
    )

    expected = ["; ".join(f"{name}: {value}" for name, value in zip(names, row, strict=True) if value) for row in rows]
    assert sentences(data) == [before, *expected, after]
    assert [row.cells for table in read(data).tables for row in table.rows] == rows


@pytest.mark.parametrize("seed", SEEDS)
def test_no_arrangement_of_words_and_rules_loses_a_word(seed):
    rng = random.Random(seed)
    numbers = iter(range(10_000, 99_999, 7))  # In a margin, figures that go up by one are page numbers.
    written = []

    def page(canvas):
        xs, ys = sorted(rng.sample(range(20, 520, 62), 5)), range(20, 830, rng.choice([13, 20, 40]))
        places = [(x, y) for y in ys[::-1] for x in xs if rng.random() < rng.choice([0.1, 0.9])]
        for x, y in rng.choice([places, sorted(places), rng.sample(places, len(places))]):
            written.append(str(next(numbers)))
            canvas.setFont(rng.choice(["Helvetica"] * 5 + ["Helvetica-Bold"]), rng.choice([9] * 5 + [6, 11]))
            canvas.drawString(x, y, rng.choice(["{}", "{}", "No {}", "is {}.", "{}:", "1. {}"]).format(written[-1]))
        for _ in range(rng.choice([0, 4, 30])):
            (left, right), (low, high) = sorted(rng.sample(xs, 2)), sorted(rng.sample(ys, 2))
            canvas.rect(left - 3, low - 3, right - left, high - low)

    document = read(drawn(page, page, page))
    assert [number for number in written if number not in document.text] == []
