"""A bounded choice of each host's neighbours, so that a busy server costs no more than a client."""

from typing import NamedTuple

import numpy as np

from detectors.arrays import Integers
from detectors.context.host_graphs import HostGraphs
from detectors.context.ranges import joined_ranges


class Hop(NamedTuple):
    """One round of messages to some nodes."""

    senders: Integers
    """Those nodes and their neighbours, ascending."""
    receivers: Integers
    """Where each of those nodes is in `senders`."""
    links: Integers
    """Positions in `senders`, above positions in `receivers`."""


class HostNeighbours:
    """The choice is evenly spaced over a node's neighbours and never random, so no batch has a say in it."""

    def __init__(self, graphs: HostGraphs, most: int) -> None:
        receivers, self._senders = graphs.links[:, graphs.links[0] != graphs.links[1]]
        self._starts = np.searchsorted(receivers, np.arange(graphs.node_count + 1))
        self._most = most

    def hop_to(self, nodes: Integers) -> Hop:
        degrees = self._starts[nodes + 1] - self._starts[nodes]
        counts = np.minimum(degrees, self._most)
        owners = np.repeat(np.arange(len(nodes)), counts)
        places = joined_ranges(np.zeros_like(counts), counts) * degrees[owners] // counts[owners]
        neighbours = self._senders[self._starts[nodes[owners]] + places]
        senders, rows = np.unique(np.r_[nodes, neighbours], return_inverse=True)
        return Hop(senders, rows[: len(nodes)], np.stack([rows[len(nodes) :], owners]))
