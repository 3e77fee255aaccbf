from datetime import datetime

import polars as pl
import pytest

from detectors.flows.cells.times import read_times

SPELLINGS = [
    "2024-03-14 15:04:05",
    "2024/03/14 15:04:05.000000",
    "2024-03-14T15:04:05Z",
    "2024-03-14T16:34:05+01:30",
    "2024-03-14 10:04:05 -0500",
    "2024-03-14 15:04:05 UTC",
    "14 March 2024 15:04:05",
    "Thu, Mar 14, 2024 3:04:05 PM",
    "14-Mar-24 15:04:05",
    "20240314150405",
    "1710428645",
    "1710428645000",
    "1710428645000000",
    "1710428645000000000",
]


def readings(text):
    return read_times(pl.Series([text])).row(0)[:2]


@pytest.mark.parametrize("text", SPELLINGS)
def test_a_spelling_that_leaves_no_doubt_has_one_reading(text):
    assert readings(text) == (datetime(2024, 3, 14, 15, 4, 5),) * 2


def test_a_numeric_date_is_read_both_ways():
    assert readings("1.2.24 12:30 am") == (datetime(2024, 2, 1, 0, 30), datetime(2024, 1, 2, 0, 30))
    assert readings("14/03/2024") == (datetime(2024, 3, 14), None)


@pytest.mark.parametrize("text", ["2024-02-31 10:00:00", "2024-03-14 25:00", "56:21.1", "45365.62", "soon"])
def test_what_is_no_time_has_no_reading(text):
    assert readings(text) == (None, None)
