"""The baselines' networks. Those that read windows differ only in their reader."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from detectors.models.detector import Shape
from detectors.models.layers.flow_input import FlowInput
from detectors.models.layers.projection import Projection
from detectors.models.layers.recurrent import Bidirectional, Recurrent
from detectors.models.neural_baselines.spec import MlpOptions, SequenceOptions
from detectors.training.window_batching import WindowBatch

KERNEL = 3


def perceptron(options: MlpOptions, shape: Shape) -> nn.Module:
    inputs = FlowInput(shape)
    hidden = Projection(inputs.width, options.width, options.layers)
    return nn.Sequential(
        inputs, hidden, nn.Dropout(options.dropout), nn.Linear(hidden.width, len(shape.classes))
    )


class Convolution(nn.Module):
    """Along the steps. Padding is zeros, in and out, just as beyond the window's ends."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.layer = nn.Conv1d(inputs, width, KERNEL, padding="same")

    def forward(self, steps: Tensor, mask: Tensor) -> Tensor:
        return self.layer(steps.mT).mT.relu() * mask.unsqueeze(2)


class ConvolutionalReader(nn.Module):
    """Two convolutions and max pooling. The last step is kept too, since it is the flow to judge."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.first = Convolution(inputs, width)
        self.second = Convolution(width, width)
        self.width = 2 * width

    def forward(self, steps: Tensor, mask: Tensor) -> Tensor:
        # Nothing is negative after a ReLU, so the padding's zeros never raise a maximum.
        maps = self.second(self.first(steps, mask), mask)
        return torch.cat([maps.max(dim=1).values, maps[:, -1]], dim=1)


class RecurrentReader(nn.Module):
    """The final state of a recurrent layer, which may read the steps through a convolution."""

    def __init__(self, layer: Recurrent | Bidirectional, convolution: Convolution | None = None) -> None:
        super().__init__()
        self.convolution = convolution
        self.layer = layer
        self.width = layer.width

    def forward(self, steps: Tensor, mask: Tensor) -> Tensor:
        if self.convolution:
            steps = self.convolution(steps, mask)
        return self.layer.final(self.layer(steps, mask), mask)


Reader = ConvolutionalReader | RecurrentReader


class SequenceNetwork(nn.Module):
    def __init__(
        self, options: SequenceOptions, shape: Shape, make_reader: Callable[[int, int], Reader]
    ) -> None:
        super().__init__()
        self.input = FlowInput(shape)
        self.projection = Projection(self.input.width, options.projection_width, options.projection_layers)
        self.reader = make_reader(self.projection.width, options.width)
        self.classifier = nn.Sequential(
            nn.Dropout(options.dropout), nn.Linear(self.reader.width, len(shape.classes))
        )

    def forward(self, batch: WindowBatch) -> Tensor:
        steps = batch.spread(self.projection(self.input(batch.flows)))
        return self.classifier(self.reader(steps, batch.mask))
