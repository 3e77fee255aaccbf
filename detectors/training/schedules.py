"""How the learning rate moves over a run."""

import math

from detectors.training.options import Schedule

WARM_UP = 0.03
"""The share of the `cosine` schedule over which the rate rises from 0."""


def rate_factor(schedule: Schedule, epochs_done: float, epochs: int, decay: float) -> float:
    """The share of the highest learning rate to use now."""
    match schedule:
        case "cosine":
            done = epochs_done / epochs
            return min(done / WARM_UP, 1) * (1 + math.cos(math.pi * done)) / 2
        case "exponential":
            return decay ** math.floor(epochs_done)
        case "constant":
            return 1
