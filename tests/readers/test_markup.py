"""The ways in which Word, PowerPoint, OpenDocument, HTML and Markdown say more, or less, than their bare text."""

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from writers import archive, documents, open_document, said, saved, sentences

from rebut.readers.content import Unreadable
from rebut.readers.slides import order


def word(body, **parts):
    names = 'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    parts["document"] = f"<body>{body}</body>"
    return archive({f"word/{name}.xml": f"<{name} {names}>{inner}</{name}>" for name, inner in parts.items()})


def run(text, look=""):
    return f"<r><rPr>{look}</rPr><t>{text}</t></r>"


def field(code, result, data=""):
    begin, separate, end = (
        f'<r><fldChar fldCharType="{stage}">{data}</fldChar></r>' for stage in ("begin", "separate", "end")
    )
    return f"{begin}<r><instrText>{code}</instrText></r>{separate}{result}{end}"


RAISED = '<vertAlign val="superscript"/>'
BOX = f"<drawing><txbxContent><p>{run('Not final.')}</p></txbxContent></drawing>"
HALF = f"<oMath>{run('1')}<f><num>{run('1')}</num><den>{run('2')}</den></f></oMath>"
PARAGRAPHS = [
    (run("It is ") + run("not ", "<vanish/>") + run("safe."), ["It is safe."], "hidden"),
    (run("It is ") + run("not ", '<strike val="0"/>') + run("safe."), ["It is not safe."], ""),
    (run("It is ") + run("not ", '<rStyle val="Child"/>') + run("safe."), ["It is safe."], "struck"),
    (run("Pay £") + f"<del><r><delText>40</delText></r></del><ins>{run('55')}</ins>", ["Pay £55"], "tracked"),
    (run("Pay 5.") + '<r><commentReference id="1"/></r>', ["Pay 5."], "comments"),
    (
        run("We had 120") + '<r><footnoteReference id="3"/></r>' + run(" staff."),
        ["We had 120 staff.", "Not temps."],
        "",
    ),
    (run("It fell.") + run("3", RAISED) + run(" On the 2") + run("nd", RAISED), ["It fell.[3]", "On the 2nd"], ""),
    (
        run("Take 10") + run("-", RAISED) + run("3", RAISED) + run(" m", '<rFonts ascii="Symbol"/>') + run("g"),
        ["Take 10^-3 µg"],
        "",
    ),
    (
        run("Lose ") + "<r><noBreakHyphen/></r>" + run("5 ") + '<r><sym font="Symbol" char="F0B1"/></r>' + run("1"),
        ["Lose -5 ±1"],
        "",
    ),
    (
        run("Total ") + field("=SUM(ABOVE)*9", run("48")) + f'<fldSimple instr="REF a">{run("0")}</fldSimple>',
        ["Total 480"],
        "",
    ),
    (
        field("FORMCHECKBOX", "", '<ffData><checkBox><default val="0"/></checkBox></ffData>') + run(" Safe."),
        ["[not ticked] Safe."],
        "",
    ),
    (
        run("Fee: ") + f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{run('e.g. 500')}</sdtContent></sdt>",
        ["Fee: [not filled in]"],
        "",
    ),
    (run("Add ") + HALF + run(" cups."), ["Add 1 1/2 cups."], ""),
    (
        run("A.") + f"<r><AlternateContent><Choice>{BOX}</Choice><Fallback>{BOX}</Fallback></AlternateContent></r>",
        ["A.", "Not final."],
        "",
    ),
    (run("See below.") + "<r><drawing><blip/></drawing></r>", ["See below."], "pictures"),
    (
        run("The survey found no evidence that") + "</p><p>" + run("the fuel is safe."),
        ["The survey found no evidence that the fuel is safe."],
        "",
    ),
]


@pytest.mark.parametrize(("inner", "expected", "notice"), PARAGRAPHS, ids=range(len(PARAGRAPHS)))
def test_a_word_paragraph_reads_as_it_prints(inner, expected, notice):
    styles = '<style styleId="Gone"><rPr><dstrike/></rPr></style><style styleId="Child"><basedOn val="Gone"/></style>'
    notes = f'<footnote id="3"><p><r><footnoteRef/></r>{run("Not temps.")}</p></footnote>'
    [document] = documents("w.docx", word(f"<p>{inner}</p>", styles=styles, footnotes=notes))
    assert (sentences(document), "".join(notice.split()[0] for notice in document.notices)) == (expected, notice)


