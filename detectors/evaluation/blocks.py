"""A run's confusion counts, block by block, to resample its test flows without its predictions."""

from typing import Self

import numpy as np
from pydantic import BaseModel

from detectors.arrays import Integers

BLOCKS = 30


class BlockCounts(BaseModel):
    """A row for each block, a column for each class. Comparable runs have the same blocks."""

    support: list[list[int]]
    predicted: list[list[int]]
    correct: list[list[int]]

    @classmethod
    def of(cls, labels: Integers, predicted: Integers, class_count: int) -> Self:
        """The flows must be in capture order."""
        blocks = _blocks(labels)
        filled = np.flatnonzero(np.bincount(blocks))

        def count(cells: Integers) -> list[list[int]]:
            counts = np.bincount(cells, minlength=BLOCKS * class_count).reshape(BLOCKS, class_count)
            return counts[filled].tolist()

        cells = blocks * class_count
        return cls(
            support=count(cells + labels),
            predicted=count(cells + predicted),
            correct=count((cells + labels)[labels == predicted]),
        )


def _blocks(labels: Integers) -> Integers:
    """Each class is cut into runs of its own: neighbouring flows, which err together, stay together."""
    blocks = np.empty(len(labels), np.int64)
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        # The shift keeps the flows of all the tiny classes from meeting in the same few blocks.
        blocks[members] = (np.arange(len(members)) * BLOCKS // len(members) + label) % BLOCKS
    return blocks
