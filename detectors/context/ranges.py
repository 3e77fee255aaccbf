"""Many ranges of whole numbers at once, with no loop over them."""

import numpy as np

from detectors.arrays import Integers


def joined_ranges(starts: Integers, stops: Integers) -> Integers:
    """`range(start, stop)` for each pair, one after another."""
    lengths = stops - starts
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
