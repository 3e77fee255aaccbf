"""The attack scores above which a model raises an alert, set on benign validation flows."""

import numpy as np
from pydantic import BaseModel

from detectors.arrays import Floats
from detectors.errors import UnsuitableError

FALSE_POSITIVE_RATES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1)
DEFAULT_FALSE_POSITIVE_RATE = 0.001


class Threshold(BaseModel):
    false_positive_rate: float
    score: float
    """At most that share of the benign validation flows scored higher."""
    benign_flows: int

    @property
    def caveat(self) -> str | None:
        if self.benign_flows * self.false_positive_rate >= 1:
            return None
        return (
            f"Validation had {self.benign_flows:,} benign flows, too few to set a false-positive rate of "
            f"{self.false_positive_rate:.2%} by. Expect more false alerts than that."
        )


def set_thresholds(benign_scores: Floats) -> list[Threshold]:
    count, falling = len(benign_scores), np.sort(benign_scores)[::-1]
    return [
        Threshold(
            false_positive_rate=rate, score=falling[int(rate * count)] if count else 0.5, benign_flows=count
        )
        for rate in FALSE_POSITIVE_RATES
    ]


def threshold_for(thresholds: list[Threshold], rate: float) -> Threshold:
    by_rate = {threshold.false_positive_rate: threshold for threshold in thresholds}
    if rate not in by_rate:
        raise UnsuitableError(f"The false-positive rate must be one of {', '.join(map(str, by_rate))}.")
    return by_rate[rate]
