"""Text that no reader can see, in Excel."""

import openpyxl
import pytest
from hidden_text import CLAIM, cases, is_read
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import CellIsRule, FormulaRule
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.worksheet.table import Table, TableStyleInfo
from writers import documents, saved

from rebut.readers.document import HIDDEN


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
