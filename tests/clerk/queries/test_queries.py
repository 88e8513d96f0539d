import random
from dataclasses import replace

import pytest

from rebut.case.arithmetic import NoValue
from rebut.case.claims import Claim, Evidence
from rebut.clerk.checks.citations import Citations
from rebut.clerk.checks.inputs import query_tables
from rebut.clerk.checks.inspection import Draft, inspect
from rebut.clerk.checks.results import calculate, query
from rebut.clerk.checks.sums import Sum, work_out
from rebut.clerk.queries import database
from rebut.clerk.search.source_search import Dossier
from rebut.readers.document import MissingValue
from rebut.readers.tabular import read_csv


def shown(*tables, **changes):
    """Make the citations of a seat that has seen only the first row of each table: S1.1, S2.1 and so on."""
    dossier, documents = Dossier(), {}
    for number, text in enumerate(tables, 1):
        [document] = read_csv(text.replace(" / ", "\n").encode())
        document.tables[0] = replace(document.tables[0], **changes)
        name, row = f"table{number}.csv", document.tables[0].rows[0]
        place = {"start": row.start, "end": row.end, "location": row.location}
        dossier.note([Evidence(id=f"S{number}.1", source=name, quote=document.text[row.start : row.end], **place)])
        documents[name] = document
    return Citations(dossier, documents)


def by_sum(citations, take="sum", column="Cost", where=""):
    term = {"name": "cost", "cite": "S1.1", "take": take, "column": column, "where": where}
    return work_out(Sum(label="Cost", inputs=[term], expression="cost"), citations).calculation.result


def by_sql(citations):
    return query_tables('SELECT sum(Cost) FROM "S1.1"', citations).rows[0][0]


RIGHT = {
    "Item,Cost / Rent Co,1000 / Total Gas & Power,5000 / Water Co,200": 6_200,
    "Item,Cost / Rent,1000 / Refit,5000 / Power,200 / Rates,300 / ,6500": 6_500,
    "Item,Cost / Loyer,1000 / Travaux,5000 / Eau,200 / Ensemble,6200": 6_200,
    "Item,Cost / Rent,1000 / Power,500 / Total,1500": 1_500,
    "Item,Cost / Czynsz,1234 / Woda,517 / Razem,1751": 1_751,
    "Item,Cost / All sites,7531 / Oak,1234 / Elm,6297": 7_531,
    "Area,Item,Cost / N,Rent,1000 / N,Power,500 / N,小计,1500 / S,Lease,2000 / S,小计,2000": 3_500,
    "Item,Cost / a,200 / Summe A,200 / b,100 / c,400 / Summe B,500 / Summe,700": 700,
    "Item,Cost / Rent,100 / Power,200 / Rates,300 / Water,50 / Total,650": 650,
    "Item,Cost / Rent,500 / Power,500 / Rates,700": 1_700,
    "Item,Cost / Rent,1201 / Power,3302 / Rates,404 / In all,4908": 4_907,  # Its total was rounded.
    "Item,Cost / Rent,1000 / Refund,(250) / Power,n/a / Rates,40": 790,
    "Item,Cost / Rent,£1.2m / Power,£300k": 1_500_000,
    "Item,Cost (£) / Rent,1.2m / Power,300k / Rates,950": 1_500_950,
    "Item,Cost / Rent,0.1 / Power,0.2": 0.3,
    "Posten;Cost / Miete für die Halle;1.200 € / Umbau;15.000 € / Strom;950 €": 17_150,
    "Posten;Cost / Miete;1.200,50 / Umbau;15.000": 16_200.5,
    "Item,Cost / Diesel,1.459 / Petrol,1.385": 2.844,
}
REFUSED = {
    "Item,Cost / Rent,1000 / Refit,#DIV/0! / Power,200": "#DIV/0!",
    "Item,Cost / Rent,1000 / Refit,ask Finance / Power,200": "not one figure",
    "Item,Cost / Rent,£1000 / Refit,$5000 / Power,¥20000": r"mixes £, \$ and ¥",
    "Item,Cost / Rent,1000 / Refit,5000 / Uplift,4%": "mixes % and amounts",
    "Item,Cost / Rent,1000 / Refund,500 CR / Power,70": "mixes cr and amounts",
    "Item,Cost (£000) / Rent,£1.2m / Power,300 / Rates,77": "only some cells",
    "Item,Cost / Rent,1.2m / Power,300k / Rates,77k": "only some cells",
    "Item,Currency,Cost / Rent,GBP,1000 / Refit,USD,5000": "GBP and USD",
    "Item,Cost / Rent,100 / Power,200 / Rates,300": "cannot tell whether to count it",
    "Item,Cost,Tax,Gross / Rent,1250,250,1500 / Power,300,60,360 / Rates,1550,310,1860": "cannot tell whether",
    "Item,Cost / Rent,1000 / Power,200 / Rates,300 / Total,6500": "called a total",
    "Item,Cost / Miete,1000 / Strom,5200 / Wasser,300 / Summe,6400": "close to the sum",
    "Item,Cost / Rent,1000 / Power,5200 / Water,300 / Mean,2166.67": "average",
    "Posten;Cost / Küche;1.200 / Büro;15.000": "decimals or thousands",
}


