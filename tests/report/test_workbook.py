import io
import random
import shutil
import subprocess

import openpyxl
import pytest
from helpers import cli

import rebut
from rebut.case.arithmetic import NoValue
from rebut.case.calculations import Calculation, Input, Requirement, Step, calculate, what_if
from rebut.case.claims import Claim, Evidence
from rebut.case.question import choice_among
from rebut.case.rulings import Assessment, answered
from rebut.errors import InputError
from rebut.report import workbook

QUESTION = choice_among("Which site?", ["Oak", "=Elm()"]).with_criteria(["At most £300,000"], ["Near the port"])
HOSTILE = ['=HYPERLINK("http://127.0.0.1/","x")', "+1+1", "http://127.0.0.1/a", "<r><t>raw</t></r>", "{=1+1}"]


def quoted(number, text):
    return Evidence(
        id=f"S{number}", source="/a/q.txt", path="q.txt", quote=text, location="line 1", start=number, end=9
    )


def cost(claim_id, option, rent):
    inputs = [
        Input(name="rent", label=f"rent of {option}", value=rent, unit="£ a year", cites=[f"S{rent}"]),
        Input(name="years", value=3, unit="years", cites=["S1"]),
    ]
    draft = Calculation(
        label="cost",
        unit="£",
        inputs=inputs,
        steps=[Step(name="rents", expression="rent * years", value=0, unit="£")],
        expression="rents * 1.1",
        result=0,
        requirement=Requirement(comparison="<=", limit=297_000),
    )
    return Claim(
        id=claim_id,
        side=option,
        option=option,
        criterion="requirement_1",
        text=HOSTILE[0],
        status="supported",
        evidence=[quoted(rent, f"The rent is £{rent:,}."), quoted(1, "The term is 3 years.")],
        calculation=calculate(draft),
    )


@pytest.fixture
def result(decide):
    """A real result, given a table in which Oak is exactly at its limit and Elm is over it."""
    claims = [cost("F1", "for", 90_000), cost("A1", "against", 100_000)]
    claims.append(cost("F2", "for", 1).model_copy(update={"status": "unsupported"}))
    cells = [
        Assessment(option="for", criterion="requirement_1", rating="meets", finding="£297,000", claims=["F1"]),
        Assessment(option="against", criterion="requirement_1", rating="fails", finding="£330,000", claims=["A1"]),
        Assessment(option="for", criterion="goal_2", rating="fair", finding="Ten miles"),
    ]
    return decide().model_copy(update={**answered(QUESTION, "for"), "claims": claims, "assessments": cells})


def rows(book, sheet):
    return list(book[sheet].iter_rows(values_only=True))


def row_of(book, sheet, title):
    return next(row for row in rows(book, sheet) if row[0] == title)


