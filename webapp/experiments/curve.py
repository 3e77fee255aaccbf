"""A learning curve, small enough to save after every epoch and to send with every poll."""

import math
from typing import Self

from pydantic import BaseModel

from detectors.evaluation.scores import Epoch

MOST_POINTS = 200


class Curve(BaseModel):
    epoch: list[int] = []
    """For boosted trees, rounds."""
    loss: list[float | None] = []
    validation_loss: list[float | None] = []
    validation_macro_f1: list[float] = []

    @classmethod
    def of(cls, history: list[Epoch]) -> Self:
        """A long history is thinned evenly, and keeps its latest epoch."""
        step = max(1, math.ceil(len(history) / MOST_POINTS))
        kept = history[::-step][::-1]
        return cls(
            epoch=[one.epoch for one in kept],
            loss=[_finite(one.loss) for one in kept],
            validation_loss=[_finite(one.validation_loss) for one in kept],
            validation_macro_f1=[one.validation_macro_f1 for one in kept],
        )


def _finite(loss: float) -> float | None:
    return loss if math.isfinite(loss) else None
