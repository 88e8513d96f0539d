"""Sheets as offices lay them out: no value gets a false name, no cell is lost, and a stored table can be cited."""

import csv
import io
import json
import random
import re

import openpyxl
import pptx
import pytest
import xlwt
from openpyxl.styles import Font
from writers import documents, said, saved

from rebut.readers import dispatch
from rebut.readers.content import Unreadable
from rebut.readers.document import Document


def workbook(rows, bold=(), merges=(), title="Sheet1"):
    book = openpyxl.Workbook()
    book.active.title = title
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            book.active.cell(number, column, None if value == "" else value).font = Font(bold=number in bold)
    for cells in merges:
        book.active.merge_cells(cells)
    return book


def sheet_says(text, **looks):
    return said("b.xlsx", saved(workbook([line.split(",") for line in text.split("\n")], **looks)))


LAYOUTS = {
    "a pivot table's filter": (
        "Year,(All)\n\nSum of Cost,Column Labels\nRow Labels,Leeds,York\nFuel,,220\nTyres,110,50",
        ["Row Labels: Fuel; York: 220", "Row Labels: Tyres; Leeds: 110; York: 50"],
    ),
    "two filters": (
        "Year,(All)\nDepot,North\n\nRow Labels,Sum of Cost\nFuel,220\nTyres,110",
        ["Year | (All)", "Depot | North", "Row Labels: Fuel; Sum of Cost: 220", "Row Labels: Tyres; Sum of Cost: 110"],
    ),
    "references beside a title": (
        "PUMP,,Ref.:,BP-220\nDATA SHEET,,Rev.:,C\n\nItem,Unit,Offered\nFlow,l/s,36",
        ["PUMP | Ref.: BP-220", "DATA SHEET | Rev.: C", "Item: Flow; Unit: l/s; Offered: 36"],
    ),
    "a period in a far corner": (
        "Budget,,March 2024\nSite,Rent,Fuel\nOak,12,5",
        ["Budget |  | March 2024", "Site: Oak; Rent: 12; Fuel: 5"],
    ),
    "a period beyond the table": (",,,,FY24\nSite,Rent,Fuel\nOak,12,5", ["Site: Oak; Rent: 12; Fuel: 5"]),
    "an unrelated block": (
        "Month,Sales,Costs\nMay,9,4\nJune,8,5\n\nVAT rate,20%\nStaff,12",
        ["Month: June; Sales: 8; Costs: 5", "VAT rate: 20%", "Staff: 12"],
    ),
    "an unrelated block of the same shape": (
        "Item,Cost\nRent,900\nFuel,400\n\nHeadcount\nDrivers,12\nClerks,3",
        ["Headcount — Drivers: 12", "Headcount — Clerks: 3"],
    ),
    "an unrelated block of words": (
        "Item,Cost\nRent,900\nFuel,400\n\nPrepared by,Accounts\nStatus,Draft",
        ["Prepared by | Accounts", "Status | Draft"],
    ),
    "a statement with gaps": (
        ",2023,2024\nSales,9,8\n\nCosts\nRent,4,5\n\nProfit,5,3",
        ["Costs — Rent; 2023: 4; 2024: 5", "Profit; 2023: 5; 2024: 3"],
    ),
    "a total after a gap": ("Item,Count,Cost\nBolt,2,9\nNut,3,4\n\nTotal,,13", ["Item: Total; Cost: 13"]),
    "amounts that look like years": (
        "Item,Q1,Q2\nRent,2000,1980\nFuel,5,6\n\nTax,2000,1950\nFees,7,8",
        ["Item: Tax; Q1: 2000; Q2: 1950", "Item: Fees; Q1: 7; Q2: 8"],
    ),
    "words among the figures of a comparison": (
        ",Acme,Bolt\nSupport,Phone,Email\nPrice,5,6\nTerm,12,24",
        ["Support; Acme: Phone; Bolt: Email", "Price; Acme: 5; Bolt: 6", "Term; Acme: 12; Bolt: 24"],
    ),
    "a title block with dates": (
        "Client,Oak Ltd,Ref,Q-17\nSite,Leeds,Date,2024-03-01\n\nItem,Count,Price,Total\nBolt,2,3,6",
        ["Site | Leeds | Date | 2024-03-01", "Item: Bolt; Count: 2; Price: 3; Total: 6"],
    ),
    "balances below a table": (
        "Month,Sales,Costs\nMay,9,4\nJune,8,5\n\nOpening,,100\nClosing,,108",
        ["Opening: 100", "Closing: 108"],
    ),
    "a word among figures, in a row like the others": (
        "Site,Item,Cost\nOak,Rent,9\nOak,Fuel,Free\nElm,Rent,4",
        ["Site: Oak; Item: Fuel; Cost: Free", "Site: Elm; Item: Rent; Cost: 4"],
    ),
    "a form of words": ("Tenant,Oak Ltd\nLandlord,Elm Ltd", ["Tenant | Oak Ltd", "Landlord | Elm Ltd"]),
    "a name with nothing below it": ("Site,Cost,Approved\nOak,5", ["Site | Cost | Approved", "Site: Oak; Cost: 5"]),
}


