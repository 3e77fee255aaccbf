"""XGBoost (Chen and Guestrin, KDD 2016), stopped early on validation flows like the neural detectors."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xgboost

from detectors.arrays import Floats
from detectors.evaluation.metrics import best_epoch, epochs_without_gain, judge_epoch
from detectors.models.detector import Detector
from detectors.models.xgboost.spec import BoostingOptions
from detectors.protocol.flows import Flows
from detectors.training.balance import class_weights
from detectors.training.monitor import Monitor

TREES_FILE = "trees.ubj"
ROUNDS_PER_CHECK = 10


class XGBoost(Detector[BoostingOptions]):
    def fit(self, train: Flows, validation: Flows, monitor: Monitor) -> None:
        weights = class_weights(train.labels, self.options.balance)[train.labels]
        layout: dict[str, Any] = {"feature_types": self._feature_types(), "enable_categorical": True}
        learning = xgboost.QuantileDMatrix(self._inputs(train), train.labels, weight=weights, **layout)
        checking = xgboost.QuantileDMatrix(self._inputs(validation), ref=learning, **layout)
        # Naming both as its cache lets the booster add each round to its predictions, not start again.
        booster = xgboost.Booster(self._parameters(), cache=[learning, checking])
        for done in range(1, self.options.rounds + 1):
            booster.update(learning, done - 1)
            if done % ROUNDS_PER_CHECK and done < self.options.rounds:
                continue
            loss = float(booster.eval(learning).rpartition(":")[2])
            probabilities = _as_rows(booster.predict(checking))
            epoch = judge_epoch(done, loss, validation.labels, probabilities, self.classes)
            monitor.record(epoch, of=self.options.rounds, unit="Round")
            if epochs_without_gain(monitor.history) >= self.options.patience:
                break
        self.booster = booster[: best_epoch(monitor.history).epoch]

    def predict(self, flows: Flows) -> Floats:
        return _as_rows(self.booster.inplace_predict(self._inputs(flows)))

    def save(self) -> dict[str, bytes]:
        return {TREES_FILE: bytes(self.booster.save_raw("ubj"))}

    def load(self, files: Mapping[str, bytes]) -> None:
        self.booster = xgboost.Booster(model_file=bytearray(files[TREES_FILE]))

    def _inputs(self, flows: Flows) -> Floats:
        return np.hstack([flows.numeric(flows.judged), flows.categories(flows.judged)], dtype=np.float32)

    def _feature_types(self) -> list[str]:
        return ["q"] * len(self.shape.numeric) + ["c"] * len(self.shape.category_sizes)

    def _parameters(self) -> dict[str, Any]:
        # Two classes need only one tree a round.
        binary = {"objective": "binary:logistic"}
        multiple = {"objective": "multi:softprob", "num_class": len(self.classes)}
        return {
            **(binary if len(self.classes) == 2 else multiple),
            "learning_rate": self.options.learning_rate,
            "max_depth": self.options.depth,
            "colsample_bynode": self.options.feature_share,
            "seed": self.seed,
        }


def _as_rows(predictions: Floats) -> Floats:
    return np.column_stack([1 - predictions, predictions]) if predictions.ndim == 1 else predictions
