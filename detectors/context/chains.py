"""Chain graphs: within each time window, the flows that share a key are joined in time order."""

from collections.abc import Sequence

import numpy as np

from detectors.arrays import Integers, Mask
from detectors.context.ranges import joined_ranges
from detectors.protocol.flows import Flows

NO_CHAIN = -1


class Chains:
    """Flows become *nodes* numbered by window, key and time, so an edge only ever joins nodes i and i + 1."""

    def __init__(self, flows: Flows, key: Sequence[str], window_seconds: float) -> None:
        windows, keys = flows.windows(window_seconds), flows.groups(key)
        self.positions = np.argsort(windows * len(flows) + keys, kind="stable")
        """Each node's position in the stream."""
        self.window = windows[self.positions]
        node_keys = keys[self.positions]
        is_first = (np.diff(self.window, prepend=-1) != 0) | (np.diff(node_keys, prepend=-1) != 0)
        self.chain = np.cumsum(is_first) - 1
        """Each node's chain."""
        self.starts = np.append(np.flatnonzero(is_first), len(flows))
        """Chain c is the nodes from `starts[c]` up to `starts[c + 1]`."""
        self._previous = _previous_with_same(node_keys[is_first])

        node_of = np.empty(len(flows), np.int64)
        node_of[self.positions] = np.arange(len(flows))
        self.judged = node_of[flows.judged]
        """Each judged flow's node."""

    def degree(self, nodes: Integers) -> Integers:
        chains = self.chain[nodes]
        return (nodes > self.starts[chains]).astype(int) + (nodes + 1 < self.starts[chains + 1])

    def linked(self, nodes: Integers) -> Mask:
        """Whether an edge joins each of these nodes to the next in the list. One shorter than `nodes`."""
        return (np.diff(nodes) == 1) & (np.diff(self.chain[nodes]) == 0)

    def widened(self, starts: Integers, stops: Integers, hops: int) -> tuple[Integers, Integers]:
        """Ranges of nodes, each with its halo: the nodes within `hops` edges of it."""
        return (
            np.maximum(starts - hops, self.starts[self.chain[starts]]),
            np.minimum(stops + hops, self.starts[self.chain[stops - 1] + 1]),
        )

    def around(self, nodes: Integers, hops: int) -> Integers:
        """All nodes within `hops` edges of these, which must be ascending. Each comes once, in order."""
        starts, stops = self.widened(nodes, nodes + 1, hops)
        starts[1:] = np.maximum(starts[1:], stops[:-1])
        return joined_ranges(starts, stops)

    def latest(self, chains: Integers, count: int) -> Integers:
        """The last `count` nodes of each chain, or all where it has fewer."""
        stops = self.starts[chains + 1]
        return joined_ranges(np.maximum(self.starts[chains], stops - count), stops)

    def earlier(self, chains: Integers, count: int) -> Integers:
        """For each chain, its key's `count` latest chains before it: oldest first, padded at the front."""
        found = np.empty((len(chains), count), np.int64)
        for step in reversed(range(count)):
            found[:, step] = chains = np.where(chains == NO_CHAIN, NO_CHAIN, self._previous[chains])
        return found


class Blocks:
    """Each window's nodes, cut into runs of a fixed length. No batch has a say in where."""

    def __init__(self, chains: Chains, size: int) -> None:
        place_in_window = np.arange(len(chains.window)) - np.searchsorted(chains.window, chains.window)
        is_first = place_in_window % size == 0
        self.of_node = np.cumsum(is_first) - 1
        self.starts = np.append(np.flatnonzero(is_first), len(is_first))


def _previous_with_same(keys: Integers) -> Integers:
    by_key = np.argsort(keys, kind="stable")
    follows = np.diff(keys[by_key]) == 0
    previous = np.full(len(keys), NO_CHAIN)
    previous[by_key[1:][follows]] = by_key[:-1][follows]
    return previous
