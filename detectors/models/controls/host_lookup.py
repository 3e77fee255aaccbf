"""Gives a flow the classes' shares of its source's training flows, or of all where the source is new."""

import json
from collections.abc import Mapping

import numpy as np
import polars as pl
import safetensors.numpy

from detectors.arrays import Floats, Integers
from detectors.flows.columns import SOURCE
from detectors.models.controls.spec import NoOptions
from detectors.models.detector import Detector
from detectors.protocol.flows import Flows
from detectors.training.monitor import Monitor


class HostLookup(Detector[NoOptions]):
    def fit(self, train: Flows, validation: Flows, monitor: Monitor) -> None:
        self.hosts = _sources(train).drop_nulls().unique().sort().to_list()
        self.counts = np.zeros((len(self.hosts) + 1, len(self.classes)))
        np.add.at(self.counts, (self._rows_for(train), train.labels), 1)
        self.counts[-1] = np.bincount(train.labels)

    def predict(self, flows: Flows) -> Floats:
        return (self.counts / self.counts.sum(axis=1, keepdims=True))[self._rows_for(flows)]

    def save(self) -> dict[str, bytes]:
        return {
            "hosts.json": json.dumps(self.hosts).encode(),
            "counts.safetensors": safetensors.numpy.save({"counts": self.counts}),
        }

    def load(self, files: Mapping[str, bytes]) -> None:
        self.hosts = json.loads(files["hosts.json"])
        self.counts = safetensors.numpy.load(files["counts.safetensors"])["counts"]

    def _rows_for(self, flows: Flows) -> Integers:
        """The last row of `counts` is for unknown hosts."""
        known = len(self.hosts)
        return _sources(flows).replace_strict(self.hosts, np.arange(known), default=known).to_numpy()


def _sources(flows: Flows) -> pl.Series:
    return flows.keys[SOURCE].gather(flows.judged)