def test_clauses_have_the_numbers_that_word_shows():
    levels = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")]
    defined = "".join(
        f'<lvl ilvl="{n}"><start val="1"/><numFmt val="{kind}"/><lvlText val="{form}"/></lvl>'
        for n, (kind, form) in enumerate(levels)
    )
    restart = '<lvlOverride ilvl="0"><startOverride val="7"/></lvlOverride>'
    numbering = f'<abstractNum abstractNumId="0">{defined}</abstractNum>' + "".join(
        f'<num numId="{n}"><abstractNumId val="0"/>{more}</num>' for n, more in ((1, ""), (2, restart))
    )
    items = [(1, 0), (1, 1), (1, 2), (1, 2), (1, 0), (1, 1), (2, 0), (2, 0)]
    body = "".join(
        f'<p><pPr><numPr><ilvl val="{b}"/><numId val="{a}"/></numPr></pPr>{run("Pay.")}</p>' for a, b in items
    )
    labels = ["1.", "1.1", "(i)", "(ii)", "2.", "2.1", "7.", "8."]
    assert said("w.docx", word(body, numbering=numbering)) == [f"{label} Pay." for label in labels]


def test_open_document_lists_notes_and_changes():
    level = '<text:list-level-style-number text:level="1" style:num-format="a" style:num-suffix=")"/>'
    note = "<text:note><text:note-citation>3</text:note-citation>"
    note += "<text:note-body><text:p>Not temps.</text:p></text:note-body></text:note>"
    items = ["Pay.<office:annotation><text:p>Is it 9?</text:p></office:annotation>", f"Hire 120{note} staff."]
    body = "<text:tracked-changes><text:deletion><text:p>Not 40.</text:p></text:deletion></text:tracked-changes>"
    body += '<text:list text:style-name="L">'
    body += "".join(f"<text:list-item><text:p>{item}</text:p></text:list-item>" for item in items) + "</text:list>"
    [document] = documents(
        "t.odt", open_document("text", body, f'<text:list-style style:name="L">{level}</text:list-style>')
    )
    assert sentences(document) == ["a) Pay.", "b) Hire 120 staff.", "Not temps."]
    assert [notice.split()[0] for notice in document.notices] == ["tracked", "comments"]


def test_a_table_in_the_header_of_an_open_document_is_read():
    cells = "".join(f"<table-cell><p>{text}</p></table-cell>" for text in ("Oak Ltd", "Withdrawn"))
    margins = f"<header-first><table><table-row>{cells}</table-row></table></header-first><footer><p>Page</p></footer>"
    parts = {
        "content.xml": "<content><body><text><p>Pay.</p></text></body></content>",
        "styles.xml": f"<s>{margins}</s>",
    }
    assert said("t.odt", archive(parts)) == ["Pay.", "Oak Ltd | Withdrawn"]


