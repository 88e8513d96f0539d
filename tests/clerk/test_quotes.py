import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut import find_quote
from rebut.clerk.checks.quotes import flag_misquotations, is_faithful
from rebut.clerk.numbers.match import missing_figures


@pytest.mark.parametrize(
    ("quote", "stored"),
    [
        ("dams store water", "Dams\r\n   store\twater"),
        ("hydroelectric power", "hydro-\nelectric power"),
        ("hydroelectric power", "hydro\u00ad\nelectric power"),
        ("hydro-\nelectric power", "hydroelectric power"),
        ("low-carbon power", "low-\n  carbon power"),
        ("efficient flow", "eﬃcient ﬂow"),
        ('the "best" dam\'s wall', "the “best” dam’s wall"),
        ('a "stick shaker" alarm', "a ‘‘stick shaker’’ alarm"),
        ("cheap - and clean", "cheap—and clean"),
        ("2003-2009", "2003–2009"),
        ("fell to -5", "fell to −5"),
        ("GRÖSSE DER STRASSE", "Größe der Straße"),
        ("café open", "cafe\u0301 open"),
        ("水电站会破坏河流,影响鱼类", "水电站会破坏\n河流，影响鱼类"),
        ("🌊 rose by 3.5%", "🌊 rose by 3.5%"),
    ],
)
def test_differences_of_layout_are_forgiven(quote, stored):
    text = f"İ 😀 Before: {stored}. After."
    start, end = find_quote(quote, text)
    assert text[start:end] == stored


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("rose by 15%", "rose by 16%"),
        ("rose by 15", "rose by 1.5"),
        ("from 35", "from 3-5"),
        ("from 35", "from 3-\n5"),
        ("area of 102", "area of 10²"),
        ("a change of 5", "a change of -5"),
        ("a change of -5", "a change of 5"),
        ("a change of +5", "a change of −5"),
        ("5 degrees", "it fell to -5 degrees"),
        ("$5 million", "a result of -$5 million"),
        ("it is safe", "it is not safe"),
        ("it is not safe", "it is safe"),
        ("it can", "it can't fail"),
        ("it can", "it cannot fail"),
        ("safe to use", "unsafe to use"),
        ("toxic waste", "non-toxic waste"),
        ("electric", "hydro-\nelectric"),
        ("hydro", "hydro\u00adelectric"),
        ("the dam", "the damage"),
        ("a cafe", "a café"),
        ("ine", "ﬁne"),
        ("not able", "notable"),
        ("costs 1", "costs 1,000"),
        ("costs 1", "costs 1 000"),
        ("000 people", "1,000 people"),
        ("5 percent", "3.5 percent"),
        ("5 percent", "by .5 percent"),
        ("5 percent", "25 percent"),
        ("COVID", "COVID-19"),
        ("安全", "大坝不安全"),
        ("十五座", "有三十五座"),
        ("", "anything"),
        (" \n", "a \n b"),
        ("-", "a - b"),
    ],
)
def test_a_change_of_meaning_never_matches(quote, text):
    assert find_quote(quote, text) is None


def test_a_later_whole_match_is_found_after_a_partial_one():
    assert find_quote("5 dams", "25 dams, then 5 dams") == (14, 20)


WORDS = st.lists(st.text("abcdeßéﬁXY", min_size=1, max_size=6), min_size=1, max_size=12)


@given(WORDS, st.data())
def test_any_run_of_whole_words_is_found_however_it_is_spaced(words, data):
    text = "".join(word + data.draw(st.sampled_from([" ", "\n", "  ", "\r\n"])) for word in words)
    start = data.draw(st.integers(0, len(words) - 1))
    quote = " ".join(words[start : data.draw(st.integers(start + 1, len(words)))])
    span = find_quote(quote.upper(), text)
    assert text[slice(*span)].casefold().split() == quote.casefold().split()


@given(st.integers(-(10**6), 10**6), st.integers(-(10**6), 10**6), st.sampled_from(["{}", "{:,}", "0.{}"]))
def test_only_the_same_number_matches(written, quoted, form):
    text, quote = f"It was {form.format(written)} tonnes", f"{form.format(quoted)} tonnes"
    assert (find_quote(quote, text) is not None) == (written == quoted)


@given(st.text(max_size=40), st.text(max_size=8), st.text(max_size=40))
def test_a_quotation_is_found_in_its_place_whatever_it_holds_and_whatever_surrounds_it(before, inside, after):
    quote, opening = f"alpha {inside} omega", f"{before}. He said, "
    span = find_quote(quote, f"{opening}{quote}, and left. {after}")
    assert span == (len(opening), len(opening) + len(quote))


def test_a_quotation_may_skip_words_but_not_shed_its_negation():
    text = "The dam is old, and it is not safe in a flood."
    assert is_faithful("The dam ... is not safe.", text)
    assert not is_faithful("safe in a flood", text)
    assert not is_faithful("The dam is ... safe", text)
    assert not is_faithful("a flood ... the dam", text)


def test_only_real_quotations_are_flagged():
    prose = "The dam's \"safe\" label and the engineers' view: 'it will never fail'."
    assert flag_misquotations(prose, ["It may fail."]) == prose[:-1] + " [quotation not found]."


@pytest.mark.parametrize(
    ("claim", "evidence", "missing"),
    [
        ("3427 TWh, or 16%", "16 percent, and 3,427 terawatt-hours", []),
        ("3.5 million", "3,5 Millionen", []),
        ("1,500 homes", "1.500 Häuser", []),
        ("$2,000,000", "$2m", []),
        ("2 million", "200万", []),
        ("25 staff, 3 times", "Twenty-five staff, three times", []),
        ("40 to 80 million", "40-80 million", []),
        ("It emits CO2", "It emits carbon dioxide", []),
        ("5 billion", "5 million", ["5 billion"]),
        ("5 people", "5 million people", ["5"]),
        ("a 5% change", "a -5% change", ["5"]),
        ("0.125", "125", ["0.125"]),
        ("17% in 2010", "16% in 2011", ["17", "2010"]),
    ],
)
def test_figures_are_compared_by_value(claim, evidence, missing):
    assert missing_figures(claim, evidence) == missing


@pytest.mark.parametrize(
    ("quotation", "stands"),
    [("landlord is … liable for damage", False), ("damage of £90", False), ("landlord is not … liable", True)],
)
def test_a_quotation_may_not_drop_a_negation_or_a_scale(quotation, stands):
    assert is_faithful(quotation, "The landlord is not in any way liable for damage of £90 million.") is stands
