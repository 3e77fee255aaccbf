import pytest

from detectors.errors import BadFileError
from tests.detectors.flows.files import csv_of, flow, flows


def test_a_few_bad_cells_become_missing_and_are_counted(read):
    table = read(csv_of(flow(src_bytes="oops"), flow(src_bytes="n/a"), flow(src_bytes="#DIV/0!"), *flows(9)))
    assert table["src_bytes"][:4] == [None, None, None, 1200]
    assert "src_bytes (1)" in table.findings["unreadable_numbers"].message


def test_many_bad_cells_are_refused_until_the_column_is_called_categorical(read):
    text = csv_of(*flows(30, code=12), *flows(8, code="1a"))
    with pytest.raises(BadFileError, match='line 32, column "code": "1a" is not a number'):
        read(text)
    assert read(text, categorical=["code"])["code"][-1] == "1a"


def test_numbers_with_units_do_not_turn_into_categories(read):
    with pytest.raises(BadFileError, match='"12 ms" is not a number'):
        read(csv_of(*flows(jitter="12 ms")))


def test_a_category_that_is_mostly_none_stays_a_category(read):
    table = read(csv_of(*flows(20, service="none"), flow(service="dns")))
    assert table["service"] == ["none"] * 20 + ["dns"]


@pytest.mark.parametrize(("cell", "point", "comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)])
def test_a_mark_that_could_mean_either_is_never_guessed(read, cell, point, comma):
    text = csv_of(*flows(duration=cell), separator=";")
    with pytest.raises(BadFileError, match="decimals or thousands"):
        read(text)
    assert read(text, decimal_mark="point")["duration"][0] == point
    assert read(text, decimal_mark="comma")["duration"][0] == comma


def test_the_mark_is_settled_by_the_first_numbers_that_have_one(read):
    late = [flow(duration="1,234"), flow(duration="0,5")]
    assert read(csv_of(*flows(600, duration=0), *late, separator=";"))["duration"][-2:] == [1.234, 0.5]