def recalculated(folder, books):
    """Have LibreOffice work out each book. Saving through openpyxl drops the results that we stored."""
    if not shutil.which("localc"):
        pytest.skip("LibreOffice Calc is not installed")
    names = [f"{number}.xlsx" for number in range(len(books))]
    for name, book in zip(names, books, strict=True):
        book.save(folder / name)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["localc", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out", *names]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
    return [openpyxl.load_workbook(folder / "out" / name, data_only=True) for name in names]


def opened(result, **options):
    return openpyxl.load_workbook(io.BytesIO(workbook.render(result, "3 May 2027")), **options)


def random_expression(draw, depth):
    if not depth:
        return draw.choice(["a", "b", "c", "2", "0.5", "1e2"])
    left, right = random_expression(draw, depth - 1), random_expression(draw, draw.randrange(depth))
    shapes = ["{} + {}", "{} - {}", "{} * {}", "{} / {}", "({}) * ({})", "{} - ({})", "-{} ** 2 + {}", "{} / -{}"]
    shapes += ["2 ** 3 ** 2 + {} + {}", "max({}, {})", "sum([{}, {}])", "sqrt(abs({})) + {}", "-a % 3 * {} + {}"]
    return draw.choice([*shapes, "round(c) + round(c, 1) * min({}, {})"]).format(left, right)


def random_claims(draw):
    inputs = [Input(name=name, value=value) for name, value in {"a": 7, "b": -1.25, "c": 12.5}.items()]
    for number in range(80):
        try:
            worked = calculate(Calculation(expression=random_expression(draw, 3), inputs=inputs, result=0))
        except NoValue:
            continue
        yield Claim(id=f"F{number}", side="for", text="A sum.", calculation=worked)


def test_libreoffice_gets_our_results_and_a_changed_input_turns_a_requirement(result, tmp_path):
    longer, cheaper = opened(result), opened(result)
    assert [row[0] for row in rows(longer, "Inputs")] == [
        "Input",
        "Rent of for",
        "Years",
        "Limit on cost (at most)",
        "Rent of against",
    ]
    longer["Inputs"]["B3"], cheaper["Inputs"]["B5"] = 4, 80_000
    claims = list(random_claims(random.Random(0)))
    books = [opened(result), longer, cheaper, opened(result.model_copy(update={"claims": claims}))]
    same, longer, cheaper, arithmetic = recalculated(tmp_path, books)

    def ratings(book):
        return row_of(book, "Options", "Must: At most £300,000")[1:]

    assert ratings(same) == ratings(opened(result, data_only=True)) == ("Met", "Failed")
    assert (ratings(longer), ratings(cheaper)) == (("Failed", "Failed"), ("Met", "Met"))
    expected = [what_if(claim.calculation, {"years": 4}).result for claim in result.claims[:2]]
    assert [row[2] for row in rows(longer, "Calculations") if row[0] == "Cost"] == pytest.approx(expected)
    assert len(claims) > 60
    got = [row[2] for row in rows(arithmetic, "Calculations") if row[0] == "Result"]
    assert got == pytest.approx([claim.calculation.result for claim in claims], abs=1e-9)


def test_inputs_have_their_sources_and_text_stays_text(result):
    result.claims[0].evidence[0].quote = HOSTILE[3]
    result.conditions = HOSTILE
    result.assessments[2].finding = HOSTILE[4]
    book = opened(result.model_copy(update={"question": HOSTILE[1], "summary": HOSTILE[2]}))
    assert row_of(book, "Inputs", "Years") == ("Years", 3, "years", 3, "q.txt", "line 1", "The term is 3 years.")
    assert row_of(book, "Options", "Criterion") == ("Criterion", "Oak (chosen)", "=Elm()")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    kinds = {str(cell.value).strip(): cell.data_type for cell in cells}
    assert [kinds[text] for text in [*HOSTILE, "=Elm()"]] == ["s"] * 6
    assert not any(cell.hyperlink for cell in cells)


def test_a_figure_has_one_cell_whatever_its_scale_and_sign(result):
    other = result.claims[0].model_copy(update={"id": "F3"}, deep=True)
    other.calculation.inputs[0].value, other.calculation.inputs[0].unit = -90, "£ thousand"
    book = opened(result.model_copy(update={"claims": [result.claims[0], other]}))
    assert [row[1] for row in rows(book, "Inputs")[1:]] == [90_000, 3, 297_000]
    formulas = [row[2] for row in rows(book, "Calculations") if row[0] == "Rents"]
    assert formulas == ["=Inputs!B2*Inputs!B3", "=(Inputs!B2*-0.001)*Inputs!B3"]


def test_a_rating_that_its_sum_does_not_explain_stays_as_it_was_ruled(result):
    result.assessments[0].rating = "fails"
    assert row_of(opened(result), "Options", "Must: At most £300,000")[1] == "Failed"


def test_the_command_writes_a_workbook_unless_it_would_be_empty(decide, hosted):
    assert cli("export", decide().id, "-o", "sums.xlsx").returncode == 0
    assert openpyxl.load_workbook("sums.xlsx").sheetnames == ["Options", "Inputs", "Calculations"]
    with pytest.raises(InputError, match="would be empty"):
        rebut.export(rebut.check("It rains.", **hosted).id, "xlsx")
