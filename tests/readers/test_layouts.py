"""To-do boxes, comments, columns and stacked lines, and that nothing which can be seen is lost."""

import random
import re

import docx
import pptx
import pytest
from pptx.util import Cm
from writers import archive, documents, open_deck, open_frame, rich_row, rich_text, said, saved

from rebut.readers.content import Unreadable

DONE_AND_OPEN = ["[ticked] Backed up.", "[not ticked] Signed off."]
STRIKE = "style='text-decoration:line-through'"


def word_list(signs, font):
    levels = "".join(
        f'<lvl ilvl="{n}"><numFmt val="bullet"/><lvlText val="{sign}"/><rPr><rFonts ascii="{font}"/></rPr></lvl>'
        for n, sign in enumerate(signs)
    )
    items = "".join(
        f'<p><pPr><numPr><ilvl val="{n}"/><numId val="1"/></numPr></pPr><r><rPr>{look}</rPr><t>{text}</t></r></p>'
        for n, (look, text) in enumerate([("<strike/>", "Backed up."), ("", "Signed off.")])
    )
    lists = f'<abstractNum abstractNumId="0">{levels}</abstractNum><num numId="1"><abstractNumId val="0"/></num>'
    parts = {"document": f"<body>{items}</body>", "numbering": lists}
    return archive({f"word/{name}.xml": f"<{name}>{inner}</{name}>" for name, inner in parts.items()})


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "notion.html",
            f"<ul><li><div class='checkbox checkbox-on'></div> <span {STRIKE}>Backed up.</span>"
            "<li><div class='checkbox checkbox-off'></div> <span>Signed off.</span></ul>",
        ),
        ("confluence.html", "<ul class=inline-task-list><li class=checked>Backed up.<li>Signed off.</ul>"),
        (
            "docs.html",
            f"<ul><li role=checkbox aria-checked=true {STRIKE}><img alt=checked aria-roledescription=checkbox>"
            "<p>Backed up.</p><li role=checkbox aria-checked=false><p>Signed off.</p></ul>",
        ),
        (
            "editor.html",
            "<ul><li data-checked=true><label><input type=checkbox checked></label><div><p>Backed up.</div>"
            "<li><input type=checkbox><p>Signed off.</ul>",
        ),
        ("note.html", "<p data-tag=to-do:completed>Backed up.<p data-tag=to-do>Signed off."),
        (
            "rules.html",
            r'<style>.a:before{content:"\2611"} .b:before{content:"\2610"}</style>'
            "<ul><li class=a>Backed up.<li class=b>Signed off.</ul>",
        ),
        ("typed.html", "<p>☒ <s>Backed up.</s><p>☐ Signed off.<p><s>☒ Withdrawn.</s>"),
        ("a.md", "[x] ~~Backed up.~~\n\n[ ] Signed off."),
        ("a.rtf", rich_text(r"☒ {\strike Backed up.}\par ☐ Signed off.")),
        ("a.docx", word_list("☒☐", "MS Gothic")),
        ("b.docx", word_list("\uf0fe\uf0a8", "Wingdings")),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_to_do_says_whether_it_is_done(name, data):
    assert said(name, data) == DONE_AND_OPEN


def test_a_box_does_not_save_words_that_were_withdrawn():
    assert said("a.html", "<p>☒ Pay £<s>40</s>55.<p>☐ <s>Sell up.</s>") == ["[ticked] Pay £55.", "[not ticked]"]
    assert said("a.docx", word_list("\uf0a8\uf0a8", "Symbol")) == ["• Signed off."]


@pytest.mark.parametrize(
    "comment",
    [
        "<sup><a href=#cmnt1>[a]</a></sup></p><div><p><a href=#cmnt_ref1>[a]</a>It is free.<p>Always free.</div>",
        "<a class=msocomanchor href=#_msocom_1>[AL1]</a></p><div style='mso-element:comment-list'><p>It is free.</div>",
        "<comment>It is free.</comment>",
        "</p><div class='pageSection group'><div><h2 id=comments>Comments:</h2></div><p>It is free.</div>",
    ],
)
def test_a_comment_in_an_exported_page_is_left_out(comment):
    [document] = documents("a.html", f"<div><p>It costs £750.{comment}</div>")
    assert document.text == "It costs £750." and document.notices[0].startswith("comments were left out")


