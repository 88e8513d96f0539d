import pytest
from helpers import always, write_files
from hypothesis import given
from hypothesis import strategies as st

import rebut
from rebut import authoring
from rebut.case.calculations import Calculation, Input, Requirement, calculate, what_if
from rebut.clerk.checks.sums import Sum
from rebut.clerk.checks.tracing import Known, ask_traced
from rebut.runner import registry

FILES = {
    "costs.csv": "Site,Item,Cost (£000),Saving (£000)\nOak,Rent,90,1\nOak,Staff,60.5,2\nElm,Rent,70,\nTotal,,220.5,3\n",
    "power.txt": "The new supply costs £31,000, and rent rises 4% a year.\n\nThe pilot lasted 17 months.",
    "pep-0779.txt": "The free-threaded build is now supported.",
}
QUESTION, CONTEXT = "Should we adopt Python 3.14 after 9 months?", "We can spend at most £500,000."


@pytest.fixture
def play(server, tmp_path, monkeypatch):
    """Runs `work(debate, clerk, shown, cite)` as a format, where `cite` finds a sentence's id by its words."""

    def run(work):
        found = []

        async def protocol(debate, options):
            clerk, shown = authoring.Clerk(debate), authoring.Dossier()
            shown.add(clerk.library.everything())

            def cite(words):
                return next(key for key, sentence in shown.sentences.items() if words in sentence.quote)

            found.append(await work(debate, clerk, shown, cite))
            return authoring.Outcome()

        parts = {"options": authoring.Options, "result": authoring.Result, "estimate": lambda *_: []}
        format = authoring.Format(
            name="own", about="", noun="motion", protocol=protocol, roles=lambda _: ["judge", "clerk"], **parts
        )
        monkeypatch.setitem(registry.installed(), "own", type("Entry", (), {"load": lambda: format}))
        docs = write_files(tmp_path / "docs", FILES)
        rebut.run("own", QUESTION, context=CONTEXT, docs=docs, model="compat:m", base_url=server.url)
        return found[0]

    return run


@pytest.fixture
def check(play):
    """Each draft is a claim's text, words of the sentence that it cites, and perhaps its calculation."""

    def run(*drafts):
        async def work(debate, clerk, shown, cite):
            def draft(number, text, words, written=None):
                if written:
                    inputs = [
                        e | {"cite": e["cite"] if e["cite"] == "user" else cite(e["cite"])} for e in written["inputs"]
                    ]
                    written = Sum(**{"label": "Cost in £"} | written | {"inputs": inputs})
                claim = authoring.Claim(id=f"F{number}", side="for", text=text)
                return authoring.Draft(claim, [cite(words)] if words else [], written)

            return await clerk.check([draft(n, *parts) for n, parts in enumerate(drafts)], shown, "desk")

        return play(work)

    return run


OAK = {"name": "Yearly cost", "cite": "Elm", "take": "sum", "column": "cost", "where": "oak"}
SUPPLY = {"name": "supply", "cite": "supply", "value": 31_000}
COST = {"inputs": [OAK, SUPPLY], "expression": "Yearly cost * 3 + supply", "must_be": "<=", "limit": 500_000}


def one(term, expression="x"):
    return {"inputs": [{"name": "x"} | term], "expression": expression}


def test_a_claim_may_name_what_its_source_and_the_question_name(check, server):
    claims = check(
        ("PEP 779 supports the free-threaded build in Python 3.14.", "free-threaded"),
        ("PEP 780 supports it.", "free-threaded"),
        ("It is supported by 779% of them.", "free-threaded"),
        ("The pilot lasted 9 months.", "pilot"),
        ("The pilot took more than 9 months.", "pilot"),
        ("Oak saves £90,000 on rent.", "Cost (£000): 90"),
    )
    assert [claim.stands for claim in claims] == [True, False, False, True, True, True]
    assert "Doubt, from code: 9 months comes from the user's words" in server.requests[0].prompt
    assert 'stands under "Cost (£000)", but the claim speaks of "Saving (£000)"' in server.requests[0].prompt
    assert f"The user wrote: {QUESTION}" in server.requests[0].prompt


def test_a_blank_calculation_does_not_fail_a_true_claim(check):
    [claim] = check(("The pilot lasted 17 months.", "pilot", {"inputs": [], "expression": ""}))
    assert (claim.status, claim.calculation) == ("supported", None)


def test_code_works_out_a_claim_and_shows_how(check, server):
    filled, stated, wrong = check(
        ("Oak costs £{result} over three years.", "", COST),
        ("Oak costs about £483k, which is £17,500 under the limit.", "", COST),
        ("Oak costs £452,500.", "", COST),
    )
    assert (filled.text, filled.status, stated.status) == ("Oak costs £482,500 over three years.", *["supported"] * 2)
    assert (filled.calculation.met, len(filled.evidence)) == (True, 2)
    assert filled.calculation.working == (
        "Cost in £ = Yearly cost × 3 + supply = £150,500 × 3 + £31,000 = £482,500. Here Yearly cost is the sum of "
        "“Cost (£000)” with “oak”; supply is from power.txt, line 1. From costs.csv, it uses 2 rows: rows 2 and 3 "
        "(90, 60.5). It leaves out row 5 (“Total”) as a total; row 4 (“Elm, Rent”) by its conditions. The table's own "
        "total of “Cost (£000)”, 220.5, equals the sum of its other rows. That meets the requirement of at most "
        "£500,000 by £17,500. It would just reach that limit with Yearly cost at £156,333, or with supply at £48,500."
    )
    assert "482,500" in server.requests[0].prompt
    assert (wrong.status, "452,500" in wrong.note, "482,500" in wrong.note) == ("unsupported", True, True)


