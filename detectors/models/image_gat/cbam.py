"""Reads the images: a CNN, then a convolutional block attention module (Woo et al., ECCV 2018; eq. 5-7)."""

import torch
from torch import Tensor, nn

SPATIAL_KERNEL = 7


class Cbam(nn.Module):
    """Weighs the channels, then the pixels, of maps laid out as (flows, pixels, channels)."""

    basis: Tensor

    def __init__(self, channels: int, grid: tuple[int, int]) -> None:
        super().__init__()
        narrow = max(channels // 2, 2)
        self.channel_gate = nn.Sequential(nn.Linear(channels, narrow), nn.ReLU(), nn.Linear(narrow, channels))
        self.pixel_gate = nn.Conv2d(2, 1, SPATIAL_KERNEL, padding="same", bias=False)
        inputs = 2 * grid[0] * grid[1]
        self.register_buffer("basis", torch.eye(inputs).view(inputs, 2, *grid), persistent=False)

    def forward(self, maps: Tensor) -> Tensor:
        by_channel = self.channel_gate(maps.mean(dim=1)) + self.channel_gate(maps.amax(dim=1))
        maps = maps * by_channel.sigmoid()[:, None]
        # The kernel is about as large as the image, so the convolution is far cheaper as one matrix.
        convolution = self.pixel_gate(self.basis).flatten(1)
        by_pixel = torch.cat([maps.amax(dim=2), maps.mean(dim=2)], dim=1) @ convolution
        return maps * by_pixel.sigmoid()[..., None]


class CbamCnn(nn.Module):
    """From (flows, height, width, images) to a row for each flow. With no layers, CBAM sees the images."""

    def __init__(self, images: int, grid: tuple[int, int], layers: int, channels: int) -> None:
        super().__init__()
        self.convolutions = nn.Sequential()
        depth = images
        for _ in range(layers):
            self.convolutions.extend([nn.Conv2d(depth, channels, 3, padding=1), nn.ReLU(inplace=True)])
            depth = channels
        self.attention = Cbam(depth, grid)
        self.width = depth * grid[0] * grid[1]

    def forward(self, images: Tensor) -> Tensor:
        # Neither move copies: the channels stay last in memory, where small convolutions are fastest.
        maps = self.convolutions(images.movedim(3, 1)).movedim(1, 3)
        return self.attention(maps.flatten(1, 2)).flatten(1)
