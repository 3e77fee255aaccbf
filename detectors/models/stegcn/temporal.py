"""GRUs over a key's earlier windows and then the flow itself (the paper's eq. 13-16 and 27-28)."""

import torch
from torch import Tensor, nn

from detectors.models.stegcn.batches import History


class MultiScaleGru(nn.Module):
    def __init__(self, width: int, scales: list[int]) -> None:
        super().__init__()
        self.scales = scales
        self.cells = nn.ModuleList(nn.GRUCell(width, width) for _ in scales)
        self.attention = nn.Parameter(torch.zeros(len(scales), 1, width))

    def forward(self, own: Tensor, history: History) -> Tensor:
        states = torch.stack(
            [
                cell(own, _after_history(cell, history, scale - 1).index_select(0, history.chain))
                for cell, scale in zip(self.cells, self.scales, strict=True)
            ]
        )
        shares = (states * self.attention).sum(dim=2, keepdim=True).softmax(dim=0)
        return (shares * states).sum(dim=0)


def _after_history(cell: nn.Module, history: History, steps: int) -> Tensor:
    """Each chain's state after its latest earlier windows: once for the chain, not for each of its flows."""
    state = torch.zeros_like(history.embeddings[:, 0])
    for step in range(-steps, 0):
        # Most keys have a short past or none, so only those that have this step take it.
        rows = history.present[:, step].nonzero()[:, 0]
        state = state.index_copy(0, rows, cell(history.embeddings[rows, step], state.index_select(0, rows)))
    return state
