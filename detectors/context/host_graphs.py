"""A graph of hosts for each time window."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from detectors.arrays import Integers, Mask
from detectors.context.ranges import joined_ranges
from detectors.flows.columns import DESTINATION, SOURCE, TIME
from detectors.protocol.flows import Flows


@dataclass(frozen=True)
class Selection:
    """Some windows' graphs side by side, with their nodes numbered from 0."""

    nodes: Integers
    """Each node's number in the whole stream, ascending."""
    links: Integers
    """As `HostGraphs.links`, in this selection's numbers."""
    calls: Mask

    def find(self, nodes: Integers) -> Integers:
        """This selection's numbers for nodes of the whole stream."""
        return np.searchsorted(self.nodes, nodes)


@dataclass(frozen=True)
class HostGraphs:
    """A *node* is one host in one window. Nodes are numbered as they appear, so names do not matter."""

    window: Integers
    source: Integers
    destination: Integers
    """Each flow's window and two nodes, by position."""
    host: Integers
    """For each node, a number that its host has in every window."""
    links: Integers
    """Receivers above senders, sorted: each pair that shares a flow, both ways, and each node with itself."""
    calls: Mask
    """For each link, whether its receiver is the source of a flow to its sender, above the reverse."""
    first_node: Integers
    first_link: Integers
    """Where each window's nodes and links start, with one more entry for where the last ends."""

    @classmethod
    def of(cls, flows: Flows, seconds: float) -> Self:
        window = flows.windows(seconds)
        ends = _ends_of(flows, window)
        is_new = (ends["node"] == ends["end"]).to_numpy()
        nodes = (np.cumsum(is_new) - 1)[ends["node"].to_numpy()]
        source, destination = nodes[0::2], nodes[1::2]
        links, calls = _links(source, destination, count=int(is_new.sum()))
        every_window = np.arange(window[-1] + 2)
        first_node = np.searchsorted(ends["window"].to_numpy()[is_new], every_window)
        return cls(
            window=window,
            source=source,
            destination=destination,
            host=ends["host"].to_numpy()[is_new],
            links=links,
            calls=calls,
            first_node=first_node,
            first_link=np.searchsorted(links[0], first_node),
        )

    @property
    def node_count(self) -> int:
        return len(self.host)

    def select(self, windows: Integers) -> Selection:
        """`windows` must be distinct and ascending."""
        nodes = _spans(self.first_node, windows)
        shift = self.first_node[windows] - np.searchsorted(nodes, self.first_node[windows])
        link_counts = self.first_link[windows + 1] - self.first_link[windows]
        chosen = _spans(self.first_link, windows)
        links = self.links.take(chosen, axis=1) - np.repeat(shift, link_counts)
        return Selection(nodes, links, self.calls.take(chosen, axis=1))


def _ends_of(flows: Flows, window: Integers) -> pl.DataFrame:
    """Each flow's source, then its destination, with the first end that has the same host, and node."""
    addresses = pl.concat([flows.keys[SOURCE], flows.keys[DESTINATION]])
    in_turn = np.arange(2 * len(flows)).reshape(2, -1).T.ravel()
    ends = pl.DataFrame(
        {
            "end": np.arange(2 * len(flows)),
            "address": addresses.gather(in_turn),
            "window": window.repeat(2),
            "is_timed": flows.keys[TIME].is_not_null().to_numpy().repeat(2),
        }
    )
    # Two missing addresses need not be one host, and a flow of unknown time gets no context.
    is_known = pl.col("address").is_not_null() & pl.col("is_timed")
    first_end = pl.col("end").first()
    ends = ends.with_columns(host=pl.when(is_known).then(first_end.over("address")).otherwise("end"))
    return ends.with_columns(node=first_end.over("window", "host"))


def _links(source: Integers, destination: Integers, count: int) -> tuple[Integers, Mask]:
    callers, called = np.divmod(np.unique(source * count + destination), count)
    ways = (callers * count + called, called * count + callers)
    pairs = np.unique(np.r_[*ways, np.arange(count) * (count + 1)])
    return np.stack(np.divmod(pairs, count)), np.stack([np.isin(pairs, way) for way in ways])


def _spans(firsts: Integers, chosen: Integers) -> Integers:
    """The ranges from `firsts[i]` up to `firsts[i + 1]`, for each chosen i, joined."""
    return joined_ranges(firsts[chosen], firsts[chosen + 1])