def test_inputs_come_from_cells_columns_and_the_user(check):
    sums = {
        220_500: one({"cite": "Elm", "take": "sum", "column": "Cost (£000)"}),
        1_500: one({"cite": "Elm", "take": "average", "column": "saving"}),
        2: one({"cite": "Elm", "take": "count", "where": "Rent"}),
        70_000: one({"cite": "Elm", "value": 70_000}),
        1.04: one({"cite": "supply", "value": 0.04}, "1 + x"),
        250_000: one({"cite": "user", "value": 500_000}, "x / 2"),
    }
    claims = check(*(("It is {result}.", "", written) for written in sums.values()))
    assert [(claim.status, claim.calculation.result) for claim in claims] == [("supported", total) for total in sums]


def test_a_calculation_with_anything_untraced_fails(check, server):
    sums = {
        "does not give 32,000": one({"cite": "supply", "value": 32_000}),
        "user does not give": one({"cite": "user", "value": 31_000}),
        "gives 4,500": one(SUPPLY | {"name": "x"}, "x + 4,500"),
        "gives 600,000": COST | {"limit": 600_000},
        'under "Saving': one({"cite": "Staff", "value": 2_000, "column": "Cost"}),
        "no row of a table": one({"cite": "supply", "take": "sum", "column": "Cost"}),
        "not one figure": one({"cite": "Elm", "take": "sum", "column": "Item"}),
        "does not name one column": one({"cite": "Elm", "take": "sum", "column": "£000"}),
        "uses y": one(SUPPLY | {"name": "x"}, "x + y"),
        "not arithmetic": one(SUPPLY | {"name": "x"}, "x.real"),
        "divides by zero": one(SUPPLY | {"name": "x"}, "x / 0"),
        "too large": one(SUPPLY | {"name": "x"}, "x ^ x ^ x"),
    }
    claims = check(*(("It is {result}.", "", written) for written in sums.values()))
    assert {why: e.note for why, e in zip(sums, claims, strict=True) if why not in e.note or not e.failed} == {}
    assert server.requests == []


@given(st.lists(st.integers(1, 10**6), min_size=3, max_size=3), st.sampled_from(["a * 3 + b", "a / b", "a ^ 2 - b"]))
def test_at_its_break_even_an_input_brings_the_result_to_the_limit(values, expression):
    inputs = [Input(name=name, value=value) for name, value in zip("ab", values, strict=False)]
    limit = Requirement(comparison="<=", limit=values[2])
    worked = calculate(Calculation(expression=expression, inputs=inputs, requirement=limit, result=0))
    assert worked.met == (worked.result <= values[2])
    assert expression == "a * 3 + b" or worked.inputs[0].break_even is not None or values[1] * values[2] > 10**8
    for term in (term for term in worked.inputs if term.break_even is not None):
        assert what_if(worked, {term.name: term.break_even}).result == pytest.approx(values[2], rel=1e-6, abs=10)


class Verdict(authoring.Reply):
    reasons: list[str]
    code: str


@pytest.mark.parametrize(("second", "shown"), [("£31k", "£31k"), ("£32k", "£32k [figure not found]")])
def test_a_seat_is_asked_once_more_and_then_marked(play, server, second, shown):
    async def work(debate, clerk, dossier, cite):
        prompt = authoring.Prompts().inline("rule", "Rule.")
        known = Known.to_reader_of(dossier, clerk.library, debate)
        return await ask_traced(debate.seat("judge", prompt), prompt, Verdict, known, prose=["reasons"], tokens=99)

    def reply(request):
        return {
            "reasons": ["PEP 779 took 17 months.", second if "- 45,000" in request.prompt else "£45,000"],
            "code": "77",
        }

    server.script = always(lambda _: True, reply)
    assert play(work) == Verdict(reasons=["PEP 779 took 17 months.", shown], code="77")
    assert len(server.requests) == 2


def test_a_figure_that_is_also_inside_a_summed_column_has_no_break_even(check):
    old_rent = {"name": "old_rent", "cite": "Elm", "value": 70_000}
    every_row = {"name": "sheet", "cite": "Elm", "take": "sum", "column": "cost"}
    written = COST | {"inputs": [every_row, old_rent, SUPPLY], "expression": "sheet - old_rent + supply"}
    [claim] = check(("It costs £{result}.", "", written))
    assert [given.break_even for given in claim.calculation.inputs] == [539_000, None, 349_500]