@pytest.mark.parametrize(
    "text",
    [
        "Type <!-- to open a comment.\n\nThe fee is 40.",
        "Type <!-- to open one.\n\nThe fee is 40.\n\nType --> to close it.",
        "To open one, type\n<!-- and go on.\n\nThe fee is 40.",
        "Set the <title> or <script> of a List<T> to <ann@example.org>.\n\n    <!-- code -->\n\nIt is \\~not\\~ 40.",
        "> - **Fee**: [40](a.html) & 3 < 4\n\n[a]: <b.html>\n",
    ],
)
def test_markdown_that_only_mentions_markup_is_read_as_typed(text):
    [document] = documents("a.md", text)
    assert (document.text, document.notices) == (text, [])


def test_what_strays_into_a_table_is_read_and_a_menu_is_reported():
    page = "<nav><ul><li><a href=a>Home</a></ul></nav><table><h2>Fees</h2><ol><li>Due</ol><tr><td>Oak</table>"
    [document] = documents("a.html", page)
    assert document.text.split() == ["Fees", "1.", "Due", "Oak"] and document.notices[0].startswith("menus")


def test_an_element_in_markdown_may_hide_several_blocks():
    [document] = documents("a.md", "One.\n\n<div hidden>\n\n# Two\n\n- Three\n\n</div>\n\nFour.")
    assert document.text.split() == ["One.", "Four."] and document.locate(len(document.text) - 1) == "line 11"


def word_table(rows):
    file = docx.Document()
    table = file.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text, *others = text.split("\n")
            for line in others:
                cell.add_paragraph(line)
    return saved(file)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (["Rent\nRates", "18,400\n2,150", "7\n-"], [["Rent", "18,400", "7"], ["Rates", "2,150", "-"]]),
        (
            ["Rent\n\nRates", "£400 a day\n£2 a day", "Oak"],
            [["Rent", "£400 a day", "Oak"], ["Rates", "£2 a day", "Oak"]],
        ),
        (["Site\nRent\nRates", "\n4\n2", ""], [["Site", "", ""], ["Rent", "4", ""], ["Rates", "2", ""]]),
        (["Rent\nRates\nGas", "4\n2", ""], [["Rent, Rates, Gas", "4, 2", ""]]),
        (["Rent\nRates", "4\n2", "9"], [["Rent, Rates", "4, 2", "9"]]),
        (["Age\n(years)", "45\n(3.1)", ""], [["Age (years)", "45 (3.1)", ""]]),
        (["Cost of\nsales", "45\n3%", ""], [["Cost of sales", "45, 3%", ""]]),
    ],
)
def test_stacked_lines_become_rows_only_if_they_pair_up(row, expected):
    rows = [["Item", "Cost", "Other"], row]
    page = "".join("<tr><td>" + "<td>".join(cells) for cells in rows).replace("\n", "<br>")
    rich = rich_text("".join(rich_row([cell.replace("\n", r"\par ") for cell in cells]) for cells in rows))
    typed = "| Item | Cost | Other |\n|---|---|---|\n| " + " | ".join(row).replace("\n", "<br>") + " |"
    saved_as = {"a.docx": word_table(rows), "a.md": typed}
    if not row[1].startswith("\n"):  # A page does not keep empty lines.
        saved_as |= {"a.html": f"<table>{page}", "a.rtf": rich}
    for name, data in saved_as.items():
        assert [row.cells for row in documents(name, data)[0].tables[-1].rows][-len(expected) :] == expected


def decks(boxes):
    """Save boxes of (text, left, top, width) in both kinds of deck."""
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for text, left, top, width in boxes:
        shapes.add_textbox(Cm(left), Cm(top), Cm(width), Cm(2)).text = text
    frames = (open_frame(f"<text-box><text:p>{text}</text:p></text-box>", *place) for text, *place in boxes)
    return {"a.pptx": saved(deck), "a.odp": open_deck("".join(frames))}


@pytest.mark.parametrize(
    "boxes",
    [
        [
            ("Diesel", 1, 3, 8),
            ("It goes 520 miles.", 1, 6, 8),
            ("Electric", 12, 3, 8),
            ("It goes 140 miles.", 12, 6, 8),
        ],
        [
            ("Vans", 1, 0, 20),
            *(("Diesel", 1, 3, 9), ("520 miles", 1, 6, 9), ("£410", 1, 9, 9)),
            *(("Electric", 9.8, 3.2, 9), ("140 miles", 9.8, 6.2, 9)),
            ("Prices are for May.", 1, 12, 20),
        ],
        [("42%", 1, 3, 6), ("agree", 1, 5, 6), ("7%", 8, 3, 6), ("object", 8, 5, 6)],
        [("Price", 1, 3, 8), ("£400", 12, 3, 8), ("Seats", 1, 6, 8), ("12", 12, 6, 8)],
        [("Owner", 1, 3, 4), ("Ann Lee", 6, 3, 14), ("Risk", 1, 6, 4), ("The roof may leak.", 6, 6, 14)],
    ],
)
def test_a_slide_is_read_by_its_columns_or_its_labelled_rows(boxes):
    for name, data in decks(random.Random(0).sample(boxes, len(boxes))).items():
        assert said(name, data) == [box[0] for box in boxes]


