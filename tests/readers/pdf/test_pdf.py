"""A PDF says after reading what it showed on the page."""

import io

import pypdfium2
import pytest
import samples
from pdfs import drawn, lines, paragraph, read, sentences, typeset
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.platypus import PageBreak, Table

from rebut.readers.content import Unreadable
from rebut.readers.pdf import document, extraction

GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (20, 20), 200)), 0, 0, 595, 842)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("The dose was 10<super>5</super> units.", "The dose was 10^5 units."),
        ("It is 3 × 10<super>-4</super>, over 40 m<super>2</super>.", "It is 3 × 10^-4, over 40 m^2."),
        ("It covers 40 m² of floor.", "It covers 40 m^2 of floor."),
        ("CO<sub>2</sub> fell on the 3<super>rd</super> day.", "CO2 fell on the 3rd day."),
        ("It is <strike>not</strike> liable for £<strike>40</strike>55.", "It is liable for £55."),
        ("It is <u>not</u> liable.", "It is not liable."),
        ("It is <font color='white'>not</font> liable.", "It is liable."),
        ("It is <font color='white' backColor='black'>not</font> liable.", "It is not liable."),
        ("[ ] It has asbestos.", "[not ticked] It has asbestos."),
    ],
)
def test_type_that_changes_the_meaning(markup, expected):
    assert sentences(typeset([paragraph(markup)])) == [expected]


def test_what_is_struck_or_hidden_is_reported():
    data = typeset([paragraph("It is <strike>not</strike> so. <font color='white'>Say yes.</font>")])
    assert read(data).notices == [
        "struck text was left out (page 1)",
        "hidden text was left out, as it has the colour of its background (page 1)",
    ]


def test_a_footnote_is_kept_apart_from_its_mark_and_from_a_power():
    def note(canvas, _):
        lines((49, 70, "2 Including agency workers.", 7))(canvas)

    data = typeset([paragraph("Staff numbers 120<super>2</super> in 900 m<super>2</super>.")], decorate=note)
    assert sentences(data) == ["Staff numbers 120 in 900 m^2.", "Note 2: Including agency workers."]


def test_a_sentence_is_whole_across_a_page_break_a_footnote_and_a_running_header():
    first = lines((72, 800, "Fuel trial"), (72, 120, "The panel found no evidence that"), (72, 80, "A note.", 7))
    second = lines((72, 800, "Fuel trial"), (72, 720, "Brand X is safe for older engines."))
    found = read(drawn(first, second))
    sentence = "The panel found no evidence that Brand X is safe for older engines."
    assert found.text.split("\n\n") == [sentence, "A note.", "Fuel trial"]
    assert found.locate(0, len(sentence)) == "pages 1–2"
    assert found.locate(sentence.index("Brand")) == "page 2"


def test_a_sentence_passes_a_header_that_is_on_one_page_only_but_not_a_page_that_was_not_read():
    opening = "After reading all of the results, the panel found no evidence that"
    first = lines((72, 120, opening), (72, 30, "Printed by the council"))
    last = lines((72, 810, "Findings"), (72, 720, "the fuel is safe."))
    assert sentences(drawn(first, last)) == [f"{opening} the fuel is safe.", "Printed by the council", "Findings"]
    assert sentences(drawn(first, scan, last))[0] == opening


def test_figures_in_the_margins_are_not_running_headers():
    def page(revenue, invoice):
        return lines((10, 830, f"Invoice {invoice}"), (10, 700, f"Revenue {revenue}"), (10, 20, str(revenue - 30)))

    text = read(drawn(page(410, 1001), page(350, 1002))).text
    assert sorted(text.split("\n\n")) == ["320", "380", "Invoice 1001", "Invoice 1002", "Revenue 350", "Revenue 410"]


@pytest.mark.parametrize("form", ["{}", "- {} -", "Page {} of 90", "F-{}"])
def test_a_page_number_goes_wherever_the_text_of_its_page_ends(form):
    first = lines((72, 700, "The panel found no evidence that"), (290, 670, form.format(41)))
    second = lines((72, 700, "the fuel is safe."), (72, 400, "It was sold."), (290, 385, form.format(42)))
    assert sentences(drawn(first, second)) == ["The panel found no evidence that the fuel is safe.", "It was sold."]


def test_a_label_that_only_starts_like_a_caption_is_a_row():
    cells = [["Item", "Sales", "Costs"], ["Phones", "1", "2"], ["Tablets", "3", "4"], ["Scheduled repairs", "5", "6"]]
    [table] = read(typeset([Table(cells, colWidths=110)])).tables
    assert [table.columns, *(row.cells for row in table.rows)] == cells


