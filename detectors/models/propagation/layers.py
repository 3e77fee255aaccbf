"""The paper's two modules: how neighbours are averaged, and what is computed from the average."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from detectors.models.propagation.spec import Calculation, Normalisation


class Propagation:
    """The paper's F (eq. 2-3), for one batch's graphs. `links` is as in `HostGraphs`."""

    def __init__(self, links: Tensor, normalisation: Normalisation) -> None:
        receivers, self.senders = links
        degree = torch.bincount(receivers)
        self.starts = degree.cumsum(0) - degree
        self.is_symmetric = normalisation == "symmetric"
        self.scale = degree[:, None] ** (-0.5 if self.is_symmetric else -1.0)

    def __call__(self, states: Tensor) -> Tensor:
        # Divided by the receiver's degree instead, constant inputs would stay constant in every layer.
        received = _NeighbourSum.apply(states * self.scale, self)
        return received * self.scale if self.is_symmetric else received

    def sum_over_neighbours(self, states: Tensor) -> Tensor:
        return functional.embedding_bag(self.senders, states.contiguous(), self.starts, mode="sum")


class _NeighbourSum(torch.autograd.Function):
    """Links run both ways, so the gradient is the same sum, and needs no scatter."""

    @staticmethod
    def forward(context: Any, states: Tensor, propagation: Propagation) -> Tensor:
        context.propagation = propagation
        return propagation.sum_over_neighbours(states)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.propagation.sum_over_neighbours(gradient), None


class PropagationLayer(nn.Module):
    """Eq. 4 and 5. The incremental models differ in how they learn, and have the plain layer."""

    def __init__(self, calculation: Calculation, width: int, mlp_width: int) -> None:
        super().__init__()
        self.transform = mlp(width, mlp_width, width) if calculation == "mlp" else nn.Linear(width, width)
        self.adds_input = calculation == "additive"
        self.norm = nn.LayerNorm(width)

    def forward(self, states: Tensor, propagate: Propagation) -> Tensor:
        computed = self.transform(propagate(states))
        return self.norm(computed + states if self.adds_input else computed).relu_()


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    """With two hidden layers."""
    layers = [nn.Linear(inputs, hidden), nn.Linear(hidden, hidden), nn.Linear(hidden, outputs)]
    for layer in layers[:2]:
        # PyTorch's own start shrinks the signal at each ReLU, and nine such MLPs would leave none.
        nn.init.kaiming_uniform_(layer.weight, nonlinearity="relu")
    return nn.Sequential(layers[0], nn.ReLU(inplace=True), layers[1], nn.ReLU(inplace=True), layers[2])
