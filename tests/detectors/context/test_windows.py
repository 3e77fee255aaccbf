import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detectors.context.windows import PADDING, Windows
from tests.detectors.windows import stream_of

_ = PADDING


def windows_of(sources, size, order, seconds=None):
    flows = stream_of(sources, seconds)
    return Windows.over(flows, size, order).ending_at(flows.judged).tolist()


def test_a_window_by_time_holds_the_latest_flows_of_any_host():
    assert windows_of("abab", 3, "time") == [[_, _, 0], [_, 0, 1], [0, 1, 2], [1, 2, 3]]


def test_a_window_by_source_holds_that_hosts_own_flows():
    assert windows_of("abaaba", 3, "source") == [
        [_, _, 0],
        [_, _, 1],
        [_, 0, 2],
        [0, 2, 3],
        [_, 1, 4],
        [2, 3, 5],
    ]


def test_without_hosts_windows_are_ordered_by_time_alone():
    assert windows_of([None] * 4, 3, "source") == windows_of("abab", 3, "time")


@pytest.mark.parametrize("order", ["source", "time"])
def test_a_flow_of_unknown_time_has_no_context_and_is_none(order):
    assert windows_of("aaaa", 2, order, [0, 1, np.nan, np.nan]) == [[_, 0], [0, 1], [_, 2], [_, 3]]


def test_windows_are_padded_only_to_the_longest_of_them():
    assert windows_of("aab", 100, "source") == [[_, 0], [0, 1], [_, 2]]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.text("abc", min_size=1, max_size=30), st.integers(1, 8))
def test_each_window_is_what_a_search_of_the_earlier_flows_finds(sources, size):
    for position, window in enumerate(windows_of(sources, size, "source")):
        so_far = [earlier for earlier in range(position + 1) if sources[earlier] == sources[position]]
        assert [member for member in window if member != PADDING] == so_far[-size:]