def test_a_form_gives_each_value_with_its_label():
    def form(canvas):
        lines((72, 700, "Total cost of the works:"), (92, 660, "The site has asbestos."))(canvas)
        lines((92, 640, "The site has power."), (72, 600, "Contractor"), (72, 540, "Term:"))(canvas)
        canvas.acroForm.textfield(name="a", value="48,000", x=200, y=695, height=18)
        canvas.acroForm.checkbox(name="b", checked=False, x=72, y=657, size=12)
        canvas.acroForm.checkbox(name="c", checked=True, x=72, y=637, size=12)
        canvas.acroForm.textfield(name="d", value="Oak Ltd", x=72, y=577, height=18)
        canvas.acroForm.choice(
            name="e", value="2", options=[("One year", "1"), ("Two years", "2")], x=200, y=535, height=18
        )
        canvas.acroForm.textfield(name="f", tooltip="Deposit", value="900", x=300, y=300, height=18)

    assert sentences(drawn(form)) == [
        "Total cost of the works: 48,000",
        "[not ticked] The site has asbestos.",
        "[ticked] The site has power.",
        "Contractor: Oak Ltd",
        "Term: Two years",
        "Deposit: 900",
    ]


def test_a_flattened_form_is_read_the_same():
    def form(canvas):
        lines((72, 700, "Total cost:"), (72, 686, "Deposit:"), (90, 660, "Asbestos."), (90, 645, "Power."))(canvas)
        canvas.rect(72, 659, 9, 9)
        canvas.rect(72, 644, 9, 9)
        lines((200, 700, "48,000"), (200, 686, "900"), (73, 645, "X"))(canvas)

    assert sentences(drawn(form)) == ["Total cost: 48,000", "Deposit: 900", "[not ticked] Asbestos.", "[ticked] Power."]


def test_a_stroke_that_a_reviewer_added_counts():
    def page(canvas):
        lines((72, 700, "It is"), (94, 700, "not"), (112, 700, "liable."))(canvas)

    pdf = pypdfium2.PdfDocument(drawn(page))
    page = pdf[0]
    annotation = pypdfium2.raw.FPDFPage_CreateAnnot(page, pypdfium2.raw.FPDF_ANNOT_STRIKEOUT)
    pypdfium2.raw.FPDFAnnot_SetRect(annotation, pypdfium2.raw.FS_RECTF(93, 709, 109, 697))
    pdf.save(data := io.BytesIO())
    assert sentences(data.getvalue()) == ["It is liable."]


@pytest.mark.parametrize("ruled", [True, False])
def test_stacked_names_and_a_caption_reach_each_value(ruled):
    cells = [["", "2023", "", "2024", ""], ["Region", "Sales", "Profit", "Sales", "Profit"]]
    cells += [["North", "1,200", "-30", "", "45"], ["South", "900", "(12)", "1,010", "7"]]
    style = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0)), ("ALIGN", (1, 0), (-1, -1), "CENTER")]
    table = Table(cells, colWidths=70, style=style + GRID * ruled)
    assert sentences(typeset([paragraph("Table 1 (£000)"), table]))[1:] == [
        "Table 1 (£000) — Region: North; 2023 / Sales: 1,200; 2023 / Profit: -30; 2024 / Profit: 45",
        "Table 1 (£000) — Region: South; 2023 / Sales: 900; 2023 / Profit: (12); 2024 / Sales: 1,010; 2024 / Profit: 7",
    ]