def test_an_open_presentation_leaves_out_what_is_not_shown():
    styles = '<style:style style:name="white"><style:text-properties color="#ffffff"/></style:style>'
    styles += '<style:style style:name="navy"><graphic-properties fill="solid" fill-color="#000080"/></style:style>'
    white, navy = (f'style-name="{name}"' for name in ("white", "navy"))
    shapes = open_frame("<text:p>Faint.</text:p>", attributes=white) + open_frame("<text:p>Covered.</text:p>", top=3)
    shapes += open_frame("", top=3, attributes=navy) + open_frame("<text:p>Seen.</text:p>", top=3, attributes=white)
    shapes += f"<notes>{open_frame('<text:p>Not audited.</text:p>')}</notes>"
    [document] = documents("a.odp", open_deck(open_frame("<text:p>Skipped.</text:p>"), shapes, styles=styles))
    assert document.text == "Seen.\n\nNot audited." and document.locate(9) == "slide 2, notes"
    assert [notice[-19:] for notice in document.notices] == [
        " left out (slide 1)",
        "ackground (slide 2)",
        "covers it (slide 2)",
    ]


@pytest.mark.parametrize(
    ("body", "expected", "notice"),
    [
        (r"It is {\v not }safe.", ["It is safe."], "hidden"),
        (r"It is \cf1 not \cf0 safe.", ["It is safe."], "hidden"),
        (r"It is {\fs2 not }{\cf2\highlight2 very }safe.", ["It is safe."], "hidden"),
        (r"\cbpat2 It is {\cf1 not} safe.\par", ["It is not safe."], ""),
        (rich_row([r"{\cf1 White.}"], [r"\clcbpat2"]), ["White."], ""),
        (r"Pay {\deleted 40}{\revised 55}.", ["Pay 55."], "tracked"),
        (
            r"Add {\mmath{\*\moMath{\mf{\mfPr}{\mnum{\mr 1}}{\mden{\mr 2}}}}{\mmathPict{\pict}}} cup.",
            ["Add cup."],
            "equations,",
        ),
        (
            r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25}}}{\fldrslt}} Safe.",
            ["[not ticked] Safe."],
            "",
        ),
        (
            rich_row(["Site", "A", "B"])
            + rich_row(["Oak", "7", ""], ["", "", r"\clmrg"])
            + rich_row(["Elm", "1", "2"]),
            ["Site: Oak; A and B: 7", "Site: Elm; A: 1; B: 2"],
            "",
        ),
        (r"Pay 5.{\*\atnid AL}{\*\annotation Is it 9?}", ["Pay 5."], "comments"),
        (r"See{\pict\bin3 }}}} it.", ["See it."], "pictures"),
        (r"We had 120{\super\chftn}{\footnote Not temps.} staff.", ["We had 120 staff.", "Not temps."], ""),
        (
            r"{\header Draft}{\listtext 4.1\tab}Pay {\field{\*\fldinst REF a}{\fldrslt 48}}.",
            ["4.1 Pay 48.", "Draft"],
            "",
        ),
        (r"{\f1 \'82\'a0\'83\'41}{\f2 \'b3}\uc2\u-10179??\u-8704?? \{<b>\}", ["あアł😀 {<b>}"], ""),
    ],
)
def test_rich_text_reads_as_it_prints(body, expected, notice):
    data = rich_text(body, r"{\fonttbl{\f1\fcharset128 Mincho;}{\f2\fcharset238 Arial;}}")
    assert said("a.rtf", data) == expected
    assert {text.split()[0] for text in documents("a.rtf", data)[0].notices} == ({notice} if notice else set())


@pytest.mark.parametrize(("body", "reason"), [("{" * 300, "nested"), ("{Cut", "cut short")])
def test_bad_rich_text_is_refused(body, reason):
    with pytest.raises(Unreadable, match=reason):
        documents("a.rtf", rich_text(body))


