import pytest

from rebut.case.units import convert, parse_unit, written


@pytest.mark.parametrize(
    ("value", "unit", "expected"),
    [
        (568_000_000, "$", "$568 million"),
        (568_000, "USD thousands", "$568 million"),
        (3_634, "$m", "$3,634 million"),
        (1_483_250, "£", "£1,483,250"),
        (156_333.333, "£", "£156,333"),
        (-12.6, "€ million", "−€12.6 million"),
        (0.90797, "times", "0.91 times"),
        (16.5292, "months", "16.53 months"),
        (12.345, "percent", "12.35%"),
        (40, "CHF per hour", "CHF 40 per hour"),
        (4.2, "Mio. euros", "€4.2 million"),
        (155, "INR crore", "₹155 crore"),
        (120, "m", "120 m"),
    ],
)
def test_a_figure_is_written_as_an_analyst_would(value, unit, expected):
    assert written(value, unit) == expected


def test_rounding_never_hides_which_side_of_a_limit_a_figure_is_on():
    assert written(0.9962, "times", apart_from=1) == "0.996 times"
    assert written(250_000.4, "$", apart_from=250_000) == "$250,000.4"


def test_a_value_changes_scale_with_its_unit():
    assert parse_unit("in millions of EUR") == ("€", 10**6, "")
    assert convert(1.5, "£ million", "£000") == 1_500
