"""Every score that follows from ranking flows by a probability."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from detectors.arrays import Floats, Integers, Mask
from detectors.evaluation.scores import PrecisionRecall, Roc

POINTS_PER_AXIS = 60


@dataclass(frozen=True)
class Ranking:
    """Flows flagged as the threshold falls, at each score that a positive flow has."""

    thresholds: Floats
    true_positives: Integers
    false_positives: Integers
    false_positives_above: Integers
    """Without the negative flows that tie with the threshold."""
    negatives: int

    @classmethod
    def of(cls, is_positive: Mask, scores: Floats) -> Self | None:
        """None unless there are both positive and negative flows."""
        if is_positive.all() or not is_positive.any():
            return None
        # Sorting values is several times faster than the usual argsort of all flows.
        rising, counts = np.unique(scores[is_positive], return_counts=True)
        thresholds = rising[::-1]
        negatives = np.sort(scores[~is_positive])
        at_or_above = len(negatives) - np.searchsorted(negatives, thresholds, side="left")
        above = len(negatives) - np.searchsorted(negatives, thresholds, side="right")
        return cls(thresholds, np.cumsum(counts[::-1]), at_or_above, above, len(negatives))

    @property
    def recall(self) -> Floats:
        return self.true_positives / self.true_positives[-1]

    @property
    def precision(self) -> Floats:
        return self.true_positives / (self.true_positives + self.false_positives)

    @property
    def roc_auc(self) -> float:
        outranking = (self.false_positives + self.false_positives_above) / (2 * self.negatives)
        return float(1 - np.diff(self.recall, prepend=0) @ outranking)

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall, prepend=0) @ self.precision)

    def recall_at(self, false_positive_rate: float) -> float:
        return float(self.recall[self.false_positives / self.negatives <= false_positive_rate].max(initial=0))

    def precision_recall(self) -> PrecisionRecall:
        kept = _thinned(self.false_positives / self.negatives, self.recall)
        return PrecisionRecall(
            recall=self.recall[kept].round(5).tolist(),
            precision=self.precision[kept].round(5).tolist(),
            average_precision=self.average_precision,
        )

    def roc(self) -> Roc:
        # Each threshold gives two corners: just before its flows are flagged, and just after.
        x = np.r_[
            0, np.column_stack([self.false_positives_above, self.false_positives]).ravel(), self.negatives
        ]
        y = np.r_[0, np.repeat(self.recall, 2), 1][np.r_[0, 0 : 2 * len(self.recall), -1]]
        kept = _thinned(x / self.negatives, y)
        return Roc(
            false_positive_rate=(x[kept] / self.negatives).round(8).tolist(),
            true_positive_rate=y[kept].round(5).tolist(),
            auc=self.roc_auc,
        )


def best_threshold(is_positive: Mask, scores: Floats) -> float:
    """The threshold with the best F1, midway between the scores on either side of it."""
    ranking = Ranking.of(is_positive, scores)
    if ranking is None:
        return 0.5
    f1 = 2 * ranking.precision * ranking.recall / (ranking.precision + ranking.recall)
    lowest_flagged = ranking.thresholds[f1.argmax()]
    return float((lowest_flagged + scores[scores < lowest_flagged].max(initial=0)) / 2)


def _thinned(x: Floats, y: Floats) -> Integers:
    """The points around even steps along each axis, and along a logarithmic false-positive axis."""
    even = np.linspace(0, 1, POINTS_PER_AXIS)
    steps = np.r_[even, np.logspace(-6, 0, POINTS_PER_AXIS)]
    after = np.r_[np.searchsorted(x, steps, side="right"), np.searchsorted(y, even)]
    return np.unique(np.clip(np.r_[0, after - 1, after], 0, len(x) - 1))
