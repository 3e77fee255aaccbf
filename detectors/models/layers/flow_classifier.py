"""The last layers of the graph baselines."""

import torch
from torch import Tensor, nn

from detectors.models.detector import Shape
from detectors.models.graph_options import GraphBaselineOptions
from detectors.models.layers.flow_input import FlowInput
from detectors.models.layers.projection import Projection
from detectors.training.batching import FlowTensors


def flow_encoder(shape: Shape, width: int) -> nn.Module:
    flow_input = FlowInput(shape)
    return nn.Sequential(flow_input, Projection(flow_input.width, width, layers=1))


class FlowClassifier(nn.Module):
    """Judges a flow by what a graph says of it and, unless that is switched off, by its own features."""

    def __init__(
        self, shape: Shape, options: GraphBaselineOptions, context_width: int, own_features: bool = True
    ) -> None:
        super().__init__()
        width = options.width
        self.own = flow_encoder(shape, width) if own_features else None
        self.layers = nn.Sequential(
            Projection(context_width + width * own_features, width, layers=2),
            nn.Dropout(options.dropout),
            nn.Linear(width, len(shape.classes)),
        )

    def forward(self, flows: FlowTensors, context: Tensor) -> Tensor:
        return self.layers(context if self.own is None else torch.cat([self.own(flows), context], dim=1))
