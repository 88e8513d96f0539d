"""Text that no reader can see, in Word."""

import docx
from docx.oxml import parse_xml
from hidden_text import CLAIM, cases, is_read
from writers import archive, saved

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
