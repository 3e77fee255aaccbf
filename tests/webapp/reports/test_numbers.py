import pytest

from webapp.reports import numbers


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (0.0123, "0.012"), (12.34, "12.3"), (999.9, "1k"), (45_678, "45.7k"), (2_500_000, "2.5M")],
)
def test_an_amount_has_three_digits(value, text):
    assert numbers.amount(value) == text


def test_a_change_that_rounds_to_nothing_is_not_negative():
    assert [numbers.change(value) for value in (-1e-9, -0.25)] == ["+0.0000", "\N{MINUS SIGN}0.2500"]
