"""Naive Bayes over binned features. Flow features are far from Gaussian, and histograms assume no shape."""

from dataclasses import dataclass

import numpy as np
from sklearn.naive_bayes import CategoricalNB

from detectors.arrays import Floats, Integers
from detectors.models.classical.base import Classical, Fitted
from detectors.models.classical.spec import NaiveBayesOptions

SMOOTHING = 0.01


@dataclass(frozen=True)
class Histograms(Fitted):
    edges: Floats
    """Feature by edge."""
    log_likelihoods: Floats
    """Feature by bin by class."""
    log_priors: Floats

    def scores(self, inputs: Floats) -> Floats:
        bins = _binned(inputs, self.edges).T
        return sum((table[at] for table, at in zip(self.log_likelihoods, bins, strict=True)), self.log_priors)


class NaiveBayes(Classical[NaiveBayesOptions]):
    fitted_type = Histograms
    setting = "bins"
    needs_sharpness = True

    def learn(self, inputs: Floats, labels: Integers, value: int) -> Histograms:
        # Every class has the same say in the edges, or a rare one would fall into a single bin.
        weights = 1 / np.bincount(labels)[labels]
        shares = np.arange(1, value) / value
        quantiles = np.quantile(inputs, shares, axis=0, weights=weights, method="inverted_cdf").T
        # An edge on each side gives a value that many flows share, such as 0, a bin of its own.
        edges = np.sort(np.hstack([quantiles, np.nextafter(quantiles, -np.inf)]))
        model = CategoricalNB(alpha=SMOOTHING, min_categories=edges.shape[1] + 1)
        model.fit(_binned(inputs, edges), labels)
        return Histograms(edges, np.stack(model.feature_log_prob_).swapaxes(1, 2), model.class_log_prior_)


def _binned(inputs: Floats, edges: Floats) -> Integers:
    return np.column_stack([np.searchsorted(*feature) for feature in zip(edges, inputs.T, strict=True)])
