"""A support vector machine with a Gaussian kernel, and a margin between each pair of classes."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from detectors.arrays import Floats, Integers
from detectors.models.classical.base import Classical, Fitted
from detectors.models.classical.spec import SvmOptions


@dataclass(frozen=True)
class SupportVectors(Fitted):
    vectors: Floats
    """Sorted by class."""
    starts: Integers
    """Each class's first vector, and at the end the number of vectors."""
    weights: Floats
    """Vector by the class that it stands against."""
    intercepts: Floats
    """Class by class."""
    gamma: float

    @classmethod
    def of(cls, model: SVC) -> Self:
        classes = len(model.classes_)
        # LIBSVM lists, for each vector, the classes other than its own.
        is_rival = np.repeat(~np.eye(classes, dtype=bool), model.n_support_, axis=0)
        weights = np.zeros(is_rival.shape)
        weights[is_rival] = np.abs(model.dual_coef_.T).ravel()
        # Its margins favour the first of a pair, but scikit-learn turns that round for two classes.
        intercepts = np.zeros((classes, classes))
        intercepts[np.triu_indices(classes, 1)] = -model.intercept_ if classes == 2 else model.intercept_
        return cls(
            model.support_vectors_, np.cumsum([0, *model.n_support_]), weights, intercepts, model.gamma
        )

    def margins(self, inputs: Floats) -> Floats:
        """Flow by class by rival. As matrix products, which LIBSVM's own prediction does not use."""
        kernel = rbf_kernel(inputs, self.vectors, gamma=float(self.gamma))
        by_class = [kernel[:, start:end] @ self.weights[start:end] for start, end in pairwise(self.starts)]
        support = np.stack(by_class, axis=1) + self.intercepts
        return support - support.swapaxes(1, 2)

    def scores(self, inputs: Floats) -> Floats:
        """Each class's margin over its strongest rival, so a class that beats all others comes first."""
        return self.margins(inputs).min(
            axis=2, where=~np.eye(len(self.intercepts), dtype=bool), initial=np.inf
        )


class Svm(Classical[SvmOptions]):
    fitted_type = SupportVectors
    setting = "gamma"
    needs_sharpness = True
    scoring_batch_size = 256

    def learn(self, inputs: Floats, labels: Integers, value: float) -> SupportVectors:
        gamma = value / (inputs.var(axis=0).sum() or 1)
        return SupportVectors.of(SVC(C=self.options.c, gamma=gamma).fit(inputs, labels))
