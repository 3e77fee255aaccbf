"""Joins a flow's numbers and categories into the one row that scikit-learn takes."""

import numpy as np

from detectors.arrays import Floats, Integers
from detectors.models.detector import Shape
from detectors.protocol.encoding import MOST_CATEGORIES, UNSEEN
from detectors.protocol.flows import Flows
from detectors.protocol.indicators import Indicators
from detectors.protocol.scaling import LARGEST

MOST_INDICATORS = 32
MISSING = -2 * LARGEST
"""Below every real value, so that one cut can set missing values apart."""


def as_points(flows: Flows, positions: Integers, shape: Shape) -> Floats:
    """For methods that measure distances or add features up: scaled numbers, and indicators."""
    indicators = Indicators(shape.category_sizes.values(), MOST_INDICATORS)
    return indicators.after_numbers(flows, positions).astype(np.float64)


def as_ordered(flows: Flows, positions: Integers) -> Floats:
    """For methods that cut features into ranges: raw numbers, and categories from common to unseen."""
    codes = flows.categories(positions).astype(np.float32)
    codes[codes == UNSEEN] = MOST_CATEGORIES + 1
    return np.hstack([np.nan_to_num(flows.numeric(positions), nan=MISSING), codes])
