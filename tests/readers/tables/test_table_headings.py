"""Each value stands under its own name, or under none."""

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font
from writers import documents, open_document, open_table, said, saved

from rebut.readers.content import Unreadable
from rebut.readers.office.number_formats import displayed
from rebut.readers.row_sentences import MAX_ROW

TABLES = {
    "a column without a name": ("team,cost,\nOak,12,ok", ["team: Oak; cost: 12; ok"]),
    "no header": ("Oak,12,9\nElm,5,4", ["Oak | 12 | 9", "Elm | 5 | 4"]),
    "no header, and dates": ("2024-01-02,Oak\n2024-01-03,Elm", ["2024-01-02 | Oak", "2024-01-03 | Elm"]),
    "no header, and words": ("Oak,open,yes\nElm,shut,yes", ["Oak | open | yes", "Elm | shut | yes"]),
    "years as names": (",2023,2024\nSales,5,7", ["Sales; 2023: 5; 2024: 7"]),
    "two tables": ("team,gain\nOak,9\n\nsite,loss\nOak,3", ["team: Oak; gain: 9", "site: Oak; loss: 3"]),
    "two tables with no gap": ("team,gain\nOak,9\nteam,loss\nOak,3", ["team: Oak; gain: 9", "team: Oak; loss: 3"]),
    "two tables of words": (
        "name,role\nA,cook\n\nsite,status\nOak,shut",
        ["name | role", "name: A; role: cook", "site | status", "Oak | shut"],
    ),
    "a repeated header": ("team,gain\nOak,9\nteam,gain\nElm,3", ["team: Oak; gain: 9", "team: Elm; gain: 3"]),
    "a gap and a missing value": (
        "team,gain\nOak,9\n\nElm,n/a\nAsh,3",
        ["team: Oak; gain: 9", "team: Elm; gain: n/a", "team: Ash; gain: 3"],
    ),
    "stacked names": (
        "Site,2023,,2024,\n,Cost,Staff,Cost,Staff\nOak,1,2,3,4",
        ["Site: Oak; 2023 / Cost: 1; 2023 / Staff: 2; 2024 / Cost: 3; 2024 / Staff: 4"],
    ),
    "two full rows of names": ("Where,Spent\nSite,Cost\nOak,1", ["Where: Spent", "Site: Cost", "Oak: 1"]),
    "a true minus sign": (
        "Site\tCost\nOak Café\t1200.50\nElm\t−40",
        ["Site: Oak Café; Cost: 1200.50", "Site: Elm; Cost: −40"],
    ),
    "words in the first row": (
        ",Cost\nOak,unknown\nElm,1\nAsh,3",
        ["Oak; Cost: unknown", "Elm; Cost: 1", "Ash; Cost: 3"],
    ),
    "no header, and a missing value": ("Oak,n/a,ok\nElm,5,bad", ["Oak | n/a | ok", "Elm | 5 | bad"]),
    "new names with no gap": (
        "team,gain\nOak,9\nsite,loss\nOak,3",
        ["team | gain", "team: Oak; gain: 9", "site: loss", "Oak: 3"],
    ),
    "one column": ("Cost\n12\n15", ["Cost: 12", "Cost: 15"]),
    "a row of units": ("Site,Cost,Fuel\n,£000,(litres)\nOak,1,2", ["Site: Oak; Cost / £000: 1; Fuel / (litres): 2"]),
    "sections": (
        ",FY24\nRevenue,\nParts,9\nCosts,\nParts,4\nNet profit,5",
        ["Revenue", "Revenue — Parts; FY24: 9", "Costs", "Costs — Parts; FY24: 4", "Net profit; FY24: 5"],
    ),
    "a row with one value": (
        "Site,Cost\nElm,1\nOak,\nElm,2",
        ["Site: Elm; Cost: 1", "Site: Oak", "Site: Elm; Cost: 2"],
    ),
    "a form": ("Vendor,Acme\nTerm,12\nRate,5%", ["Vendor: Acme", "Term: 12", "Rate: 5%"]),
    "a preamble": (
        "Account,1234\n\nDate,Payee,Sum\n2024-01-02,Oak,5",
        ["Account | 1234", "Date: 2024-01-02; Payee: Oak; Sum: 5"],
    ),
    "a stray separator": (
        "Site,Cost,Staff\nOak,5,2\nElm,1,200,3\nAsh,4,1",
        ["Site | Cost | Staff", "Site: Oak; Cost: 5; Staff: 2", "Elm | 1 | 200 | 3", "Site: Ash; Cost: 4; Staff: 1"],
    ),
    "stray quotation marks": (
        'Part\tSize\nBolt\t"5\nNut\t7"\nPin\t"Big" 2',
        ['Part: Bolt; Size: "5', 'Part: Nut; Size: 7"', 'Part: Pin; Size: "Big" 2'],
    ),
    "full stops in a cell": (
        "Site,Note\nOak,It failed. It is not safe.",
        ["Site: Oak; Note: It failed. It is not safe."],
    ),
    "a label in the first row": ("Client:,Oak Ltd\nRent,900", ["Client: Oak Ltd", "Rent: 900"]),
    "amounts like years in the first row": ("Rent,1950,2000\nFuel,5,6", ["Rent | 1950 | 2000", "Fuel | 5 | 6"]),
    "an amount like a year after a gap": (
        "Item,Q1\n\nRent,2000\nFuel,5",
        ["Item: Rent; Q1: 2000", "Item: Fuel; Q1: 5"],
    ),
    "a year over mixed values": (
        "Metric,2024\nMargin,5%\nRating,Good",
        ["Metric: Margin; 2024: 5%", "Metric: Rating; 2024: Good"],
    ),
    "double spacing": (
        "Name,Role\n\nAnn,cook\n\nBen,clerk\n\nCal,chef",
        ["Name: Ann; Role: cook", "Name: Ben; Role: clerk", "Name: Cal; Role: chef"],
    ),
    "figures under a column of words": (
        "Site,Town,Cost\nOak,Leeds,5\n\nVans,12,9\nCars,14,3",
        ["Site: Oak; Town: Leeds; Cost: 5", "Vans | 12 | 9", "Cars | 14 | 3"],
    ),
    "figures one above another": ('Site,Cost\nOak,"12\n500"', ["Site: Oak; Cost: 12, 500"]),
}