@pytest.mark.parametrize("way", [by_sum, by_sql])
def test_a_column_is_summed_rightly_or_refused_with_the_cause(way):
    assert {table: way(shown(table)) for table in RIGHT} == RIGHT
    for table, cause in REFUSED.items():
        with pytest.raises(NoValue, match=cause):
            way(shown(table))
    table = "Item,Cost / Rent,1000 / Refit, / Power,200"
    with pytest.raises(NoValue, match=r"hidden or filtered rows \(row 3\)"):
        way(shown(table, hidden_rows=[3]))
    with pytest.raises(NoValue, match="a formula with no stored value"):
        way(shown(table, missing=[MissingValue(3, 1, "a formula with no stored value")]))


def test_the_speaker_settles_a_doubtful_row_by_naming_it():
    citations = shown("Item,Cost / Rent,100 / Power,200 / Rates,300")
    assert by_sum(citations, where="Item: Rent | Power | Rates") == 600
    assert by_sum(citations, where="Item != Rates") == 300


def test_renaming_reordering_and_adding_a_subtotal_keep_the_sum():
    chance, answered = random.Random(24), 0
    names = ["Rent", "Total Gas & Power", "Summe", "合計", "Average Joe", "Razem", "Net Works", "Итого", "Water"]
    for _ in range(100):
        costs = [chance.randrange(10_000, 900_000) for _ in range(chance.randrange(3, 9))]
        chance.shuffle(costs)
        rows, start = list(costs), chance.randrange(len(costs) - 1)
        end = chance.randrange(start + 2, len(costs) + 1)
        if chance.random() < 0.7:
            rows.insert(end, sum(costs[start:end]))
        if chance.random() < 0.5 and end - start < len(costs):
            rows.append(sum(costs))
        lines = [f"{chance.choice(names)} {chr(65 + number)},{cost}" for number, cost in enumerate(rows)]
        assert by_sum(shown(" / ".join(["Item,Cost", *lines]))) == sum(costs), lines
        answered += len(rows) > len(costs)
    assert answered > 60


def test_no_row_of_a_long_log_is_taken_for_a_total():
    chance = random.Random(1)
    rows = [
        (chance.choice(["Leeds", "York"]), chance.choice(["late", "ok"]), chance.randrange(9)) for _ in range(2_000)
    ]
    citations = shown(" / ".join(["Depot,Status,Cost", *(",".join(map(str, row)) for row in rows)]))
    late = [cost for depot, status, cost in rows if (depot, status) == ("Leeds", "late")]
    assert by_sum(citations) == sum(cost for *_, cost in rows)
    for where in ("Depot: Leeds; Status: late", ["leeds", "LATE"], "Leeds and late"):
        assert by_sum(citations, "count", "", where) == len(late)
    assert by_sum(citations, "count", "", "Leeds; late; Cost > 4") == sum(cost > 4 for cost in late)