class Invented:
    """Random lists, tables and boxes. Each piece of text has a number of its own."""

    def __init__(self, seed):
        self.chance, self.tokens = random.Random(seed), []

    def text(self):
        self.tokens.append(token := str(70_000 + len(self.tokens)))
        return self.chance.choice(["{}", "£{}", "Oak {}", "Total {}:", "It cost {} in all.", "Q{}"]).format(token)

    def lines(self):
        return [self.text() for _ in range(self.chance.choice([0, 1, 1, 1, 2, 2]))]

    def blocks(self):
        for _ in range(self.chance.randint(2, 5)):
            kind, width = self.chance.choice(["box", "list", "table", "table"]), self.chance.randint(1, 4)
            if kind == "table":
                yield kind, [[self.lines() for _ in range(width)] for _ in range(self.chance.randint(1, 4))]
            else:
                yield kind, [self.text() for _ in range(width)]


def as_page(blocks, chance):
    page = ""
    for kind, inner in blocks:
        if kind == "table":
            cells = ("".join(f"<{chance.choice(['td', 'td', 'th'])}>{'<br>'.join(c)}" for c in row) for row in inner)
            page += f"<table><tr>{'<tr>'.join(cells)}</table>\n\n"
        else:
            page += (
                f"<ul><li>{'<li>'.join(inner)}</ul>\n\n" if kind == "list" else f"<div>{'<p>'.join(inner)}</div>\n\n"
            )
    return page


def as_markdown(blocks, chance):
    pieces = []
    for kind, inner in blocks:
        if chance.random() < 0.3:
            pieces.append(as_page([(kind, inner)], chance))
        elif kind == "table":
            header, *rows = (f"| {' | '.join(map('<br>'.join, row))} |" for row in inner)
            pieces.append("\n".join([header, "|---" * len(inner[0]) + "|", *rows]))
        else:
            opening = "- " if kind == "list" else "> "
            pieces.append("\n".join(opening + text + chance.choice(["", " <!--", " ~~no~~", " <b>"]) for text in inner))
    return "\n\n".join(pieces)


def as_word(blocks, chance):
    def paragraphs(texts, settings=""):
        return "".join(f"<p><pPr>{settings}</pPr><r><t>{text}</t></r></p>" for text in texts)

    body = ""
    for kind, inner in blocks:
        if kind == "table":
            rows = ["".join(f"<tc>{paragraphs(cell)}</tc>" for cell in row) for row in inner]
            marked = chance.choice(["", "<trPr><tblHeader/></trPr>"])
            body += f"<tbl><tr>{marked}{'</tr><tr>'.join(rows)}</tr></tbl>"
        elif kind == "list":
            body += paragraphs(inner, '<numPr><numId val="1"/></numPr>')
        else:
            body += f"<p><r><drawing><txbxContent>{paragraphs(inner)}</txbxContent></drawing></r></p>"
    return archive({"word/document.xml": f"<document><body>{body}</body></document>"})


def as_deck(blocks, chance):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for kind, inner in blocks:
        frame = [Cm(chance.randint(1, 12)) for _ in range(4)]
        if kind == "table":
            table = shapes.add_table(len(inner), len(inner[0]), *frame).table
            for cell, lines in zip(table.iter_cells(), (lines for row in inner for lines in row), strict=True):
                cell.text = "\n".join(lines)
        else:
            (shapes if kind == "box" else shapes.add_group_shape().shapes).add_textbox(*frame).text = "\n".join(inner)
    return saved(deck)


def as_rich_text(blocks, chance):
    body = ""
    for kind, inner in blocks:
        if kind == "table":
            body += "".join(rich_row([r"\line ".join(cell) for cell in row]) for row in inner)
        else:
            text = r"\par ".join(inner)
            body += rf"{text}\par " if kind == "list" else rf"{{\shp{{\*\shpinst{{\shptxt {text}}}}}}}\par "
    return rich_text(body)


FORMS = {"html": as_page, "md": as_markdown, "docx": as_word, "pptx": as_deck, "rtf": as_rich_text}


@pytest.mark.parametrize("suffix", FORMS)
def test_every_box_item_and_cell_that_can_be_seen_is_read(suffix):
    for seed in range(25 if suffix == "pptx" else 100):
        known = Invented(seed)
        [document] = documents(f"a.{suffix}", FORMS[suffix](list(known.blocks()), known.chance))
        assert set(re.findall(r"\d{5,}", document.text)) == set(known.tokens), seed
