"""Text that no reader can see is left out and reported, and text that only resembles it is read."""

import io

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from helpers import write_files
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import CellIsRule, FormulaRule
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.worksheet.table import Table, TableStyleInfo
from pdfs import HEIGHT, WIDTH, drawn
from PIL import Image, ImageDraw
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.util import Pt
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from writers import archive, documents, message, open_document, open_table, saved

from rebut.readers.content import Unreadable
from rebut.readers.document import HIDDEN
from rebut.record.documents import is_finding
from rebut.sources.candidates import Upload
from rebut.sources.files import read_paths

CLAIM = "Uptime is 99.99% by audit."


def is_read(name, data):
    """Tell whether the claim is read. It must be either whole and unreported, or reported and nowhere printed."""
    found = documents(name, data)
    is_reported = any(notice.startswith(HIDDEN) for document in found for notice in document.notices)
    assert "Offer" in found[0].text
    if is_reported:
        assert "Uptime" not in repr(found) and "99.99" not in repr(found)
    else:
        assert CLAIM in found[0].text
    return not is_reported


def cases(unseen, seen):
    return pytest.mark.parametrize(
        ("case", "expected"), [*((case, False) for case in unseen), *((case, True) for case in seen)]
    )


def styled(style, outer=""):
    return f'<div style="{outer}"><p style="{style}">{CLAIM}</p></div>'


def ruled(rules, attributes="class=a"):
    return f"<style>{rules}</style><div class=box><p {attributes}>{CLAIM}</p></div>"


@cases(
    unseen=[
        *map(styled, ["color:#fff", "color:rgb(250 251 250)", "color:hsl(0,0%,99%)", "color:transparent"]),
        *map(styled, ["font-size:1px", "font:0/0 a", "font:700 1pt serif", "opacity:.01", "transform:scale(0)"]),
        *map(styled, ["position:absolute;left:-9999px", "position:fixed;top:-100em", "text-indent:-9999px"]),
        *map(styled, ["max-height:0;overflow:hidden", "position:absolute;clip:rect(0,0,0,0)", "margin-left:-200vw"]),
        styled("color:navy", "background:#000082 none"),
        styled("", "background:black"),
        styled("font-size:10%", "font-size:.5em"),
        styled("color:var(--ink)", "--ink:white"),
        f"<font color=FFFFFF>{CLAIM}</font>",
        f"<table bgcolor=navy><tr><td><font color=navy>{CLAIM}</font></table>",
        f"<table><tr style='opacity:0'><td>{CLAIM}</table>",
        f"<table><caption hidden>{CLAIM}</caption><tr><td>Oak</table>",
        f"<h1>Prices <span style='color:white'>{CLAIM}</span></h1>",
        ruled("@media screen{.a{display:none}}"),
        ruled("@media only screen and (min-width:600px){@supports (color:red){.a{color:#fff}}}"),
        ruled("@media not print{.box{.a{display:none}}}"),
        ruled("@media (400px <= width){p::unknown(,), .a{display:none}}"),
        ruled("[data-note^=x]{display:none}", "data-note=xy"),
        ruled(".box>p:first-child:not(.b){visibility:hidden}"),
        ruled(".a{display:none!important}", "class=a style='display:block'"),
    ],
    seen=[
        *map(styled, ["color:#999", "color:yellow", "font-size:6px", "opacity:.5", "position:relative;left:-20px"]),
        styled("color:#fff", "background:#123"),
        styled("color:#fff", "background:url(a.png)"),
        styled("color:#fff", "background:linear-gradient(navy,white)"),
        styled("color:#fff;text-shadow:0 0 2px black"),
        styled("font-size:14px", "font-size:0"),
        styled("color:black", "color:white"),
        styled("visibility:visible", "visibility:hidden"),
        styled("opacity:0;animation:appear 1s forwards"),
        f"<div><img src=a.png><p style='position:absolute;color:white'>{CLAIM}</div>",
        f"<link rel=stylesheet href=a.css><div class=dark><p style='color:white'>{CLAIM}</div>",
        ruled("@media print{.a{display:none}} @media (max-width:600px){.a{display:none}}"),
        ruled("@media (prefers-color-scheme:dark){.a{color:white}} .a:hover,.a::after{display:none}"),
        ruled(".a{display:none} @media (min-width:40em){.a{display:block}}"),
        ruled("[data-note=y]{display:none}", "data-note=x"),
    ],
)
def test_pages_and_emails(case, expected):
    assert is_read("a.html", f"<p>Offer.</p>{case}") == expected
    assert is_read("a.eml", message(CLAIM, f"<p>Offer.</p>{case}")) == expected


