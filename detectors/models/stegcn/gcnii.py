"""GCNII (Chen et al., ICML 2020; the paper's eq. 9-10), on a nearly tridiagonal propagation matrix."""

import math
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional


class Shortcuts(NamedTuple):
    """Edges besides the chains: as many for each node, where a weight of 0 stands for none."""

    neighbours: Tensor
    weights: Tensor


class Propagation(NamedTuple):
    """The adjacency matrix with self-loops, normalised symmetrically."""

    diagonal: Tensor
    off_diagonal: Tensor
    shortcuts: Shortcuts | None

    @classmethod
    def of(cls, linked: Tensor, degree: Tensor, shortcuts: Shortcuts | None = None) -> Self:
        """`linked` weighs the edge from each node to the next, and `degree` sums a node's chain edges."""
        scale = (1 + degree + (shortcuts.weights.sum(dim=1) if shortcuts else 0)).rsqrt()
        if shortcuts:
            theirs = scale.index_select(0, shortcuts.neighbours.flatten()).view_as(shortcuts.weights)
            shortcuts = Shortcuts(shortcuts.neighbours, scale[:, None] * shortcuts.weights * theirs)
        return cls(scale[:, None] ** 2, (scale[:-1] * linked * scale[1:])[:, None], shortcuts)

    def times(self, factor: float) -> "Propagation":
        shortcuts = self.shortcuts and self.shortcuts._replace(weights=self.shortcuts.weights * factor)
        return Propagation(self.diagonal * factor, self.off_diagonal * factor, shortcuts)

    def apply(self, hidden: Tensor, plus: Tensor) -> Tensor:
        if self.shortcuts:
            neighbours, weights = self.shortcuts
            plus = plus + functional.embedding_bag(neighbours, hidden, mode="sum", per_sample_weights=weights)
        return _TridiagonalProduct.apply(hidden, self.diagonal, self.off_diagonal, plus)


class _TridiagonalProduct(torch.autograd.Function):
    """Three multiply-adds each way. Autograd would pad every slice's gradient back to full size."""

    @staticmethod
    def forward(context: Any, hidden: Tensor, diagonal: Tensor, off_diagonal: Tensor, plus: Tensor) -> Tensor:
        context.save_for_backward(hidden, diagonal, off_diagonal)
        return _add_neighbours(torch.addcmul(plus, diagonal, hidden), off_diagonal, hidden)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor | None, Tensor | None, Tensor]:
        hidden, diagonal, off_diagonal = context.saved_tensors
        of_hidden = _add_neighbours(diagonal * gradient, off_diagonal, gradient)
        if not context.needs_input_grad[1]:
            return of_hidden, None, None, gradient
        of_diagonal = (gradient * hidden).sum(dim=1, keepdim=True)
        crossed = torch.addcmul(gradient[1:] * hidden[:-1], gradient[:-1], hidden[1:])
        return of_hidden, of_diagonal, crossed.sum(dim=1, keepdim=True), gradient


def _add_neighbours(total: Tensor, off_diagonal: Tensor, values: Tensor) -> Tensor:
    total[1:].addcmul_(off_diagonal, values[:-1])
    total[:-1].addcmul_(off_diagonal, values[1:])
    return total


class Gcnii(nn.Module):
    betas: Tensor

    def __init__(self, width: int, layers: int, alpha: float, identity_decay: float) -> None:
        super().__init__()
        self.alpha = alpha
        bound = math.sqrt(3 / width)  # Glorot's, for a square matrix
        self.weights = nn.Parameter(torch.empty(layers, width, width).uniform_(-bound, bound))
        betas = torch.log(identity_decay / torch.arange(1, layers + 1) + 1)
        self.register_buffer("betas", betas[:, None, None], persistent=False)

    def forward(self, first: Tensor, propagation: Propagation) -> Tensor:
        identity = torch.eye(first.shape[1], device=first.device)
        residual, propagation = self.alpha * first, propagation.times(1 - self.alpha)
        hidden = first
        for weight in (1 - self.betas) * identity + self.betas * self.weights:
            hidden = (propagation.apply(hidden, plus=residual) @ weight).relu_()
        return hidden
