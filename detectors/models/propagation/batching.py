"""Serves flows with the host graphs of their windows."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from detectors.arrays import Integers
from detectors.models.detector import Shape
from detectors.models.propagation.hosts import traffic_statistics
from detectors.models.propagation.spec import PropagationOptions
from detectors.protocol.flows import Flows
from detectors.training.batching import FlowTensors
from detectors.training.graph_batching import GraphBatcher


class GraphBatch(NamedTuple):
    nodes: Integers
    """Each node's number in the whole stream."""
    node_inputs: Tensor
    links: Tensor
    calls: Tensor
    source: Tensor
    destination: Tensor
    """Each target's two nodes, as rows of `node_inputs`."""
    flows: FlowTensors


class PropagationBatcher(GraphBatcher[GraphBatch]):
    def __init__(self, flows: Flows, device: torch.device, shape: Shape, options: PropagationOptions) -> None:
        super().__init__(flows, device, options.window_seconds, in_time_order=options.is_incremental)
        if options.node_inputs == "traffic":
            self.node_inputs = traffic_statistics(flows, self.graphs, shape)
        else:
            self.node_inputs = np.ones((self.graphs.node_count, 1), np.float32)

    def batch(self, targets: Integers) -> GraphBatch:
        positions = self.flows.judged[targets]
        selection = self.graphs.select(np.unique(self.target_window[targets]))
        return GraphBatch(
            nodes=selection.nodes,
            node_inputs=self.tensor(self.node_inputs[selection.nodes]),
            links=self.tensor(selection.links),
            calls=self.tensor(selection.calls).float(),
            source=self.tensor(selection.find(self.graphs.source[positions])),
            destination=self.tensor(selection.find(self.graphs.destination[positions])),
            flows=self.features(positions),
        )