def test_a_rule_for_the_screen_strikes_by_attribute():
    page = "<style>@media screen{[data-old]{text-decoration:line-through}}</style><p>£<i data-old>40</i>55"
    assert documents("a.html", page)[0].text == "£55"


def test_rules_that_would_take_hours_are_refused(monkeypatch):
    monkeypatch.setattr("rebut.readers.html.css._MAX_STEPS", 10_000)
    with pytest.raises(Unreadable, match="too long"):
        documents("a.html", "<style>p b b b b b b{color:red}</style>" + "<b>" * 200 + "Deep.")


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*"{}();:,&%/", "@media ", "p", "color", "font", "var(--a)", "--a", "1e999", "#fff"])))
def test_no_style_breaks_the_reader(pieces):
    style = "".join(pieces)
    assert documents("a.html", f"<style>{style}</style>Offer.<p style='{style}'>More.")[0].text.startswith("Offer.")


@cases(
    unseen=[
        f'It is <span style="color:white">{CLAIM}</span> so.',
        f"<div hidden><div>Oak</div>\n{CLAIM}</div>",
        f'<section style="color:red">Oak <font color="#fff">{CLAIM}</font></section>',
        f'<table><tr><td>Oak<td style="font-size:0">{CLAIM}</table>',
    ],
    seen=[
        f'<div style="background:black"><span style="color:white">{CLAIM}</span></div>',
        f"```\n<span hidden>{CLAIM}</span>\n```",
    ],
)
def test_markdown(case, expected):
    assert is_read("a.md", f"Offer.\n\n{case}\n\nThe end.") == expected
    assert documents("a.md", f"Offer.\n\n{case}\n\nThe end.")[0].text.count("\n") == case.count("\n") + 4


WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="000080"/>'


def run(look="", paragraph=""):
    return f"<w:p><w:pPr>{paragraph}</w:pPr><w:r><w:rPr>{look}</w:rPr><w:t>{CLAIM}</w:t></w:r></w:p>"


def in_table(inner, cell="", style=""):
    cells = f"<w:tr><w:tc><w:tcPr>{cell}</w:tcPr>{inner}</w:tc></w:tr>"
    return f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/></w:tblPr>{cells}</w:tbl>'


def shape(inner="", fill="<a:noFill/>", left=0):
    place = f'<a:positionH relativeFrom="page"><a:posOffset>{left}</a:posOffset></a:positionH>'
    body = f"<a:wsp><a:spPr>{fill}</a:spPr><w:txbxContent>{inner}</w:txbxContent></a:wsp>"
    anchor = f'<a:anchor>{place}<a:extent cx="900000" cy="900000"/>{body}</a:anchor>'
    return f"<w:p><w:r><w:rPr>{WHITE}</w:rPr><w:drawing>{anchor}</w:drawing></w:r></w:p>"


DARK_FILL = '<a:solidFill><a:schemeClr val="tx2"/></a:solidFill>'