ORDERS = "Depot,Part,Units / Leeds,bolt,7 / Leeds,nut,20 / York,bolt,4 / Hull,nut,50 / Total,,81"
PRICES = "Part,Price (£) / bolt,1.50 / nut,0.25"


def test_a_query_filters_groups_and_joins_and_says_which_rows_it_used():
    citations = shown(ORDERS, PRICES)
    sql = """SELECT depot, sum(o.Units * p."Price (£)") AS worth FROM S1.1 o JOIN "S2.1" p USING (Part)
             WHERE depot <> 'hull' GROUP BY 1 ORDER BY worth DESC"""
    found = query_tables(sql, citations)
    assert (found.columns, found.rows) == (["Depot", "worth"], [["Leeds", 15.5], ["York", 6]])
    assert "From table1.csv, it uses 3 rows: rows 2 to 4" in found.working
    assert "It leaves out row 6 (“Total”) as a total; row 5 (“Hull, nut”) by its conditions." in found.working
    assert "own total of “Units”, 81, equals the sum of its other rows" in found.working
    share = (
        "WITH b AS (SELECT * FROM \"S1.1\" WHERE Part = 'bolt') SELECT count(*) / (SELECT count(*) FROM S1.1) FROM b"
    )
    assert query_tables(share, citations).rows == [[0.5]]
    fanned_out = query_tables('SELECT sum(p.B) FROM "S1.1" o JOIN "S2.1" p ON o.Part = p.Part', citations)
    assert "more than once" in fanned_out.working


def test_a_faulty_cell_cannot_slip_through_a_condition():
    citations = shown("Item,Cost / Rent,1000 / Refit,#DIV/0! / Power,200")
    for condition in ("Cost < 5000", "Cost IS NOT NULL"):
        with pytest.raises(NoValue, match="#DIV/0!"):
            query_tables(f'SELECT count(*) FROM "S1.1" WHERE {condition}', citations)
    assert by_sum(citations, where="Item != Refit") == 1_200
    assert query_tables('SELECT Cost FROM "S1.1"', citations).rows == [[1_000], ["#DIV/0!"], [200]]


def test_a_query_can_only_read_its_tables_and_only_so_much(tmp_path, monkeypatch):
    citations = shown(
        ORDERS, " / ".join(["Name,Units", *(f"{'x' * 200}{number},{number % 7}" for number in range(300))])
    )
    refused = {
        f"ATTACH '{tmp_path}/made.db' AS made": "one SELECT",
        f"VACUUM INTO '{tmp_path}/made.db'": "one SELECT",
        'DELETE FROM "S1.1"': "one SELECT",
        'SELECT 1 FROM "S1.1"; SELECT 2': "one SELECT",
        "SELECT * FROM sqlite_master": "no row that you were shown",
        'SELECT * FROM "S1.2"': "no row that you were shown",
        "SELECT load_extension('made') FROM S1.1": "cannot be used",
        "SELECT random() FROM S1.1": "chance",
        "SELECT date('now') FROM S1.1": "today",
        "WITH RECURSIVE n AS (SELECT 1 FROM n) SELECT * FROM n, S1.1": "recursive",
        "SELECT 12": "from 1 to",
        "SELECT sum(Units) + 4500 FROM S1.1": "4,500",
        "SELECT '4500' + 0 FROM S1.1": "4,500",
        'SELECT sum("Unit price") FROM S1.1': '"Depot", "Part", "Units"',
        "SELECT sum(Depot) FROM S1.1": "not one figure",
        "SELECT sum(d) FROM (SELECT Depot AS d FROM S1.1)": "adds up text",
        "SELECT Name FROM S2.1": "more than 50 rows",
        f"SELECT {' || '.join(['a.Name'] * 40)} AS long FROM S2.1 a, S2.1 b ORDER BY long": "too much memory",
        f"SELECT {'(' * 900}1{')' * 900} FROM S1.1": "cannot be read",
    }
    for sql, cause in refused.items():
        with pytest.raises(NoValue, match=cause):
            query_tables(sql, citations)
    monkeypatch.setattr(database, "_MOST_STEPS", 100_000)
    with pytest.raises(NoValue, match="too long"):
        query_tables("SELECT count(*) FROM S2.1 a, S2.1 b, S2.1 c WHERE a.Units + b.Units + c.Units < 0", citations)
    assert not list(tmp_path.glob("made*"))


