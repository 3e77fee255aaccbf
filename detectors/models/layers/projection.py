"""Dense layers that a flow passes once, however many windows it is in."""

from torch import nn


class Projection(nn.Sequential):
    """With no layers, it passes its inputs on as they are."""

    def __init__(self, inputs: int, width: int, layers: int) -> None:
        super().__init__()
        self.width = inputs
        for _ in range(layers):
            self.extend([nn.Linear(self.width, width), nn.LayerNorm(width), nn.GELU()])
            self.width = width
