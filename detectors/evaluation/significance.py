"""Whether a difference between detectors is more than the noise of seeds and of the test flows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel
from scipy import special

from detectors.arrays import Floats
from detectors.evaluation.blocks import BlockCounts

Statistic = Literal["macro_f1", "macro_precision", "macro_recall", "accuracy"]

RESAMPLES = 1000
LEVEL = 0.05


class Difference(BaseModel):
    mean: float
    low: float | None = None
    high: float | None = None
    """The 95% interval, for this comparison alone."""
    p_value: float | None = None
    """Two-sided. Null, like the interval, where one seed cannot show how much seeds differ."""


@dataclass(frozen=True)
class Resampled:
    """A variant's score with each seed: on the test flows, and on each bootstrap draw of their blocks."""

    by_seed: Floats
    draws: Floats
    """A row for each seed."""
    blocks: int
    is_seedless: bool

    @classmethod
    def of(
        cls, runs: Sequence[BlockCounts], statistic: Statistic = "macro_f1", is_seedless: bool = False
    ) -> Self:
        """`is_seedless` says that seeds cannot change the result, as for the controls."""
        blocks = len(runs[0].support)
        # Every variant gets the same draws of blocks, which is what pairs them.
        drawn = np.random.default_rng(0).multinomial(blocks, np.full(blocks, 1 / blocks), RESAMPLES)
        weights = np.vstack([np.ones(blocks), drawn])
        scores = np.array([_score(statistic, weights, run) for run in runs])
        return cls(scores[:, 0], scores[:, 1:], blocks, is_seedless)

    @property
    def mean(self) -> float:
        return float(self.by_seed.mean())

    @property
    def seed_variance(self) -> float | None:
        """Of the mean. This is what resampling the seeds comes to, without its bias for few seeds."""
        if len(self.by_seed) == 1:
            return 0 if self.is_seedless else None
        return float(self.draws.var(axis=0, ddof=1).mean() / len(self.by_seed))


def difference(first: Resampled, second: Resampled) -> Difference:
    """`first` minus `second`.

    The bootstrap gives the standard error, and Student's t the interval: with three seeds, percentiles
    would let a detector beat itself far more often than one time in twenty.
    """
    mean, blocks = first.mean - second.mean, first.blocks
    if first.seed_variance is None or second.seed_variance is None or blocks < 2:
        return Difference(mean=mean)
    block_variance = (first.draws.mean(axis=0) - second.draws.mean(axis=0)).var() * blocks / (blocks - 1)
    variances = np.array([block_variance, first.seed_variance, second.seed_variance])
    freedoms = np.array([blocks - 1, len(first.by_seed) - 1, len(second.by_seed) - 1]).clip(min=1)
    if variances.sum() < 1e-24:
        return Difference(mean=mean, low=mean, high=mean, p_value=float(abs(mean) < 1e-12))
    freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum()  # Welch and Satterthwaite's
    return _by_student(mean, float(np.sqrt(variances.sum())), freedom)


def paired_t_test(first: Sequence[float], second: Sequence[float]) -> Difference:
    """Over seeds alone, as papers report it. It takes the test flows as given."""
    differences = np.subtract(first, second)
    if len(differences) < 2 or not np.ptp(differences):
        return Difference(mean=differences.mean())
    error = differences.std(ddof=1) / np.sqrt(len(differences))
    return _by_student(differences.mean(), error, len(differences) - 1)


def corrected(p_values: Sequence[float | None], comparisons: int) -> list[float | None]:
    """Holm's correction, where these are some of `comparisons` that could have been made.

    A leader is picked by its score, so among k detectors all k (k - 1) / 2 pairs count.
    """
    known = sorted((p_value, at) for at, p_value in enumerate(p_values) if p_value is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p_value, at) in enumerate(known):
        adjusted[at] = highest = max(highest, min(p_value * (comparisons - rank), 1))
    return adjusted


def _by_student(mean: float, error: float, freedom: float) -> Difference:
    margin = error * special.stdtrit(freedom, 1 - LEVEL / 2)
    p_value = 2 * special.stdtr(freedom, -abs(mean) / error)
    return Difference(mean=mean, low=mean - margin, high=mean + margin, p_value=p_value)


def _score(statistic: Statistic, weights: Floats, run: BlockCounts) -> Floats:
    """For each row of `weights`, which says how often each block counts."""
    support, predicted, correct = (
        weights @ np.array(part) for part in (run.support, run.predicted, run.correct)
    )
    if statistic == "accuracy":
        return correct.sum(axis=1) / support.sum(axis=1)
    out_of = {"macro_f1": (support + predicted) / 2, "macro_precision": predicted, "macro_recall": support}
    by_class = correct / np.maximum(out_of[statistic], 0.5)
    return by_class.mean(axis=1, where=support > 0)
