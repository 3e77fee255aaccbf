"""The flows of a window as a graph: joined where they follow each other, and where they share a host."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from detectors.arrays import Integers, Mask
from detectors.context.windows import PADDING, Order
from detectors.flows.columns import DESTINATION, SOURCE
from detectors.protocol.flows import Flows

NO_HOST = 0


@dataclass(frozen=True)
class WindowGraphs:
    hosts: Integers
    """A row for each end of a flow and a column for each position. The numbers are only ever compared."""

    @classmethod
    def over(cls, flows: Flows, order: Order) -> Self:
        """In a window of one source's flows the source would join every pair, so there it does not count."""
        ends = [DESTINATION] if order == "source" else [SOURCE, DESTINATION]
        numbers = pl.concat([flows.keys[end] for end in ends]).rank("dense").fill_null(NO_HOST)
        return cls(numbers.to_numpy().reshape(len(ends), -1))

    def adjacency(self, windows: Integers) -> Mask:
        """(windows, steps, steps), from each window's positions. Padding is joined only to itself."""
        steps = np.arange(windows.shape[1])
        distance = np.abs(steps[:, None] - steps)
        hosts = self.hosts[:, windows]
        shared = [
            (one[:, :, None] == other[:, None]) & (other[:, None] != NO_HOST)
            for one in hosts
            for other in hosts
        ]
        is_flow = windows != PADDING
        joined = (np.any(shared, axis=0) | (distance == 1)) & is_flow[:, :, None] & is_flow[:, None]
        return joined | (distance == 0)
