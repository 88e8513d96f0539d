from decimal import Decimal

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rebut.case.claims import Claim, Evidence, column_index, column_letter
from rebut.clerk.checks.citations import Citations
from rebut.clerk.checks.inspection import Draft, inspect
from rebut.clerk.checks.tracing import Known
from rebut.clerk.numbers.headings import StatedUnits, years_in
from rebut.clerk.numbers.match import check_figures, check_input, missing_figures, respelt
from rebut.clerk.numbers.parse import find_figures
from rebut.clerk.numbers.sources import backing_of, figures_at, figures_in
from rebut.clerk.search.source_search import Dossier
from rebut.readers.document import Document, Table, TableRow


def quoting(document, start, end, columns=()):
    quote = document.text[start:end]
    return document, Evidence(id="S1.1", source="a", quote=quote, location="", start=start, end=end, columns=columns)


def sentence(text, before=""):
    return quoting(Document(before + text), len(before), len(before + text))


def row(*lines, heading=1, before="", caption="", cited=0, columns=()):
    """Cite one body row of a table that is written as "a | b" lines. Its columns have no names."""
    text, rows = before, []
    for line in lines:
        text += "\n\n"
        rows.append(TableRow(len(text), len(text + line), "", [cell.strip() for cell in line.split("|")]))
        text += line
    table = Table(caption, [""] * len(rows[0].cells), rows[heading:], rows[:heading])
    return quoting(Document(text, tables=[table]), table.rows[cited].start, table.rows[cited].end, columns)


def outcome(claim, *cited, user_words=()):
    check = check_figures(claim, backing_of(cited, user_words))
    return "fault" if check.faults else "doubt" if check.doubts else "match"


RESULTS = ("| 2023 | 2024 | Change", "Revenue | $3,900 | $4,200 | 300", "Net loss | (450) | (120) | 330")
RESULTS += ("Loss per share | (0.45) | (0.12) | 0.33",)
UNITS = "Results (in thousands, except per share data)"

