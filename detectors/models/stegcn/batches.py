"""Cuts STEGCN's batches with a halo, so that a flow's output is the same in every batch."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from detectors.arrays import Integers
from detectors.context.chains import NO_CHAIN, Chains
from detectors.context.ranges import joined_ranges
from detectors.models.chain_options import EDGE_KEYS
from detectors.models.stegcn.spec import StegcnOptions
from detectors.protocol.flows import Flows
from detectors.training.batching import FlowTensors
from detectors.training.chain_batching import ChainBatcher


class Subgraph(NamedTuple):
    flows: FlowTensors
    linked: Tensor
    """Whether an edge joins each node to the next."""
    degree: Tensor
    """In the whole chain, of which the subgraph may hold only a part."""
    blocks: Tensor | None
    """For the adaptive graph: each block's nodes in a row, padded with -1."""
    wanted: Tensor
    """The nodes whose output is exact, and was asked for. The rest are their halo."""


class History(NamedTuple):
    embeddings: Tensor
    """For each chain, its key's earlier chains, pooled: oldest first, padded at the front."""
    present: Tensor
    chain: Tensor
    """Each target's chain."""


class StegcnBatch(NamedTuple):
    graph: Subgraph
    history: History | None
    linked_targets: Tensor


class StegcnBatcher(ChainBatcher[StegcnBatch]):
    def __init__(self, flows: Flows, device: torch.device, options: StegcnOptions) -> None:
        chains = Chains(flows, EDGE_KEYS[options.edge_key], options.window_seconds)
        super().__init__(flows, device, chains, options.block_size)
        self.options = options
        self.remember(np.empty(0, int), torch.empty(0, options.width, device=device))

    def batch(self, targets: Integers) -> StegcnBatch:
        nodes = self.chains.judged[targets]
        history = self._history(nodes) if self.options.gru else None
        return StegcnBatch(self.subgraph(nodes), history, self.tensor(self.chains.linked(nodes)))

    def subgraph(self, wanted: Integers) -> Subgraph:
        if self.options.adaptive_graph:
            return self._whole_blocks(wanted)
        nodes = self.chains.around(np.unique(wanted), self.options.layers)
        return self._subgraph(nodes, self.chains.linked(nodes), None, np.searchsorted(nodes, wanted))

    def chains_before(self, targets: Integers) -> Integers:
        """The chains whose pooled embeddings these targets need."""
        earlier = self._earlier(np.unique(self.chains.chain[self.chains.judged[targets]]))
        return np.unique(earlier[earlier != NO_CHAIN])

    def remember(self, chains: Integers, pooled: Tensor) -> None:
        self._remembered = np.r_[NO_CHAIN, chains]
        self._pooled = torch.cat([pooled.new_zeros(1, self.options.width), pooled])

    def _earlier(self, chains: Integers) -> Integers:
        return self.chains.earlier(chains, max(self.options.scales) - 1)

    def _history(self, nodes: Integers) -> History:
        chains, of_target = np.unique(self.chains.chain[nodes], return_inverse=True)
        earlier = self._earlier(chains)
        embeddings = self._pooled[self.tensor(np.searchsorted(self._remembered, earlier))]
        return History(embeddings, self.tensor(earlier != NO_CHAIN), self.tensor(of_target))

    def _whole_blocks(self, wanted: Integers) -> Subgraph:
        """Each block gets a halo of its own, outside the adaptive graph, or it would reach every block."""
        blocks, block_of_wanted = np.unique(self.blocks.of_node[wanted], return_inverse=True)
        starts, stops = self.blocks.starts[blocks], self.blocks.starts[blocks + 1]
        halo_starts, halo_stops = self.chains.widened(starts, stops, self.options.layers)
        nodes = joined_ranges(halo_starts, halo_stops)
        ends = np.cumsum(halo_stops - halo_starts)
        linked = self.chains.linked(nodes)
        linked[ends[:-1] - 1] = False
        shift = ends - halo_stops
        members = starts[:, None] + np.arange((stops - starts).max())
        rows = np.where(members < stops[:, None], members + shift[:, None], -1)
        return self._subgraph(nodes, linked, self.tensor(rows), wanted + shift[block_of_wanted])

    def _subgraph(
        self, nodes: Integers, linked: np.ndarray, blocks: Tensor | None, wanted: Integers
    ) -> Subgraph:
        flows = self.features(self.chains.positions[nodes])
        degree = self.tensor(self.chains.degree(nodes)).float()
        return Subgraph(flows, self.tensor(linked).float(), degree, blocks, self.tensor(wanted))
