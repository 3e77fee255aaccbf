"""Categories as columns of 0 and 1, for whatever must add them up or measure distances between them."""

from collections.abc import Iterable

import numpy as np

from detectors.arrays import Floats, Integers
from detectors.protocol.encoding import UNSEEN
from detectors.protocol.flows import Flows


class Indicators:
    """A column for each of a feature's `most` commonest categories. Rarer and unseen ones are all zeros."""

    def __init__(self, category_sizes: Iterable[int], most: int) -> None:
        columns = [
            (feature, code)
            for feature, size in enumerate(category_sizes)
            for code in range(UNSEEN + 1, min(size, most + 1))
        ]
        self._features, self._codes = np.array(columns, int).reshape(-1, 2).T
        self.width = len(columns)

    def after_numbers(self, flows: Flows, positions: Integers) -> Floats:
        """A row for each flow: its numeric features, then its indicators."""
        indicators = flows.categories(positions)[:, self._features] == self._codes
        return np.hstack([flows.numeric(positions), indicators])