# What is cited, claims whose figures match, claims that leave a doubt, and claims that code proves wrong.
CASES = [
    ("Revenue reached $2.5B.", ["$2.5 billion", "2,500,000,000 dollars", "USD 2500m"], [], ["$2.5 million", "€2.5bn"]),
    ("The fund holds ₹12,50,000.", ["1,250,000 rupees", "₹12.5 lakh", "1.25 million"], [], ["₹125,000"]),
    ("The grant was €5mn.", ["€5 million", "five million euros", "5,000,000"], [], ["€5", "five billion euros"]),
    ("It was AUD 40 to buy.", ["$40", "40 AUD"], [], ["USD 40", "£40", "US$40"]),
    ("The fee is US$40 a day.", ["$40", "USD 40", "40 dollars", "US$40"], [], ["A$40", "HK$40", "40 CAD", "S$40"]),
    ("The rate is ٣٫٥٪ now.", ["3.5%", "3.5 per cent", "0.035"], [], ["35%", "$3.5"]),
    ("Net income was (450).", ["It was -450", "(450)"], ["a loss of 450", "Net income was 450"], ["-45"]),
    ("The index stands at 1.125 today.", ["1.125", "about 1.1"], [], ["1125", "1,125"]),
    ("Wir haben 1.125 Kunden und wachsen.", ["1,125 customers"], [], ["1,215 customers"]),
    ("Sales: 300万.", ["3 million"], [], ["300"]),
    ("It costs $22,080.", ["$22k", "roughly $22,000"], ["$22,000", "over $20,000", "about $23k"], ["$23k", "$22,180"]),
    ("Costs are £1,483,000.", ["£1.5 million", "£1.48m", "one and a half million"], [], ["£1.4 million", "£1 million"]),
    ("It costs $4.2 million.", ["at least $4.2 million"], ["over $4 million", "under $4 million"], []),
    ("It sold 258,000 copies.", [], ["more than 100,000 copies"], ["about 900,000 copies", "over 45%"]),
    ("Churn is 0.12.", ["12%", "twelve percent"], [], ["1.2%", "120%"]),
    ("Churn is 12%.", ["0.12", "about 12 percent"], [], ["0.12%", "$12"]),
    ("We have 12 offices.", ["twelve offices", "a dozen offices"], ["12% of offices"], ["nine offices", "15 sites"]),
    ("It took 17 months.", ["seventeen months", "about 1.4 years"], [], ["nine months", "17 years", "one year"]),
    ("The term is 36 months.", ["three years", "a three-year term"], [], ["a two-year term"]),
    ("Notice is 90 days.", ["about three months"], ["14 weeks"], ["six months", "60 days"]),
    ("Notice is a year.", ["one year"], ["12 months"], ["£12"]),
    ("§ 7 Die Frist beträgt ab 50 Nutzern zwölf Monate.", [], ["12 months"], ["1,234 months"]),
    ("Die Frist beträgt 24 Monate.", ["24 months"], [], ["12 months"]),
    ("De opzegtermijn is twaalf maanden.", [], ["12 months"], []),
    ("Of them, 3 in 5 agreed.", ["three in five agreed"], ["60% agreed"], ["70% agreed"]),
    ("In all 66% agreed.", ["two thirds of them", "two in three"], [], ["three quarters of them"]),
    ("It costs 40 to 80 million.", ["at least 40 million"], [], ["60 million"]),
    ("Sales changed by -5%.", ["-5%"], ["Sales slipped 5%", "Sales rose 5% under the new contract"], ["-6%"]),
    ("It opened in 2010.", ["One of the two sites opened in 2010"], [], ["about 2011", "in 2000"]),
    ("It ends on 3 November 2026.", ["Nov 3rd"], ["2026-11-03"], ["2027-11-03"]),
    ("Half a million came.", ["500,000 came"], [], ["1 million came"]),
    ("It cost three quarters of a million.", ["750,000"], [], ["1,000,000"]),
    ("It costs $1.5 to $2 million.", ["at least $1.5 million"], [], ["$1.5 billion"]),
    ("They cost $500 and $2 million.", ["$500"], [], ["$500 million"]),
    ("The fee is 50p, and the rate rose 25 basis points.", [], ["£0.50", "0.25%"], ["£0.05", "2.5%"]),
    ("It opened in 2019.", [], ["It cost £2,019"], []),
    ("In Q1 200 vans were sold.", ["200 vans"], [], ["1,200 vans"]),
    ("The roof is sound.", [], [], ["It saves 40%", "It costs £5", "It has 250 tiles"]),
    (sentence("We paid $345.", "(Dollars in millions)\n\n"), ["$345"], ["$345 million"], ["$345 billion"]),
    (
        sentence("Sales were $3,012 million.", "3M files this 10-K under ASC 606. " + "The rest follows. " * 20),
        [],
        ["3M sold $3,012 million", "The 10-K gives $3,012 million under ASC 606"],
        ["It is $3,012 million under ASC 842"],
    ),
    (sentence("Operating income 341 185 555"), ["185"], ["185 million"], ["186"]),
    (
        row(*RESULTS, caption=UNITS),
        [
            "Revenue was $4.2 million in 2024",
            "It rose from $3.9m in 2023 to $4.2m in 2024",
            "It rose to $4.2m in 2024 from $3.9m",
            "In 2023 and 2024 it was $3.9m and $4.2m respectively",
            "It was $4,200 (in thousands) in FY24",
        ],
        ["$4,200", "In 2024 it rose from $3.9m", "In 2024 it rose by $300,000", "In 2023 it was $4.2m, in 2024 $3.9m"],
        [
            "Revenue was $4.2 million in 2023",
            "2024 revenue was $3,900 thousand",
            "FY23 revenue was $4.2m",
            "$4.2m in 2023 and $3.9m in 2024",
            "$4.2 billion",
            "$4,200 million",
            "€4.2 million",
            "$4.3 million",
            "$4.2 million in 2021",
            "Revenue was $450,000",
        ],
    ),
    (row(*RESULTS, caption=UNITS, columns=["C"]), ["$4.2m"], [], ["$3.9m"]),
    (row(*RESULTS, caption=UNITS, cited=1), ["-$120,000 in 2024"], ["It lost $120,000 in 2024"], ["It lost $120m"]),
    (row(*RESULTS, caption=UNITS, cited=2), ["-$0.12 in 2024"], ["-$0.12 thousand"], ["-$0.45 in 2024"]),
    (row(*RESULTS, before="Sales were as follows (in millions):"), ["$4.2 billion"], ["$4,200"], ["$4.2 trillion"]),
    (row(*RESULTS, before="It is sold in millions of homes across the country."), ["$4,200"], ["$4.2 billion"], []),
    (row("($ in millions) | 2019", "Accrued pay | 71.2"), ["$71.2 million"], [], ["£71.2 million", "$71.2 billion"]),
    (row("(in millions, except shares in thousands) | 2019", "Shares | 812"), ["812 million"], ["812,000"], ["812bn"]),
    (row("Posten | Kosten", "Umbau | 15.000 €", "Strom | 950 €"), ["€15,000"], [], ["$15,000", "€16,000"]),
    (
        row("Days | 1-90 | 91-180", *["Low | 7 | 8"] * 3, "All | 21 | 24", heading=0, cited=4),
        [],
        ["24 at 180 days"],
        [],
    ),
    (row("| 2017/18 | 2018/19", "Sales | 75 | 80"), ["75 in 2017/18", "80 in 2019"], [], ["In 2018/19 it was 75"]),
    (row(*RESULTS, before="(Amounts in thousands of U.S. Dollars, except shares)"), ["$4.2m"], [], ["$4.2bn"]),
    (row("Year | Sales", "2023 | 75", "2024 | 80"), ["75 in 2023"], ["£75 in 2023"], ["75 in 2024"]),
    (row("| Q1 2024 | Q2 2024", "Sales | 75 | 80"), ["75 in Q1 2024"], [], ["75 in Q2 2024"]),
    (row("| Jan 28, 2023 | Jan 29, 2022", "Sales | 75 | 80"), [], ["75 in fiscal 2022", "75 in 2022"], ["80 in 2023"]),
    (row("| 2024 | 2023", "Euro bonds | 75 | 80", "Total | $95 | $90"), [], ["$75", "€75"], []),
    (row("Item | Amount | Currency", "Fee | 75 | USD", "Rent | 80 | EUR"), ["$75"], [], ["€75"]),
    (
        row("Site | Staff | Rent (£000) | Share", "Oak | 12 | 150 | 0.38", "Elm | 9 | 70 | 0.62"),
        ["Oak has 12 staff", "Oak's rent is £150,000", "Oak's share is 38%"],
        ["Oak has 150,000 staff", "Oak's rent is £150,000, and Elm's is £70,000"],
        ["Oak's rent is £70,000", "Oak has 14 staff and a rent of £150,000"],
    ),
    (
        row("| Oak | Elm | Ash", "Rent | £90 | £70 | £80"),
        ["Oak costs £90, Elm £70 and Ash £80", "Of Oak, Elm and Ash, the cheapest costs £70"],
        ["Both Oak and Ash cost more than the £70 of the cheapest site", "Elm costs £90"],
        ["Elm costs £75"],
    ),
]


