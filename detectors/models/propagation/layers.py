"""The paper's two modules: how neighbours are averaged, and what is computed from the average."""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from detectors.models.propagation.spec import PropagationOptions


class Propagation:
    """The paper's F (eq. 2-3), for one batch's graphs. `links` and `calls` are as in `HostGraphs`."""

    def __init__(self, links: Tensor, calls: Tensor, options: PropagationOptions) -> None:
        receivers, self.senders = links
        degree = torch.bincount(receivers)
        self.starts = degree.cumsum(0) - degree
        # Divided by the receiver's degree alone, constant inputs would stay constant in every layer.
        weights = (1 / degree)[links]
        if options.normalisation == "symmetric":
            weights = weights.prod(dim=0).sqrt().expand(2, -1)
        transposed, forward = weights
        self.matrices = [(forward, transposed)]
        if options.directed:
            self.matrices.append((forward * calls[0], transposed * calls[1]))

    def __call__(self, states: Tensor) -> Tensor:
        products = [_SparseProduct.apply(states, self, *matrix) for matrix in self.matrices]
        return torch.cat(products, dim=1)

    def multiply(self, weights: Tensor, states: Tensor) -> Tensor:
        """By the matrix that has these weights on the links."""
        return functional.embedding_bag(
            self.senders, states.contiguous(), self.starts, mode="sum", per_sample_weights=weights
        )


class _SparseProduct(torch.autograd.Function):
    """Links run both ways, so the transpose has the same links, and the gradient needs no scatter."""

    @staticmethod
    def forward(
        context: Any, states: Tensor, propagation: Propagation, weights: Tensor, transposed: Tensor
    ) -> Tensor:
        context.multiply_transposed = partial(propagation.multiply, transposed)
        return propagation.multiply(weights, states)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        return context.multiply_transposed(gradient), None, None, None


class PropagationLayer(nn.Module):
    """Eq. 4 and 5. The incremental models differ in how they learn, and have the plain layer."""

    def __init__(self, options: PropagationOptions) -> None:
        super().__init__()
        width = options.width
        inputs = 2 * width if options.directed else width
        is_mlp = options.calculation == "mlp"
        self.transform = mlp(inputs, options.mlp_width, width) if is_mlp else nn.Linear(inputs, width)
        self.adds_input = options.calculation == "additive"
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
