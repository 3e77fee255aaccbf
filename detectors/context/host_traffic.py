"""What each host sent and received in a time window, as averages of its flows' features."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from detectors.arrays import Floats, Integers
from detectors.context.host_graphs import HostGraphs
from detectors.protocol.flows import Flows
from detectors.protocol.indicators import Indicators

MOST_INDICATORS = 12
"""For each categorical feature. They are kept for every host of every window, so they must be few."""


def mean_traffic(flows: Flows, graphs: HostGraphs, category_sizes: Iterable[int]) -> Floats:
    """For each node, the mean over its flows of a row with two halves: one for sent flows, one for received.

    A flow fills its half with a 1 and its features, and leaves the other at 0.
    """
    positions, indicators = np.arange(len(flows)), Indicators(category_sizes, MOST_INDICATORS)
    rows = np.hstack([np.ones((len(flows), 1), np.float32), indicators.after_numbers(flows, positions)])
    # Rows 2i and 2i + 1 are the two halves of node i.
    halves = np.r_[2 * graphs.source, 2 * graphs.destination + 1]
    shares = (1 / flow_counts(graphs)[halves // 2]).astype(np.float32)
    averaging = sparse.csr_array(
        (shares, (halves, np.tile(positions, 2))), (2 * graphs.node_count, len(flows))
    )
    return (averaging @ rows).reshape(graphs.node_count, -1)


def traffic_width(numeric: int, category_sizes: Iterable[int]) -> int:
    return 2 * (1 + numeric + Indicators(category_sizes, MOST_INDICATORS).width)


def flow_counts(graphs: HostGraphs) -> Integers:
    """How many flows each node sent or received."""
    return np.bincount(np.r_[graphs.source, graphs.destination])