@pytest.mark.parametrize(("cited", "matches", "doubts", "faults"), CASES)
def test_code_fails_only_what_it_can_prove_wrong(cited, matches, doubts, faults):
    cited = sentence(cited) if isinstance(cited, str) else cited
    expected = dict.fromkeys(matches, "match") | dict.fromkeys(doubts, "doubt") | dict.fromkeys(faults, "fault")
    assert {claim: outcome(claim, cited) for claim in expected} == expected


def test_the_users_figure_may_be_named_but_is_doubted_in_place_of_the_sources():
    cited, asked = sentence("The pilot lasted 17 months."), ["Was it done in 9 months?"]
    assert outcome("It lasted 17 months, not 9 months.", cited, user_words=asked) == "match"
    assert outcome("It lasted 9 months.", cited, user_words=asked) == "doubt"
    assert outcome("It lasted 9 months.", cited) == "fault"


def test_the_number_of_a_page_or_line_vouches_for_no_amount():
    document, evidence = sentence("The depot is fully staffed.")
    evidence.location = "page 45"
    assert outcome("It has 45 staff.", (document, evidence)) == "fault"
    assert outcome("Page 45 says that it is fully staffed.", (document, evidence)) == "match"


def test_a_claim_may_quote_the_caption_of_its_table():
    document, evidence = row(*RESULTS, caption="Statement of operations")
    shown = Dossier()
    shown.note([evidence])
    claim = Claim(id="F1", side="for", text='The "statement of operations" gives $4,200.')
    assert inspect(Draft(claim, [evidence.id]), Citations(shown, {"a": document})).note == ""


def test_a_comma_marks_decimals_where_dots_group_thousands():
    assert [find_figures(cell, "1.200,50")[0].values[0] for cell in ("1,125", "1.125")] == [Decimal("1.125"), 1125]


def test_a_cell_gives_its_value_with_its_scale_currency_and_year():
    [loss] = figures_at(*row(*RESULTS, caption=UNITS, cited=1, columns=["B"]))
    assert (loss.value, loss.full, loss.years, loss.heading) == (-450, -450_000, {2023}, "2023")
    assert loss.units == StatedUnits(1_000, "$", other_scales=frozenset([1]))