@pytest.mark.parametrize("case", LAYOUTS)
def test_a_value_has_its_own_name_or_none(case):
    text, expected = LAYOUTS[case]
    assert sheet_says(text)[-len(expected) :] == expected


def test_a_title_block_is_read_whole_and_names_nothing():
    text = ",,TOWER,,Type KT\nTag 77,,WITHDRAWN DRAFT,,2023\n\nItem,Unit,Value\nDuty\nFlow,l/s,40"
    assert sheet_says(text, bold=[4], merges=["A5:C5"]) == [
        "TOWER | Type KT",
        "Tag 77 | WITHDRAWN DRAFT | 2023",
        "Duty",
        "Duty — Item: Flow; Unit: l/s; Value: 40",
    ]


def test_a_row_of_a_slide_is_not_made_a_second_header():
    rows = [["", "2024", "2025"], ["Bank", "£4,100", "£3,600"], ["", "", ""], ["", "Fair", "Tour"], ["", "£25", "£40"]]
    deck = pptx.Presentation()
    table = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_table(5, 3, 0, 0, 10**6, 10**6).table
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            table.cell(r, c).text = text
    assert said("d.pptx", saved(deck))[1:] == ["2024: Fair; 2025: Tour", "2024: £25; 2025: £40"]


def test_lines_stacked_in_cells_are_rows():
    book = workbook([["Item", "Unit\ncost"], ["Rent\nRates", "18,400\n2,150"]])
    assert said("b.xlsx", saved(book)) == ["Item: Rent; Unit cost: 18,400", "Item: Rates; Unit cost: 2,150"]


def test_a_stored_table_has_its_headings_notes_addresses_and_gaps():
    rows = [["Depot costs"], ["(in £000)"], ["", "Site", "Old", "Cost"], ["", "Oak", 1, 5], ["", "Secret", 2, 6]]
    rows += [["", "Elm", 3, "#REF!"], ["", "Ash", 4, "=D4"], ["", "Yew", 5, 7], [], ["Source: the ledger"]]
    book = workbook(rows, title="Q1 plan")
    book.active.row_dimensions[5].hidden = book.active.column_dimensions["C"].hidden = True
    [document] = documents("b.xlsx", saved(book))
    [table] = document.tables
    assert (table.caption, table.columns) == ("Q1 plan, Depot costs, (in £000)", ["Site", "Cost"])
    assert [row.cells for row in table.heading] == [["Depot costs", ""], ["(in £000)", ""], ["Site", "Cost"]]
    assert [document.text[row.start : row.end] for row in table.heading] == ["Depot costs", "(in £000)", ""]
    assert (table.notes, table.hidden_rows) == (["Source: the ledger"], [5])
    assert table.missing == [(6, 1, "the error #REF!"), (7, 1, "a formula with no stored value")]
    assert table.address(table.rows[-1], 1) == "'Q1 plan'!D8"
    stored = json.dumps(document.layout())
    assert "Secret" not in stored + document.text
    assert Document.restore(document.text, None, document.marks, json.loads(stored)) == document


def test_a_table_without_names_keeps_the_row_above_it():
    [document] = documents("t.csv", ",,North,,,,South\n,Oak,1,2,3,,4\n,Elm,5,,7,8,9")
    [table] = document.tables
    assert not any(table.columns)
    assert (table.above(1), table.address(table.rows[1], 1)) == (["North"], "line 3, column 3")


def test_a_table_stored_by_an_earlier_release_opens():
    layout = {"tables": [{"caption": "", "columns": ["Cost"], "rows": [[0, 7, "line 2", ["5"]]]}]}
    [table] = Document.restore("Cost: 5", None, [], layout).tables
    assert (table.above(0), table.address(table.rows[0], 0)) == (["Cost"], "line 2, column 1")


def test_a_secret_is_masked_in_a_table_without_names_and_in_its_notes():
    book = workbook([["User", "Password"], ["oak", "tulip"], ["elm", "daisy"], [], ["Note: password=ab12"]])
    [document] = dispatch.read(dispatch.reader_for("b.xlsx"), "b.xlsx", saved(book))
    assert not re.search("tulip|daisy|ab12", document.text + json.dumps(document.layout()))


