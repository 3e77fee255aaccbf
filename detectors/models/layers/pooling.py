"""Attention over the steps of a window."""

import torch
from torch import Tensor


def attend(scores: Tensor, mask: Tensor) -> Tensor:
    """Weights that sum to 1 over each window's flows, and are 0 at its padding."""
    return scores.masked_fill(~mask, -torch.inf).softmax(dim=1)