@pytest.mark.parametrize("case", TABLES)
def test_a_table_as_people_lay_it_out(case):
    assert said("t.csv", TABLES[case][0]) == TABLES[case][1]


def test_a_very_long_cell_goes_on_under_its_name():
    words = [f"w{n}" for n in range(25_000)]
    rows = said("t.csv", f'Site,Note\nOak,"{" ".join(words)}"\nElm,Fine\n')
    assert all(len(sentence) <= MAX_ROW and sentence.startswith("Site: Oak") for sentence in rows[:-1])
    assert [word for sentence in rows[:-1] for word in sentence.partition("Note: ")[2].split()] == words


@pytest.mark.parametrize(
    "typed",
    [
        "Site   Cost\nOak       5\nElm   1,200",
        "Site\tCost\nOak\t5\nElm\t1,200",
        "====  =====\nSite  Cost\n====  =====\nOak   5\nElm   1,200\n====  =====",
        "+------+-------+\n| Site | Cost  |\n+======+=======+\n"
        "| Oak  | 5     |\n+------+-------+\n| Elm  | 1,200 |\n+--+--+",
        "Site | Cost\n:-- | --:\n**Oak** | 5\n[Elm](e.md) | 1,200",
        "<table><tr><th>Site<th>Cost\n<tr><td>Oak<td>5\n<tr><td>Elm<td>1,200</table>",
    ],
)
def test_a_typed_table_is_a_table_and_later_lines_keep_their_numbers(typed):
    text = f"Table 2: Costs\n\n{typed}\n\n(in millions)\n\nThe end."
    [document] = documents("t.md", text)
    rows = [document.text[row.start : row.end] for row in document.tables[0].rows]
    assert rows == [
        f"Table 2: Costs, (in millions) — Site: {values}" for values in ("Oak; Cost: 5", "Elm; Cost: 1,200")
    ]
    assert document.locate(document.text.index("The end")) == f"line {text.count(chr(10)) + 1}"


def test_a_merged_amount_is_said_for_all_that_it_covers_and_added_once():
    rows = "<tr><th>Site<th>Q1<th>Q2<tr><td>Oak<td colspan=2>90<tr><td>Elm<td rowspan=2>7<td>1<tr><td>Ash<td>2"
    [document] = documents("t.html", f"<table>{rows}</table>")
    assert document.text.split("\n\n") == [
        "Site: Oak; Q1 and Q2: 90",
        "Site: Elm; Q1: 7; Q2: 1",
        "Site: Ash; Q1: 7 (shared with the row above); Q2: 2",
    ]
    assert [row.cells[1:] for row in document.tables[0].rows] == [["90", ""], ["7", "1"], ["", "2"]]


def test_a_section_just_below_the_header_is_no_part_of_it():
    rows = "<tr><th>Site<th>Cost<tr><th colspan=2>North<tr><td>Oak<td>5<tr><th colspan=2>South<tr><td>Elm<td>6"
    assert said("t.html", f"<table>{rows}</table>")[1::2] == [
        "North — Site: Oak; Cost: 5",
        "South — Site: Elm; Cost: 6",
    ]


@pytest.mark.parametrize(("cell", "gap"), [("<th>{}", ""), ("<td><b>{}</b>", "<tr><td><td>")])
def test_a_second_marked_header_starts_another_table(cell, gap):
    first, second = ("<tr>" + "".join(map(cell.format, names)) for names in (["Site", "Town"], ["Name", "Role"]))
    page = f"<table>{first}<tr><td>Oak<td>Leeds{gap}{second}<tr><td>Ann<td>cook</table>"
    assert said("t.html", page) == ["Site: Oak; Town: Leeds", "Name: Ann; Role: cook"]