@cases(
    unseen=[
        *map(run, [WHITE, '<w:color w:val="FAFAF8"/>', '<w:color w:val="000000" w:themeColor="background1"/>']),
        *map(run, ['<w:sz w:val="2"/>', '<w:highlight w:val="black"/>', '<w:rStyle w:val="Ghost"/>']),
        f"<w:p><w:oMath><w:r><w:rPr/><w:rPr>{WHITE}</w:rPr><w:t>{CLAIM}</w:t></w:r></w:oMath></w:p>",
        run("<a:textFill><a:noFill/></a:textFill>"),
        run('<w:color w:val="000080"/>', NAVY),
        run(paragraph='<w:framePr w:x="-30000"/>'),
        in_table(run(WHITE), style="TableGrid"),
        in_table(run('<w:color w:val="000080"/>'), NAVY),
        shape(run(WHITE)),
        shape(run(), left=-9_000_000),
        shape(fill=DARK_FILL) + "<w:p/>" * 20 + run(WHITE),
    ],
    seen=[
        *map(run, ['<w:color w:val="A6A6A6"/>', '<w:sz w:val="8"/>', NAVY, WHITE + NAVY]),
        run(WHITE + '<w:highlight w:val="darkBlue"/>'),
        run('<w:color w:val="FFFFFF" w:themeColor="background1" w:themeShade="80"/>'),
        run(WHITE, NAVY),
        in_table(run(WHITE), NAVY),
        in_table(run(WHITE), style="LightList-Accent1"),
        shape(run(WHITE), DARK_FILL),
        shape(run()),
        shape(fill=DARK_FILL) + run(WHITE),
    ],
)
def test_word(case, expected):
    file = docx.Document()
    file.styles.add_style("Ghost", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.size = docx.shared.Pt(1)
    file.add_paragraph("Offer.")
    file.element.body.extend(parse_xml(f"<w:body {docx.oxml.ns.nsdecls('w', 'a')}>{case}</w:body>"))
    assert is_read("a.docx", saved(file)) == expected


def test_white_type_on_a_dark_page_in_word_is_read():
    body = f'<w:background w:color="000000"/><w:body><w:p><w:r><w:t>Offer.</w:t></w:r></w:p>{run(WHITE)}</w:body>'
    assert is_read("a.docx", archive({"word/document.xml": f'<w:document xmlns:w="w">{body}</w:document>'}))


def solid(colour):
    return PatternFill("solid", fgColor=colour, bgColor=colour)


@cases(
    unseen=[
        {"font": Font(color="FFFFFF")},
        {"font": Font(color=Color(theme=0, tint=-0.02))},
        {"font": Font(color=Color(indexed=9))},
        {"font": Font(size=1)},
        {"font": Font(color="FFFF00"), "fill": solid("FFFF00")},
        {"fill": solid("000000")},
        {"number_format": "[White]@"},
        {"value": CellRichText("Oak ", TextBlock(InlineFont(color="FFFFFF"), CLAIM))},
        {"font": Font(color="FFFFFF"), "rule": "B1:B9"},
    ],
    seen=[
        {"font": Font(color="FFFFFF"), "fill": solid(Color(theme=3))},
        {"font": Font(color=Color(theme=0, tint=-0.5))},
        {"font": Font(color="FFFFFF"), "number_format": "[Red]@"},
        {"font": Font(color="FFFFFF"), "rule": "A1:A9"},
        {"font": Font(color="FFFFFF"), "table": "A3:A4"},
    ],
)
def test_excel(case, expected):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet["A1"], sheet["A3"] = "Offer", CLAIM
    for name, value in case.items():
        if name == "rule":
            sheet.conditional_formatting.add(value, CellIsRule("notEqual", ["0"], fill=solid("000080")))
        elif name == "table":
            sheet.add_table(Table(displayName="T", ref=value, tableStyleInfo=TableStyleInfo("TableStyleMedium2")))
        else:
            setattr(sheet["A3"], name, value)
    assert is_read("a.xlsx", saved(book)) == expected


@pytest.mark.parametrize(
    ("formula", "font", "expected", "notice"),
    [
        ('$B2="cancelled"', Font(strike=True), ["Oak"], "struck text was left out (sheet Sheet, A3)"),
        ("C2>=20", Font(color="FFFFFF"), ["Oak"], HIDDEN),
        ("$C$2<>10", Font(strike=True), ["Oak", "Elm"], ""),
        ("ISODD(ROW())", Font(strike=True), ["Oak", "Elm"], "could not be worked out"),
    ],
)
def test_a_conditional_format_strikes_or_hides_the_cells_that_meet_it(formula, font, expected, notice):
    book = openpyxl.Workbook()
    for row in (["Site", "State", "Cost"], ["Oak", "Open", 10], ["Elm", "Cancelled", 20]):
        book.active.append(row)
    book.active.conditional_formatting.add("A2:A3", FormulaRule([formula], font=font))
    [document] = documents("a.xlsx", saved(book))
    assert [site for site in ("Oak", "Elm") if site in document.text] == expected
    assert notice in "".join(document.notices) and bool(document.notices) == bool(notice)


def text_box(colour=None, size=18, left=50):
    def add(slide):
        frame = slide.shapes.add_textbox(Pt(left), Pt(200), Pt(500), Pt(200)).text_frame
        frame.text, frame.word_wrap = CLAIM, True
        font = frame.paragraphs[0].runs[0].font
        font.size = Pt(size)
        if isinstance(colour, str):
            font.color.rgb = RGBColor.from_string(colour)
        elif colour:
            font.color.theme_color = colour

    return add


def rectangle(colour, frame=(40, 190, 520, 220), text=""):
    def add(slide):
        added = slide.shapes.add_shape(1, *map(Pt, frame))
        added.text = text
        if colour == "none":
            added.fill.background()
        elif colour:
            added.fill.solid()
            added.fill.fore_color.rgb = RGBColor.from_string(colour)

    return add


def photograph(mode):
    def add(slide):
        Image.new(mode, (8, 8)).save(data := io.BytesIO(), "PNG")
        slide.shapes.add_picture(data, *map(Pt, (40, 190, 520, 220)))

    return add


def dark_master(slide):
    fill = slide.slide_layout.slide_master.background.fill
    fill.solid()
    fill.fore_color.rgb = RGBColor(0, 0, 64)


def placeholder(slide):
    slide.placeholders[1].text = CLAIM


def grouped(slide):
    group = slide.shapes.add_group_shape([slide.shapes[-1]])
    group.left = Pt(2_000)


@cases(
    unseen=[
        [text_box("FFFFFF")],
        [text_box(MSO_THEME_COLOR.BACKGROUND_1)],
        [text_box(size=1)],
        [text_box(left=-900)],
        [text_box(), grouped],
        [text_box(), rectangle("FFFFFF")],
        [text_box(), rectangle(None, (45, 195, 300, 40))],
        [text_box(), rectangle("000000", (130, 200, 70, 30))],
        [text_box(), photograph("RGB")],
        [placeholder, rectangle("FFFFFF", (0, 120, 720, 100))],
        [rectangle("000080"), text_box("000080")],
        [rectangle("FFFFFF", text=CLAIM)],
        [dark_master, text_box("000040")],
    ],
    seen=[
        [rectangle("000080"), text_box("FFFFFF")],
        [rectangle("000080", (45, 195, 300, 40)), text_box("FFFFFF")],
        [photograph("RGB"), text_box("FFFFFF")],
        [dark_master, text_box("FFFFFF")],
        [rectangle(None, text=CLAIM)],
        [text_box(), rectangle("none")],
        [text_box(), photograph("RGBA")],
        [text_box(), rectangle("000000", (50, 300, 400, 60))],
        [placeholder, rectangle("FFFFFF", (470, 120, 230, 300))],
    ],
)
def test_powerpoint(case, expected):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Offer"
    slide.shapes.title.text_frame.paragraphs[0].runs[0].font.color.rgb = RGBColor(200, 0, 0)
    for add in case:
        add(slide)
    assert is_read("a.pptx", saved(deck)) == expected


def test_type_with_no_colour_in_a_deck_with_no_text_styles_is_read_on_black():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Offer"
    placeholder(slide)
    slide.background.fill.solid()
    slide.background.fill.fore_color.rgb = RGBColor(0, 0, 0)
    master = deck.slide_master.element
    master.remove(master.find("{*}txStyles"))
    assert is_read("a.pptx", saved(deck))


def test_the_text_of_a_template_is_read_once_without_its_prompts():
    deck = pptx.Presentation()
    slides = [deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(2)]
    text_box()(slides[0])
    deck.slide_master.shapes._spTree.append(slides[0].shapes[-1].element)
    [document] = documents("a.pptx", saved(deck))
    assert document.text == CLAIM and document.locate(0) == "slide 1, its template"


@cases(
    unseen=[
        ('color="#ffffff"', ""),
        ('font-size="1pt"', ""),
        ('color="#000000" opacity="0%"', ""),
        ('color="#000080" background-color="transparent"', 'background-color="#000080"'),
    ],
    seen=[
        ('color="#ffffff"', 'background-color="#000080"'),
        ('color="#888888"', ""),
        ('use-window-font-color="true" opacity="0%"', ""),
        ("", 'background-color="#000000"'),
    ],
)
def test_open_documents(case, expected):
    styles = "".join(
        f'<style:style style:name="{name}"><style:text-properties {look}/></style:style>'
        for name, look in zip(("type", "cell"), case, strict=True)
    )
    text = f'<text:p><text:span text:style-name="type">{CLAIM}</text:span></text:p>'
    cells = ["<text:p>Offer</text:p>", text]
    rows = [f'<table:table-cell table:style-name="cell">{cell}</table:table-cell>' for cell in cells]
    assert is_read("a.odt", open_document("text", open_table("T", rows), styles)) == expected
    assert is_read("a.ods", open_document("spreadsheet", open_table("T", rows), styles)) == expected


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


def test_hidden_text_reaches_no_model_and_is_reported_beside_the_answer(decide, server, docs):
    write_files(docs, {"acme.html": f"<p>Offer.</p>{styled('color:white')}"})
    result = decide()
    assert not any("99.99" in request.text for request in server.requests)
    wanted = "acme.html: Hidden text was left out, as it has the colour of its background (after “Offer.”)."
    assert any(notice.endswith(wanted) for notice in result.notices)