def test_a_deck_gives_its_notes_and_charts_but_not_its_hidden_slides(monkeypatch):
    deck = pptx.Presentation()
    hidden, shown = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    hidden.shapes.title.text, shown.shapes.title.text = "Churn is 90%", "Churn"
    hidden.element.set("show", "0")
    shown.notes_slide.notes_text_frame.text = "Not audited."
    chart = CategoryChartData(number_format="0%")
    chart.categories = ["Q1", "Q2"]
    chart.add_series("Oak", (0.1, 0.12))
    shown.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 10**6, 10**6, chart)
    shown.shapes.add_textbox(-(10**7), 0, 10**6, 10**6).text = "Was 50%."
    [document] = documents("d.pptx", saved(deck))
    assert sentences(document) == [
        "Churn",
        "Churn, Chart — Q1; Oak: 10%",
        "Churn, Chart — Q2; Oak: 12%",
        "Not audited.",
    ]
    assert (document.locate(0), document.locate(len(document.text) - 1)) == ("slide 2", "slide 2, notes")
    assert [notice[-9:] for notice in document.notices] == ["(slide 1)", "(slide 2)"]
    monkeypatch.setattr(order, "MAX_SLIDES", 1)
    with pytest.raises(Unreadable, match="more than 1 slides"):
        documents("d.pptx", saved(deck))


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            "<style>.p .was{text-decoration:line-through}</style>"
            "<p class=p>£<i class=was>40</i>55<p><i class=was>7</i>",
            ["£55", "7"],
        ),
        ("<style>@media print{.a{display:none}} .b{display:none}</style><p class=a>Kept.<p class=b>Gone.", ["Kept."]),
        ("<p>It is <span hidden>not </span><!-- never -->safe.<p style='display: none'>Gone.", ["It is safe."]),
        ("<p>We had 120<sup><a href='#n3'>3</a></sup> staff and CO<sub>2</sub>.", ["We had 120 staff and CO2."]),
        (
            "<main><div class='share social'>Shares fell.</div><ul><li><a href=a>Oak failed</a></ul></main>",
            ["Shares fell.", "• Oak failed"],
        ),
        (
            "<p>Profit rose.</p><footer><p>These figures are not audited.<p>© Oak</footer>",
            ["Profit rose.", "These figures are not audited."],
        ),
        (
            "<title>T</title><main>One.</main><nav><a href=a>Home</a><p>The figures are not audited.",
            ["One.", "The figures are not audited."],
        ),
        ("<body><p>One.</body></html><p>Two.", ["One.", "Two."]),
        (
            "<ol start=4><li><p>Pay.</p><li value=9>Leave.</ol><dl><dt>Budget<dd>$4m</dl>",
            ["4. Pay.", "9. Leave.", "Budget: $4m"],
        ),
        ("<p>Cost: <input value='48,000'> <select><option>USD<option selected>GBP</select>", ["Cost: 48,000 GBP"]),
        ("<p>It is <math><msup><mn>10</mn><mn>5</mn></msup></math> cells.", ["It is 10^5 cells."]),
        (
            "<table><tr><th><div>Net income</div><td>73<tr><th>Sites<td><ul><li>Oak<li>Elm</ul></table>",
            ["Net income: 73", "Sites: Oak, Elm"],
        ),
        (
            "<table><tr><td><p>One.<p>Two.<table><tr><th>A<th>B<tr><td>1<td>2</table></table>",
            ["One.", "Two.", "A: 1; B: 2"],
        ),
        ("<p>" + "<font>" * 1_500 + "Deep.", ["Deep."]),
        ("<meta charset=windows-1250><p>Sprzedaż 4 zł.".encode("cp1250"), ["Sprzedaż 4 zł."]),
        ("<meta http-equiv=content-type content='text/html; charset=Shift_JIS'>売上".encode("cp932"), ["売上"]),
        ("<title>Łódź</title><meta charset=iso-8859-2><p>Są 4 zł.".encode("iso-8859-2"), ["Są 4 zł."]),
        ("<meta charset=iso-8859-1><p>£5 – café".encode(), ["£5 – café"]),
        ("<meta charset=iso-8859-1><p>€5 – café".encode("cp1252"), ["€5 – café"]),
    ],
    ids=lambda value: str(value[0]) if isinstance(value, list) else "",
)
def test_a_page_reads_as_a_browser_shows_it(page, expected):
    assert said("p.html", page) == expected


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("p.html", "<div>" * 3_000),
        ("p.html", "<math>" + "<mrow>" * 1_500),
        ("p.html", "<table><tr><td>" * 30),
        ("w.docx", word("<tbl><tr><tc>" * 30 + "</tc></tr></tbl>" * 30)),
        ("w.docx", word("<sdt>" * 300 + "</sdt>" * 300)),
    ],
    ids=range(5),
)
def test_deep_nesting_is_refused(name, data):
    with pytest.raises(Unreadable, match="nested"):
        documents(name, data)


def test_markdown_loses_its_comments_and_keeps_its_lines_and_code():
    text = "---\ntitle: Survey\ndate: 2026-11-03\n---\n\n<!-- It is\n\nunsafe. -->\n\nIt is <!-- not\n--> safe[^1].\n\n"
    text += "Write `~~a~~` for ~5 to ~10.\n\n```\n<!-- kept -->\n```\n\nThe end."
    [document] = documents("s.md", text)
    assert {"It is safe.", "Write `~~a~~` for ~5 to ~10.", "<!-- kept -->"} <= set(sentences(document))
    assert "unsafe" not in document.text
    assert document.locate(document.text.index("The end")) == "line 19"
    assert (document.title, document.date) == ("Survey", "2026-11-03")
    assert document.notices == ["comments were left out (line 6; line 10)"]