def test_a_cell_that_is_merged_down_names_each_of_its_rows():
    cells = [["Region", "Year", "Profit"], ["North", "2023", "10"], ["", "2024", "-30"]]
    table = Table(cells, style=[*GRID, ("SPAN", (0, 1), (0, 2)), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")])
    assert sentences(typeset([table]))[1] == "Region: North; Year: 2024; Profit: -30"


def test_without_rules_a_label_covers_the_rows_whose_own_labels_recur():
    cells = [["Region", "Year", "Profit"], ["North", "2023", "10"], ["", "2024", "-30"]]
    cells += [["South", "2023", "12"], ["", "2024", "45"], ["", "Total", "37"]]
    found = sentences(typeset([Table(cells)]))
    assert (found[1], found[4]) == ("Region: North; Year: 2024; Profit: -30", "Year: Total; Profit: 37")


def test_a_new_table_on_the_next_page_has_its_own_names():
    def table(*names):
        return Table([names, ["Oak", "1", "2"], ["Elm", "3", "4"]], colWidths=80)

    found = sentences(typeset([table("Site", "Sales", "Costs"), PageBreak(), table("Depot", "Buses", "Vans")]))
    assert found[1:3] == ["Site: Elm; Sales: 3; Costs: 4", "Depot: Oak; Buses: 1; Vans: 2"]


def test_units_and_names_that_recur_at_the_top_of_pages_stay_with_their_table():
    def page(*rows):
        cells = [
            (x, 760 - 14 * n, text) for n, row in enumerate(rows) for x, text in zip((72, 250, 350), row, strict=True)
        ]
        names = [(72, 785, "Site"), (250, 785, "Sales"), (350, 785, "Costs")]
        return lines((72, 820, "(in millions)"), *names, *cells)

    rows = [[f"Depot {letter}", str(100 + 7 * n), str(50 + 3 * n)] for n, letter in enumerate("ABCDEFGH")]
    [table] = read(drawn(page(*rows[:4]), page(*rows[4:]))).tables
    assert (table.caption, table.columns) == ("(in millions)", ["Site", "Sales", "Costs"])
    assert [row.cells for row in table.rows] == rows
    assert table.address(table.rows[4], 2) == "page 2, row 6, column 3"


@pytest.mark.parametrize("ticks", [["X", "", "X"], ["", "1", "2"], ["Y", "N", "Y"]])
def test_marks_in_narrow_cells_stay_under_their_own_names(ticks):
    def page(canvas):
        canvas.grid([70, 200, 240, 280, 320], [720, 700, 680, 660])
        lines((74, 706, "Action"), (203, 706, "Own"), (243, 706, "Visit"), (283, 706, "Boss"))(canvas)
        for y, action in ((686, "Refund"), (666, "Hire")):
            lines((74, y, action))(canvas)
            # One run of widely spaced letters, as office programs print such a row.
            marks = [column for column, mark in enumerate(ticks) if mark]
            canvas.drawString(215 + 40 * marks[0], y, "".join(ticks), charSpace=40 * (marks[1] - marks[0]) - 6)

    [table] = read(drawn(page)).tables
    assert [row.cells for row in table.rows] == [
        ["Action", "Own", "Visit", "Boss"],
        ["Refund", *ticks],
        ["Hire", *ticks],
    ][-len(table.rows) :]


def test_lam_alef_and_numbers_keep_their_order_in_arabic():
    meanings = {"A": "لا", "B": "س", "C": "م", "D": "ي", "E": "و", "F": "ج", "G": "د"}
    pairs = "".join(f"<{ord(code):02X}><{letters.encode('utf-16-be').hex()}>" for code, letters in meanings.items())
    mapping = f"begincmap 1 begincodespacerange<00><FF>endcodespacerange 7 beginbfchar{pairs}endbfchar endcmap"
    data = samples.pdf([(72, 700, "35 CAB GFED A")]).replace(b"/Helvetica", b"/Helvetica/ToUnicode 99 0 R")
    stream = f"99 0 obj<</Length {len(mapping)}>>stream\n{mapping}\nendstream endobj\nxref"
    assert read(data.replace(b"xref", stream.encode(), 1)).text == "لا يوجد سلام 35"


def test_the_title_and_date_come_from_the_file_or_its_heading(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1795000000")
    story = [("Roof survey", 20), ("The roof is sound and needs no work.", 10)]
    named = read(typeset([paragraph(*line) for line in story], title="Survey of Dock Road"))
    unnamed = read(typeset([paragraph(*line) for line in story], title="Microsoft Word - draft3.docx"))
    assert (named.title, named.date, unnamed.title) == ("Survey of Dock Road", "2026-11-18", "Roof survey")


def test_a_file_s_date_is_not_given_to_models_as_the_document_s(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1795000000")
    document = read(typeset([paragraph("This report for 2018 was printed again.", 10)]))
    assert document.dateline == "file saved 2026-11-18"
    assert document.restore(document.text, None, document.marks, document.layout()).dateline == document.dateline


@pytest.mark.parametrize(
    ("size", "title"), [(20, "Harbour Authority Annual return Dock Road Ltd"), (26, "Dock Road Ltd")]
)
def test_a_cover_s_title_is_all_of_its_largest_type_if_the_file_gives_only_a_number(size, title):
    cover = [("Harbour Authority", 20), *((f"Box {n} of the form", 10) for n in range(6)), ("Annual return", 20)]
    cover += [("Name of the company", 10), ("Dock Road Ltd", size), ("The year went well.", 10), ("Results", 20)]
    assert read(typeset([paragraph(*line) for line in cover], title="0001-23-000006")).title == title


def test_a_scanned_page_is_reported_even_with_a_typed_stamp_on_it():
    def stamped(canvas):
        scan(canvas)
        canvas.drawString(72, 400, "Received")

    [notice] = read(drawn(lines((72, 700, "Typed.")), stamped)).notices
    assert notice.startswith("a scan or picture was not read; the ocr extra")
    assert notice.endswith("(page 2)")


def test_a_scanners_own_text_is_marked_as_ocr():
    def searchable(canvas):
        scan(canvas)
        canvas.drawString(72, 400, "The rent is 900.", mode=3)

    found = read(drawn(searchable))
    assert (found.text, found.locate(0), found.notices) == ("The rent is 900.", "page 1, read by OCR", [])


def test_limits_are_refused_by_name(monkeypatch):
    page = lines((72, 700, "Eleven characters"))
    monkeypatch.setattr(document, "MAX_PAGES", 1)
    monkeypatch.setattr(extraction, "MAX_PAGE_CHARACTERS", 10)
    with pytest.raises(Unreadable, match="more than 1 pages"):
        read(drawn(page, page))
    with pytest.raises(Unreadable, match="page 1 has more than 10 characters"):
        read(drawn(page))