def test_a_result_can_be_cited_and_be_an_input():
    citations = shown(ORDERS)
    told = query('SELECT Depot, sum(Units) FROM "S1.1" GROUP BY Depot', citations)
    assert told.startswith("[R1.1] Depot: Hull; Sum of Units: 50\n[R1.2] Depot: Leeds; Sum of Units: 27\n")
    inputs = [{"name": "leeds", "cite": "R1.2"}, {"name": "hull", "cite": "R1.1"}]
    told = calculate(Sum(label="Leeds against Hull", inputs=inputs, expression="leeds / hull", unit="times"), citations)
    assert told.startswith("[R2] Leeds against Hull = leeds / hull = 27 / 50 = 0.54 times.")

    def checked(text, *cites):
        return inspect(Draft(Claim(id="F1", side="for", text=text), cites), citations)

    assert checked("Leeds ordered 27 units and York 4.", "R1").note == ""
    assert "gives 50" in checked("Leeds ordered 50 units.", "R1.2").note
    assert "not among the results" in checked("Leeds ordered 27 units.", "R7").note
    ratio = checked("Leeds ordered {result}.", "R2")
    assert (ratio.text, [row.id for row in ratio.evidence]) == ("Leeds ordered 0.54 times.", ["S1.1"])


DELIVERIES = "Depot,Date,Cost / Leeds,03/11/2026,1700 / York,21/02/2026,900 / Hull,15/12/2025,450"


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ('SELECT max(Date) FROM "S1.1"', "not written as 2026-11-03"),
        ('SELECT Cost FROM "S1.1" ORDER BY Date DESC LIMIT 1', "not written as 2026-11-03"),
        ('SELECT Date, Cost FROM "S1.1" ORDER BY Date DESC LIMIT 1', "not written as 2026-11-03"),
        ("""SELECT count(*) FROM "S1.1" WHERE strftime('%Y', Date) = '2026'""", "not written as 2026-11-03"),
        ("""SELECT count(*) FROM "S1.1" WHERE julianday(Date) > 5""", "not written as 2026-11-03"),
        ("""SELECT count(*) FROM "S1.1" WHERE Cost > '1,000'""", "plain number"),
        ("""SELECT count(*) FROM "S1.1" WHERE Cost IN ('£900')""", "plain number"),
    ],
)
def test_what_sqlite_would_compare_as_text_is_refused(sql, cause):
    with pytest.raises(NoValue, match=cause):
        query_tables(sql, shown(DELIVERIES))


@pytest.mark.parametrize("condition", ["Date LIKE '%/2026'", "substr(Date, 7) = '2026'", "Cost > '500'"])
def test_any_date_can_be_matched_as_text(condition):
    assert query_tables(f'SELECT count(Date) FROM "S1.1" WHERE {condition}', shown(DELIVERIES)).rows == [[2]]


@pytest.mark.parametrize("where", ["Depot: Leeds, York", "Leeds and York", "Depot: Leeds; Depot: York"])
def test_two_values_of_one_column_do_not_count_as_no_rows(where):
    with pytest.raises(NoValue, match=r"Put \| between"):
        by_sum(shown(DELIVERIES), "count", "", where)
