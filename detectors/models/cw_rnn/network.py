"""CW-RNN's network: clock modules, attention over their joined states, and a classifier."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from detectors.models.cw_rnn.clockwork import Clockwork
from detectors.models.cw_rnn.spec import CwRnnOptions
from detectors.models.detector import Shape
from detectors.models.layers.flow_input import FlowInput
from detectors.models.layers.pooling import attend
from detectors.models.layers.projection import Projection
from detectors.training.window_batching import WindowBatch


class Summary(NamedTuple):
    modules: Tensor
    """(windows, modules, width): each module's states, pooled over the steps."""
    attention: Tensor
    """(windows, steps): the weights that pooled them."""


class ClockAttention(nn.Module):
    """Additive attention. A step's score also gains a learned prior from each clock that ticks on it."""

    def __init__(self, periods: list[int], width: int) -> None:
        super().__init__()
        self.periods = periods
        self.key = nn.Linear(len(periods) * width, max(width // 2, 1))
        self.context = nn.Linear(self.key.out_features, 1, bias=False)
        self.priors = nn.Parameter(torch.zeros(len(periods)))

    def forward(self, joined: Tensor, mask: Tensor) -> Tensor:
        steps = joined.shape[0]
        ticking = [[age % period == 0 for period in self.periods] for age in reversed(range(steps))]
        scores = self.context(self.key(joined).tanh()).squeeze(2).T
        return attend(scores + joined.new_tensor(ticking) @ self.priors, mask)


class CwRnnNetwork(nn.Module):
    def __init__(self, options: CwRnnOptions, shape: Shape) -> None:
        super().__init__()
        periods, width = options.periods, options.width
        self.input = FlowInput(shape)
        self.projection = Projection(self.input.width, options.projection_width, options.projection_layers)
        self.clockwork = Clockwork(periods, self.projection.width, width, options.direction == "slow-to-fast")
        self.attention = ClockAttention(periods, width) if options.attention else None
        self.dropouts = nn.ModuleList(nn.Dropout(module.dropout) for module in options.module_settings())
        self.classifier = nn.Linear(len(periods) * width, len(shape.classes))
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                _start_from_xavier(layer)

    def forward(self, batch: WindowBatch) -> Tensor:
        return self.classify(self.summarise(batch).modules)

    def summarise(self, batch: WindowBatch) -> Summary:
        return self.read(batch.spread(self.projection(self.input(batch.flows))), batch.mask)

    def read(self, steps: Tensor, mask: Tensor) -> Summary:
        """From projected flows, as (windows, steps, width)."""
        states = self.clockwork(steps.transpose(0, 1), mask.T)
        if self.attention is None:
            on_last_step = torch.zeros_like(mask, dtype=steps.dtype)
            on_last_step[:, -1] = 1
            return Summary(torch.stack([module[-1] for module in states], dim=1), on_last_step)
        joined = torch.cat(states, dim=2)
        weights = self.attention(joined, mask)
        pooled = (weights.T.unsqueeze(2) * joined).sum(dim=0)
        return Summary(pooled.unflatten(1, (len(states), -1)), weights)

    def classify(self, modules: Tensor) -> Tensor:
        kept = [drop(module) for drop, module in zip(self.dropouts, modules.unbind(1), strict=True)]
        return self.classifier(torch.cat(kept, dim=1))


def _start_from_xavier(layer: nn.Linear) -> None:
    nn.init.xavier_uniform_(layer.weight)
    if layer.bias is not None:
        nn.init.zeros_(layer.bias)
