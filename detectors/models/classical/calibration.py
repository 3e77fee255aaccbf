"""Turns a method's scores into probabilities for the real traffic, whatever sample it learned from."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from detectors.arrays import Floats, Integers

SHARPNESS_RANGE = (1e-2, 1e3)


@dataclass(frozen=True)
class Calibration:
    sharpness: float
    offsets: Floats
    """The logarithm of what each class's odds are multiplied by."""

    def probabilities(self, scores: Floats) -> Floats:
        return softmax(self.sharpness * scores + self.offsets, axis=1)


def fit_sharpness(scores: Floats, offsets: Floats, labels: Integers) -> float:
    """The factor on the scores that makes these labels likeliest."""
    # As in Platt scaling, a little doubt in the labels keeps a faultless model from claiming certainty.
    doubt = 1 / (len(labels) + 2)

    def loss(log_sharpness: float) -> float:
        surprise = -log_softmax(np.exp(log_sharpness) * scores + offsets, axis=1)
        return (1 - doubt) * surprise[np.arange(len(labels)), labels].mean() + doubt * surprise.mean()

    return float(np.exp(minimize_scalar(loss, bounds=np.log(SHARPNESS_RANGE), options={"xatol": 0.01}).x))


def smoothed(counts: Floats, labels: Integers) -> Floats:
    """Class shares from rows of counts, with a tenth of an average training flow added so that none is 0."""
    counts = counts + 0.1 * np.bincount(labels) / len(labels)
    return counts / counts.sum(axis=1, keepdims=True)
