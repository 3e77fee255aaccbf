"""The first layer of every network."""

import torch
from torch import Tensor, nn

from detectors.models.detector import Shape
from detectors.protocol.encoding import UNSEEN
from detectors.training.batching import FlowTensors

EMBEDDING_WIDTH = 4


class FlowInput(nn.Module):
    """A flow's numeric features, joined to an embedding of each category. An unseen category is all zeros."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.embeddings = nn.ModuleList(
            nn.Embedding(size, EMBEDDING_WIDTH, padding_idx=UNSEEN) for size in shape.category_sizes.values()
        )
        self.width = len(shape.numeric) + EMBEDDING_WIDTH * len(self.embeddings)

    def forward(self, flows: FlowTensors) -> Tensor:
        embedded = (embed(flows.categories[..., at]) for at, embed in enumerate(self.embeddings))
        return torch.cat([flows.numeric, *embedded], dim=-1)
