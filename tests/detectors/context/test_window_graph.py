"""Which flows of a window are joined."""

import numpy as np

from detectors.context.window_graph import WindowGraphs
from detectors.context.windows import PADDING
from detectors.flows.columns import DESTINATION, SOURCE, TIME
from tests.detectors.tables import at, flows_of

IN_TIME = {(0, 1), (1, 2), (2, 3)}


def edges(sources, destinations, order, window=(0, 1, 2, 3)):
    flows = flows_of({TIME: at(range(4)), SOURCE: list(sources), DESTINATION: list(destinations)})
    [adjacency] = WindowGraphs.over(flows, order).adjacency(np.array([window]))
    assert (adjacency == adjacency.T).all()
    assert adjacency.diagonal().all()
    return {(one, other) for one, other in np.argwhere(adjacency).tolist() if one < other}


def test_flows_are_joined_to_their_neighbours_in_time_and_through_a_host_at_either_end():
    assert edges("abad", "wxyb", "time") == IN_TIME | {(0, 2), (1, 3)}


def test_the_source_that_a_window_is_made_of_joins_nothing():
    assert edges("aaaa", "wxyw", "source") == IN_TIME | {(0, 3)}


def test_a_missing_address_is_no_shared_host():
    assert edges([None] * 4, [None] * 4, "time") == IN_TIME


def test_padding_is_joined_to_no_flow():
    assert edges("aaaa", "wwww", "time", window=(PADDING, PADDING, 0, 1)) == {(2, 3)}
