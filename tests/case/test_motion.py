import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut import InputError
from rebut.case.motion import parse_motion


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("Postgres or MySQL?", ("Postgres", "MySQL")),
        ("Postgres vs MySQL", ("Postgres", "MySQL")),
        ("Should we use Postgres or MySQL?", ("Postgres", "MySQL")),
        ("Which is better: trams or buses?", ("trams", "buses")),
        ("Should we buy the warehouse, or rent one?", ("buy the warehouse", "rent one")),
        ("Bahn oder Bus?", ("Bahn", "Bus")),
        ("电车还是公交车？", ("电车", "公交车")),
        ("Should we build it or not?", None),
        ("Does smoking or vaping cause cancer?", None),
        ("Should we raise prices by 10% or more?", None),
        ("Should we move if the rent or the rates go up?", None),
        ("If the rent or the rates go up, should we move?", None),
        ("Should we close the pool when it rains or snows?", None),
        ("Should we stay unless rent, rates or wages rise?", None),
        ("Should we hire people who speak French or German?", None),
        ("Should the council ban cars that leak oil or smoke?", None),
        ("Should we accept either cash or cards?", None),
        ("Should the new rent or the rates be cut?", None),
        ("Rent or rates may rise. Should we move?", None),
        ("Sollen wir umziehen, wenn die Miete oder die Steuern steigen?", None),
        ("If the rent or the rates go up, should we move or stay?", ("move", "stay")),
        ("Should we move or stay if rent or rates go up?", ("move", "stay if rent or rates go up")),
        ("Should we move when the lease ends, or stay?", ("move when the lease ends", "stay")),
        ("Should we sell if prices rise or should we hold?", ("sell if prices rise", "hold")),
        ("Should the firm buy or rent?", ("the firm buy", "rent")),
        ("We should tax or ban private jets", None),
    ],
)
def test_a_choice_names_its_sides(text, choice):
    assert parse_motion(text).choice == choice


@pytest.mark.parametrize(
    ("text", "statement", "kind"),
    [
        ("Should we ban plastic bags?", "We should ban plastic bags.", "choice"),
        ("Should plastic bags be banned?", "Should plastic bags be banned?", "choice"),
        ("This house would not abolish the night bus", "We should not abolish the night bus.", "choice"),
        ("This house opposes night flights", "We should oppose night flights.", "choice"),
        ("This house believes that the bridge is sound", "The bridge is sound.", "fact"),
        ("Does smoking cause cancer?", "Smoking cause cancer.", "fact"),
    ],
)
def test_a_motion_becomes_a_statement(text, statement, kind):
    motion = parse_motion(text)
    assert (motion.statement, motion.kind) == (statement, kind)


def test_a_question_of_fact_is_answered_yes_or_no():
    motion = parse_motion("Is the bridge older than the church?")
    assert motion.kind == "fact"
    assert motion.position("against") == "that the answer is no"


@pytest.mark.parametrize("text", ["What should we do about parking?", "Trams, buses or bikes?", "A or B or C?"])
def test_a_question_without_two_sides_is_refused(text):
    with pytest.raises(InputError, match="two"):
        parse_motion(text)


@given(
    st.lists(
        st.sampled_from(["We", "should", "Should", "not", "be", "or", "is", "ban", "X", "?", ",", "This house would"]),
        max_size=7,
    )
)
def test_any_wording_is_read_or_refused(words):
    try:
        motion = parse_motion(" ".join([*words, "x"]))
    except InputError:
        return
    assert motion.statement
