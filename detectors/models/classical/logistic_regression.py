"""Multinomial logistic regression with an L2 penalty."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from detectors.arrays import Floats, Integers
from detectors.models.classical.base import Classical, Fitted
from detectors.models.classical.spec import LogisticOptions


@dataclass(frozen=True)
class Planes(Fitted):
    weights: Floats
    intercepts: Floats

    def scores(self, inputs: Floats) -> Floats:
        scores = inputs @ self.weights.T + self.intercepts
        # Two classes share one plane, which gives the odds of the second.
        return np.hstack([np.zeros_like(scores), scores]) if len(self.weights) == 1 else scores


class Logistic(Classical[LogisticOptions]):
    fitted_type = Planes
    setting = "c"

    def learn(self, inputs: Floats, labels: Integers, value: float) -> Planes:
        # Flow features are strongly correlated, which slows the default solver far more than Newton's.
        model = LogisticRegression(C=value, solver="newton-cg", tol=1e-5).fit(inputs, labels)
        return Planes(model.coef_, model.intercept_)