def test_an_input_is_a_cells_value_as_printed_or_in_full():
    cited = figures_at(*row(*RESULTS, caption=UNITS, cited=1))
    checks = {value: check_input("loss_2024", Decimal(value), cited) for value in (-120, -120_000, 120, -450, -121)}
    assert [value for value, check in checks.items() if check.faults] == [-450, -121]
    assert [value for value, check in checks.items() if check.doubts] == [120]


def test_years_are_read_as_headings_write_them():
    headings = {"FY19": {2019}, "2019/20": {2019, 2020}, "2021-2023": {2021, 2022, 2023}, "2019-12-31": {2019}}
    assert {heading: years_in(heading) for heading in [*headings, "$2019"]} == headings | {"$2019": set()}


SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}


@settings(max_examples=60)
@given(
    st.lists(st.integers(2_100, 999_999), min_size=3, max_size=3, unique=True),
    st.permutations([2022, 2023, 2024]),
    st.permutations(list(SCALES)),
    st.permutations("$€£"),
    st.sampled_from(["caption", "before", "corner", "column"]),
)
def test_a_true_cell_matches_and_any_one_change_is_a_fault(values, years, scales, signs, where):
    note = f"({signs[0]} in {scales[0]}s)"
    heading = [note if where == "corner" else "", *(f"{year} {note if where == 'column' else ''}" for year in years)]
    body = ["Sales", *(f"{value:,}" for value in values)]
    cited = row(
        "|".join(heading), "|".join(body), **({where: f"Sales {note}"} if where in ("caption", "before") else {})
    )

    def check(sign=signs[0], value=values[0], scale=scales[0], year=years[0]):
        return outcome(f"Sales in {year} were {sign}{value:,} {scale}.", cited)

    assert check() == "match"
    assert check(value=values[0] * SCALES[scales[0]], scale="in all") == "match"
    assume(values[0] + 1 not in values and (values[0] + 1) % 10)  # That would be another cell, or a rounding.
    changed = [check(sign=signs[1]), check(scale=scales[1]), check(year=years[1]), check(value=values[0] + 1)]
    assert changed == ["fault"] * 4


@given(st.integers(1, 10**6), st.sampled_from(["rose", "fell", "slipped", "stieg um", "was"]))
def test_a_sign_that_differs_is_always_a_doubt(value, verb):
    assert outcome(f"It {verb} ${value:,}.", sentence(f"The change is -${value:,}.")) == "doubt"


@given(st.integers(0, 20_000))
def test_a_columns_letter_names_its_index(index):
    assert column_index(column_letter(index)) == index
    assert [column_letter(index) for index in (0, 25, 26)] == ["A", "Z", "AA"]


@given(st.decimals(0, 10**12, places=2), st.sampled_from(["{:,f}", "{:f}", "${:,f}", "{:,f} euros"]))
def test_a_value_is_read_as_it_was_written(value, form):
    assert find_figures(f"It is {form.format(value)} now.")[0].values == (value,)
    assert missing_figures(form.format(value * 2 + Decimal("1.01")), f"It is {form.format(value)}.")


@given(st.lists(st.sampled_from([*"0159.,-()$%/ ;:—İ٣万e", "one ", "a ", "half", " of ", "million", "year", "Q"])))
def test_any_text_gives_its_own_figures(parts):
    text = "".join(parts)
    assert missing_figures(text, text) == []
    assert Known([text]).untraced_figures(text) == []
    assert outcome(text, sentence(text)) == "match"


def test_a_claim_is_respelt_as_its_source_writes_it():
    cited = figures_in("Churn was 0.12, the van cost $22,080 and sales changed by -5%.")
    claim = "Churn was 12%, it cost about $22k, which is over $22,000, and sales fell 5%."
    assert respelt(claim, cited) == "Churn was 0.12, it cost $22,080, which is over $22,000, and sales fell 5%."


def test_prose_is_marked_once_where_it_invents():
    known = Known(["Rent is £90,000 a year.", "The roof is sound."], [Claim(id="F1", side="for", text="It saves 40%.")])
    prose = '1. F1 [S12.3] shows £90k rent, a 7-year term and 40% off in two ways. It says "the roof is new".'
    marked = known.mark(prose)
    assert marked == (
        "1. F1 [S12.3] shows £90k rent, a 7-year [figure not found] term and 40% [figure not found] off in two ways. "
        'It says "the roof is new" [quotation not found].'
    )
    assert known.mark(marked) == marked
    assert Known(["It has 40 staff, and costs $22,080."]).untraced("40%, $22,000 or about $22,000") == ["40%", "22,000"]
    assert Known(said=[marked]).untraced(prose) == ["90k", "7", "40%", "the roof is new"]
