"""A decision tree (CART), a random forest (Breiman, 2001) and AdaBoost (SAMME; Zhu et al., 2009)."""

import os
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from detectors.arrays import Floats, Integers
from detectors.errors import TrainingError
from detectors.models.classical.base import Classical
from detectors.models.classical.calibration import smoothed
from detectors.models.classical.forest import Forest
from detectors.models.classical.spec import AdaBoostOptions, DecisionTreeOptions, RandomForestOptions


@dataclass(frozen=True)
class AveragedForest(Forest):
    """Its leaves vote with class shares."""

    def scores(self, inputs: Floats) -> Floats:
        return np.log(super().scores(inputs))


class DecisionTree(Classical[DecisionTreeOptions]):
    fitted_type = AveragedForest
    setting = "leaf_size"

    def learn(self, inputs: Floats, labels: Integers, value: int) -> Forest:
        model = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=value, random_state=self.seed)
        return _averaged([model.fit(inputs, labels)], labels)


class RandomForest(Classical[RandomForestOptions]):
    fitted_type = AveragedForest
    setting = "leaf_size"

    def learn(self, inputs: Floats, labels: Integers, value: int) -> Forest:
        model = RandomForestClassifier(
            self.options.trees,
            criterion="entropy",
            min_samples_leaf=value,
            max_features=self.options.feature_share,
            random_state=self.seed,
            # A worker gives each job its share of the cores this way, and joblib does not look there itself.
            n_jobs=int(os.environ.get("OMP_NUM_THREADS", -1)),
        )
        return _averaged(model.fit(inputs, labels).estimators_, labels)


class AdaBoost(Classical[AdaBoostOptions]):
    fitted_type = Forest
    setting = "depth"
    needs_sharpness = True

    def learn(self, inputs: Floats, labels: Integers, value: int) -> Forest:
        model = AdaBoostClassifier(
            DecisionTreeClassifier(max_depth=value, max_features=self.options.feature_share),
            n_estimators=self.options.rounds,
            learning_rate=self.options.learning_rate,
            random_state=self.seed,
        )
        try:
            model.fit(inputs, labels)
        except ValueError as error:
            raise TrainingError("AdaBoost cannot start: its first tree is no better than chance.") from error
        trees = [estimator.tree_ for estimator in model.estimators_]
        says = model.estimator_weights_[: len(trees)] / model.estimator_weights_.sum()
        ballots = np.eye(len(self.classes))
        votes = [
            say * ballots[tree.value[:, 0].argmax(axis=1)] for tree, say in zip(trees, says, strict=True)
        ]
        return Forest.of(trees, votes)


def _averaged(estimators: list[DecisionTreeClassifier], labels: Integers) -> Forest:
    trees = [estimator.tree_ for estimator in estimators]
    counts = (tree.value[:, 0] * tree.weighted_n_node_samples[:, None] for tree in trees)
    return AveragedForest.of(trees, [smoothed(of_tree, labels) for of_tree in counts])
