"""Image-GAT's network: each flow's images and protocol features make a node, and the graph is classified."""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.nn import DenseGATConv

from detectors.models.detector import Shape
from detectors.models.image_gat.batches import ImageBatch
from detectors.models.image_gat.cbam import CbamCnn
from detectors.models.image_gat.evolution import Forecast, ProtocolEvolution
from detectors.models.image_gat.images import IMAGE_NAMES
from detectors.models.image_gat.spec import ImageGatOptions
from detectors.models.image_gat.tasks import forecast_tasks
from detectors.models.layers.flow_input import FlowInput
from detectors.models.layers.projection import Projection
from detectors.training.batching import FlowTensors


class GraphAttention(nn.Module):
    """Multi-head GAT layers (eq. 14-15), each read out (eq. 16-17), beside the judged flow's own node."""

    def __init__(self, inputs: int, options: ImageGatOptions) -> None:
        super().__init__()
        self.window = options.window
        self.layers = nn.ModuleList(
            DenseGATConv(options.width if depth else inputs, options.width // options.heads, options.heads)
            for depth in range(options.gat_layers)
        )
        self.width = inputs + 4 * options.width * options.gat_layers

    def forward(self, nodes: Tensor, adjacency: Tensor, mask: Tensor) -> Tensor:
        readouts = [nodes[:, -1]]
        for layer in self.layers:
            nodes = functional.elu(layer(nodes, adjacency, add_loop=False))
            readouts += [nodes[:, -1], *self._pooled(nodes, mask[..., None])]
        return torch.cat(readouts, dim=1)

    def _pooled(self, nodes: Tensor, mask: Tensor) -> list[Tensor]:
        total = (nodes * mask).sum(dim=1)
        highest = nodes.masked_fill(~mask, -torch.inf).amax(dim=1)
        # Dividing by a constant keeps the sum on the scale of the others.
        return [total / mask.sum(dim=1), highest, total / self.window]


class ImageGatNetwork(nn.Module):
    def __init__(self, options: ImageGatOptions, shape: Shape, grid: tuple[int, int]) -> None:
        super().__init__()
        self.cnn = CbamCnn(len(IMAGE_NAMES), grid, options.cnn_layers, options.channels)
        self.with_categories = FlowInput(replace(shape, numeric=[]))
        self.projection = Projection(self.cnn.width + self.with_categories.width, options.width, layers=1)
        evolves = options.protocol_evolution and options.window > 1
        self.evolution = ProtocolEvolution(options, forecast_tasks(shape)) if evolves else None
        self.graph = GraphAttention(options.width + (self.evolution.width if self.evolution else 0), options)
        self.classifier = nn.Sequential(
            Projection(self.graph.width, 2 * options.width, layers=1),
            nn.Dropout(options.dropout),
            nn.Linear(2 * options.width, len(shape.classes)),
        )

    def forward(self, batch: ImageBatch) -> Tensor:
        return self.all_tasks(batch)[0]

    def all_tasks(self, batch: ImageBatch) -> tuple[Tensor, list[Forecast]]:
        """The logits, and the forecasts of the flows that are judged."""
        seen = FlowTensors(self.cnn(batch.images), batch.flows.categories)
        nodes, mask = batch.spread(self.projection(self.with_categories(seen))), batch.mask
        forecasts = []
        if self.evolution:
            features, forecasts = self.evolution(nodes, mask, batch.flows_at(-1))
            nodes = torch.cat([nodes, features], dim=2)
        return self.classifier(self.graph(nodes, batch.adjacency, mask)), forecasts
