"""Gives every flow the classes' shares of the training flows."""

import json
from collections.abc import Mapping

import numpy as np

from detectors.arrays import Floats
from detectors.models.controls.spec import NoOptions
from detectors.models.detector import Detector
from detectors.protocol.flows import Flows
from detectors.training.monitor import Monitor


class Majority(Detector[NoOptions]):
    def fit(self, train: Flows, validation: Flows, monitor: Monitor) -> None:
        self.shares = np.bincount(train.labels) / len(train.labels)

    def predict(self, flows: Flows) -> Floats:
        return np.tile(self.shares, (len(flows.judged), 1))

    def save(self) -> dict[str, bytes]:
        return {"shares.json": json.dumps(self.shares.tolist()).encode()}

    def load(self, files: Mapping[str, bytes]) -> None:
        self.shares = np.array(json.loads(files["shares.json"]))
