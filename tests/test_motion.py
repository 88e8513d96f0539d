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
        ("We should tax or ban private jets", None),
    ],
)
def test_a_choice_names_its_sides(text, choice):
    assert parse_motion(text).choice == choice


@pytest.mark.parametrize(
    ("text", "target", "approved"),
    [
        ("We should build hydroelectric dams", "hydroelectric dams", True),
        ("Should we ban plastic bags?", "plastic bags", False),
        ("Should plastic bags be banned?", "Plastic bags", False),
        ("Should the council build a tram line or not?", "a tram line", True),
        ("This house would not abolish the night bus", "the night bus", True),
        ("We should end the ban on scooters", "scooters", True),
        ("Homework should be made illegal", "Homework", False),
        ("Open offices do more harm than good", "Open offices", False),
        ("Is remote work good for teams?", "Remote work", True),
        ("Remote work is not harmful", "Remote work", True),
        ("We should rewrite the billing system", "rewriting the billing system", True),
    ],
)
def test_the_target_and_its_direction_are_found(text, target, approved):
    [found] = parse_motion(text).targets
    assert (found.text, found.approved) == (target, approved)


def test_a_matter_of_fact_has_no_target():
    motion = parse_motion("Is the bridge older than the church?")
    assert motion.targets == ()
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
    assert all(target.text for target in motion.targets)
