"""An estimate of the maximal information coefficient (Reshef et al., Science 2011).

MIC is the best normalised mutual information over grids of at most n^0.6 cells. The original also searches
for where each grid's lines should lie. Here they lie at quantiles, so one count scores a grid for every
feature at once, and the estimate runs a little low for relations that change direction often.
"""

import math

import numpy as np
from scipy.special import entr
from scipy.stats import rankdata

from detectors.arrays import Floats, Integers

CELL_EXPONENT = 0.6


class MicEstimator:
    """For a sample with a row for each flow and a column for each feature."""

    def __init__(self, sample: Floats) -> None:
        # Equal values share a rank, so no grid line runs between them.
        self.quantiles = (rankdata(sample.T, axis=1) - 0.5) / len(sample)
        self.most_cells = max(int(len(sample) ** CELL_EXPONENT), 4)

    def with_classes(self, labels: Integers) -> Floats:
        """Each feature's MIC with the class. Classes have no order, so each is a row of every grid."""
        present, rows = np.unique(labels, return_inverse=True)
        height = max(len(present), 2)
        widths = range(2, max(self.most_cells // height, 2) + 1)
        return np.max([_score(rows, height, _bins(self.quantiles, width), width) for width in widths], axis=0)

    def with_feature(self, feature: int, others: Integers) -> Floats:
        """The MIC of one feature with each of `others`."""
        own, theirs = self.quantiles[feature], self.quantiles[others]
        scores = [
            _score(_bins(own, height), height, _bins(theirs, width), width) for height, width in self._grids()
        ]
        return np.max(scores, axis=0)

    def entropies(self) -> Floats:
        """Each feature's entropy in bits, on the finest axis that a grid can have."""
        width = self.most_cells // 2
        return entropy(_counts(_bins(self.quantiles, width), width))

    def _grids(self) -> list[tuple[int, int]]:
        """The shorter side sets the divisor, so for each only the longest other side is worth trying."""
        wide = [(side, self.most_cells // side) for side in range(2, math.isqrt(self.most_cells) + 1)]
        return [*wide, *((width, height) for height, width in wide)]


def entropy(counts: Integers) -> Floats:
    """In bits, along the last axis."""
    return entr(counts / counts.sum(axis=-1, keepdims=True)).sum(axis=-1) / math.log(2)


def _bins(quantiles: Floats, count: int) -> Integers:
    return (quantiles * count).astype(np.intp)


def _counts(codes: Integers, size: int) -> Integers:
    """How often each of `size` codes occurs in each row."""
    apart = codes + size * np.arange(len(codes))[:, None]
    return np.bincount(apart.ravel(), minlength=size * len(codes)).reshape(len(codes), size)


def _score(rows: Integers, height: int, columns: Integers, width: int) -> Floats:
    """One grid's normalised mutual information, for each feature of `columns`."""
    cells = _counts(rows * width + columns, height * width)
    grids = cells.reshape(-1, height, width)
    information = entropy(grids.sum(axis=1)) + entropy(grids.sum(axis=2)) - entropy(cells)
    return np.clip(information / math.log2(min(height, width)), 0, 1)
