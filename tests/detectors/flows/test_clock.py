from datetime import datetime

import pytest

from detectors.errors import BadFileError
from detectors.flows.roles import RolesNeededError
from tests.detectors.flows.files import csv_of, flow, flows


def timed(*times):
    return csv_of(*(flow(time=time) for time in times))


def test_day_and_month_are_asked_and_the_answer_is_used(read):
    text = timed("01/02/2024 10:00", "02/02/2024 10:00")
    with pytest.raises(RolesNeededError, match="1 February 2024 or 2 January 2024") as asked:
        read(text)
    assert asked.value.proposal.field == "date_order"
    assert read(text, date_order="month-first").manifest.start == datetime(2024, 1, 2, 10)
    assert read(text, date_order="day-first").manifest.start == datetime(2024, 2, 1, 10)


def test_one_date_far_down_the_file_settles_the_order(read):
    table = read(timed(*["01/02/2024 10:00"] * 600, "01/13/2024 10:00"))
    assert (table.manifest.start, table.manifest.roles.date_order) == (
        datetime(2024, 1, 2, 10),
        "month-first",
    )


def test_another_file_of_the_dataset_settles_the_order(read):
    table = read({"a.csv": timed("01/02/2024 10:00"), "b.csv": timed("13/02/2024 10:00")})
    assert table.manifest.start == datetime(2024, 2, 1, 10)


def test_both_orders_in_one_file_are_refused(read):
    with pytest.raises(BadFileError, match="day first and others with the month first"):
        read(timed("13/02/2024 10:00", "02/14/2024 10:00"))


def test_flows_with_an_impossible_time_are_kept_and_do_not_stretch_the_capture(read):
    table = read(timed("2024-03-14 09:00:00", "1970-01-01 00:00:00", "9999-12-31 00:00:00", "2024-02-31", ""))
    assert table.manifest.rows == 5
    assert table.manifest.start == table.manifest.end == datetime(2024, 3, 14, 9)
    assert "4 flows" in table.findings["missing_times"].message


def test_a_capture_with_no_possible_time_says_so(read):
    table = read(timed("1970-01-01 00:00:01", "1970-01-01 00:00:02"))
    assert not table.manifest.has_time
    assert table.findings["missing_times"].columns == ["time"]


@pytest.mark.parametrize("damaged", ["56:21.1", "45365.62"])
def test_times_that_a_spreadsheet_damaged_are_refused_unless_left_out(read, damaged):
    with pytest.raises(BadFileError, match=f'"{damaged}" is not a clear date and time'):
        read(timed(damaged, damaged))
    assert "time" not in read(timed(damaged, damaged), time="").manifest.features


def test_a_date_and_a_time_in_two_columns_are_joined(read):
    table = read(csv_of(*flows(time=" 09:30:00", date="14-Mar-24")))
    assert table.manifest.start == datetime(2024, 3, 14, 9, 30)