def test_a_short_password_is_masked_in_a_caption_and_later_headings_keep_their_place():
    page = "<h1>Wifi password: ab12!x</h1><table><tr><th>Site<th>Cost<tr><td>Oak<td>5</table><h2>Terms</h2><p>Pay."
    [document] = dispatch.read(dispatch.reader_for("p.html"), "p.html", page.encode())
    assert "ab12" not in repr(document)
    assert [document.text[start:end] for start, end in document.headings] == ["Wifi password: [secret masked]", "Terms"]


def test_an_old_workbook_hides_what_a_new_one_does():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Costs")
    for r, row in enumerate([["Site", "Old", "Cost"], ["Oak", 1, 5], ["Elm", 2, 6]]):
        for c, value in enumerate(row):
            sheet.write(r, c, value)
    sheet.write(3, 0, "Ash")
    sheet.write(3, 2, 0.125, xlwt.easyxf("font: colour white; pattern: pattern solid, fore_colour black", "£0.00"))
    sheet.write(5, 0, "Choose us", xlwt.easyxf("font: colour white"))
    sheet.row(2).hidden = sheet.col(1).hidden = True
    book.add_sheet("Draft").write(0, 0, "Secret")
    book.get_sheet(1).visibility = 1
    [document] = documents("b.xls", saved(book))
    assert document.text == "Costs — Site: Oak; Cost: 5\n\nCosts — Site: Ash; Cost: £0.13"
    places = [notice[notice.rindex("(") :] for notice in document.notices]
    assert places == ["(sheet Costs, A6)", "(sheet Costs, row 3)", "(sheet Costs, B)", "(Draft)"]


def test_a_file_that_is_only_named_xls_is_read_as_what_it_is():
    assert said("b.xls", saved(workbook([["Site", "Cost"], ["Oak", 5]]))) == ["Site: Oak; Cost: 5"]
    assert said("b.xls", "<table><tr><td>Site<td>Cost<tr><td>Oak<td>5</table>") == ["Site: Oak; Cost: 5"]
    with pytest.raises(Unreadable, match="corrupt, or not"):
        documents("b.xls", b"\xd0\xcf\x11\xe0" + bytes(600))


def scattered(chance):
    """Rows of every sort in any order. Each filled cell has a number of its own."""
    numbers = iter(range(10_000, 99_999, 7))
    sorts = ["{}", "{}", "w{}", "w{}", "w{}:", "£{}", "{}%", "(in millions) w{}", "May {}"]
    width, rows = chance.randint(1, 6), []
    for _ in range(chance.randint(1, 14)):
        own, density = chance.choice([sorts, sorts[:1], sorts[2:3]]), chance.choice([0, 0.3, 0.9, 1, 1])
        rows.append([chance.choice(own).format(next(numbers)) * (chance.random() < density) for _ in range(width)])
    return rows if any(map(any, rows)) else scattered(chance)


def as_csv(rows, chance):
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue()


def as_page(rows, chance):
    def line(row):
        tag = chance.choice(["td", "td", "td", "th"])
        return "".join(
            f"<{tag} colspan={chance.choice([1] * 9 + [2])} rowspan={chance.choice([1] * 9 + [2])}>{cell}"
            for cell in row
        )

    return f"<p>Text.<table>{''.join(f'<tr>{line(row)}' for row in rows)}</table>"


def as_workbook(rows, chance):
    return saved(workbook(rows, bold=chance.sample(range(1, 15), chance.choice([0, 1, 4]))))


@pytest.mark.parametrize(
    ("suffix", "write", "count"), [("csv", as_csv, 1_000), ("html", as_page, 300), ("xlsx", as_workbook, 100)]
)
def test_every_cell_is_in_the_text_and_a_cell_is_where_its_address_says(suffix, write, count):
    for seed in range(count):
        rows = scattered(chance := random.Random(seed))
        [document] = documents(f"a.{suffix}", write(rows, chance))
        assert set(re.findall(r"\d{5}", document.text)) == set(re.findall(r"\d{5}", str(rows))), seed
        for table in document.tables:
            assert {len(row.cells) for row in table.heading + table.rows} == {len(table.columns)}, seed
            for row in table.rows if suffix != "html" else []:
                for column, cell in enumerate(row.cells):
                    place = ord(table.letters[column]) - ord("A") if table.letters else table.margin + column
                    assert rows[row.number - 1][place] == cell, seed