def test_signs_in_cells_of_their_own_join_their_figures():
    rows = "<tr><td><td colspan=3>2024<tr><td>Loss<td>$<td>(450<td>)<tr><td>Tax<td><td>12<td>%"
    assert said("t.html", f"<table>{rows}</table>") == ["Loss; 2024: $(450)", "Tax; 2024: 12%"]


@pytest.mark.parametrize(
    ("stored", "code", "shown"),
    [
        ("0.30000000000000004", "General", "0.3"),
        ("1E-5", None, "0.00001"),
        ("2.675", "0.00", "2.68"),
        ("0.125", "0.0%", "12.5%"),
        ("-1234.5", '"$"#,##0.00_);("$"#,##0.00)', "($1,234.50)"),
        ("-1234.5", "[$€-407]#,##0.00", "-€1,234.50"),
        ("0", '_(* #,##0_);_(* \\(#,##0\\);_(* "-"??_);_(@_)', "-"),
        ("-5", "0;[Red]0", "-5"),
        ("1250000", '0.0,,"m"', "1.3m"),
        ("1250000", "[>=100000]##\\,##\\,##0;##,##0", "12,50,000"),
        ("12500", "0.00E+00", "1.25E+04"),
        ("2.5", "# ?/?", "2 1/2"),
        ("42", "00000", "00042"),
        ("45352.5625", "ddd d mmm yyyy h:mm AM/PM", "Fri 1 Mar 2024 1:30 PM"),
        ("1.75", "[h]:mm", "42:00"),
        ("1e300", "yyyy", "1e300"),
        ("45720", '[$-411]ggge"年"m"月"d"日"', "2025-03-04"),
        ("45720", "[$-404]e/m/d;@", "2025-03-04"),
        ("45720", "[$-411]ge.m.d", "2025-03-04"),
        ("45720.5", "d/m/bbbb h:mm", "2025-03-04 12:00"),
        ("45720", "m/d(aaa)", "2025-03-04"),
        ("45720", 'd "de" mmmm "de" yyyy', "4 de March de 2025"),
        ("12", "0 \\k\\g", "12 kg"),
    ],
)
def test_a_number_reads_as_it_is_displayed(stored, code, shown):
    assert displayed(stored, code) == shown


def test_a_workbook_reports_what_it_does_not_show():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Costs"
    for row in [["Site", "Old", "Cost"], ["Oak", 1, 5], ["Elm", 2, 6], ["Ash", 3, 7], ["Total", 4, "=SUM(C2:C4)"]]:
        sheet.append(row)
    sheet.column_dimensions["B"].hidden = sheet.row_dimensions[3].hidden = True
    sheet["C4"].font, sheet["C2"].comment = Font(strike=True), Comment("Was 8", "")
    book.create_sheet("Draft").append(["Oak", 9])
    book["Draft"].sheet_state = "veryHidden"
    [document] = documents("b.xlsx", saved(book))
    assert document.text.split("\n\n") == ["Costs — Site: Oak; Cost: 5", "Costs — Site: Ash", "Costs — Site: Total"]
    assert document.locate(0) == "sheet Costs, A2:C2"
    assert [notice.split()[0] + notice[notice.rindex(" (") :] for notice in document.notices] == [
        "hidden (Draft)",
        "struck (sheet Costs, C4)",
        "formulas (sheet Costs, C5)",
        "comments (sheet Costs, C2)",
        "hidden (sheet Costs, row 3)",
        "hidden (sheet Costs, B)",
    ]


def test_tables_side_by_side_and_far_apart_stay_apart():
    book = openpyxl.Workbook()
    for row in [["Site", "Cost", None, "Van", "Miles"], ["Oak", 5, None, "Blue", 70]]:
        book.active.append(row)
    book.active["XFD1000000"] = "Stray"
    found = said("b.xlsx", saved(book))
    assert found[:2] == ["Site: Oak; Cost: 5", "Van: Blue; Miles: 70"]
    assert "Stray" in found[-1]


def test_repeated_cells_of_an_open_document_sheet():
    def cell(text, repeats=1):
        return f'<table:table-cell table:number-columns-repeated="{repeats}"><text:p>{text}</text:p></table:table-cell>'

    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    rows = [cell("Site") + cell("Q1") + cell("Q2"), cell("Oak") + cell(5, 2) + padding]
    rows.append(cell("Elm") + '<table:table-cell table:formula="of:=1+1"/>')
    [document] = documents("s.ods", open_document("spreadsheet", open_table("Sheet1", rows)))
    assert document.text == "Site: Oak; Q1: 5; Q2: 5\n\nSite: Elm"
    assert document.notices[0].endswith("(sheet Sheet1, B3)")
    vast = open_table("S", [cell("x", 16_000)]).replace("-row>", '-row table:number-rows-repeated="1000000">', 1)
    with pytest.raises(Unreadable, match="cells"):
        documents("s.ods", open_document("spreadsheet", vast))
